// Package token splits Maude source into tokens.
//
// White space and the characters ( ) [ ] { } , separate tokens, except inside a string or after
// a backquote. A token's Text is exactly the characters of the decoded source at its Offset.
package token

import (
	"slices"
	"strings"
	"unicode/utf8"

	"reprove/internal/diag"
)

// A Token is a word, a string, or one of the special characters.
type Token struct {
	Text   string
	Pos    diag.Pos
	Offset int // in bytes, into what Decode returns
}

// Specials are the characters that are tokens by themselves.
const Specials = "()[]{},"

// IsSpecial reports whether text is one of Specials.
func IsSpecial(text string) bool { return len(text) == 1 && strings.Contains(Specials, text) }

// Nesting returns how a token changes the depth of brackets of all three shapes.
func Nesting(text string) int {
	switch text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// End returns the place just after t.
func (t Token) End() diag.Pos {
	t.Pos.Column += utf8.RuneCountInString(t.Text)
	return t.Pos
}

// Touches reports whether next follows t with nothing between them.
func (t Token) Touches(next Token) bool { return t.Offset+len(t.Text) == next.Offset }

// Cut splits t in two, before byte i of its text.
func (t Token) Cut(i int) (head, tail Token) {
	head = Token{t.Text[:i], t.Pos, t.Offset}
	return head, Token{t.Text[i:], head.End(), t.Offset + i}
}

// Index returns the place of the first token with that text, or -1.
func Index(tokens []Token, text string) int {
	return slices.IndexFunc(tokens, func(t Token) bool { return t.Text == text })
}

// Join returns the tokens on one line, with one space wherever the source has a gap.
func Join(tokens []Token) string {
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && !tokens[i-1].Touches(t) {
			text.WriteByte(' ')
		}
		text.WriteString(t.Text)
	}
	return text.String()
}

// Name returns the operator or sort name that the tokens spell, without backquotes, and with a
// space only where it keeps two words apart: "[_,_]", "List{Nat}", "two words".
func Name(tokens ...Token) string {
	var name []byte
	gap := false
	for _, t := range tokens {
		for i := 0; i < len(t.Text); i++ {
			c := t.Text[i]
			if c == '`' {
				gap = true
				continue
			}
			if gap && len(name) > 0 && !separates(c) && !separates(name[len(name)-1]) {
				name = append(name, ' ')
			}
			size := max(1, stringLength(t.Text[i:]))
			name = append(name, t.Text[i:i+size]...)
			gap = false
			i += size - 1
		}
		gap = true
	}
	return string(name)
}

func separates(c byte) bool { return c == '_' || strings.IndexByte(Specials, c) >= 0 }

// Pieces splits a Name into the tokens that a term spells it with, and "_" for each argument.
func Pieces(name string) []string {
	var pieces []string
	for name != "" {
		size := 0
		for size < len(name) && name[size] != ' ' && !separates(name[size]) {
			size += max(1, stringLength(name[size:]))
		}
		size = max(size, 1)
		if name[0] != ' ' {
			pieces = append(pieces, name[:size])
		}
		name = name[size:]
	}
	return pieces
}

// Backquoted returns a Name as one token: "`[_`,_`]", "two`words".
func Backquoted(name string) string {
	if !strings.ContainsAny(name, Specials+" ") {
		return name
	}
	var text strings.Builder
	afterWord := false
	for _, piece := range Pieces(name) {
		isWord := !separates(piece[0])
		if IsSpecial(piece) || isWord && afterWord {
			text.WriteByte('`')
		}
		text.WriteString(piece)
		afterWord = isWord
	}
	return text.String()
}
