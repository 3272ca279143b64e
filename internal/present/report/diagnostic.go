package report

import (
	"strings"
	"unicode"

	"github.com/fatih/color"

	"reprove/internal/diag"
	"reprove/rewrite/module"
	"reprove/rewrite/token"
)

// quoteReach is how many characters of a long source line are shown on each side of the caret.
const quoteReach = 120

// Diagnostics prints each fault as `file:line:column: message`, over its source line and hint.
func (p *Printer) Diagnostics(list diag.List) {
	for _, d := range list {
		place := "reprove"
		message := clip(d.Msg)
		tint := color.FgRed
		if !d.Pos.IsZero() {
			place = d.Pos.String()
		}
		if d.Warning {
			message, tint = "warning: "+message, color.FgYellow
		}
		p.printf("%s %s\n", p.paint(place+":", color.Bold), p.paint(message, tint))
		if line, ok := p.sourceLine(d.Pos); ok {
			text, indent := quote(line, d.Pos.Column)
			p.printf("%s\n%s%s\n", text, indent, p.paint("^", color.Bold, tint))
		}
		if d.Hint != "" {
			p.printf("%s %s\n", p.paint("hint:", color.FgCyan), clip(d.Hint))
		}
	}
}

func (p *Printer) sourceLine(pos diag.Pos) (string, bool) {
	if pos.IsZero() {
		return "", false
	}
	lines, known := p.lines[pos.File]
	if !known {
		source, ok := p.Sources[pos.File]
		if !ok {
			source, _ = module.ReadFile(pos.File) // a file that is gone is not quoted
		}
		if len(source) > 0 {
			lines = token.Lines(source)
		}
		p.lines[pos.File] = lines
	}
	if pos.Line > len(lines) {
		return "", false
	}
	return lines[pos.Line-1], true
}

// quote returns the part of line near column, safe for a terminal, and the blanks that lead up to that column.
func quote(line string, column int) (text, indent string) {
	chars := []rune(line)
	caret := min(max(column-1, 0), len(chars))
	before, after := string(chars[:caret]), string(chars[caret:])
	if caret > quoteReach {
		before = "..." + string(chars[caret-quoteReach:caret])
	}
	if len(chars) > caret+quoteReach {
		after = string(chars[caret:caret+quoteReach]) + "..."
	}
	return replaceExceptTabs(before+after, unicode.IsControl, unicode.ReplacementChar),
		replaceExceptTabs(before, func(rune) bool { return true }, ' ')
}

func replaceExceptTabs(text string, unwanted func(rune) bool, with rune) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unwanted(r) {
			return with
		}
		return r
	}, text)
}
