package stage

import (
	"context"
	"slices"

	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
)

// exactFlow states the whole flow equation, with a variable for each transition.
func exactFlow(ctx context.Context, net *petri.Net, goal petri.Goal) petri.Flow {
	flow := coarseFlow(ctx, net, goal) // these facts follow from the rest, but solvers are slow to see it
	for p := range net.Places {
		flow.Measures = append(flow.Measures, petri.Measure{Weights: unit(len(net.Places), p, 1)})
	}
	return flow
}

// maxLocalMeasures limits the totals that one trap adds to a coarse flow. Many would tell all transitions apart.
const maxLocalMeasures = 6

// coarseFlow states the flow equation only for a few totals: the place invariants, and for each
// minimal trap, the totals that stay as they are until an agent falls into it.
func coarseFlow(ctx context.Context, net *petri.Net, goal petri.Goal) petri.Flow {
	n := len(net.Places)
	empty, usable := net.Unused(goal)
	unused := region(empty)
	flow := petri.Flow{Measures: congruences(ctx, net, usable, goal)}
	measure := func(basis ...petri.Weights) {
		for _, w := range filter(basis, net.Fits) {
			flow.Measures = append(flow.Measures, petri.Measure{Weights: w})
		}
	}
	measure(invariantsOutside(ctx, unused, usable)...)

	for _, trap := range unused.complement().minimalSiphons(ctx, reversed(usable)) {
		if ctx.Err() != nil {
			break
		}
		for _, backward := range []bool{false, true} {
			flow.Barriers = append(flow.Barriers, petri.Barrier{Forbidden: trap.forbidden(), Backward: backward})
		}
		closed, size := slices.Clone(unused), make(petri.Weights, n)
		for p, in := range trap {
			if in {
				closed[p], size[p] = true, 1
			}
		}
		if local := invariantsOutside(ctx, closed, usable); len(local) <= maxLocalMeasures {
			measure(append(local, size)...)
		}
	}
	return flow
}

// invariantsOutside returns the place invariants of the net without the places of r.
func invariantsOutside(ctx context.Context, r region, transitions []petri.Transition) []petri.Weights {
	var vectors []vector
	for _, m := range r.forbidden() {
		vectors = append(vectors, vector{{m[0], 1}})
	}
	clear := filter(transitions, func(t petri.Transition) bool { return !r.meets(t.Pre) && !r.meets(t.Post) })
	return orthogonal(ctx, len(r), append(vectors, effects(clear)...), 0).basis
}

// congruences extends each remainder that the goal speaks of to a total that all transitions keep
// modulo the same number. Solvers are poor at finding these in the flow equation.
func congruences(ctx context.Context, net *petri.Net, transitions []petri.Transition, goal petri.Goal) []petri.Measure {
	n := len(net.Places)
	var measures []petri.Measure
	for _, f := range []presburger.Formula{goal.Pre, goal.Post} {
		zeros := f.Zeros(n)
		for _, r := range remainders(net, f) {
			// On the places that can hold agents, the weights are those of r times coordinate n.
			var vectors []vector
			for p, zero := range zeros {
				if !zero {
					vectors = append(vectors, vector{{p, 1}, {n, -r.Weights[p]}})
				}
			}
			w := orthogonal(ctx, n+1, append(vectors, effects(transitions)...), r.Modulus).withOne(n)
			isSame := func(m petri.Measure) bool { return m.Modulus == r.Modulus && slices.Equal(m.Weights, w[:n]) }
			if w != nil && !slices.ContainsFunc(measures, isSame) {
				measures = append(measures, petri.Measure{Weights: w[:n], Modulus: r.Modulus})
			}
		}
	}
	return measures
}

// remainders returns the totals that f takes modulo a number, where that is small enough to square.
func remainders(net *petri.Net, f presburger.Formula) []petri.Measure {
	var found []petri.Measure
	for _, form := range f.Forms() {
		if form.Modulus != nil && form.Modulus.BitLen() < 32 {
			m := petri.Measure{Weights: make(petri.Weights, len(net.Places)), Modulus: form.Modulus.Int64()}
			for p, factor := range form.Factors {
				m.Weights[p] = factor.Int64()
			}
			found = append(found, m)
		}
	}
	return found
}
