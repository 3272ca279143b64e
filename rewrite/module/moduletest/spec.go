// Package moduletest lets a test write a module and its terms as Maude text.
package moduletest

import (
	"testing"

	"reprove/rewrite/mixfix"
	"reprove/rewrite/module"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// A Spec is a module whose methods fail the test on text that does not parse.
type Spec struct {
	*term.Module
	t       testing.TB
	grammar *mixfix.Grammar
}

// Load returns the last module of a source text.
func Load(t testing.TB, source string) *Spec {
	t.Helper()
	return load(t, "test.maude", source)
}

// LoadCafe is Load for CafeOBJ.
func LoadCafe(t testing.TB, source string) *Spec {
	t.Helper()
	return load(t, "test.cafe", source)
}

func load(t testing.TB, file, source string) *Spec {
	t.Helper()
	loader, name := &module.Loader{DB: module.NewDatabase()}, ""
	for item := range loader.Text(file, []byte(source)) {
		if m, ok := item.(*syntax.Module); ok {
			name = m.Name.Text
		}
	}
	m, err := loader.DB.Get(name)
	if err != nil {
		t.Fatal(err)
	}
	return &Spec{m, t, mixfix.New(m.Signature)}
}

// Term parses a term.
func (s *Spec) Term(text string) *term.Term {
	s.t.Helper()
	t, err := s.grammar.Term(s.scan(text), s.Vars, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	return t
}

// Condition parses a condition.
func (s *Spec) Condition(text string) term.Condition {
	s.t.Helper()
	p, err := s.grammar.Parse(s.scan(text), s.Vars, mixfix.Form{mixfix.Cond})
	if err != nil {
		s.t.Fatal(err)
	}
	return p.Cond()
}

func (s *Spec) scan(text string) []token.Token {
	tokens, err := token.Scan("test", []byte(text))
	if err != nil {
		s.t.Fatal(err)
	}
	return tokens
}
