package script

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"reprove/rewrite/syntax"
	"reprove/rewrite/token"
)

// This file is the participle grammar of a block's own statements. Terms stay bubbles of tokens.

type header struct {
	Name   syntax.Name `parser:"'proof' @@"`
	Module syntax.Name `parser:"'of' @@ 'is'"`
}

// A line is one statement, without its period. Exactly one field is set.
type line struct {
	Init      *bubble       `parser:"  'init' @@"`
	Prove     *proveLine    `parser:"| 'prove' @@"`
	Assume    []syntax.Name `parser:"| 'assume' @@+"`
	Including *syntax.Name  `parser:"| ('including' | 'inc') @@"`
	Param     *bubble       `parser:"| 'param' @@"`
	Claim     *claimLine    `parser:"| @@"`
}

// A claimLine has the parts of all claims. Those that its keyword calls for are checked later.
type claimLine struct {
	Keyword string      `parser:"@Word"`
	Name    syntax.Name `parser:"'[' @@ ']'"`
	Details []detail    `parser:"@@* ':'"`
	Body    bubble      `parser:"@@"`
}

// A detail is a word between a claim's name and its colon.
type detail token.Token

// Parse implements participle.Parseable.
func (d *detail) Parse(lex *lexer.PeekingLexer) error {
	if next := lex.Peek(); next.EOF() || next.Value == ":" || token.IsSpecial(next.Value) {
		return participle.NextMatch
	}
	*d = detail(token.From(*lex.Next()))
	return nil
}

type proveLine struct {
	Names  []syntax.Name     `parser:"((?! 'by') @@)+"`
	Method string            `parser:"'by' @('induction' | 'simplify' | 'auto')"`
	On     []syntax.SortName `parser:"('on' ((?! 'then' | 'using') @@)+)?"`
	Steps  []step            `parser:"('then' @@)*"`
	Using  []syntax.Name     `parser:"('using' @@+)?"`
}

// A step is a manual step of a proof.
type step struct {
	Pos    lexer.Position
	InInit bool         `parser:"('in' (@'init'"`
	Rule   *syntax.Name `parser:"      | 'rule' @@))?"`
	Cases  *stepBubble  `parser:"( 'cases' @@"`
	Unfold *stepBubble  `parser:"| 'unfold' @@"`
	Use    *syntax.Name `parser:"| 'use' @@"`
	With   *stepBubble  `parser:"  ('with' @@)? )"`
}

// A bubble is the rest of a statement.
type bubble struct{ Tokens []token.Token }

// Parse implements participle.Parseable.
func (b *bubble) Parse(lex *lexer.PeekingLexer) error {
	return takeUntil(lex, &b.Tokens, func(string) bool { return false })
}

// A stepBubble runs to a `using` or a `then` that is outside brackets and belongs to no `if`.
type stepBubble struct{ Tokens []token.Token }

// Parse implements participle.Parseable.
func (b *stepBubble) Parse(lex *lexer.PeekingLexer) error {
	depth := 0
	return takeUntil(lex, &b.Tokens, func(word string) bool {
		depth += nesting(word)
		return depth == 0 && (word == "using" || word == "then" && stepFollows(*lex, b.Tokens))
	})
}

// stepFollows reports whether the `then` that lex is at starts a step, after these tokens of the one before.
func stepFollows(lex lexer.PeekingLexer, before []token.Token) bool {
	lex.Next()
	switch verb := lex.Next().Value; verb {
	case "in":
		return lex.Peek().Value == "rule" || lex.Peek().Value == "init"
	case "cases", "unfold", "use":
		return !lex.Peek().EOF() && lex.Peek().Value != "else" && len(before) > 0
	}
	return false
}

func takeUntil(lex *lexer.PeekingLexer, tokens *[]token.Token, ends func(word string) bool) error {
	for !lex.Peek().EOF() && !ends(lex.Peek().Value) {
		*tokens = append(*tokens, token.From(*lex.Next()))
	}
	if len(*tokens) == 0 {
		return participle.NextMatch
	}
	return nil
}

func nesting(word string) int {
	switch word {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// splitList cuts tokens at each comma outside brackets that separates, given the tokens after it.
func splitList(tokens []token.Token, separates func(rest []token.Token) bool) [][]token.Token {
	var items [][]token.Token
	start, depth := 0, 0
	for i, t := range tokens {
		if depth += nesting(t.Text); depth == 0 && t.Text == "," && separates(tokens[i+1:]) {
			items, start = append(items, tokens[start:i]), i+1
		}
	}
	return append(items, tokens[start:])
}

// detachColon makes a token of the first colon from tokens[from] on, which a block may attach to a word.
func detachColon(tokens []token.Token, from int) []token.Token {
	for i := from; i < len(tokens); i++ {
		colon := strings.IndexByte(tokens[i].Text, ':')
		if colon < 0 {
			continue
		}
		if tokens[i].Text == ":" {
			break
		}
		before, rest := tokens[i].Cut(colon)
		mark, after := rest.Cut(1)
		parts := slices.DeleteFunc([]token.Token{before, mark, after}, func(t token.Token) bool { return t.Text == "" })
		return slices.Concat(tokens[:i], parts, tokens[i+1:])
	}
	return tokens
}

// formOf returns the shape of the statement that a keyword starts, or "" if it is none of a block's own.
func formOf(keyword string) string {
	switch keyword {
	case "including", "inc":
		return "including BLOCK ."
	case "init":
		return "init TERM [if COND] ."
	case "invariant":
		return "invariant [NAME]: PATTERN |= COND [if COND] ."
	case "never", "reachable":
		return keyword + " [NAME]: PATTERN [if COND] ."
	case "eq":
		return "eq [NAME]: TERM = TERM ."
	case "ceq", "cq":
		return "ceq [NAME]: TERM = TERM if COND ."
	case "refines":
		return "refines [NAME] BLOCK: PATTERN => TERM ."
	case "stabilizes":
		return "stabilizes [NAME]: VARIABLE |= COND ~> COND ."
	case "probability":
		return "probability [NAME] >= 9/10 after 6: PATTERN [if COND] . (or: within K, always K, eventually)"
	case "distribution", "expectation":
		return keyword + " [NAME] after K: PATTERN => TERM ."
	case "tests":
		return "tests [NAME] RUNS after K: PATTERN [if COND] . (or: always K)"
	case "param":
		return "param CONSTANT = VALUE . or param CONSTANT ~= { VALUE : POSSIBILITY, ... } ."
	case "prove":
		return "prove NAMES by induction [on VARIABLES] [then STEP]... [using NAMES] . (or: by simplify, by auto)"
	case "assume":
		return "assume NAMES ."
	}
	return ""
}

func isKeyword(word string) bool { return formOf(word) != "" || syntax.StartsDecl(word) }
