package markov

import (
	"cmp"
	"context"
	"math/big"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A stateDistribution is a distribution over states. One denominator serves all, so a step takes no gcd.
type stateDistribution struct {
	states      []State
	mass        []*big.Int
	stopped     *big.Int // the mass of the runs that were stopped
	denominator *big.Int
}

// run returns the distribution after a claim's steps. A run ends at a state where stop, if set, holds.
func (c *Chain) run(ctx context.Context, claim *model.Claim, stop Test) (*stateDistribution, error) {
	d := &stateDistribution{[]State{Start}, []*big.Int{big.NewInt(1)}, new(big.Int), big.NewInt(1)}
	stops, arcs := map[State]bool{}, 0
	for step := 0; ; step++ {
		moves := false
		for i, s := range d.states {
			stopped, seen := stops[s]
			var row []Arc
			var err error
			if !seen && stop != nil {
				stopped, err = stop(c.Term(s))
			}
			stops[s] = stopped
			if stopped {
				d.stopped.Add(d.stopped, d.mass[i])
				d.mass[i] = nil
			} else if err == nil && step < claim.Chance.Steps {
				row, err = c.Arcs(ctx, s)
			}
			if !seen {
				arcs += len(row)
			}
			err = cmp.Or(err, ctx.Err())
			if err != nil {
				return nil, err
			}
			if len(stops) > MaxStates || arcs > MaxArcs {
				return nil, tooLarge(claim)
			}
			moves = moves || slices.ContainsFunc(row, func(arc Arc) bool { return arc.To != s })
		}
		if !moves {
			return d, nil
		}
		d = c.advance(d)
	}
}

// advance takes one step from states whose arcs are known.
func (c *Chain) advance(d *stateDistribution) *stateDistribution {
	scale, factors := big.NewInt(1), map[*big.Rat]*big.Int{}
	for i, s := range d.states {
		for _, arc := range c.arcs[s] {
			if d.mass[i] != nil && factors[arc.Chance] == nil {
				RaiseToMultiple(scale, arc.Chance.Denom())
				factors[arc.Chance] = new(big.Int)
			}
		}
	}
	for chance, factor := range factors {
		Times(factor, chance, scale)
	}

	next := &stateDistribution{
		stopped:     d.stopped.Mul(d.stopped, scale),
		denominator: d.denominator.Mul(d.denominator, scale),
	}
	places, product := make(map[State]int, len(d.states)), new(big.Int)
	add := func(s State, mass, factor *big.Int) {
		if i, ok := places[s]; ok {
			next.mass[i].Add(next.mass[i], product.Mul(mass, factor))
		} else {
			places[s] = len(next.states)
			next.states = append(next.states, s)
			next.mass = append(next.mass, new(big.Int).Mul(mass, factor))
		}
	}
	for i, s := range d.states {
		if d.mass[i] == nil {
			continue
		}
		if len(c.arcs[s]) == 0 {
			add(s, d.mass[i], scale)
		}
		for _, arc := range c.arcs[s] {
			add(arc.To, d.mass[i], factors[arc.Chance])
		}
	}
	return next
}

// bounded returns the probability that a statement's test holds after, within or always in its steps.
func (c *Chain) bounded(ctx context.Context, claim *model.Claim) (*big.Rat, error) {
	test, err := c.Test(ctx, claim)
	if err != nil {
		return nil, err
	}
	var stop Test
	switch claim.Chance.When {
	case "within":
		stop = test
	case "always":
		stop = func(state *term.Term) (bool, error) {
			holds, err := test(state)
			return !holds, err
		}
	}
	d, err := c.run(ctx, claim, stop)
	if err != nil {
		return nil, err
	}
	mass := d.stopped
	if claim.Chance.When == "always" {
		mass.Sub(d.denominator, mass)
	}
	for i := 0; stop == nil && i < len(d.states); i++ {
		if holds, err := test(c.Term(d.states[i])); err != nil {
			return nil, err
		} else if holds {
			mass.Add(mass, d.mass[i])
		}
	}
	return new(big.Rat).SetFrac(mass, d.denominator), nil
}

// An Outcome is one value of a distribution.
type Outcome struct {
	Value       *term.Term
	Probability *big.Rat
}

// distribution returns the distribution of a statement's term after its steps.
// Numbers come in their order, and other values by falling probability.
func (c *Chain) distribution(ctx context.Context, claim *model.Claim) ([]Outcome, error) {
	d, err := c.run(ctx, claim, nil)
	if err != nil {
		return nil, err
	}
	var values term.Table
	masses := map[*term.Term]*big.Int{}
	for i, s := range d.states {
		value, err := c.image(ctx, claim, c.Term(s))
		if err != nil {
			return nil, err
		}
		value = values.Intern(value)
		if masses[value] == nil {
			masses[value] = new(big.Int)
		}
		masses[value].Add(masses[value], d.mass[i])
	}
	var outcomes []Outcome
	numeric := true
	for value, mass := range masses {
		_, isNumber := value.Rat()
		outcomes = append(outcomes, Outcome{value, new(big.Rat).SetFrac(mass, d.denominator)})
		numeric = numeric && isNumber
	}
	slices.SortFunc(outcomes, func(a, b Outcome) int {
		if numeric {
			x, _ := a.Value.Rat()
			y, _ := b.Value.Rat()
			return x.Cmp(y)
		}
		return cmp.Or(masses[b.Value].Cmp(masses[a.Value]),
			strings.Compare(a.Value.String(), b.Value.String()), term.Compare(a.Value, b.Value))
	})
	return outcomes, nil
}

// image returns the one value that a statement's term has in a state.
func (c *Chain) image(ctx context.Context, claim *model.Claim, state *term.Term) (value *term.Term, inner error) {
	err := c.reducer.Match(ctx, claim.Pattern, claim.Given, state, func(s term.Subst) bool {
		other := value
		value, inner = c.reducer.Reduce(ctx, s.Apply(claim.Image))
		if inner == nil && other != nil && !term.Equal(other, value) {
			inner = diag.Errorf(claim.Pos, "%s has two values, %v and %v, in the state %v",
				claim.Name, other, value, state)
		}
		return inner == nil
	})
	if err == nil && inner == nil && value == nil {
		err = diag.Errorf(claim.Pos, "%s has no value in the state %v, which does not match its pattern",
			claim.Name, state)
	}
	return value, cmp.Or(err, inner)
}

// expectation returns the mean of a statement's term after its steps.
func (c *Chain) expectation(ctx context.Context, claim *model.Claim) (*big.Rat, error) {
	outcomes, err := c.distribution(ctx, claim)
	if err != nil {
		return nil, err
	}
	mean := new(big.Rat)
	for _, o := range outcomes {
		value, isNumber := o.Value.Rat()
		if !isNumber {
			return nil, diag.Errorf(claim.Pos, "%s takes the value %v, which is no integer or fraction",
				claim.Name, o.Value)
		}
		mean.Add(mean, new(big.Rat).Mul(value, o.Probability))
	}
	return mean, nil
}
