package command

import (
	"errors"
	"fmt"
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/module"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// module returns the named module, which becomes the current one, or for no name the current one.
func (s *Session) module(name syntax.Name) (*term.Module, error) {
	if name.Text == "" {
		name.Text = s.current
	}
	m, err := s.Loader.DB.Get(name.Text)
	defined := s.Loader.DB.Definition(name.Text) != nil
	if defined || module.IsOutOfScope(name.Text) { // the commands after `select META-LEVEL` are not for another module
		s.current = name.Text
	}
	if !defined {
		return nil, placed(diag.From(err)[0], name.Pos)
	}
	s.warn(err)
	if m == nil {
		return nil, diag.Errorf(name.Pos, "module %s cannot be used: %s", name.Text, diag.From(err)[0].Msg)
	}
	return m, nil
}

// moduleNamed is module for the words that end a select or show command.
func (s *Session) moduleNamed(c *syntax.Command, words []token.Token) (*term.Module, error) {
	switch len(words) {
	case 0:
		return s.module(syntax.Name{})
	case 1:
		return s.module(syntax.NameOf(words[0]))
	}
	if c.Full {
		return s.module(s.Loader.DB.Name(words))
	}
	return nil, notAName(words)
}

func notAName(expression []token.Token) error {
	return diag.Errorf(expression[0].Pos, "a command takes the name of a module, not an expression").
		WithHint("define a module that imports %s", token.Join(expression))
}

// An input is the body of a command, parsed in its module.
type input struct {
	module *term.Module
	mixfix.Parse
}

// read parses the body of c as one of the forms. Of two parses it takes the first, with a warning.
func (s *Session) read(c *syntax.Command, forms ...mixfix.Form) (input, error) {
	m, err := s.module(c.Module)
	if err != nil {
		return input{}, err
	}
	return s.readIn(m, c, forms...)
}

func (s *Session) readIn(m *term.Module, c *syntax.Command, forms ...mixfix.Form) (in input, err error) {
	in.module = m
	in.Parse, err = s.grammar(in.module).Parse(c.Body, in.module.Vars, forms...)
	if in.Terms == nil && token.Index(c.Body, "in") == 0 {
		if colon := token.Index(c.Body, ":"); colon > 2 {
			return in, notAName(c.Body[1:colon])
		}
	}
	return in, s.unlessAmbiguous(err)
}

func (s *Session) grammar(m *term.Module) *mixfix.Grammar {
	if s.parsed != m {
		s.parsed, s.syntax = m, mixfix.New(m.Signature)
	}
	return s.syntax.Under(s.ctx)
}

func (s *Session) unlessAmbiguous(err error) error {
	if _, ok := errors.AsType[*mixfix.Ambiguity](err); ok {
		s.warn(err)
		return nil
	}
	return err
}

// A query is the input T ARROW T' [such that COND].
type query struct {
	input
	arrow string
}

// readQuery parses a query with one of the arrows.
func (s *Session) readQuery(c *syntax.Command, arrows ...string) (query, error) {
	present := slices.DeleteFunc(slices.Clone(arrows), func(arrow string) bool { return token.Index(c.Body, arrow) < 0 })
	if len(present) == 0 {
		return query{}, diag.Errorf(c.Pos, "this %s has no arrow", c.Name).WithHint("write one of %v between its terms, with spaces around it", arrows)
	}
	endings := []mixfix.Form{nil, {mixfix.Word("such"), mixfix.Word("that"), mixfix.Cond}, {mixfix.Word("s.t."), mixfix.Cond}}
	var forms []mixfix.Form
	for _, arrow := range present {
		for _, ending := range endings {
			forms = append(forms, append(mixfix.Form{mixfix.Of(nil), mixfix.Word(arrow), mixfix.Same}, ending...))
		}
	}
	in, err := s.read(c, forms...)
	return query{in, present[in.Form/len(endings)]}, err
}

// admit echoes a query, provided that the pattern or a := binds each variable of its condition before its use.
func (s *Session) admit(c *syntax.Command, q query, pattern *term.Term) error {
	if v := module.FirstUnbound(pattern, q.Cond(), nil); v != nil {
		return diag.Unplacedf("variable %s is used in the condition before it is bound", v.Name())
	}
	p := s.printer(q.module)
	text := p.Pair(q.Terms[0], q.arrow, q.Terms[1])
	if q.Cond() != nil {
		text += " such that " + p.Conjunction(q.Cond())
	}
	s.echo(c, q.module, text)
	return nil
}

// echo prints a command back, before its results.
func (s *Session) echo(c *syntax.Command, m *term.Module, body string) {
	if !s.settings.echo {
		return
	}
	bounds := ""
	if c.Bounds[0] != syntax.Unbounded {
		bounds = fmt.Sprint(c.Bounds[0])
	}
	if c.Bounds[1] != syntax.Unbounded {
		bounds += fmt.Sprint(", ", c.Bounds[1])
	}
	if bounds != "" {
		bounds = " [" + bounds + "]"
	}
	s.printf("==========================================\n%s%s in %s : %s .\n", c.Name, bounds, m.Name, body)
	_ = s.out.Flush() // so that a slow command is seen to start; run finds a failure
}
