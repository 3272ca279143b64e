package syntax

import (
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

// A SortName is a word with any arguments in braces, and no spaces: Map{Qid,Set{Nat}}.
type SortName Name

// A Number is a natural number.
type Number int

// A Text is the contents of a string.
type Text string

// A Head is the tokens before the colon of a declaration.
type Head struct{ Tokens []token.Token }

// A Source is the tokens before the colon or the `to` of an operator mapping.
type Source struct{ Tokens []token.Token }

// A Target is the tokens after the `to` of an operator mapping.
type Target struct{ Tokens []token.Token }

// An Identity is the term after id:.
type Identity struct{ Tokens []token.Token }

// A Group is the tokens inside a pair of parentheses.
type Group struct{ Tokens []token.Token }

// OpName returns the one operator name that tokens spell. Parentheses around it are no part of it.
func OpName(tokens []token.Token) Name {
	if n := len(tokens); n > 2 && tokens[0].Text == "(" && closingParenthesis(tokens) == n-1 {
		tokens = tokens[1 : n-1]
	}
	return Name{token.Name(tokens...), tokens[0].Pos}
}
