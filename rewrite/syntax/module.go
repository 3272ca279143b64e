package syntax

import (
	"strings"

	"reprove/diag"
	"reprove/rewrite/token"
)

// A Module is a module or a theory. Its body is read on demand, since most of a library goes unused.
type Module struct {
	Keyword    string      `parser:"@Word"`
	Name       Name        `parser:"@@"`
	Parameters []Parameter `parser:"('{' @@ (',' @@)* '}')? 'is'"`

	Tokens []token.Token // from the keyword on, without the end
	body   []token.Token
}

// A Parameter is X :: THEORY.
type Parameter struct {
	Name   Name `parser:"@@ '::'"`
	Theory Expr `parser:"@@"`
}

// IsTheory reports whether m is a theory.
func (m *Module) IsTheory() bool { return strings.HasSuffix(m.Keyword, "th") }

// IsFunctional reports whether m may have no rules.
func (m *Module) IsFunctional() bool { return m.Keyword[0] == 'f' || m.Keyword == "obj" }

// Refusal says why m is out of scope, or returns nil.
func (m *Module) Refusal() *diag.Error {
	if feature := outOfScope(m.Keyword); feature != "" {
		return diag.Errorf(m.Name.Pos, "%s %s is not supported: %s are out of scope", m.Keyword, m.Name.Text, feature)
	}
	return nil
}

// Decls reads the body. It leaves out each declaration that has a fault.
func (m *Module) Decls() ([]Decl, diag.List) { return declarations(m.body, ParseDecl) }

// An Expr is a module expression: the sum of its terms.
type Expr struct {
	Summands []Summand `parser:"@@ ('+' @@)*"`
}

// Pos returns the place of the first module name.
func (e *Expr) Pos() diag.Pos {
	if first := e.Summands[0]; first.Inner == nil {
		return first.Name.Pos
	}
	return e.Summands[0].Inner.Pos()
}

// A Summand is a module, instantiated and renamed from left to right.
type Summand struct {
	Name     Name     `parser:"( @@"`
	Inner    *Expr    `parser:"| '(' @@ ')' )"`
	Suffixes []Suffix `parser:"@@*"`
}

// A Suffix is the arguments of an instance, or a renaming.
type Suffix struct {
	Arguments []ViewExpr `parser:"  '{' @@ (',' @@)* '}'"`
	Renaming  []Mapping  `parser:"| '*' '(' @@ (',' @@)* ')'"`
}

// A ViewExpr is a parameter, a view, or an instance of a view.
type ViewExpr struct {
	Name      Name       `parser:"@@"`
	Instances []Instance `parser:"@@*"`
}

// String spells e as it is inside the name of a sort: Map{Qid,Nat}.
func (e ViewExpr) String() string {
	text := e.Name.Text
	for _, instance := range e.Instances {
		arguments := make([]string, len(instance.Arguments))
		for i, argument := range instance.Arguments {
			arguments[i] = argument.String()
		}
		text += "{" + strings.Join(arguments, ",") + "}"
	}
	return text
}

// An Instance is the arguments of a parameterized view.
type Instance struct {
	Arguments []ViewExpr `parser:"'{' @@ (',' @@)* '}'"`
}

// A Mapping is one part of a renaming or of a view. Exactly one field is set.
type Mapping struct {
	Sort  *SortMapping  `parser:"  'sort' @@"`
	Op    *OpMapping    `parser:"| 'op' @@"`
	Label *LabelMapping `parser:"| 'label' @@"`
	Vars  *Vars         `parser:"| ('var' | 'vars') @@"`
}

// A SortMapping is `sort A to B`.
type SortMapping struct {
	From SortName `parser:"@@ 'to'"`
	To   SortName `parser:"@@"`
}

// A LabelMapping is `label a to b`.
type LabelMapping struct {
	From Name `parser:"@@ 'to'"`
	To   Name `parser:"@@"`
}

// An OpMapping is `op f to g`, `op f : A -> B to g`, or in a view, `op f(X) to term T`.
type OpMapping struct {
	From   Head     `parser:"@@"`
	Rank   *Rank    `parser:"(':' @@)? 'to'"`
	To     Target   `parser:"@@"`
	Prec   *Number  `parser:"('[' ( ('prec' | 'precedence') @@"`
	Gather []string `parser:"     | 'gather' '(' @('e' | 'E' | '&')+ ')'"`
	Format []Name   `parser:"     | 'format' '(' @@+ ')' )+ ']')?"`
}

// Term returns the right side of `op f(X) to term T`, or nil.
func (m *OpMapping) Term() []token.Token {
	if to := m.To.Tokens; len(to) > 1 && to[0].Text == "term" {
		return to[1:]
	}
	return nil
}

// A View maps a theory into a module or another theory.
type View struct {
	Name       Name        `parser:"'view' @@"`
	Parameters []Parameter `parser:"('{' @@ (',' @@)* '}')?"`
	From       Expr        `parser:"'from' @@"`
	To         Expr        `parser:"'to' @@ 'is'"`

	Tokens []token.Token // from the keyword on, without the end
	body   []token.Token
}

// Mappings reads the body. It leaves out each mapping that has a fault.
func (v *View) Mappings() ([]*Mapping, diag.List) {
	return declarations(v.body, func(tokens []token.Token) (*Mapping, *diag.Error) {
		return mappingGrammar.Parse(tokens, "sort A to B .  op f to g .  op f(X) to term T .")
	})
}

var (
	moduleGrammar  = NewGrammar[Module]()
	viewGrammar    = NewGrammar[View]()
	mappingGrammar = NewGrammar[Mapping]()
)

func parseModule(tokens []token.Token) Item {
	header, body := cutHeader(tokens)
	m, err := moduleGrammar.Parse(header, tokens[0].Text+" NAME{X :: THEORY, ...} is")
	if err != nil {
		return &Fault{err}
	}
	m.Tokens, m.body = tokens, body
	return m
}

func parseView(tokens []token.Token) Item {
	header, body := cutHeader(tokens)
	v, err := viewGrammar.Parse(header, "view NAME from THEORY to MODULE is")
	if err != nil {
		return &Fault{err}
	}
	v.Tokens, v.body = tokens, body
	return v
}

func cutHeader(tokens []token.Token) (header, body []token.Token) {
	if is := token.Index(tokens, "is"); is >= 0 {
		return tokens[:is+1], tokens[is+1:]
	}
	return tokens, nil
}
