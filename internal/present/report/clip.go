package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"reprove/rewrite/term"
)

// A term with shared parts can print as millions of characters. These bound one term, fact or message, in bytes.
const (
	longestRead = 4000    // in what people read
	longestKept = 200_000 // in what programs read
)

// show prints a term of the evidence for people, or nothing for nil.
func show(t *term.Term) string { return showUpTo(t, longestRead) }

// Term prints a term of the evidence for a program, or nothing for nil.
func Term(t *term.Term) string { return showUpTo(t, longestKept) }

// showUpTo leaves out the sorts of variables, which in evidence are names that the prover made up.
func showUpTo(t *term.Term, limit int) string {
	if t == nil {
		return ""
	}
	return term.Printer{Bare: true, Limit: limit}.Term(t)
}

// Kept returns as much of a fact or message as a program gets.
func Kept(text string) string { return clipTo(text, longestKept) }

// clip shortens each line of a text that is too long to read.
func clip(text string) string { return clipTo(text, longestRead) }

// clipTo keeps the start and the end of each line that is longer than limit.
func clipTo(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if len(line) > limit {
			head := strings.ToValidUTF8(line[:limit/2], "")
			tail := strings.ToValidUTF8(line[len(line)-limit/8:], "")
			omitted := utf8.RuneCountInString(line[len(head) : len(line)-len(tail)])
			lines[i] = fmt.Sprintf("%s ... (%d more characters) ... %s", head, omitted, tail)
		}
	}
	return strings.Join(lines, "\n")
}
