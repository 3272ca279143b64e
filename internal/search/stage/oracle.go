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

	// err is the first failure of the solver, or the end of the time. After it, every answer is Unknown.
	err      error
	timeouts int // queries that were given up
}

func newOracle(ctx context.Context, problem *petri.Problem, goal petri.Goal, solver *smt.Solver, exact bool) *oracle {
	o := &oracle{Problem: problem, goal: goal, solver: solver, exact: exact, known: map[string]bool{}}
	if exact {
		o.flow = exactFlow(ctx, problem.Net, goal)
	} else {
		o.flow = coarseFlow(ctx, problem.Net, goal)
	}
	o.reach, o.err = problem.Reach(ctx, goal, o.flow)
	return o
}

// A member is a start, and a state that it may lead to, as counts by place.
type member struct{ start, current []int }

// maxRefinements limits the rounds of one search for a member.
const maxRefinements = 500

// find looks for a member that is not forbidden and meets an SMT-LIB condition.
func (o *oracle) find(ctx context.Context, forbidden *petri.Forbidden, condition string) (member, smt.Status) {
	n := len(o.Places)
	for round := 0; ; round++ {
		want := slices.Concat(names(petri.Start, n), names(petri.Current, n), names(petri.Firings, o.reach.Classes))
		values, status := o.ask(ctx, o.reach.Query(forbidden, condition), want)
		if status != smt.Sat {
			return member{}, status
		}
		m := member{values[:n], values[n : 2*n]}
		if round == maxRefinements || !o.refine(ctx, m, values[2*n:]) {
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
	} else if answer.Status == smt.Unknown {
		o.timeouts++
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
func (o *oracle) refine(ctx context.Context, m member, firings []int) bool {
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
	o.addSiphons(ctx, taken, m.start, m.current, false)
	o.addSiphons(ctx, undone, m.current, m.start, true)
	if o.exact && len(o.flow.Barriers) == before {
		o.addUncoverable(ctx, taken, m.start, false)
		o.addUncoverable(ctx, undone, m.current, true)
	}
	if len(o.flow.Barriers) == before {
		return false
	}
	o.reach, o.err = o.Reach(ctx, o.goal, o.flow)
	return true
}

// addSiphons adds small siphons that are empty in first, and yet needed on the way to last.
func (o *oracle) addSiphons(ctx context.Context, taken []petri.Transition, first, last []int, backward bool) {
	empty, needed := emptyIn(first).largestSiphon(taken), slices.Clone(last)
	if o.exact {
		for _, p := range slices.Concat(presets(taken)...) {
			needed[p]++
		}
	}
	producers := sync.OnceValue(func() producers { return producersOf(taken) })
	for p := range empty {
		if empty[p] && needed[p] > 0 && ctx.Err() == nil {
			o.add(empty.smallSiphon(p, producers()).forbidden(), backward)
		}
	}
}

// addUncoverable does for transitions that need several agents what addSiphons does for places.
func (o *oracle) addUncoverable(ctx context.Context, taken []petri.Transition, first []int, backward bool) {
	producers := producersOf(taken)
	for _, t := range taken {
		if forbidden := producers.unreachable(ctx, t.Pre, first, nil); forbidden != nil && o.add(forbidden, backward) {
			return
		}
	}
}

func (o *oracle) add(forbidden []petri.Multiset, backward bool) bool {
	barrier := petri.Barrier{Forbidden: forbidden, Backward: backward}
	key := fmt.Sprint(barrier)
	if o.known[key] {
		return false
	}
	o.known[key] = true
	o.flow.Barriers = append(o.flow.Barriers, barrier)
	return true
}
