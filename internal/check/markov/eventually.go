package markov

import (
	"cmp"
	"context"
	"fmt"
	"math/big"

	"reprove/internal/read/model"
)

// Equations are those of an `eventually` claim, with one unknown for each state that a run meets
// until the test holds: the probability that from there it ever does.
//
// That is 1 at a goal, 0 where no goal can be reached, and elsewhere the mean over the arcs.
// From each of those other states a run can reach a goal, so no set of them keeps a run for
// ever, and the solution is unique.
type Equations struct {
	chain    *Chain
	states   []State // breadth first, so the same whatever else the chain has served
	places   []int32 // by State: one more than its place in states, or 0
	goal     []bool
	canReach []bool // some run from it reaches a goal

	sources, firstSource []int32 // the arcs reversed
}

// equations sets up the equations of a claim.
func (c *Chain) equations(ctx context.Context, claim *model.Claim) (*Equations, error) {
	test, err := c.Test(ctx, claim)
	if err != nil {
		return nil, err
	}
	e := &Equations{chain: c}
	e.include(Start)
	for i, arcs := 0, 0; i < len(e.states); i++ {
		s := e.states[i]
		state := c.Term(s)
		goal, err := test(state)
		if err == nil && !goal && c.arcs[s] == nil {
			_, err = c.expand(ctx, s, state)
		}
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		e.goal = append(e.goal, goal)
		for _, arc := range e.Arcs(i) {
			e.include(arc.To)
		}
		arcs += len(e.Arcs(i))
		if len(e.states) > MaxStates || arcs > MaxArcs {
			return nil, tooLarge(claim)
		}
	}
	e.reverse()
	e.canReach = e.Reaching(e.IsGoal)
	return e, nil
}

func (e *Equations) include(s State) {
	for int(s) >= len(e.places) {
		e.places = append(e.places, 0)
	}
	if e.places[s] == 0 {
		e.states = append(e.states, s)
		e.places[s] = int32(len(e.states))
	}
}

// Len returns the number of unknowns. The initial state's is number 0.
func (e *Equations) Len() int { return len(e.states) }

// Of returns the number of a state's unknown.
func (e *Equations) Of(s State) int { return int(e.places[s]) - 1 }

// IsGoal reports whether the claim's test holds at unknown i.
func (e *Equations) IsGoal(i int) bool { return e.goal[i] }

// CannotReach reports whether no run from unknown i reaches a goal.
func (e *Equations) CannotReach(i int) bool { return !e.canReach[i] }

// Arcs returns the arcs from unknown i, of which a goal has none. Callers must not change them.
func (e *Equations) Arcs(i int) []Arc {
	if e.goal[i] {
		return nil
	}
	return e.chain.arcs[e.states[i]]
}

func (e *Equations) reverse() {
	first := make([]int32, e.Len()+2)
	for i := range e.states {
		for _, arc := range e.Arcs(i) {
			first[e.Of(arc.To)+2]++
		}
	}
	for i := 1; i < len(first); i++ {
		first[i] += first[i-1]
	}
	e.sources, e.firstSource = make([]int32, first[len(first)-1]), first
	for i := range e.states {
		for _, arc := range e.Arcs(i) {
			next := &first[e.Of(arc.To)+1]
			e.sources[*next] = int32(i)
			*next++
		}
	}
}

// Reaching tells for each unknown whether some run from it meets one that is wanted.
func (e *Equations) Reaching(wanted func(i int) bool) []bool {
	reaches := make([]bool, e.Len())
	var queue []int32
	for i := range reaches {
		reaches[i] = wanted(i)
		if reaches[i] {
			queue = append(queue, int32(i))
		}
	}
	for next := 0; next < len(queue); next++ {
		i := queue[next]
		for _, source := range e.sources[e.firstSource[i]:e.firstSource[i+1]] {
			if !reaches[source] {
				reaches[source] = true
				queue = append(queue, source)
			}
		}
	}
	return reaches
}

// check confirms that values solve the equations.
func (e *Equations) check(ctx context.Context, values []*big.Rat) error {
	if len(values) != e.Len() {
		return fmt.Errorf("there are %d values for %d states", len(values), e.Len())
	}
	zero, one := new(big.Rat), big.NewRat(1, 1)
	for i, value := range values {
		due := zero
		if e.goal[i] {
			due = one
		} else if e.canReach[i] {
			for _, arc := range e.Arcs(i) {
				due = e.chain.AddProduct(due, arc.Chance, values[e.Of(arc.To)])
			}
		}
		if due != value && !equal(due, value) {
			return fmt.Errorf("the value at the state %v does not meet its equation", e.chain.Term(e.states[i]))
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func equal(x, y *big.Rat) bool {
	if x.Denom().Cmp(y.Denom()) == 0 {
		return x.Num().Cmp(y.Num()) == 0
	}
	return x.Cmp(y) == 0
}
