package syntax

import (
	"slices"
	"strconv"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// A parser reads the tokens of one declaration or heading. After the first that does not fit, it takes no more.
// Every run of reprove starts by reading the prelude, so this is written out and needs no building.
type parser struct {
	tokens []token.Token
	at     int
	failed bool
}

// parse reads all of some tokens, which are not empty. An error shows form, the shape that they should have.
func parse[T any](tokens []token.Token, form string, read func(*parser) T) (result T, err *diag.Error) {
	err = explain(tokens, form, func(tokens []token.Token) (int, bool) {
		p := &parser{tokens: tokens}
		result = read(p)
		return p.at, !p.failed && p.at == len(tokens)
	})
	return result, err
}

// peek returns the text so many tokens ahead, or "" past the end or after a fault.
func (p *parser) peek(ahead int) string {
	if p.failed || p.at+ahead >= len(p.tokens) {
		return ""
	}
	return p.tokens[p.at+ahead].Text
}

// takeIf returns the next token if it fits, and otherwise fails.
func (p *parser) takeIf(fits bool) token.Token {
	if !fits || p.peek(0) == "" {
		p.failed = true
		return token.Token{}
	}
	p.at++
	return p.tokens[p.at-1]
}

func (p *parser) word() string { return p.takeIf(true).Text }

// accept takes the next token if it is one of some words.
func (p *parser) accept(words ...string) bool {
	found := slices.Contains(words, p.peek(0))
	if found {
		p.at++
	}
	return found
}

func (p *parser) expect(words ...string) string {
	return p.takeIf(slices.Contains(words, p.peek(0))).Text
}

// several reads one thing, and more while the next word starts one.
func several[T any](p *parser, starts func(word string) bool, read func(*parser) T) []T {
	list := []T{read(p)}
	for starts(p.peek(0)) {
		list = append(list, read(p))
	}
	return list
}

// separated reads one thing, and one more after each separator.
func separated[T any](p *parser, separator string, read func(*parser) T) []T {
	list := []T{read(p)}
	for p.accept(separator) {
		list = append(list, read(p))
	}
	return list
}

// listed reads things with commas between them, in brackets.
func listed[T any](p *parser, open, close string, read func(*parser) T) []T {
	p.expect(open)
	list := separated(p, ",", read)
	p.expect(close)
	return list
}

// inParentheses is several in parentheses.
func inParentheses[T any](p *parser, starts func(word string) bool, read func(*parser) T) []T {
	p.expect("(")
	list := several(p, starts, read)
	p.expect(")")
	return list
}

// inBrackets reads one attribute or more, in square brackets.
func (p *parser) inBrackets(attribute func()) {
	p.expect("[")
	for more := true; more; more = !p.failed && !p.accept("]") {
		attribute()
	}
}

func isName(word string) bool {
	switch word {
	case "", "(", ")", "[", "]", "{", "}", ",", ".", ":", "::", "<", "->", "~>":
		return false
	}
	return true
}

func (p *parser) name() Name { return NameOf(p.takeIf(isName(p.peek(0)))) }

func (p *parser) sortName() SortName {
	name := p.name()
	var arguments strings.Builder
	for depth := 0; depth > 0 && !p.failed || p.peek(0) == "{"; {
		word := p.takeIf(!slices.Contains([]string{":", "->", "<"}, p.peek(0))).Text
		if word == "{" || word == "}" {
			depth += token.Nesting(word)
		}
		arguments.WriteString(word)
	}
	return SortName{strings.ReplaceAll(name.Text+arguments.String(), "`", ""), name.Pos}
}

func isNumber(word string) bool {
	_, err := strconv.ParseUint(word, 10, 31)
	return err == nil
}

func (p *parser) number() Number {
	n, _ := strconv.Atoi(p.takeIf(isNumber(p.peek(0))).Text)
	return Number(n)
}

func (p *parser) text() Text {
	quoted := p.peek(0)
	p.takeIf(len(quoted) >= 2 && quoted[0] == '"' && quoted[len(quoted)-1] == '"')
	if p.failed {
		return ""
	}
	text, err := strconv.Unquote(quoted)
	if err != nil {
		text = quoted[1 : len(quoted)-1] // Maude has escapes that Go lacks
	}
	return Text(text)
}

// bubble takes one token or more, up to one outside parentheses that ends it, given the token after that.
func (p *parser) bubble(ends func(word, next string) bool) []token.Token {
	start := p.at
	for depth := parenStep(p.word()); p.peek(0) != "" && (depth != 0 || !ends(p.peek(0), p.peek(1))); {
		depth += parenStep(p.word())
	}
	return p.tokens[start:p.at:p.at]
}
