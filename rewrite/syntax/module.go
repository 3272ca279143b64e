package syntax

import (
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// A Module is a module or a theory. Its body is read on demand, since most of a library goes unused.
type Module struct {
	Keyword    string
	Name       Name
	Parameters Parameters

	Tokens []token.Token // from the keyword on, without the end
	Full   bool          // it stands in parentheses, as for Full Maude
	body   []token.Token

	Cafe *CafeModule // where it is written in CafeOBJ
}

// Parameters are those of a module or a view.
type Parameters struct{ List []Parameter }

func (p *parser) parameters() Parameters {
	if p.peek(0) != "{" {
		return Parameters{}
	}
	return Parameters{listed(p, "{", "}", func(p *parser) Parameter {
		name := p.name()
		p.expect("::")
		return Parameter{Name: name, Theory: p.expr()}
	})}
}

// A Parameter is X :: THEORY.
type Parameter struct {
	Name   Name
	Theory Expr
}

// IsTheory reports whether m is a theory.
func (m *Module) IsTheory() bool { return strings.HasSuffix(m.Keyword, "th") }

// IsFunctional reports whether m may have no rules.
func (m *Module) IsFunctional() bool { return m.Keyword[0] == 'f' || m.Keyword == "obj" }

// IsObjectOriented reports whether m is an omod or an oth.
func (m *Module) IsObjectOriented() bool { return m.Keyword == "omod" || m.Keyword == "oth" }

// Refusal says why m is out of scope, or returns nil.
func (m *Module) Refusal() *diag.Error {
	if feature := outOfScope(m.Keyword); feature != "" {
		return diag.Errorf(m.Name.Pos, "%s %s is not supported: %s are out of scope", m.Keyword, m.Name.Text, feature)
	}
	return nil
}

// Decls reads the body. It leaves out each declaration that has a fault.
func (m *Module) Decls() ([]Decl, diag.List) {
	if m.Cafe != nil {
		return m.Cafe.Decls, slices.Clip(m.Cafe.Faults)
	}
	return declarations(m.body, StartsDecl, ParseDecl)
}

// Importing returns a module that only imports an expression, and has its text for a name.
func Importing(expression []token.Token) *Module {
	first := expression[0]
	word := func(text string) token.Token { return token.Token{Text: text, Pos: first.Pos, Offset: -1} }
	m := &Module{Keyword: "mod", Name: Name{token.Join(expression), first.Pos}, Full: true}
	m.body = slices.Concat([]token.Token{word("including")}, expression, []token.Token{word(".")})
	m.Tokens = append([]token.Token{word(m.Keyword), word(m.Name.Text), word("is")}, m.body...)
	return m
}

// A View maps a theory into a module or another theory.
type View struct {
	Name       Name
	Parameters Parameters
	From       Expr
	To         Expr

	Tokens []token.Token // from the keyword on, without the end
	body   []token.Token

	Cafe *CafeView // where it is written in CafeOBJ
}

// Mappings reads the body. It leaves out each mapping that has a fault.
func (v *View) Mappings() ([]Mapping, diag.List) {
	if v.Cafe != nil {
		return v.Cafe.Mappings, nil
	}
	mappings, faults := declarations(v.body, StartsMapping, func(tokens []token.Token) (Mapping, *diag.Error) {
		return parse(tokens, "sort A to B .  op f to g .  op f(X) to term T .", (*parser).mapping)
	})
	return desugar(mappings), faults
}

// StartsMapping is StartsDecl for the body of a view.
func StartsMapping(word string) bool { return word == "attr" || StartsDecl(word) }

func (p *parser) moduleHeading() *Module {
	m := &Module{Keyword: p.word(), Name: p.name(), Parameters: p.parameters()}
	p.expect("is")
	return m
}

func (p *parser) viewHeading() *View {
	p.expect("view")
	v := &View{Name: p.name(), Parameters: p.parameters()}
	p.expect("from")
	v.From = p.expr()
	p.expect("to")
	v.To = p.expr()
	p.expect("is")
	return v
}

func parseModule(tokens []token.Token, full bool) Item {
	header, body := cutHeader(tokens)
	m, err := parse(header, tokens[0].Text+" NAME{X :: THEORY, ...} is", (*parser).moduleHeading)
	if err != nil {
		return &Fault{Err: err, Loss: Definitions}
	}
	m.Tokens, m.body, m.Full = tokens, body, full
	return m
}

func parseView(tokens []token.Token) Item {
	header, body := cutHeader(tokens)
	v, err := parse(header, "view NAME from THEORY to MODULE is", (*parser).viewHeading)
	if err != nil {
		return &Fault{Err: err, Loss: Definitions}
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
