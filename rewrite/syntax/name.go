package syntax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// This file holds the leaves of the grammar: the runs of tokens that have no structure of their own.

// A Name is one word.
type Name struct {
	Text string
	Pos  diag.Pos
}

// NameOf returns a token as a name.
func NameOf(t token.Token) Name { return Name{t.Text, t.Pos} }

// Parse implements participle.Parseable.
func (n *Name) Parse(lex *lexer.PeekingLexer) error {
	switch next := lex.Peek(); next.Value {
	case "", "(", ")", "[", "]", "{", "}", ",", ".", ":", "::", "<", "->", "~>":
		return participle.NextMatch
	}
	t := lex.Next()
	*n = Name{t.Value, token.Pos(t.Pos)}
	return nil
}

// A SortName is a word with any arguments in braces, and no spaces: Map{Qid,Set{Nat}}.
type SortName Name

// Parse implements participle.Parseable.
func (s *SortName) Parse(lex *lexer.PeekingLexer) error {
	if err := (*Name)(s).Parse(lex); err != nil {
		return err
	}
	var arguments strings.Builder
	for depth := 0; depth > 0 || lex.Peek().Value == "{"; {
		switch t := lex.Peek(); t.Value {
		case "{":
			depth++
		case "}":
			depth--
		case "", ":", "->", "<":
			return participle.Errorf(t.Pos, "unclosed brace")
		}
		arguments.WriteString(lex.Next().Value)
	}
	s.Text = strings.ReplaceAll(s.Text+arguments.String(), "`", "")
	return nil
}

// A Number is a natural number.
type Number int

// Parse implements participle.Parseable.
func (n *Number) Parse(lex *lexer.PeekingLexer) error {
	value, err := strconv.ParseUint(lex.Peek().Value, 10, 31)
	if err != nil {
		return participle.NextMatch
	}
	lex.Next()
	*n = Number(value)
	return nil
}

// A Text is the contents of a string.
type Text string

// Parse implements participle.Parseable.
func (s *Text) Parse(lex *lexer.PeekingLexer) error {
	quoted := lex.Peek().Value
	if len(quoted) < 2 || quoted[0] != '"' || quoted[len(quoted)-1] != '"' {
		return participle.NextMatch
	}
	lex.Next()
	text, err := strconv.Unquote(quoted)
	if err != nil {
		text = quoted[1 : len(quoted)-1] // Maude has escapes that Go lacks
	}
	*s = Text(text)
	return nil
}

// A Head is the tokens before the colon of a declaration.
type Head struct{ Tokens []token.Token }

// Parse implements participle.Parseable.
func (h *Head) Parse(lex *lexer.PeekingLexer) error {
	return bubble(lex, &h.Tokens, func(word, _ string) bool { return word == ":" })
}

// A Source is the tokens before the colon or the `to` of an operator mapping.
type Source struct{ Tokens []token.Token }

// Parse implements participle.Parseable.
func (s *Source) Parse(lex *lexer.PeekingLexer) error {
	return bubble(lex, &s.Tokens, func(word, _ string) bool { return word == ":" || word == "to" })
}

// A Target is the tokens after the `to` of an operator mapping.
type Target struct{ Tokens []token.Token }

// Parse implements participle.Parseable.
func (t *Target) Parse(lex *lexer.PeekingLexer) error {
	return bubble(lex, &t.Tokens, func(word, next string) bool {
		return word == ")" || word == "[" && isOpAttribute(next) || word == "," && startsMapping(next)
	})
}

func startsMapping(word string) bool {
	return slices.Contains([]string{"op", "sort", "label", "class", "attr", "msg"}, word)
}

// An Identity is the term after id:.
type Identity struct{ Tokens []token.Token }

// Parse implements participle.Parseable.
func (id *Identity) Parse(lex *lexer.PeekingLexer) error {
	return bubble(lex, &id.Tokens, func(word, next string) bool { return isOpAttribute(word) || word == "]" && next == "" })
}

// A Group is the tokens inside a pair of parentheses.
type Group struct{ Tokens []token.Token }

// Parse implements participle.Parseable.
func (g *Group) Parse(lex *lexer.PeekingLexer) error {
	return bubble(lex, &g.Tokens, func(word, _ string) bool { return word == ")" })
}

// bubble takes one token or more, up to one outside parentheses that ends it, given the token after that.
func bubble(lex *lexer.PeekingLexer, tokens *[]token.Token, ends func(word, next string) bool) error {
	for depth := 0; !lex.Peek().EOF(); {
		before := lex.MakeCheckpoint()
		t := lex.Next()
		if depth == 0 && len(*tokens) > 0 && ends(t.Value, lex.Peek().Value) {
			lex.LoadCheckpoint(before)
			break
		}
		depth += parenStep(t.Value)
		*tokens = append(*tokens, token.From(*t))
	}
	if len(*tokens) == 0 {
		return participle.NextMatch
	}
	return nil
}

// OpName returns the one operator name that tokens spell. Parentheses around it are no part of it.
func OpName(tokens []token.Token) Name {
	if n := len(tokens); n > 2 && tokens[0].Text == "(" && closingParenthesis(tokens) == n-1 {
		tokens = tokens[1 : n-1]
	}
	return Name{token.Name(tokens...), tokens[0].Pos}
}
