package token

import (
	"io"

	"github.com/alecthomas/participle/v2/lexer"

	"reprove/internal/diag"
)

// Every token has the one participle type Word, since Maude reserves none.
const word = lexer.EOF - 1

// Definition is the lexer to build a participle parser with.
type Definition struct{}

// Symbols names the token types.
func (Definition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Word": word}
}

// Lex scans all of r.
func (Definition) Lex(file string, r io.Reader) (lexer.Lexer, error) {
	src, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	tokens, err := Scan(file, src)
	return &stream{tokens: tokens}, err
}

// Lexer offers tokens to a participle parser's ParseFromLexer. Its Cursor is an index into tokens.
func Lexer(tokens []Token) *lexer.PeekingLexer {
	peeker, _ := lexer.Upgrade(&stream{tokens: tokens}) // a stream does not fail
	return peeker
}

type stream struct {
	tokens []Token
	last   Token
}

func (s *stream) Next() (lexer.Token, error) {
	if len(s.tokens) == 0 {
		return lexer.EOFToken(position(s.last.End(), s.last.Offset+len(s.last.Text))), nil
	}
	s.last, s.tokens = s.tokens[0], s.tokens[1:]
	return lexer.Token{Type: word, Value: s.last.Text, Pos: position(s.last.Pos, s.last.Offset)}, nil
}

func position(pos diag.Pos, offset int) lexer.Position {
	return lexer.Position{Filename: pos.File, Line: pos.Line, Column: pos.Column, Offset: offset}
}

// From converts a token that participle captured.
func From(t lexer.Token) Token { return Token{t.Value, Pos(t.Pos), t.Pos.Offset} }

// Pos converts a place that participle reported.
func Pos(p lexer.Position) diag.Pos {
	return diag.Pos{File: p.Filename, Line: p.Line, Column: p.Column}
}
