package syntax

import (
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// A Decl is one declaration or statement of a module. Beside Tokens, exactly one field is set.
type Decl struct {
	Tokens []token.Token // from the keyword on, without the period

	Op        *Op        `parser:"  @@"`
	Vars      *Vars      `parser:"| ('var' | 'vars') @@"`
	Sorts     []SortName `parser:"| ('sort' | 'sorts') @@+"`
	Subsorts  []Layer    `parser:"| ('subsort' | 'subsorts' | 'subclass' | 'subclasses') @@ ('<' @@)+"`
	Import    *Expr      `parser:"| ('protecting' | 'pr' | 'extending' | 'ex' | 'including' | 'inc' | 'using' | 'us' | 'generated-by' | 'gb') @@"`
	Class     *Class
	Statement *Statement

	Hidden bool // of Sorts, in CafeOBJ
}

// Pos returns the place of the keyword.
func (d Decl) Pos() diag.Pos { return d.Tokens[0].Pos }

// IsObjectOriented reports whether only an omod or an oth can have d.
func (d Decl) IsObjectOriented() bool {
	return slices.Contains([]string{"class", "subclass", "subclasses", "msg", "msgs"}, d.Tokens[0].Text)
}

// A Layer is the sorts between two < of a subsort declaration.
type Layer struct {
	Sorts []SortName `parser:"@@+"`
}

// A Type is a sort, or the kind of some sorts.
type Type struct {
	Sort SortName   `parser:"  @@"`
	Kind []SortName `parser:"| '[' @@ (',' @@)* ']'"`
}

// Vars declares variables.
type Vars struct {
	Names []Name `parser:"(@@ | ',')+ ':'"` // Maude lets a stray comma pass
	Type  Type   `parser:"@@"`
}

// A Rank is the types of an operator's arguments and result. In a mapping, the zero Type fits any.
type Rank struct {
	Args    []Type `parser:"@@*"`
	Partial bool   `parser:"('->' | @'~>')"`
	Result  Type   `parser:"@@"`
}

// An Op declares operators.
type Op struct {
	Several    bool       `parser:"('op' | 'msg' | @('ops' | 'msgs'))"`
	Head       Head       `parser:"@@ ':'"`
	Rank       Rank       `parser:"@@"`
	Attributes Attributes `parser:"@@?"`
}

// Names returns the declared names. After ops, they are apart or in parentheses.
func (op *Op) Names() []Name {
	tokens := op.Head.Tokens
	if !op.Several {
		return []Name{OpName(tokens)}
	}
	var names []Name
	hasPlaces := slices.ContainsFunc(tokens, func(t token.Token) bool { return strings.Contains(t.Text, "_") })
	for len(tokens) > 0 {
		size := closingParenthesis(tokens) + 1
		if tokens[0].Text != "(" || size == 0 {
			size = touching(tokens, hasPlaces)
		}
		names = append(names, OpName(tokens[:size]))
		tokens = tokens[size:]
	}
	return names
}

// touching counts the tokens that spell one name with no space. As in Maude, `ops a, b` declares three
// operators, so a comma joins only inside brackets or in a name with places.
func touching(tokens []token.Token, hasPlaces bool) int {
	size, depth := 1, token.Nesting(tokens[0].Text)
	for ; size < len(tokens) && tokens[size-1].Touches(tokens[size]) && tokens[size].Text != "("; size++ {
		if !hasPlaces && depth == 0 && (tokens[size-1].Text == "," || tokens[size].Text == ",") {
			break
		}
		depth += token.Nesting(tokens[size].Text)
	}
	return size
}

// Attributes are those of an operator. The commonest come first, since the parser tries them in order.
type Attributes struct {
	Ctor     bool      `parser:"'[' ((?! ']') ( @('ctor' | 'constructor')"`
	Ditto    bool      `parser:"| @'ditto'"`
	Special  *Group    `parser:"| 'special' '(' @@ ')'"`
	Prec     *Number   `parser:"| ('prec' | 'precedence') @@"`
	Assoc    bool      `parser:"| @('assoc' | 'associative')"`
	Comm     bool      `parser:"| @('comm' | 'commutative')"`
	Gather   []string  `parser:"| 'gather' '(' @('e' | 'E' | '&')+ ')'"`
	ID       *Identity `parser:"| ('id:' | 'identity:') @@"`
	Poly     []Number  `parser:"| ('poly' | 'polymorphic') '(' @@+ ')'"`
	Iter     bool      `parser:"| @('iter' | 'iterated')"`
	LeftID   *Identity `parser:"| 'left' ('id:' | 'identity:') @@"`
	RightID  *Identity `parser:"| 'right' ('id:' | 'identity:') @@"`
	Idem     bool      `parser:"| @('idem' | 'idempotent')"`
	Strat    []Number  `parser:"| ('strat' | 'strategy') '(' @@+ ')'"`
	Frozen   bool      `parser:"| @'frozen'"`
	FrozenAt []Number  `parser:"  ('(' @@+ ')')?"`
	Memo     bool      `parser:"| @'memo'"`
	Format   []Name    `parser:"| 'format' '(' @@+ ')'"`
	Metadata Text      `parser:"| 'metadata' @@"`
	Config   bool      `parser:"| @('config' | 'configuration')"`
	Object   bool      `parser:"| @('obj' | 'object')"`
	Message  bool      `parser:"| @('msg' | 'message')"`
	Pconst   bool      `parser:"| @'pconst'"`
	Portal   bool      `parser:"| @'portal'"`
	Rpo      *Number   `parser:"| 'rpo' @@"`
	Latex    *Group    `parser:"| 'latex' '(' @@ ')' ))+ ']'"`
}

func isOpAttribute(word string) bool {
	switch word {
	case "ctor", "constructor", "ditto", "special", "prec", "precedence", "assoc", "associative", "comm", "commutative",
		"gather", "id:", "identity:", "poly", "polymorphic", "iter", "iterated", "left", "right", "idem", "idempotent",
		"strat", "strategy", "frozen", "memo", "format", "metadata", "config", "configuration", "obj", "object",
		"msg", "message", "latex", "pconst", "portal", "rpo":
		return true
	}
	return false
}

var declGrammar = NewGrammar[Decl]()

// ParseDecl reads one declaration or statement, given without its period.
func ParseDecl(tokens []token.Token) (Decl, *diag.Error) {
	keyword := tokens[0]
	if statementForm(keyword.Text) != nil {
		statement, err := parseStatement(tokens)
		return Decl{Tokens: tokens, Statement: statement}, err
	}
	if feature := outOfScope(keyword.Text); feature != "" {
		return Decl{}, diag.Errorf(keyword.Pos, "%s is not supported: %s are out of scope", keyword.Text, feature)
	}
	if !StartsDecl(keyword.Text) {
		return Decl{}, unknownKeyword(keyword)
	}
	if keyword.Text == "class" {
		return parseClass(tokens)
	}
	decl, err := declGrammar.Parse(tokens, declForm(keyword.Text))
	// Without its period, a list of sorts would take in the declaration after it.
	if cause := RunsOn(tokens); cause != nil && (err != nil || decl.Sorts != nil || decl.Subsorts != nil) {
		return Decl{}, cause
	}
	if err != nil {
		return Decl{}, withSpacingHint(err, tokens)
	}
	decl.Tokens = tokens
	if decl.Op != nil && decl.IsObjectOriented() {
		decl.Op.Attributes.Ctor, decl.Op.Attributes.Message = true, true
	}
	return *decl, nil
}

func declForm(keyword string) string {
	switch keyword {
	case "op", "ops":
		return "op NAME : SORTS -> SORT [ATTRIBUTES] ."
	case "msg", "msgs":
		return "msg NAME : SORTS -> Msg ."
	case "subclass", "subclasses":
		return "subclasses CLASSES < CLASSES ."
	case "var", "vars":
		return "vars NAMES : SORT ."
	case "sort", "sorts":
		return "sorts NAMES ."
	case "subsort", "subsorts":
		return "subsorts SORTS < SORTS ."
	}
	return "protecting MODULE{VIEWS} * (RENAMINGS) + ... ."
}

// withSpacingHint points out a colon or an arrow that is part of a longer word.
func withSpacingHint(err *diag.Error, tokens []token.Token) *diag.Error {
	for _, t := range tokens {
		for _, mark := range []string{":", "->"} {
			if strings.Contains(t.Text, mark) && token.Index(tokens, mark) < 0 && t.Text != "id:" {
				err.Pos = t.Pos
				err.Msg = t.Text + " is read as one word"
				return err.WithHint("put spaces around %s", mark)
			}
		}
	}
	return err
}

// declarations reads each statement of a body with parse, and goes on after one that is faulty.
func declarations[D any](body []token.Token, isKeyword func(string) bool, parse func([]token.Token) (D, *diag.Error)) (
	decls []D, faults diag.List,
) {
	for len(body) > 0 {
		tokens, rest, err := Cut(body, isKeyword)
		var decl D
		if err == nil && len(tokens) == 0 {
			err = unknownKeyword(body[0])
		}
		if err == nil {
			decl, err = parse(tokens)
		}
		body = rest
		if err != nil {
			faults = append(faults, err)
		} else {
			decls = append(decls, decl)
		}
	}
	return decls, faults
}
