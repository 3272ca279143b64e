package command

import (
	"context"
	"iter"
	"strconv"

	"reprove/internal/diag"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// A job is a command that `continue` can take further.
type job struct {
	// advance makes and prints up to n more steps or solutions, or all if n is syntax.Unbounded.
	advance func(ctx context.Context, n int) error
	close   func() // may be nil
}

// start takes j as far as the first bound of its command. The job before it must have been closed.
func (s *Session) start(ctx context.Context, c *syntax.Command, j *job) error {
	s.paused = j
	return s.advance(ctx, c.Bounds[0])
}

func (s *Session) advance(ctx context.Context, n int) error {
	err := s.paused.advance(ctx, n)
	if err != nil {
		s.Close()
	}
	return err
}

func (s *Session) resume(ctx context.Context, c *syntax.Command) error {
	if s.paused == nil {
		return diag.Errorf(c.Pos, "there is no rewrite, search or match to continue")
	}
	if len(c.Body) == 0 {
		return s.advance(ctx, syntax.Unbounded)
	}
	n, err := strconv.Atoi(c.Body[0].Text)
	if err != nil || n < 0 || len(c.Body) > 1 {
		return diag.Errorf(c.Body[0].Pos, "continue takes one number: how many more steps or solutions")
	}
	return s.advance(ctx, n)
}

// A listing is a command that prints solutions one by one.
type listing[S any] struct {
	each func(ctx context.Context, yield func(S) bool) error
	show func(ctx context.Context, number int, solution S)
	end  func(total int)
}

// job returns the listing as a job that starts with so many solutions.
func (l listing[S]) job(first int) *job {
	if first != syntax.Unbounded {
		return l.coroutine()
	}
	found, isDone := 0, false
	return &job{advance: func(ctx context.Context, n int) (err error) {
		if !isDone {
			isDone = true
			err = l.each(ctx, func(solution S) bool {
				found++
				l.show(ctx, found, solution)
				return true
			})
		}
		if err == nil && n != 0 {
			l.end(found)
		}
		return err
	}}
}

// coroutine runs the listing under a context of its own, which outlives each command.
func (l listing[S]) coroutine() *job {
	own, cancel := context.WithCancel(context.Background())
	var failure error
	next, stop := iter.Pull(func(yield func(S) bool) { failure = l.each(own, yield) })
	found := 0
	advance := func(ctx context.Context, n int) error {
		defer context.AfterFunc(ctx, cancel)()
		for ; n != 0; n-- {
			solution, ok := next()
			if !ok {
				if failure == nil {
					l.end(found)
				}
				break
			}
			found++
			l.show(ctx, found, solution)
		}
		return failure
	}
	return &job{advance, func() { stop(); cancel() }}
}

func (s *Session) substitution(ctx context.Context, m *term.Module, subst term.Subst) {
	if len(subst) == 0 {
		s.printf("empty substitution\n")
	}
	p := s.printer(m)
	for _, b := range subst {
		s.printTerm(ctx, m, p.Term(b.Var)+" --> ", b.Value)
	}
}
