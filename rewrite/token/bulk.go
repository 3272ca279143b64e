package token

import "strings"

// Append adds the next tokens, until the slice is full or the text ends.
func (s *Scanner) Append(tokens []Token) ([]Token, error) {
	for len(tokens) < cap(tokens) {
		tokens = s.appendPlain(tokens)
		if len(tokens) == cap(tokens) {
			break
		}
		t, err := s.Next()
		if t.Text == "" {
			return tokens, err
		}
		tokens = append(tokens, t)
	}
	return tokens, nil
}

// The classes of bytes that need no further look.
const (
	inWord      = 1 << iota // it continues a word, and is one column wide
	startsPlain             // it starts a word, and no comment
	alone                   // it is one of Specials
	endsWord
)

const commentStarts = "*-#"

var classes = func() (classes [256]uint8) {
	for c := byte('!'); c <= '~'; c++ {
		switch {
		case strings.IndexByte(Specials, c) >= 0:
			classes[c] = alone | endsWord
		case strings.IndexByte(commentStarts, c) >= 0:
			classes[c] = inWord
		case c != '"' && c != '`':
			classes[c] = startsPlain | inWord
		}
	}
	classes[' '], classes['\n'] = endsWord, endsWord
	return classes
}()

// appendPlain is a short way through Specials, words of plain ASCII, and the spaces and line ends between them.
func (s *Scanner) appendPlain(tokens []Token) []Token {
	text, start, pos := s.Text, s.Offset, s.Pos
	for start < len(text) && len(tokens) < cap(tokens) {
		c, end := text[start], start+1
		if c == '\n' {
			pos.Line, pos.Column, start = pos.Line+1, 1, end
			continue
		}
		if classes[c]&startsPlain != 0 {
			for end < len(text) && classes[text[end]]&inWord != 0 {
				end++
			}
			if end == len(text) || classes[text[end]]&endsWord == 0 {
				break
			}
		} else if classes[c]&alone == 0 && c != ' ' {
			break
		}
		if c != ' ' {
			tokens = tokens[:len(tokens)+1]
			t := &tokens[len(tokens)-1]
			t.Text, t.Pos, t.Offset = text[start:end], pos, start
		}
		pos.Column, start = pos.Column+end-start, end
	}
	s.Offset, s.Pos = start, pos
	return tokens
}

// Count returns how many tokens come before the first that is last, or before the end or a fault.
// It stops counting soon after most, and leaves s where it is.
func (s *Scanner) Count(most int, isLast func(text string) bool) (count int) {
	ahead, buffer := *s, make([]Token, 0, 256)
	for count < most {
		tokens, err := ahead.Append(buffer)
		for i := range tokens {
			if isLast(tokens[i].Text) {
				return count + i
			}
		}
		count += len(tokens)
		if err != nil || len(tokens) < cap(tokens) {
			break
		}
	}
	return count
}
