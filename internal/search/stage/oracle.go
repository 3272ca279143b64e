package stage

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
	"reprove/smt"
)

// An oracle finds states that one goal's starts may lead to. Each time it sees that a state from
// the solver cannot be reached, it adds the reason to its flow.
type oracle struct {
	*petri.Problem
	goal   petri.Goal
	solver *smt.Solver
	exact  bool // the flow has a variable for each transition

	flow  petri.Flow
	reach petri.Reach
	known map[string]bool // the barriers of flow

	// err is the first failure of the solver. After it, every answer is Unknown.
	err error
}

func newOracle(problem *petri.Problem, goal petri.Goal, solver *smt.Solver, exact bool) *oracle {
	o := &oracle{Problem: problem, goal: goal, solver: solver, exact: exact, known: map[string]bool{}}
	if exact {
		o.flow = exactFlow(problem.Net, goal)
	} else {
		o.flow = coarseFlow(problem.Net, goal)
	}
	o.reach = problem.Reach(goal, o.flow)
	return o
}

// A member is a start, and a state that it may lead to, as counts by place.
type member struct{ start, current []int }

// maxRefinements limits the rounds of one search for a member.
const maxRefinements = 500

// find looks for a member that avoids bars and meets an SMT-LIB condition.
func (o *oracle) find(ctx context.Context, bars *petri.Bars, condition string) (member, smt.Status) {
	n := len(o.Places)
	for round := 0; ; round++ {
		want := slices.Concat(names(petri.Start, n), names(petri.Current, n), names(petri.Firings, o.reach.Classes))
		values, status := o.ask(ctx, o.reach.Query(bars, condition), want)
		if status != smt.Sat {
			return member{}, status
		}
		m := member{values[:n], values[n : 2*n]}
		if round == maxRefinements || !o.refine(m, values[2*n:]) {
			return m, smt.Sat
		}
	}
}

// ask returns the values of some natural numbers in a model of script.
func (o *oracle) ask(ctx context.Context, script string, want []string) ([]int, smt.Status) {
	if o.err != nil {
		return nil, smt.Unknown
	}
	// One hard query must leave time for other steps, and for the search for a failure.
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/4)
		defer cancel()
	}
	answer, err := o.solver.Check(ctx, script, want...)
	if ctx.Err() == nil {
		o.err = err
	}
	values := make([]int, len(answer.Values))
	for i, v := range answer.Values {
		values[i] = math.MaxInt32 // stands for any larger number
		if x, ok := v.Int(); ok && x.IsInt64() && x.Sign() >= 0 && x.Int64() < math.MaxInt32 {
			values[i] = int(x.Int64())
		}
	}
	return values, answer.Status
}

func names(prefix string, n int) []string {
	all := make([]string, n)
	for i := range all {
		all[i] = presburger.Name(prefix, i)
	}
	return all
}

// refine adds barriers that the run to m would have to cross, and reports whether it found any.
func (o *oracle) refine(m member, firings []int) bool {
	// A coarse flow does not tell which transitions were taken, so any may have been.
	taken := o.reach.Usable
	if o.exact {
		taken = nil
		for i, t := range o.reach.Usable {
			if firings[o.reach.Class[i]] > 0 {
				taken = append(taken, t)
			}
		}
	}
	undone, before := reversed(taken), len(o.flow.Barriers)
	o.addSiphons(taken, m.start, m.current, false)
	o.addSiphons(undone, m.current, m.start, true)
	if o.exact && len(o.flow.Barriers) == before {
		o.addUncoverable(taken, m.start, false)
		o.addUncoverable(undone, m.current, true)
	}
	if len(o.flow.Barriers) == before {
		return false
	}
	o.reach = o.Reach(o.goal, o.flow)
	return true
}

// addSiphons adds small siphons that are empty in first, and yet needed on the way to last.
func (o *oracle) addSiphons(taken []petri.Transition, first, last []int, backward bool) {
	empty, needed := emptyIn(first).largestSiphon(taken), slices.Clone(last)
	if o.exact {
		for _, p := range slices.Concat(pres(taken)...) {
			needed[p]++
		}
	}
	feeders := sync.OnceValue(func() feeders { return feedersOf(taken) })
	for p := range empty {
		if empty[p] && needed[p] > 0 {
			o.add(empty.smallSiphon(p, feeders()).bars(), backward)
		}
	}
}

// addUncoverable does for transitions that need several agents what addSiphons does for places.
func (o *oracle) addUncoverable(taken []petri.Transition, first []int, backward bool) {
	feeders := feedersOf(taken)
	for _, t := range taken {
		if bars := feeders.unreachable(t.Pre, first, nil); bars != nil && o.add(bars, backward) {
			return
		}
	}
}

func (o *oracle) add(bars []petri.Multiset, backward bool) bool {
	barrier := petri.Barrier{Bars: bars, Backward: backward}
	key := fmt.Sprint(barrier)
	if o.known[key] {
		return false
	}
	o.known[key], o.flow.Barriers = true, append(o.flow.Barriers, barrier)
	return true
}
