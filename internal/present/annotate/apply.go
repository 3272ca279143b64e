package annotate

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// Apply returns a file with edits, which are in order. All other bytes stay, even if they are not UTF-8.
func Apply(source []byte, edits []Edit) []byte {
	const byteOrderMark = "\ufeff"
	var out bytes.Buffer
	if bytes.HasPrefix(source, []byte(byteOrderMark)) {
		out.WriteString(byteOrderMark)
	}
	text, at := token.Decode(source), diag.Pos{Line: 1, Column: 1}
	readTo := func(p diag.Pos) string {
		start := text
		for text != "" && at.Before(p) {
			r, size := utf8.DecodeRuneInString(text)
			text, at.Column = text[size:], at.Column+1
			if r == '\n' {
				at = diag.Pos{Line: at.Line + 1, Column: 1}
			}
		}
		return strings.TrimSuffix(start, text)
	}
	for _, edit := range edits {
		out.WriteString(readTo(edit.From) + edit.Text)
		readTo(edit.To)
	}
	out.WriteString(text)
	return out.Bytes()
}
