package annotate

import (
	"strings"

	"reprove/diag"
	"reprove/rewrite/token"
)

// After returns the edit that puts a statement after the character at a place, on a line of its own.
func After(source []byte, last diag.Pos, indent, statement string) Edit {
	_, rest, newline := around(source, last, last)
	statement = indent + strings.ReplaceAll(statement, "\n", newline+indent)
	if last.Column++; strings.TrimSpace(rest) == "" || isComment(rest) {
		last.Column += len([]rune(rest))
	}
	return Edit{last, last, newline + statement}
}

// Instead returns the edit that puts text in place of a statement. With no text, a line that is left blank goes too.
func Instead(source []byte, first, last diag.Pos, text string) Edit {
	if lead, rest, _ := around(source, first, last); strings.TrimSpace(lead+text+rest) == "" {
		return Edit{From: diag.Pos{Line: first.Line, Column: 1}, To: diag.Pos{Line: last.Line + 1, Column: 1}}
	}
	last.Column++
	return Edit{first, last, text}
}

// around returns what comes before one place on its line, what comes after another, and how that line ends.
func around(source []byte, first, last diag.Pos) (lead, rest, newline string) {
	lines := strings.Split(token.Decode(source), "\n")
	line, returns := strings.CutSuffix(lines[last.Line-1], "\r")
	if newline = "\n"; returns {
		newline = "\r\n"
	}
	return string([]rune(lines[first.Line-1])[:first.Column-1]), string([]rune(line)[last.Column:]), newline
}
