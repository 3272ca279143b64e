package syntax

import (
	"errors"
	"slices"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// maxNesting limits the depth of brackets in a declaration. Terms have their own limit.
const maxNesting = 200

// A Grammar reads all of a statement's tokens as a G. Its parser is built on first use.
type Grammar[G any] func() *participle.Parser[G]

// NewGrammar returns the grammar that the tags of G describe.
func NewGrammar[G any]() Grammar[G] {
	return sync.OnceValue(func() *participle.Parser[G] {
		return participle.MustBuild[G](participle.Lexer(token.Definition{}))
	})
}

// Parse reads tokens, which are not empty. An error shows form, the shape that they should have.
func (g Grammar[G]) Parse(tokens []token.Token, form string) (result *G, fault *diag.Error) {
	fault = explain(tokens, form, func(tokens []token.Token) (int, bool) {
		var err error
		result, err = g().ParseFromLexer(token.Lexer(tokens))
		if at, ok := errors.AsType[participle.Error](err); ok {
			return slices.IndexFunc(tokens, func(t token.Token) bool { return t.Offset == at.Position().Offset }), false
		}
		return len(tokens), err == nil
	})
	if fault != nil {
		return nil, fault
	}
	return result, nil
}

// Parse implements participle.Parseable.
func (n *Name) Parse(lex *lexer.PeekingLexer) error {
	if !isName(lex.Peek().Value) {
		return participle.NextMatch
	}
	*n = NameOf(token.From(*lex.Next()))
	return nil
}

// Parse implements participle.Parseable.
func (s *SortName) Parse(lex *lexer.PeekingLexer) error {
	if !isName(lex.Peek().Value) {
		return participle.NextMatch
	}
	p := &parser{tokens: []token.Token{token.From(*lex.Next())}}
	for depth := 0; depth > 0 && !lex.Peek().EOF() || lex.Peek().Value == "{"; {
		depth += token.Nesting(lex.Peek().Value)
		p.tokens = append(p.tokens, token.From(*lex.Next()))
	}
	if *s = p.sortName(); p.failed || p.at < len(p.tokens) {
		return participle.Errorf(lex.Peek().Pos, "unclosed brace")
	}
	return nil
}

// An attempt reads some tokens. If it fails, it returns the place of the one to blame, if any.
type attempt func(tokens []token.Token) (blamed int, ok bool)

// explain makes an attempt, and says why it has failed, if it has.
func explain(tokens []token.Token, form string, try attempt) *diag.Error {
	depth := 0
	for i := range tokens {
		switch tokens[i].Text {
		case "(", "{":
			if depth++; depth > maxNesting {
				return diag.Errorf(tokens[i].Pos, "brackets nest deeper than the limit of %d", maxNesting)
			}
		case ")", "}":
			depth--
		}
	}
	blamed, ok := try(tokens)
	if ok {
		return nil
	}
	if fault := pasted(tokens, try); fault != nil {
		return fault
	}
	fault := diag.Errorf(tokens[len(tokens)-1].End(), "this %s ends too early", tokens[0].Text)
	if 0 <= blamed && blamed < len(tokens) {
		fault = diag.Errorf(tokens[blamed].Pos, "unexpected %s", tokens[blamed].Text)
	}
	return fault.WithHint("the form is: %s", form)
}

// pasted blames a character that looks like ASCII, if the tokens parse without such characters.
func pasted(tokens []token.Token, try attempt) *diag.Error {
	var fault *diag.Error
	plain := slices.Clone(tokens)
	for i, t := range slices.Backward(tokens) {
		if hint := token.LookalikeHint(t.Text); hint != "" {
			plain[i].Text = token.InASCII(t.Text)
			fault = diag.Errorf(t.Pos, "unexpected %s", t.Text).WithHint("%s", hint)
		}
	}
	if fault == nil {
		return nil
	}
	if _, ok := try(plain); !ok {
		return nil
	}
	return fault
}
