package petri

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"reprove/internal/check/presburger"
)

// The prefixes of the variables in a query.
const (
	Start   = "s" // agents in each place at the start
	Current = "c" // agents in each place now
	Firings = "x" // steps so far by each class of transitions
)

// A Flow chooses facts that link a state to the start of its run. Any choice is sound.
type Flow struct {
	// Measures are the totals for which the flow equation is stated. With one for each place it is
	// the whole equation; with few, most transitions look alike and share one variable.
	Measures []Measure `json:"measures,omitempty"`
	Barriers []Barrier `json:"barriers,omitempty"`
}

// A Measure is a total, taken modulo Modulus where that is positive.
type Measure struct {
	Weights Weights `json:"weights"`
	Modulus int64   `json:"modulus,omitempty"`
}

// A Barrier forbids some markings. A run that starts clear of them stays so until it takes a transition
// that leaks. Backward, the same is said of the run in reverse. Where each marking is one agent, these
// are the siphons and the traps of the transitions that the run takes.
type Barrier struct {
	Forbidden []Multiset `json:"bars"`
	Backward  bool       `json:"backward,omitempty"`
}

// A trait is a number that a fact of the flow needs to know of each transition.
type trait func(Transition) int64

// A role is what a transition is to a Barrier.
type role int64

const (
	neutral role = iota
	blocked      // it needs a forbidden state
	leaking
)

func (b Barrier) roles() trait {
	var none *Forbidden
	forbidden, leaks := none.With(b.Forbidden...), none.Leaks(b.Forbidden)
	return func(t Transition) int64 {
		if b.Backward {
			t = t.Reversed()
		}
		switch {
		case forbidden.Contains(t.Pre):
			return int64(blocked)
		case leaks(t):
			return int64(leaking)
		}
		return int64(neutral)
	}
}

func (m Measure) change(t Transition) int64 {
	if m.Modulus > 0 {
		return m.Weights.Change(t) % m.Modulus
	}
	return m.Weights.Change(t)
}

// A Reach is an overestimate of the states that a goal's starts lead to.
type Reach struct {
	Script  string       // declarations and assertions over Start, Current and Firings
	Usable  []Transition // the others never fire
	Class   []int        // for each of those, the variable of Firings that counts it
	Classes int
}

// Reach states the facts that flow chooses. The error is that of ctx.
func (p *Problem) Reach(ctx context.Context, goal Goal, flow Flow) (Reach, error) {
	var traits []trait
	for _, m := range flow.Measures {
		traits = append(traits, m.change)
	}
	for _, b := range flow.Barriers {
		traits = append(traits, b.roles())
	}
	unused, usable := p.Unused(goal)
	class, values := classify(ctx, usable, traits)

	var script strings.Builder
	script.WriteString(presburger.Declare(Start, len(p.Places)) + presburger.Declare(Current, len(p.Places)))
	script.WriteString(presburger.Declare(Firings, len(values)) + goal.Pre.Assert(Start) + p.Invariant.Assert(Current))
	for place := range unused {
		if unused[place] {
			fmt.Fprintf(&script, "(assert (= %s 0))\n", presburger.Name(Current, place))
		}
	}
	absent := goal.Pre.Zeros(len(p.Places))
	for i, m := range flow.Measures {
		if ctx.Err() != nil {
			break
		}
		script.WriteString(m.fact(column(values, i), absent))
	}
	for i, b := range flow.Barriers {
		if ctx.Err() != nil {
			break
		}
		script.WriteString(b.fact(column(values, len(flow.Measures)+i)))
	}
	if err := ctx.Err(); err != nil {
		return Reach{}, err
	}
	return Reach{script.String(), usable, class, len(values)}, nil
}

// Unused returns places that stay empty on all runs from a goal's starts, and the transitions that need none of them.
func (n *Net) Unused(goal Goal) (unused []bool, usable []Transition) {
	unused = goal.Pre.Zeros(len(n.Places))
	isBlocked := func(t Transition) bool { return slices.ContainsFunc(t.Pre, func(p int) bool { return unused[p] }) }
	for fed := true; fed; {
		fed = false
		for _, t := range n.Transitions {
			if !isBlocked(t) {
				for _, p := range t.Post {
					fed, unused[p] = fed || unused[p], false
				}
			}
		}
	}
	return unused, slices.DeleteFunc(slices.Clone(n.Transitions), isBlocked)
}

// classify numbers the transitions alike where they agree in all traits, and gives each class's traits.
// It stops short when ctx ends.
func classify(ctx context.Context, transitions []Transition, traits []trait) (class []int, values [][]int64) {
	numbers := map[string]int{}
	row, key := make([]int64, len(traits)), []byte{}
	for _, t := range transitions {
		if ctx.Err() != nil {
			break
		}
		key = key[:0]
		for i, trait := range traits {
			row[i] = trait(t)
			key = binary.AppendVarint(key, row[i])
		}
		number, known := numbers[string(key)]
		if !known {
			number = len(values)
			numbers[string(key)] = number
			values = append(values, slices.Clone(row))
		}
		class = append(class, number)
	}
	return class, values
}

func column(rows [][]int64, i int) []int64 {
	values := make([]int64, len(rows))
	for k, row := range rows {
		values[k] = row[i]
	}
	return values
}

// fact says that the total now is the total at the start plus the changes that each class made.
// It leaves out the places that are absent at the start, so that the solver knows the total from the goal.
func (m Measure) fact(changes []int64, absent []bool) string {
	initial := slices.Clone(m.Weights)
	for p := range initial {
		if absent[p] {
			initial[p] = 0
		}
	}
	now, before := weighted(Current, m.Weights), weighted(Start, initial)
	if slices.ContainsFunc(changes, func(change int64) bool { return change != 0 }) {
		before = "(+ " + before + " " + weighted(Firings, changes) + ")"
	}
	if m.Modulus > 0 {
		return fmt.Sprintf("(assert (= (mod %s %d) (mod %s %[2]d)))\n", now, m.Modulus, before)
	}
	return fmt.Sprintf("(assert (= %s %s))\n", now, before)
}

func weighted(prefix string, weights []int64) string {
	var parts []string
	for i, w := range weights {
		if w != 0 {
			parts = append(parts, presburger.Product(big.NewInt(w), presburger.Name(prefix, i)))
		}
	}
	return presburger.Apply("+", parts)
}

// fact says that if the run is ever in a forbidden state, then it was at first or it leaked.
func (b Barrier) fact(roles []int64) string {
	first, last := Start, Current
	if b.Backward {
		first, last = last, first
	}
	steps := map[role][]string{}
	for k, r := range roles {
		steps[role(r)] = append(steps[role(r)], presburger.Name(Firings, k))
	}
	return fmt.Sprintf("(assert (=> %s %s))\n", b.crossed(last, steps[blocked]), b.crossed(first, steps[leaking]))
}

// crossed says that the state is forbidden or one of the steps was taken. It makes one sum of as
// much as it can, which spares the solver a case for each.
func (b Barrier) crossed(prefix string, steps []string) string {
	var cases []string
	for _, m := range b.Forbidden {
		if len(m) == 1 {
			steps = append(steps, presburger.Name(prefix, m[0]))
		} else {
			cases = append(cases, covers(prefix, m))
		}
	}
	return presburger.Apply("or", append(cases, "(>= "+presburger.Apply("+", steps)+" 1)"))
}

// Query asks for a reachable state that is not forbidden and meets a condition on Current.
func (r Reach) Query(forbidden *Forbidden, condition string) string {
	return r.Script + "(assert " + Avoids(forbidden.All()) + ")\n(assert " + condition + ")\n"
}

// Outside says that the current state is forbidden in each of the stages.
func Outside(stages []*Stage) string {
	cases := make([]string, len(stages))
	for i, s := range stages {
		cases[i] = Avoids(s.Forbidden)
	}
	return "(not " + presburger.Apply("or", cases) + ")"
}
