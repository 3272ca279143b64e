package annotate

import (
	"strings"
	"unicode/utf8"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// A Layout is the lines of a file. Its edits fit in with their indents, comments and line ends.
type Layout struct {
	lines   []string
	lineEnd string // that of the first line
}

// LayoutOf returns the layout of a file's contents.
func LayoutOf(source []byte) Layout {
	l := Layout{lines: token.Lines(source), lineEnd: "\n"}
	if strings.HasPrefix(token.Decode(source), l.lines[0]+"\r") {
		l.lineEnd = "\r\n"
	}
	return l
}

// Indent returns the blanks that a line starts with.
func (l Layout) Indent(line int) string {
	text := l.lines[line-1]
	return strings.TrimSuffix(text, strings.TrimLeft(text, " \t"))
}

// After returns the edit that puts text on lines of its own, after the character at last and any comment beside it.
func (l Layout) After(last diag.Pos, indent, text string) Edit {
	at := next(last)
	if _, rest := l.cut(at); isBlank(rest) || isComment(rest) {
		at.Column += utf8.RuneCountInString(rest)
	}
	return l.edit(at, at, indented("\n"+text, indent))
}

// above returns the edit that puts lines before a statement and its comment, apart from what precedes.
func (l Layout) above(first diag.Pos, text string) Edit {
	indent := l.Indent(first.Line)
	if lead, _ := l.cut(first); lead != indent {
		return l.edit(first, first, indented(text+"\n", indent))
	}
	at := first.StartOfLine()
	for at.Line > 1 && isComment(l.lines[at.Line-2]) {
		at.Line--
	}
	text = indent + strings.TrimSuffix(indented(text+"\n", indent), indent)
	if at.Line > 1 && !isBlank(l.lines[at.Line-2]) {
		text = "\n" + text
	}
	return l.edit(at, at, text)
}

// Instead returns the edit that puts text in place of a statement. With no text, a line that is left blank goes too.
func (l Layout) Instead(first, last diag.Pos, text string) Edit {
	lead, _ := l.cut(first)
	if _, rest := l.cut(next(last)); isBlank(lead + text + rest) {
		last.Line++
		return l.edit(first.StartOfLine(), last.StartOfLine(), "")
	}
	return l.edit(first, next(last), indented(text, l.Indent(first.Line)))
}

func (l Layout) edit(from, to diag.Pos, text string) Edit {
	return Edit{From: from, To: to, Text: strings.ReplaceAll(text, "\n", l.lineEnd)}
}

// cut splits a line at a place.
func (l Layout) cut(at diag.Pos) (lead, rest string) {
	line := []rune(l.lines[at.Line-1])
	return string(line[:at.Column-1]), string(line[at.Column-1:])
}

func next(pos diag.Pos) diag.Pos {
	pos.Column++
	return pos
}

// indented indents the lines of text after the first, except those that are empty.
func indented(text, indent string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\n", "\n"+indent), "\n"+indent+"\n", "\n\n")
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// isComment reports whether text is a comment that ends with its line.
func isComment(text string) bool {
	text = strings.TrimSpace(text)
	return (strings.HasPrefix(text, "---") || strings.HasPrefix(text, "***")) &&
		!strings.HasPrefix(strings.TrimSpace(text[3:]), "(") && !strings.HasSuffix(text, ")")
}
