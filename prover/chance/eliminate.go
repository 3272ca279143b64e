package chance

import (
	"context"
	"math/big"
	"slices"

	"reprove/prover/queue"
)

// An equation gives one unknown of a component as a constant plus multiples of others.
type equation struct {
	constant *big.Rat
	terms    []multiple // ordered by unknown
	users    []int32    // the equations that have had a term for this unknown
	uses     int        // how many of them are not yet eliminated
	done     bool
}

type multiple struct {
	unknown int32
	factor  *big.Rat
}

func (e *equation) find(unknown int32) (int, bool) {
	return slices.BinarySearchFunc(e.terms, unknown, func(m multiple, unknown int32) int { return int(m.unknown - unknown) })
}

// take removes the term for an unknown, and returns its factor, or nil.
func (e *equation) take(unknown int32) *big.Rat {
	i, found := e.find(unknown)
	if !found {
		return nil
	}
	factor := e.terms[i].factor
	e.terms = slices.Delete(e.terms, i, i+1)
	return factor
}

// An elimination solves one component by Gauss's method. It always takes the unknown that makes the
// fewest new terms (Markowitz, 1957), which keeps the equations sparse. Every factor is itself a
// probability in lowest terms, so none grows beyond what the chain asks for.
type elimination struct {
	*solver
	equations []equation
	queue     queue.Queue[candidate]
}

func (s *solver) eliminate(ctx context.Context, component []int32) error {
	if first := int(component[0]); len(component) == 1 && s.substitute(first) {
		return ctx.Err()
	}
	e := &elimination{solver: s, equations: make([]equation, len(component))}
	e.setUp(component)
	order := make([]int32, 0, len(component))
	for len(order) < len(component) {
		if next := e.queue.Pop(); !e.equations[next.unknown].done && next == e.candidate(next.unknown) {
			if err := e.remove(ctx, next.unknown); err != nil {
				return err
			}
			order = append(order, next.unknown)
		}
	}
	for _, i := range slices.Backward(order) {
		value := e.equations[i].constant
		for _, m := range e.equations[i].terms {
			value = s.numbers.AddProduct(value, m.factor, s.values[component[m.unknown]])
		}
		if s.values[component[i]], e.equations[i] = value, (equation{}); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// substitute gives an unknown its value if all its successors have theirs.
func (s *solver) substitute(i int) bool {
	value := s.zero
	for _, arc := range s.Arcs(i) {
		next := s.values[s.Of(arc.To)]
		if next == nil {
			return false
		}
		value = s.numbers.AddProduct(value, arc.Chance, next)
	}
	s.values[i] = value
	return true
}

func (e *elimination) setUp(component []int32) {
	for i, unknown := range component {
		e.local[unknown], e.equations[i].constant = int32(i), e.zero
	}
	one := e.numbers.Repeats(e.zero)
	for i, unknown := range component {
		for _, arc := range e.Arcs(int(unknown)) {
			if next := e.Of(arc.To); e.values[next] == nil {
				e.add(int32(i), e.local[next], arc.Chance, one)
			} else {
				e.equations[i].constant = e.numbers.AddProduct(e.equations[i].constant, arc.Chance, e.values[next])
			}
		}
	}
	for i := range component {
		e.queue.Push(e.candidate(int32(i)))
	}
}

// add adds x*y times an unknown to an equation.
func (e *elimination) add(to, unknown int32, x, y *big.Rat) {
	target := &e.equations[to]
	i, found := target.find(unknown)
	if !found {
		target.terms = slices.Insert(target.terms, i, multiple{unknown, e.zero})
		if used := &e.equations[unknown]; unknown != to {
			used.users, used.uses = append(used.users, to), used.uses+1
		}
	}
	target.terms[i].factor = e.numbers.AddProduct(target.terms[i].factor, x, y)
}

// remove solves an unknown's equation for it, and puts the result in the equations that are left.
func (e *elimination) remove(ctx context.Context, unknown int32) error {
	own := &e.equations[unknown]
	own.done = true
	if loop := own.take(unknown); loop != nil {
		scale := e.numbers.Repeats(loop)
		own.constant = e.numbers.AddProduct(e.zero, scale, own.constant)
		for i, m := range own.terms {
			own.terms[i].factor = e.numbers.AddProduct(e.zero, scale, m.factor)
		}
	}
	for _, user := range own.users {
		if target := &e.equations[user]; !target.done {
			factor := target.take(unknown)
			target.constant = e.numbers.AddProduct(target.constant, factor, own.constant)
			for _, m := range own.terms {
				e.add(user, m.unknown, factor, m.factor)
			}
			if e.queue.Push(e.candidate(user)); ctx.Err() != nil {
				return ctx.Err()
			}
		}
	}
	for _, m := range own.terms {
		e.equations[m.unknown].uses--
		e.queue.Push(e.candidate(m.unknown))
	}
	return nil
}

// A candidate is an unknown with the most terms that removing it could add. Stale ones are skipped.
type candidate struct {
	unknown int32
	fill    int
}

func (e *elimination) candidate(unknown int32) candidate {
	return candidate{unknown, e.equations[unknown].uses * len(e.equations[unknown].terms)}
}

// Before orders candidates by their fill.
func (c candidate) Before(other candidate) bool {
	return c.fill < other.fill || c.fill == other.fill && c.unknown > other.unknown
}
