package chance

import (
	"context"
	"math/big"

	"reprove/internal/check/markov"
)

// A solver finds the values of an `eventually` claim's unknowns, one strongly connected component
// at a time, each after all that it leads to.
type solver struct {
	*markov.Equations
	numbers *markov.Numbers
	values  []*big.Rat // nil until known
	zero    *big.Rat
	local   []int32 // an unknown's place in its component
}

func solve(ctx context.Context, e *markov.Equations, numbers *markov.Numbers) ([]*big.Rat, error) {
	s := &solver{Equations: e, numbers: numbers, values: make([]*big.Rat, e.Len()), zero: numbers.Intern(new(big.Rat)), local: make([]int32, e.Len())}
	// The graph alone tells where the value is 0 or 1.
	one := numbers.Intern(big.NewRat(1, 1))
	for i, atRisk := range e.Reaching(e.IsHopeless) {
		if e.IsHopeless(i) {
			s.values[i] = s.zero
		} else if !atRisk {
			s.values[i] = one
		}
	}
	return s.values, s.components(func(component []int32) error { return s.settle(ctx, component) })
}

// largeComponent is the size from which lifting beats elimination in fractions.
const largeComponent = 64

// settle gives values to the unknowns of a component.
func (s *solver) settle(ctx context.Context, component []int32) (err error) {
	for i, unknown := range component {
		s.local[unknown] = int32(i)
	}
	terms, constants := make([][]multiple[*big.Rat], len(component)), make([]*big.Rat, len(component))
	for i, unknown := range component {
		constants[i] = s.zero
		for _, arc := range s.Arcs(int(unknown)) {
			if next := s.Of(arc.To); s.values[next] == nil {
				terms[i] = append(terms[i], multiple[*big.Rat]{s.local[next], arc.Chance})
			} else {
				constants[i] = s.numbers.AddProduct(constants[i], arc.Chance, s.values[next])
			}
		}
	}
	var values []*big.Rat
	if terms[0] == nil {
		values, err = constants, ctx.Err() // one state, on no cycle
	} else if len(component) >= largeComponent {
		values, err = lift(ctx, terms, constants)
	}
	if values == nil && err == nil {
		values, err = constants, s.eliminate(ctx, terms, constants)
	}
	for i, value := range values {
		s.values[component[i]] = value
	}
	return err
}

// eliminate replaces the constants by the solution.
func (s *solver) eliminate(ctx context.Context, terms [][]multiple[*big.Rat], constants []*big.Rat) error {
	system := newSystem[*big.Rat](s.numbers, s.zero, len(terms))
	for i, row := range terms {
		for _, m := range row {
			system.add(int32(i), m.unknown, m.factor, system.one)
		}
	}
	if err := system.factor(ctx); err != nil {
		return err
	}
	system.solve(constants)
	return nil
}

// components visits the components of the unknowns that have no value, by Tarjan's method, with
// a stack of its own since a chain can be millions of states deep. visit must give them values.
func (s *solver) components(visit func([]int32) error) error {
	type frame struct{ unknown, arc, order, base int32 }
	low := make([]int32, s.Len()) // 0 until entered
	var calls []frame
	var stack []int32
	entered := int32(0)
	enter := func(i int) {
		entered++
		calls = append(calls, frame{unknown: int32(i), order: entered, base: int32(len(stack))})
		low[i], stack = entered, append(stack, int32(i))
	}
	if s.values[0] == nil {
		enter(0)
	}
	for len(calls) > 0 {
		top := &calls[len(calls)-1]
		if arcs := s.Arcs(int(top.unknown)); int(top.arc) < len(arcs) {
			next := s.Of(arcs[top.arc].To)
			if s.values[next] == nil && low[next] == 0 {
				enter(next)
				continue
			}
			if top.arc++; s.values[next] == nil {
				low[top.unknown] = min(low[top.unknown], low[next])
			}
			continue
		}
		if calls = calls[:len(calls)-1]; low[top.unknown] == top.order {
			if err := visit(stack[top.base:]); err != nil {
				return err
			}
			stack = stack[:top.base]
		}
	}
	return nil
}
