package syntax

import (
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// StartsDecl reports whether word is the keyword of a declaration or a statement.
func StartsDecl(word string) bool {
	switch word {
	case "pr", "protecting", "ex", "extending", "inc", "including", "us", "using", "gb", "generated-by",
		"sort", "sorts", "subsort", "subsorts", "op", "ops", "var", "vars",
		"class", "subclass", "subclasses", "msg", "msgs":
		return true
	}
	return statementForm(word) != nil || outOfScope(word) != ""
}

// outOfScope names the extension of Core Maude that a keyword belongs to, or returns "".
func outOfScope(keyword string) string {
	switch keyword {
	case "smod", "sth", "strat", "strats", "sd", "csd":
		return "strategies"
	}
	return ""
}

// Cut takes the first statement off the body of a module, and drops its period. As in Maude, a
// period ends a statement if it is outside parentheses, and the body ends or a keyword follows.
// It may be attached to the last word. With an error, rest is still where to go on.
func Cut(body []token.Token, isKeyword func(word string) bool) (statement, rest []token.Token, err *diag.Error) {
	var open []int
	for i := range body {
		t := &body[i]
		last := i == len(body)-1
		switch {
		case t.Text == "(":
			open = append(open, i)
		case t.Text == ")" && len(open) > 0:
			open = open[:len(open)-1]
		case !endsInPeriod(t) || !last && !isKeyword(body[i+1].Text):
		case len(open) == 0:
			return dropPeriod(body[:i+1]), body[i+1:], nil
		case last || startsLine(body, i+1):
			return nil, body[i+1:], diag.Errorf(body[open[0]].Pos, "this parenthesis is never closed")
		}
	}
	return nil, nil, missingPeriod(body)
}

func missingPeriod(statement []token.Token) *diag.Error {
	return diag.Errorf(statement[len(statement)-1].End(), "missing period at the end of this %s", statement[0].Text)
}

// RunsOn explains why a statement has no parse, if another seems to start inside it. Otherwise it returns nil.
func RunsOn(statement []token.Token) *diag.Error {
	return RunsOnAmong(statement, StartsDecl, unknownKeyword)
}

// RunsOnAmong is RunsOn for a body with other keywords, and another error for a word that is none.
func RunsOnAmong(statement []token.Token, isKeyword func(string) bool, unknown func(token.Token) *diag.Error) *diag.Error {
	for i, depth := 1, 0; i < len(statement)-1; i++ {
		depth += parenStep(statement[i].Text)
		switch {
		case depth > 0:
		case statement[i].Text == "." && startsLine(statement, i+1) && statement[i+1].Pos.Column <= statement[0].Pos.Column:
			return unknown(statement[i+1])
		case statement[i].Text == "." && isForeignComment(statement[i+1].Text):
			return unknown(statement[i+1])
		case isKeyword(statement[i].Text) && startsLine(statement, i) && statement[i+1].Text != "(":
			return missingPeriod(statement[:i]).WithHint("it runs on into the %s on line %d", statement[i].Text, statement[i].Pos.Line)
		}
	}
	return nil
}

func unknownKeyword(t token.Token) *diag.Error {
	return Unexpected(t, "a declaration or a statement", "protecting extending including sort sorts subsort op ops var vars mb cmb eq ceq rl crl")
}

// Unexpected is the error for a word that stands where one of some keywords should.
func Unexpected(t token.Token, expected, keywords string) *diag.Error {
	err := diag.Errorf(t.Pos, "unexpected %s: expected %s", t.Text, expected)
	if isForeignComment(t.Text) {
		return err.WithHint("a comment starts with --- or ***")
	}
	if hint := token.LookalikeHint(t.Text); hint != "" {
		return err.WithHint("%s", hint)
	}
	return err.Suggest(t.Text, strings.Fields(keywords))
}

// isForeignComment reports whether a word starts a comment in another language, or as a PDF spells Maude's.
func isForeignComment(word string) bool {
	isOpener := func(opener string) bool { return strings.HasPrefix(token.InASCII(word), opener) }
	return slices.ContainsFunc([]string{"//", "/*", "#", "%", "--", "**"}, isOpener) || strings.HasPrefix(word, "–")
}

func endsInPeriod(t *token.Token) bool { return t.Text != "" && t.Text[len(t.Text)-1] == '.' }

func dropPeriod(tokens []token.Token) []token.Token {
	n := len(tokens) - 1
	if tokens[n].Text == "." {
		return tokens[:n:n]
	}
	word, _ := tokens[n].Cut(len(tokens[n].Text) - 1)
	return append(tokens[:n:n], word)
}

func startsLine(tokens []token.Token, i int) bool { return tokens[i].Pos.Line > tokens[i-1].Pos.Line }

// parenStep returns how a token changes the depth of parentheses.
func parenStep(text string) int {
	switch text {
	case "(":
		return 1
	case ")":
		return -1
	}
	return 0
}

// closingParenthesis returns the place of the token that closes tokens[0], or -1.
func closingParenthesis(tokens []token.Token) int {
	depth := 0
	for i, t := range tokens {
		if depth += parenStep(t.Text); depth == 0 {
			return i
		}
	}
	return -1
}
