package cafe

import (
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/token"
)

// maxNesting limits the brackets of a module expression.
const maxNesting = 200

// A parser reads the tokens of one module or view. After the first fault it takes nothing more.
type parser struct {
	tokens []token.Token
	at     int
	depth  int
	err    *diag.Error
}

// peek returns the text so many tokens ahead, or "" past the end or after a fault.
func (p *parser) peek(ahead int) string {
	if p.err != nil || p.at+ahead >= len(p.tokens) {
		return ""
	}
	return p.tokens[p.at+ahead].Text
}

// here returns the next token, or the last one at the end.
func (p *parser) here() token.Token { return p.tokens[min(p.at, len(p.tokens)-1)] }

func (p *parser) take() token.Token {
	t := p.here()
	if p.peek(0) != "" {
		p.at++
	}
	return t
}

// accept takes the next token if it is one of some words.
func (p *parser) accept(words ...string) bool {
	found := slices.Contains(words, p.peek(0))
	if found {
		p.at++
	}
	return found
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		p.unexpected("`" + word + "`")
	}
}

func (p *parser) fail(err *diag.Error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *parser) unexpected(expected string) {
	t := p.here()
	err := diag.Errorf(t.Pos, "unexpected %s: expected %s", t.Text, expected)
	if p.at >= len(p.tokens) {
		err = diag.Errorf(t.End(), "expected %s after %s", expected, t.Text)
	}
	p.fail(withHint(err, t, ""))
}

func isName(word string) bool {
	return !token.IsSpecial(word) && !slices.Contains([]string{"", ".", ":", "::", "<", "<=", "->", "*"}, word)
}

func (p *parser) name(what string) syntax.Name {
	if !isName(p.peek(0)) {
		p.unexpected(what)
	}
	return syntax.NameOf(p.take())
}

// sort drops a period that is written close to the name.
func (p *parser) sort() syntax.SortName {
	name := p.name("a sort")
	name.Text = strings.TrimSuffix(name.Text, ".")
	return syntax.SortName(name)
}

// until takes the tokens before the first one, outside brackets, of which ends holds.
func (p *parser) until(ends func() bool) []token.Token {
	start := p.at
	for depth := 0; p.peek(0) != "" && (depth > 0 || !ends()); p.at++ {
		depth += token.Nesting(p.peek(0))
	}
	return p.tokens[start:p.at:p.at]
}

func parseModule(tokens []token.Token) (syntax.Item, *diag.Error) {
	p := &parser{tokens: tokens[:len(tokens)-1]}
	keyword := strings.Replace(p.take().Text, "module", "mod", 1)
	m := &syntax.Module{Keyword: keyword, Name: p.name("the module's name"), Tokens: p.tokens}
	m.Cafe = &syntax.CafeModule{}
	if p.accept("(") {
		for more := true; more; more = p.accept(",") {
			if isImport(p.peek(0)) && p.peek(1) != "::" {
				p.take()
			}
			parameter := syntax.Parameter{Name: p.name("a parameter's name")}
			p.expect("::")
			parameter.Theory = *p.expression()
			m.Parameters.List = append(m.Parameters.List, parameter)
		}
		p.expect(")")
	}
	if p.accept("principal-sort", "psort") {
		m.Cafe.PrincipalSort = p.sort()
	}
	p.expect("{")
	if p.err != nil {
		return nil, p.err
	}
	m.Cafe.Decls, m.Cafe.Faults = p.declarations()
	return m, nil
}

func parseMake(tokens []token.Token) (syntax.Item, *diag.Error) {
	p := &parser{tokens: slices.DeleteFunc(tokens, func(t token.Token) bool { return t.Text == "" }), at: 1}
	m := &syntax.Module{Keyword: "mod", Name: p.name("the module's name"), Tokens: p.tokens}
	m.Cafe = &syntax.CafeModule{Decls: []syntax.Decl{{Tokens: p.tokens, Import: p.bracketed()}}}
	return m, p.err
}

func parseView(tokens []token.Token) (syntax.Item, *diag.Error) {
	p := &parser{tokens: tokens, at: 1}
	v := &syntax.View{Name: p.name("the view's name"), Tokens: tokens[:len(tokens)-1]}
	p.expect("from")
	v.From = *p.expression()
	p.expect("to")
	v.To = *p.expression()
	v.Cafe = &syntax.CafeView{Mappings: p.mappings(true)}
	return v, p.err
}
