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
func (g Grammar[G]) Parse(tokens []token.Token, form string) (*G, *diag.Error) {
	depth := 0
	for _, t := range tokens {
		switch t.Text {
		case "(", "{":
			if depth++; depth > maxNesting {
				return nil, diag.Errorf(t.Pos, "brackets nest deeper than the limit of %d", maxNesting)
			}
		case ")", "}":
			depth--
		}
	}
	result, err := g().ParseFromLexer(token.Lexer(tokens))
	if err == nil {
		return result, nil
	}
	if fault := g.pasted(tokens); fault != nil {
		return nil, fault
	}
	fault := diag.Errorf(tokens[len(tokens)-1].End(), "this %s ends too early", tokens[0].Text)
	if at, ok := errors.AsType[participle.Error](err); ok {
		for _, t := range tokens {
			if t.Offset == at.Position().Offset {
				fault = diag.Errorf(t.Pos, "unexpected %s", t.Text)
			}
		}
	}
	return nil, fault.WithHint("the form is: %s", form)
}

// pasted blames a character that looks like ASCII, if the tokens parse without such characters.
func (g Grammar[G]) pasted(tokens []token.Token) *diag.Error {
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
	if _, err := g().ParseFromLexer(token.Lexer(plain)); err != nil {
		return nil
	}
	return fault
}

// continueAt reads a G in the midst of another grammar, if opener is next. Thus the
// parser of a rare construct is built only for a file that has one.
func (g Grammar[G]) continueAt(opener string, lex *lexer.PeekingLexer) (*G, error) {
	if lex.Peek().Value != opener {
		return nil, participle.NextMatch
	}
	return g().ParseFromLexer(lex, participle.AllowTrailing(true))
}

// Prepare builds the parsers that nearly every module needs. Call it in a goroutine to have that done meanwhile.
func Prepare() {
	declGrammar()
	attributesGrammar()
}
