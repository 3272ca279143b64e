package cafe

import (
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// Scan returns the tokens of a whole file, those of its scores too. With an error, it returns those before the fault.
func Scan(file string, src []byte) ([]token.Token, error) {
	if err := token.CheckSize(file, src); err != nil {
		return nil, err
	}
	var tokens []token.Token
	r := newReader(file, token.Decode(src))
	for r.next.Text != "" {
		tokens = append(tokens, r.take())
	}
	return tokens, r.err
}

func newScanner(pos diag.Pos, text string) token.Scanner {
	return token.Scanner{Text: text, Pos: pos, Comment: commentLength}
}

// startsComment also holds of --> and **>, and of CafeInMaude's --- and ***.
func startsComment(text string) bool {
	return strings.HasPrefix(text, "--") || strings.HasPrefix(text, "**")
}

func commentLength(pos diag.Pos, text string) (int, error) {
	switch {
	case strings.HasPrefix(text, "***(") || strings.HasPrefix(text, "---("):
		return token.MaudeComment(pos, text)
	case startsComment(text):
		line, _, _ := strings.Cut(text, "\n")
		return len(line), nil
	case strings.HasPrefix(text, "#|"):
		inside, _, closed := strings.Cut(text[len("#|"):], "|#")
		if !closed {
			return 0, diag.Errorf(pos, "this comment is never closed").WithHint("it runs from #| to |#")
		}
		return len("#|") + len(inside) + len("|#"), nil
	}
	return 0, nil
}
