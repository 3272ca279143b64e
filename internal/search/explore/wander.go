package explore

import (
	"context"
	"math/rand/v2"
	"slices"

	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/rewrite/search"
	"reprove/rewrite/term"
)

const (
	probeRuns    = 12
	wanderRuns   = 48
	wanderWork   = 12_000  // in one run, unless the specification has a large number
	largestCount = 100_000 // that a run tries to count to
	largestCrowd = 300     // of processes that it starts with
)

// wander takes long random runs. Each favours some rules strongly, so that one counter or one
// queue can run far ahead of the rest, which breadth-first search never lets it.
func (e *Explorer) wander(ctx context.Context, accept judge) model.Trace {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := e.largeNumbers()
	large, work := e.largeStarts(numbers), wanderWork
	if len(numbers) > 0 {
		work = max(work, 6*int(numbers[len(numbers)-1]))
	}
	for i := 0; i < wanderRuns && ctx.Err() == nil; i++ {
		p := e.pool(round{size: []int{1, 2, usualSize, largeSize}[i%4]})
		starts := p.roots
		if i%3 == 2 && len(large) > 0 {
			starts = large
		}
		if len(starts) == 0 {
			continue
		}
		// Only a few runs are as long as the largest number asks for.
		budget := wanderWork
		if i < wanderRuns/4 {
			budget = work
		}
		if trace := e.roam(ctx, accept, p.chooser, starts[random.IntN(len(starts))], random, []float64{1, 30, 1000}, budget); trace != nil {
			return trace
		}
	}
	return nil
}

// probe takes a few short random runs, which find most bugs that only need a few more processes than usual.
func (e *Explorer) probe(ctx context.Context, accept judge) (trace model.Trace) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := 0; i < probeRuns && trace == nil; i++ {
		if p := e.pool(round{size: []int{3, 6, largeSize}[i%3]}); len(p.roots) > 0 {
			trace = e.roam(ctx, accept, p.chooser, p.roots[random.IntN(len(p.roots))], random, []float64{1, 10}, 0)
		}
	}
	return trace
}

// roam takes one random run that meets no state twice. Each rule has one of the favours as its weight.
func (e *Explorer) roam(ctx context.Context, accept judge, c *chooser, start model.Step, random *rand.Rand, favours []float64, budget int) model.Trace {
	weights := map[*term.Statement]float64{}
	for _, rule := range e.Rules {
		weights[rule] = favours[random.IntN(len(favours))]
	}
	stepper, run := c.stepper(e.Rules...), model.Trace{start}
	var seen termSet
	c.work = 0
	for budget += 40 * bulk(start.State); budget > 0 && ctx.Err() == nil; {
		state, sofar := run[len(run)-1].State, run
		if trace := accept(state, func() model.Trace { return c.record(sofar) }); trace != nil {
			return trace
		}
		seen.add(state)
		next, total := model.Step{}, 0.0
		err := stepper.Successors(ctx, state, func(step search.Step) bool {
			if _, old := seen[step.State.Hash()]; !old {
				if total += weights[step.Rule]; random.Float64()*total <= weights[step.Rule] {
					next = model.Step{Rule: step.Rule, State: step.State}
				}
			}
			budget--
			return true
		})
		if err != nil || next.State == nil {
			break
		}
		run, budget, c.work = append(run, next), budget-bulk(next.State)/8-c.work, 0
	}
	return nil
}

// largeNumbers returns the numbers in the system and the claims that small instances do not reach, in order.
func (e *Explorer) largeNumbers() (numbers []int64) {
	terms := logic.SystemTerms(e.System)
	for _, c := range e.claims {
		terms = append(terms, logic.ClaimTerms(c)...)
	}
	for _, eq := range e.Module.Equations {
		if !eq.Predefined {
			eq.Cond.Map(func(t *term.Term) *term.Term { terms = append(terms, t); return t })
			terms = append(terms, eq.Left, eq.Right)
		}
	}
	for _, t := range terms {
		for _, part := range partsOf(t, nil) {
			if n, ok := part.Int64(); ok && n > usualSize && n <= largestCount {
				numbers = append(numbers, n)
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// largeStarts returns initial states whose bounds and numbers of processes are past some large number.
func (e *Explorer) largeStarts(numbers []int64) (starts []model.Step) {
	for i := range e.Inits {
		o := e.opening(i, usualWidth)
		for _, n := range numbers[max(0, len(numbers)-3):] {
			var shape term.Subst
			for _, v := range o.vars {
				if value := o.largeValue(v, n+2); value != nil {
					shape = shape.Bind(v, value)
				}
			}
			for _, root := range o.instances(shape, o.scalars(shape), o.init.Cond, min(len(shape), 1)) {
				starts = append(starts, root.Step)
			}
		}
	}
	return starts
}

// largeValue returns n, or for a collection that many copies of an element that it may start with, or nil.
func (o *opening) largeValue(v *term.Term, n int64) *term.Term {
	x := o.extent(v)
	if x != nil && n > largestCrowd {
		return nil
	}
	if x == nil || x.join == nil {
		if number := o.Module.Int(n); number != nil && number.Sort().Leq(v.Sort()) {
			return number
		}
		return nil
	}
	for _, root := range o.roots(2, 1) {
		if items := root.Subst.Lookup(v).Elements(x.join); x.join.Assoc && len(items) > 0 {
			return o.normal(x.of(slices.Repeat(items[:1], int(n))...))
		}
	}
	return nil
}
