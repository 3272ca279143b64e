package syntax

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// A Module is a module or a theory. Its body is read on demand, since most of a library goes unused.
type Module struct {
	Keyword    string     `parser:"@Word"`
	Name       Name       `parser:"@@"`
	Parameters Parameters `parser:"@@? 'is'"`

	Tokens []token.Token // from the keyword on, without the end
	Full   bool          // it stands in parentheses, as for Full Maude
	body   []token.Token

	Cafe *CafeModule // where it is written in CafeOBJ
}

// Parameters are those of a module or a view.
type Parameters struct{ List []Parameter }

var parametersGrammar = NewGrammar[struct {
	List []Parameter `parser:"'{' @@ (',' @@)* '}'"`
}]()

// Parse implements participle.Parseable.
func (p *Parameters) Parse(lex *lexer.PeekingLexer) error {
	parsed, err := parametersGrammar.continueAt("{", lex)
	if err == nil {
		p.List = parsed.List
	}
	return err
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
	Name       Name       `parser:"'view' @@"`
	Parameters Parameters `parser:"@@?"`
	From       Expr       `parser:"'from' @@"`
	To         Expr       `parser:"'to' @@ 'is'"`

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
		m, err := mappingGrammar.Parse(tokens, "sort A to B .  op f to g .  op f(X) to term T .")
		if err != nil {
			return Mapping{}, err
		}
		return *m, nil
	})
	return desugar(mappings), faults
}

// StartsMapping is StartsDecl for the body of a view.
func StartsMapping(word string) bool { return word == "attr" || StartsDecl(word) }

var (
	moduleGrammar  = NewGrammar[Module]()
	viewGrammar    = NewGrammar[View]()
	mappingGrammar = NewGrammar[Mapping]()
)

func parseModule(tokens []token.Token, full bool) Item {
	header, body := cutHeader(tokens)
	m, err := moduleGrammar.Parse(header, tokens[0].Text+" NAME{X :: THEORY, ...} is")
	if err != nil {
		return &Fault{Err: err, Loss: Definitions}
	}
	m.Tokens, m.body, m.Full = tokens, body, full
	return m
}

func parseView(tokens []token.Token) Item {
	header, body := cutHeader(tokens)
	v, err := viewGrammar.Parse(header, "view NAME from THEORY to MODULE is")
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
