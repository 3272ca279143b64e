package command

import (
	"context"

	"reprove/rewrite/mixfix"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

func (s *Session) parse(ctx context.Context, c *syntax.Command) error {
	m, err := s.module(c.Module)
	if err != nil {
		return err
	}
	t, err := s.grammar(m).AsWritten(c.Body, m.Vars)
	if err := s.unlessAmbiguous(err); err != nil {
		return err
	}
	s.printSorted(ctx, m, "", t)
	return nil
}

// readTerm parses and echoes a command on one term.
func (s *Session) readTerm(c *syntax.Command, m *term.Module) (*term.Term, error) {
	in, err := s.readIn(m, c, mixfix.Form{mixfix.Of(nil)})
	if err != nil {
		return nil, err
	}
	s.echo(c, m, s.printer(m).Term(in.Terms[0]))
	return in.Terms[0], nil
}

// An evaluator returns the normal form of a term, and how many rewrites that took.
type evaluator func(*term.Term) (*term.Term, int, error)

func (s *Session) reduce(ctx context.Context, c *syntax.Command, m *term.Module, evaluate evaluator) error {
	t, err := s.readTerm(c, m)
	if err != nil {
		return err
	}
	t, rewrites, err := evaluate(t)
	if err == nil {
		s.result(ctx, m, t, rewrites)
	}
	return err
}

func (s *Session) rewrite(ctx context.Context, c *syntax.Command) error {
	m, err := s.module(c.Module)
	if err != nil {
		return err
	}
	t, err := s.readTerm(c, m)
	if err != nil {
		return err
	}
	if s.settings.clearRules {
		s.counter = 0
	}
	s.Close()
	stepper := s.stepper(m)
	r := stepper.Reducer()
	return s.start(ctx, c, &job{advance: func(ctx context.Context, steps int) (err error) {
		before := r.Rewrites()
		if c.Name != "rewrite" { // with no external objects, erewrite is frewrite
			t, err = stepper.FairRewrite(ctx, t, steps, max(c.Bounds[1], 1))
		} else {
			t, err = stepper.Rewrite(ctx, t, steps)
		}
		if err == nil {
			s.result(ctx, m, t, r.Rewrites()-before)
		}
		return err
	}})
}

func (s *Session) result(ctx context.Context, m *term.Module, t *term.Term, rewrites int) {
	s.statistic("rewrites", rewrites)
	s.printSorted(ctx, m, "result ", t)
}

func (s *Session) statistic(name string, n int) {
	if s.settings.stats {
		s.printf("%s: %d\n", name, n)
	}
}

// printTerm prints a line that ends in a term.
func (s *Session) printTerm(ctx context.Context, m *term.Module, before string, t *term.Term) {
	s.printf("%s", before)
	_ = s.printer(m).Write(ctx, s.out, t) // run finds a failed write, or the end of ctx
	s.printf("\n")
}

// printSorted is printTerm with the term's sort before it.
func (s *Session) printSorted(ctx context.Context, m *term.Module, before string, t *term.Term) {
	s.printTerm(ctx, m, before+t.Sort().Name+": ", t)
}
