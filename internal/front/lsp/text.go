package lsp

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"reprove/internal/diag"
	"reprove/rewrite/token"
)

// This file finds text by its place in a snapshot, and converts between our places and the protocol's.

func (s *snapshot) line(path string, number int) string {
	if lines := s.file(path).lines; number >= 1 && number <= len(lines) {
		return lines[number-1]
	}
	return ""
}

// A span is the text from one place up to another, in one file.
type span struct{ from, to diag.Pos }

func spanOf(tokens ...token.Token) span { return span{tokens[0].Pos, tokens[len(tokens)-1].End()} }

func point(pos diag.Pos) span { return span{pos, pos} }

// holds counts the end in, since that is where the cursor is after typing a word.
func (s span) holds(pos diag.Pos) bool { return pos.Within(s.from, s.to) }

// position counts from 0, and in UTF-16 units, where a diag.Pos counts from 1 in characters.
func (s *snapshot) position(pos diag.Pos) protocol.Position {
	chars := []rune(s.line(pos.File, pos.Line))
	before := chars[:min(max(pos.Column-1, 0), len(chars))]
	return protocol.Position{Line: uint32(max(pos.Line-1, 0)), Character: uint32(len(utf16.Encode(before)))}
}

func (s *snapshot) pos(path string, at protocol.Position) diag.Pos {
	units := utf16.Encode([]rune(s.line(path, int(at.Line)+1)))
	before := units[:min(int(at.Character), len(units))]
	return diag.Pos{File: path, Line: int(at.Line) + 1, Column: len(utf16.Decode(before)) + 1}
}

func (s *snapshot) rangeOf(span span) protocol.Range {
	return protocol.Range{Start: s.position(span.from), End: s.position(span.to)}
}

func (s *snapshot) location(span span) protocol.Location {
	if span.from.File == s.own {
		return protocol.Location{URI: s.ownURI, Range: s.rangeOf(span)}
	}
	return protocol.Location{URI: uri.File(span.from.File), Range: s.rangeOf(span)}
}

// tokenAt returns the token that holds pos, or else the one that ends there, or else an empty one.
func (s *snapshot) tokenAt(pos diag.Pos) token.Token {
	tokens := s.file(pos.File).tokens()
	i := sort.Search(len(tokens), func(i int) bool { return pos.Before(tokens[i].Pos) }) - 1
	if i >= 0 && spanOf(tokens[i]).holds(pos) {
		return tokens[i]
	}
	return token.Token{Pos: pos}
}

// tokenAfter returns the first token that ends after pos, or else an empty one.
func (s *snapshot) tokenAfter(pos diag.Pos) token.Token {
	tokens := s.file(pos.File).tokens()
	if i := sort.Search(len(tokens), func(i int) bool { return pos.Before(tokens[i].End()) }); i < len(tokens) {
		return tokens[i]
	}
	return token.Token{Pos: pos}
}

// restOfLine returns the span from pos to the end of its line.
func (s *snapshot) restOfLine(pos diag.Pos) span {
	end := pos
	end.Column = utf8.RuneCountInString(s.line(pos.File, pos.Line)) + 1
	return span{pos, end}
}

// text returns the text of a span, with its later lines moved left as far as its first.
func (s *snapshot) text(of span) string {
	var lines []string
	for number := of.from.Line; number <= of.to.Line; number++ {
		chars := []rune(s.line(of.from.File, number))
		if number == of.to.Line {
			chars = chars[:min(of.to.Column-1, len(chars))]
		}
		lead := min(of.from.Column-1, len(chars))
		if number == of.from.Line || strings.TrimSpace(string(chars[:lead])) == "" {
			chars = chars[lead:]
		}
		lines = append(lines, string(chars))
	}
	return strings.Join(lines, "\n")
}

// commentAbove returns the words of the comment lines just above a statement that starts its line.
func (s *snapshot) commentAbove(pos diag.Pos) (comment string) {
	if strings.TrimSpace(s.text(span{pos.StartOfLine(), pos})) != "" {
		return ""
	}
	for number := pos.Line - 1; ; number-- {
		line := strings.TrimSpace(s.line(pos.File, number))
		if !strings.HasPrefix(line, "--") && !strings.HasPrefix(line, "**") {
			return strings.TrimSpace(comment)
		}
		comment = strings.TrimLeft(line, "-* ") + "\n" + comment
	}
}
