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

// A line is a statement, or the head of one that ends in terms. Exactly one field is set.
type line struct {
	Init      bool          `parser:"  @'init'"`
	Param     bool          `parser:"| @'param'"`
	Prove     *proveLine    `parser:"| 'prove' @@"`
	Assume    []syntax.Name `parser:"| 'assume' @@+"`
	Including *syntax.Name  `parser:"| ('including' | 'inc') @@"`
	Define    *defineLine   `parser:"| 'define' @@"`
	Fair      *fairLine     `parser:"| @@"`
	Claim     *claimLine    `parser:"| @@"`
}

type defineLine struct {
	Name   syntax.Name `parser:"@@"`
	Params *parameters `parser:"('(' @@ ')')? ':'"`
}

// The parameters of a definition run to the closing parenthesis.
type parameters struct{ Tokens []token.Token }

// Parse implements participle.Parseable.
func (p *parameters) Parse(lex *lexer.PeekingLexer) error {
	for !lex.Peek().EOF() && lex.Peek().Value != ")" {
		p.Tokens = append(p.Tokens, token.From(*lex.Next()))
	}
	if len(p.Tokens) == 0 {
		return participle.NextMatch
	}
	return nil
}

type fairLine struct {
	Strong bool          `parser:"@'strongly'? 'fair'"`
	Labels []syntax.Name `parser:"((?! 'for') @@)+"`
	For    []syntax.Name `parser:"('for' @@+)?"`
}

// A claimLine is the head of any claim. The details that its keyword calls for are checked later.
type claimLine struct {
	Keyword string      `parser:"@Word"`
	Name    syntax.Name `parser:"'[' @@ ']'"`
	Details []detail    `parser:"@@* ':'"`
}

// A detail is a word between a claim's name and its colon.
type detail syntax.Name

// Parse implements participle.Parseable.
func (d *detail) Parse(lex *lexer.PeekingLexer) error {
	if next := lex.Peek(); next.EOF() || next.Value == ":" || token.IsSpecial(next.Value) {
		return participle.NextMatch
	}
	*d = detail(syntax.NameOf(token.From(*lex.Next())))
	return nil
}

type proveLine struct {
	Names   []syntax.Name     `parser:"((?! 'by') @@)+"`
	Ranking *bubble           `parser:"'by' ('ranking' @@"`
	Method  string            `parser:"    | @('induction' | 'simplify' | 'auto'))"`
	On      []syntax.SortName `parser:"('on' ((?! 'then' | 'using') @@)+)?"`
	Steps   []step            `parser:"('then' @@)*"`
	Using   []syntax.Name     `parser:"('using' @@+)?"`
}

// A step is a manual step of a proof.
type step struct {
	Pos    lexer.Position
	InInit bool         `parser:"('in' (@'init'"`
	Rule   *syntax.Name `parser:"      | 'rule' @@))?"`
	Cases  *bubble      `parser:"( 'cases' @@"`
	Unfold *bubble      `parser:"| 'unfold' @@"`
	Use    *syntax.Name `parser:"| 'use' @@"`
	With   *bubble      `parser:"  ('with' @@)? )"`
}

// A bubble runs to a `using`, or to the `then` of the next step, outside brackets.
type bubble struct{ Tokens []token.Token }

// Parse implements participle.Parseable.
func (b *bubble) Parse(lex *lexer.PeekingLexer) error {
	for depth := 0; !lex.Peek().EOF(); {
		word := lex.Peek().Value
		depth += token.Nesting(word)
		if depth == 0 && (word == "using" || word == "then" && stepFollows(*lex)) {
			break
		}
		b.Tokens = append(b.Tokens, token.From(*lex.Next()))
	}
	if len(b.Tokens) == 0 {
		return participle.NextMatch
	}
	return nil
}

// stepFollows tells the `then` that lex is at from that of an if_then_else_fi.
func stepFollows(lex lexer.PeekingLexer) bool {
	lex.Next()
	switch verb, next := lex.Next().Value, lex.Peek().Value; verb {
	case "in":
		return next == "rule" || next == "init"
	case "cases", "unfold", "use":
		return next != "else"
	}
	return false
}

// splitList cuts tokens at each comma outside brackets that separates, given the tokens after it.
func splitList(tokens []token.Token, separates func(rest []token.Token) bool) [][]token.Token {
	return splitBy(tokens, func(rest []token.Token) bool { return rest[0].Text == "," && separates(rest[1:]) })
}

// splitBy drops each token outside brackets that separates, given the tokens from it on, and returns the runs between.
func splitBy(tokens []token.Token, separates func(rest []token.Token) bool) [][]token.Token {
	var items [][]token.Token
	start, depth := 0, 0
	for i, t := range tokens {
		depth += token.Nesting(t.Text)
		if depth == 0 && separates(tokens[i:]) {
			items = append(items, tokens[start:i])
			start = i + 1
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

// cutAtColon splits tokens after the first colon that ends a word, which it detaches. So `for I:Nat: P` keeps
// its variable. With no such colon, all is head.
func cutAtColon(tokens []token.Token) (head, body []token.Token) {
	i := slices.IndexFunc(tokens, func(t token.Token) bool { return strings.HasSuffix(t.Text, ":") })
	if i < 0 {
		return tokens, nil
	}
	head = slices.Clone(tokens[:i])
	word, colon := tokens[i].Cut(len(tokens[i].Text) - 1)
	if word.Text != "" {
		head = append(head, word)
	}
	return append(head, colon), tokens[i+1:]
}

// FormOf returns the shape of the statement that a keyword starts, or "" if it is none of a block's own.
func FormOf(keyword string) string {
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
	case "lemma":
		return "lemma [NAME]: FORMULA ."
	case "define":
		return "define NAME(VARIABLE, ...): FORMULA ."
	case "fair", "strongly":
		return "[strongly] fair LABELS [for VARIABLES] ."
	case "leadsto":
		return "leadsto [NAME] [for VARIABLES]: PATTERN [if COND] ~> PATTERN [if COND] ."
	case "terminates":
		return "terminates [NAME] ."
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
		return "prove NAMES by induction [on VARIABLES] [then STEP]... [using NAMES] . (or: by simplify, by auto, by ranking TERMS)"
	case "assume":
		return "assume NAMES ."
	}
	return ""
}

func isKeyword(word string) bool { return FormOf(word) != "" || syntax.StartsDecl(word) }
