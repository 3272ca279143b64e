package chance

import (
	"context"
	"slices"

	"reprove/internal/graph/queue"
)

// A field is the arithmetic that elimination needs.
type field[T any] interface {
	AddProduct(sum, x, y T) T
	ExpectedTries(p T) T // 1/(1-p)
}

// An equation gives one unknown of a component as a constant plus multiples of others.
type equation[T any] struct {
	terms []multiple[T] // ordered by unknown
	users []multiple[T] // the equations that have had a term for this unknown, with its last factor
	uses  int           // how many of them are not yet eliminated
	scale T             // undoes the term for the unknown itself
	done  bool
}

type multiple[T any] struct {
	unknown int32
	factor  T
}

func (e *equation[T]) find(unknown int32) (int, bool) {
	return slices.BinarySearchFunc(e.terms, unknown, func(m multiple[T], unknown int32) int {
		return int(m.unknown - unknown)
	})
}

// A system is the equations of one component. It is factored by Gauss's method, always taking the
// unknown that makes the fewest new terms (Markowitz, 1957), and then solved for any constants.
type system[T any] struct {
	field[T]
	zero, one T
	equations []equation[T]
	order     []int32
	queue     queue.Queue[candidate]
}

func newSystem[T any](f field[T], zero T, unknowns int) *system[T] {
	return &system[T]{field: f, zero: zero, one: f.ExpectedTries(zero), equations: make([]equation[T], unknowns)}
}

// add adds x*y times an unknown to an equation.
func (s *system[T]) add(to, unknown int32, x, y T) {
	target := &s.equations[to]
	i, found := target.find(unknown)
	if !found {
		target.terms = slices.Insert(target.terms, i, multiple[T]{unknown, s.zero})
		if used := &s.equations[unknown]; unknown != to {
			used.users = append(used.users, multiple[T]{unknown: to})
			used.uses = used.uses + 1
		}
	}
	target.terms[i].factor = s.AddProduct(target.terms[i].factor, x, y)
}

// take removes the term for an unknown from an equation, and returns its factor.
func (s *system[T]) take(from, unknown int32) T {
	e := &s.equations[from]
	i, found := e.find(unknown)
	if !found {
		return s.zero
	}
	factor := e.terms[i].factor
	e.terms = slices.Delete(e.terms, i, i+1)
	return factor
}

func (s *system[T]) factor(ctx context.Context) error {
	for i := range s.equations {
		s.queue.Push(s.candidate(int32(i)))
	}
	for len(s.order) < len(s.equations) && ctx.Err() == nil {
		if next := s.queue.Pop(); !s.equations[next.unknown].done && next == s.candidate(next.unknown) {
			s.eliminate(ctx, next.unknown)
		}
	}
	return ctx.Err()
}

// eliminate solves an unknown's equation for it, and puts the result in the equations that are left.
func (s *system[T]) eliminate(ctx context.Context, unknown int32) {
	own := &s.equations[unknown]
	own.done = true
	own.scale = s.ExpectedTries(s.take(unknown, unknown))
	s.order = append(s.order, unknown)
	for i, m := range own.terms {
		own.terms[i].factor = s.AddProduct(s.zero, own.scale, m.factor)
	}
	own.users = slices.DeleteFunc(own.users, func(user multiple[T]) bool { return s.equations[user.unknown].done })
	for i := 0; i < len(own.users) && ctx.Err() == nil; i++ {
		user := &own.users[i]
		user.factor = s.take(user.unknown, unknown)
		for _, m := range own.terms {
			s.add(user.unknown, m.unknown, user.factor, m.factor)
		}
		s.queue.Push(s.candidate(user.unknown))
	}
	for _, m := range own.terms {
		s.equations[m.unknown].uses--
		s.queue.Push(s.candidate(m.unknown))
	}
}

// solve replaces the constants of a factored system by its solution.
func (s *system[T]) solve(values []T) {
	for _, i := range s.order {
		values[i] = s.AddProduct(s.zero, s.equations[i].scale, values[i])
		for _, user := range s.equations[i].users {
			values[user.unknown] = s.AddProduct(values[user.unknown], user.factor, values[i])
		}
	}
	for _, i := range slices.Backward(s.order) {
		for _, m := range s.equations[i].terms {
			values[i] = s.AddProduct(values[i], m.factor, values[m.unknown])
		}
	}
}

// A candidate is an unknown with the most terms that eliminating it could add. Stale ones are skipped.
type candidate struct {
	unknown int32
	fill    int
}

func (s *system[T]) candidate(unknown int32) candidate {
	return candidate{unknown, s.equations[unknown].uses * len(s.equations[unknown].terms)}
}

// Before orders candidates by their fill.
func (c candidate) Before(other candidate) bool {
	return c.fill < other.fill || c.fill == other.fill && c.unknown > other.unknown
}
