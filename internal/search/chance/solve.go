package chance

import (
	"cmp"
	"context"
	"math/big"

	"reprove/internal/check/markov"
	"reprove/internal/graph/scc"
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
	s := &solver{
		Equations: e, numbers: numbers, zero: numbers.Intern(new(big.Rat)),
		values: make([]*big.Rat, e.Len()), local: make([]int32, e.Len()),
	}
	// The graph alone tells where the value is 0 or 1.
	one := numbers.Intern(big.NewRat(1, 1))
	for i, atRisk := range e.Reaching(e.CannotReach) {
		if e.CannotReach(i) {
			s.values[i] = s.zero
		} else if !atRisk {
			s.values[i] = one
		}
	}
	if s.values[0] != nil {
		return s.values, nil
	}
	var failure error
	search := scc.Search{Graph: s.arc, Complete: func(c scc.Component) bool {
		failure = s.settle(ctx, c.Nodes)
		return failure == nil
	}}
	_, err := search.From(0)
	return s.values, cmp.Or(err, failure)
}

// largeComponent is the size from which lifting beats elimination in fractions.
const largeComponent = 64

// settle gives values to the unknowns of a component.
func (s *solver) settle(ctx context.Context, component []int) (err error) {
	for i, unknown := range component {
		s.local[unknown] = int32(i)
	}
	terms := make([][]multiple[*big.Rat], len(component))
	constants := make([]*big.Rat, len(component))
	for i, unknown := range component {
		constants[i] = s.zero
		for _, arc := range s.Arcs(unknown) {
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

// arc gives the graph of the unknowns that have no value yet.
func (s *solver) arc(unknown, i int) (int, error) {
	arcs := s.Arcs(unknown)
	if i == len(arcs) {
		return scc.End, nil
	}
	if next := s.Of(arcs[i].To); s.values[next] == nil {
		return next, nil
	}
	return scc.Skip, nil
}
