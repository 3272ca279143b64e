package stage

import (
	"context"
	"fmt"
	"iter"
	"math/big"
	"slices"
	"strings"

	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
	"reprove/smt"
)

// bestLayer returns a layer that is dead as soon as it is disabled, and a quick one if it can.
func (s *search) bestLayer(ctx context.Context, at *openStage) (best *petri.Layer, speed Speed) {
	for y := range directions(s.Net, s.goal) {
		if ctx.Err() != nil {
			break
		}
		members := stayingDisabled(ctx, lowering(at.live, y), at.producers, at.forbidden)
		if members == nil {
			continue
		}
		speed = at.layerSpeed(ctx, y, members)
		if speed != Exponential {
			return layerOf(s.Net, y, members), speed
		}
		if best == nil {
			best = layerOf(s.Net, y, members)
		}
	}
	return best, Exponential
}

// directions yields the totals to try for a layer: those that Post speaks of, then single places.
func directions(net *petri.Net, goal petri.Goal) iter.Seq[petri.Weights] {
	return func(yield func(petri.Weights) bool) {
		for _, form := range goal.Post.Forms() {
			up, down := make(petri.Weights, len(net.Places)), make(petri.Weights, len(net.Places))
			for p, factor := range form.Factors {
				up[p], down[p] = int64(factor.Sign()), -int64(factor.Sign())
			}
			if !yield(up) || !yield(down) {
				return
			}
		}
		for _, sign := range []int64{1, -1} {
			for p := range net.Places {
				if !yield(unit(len(net.Places), p, sign)) {
					return
				}
			}
		}
	}
}

// stayingDisabled returns the largest part of some transitions that, once all of it is disabled, stays so.
func stayingDisabled(
	ctx context.Context, candidates []petri.Transition, live producers, forbidden *petri.Forbidden,
) []petri.Transition {
	for len(candidates) > 0 {
		disabled := forbidden.With(presets(candidates)...)
		kept := filter(candidates, func(t petri.Transition) bool {
			for before := range live.before(t.Pre) {
				if !disabled.Contains(before) {
					return false
				}
			}
			return ctx.Err() == nil
		})
		if len(kept) == len(candidates) {
			break
		}
		candidates = kept
	}
	return candidates
}

// layerOf names transitions by their numbers, as the checker wants them.
func layerOf(net *petri.Net, y petri.Weights, members []petri.Transition) *petri.Layer {
	var none *petri.Forbidden
	layer, disabled := &petri.Layer{Weights: y}, none.With(presets(members)...)
	for i, t := range net.Transitions {
		if y.Change(t) < 0 && disabled.Contains(t.Pre) {
			layer.Runs = append(layer.Runs, []int{i})
		}
	}
	return layer
}

// maxLongRuns limits the runs of several steps in one layer.
const maxLongRuns = 300

// longLayer returns runs that lower y, or nil if no live transition does. Each ends in such a
// transition, and its earlier steps bring the agents together that this needs.
func (s *search) longLayer(ctx context.Context, at *openStage, y petri.Weights) *petri.Layer {
	layer := &petri.Layer{Weights: y}
	var wholes []petri.Transition
	var enabling petri.Index
	add := func(whole petri.Transition, run ...int) {
		asGood := func(i int) bool { return y.Change(wholes[i]) <= y.Change(whole) }
		if y.Change(whole) < 0 && !enabling.Find(whole.Pre, asGood) && !at.forbidden.Contains(whole.Pre) {
			enabling.Add(whole.Pre, len(wholes))
			wholes = append(wholes, whole)
			layer.Runs = append(layer.Runs, run)
		}
	}
	for i, t := range s.Transitions {
		add(t, i)
	}
	for next, limit := 0, len(wholes)+maxLongRuns; next < len(wholes) && len(wholes) < limit; next++ {
		if ctx.Err() != nil {
			return nil
		}
		for i, t := range s.Transitions {
			if slices.ContainsFunc(t.Post, func(p int) bool { return slices.Contains(wholes[next].Pre, p) }) {
				add(t.Then(wholes[next]), append([]int{i}, layer.Runs[next]...)...)
			}
		}
	}
	if wholes == nil {
		return nil
	}
	return layer
}

// anyLayer has the solver look for a layer that is dead as soon as it is disabled, with any weights.
func (s *search) anyLayer(ctx context.Context, at *openStage) (*petri.Layer, Speed) {
	const weight, chosen = "y", "l"
	var script strings.Builder
	script.WriteString(presburger.Declare(weight, len(s.Places)))
	var enabling petri.Index
	members := names(chosen, len(at.live))
	for i, t := range at.live {
		enabling.Add(t.Pre, i)
		fmt.Fprintf(&script, "(declare-const %s Bool)\n", members[i])
	}
	for i, t := range at.live {
		if ctx.Err() != nil {
			return nil, 0
		}
		var change presburger.Term
		for _, e := range effect(t) {
			change = presburger.Sum(change, presburger.Var(e.at).Times(big.NewInt(e.value)))
		}
		needs := []string{presburger.Less(change, presburger.Int(0)).SMT(weight)}
		for before := range at.producers.before(t.Pre) {
			var enabled []string
			enabling.Find(before, func(u int) bool {
				enabled = append(enabled, members[u])
				return false
			})
			if !at.forbidden.Contains(before) {
				needs = append(needs, presburger.Apply("or", enabled))
			}
		}
		fmt.Fprintf(&script, "(assert (=> %s %s))\n", members[i], presburger.Apply("and", needs))
	}
	fmt.Fprintf(&script, "(assert %s)", presburger.Apply("or", members))

	answer, status := s.ask(ctx, script.String(), names(weight, len(s.Places)))
	if status != smt.Sat {
		return nil, 0
	}
	y := make(petri.Weights, len(answer))
	for p, w := range answer {
		y[p] = int64(w)
	}
	layer := stayingDisabled(ctx, lowering(at.live, y), at.producers, at.forbidden)
	if layer == nil {
		return nil, 0
	}
	return layerOf(s.Net, y, layer), at.layerSpeed(ctx, y, layer)
}
