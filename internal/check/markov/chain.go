// Package markov reads weighted rules as a Markov chain, and says what holds of it in exact fractions.
//
// It is trusted. A bounded figure is computed outright, step by step. An unbounded one is only
// checked: the caller solves the chain's equations, and this package confirms the solution.
package markov

import (
	"cmp"
	"context"
	"encoding/binary"
	"math/big"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/reduce"
	"reprove/rewrite/search"
	"reprove/rewrite/term"
)

// Limits on the part of a chain that one statement looks at.
const (
	MaxStates = 2_000_000
	MaxArcs   = 30_000_000
)

// A State is the number of a state of a Chain.
type State int32

// Start is the initial state.
const Start State = 0

// An Arc is one rule instance of positive weight. Callers must not change its Chance.
type Arc struct {
	To     State
	Rule   int32 // place in System.Rules
	Chance *big.Rat
}

// A Chain is the states found so far, with the arcs of those that were asked for.
// It is for one goroutine at a time.
type Chain struct {
	Numbers

	system  *model.System
	world   *ground.World
	reducer *reduce.Reducer
	stepper *search.Stepper
	rules   map[*term.Statement]*rule
	states  search.States
	arcs    [][]Arc // nil until asked for

	spare   []Arc                 // where the next rows go
	shares  map[string][]*big.Rat // the chances for a row of weights
	weights map[*term.Term]*weight
	terms   term.Table

	// Of the state whose steps are being taken.
	stepping context.Context
	unbound  error
}

type rule struct {
	index  int32
	weight *term.Term // nil for 1
	fixed  *weight    // its value, if it has no variables
}

type weight struct {
	id    int
	value *big.Rat
}

// New returns the chain of a system that has one initial state.
func New(ctx context.Context, sys *model.System, weights map[*term.Statement]*term.Term) (*Chain, error) {
	world := ground.New(sys)
	c := &Chain{system: sys, world: world, reducer: world.Reducer, rules: map[*term.Statement]*rule{},
		shares: map[string][]*big.Rat{}, weights: map[*term.Term]*weight{}}
	for i, r := range sys.Rules {
		c.rules[r] = (&rule{index: int32(i), weight: weights[r]})
		if weights[r] == nil {
			c.rules[r].fixed = &weight{value: big.NewRat(1, 1)}
		}
	}
	c.stepper = search.NewStepper(c.reducer, sys.Rules, search.Options{
		TopOnly: sys.Reach != nil,
		Choose: func(r *term.Statement, v *term.Term, bound term.Subst) []*term.Term {
			values, err := world.Choices(c.stepping, r, v, bound)
			if err == nil && values == nil {
				const fault = "this rule lets %s take any value, or more than %d, so its steps have no probabilities"
				err = diag.Errorf(r.Pos, fault, v.Name(), ground.MaxChoices).
					WithHint("give it a finite sort, or bound it in the condition, as in `%s <= 6`", v.Name())
			}
			c.unbound = cmp.Or(c.unbound, err)
			return values
		},
	})
	for i := range sys.Inits {
		if err := c.addInitial(ctx, i); err != nil {
			return nil, err
		}
	}
	if c.states.Len() == 0 {
		return nil, diag.Errorf(sys.Module.Pos, "probabilities need one initial state, and there is none")
	}
	return c, nil
}

func (c *Chain) addInitial(ctx context.Context, i int) error {
	const fault = "probabilities need one initial state, "
	init, query := c.system.Inits[i], c.world.InitQuery(i)
	if len(query.Further) > 0 {
		return diag.Errorf(init.Pos, fault+"and this init leaves %s open", query.Further[0].Name()).
			WithHint("to try several values, use a param")
	}
	var inner error
	complete, err := query.Each(ctx, nil, nil, func(s term.Subst) bool {
		var state *term.Term
		state, inner = c.reducer.Reduce(ctx, s.Apply(init.Term))
		if inner == nil && c.add(state) != Start {
			inner = diag.Errorf(init.Pos, fault+"and %v is a second", state)
		}
		return inner == nil
	})
	if err == nil && inner == nil && !complete {
		err = diag.Errorf(init.Pos, "the condition of this init cannot be evaluated").WithHint(undecidedHint)
	}
	return cmp.Or(err, inner)
}

const undecidedHint = "bound each quantifier by a finite sort or by a guard, such as has, in or <"

func (c *Chain) add(t *term.Term) State {
	id, fresh := c.states.Add(t)
	if fresh {
		c.arcs = append(c.arcs, nil)
	}
	return State(id)
}

// System returns the system that the chain was made from.
func (c *Chain) System() *model.System { return c.system }

// Term returns a state as a term.
func (c *Chain) Term(s State) *term.Term { return c.states.State(int(s)) }

// Arcs returns the steps from a state, whose chances add up to 1. A state with none stays as it is.
func (c *Chain) Arcs(ctx context.Context, s State) ([]Arc, error) {
	if c.arcs[s] != nil {
		return c.arcs[s], nil
	}
	return c.expand(ctx, s, c.Term(s))
}

func (c *Chain) expand(ctx context.Context, s State, state *term.Term) ([]Arc, error) {
	const chunk = 256
	if cap(c.spare) < chunk/16 {
		c.spare = make([]Arc, 0, chunk)
	}
	row, key := c.spare, make([]byte, 0, 64)
	var inner error
	c.stepping, c.unbound = ctx, nil
	err := c.stepper.Each(ctx, state, func(step search.Step) bool {
		var w *weight
		w, inner = c.weigh(ctx, step, state)
		if inner == nil && w.value.Sign() > 0 {
			row = append(row, Arc{c.add(step.State), c.rules[step.Rule].index, w.value})
			key = binary.AppendUvarint(key, uint64(w.id))
		}
		return inner == nil
	})
	err = cmp.Or(err, inner, c.unbound)
	if err != nil {
		return nil, err
	}
	shares, known := c.shares[string(key)]
	if !known {
		shares = c.share(row)
		c.shares[string(key)] = shares
	}
	for i := range row {
		row[i].Chance = shares[i]
	}
	c.spare, c.arcs[s] = row[len(row):], slices.Clip(row)
	return c.arcs[s], nil
}

// share divides the weights that a row still holds by their sum.
func (c *Chain) share(row []Arc) []*big.Rat {
	total := new(big.Rat)
	for _, arc := range row {
		total.Add(total, arc.Chance)
	}
	shares := make([]*big.Rat, len(row))
	for i, arc := range row {
		shares[i] = c.Intern(new(big.Rat).Quo(arc.Chance, total))
	}
	return shares
}

func (c *Chain) weigh(ctx context.Context, step search.Step, state *term.Term) (*weight, error) {
	r := c.rules[step.Rule]
	if r.fixed != nil {
		return r.fixed, nil
	}
	t, err := c.reducer.Reduce(ctx, step.Subst.Apply(r.weight))
	if err != nil {
		return nil, err
	}
	t = c.terms.Intern(t)
	if c.weights[t] == nil {
		value, isNumber := t.Rat()
		switch {
		case !isNumber:
			fault := diag.Errorf(step.Rule.Pos, "the weight of this rule is stuck at %v in the state %v", t, state)
			if r.weight.IsGround() {
				fault.Hint = "give each of its constants a value, with an equation or a param"
			}
			return nil, fault
		case value.Sign() < 0:
			return nil, diag.Errorf(step.Rule.Pos, "the weight of this rule is negative, %v, in the state %v", t, state)
		}
		c.weights[t] = &weight{len(c.weights) + 1, value}
	}
	if r.weight.IsGround() {
		r.fixed = c.weights[t]
	}
	return c.weights[t], nil
}

// A Test tells whether a state matches a statement's pattern and meets its condition.
type Test func(state *term.Term) (bool, error)

// Test compiles the test of a statement.
func (c *Chain) Test(ctx context.Context, claim *model.Claim) (Test, error) {
	query := c.world.Evidence(claim)
	if len(query.Further) > 0 {
		return nil, diag.Errorf(claim.Pos, "the pattern of %s does not bind %s", claim.Name, query.Further[0].Name())
	}
	return func(state *term.Term) (bool, error) {
		truth, _, err := query.Truth(ctx, state, nil)
		if err == nil && truth == ground.Unknown {
			err = diag.Errorf(claim.Pos, "the condition of %s cannot be evaluated in the state %v", claim.Name, state).
				WithHint(undecidedHint)
		}
		return truth == ground.True, err
	}, nil
}

func tooLarge(claim *model.Claim) error {
	err := diag.Errorf(claim.Pos, "the chain of %s is past the limit of %d states or %d steps between them",
		claim.Name, MaxStates, MaxArcs)
	if claim.Chance.When == "eventually" {
		err.Hint = "an infinite chain needs a bound, such as `within 100`"
	}
	return err
}
