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

	Op        *Op
	Vars      *Vars
	Sorts     []SortName
	Subsorts  []Layer
	Import    *Expr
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
	Sorts []SortName
}

// A Type is a sort, or the kind of some sorts.
type Type struct {
	Sort SortName
	Kind []SortName
}

// Vars declares variables.
type Vars struct {
	Names []Name
	Type  Type
}

// A Rank is the types of an operator's arguments and result. In a mapping, the zero Type fits any.
type Rank struct {
	Args    []Type
	Partial bool
	Result  Type
}

// An Op declares operators.
type Op struct {
	Several    bool
	Head       Head
	Rank       Rank
	Attributes Attributes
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

func (p *parser) decl() (d Decl) {
	switch keyword := p.word(); keyword {
	case "op", "ops", "msg", "msgs":
		d.Op = &Op{Several: strings.HasSuffix(keyword, "s")}
		d.Op.Head.Tokens = p.bubble(func(word, _ string) bool { return word == ":" })
		p.expect(":")
		d.Op.Rank = p.rank()
		if p.peek(0) == "[" {
			p.inBrackets(func() { p.opAttribute(&d.Op.Attributes) })
		}
	case "var", "vars":
		d.Vars = p.vars()
	case "sort", "sorts":
		d.Sorts = p.layer().Sorts
	case "subsort", "subsorts", "subclass", "subclasses":
		lowest := p.layer()
		p.expect("<")
		d.Subsorts = append([]Layer{lowest}, separated(p, "<", (*parser).layer)...)
	default:
		d.Import = new(p.expr())
	}
	return d
}

func (p *parser) layer() Layer { return Layer{several(p, isName, (*parser).sortName)} }

func (p *parser) typ() Type {
	if p.peek(0) == "[" {
		return Type{Kind: listed(p, "[", "]", (*parser).sortName)}
	}
	return Type{Sort: p.sortName()}
}

func (p *parser) vars() *Vars {
	v := &Vars{}
	for more := true; more; more = isName(p.peek(0)) || p.peek(0) == "," {
		if !p.accept(",") { // Maude lets a stray comma pass
			v.Names = append(v.Names, p.name())
		}
	}
	p.expect(":")
	v.Type = p.typ()
	return v
}

func (p *parser) rank() (r Rank) {
	for isName(p.peek(0)) || p.peek(0) == "[" {
		r.Args = append(r.Args, p.typ())
	}
	r.Partial = p.expect("->", "~>") == "~>"
	r.Result = p.typ()
	return r
}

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
	decl, err := parse(tokens, declForm(keyword.Text), (*parser).decl)
	// Without its period, a list of sorts would take in the declaration after it.
	if err != nil || decl.Sorts != nil || decl.Subsorts != nil {
		if cause := RunsOn(tokens); cause != nil {
			return Decl{}, cause
		}
	}
	if err != nil {
		return Decl{}, withSpacingHint(err, tokens)
	}
	decl.Tokens = tokens
	if decl.Op != nil && decl.IsObjectOriented() {
		decl.Op.Attributes.Ctor, decl.Op.Attributes.Message = true, true
	}
	return decl, nil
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
	periods := 0
	for i := range body {
		if endsInPeriod(&body[i]) {
			periods++
		}
	}
	decls = slices.Grow(decls, periods)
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
