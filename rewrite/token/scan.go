package token

import (
	"runtime/debug"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"reprove/internal/diag"
)

// The limits on one file.
const (
	MaxBytes  = 32 << 20
	MaxTokens = 2_000_000
)

// Affordable lowers a limit on tokens to what fits in the Go runtime's memory limit, at so many bytes for each.
func Affordable(limit int, bytesEach int64) int {
	return int(min(int64(limit), debug.SetMemoryLimit(-1)/bytesEach))
}

// Limit returns how many tokens a file may have.
func Limit() int { return Affordable(MaxTokens, 400) }

// noBreakSpace counts as a space, since text that is pasted from a page is often indented with it.
const noBreakSpace = "\u00a0"

// endOfFile is Ctrl-Z, with which some old editors end a file.
const endOfFile = 0x1a

// Decode returns src in UTF-8. It drops a byte order mark, and converts the UTF-16 that one announces.
// Text whose lines end in CR alone gets LF in its place, or its first comment would hide it all.
func Decode(src []byte) string {
	// The decoders replace what they cannot read, so they do not fail.
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(src))
	if !strings.Contains(text, "\n") {
		return strings.ReplaceAll(text, "\r", "\n")
	}
	return text
}

// Lines returns the lines of a file as places count them, without their ends.
func Lines(src []byte) []string {
	lines := strings.Split(Decode(src), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\r")
	}
	return lines
}

// CheckSize refuses a file past MaxBytes.
func CheckSize(file string, src []byte) error {
	if len(src) > MaxBytes {
		return diag.Errorf(diag.StartOf(file), "the file is larger than the limit of %d MB", MaxBytes>>20)
	}
	return nil
}

// Scan returns the tokens of a file, without its comments. With an error, it returns those before the fault.
func Scan(file string, src []byte) ([]Token, error) {
	if err := CheckSize(file, src); err != nil {
		return nil, err
	}
	return ScanText(diag.StartOf(file), Decode(src))
}

// ScanText is Scan for decoded text that starts at pos.
func ScanText(pos diag.Pos, text string) ([]Token, error) {
	s, count := Scanner{Text: text, Pos: pos, Comment: MaudeComment}, len(text)/4
	if len(text) > Limit() { // a guess could waste much memory
		count = s.Count(Limit()+1, func(string) bool { return false })
	}
	if count > Limit() {
		return nil, TooMany(pos)
	}
	tokens, err := s.Append(make([]Token, 0, count+1))
	for len(tokens) == cap(tokens) && err == nil {
		tokens, err = s.Append(slices.Grow(tokens, 1))
	}
	return tokens, err
}

// TooMany is the error for a text past the Limit.
func TooMany(pos diag.Pos) *diag.Error {
	return diag.Errorf(pos, "the file has more tokens than the limit of %d", Limit())
}

// A Scanner takes one token at a time from decoded text.
type Scanner struct {
	Text   string
	Offset int // of what is left
	Pos    diag.Pos

	// Comment measures the comment that some text starts with. That is 0 for none.
	// It may be asked only about text that starts with one of commentStarts.
	Comment func(pos diag.Pos, text string) (int, error)
}

// Next returns the next token. At the end, and with an error, its Text is empty.
func (s *Scanner) Next() (Token, error) {
	for s.Offset < len(s.Text) {
		rest, size := s.Text[s.Offset:], 1
		switch c := rest[0]; {
		case c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v':
			s.Pos.Column, s.Offset = s.Pos.Column+1, s.Offset+1
			continue
		case c == '\n':
		case strings.HasPrefix(rest, noBreakSpace):
			size = len(noBreakSpace)
		case c == endOfFile && strings.Trim(rest, "\x1a \t\r\n") == "":
			return Token{}, nil
		case isControl(c):
			return Token{}, diag.Errorf(s.Pos, "unexpected control character %q", c).WithHint("is this a text file?")
		default:
			var err error
			size, err = s.Comment(s.Pos, rest)
			if err != nil {
				return Token{}, err
			}
			if size == 0 {
				t := Token{rest[:max(1, wordLength(rest))], s.Pos, s.Offset}
				s.Skip(len(t.Text))
				return t, nil
			}
		}
		s.Skip(size)
	}
	return Token{}, nil
}

// Skip passes over so many bytes.
func (s *Scanner) Skip(size int) {
	s.Pos = advance(s.Pos, s.Text[s.Offset:s.Offset+size])
	s.Offset += size
}

// MaudeComment is the Comment of a Scanner for Maude.
func MaudeComment(pos diag.Pos, text string) (int, error) {
	if !strings.HasPrefix(text, "***") && !strings.HasPrefix(text, "---") {
		return 0, nil
	}
	size := commentLength(text)
	if size < 0 {
		return 0, diag.Errorf(pos, "this comment is never closed").
			WithHint("a comment that starts with ( runs to the matching )")
	}
	return size, nil
}

func advance(pos diag.Pos, over string) diag.Pos {
	if last := strings.LastIndexByte(over, '\n'); last >= 0 {
		pos.Line, pos.Column = pos.Line+strings.Count(over, "\n"), 1
		over = over[last+1:]
	}
	pos.Column += utf8.RuneCountInString(over)
	return pos
}

func isControl(c byte) bool { return c < ' ' || c == 0x7f }

// wordLength measures the word that text starts with. A quote that is not closed on its line
// is an ordinary character, so the parser reports it in context.
func wordLength(text string) int {
	size, unclosed := 0, false
	for size < len(text) {
		switch c := text[size]; c {
		case ' ', '(', ')', '[', ']', '{', '}', ',':
			if c == ' ' || size == 0 || text[size-1] != '`' {
				return size
			}
		case '"':
			if !unclosed {
				length := stringLength(text[size:])
				size, unclosed = size+max(length-1, 0), length == 0
			}
		default:
			if isControl(c) || strings.HasPrefix(text[size:], noBreakSpace) {
				return size
			}
		}
		size++
	}
	return size
}

// stringLength measures the string that text starts with, or returns 0.
func stringLength(text string) int {
	if text[0] != '"' {
		return 0
	}
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return 0
}

// commentLength measures a comment: to the end of the line, or where its first character is an
// opening parenthesis, to the matching one. It returns -1 if there is none.
func commentLength(text string) int {
	if !strings.HasPrefix(strings.TrimLeft(text[len("***"):], " \t\r"), "(") {
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	}
	depth := 0
	for i := len("***"); i < len(text); i++ {
		switch {
		case text[i-1] == '`':
		case text[i] == '(':
			depth++
		case text[i] == ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}
