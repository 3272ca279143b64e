package stage

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"reprove/prover/kernel/petri"
)

// bound returns positive weights that no transition raises. With them each state graph is finite.
func bound(ctx context.Context, net *petri.Net) (petri.Weights, error) {
	grows := slices.IndexFunc(net.Transitions, func(t petri.Transition) bool { return len(t.Post) > len(t.Pre) })
	if grows < 0 {
		return slices.Repeat(petri.Weights{1}, len(net.Places)), nil
	}
	total := make(petri.Weights, len(net.Places))
	for {
		gain := make([]float64, len(total))
		for p, w := range total {
			if w == 0 {
				gain[p] = 1
			}
		}
		missing := slices.Clone(gain)
		if !slices.Contains(missing, 1) {
			return total, nil
		}
		for p, w := range heaviest(ctx, net, net.Transitions, gain) {
			if total[p] += w; w > 0 {
				missing[p] = 0
			}
		}
		if slices.Equal(missing, gain) {
			return nil, &UnboundedError{culprit(net, total, grows)}
		}
	}
}

// culprit prefers, among the transitions that add agents, one that feeds a place with no weight.
func culprit(net *petri.Net, weights petri.Weights, otherwise int) int {
	return max(otherwise, slices.IndexFunc(net.Transitions, func(t petri.Transition) bool {
		return len(t.Post) > len(t.Pre) && slices.ContainsFunc(t.Post.Minus(t.Pre), func(p int) bool { return weights[p] == 0 })
	}))
}

// rankings returns totals that kill each live transition that is in no cycle of live transitions,
// with the transitions that they kill.
func rankings(ctx context.Context, net *petri.Net, bars *petri.Bars) (found []petri.Weights, dying []petri.Transition) {
	for live := bars.Live(net.Transitions); len(live) > 0; live = bars.Live(live) {
		gain := make([]float64, len(net.Places))
		for _, v := range effects(live) {
			for _, e := range v {
				gain[e.at] -= float64(e.value)
			}
		}
		y := heaviest(ctx, net, live, gain)
		if y == nil {
			break
		}
		lowering := lowering(live, y)
		if len(lowering) == 0 {
			break
		}
		found, dying, bars = append(found, y), append(dying, lowering...), bars.With(pres(lowering)...)
	}
	return found, dying
}

func lowering(transitions []petri.Transition, y petri.Weights) []petri.Transition {
	return filter(transitions, func(t petri.Transition) bool { return y.Change(t) < 0 })
}

func pres(transitions []petri.Transition) []petri.Multiset {
	all := make([]petri.Multiset, len(transitions))
	for i, t := range transitions {
		all[i] = t.Pre
	}
	return all
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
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

// lasting returns the largest part of some transitions that, once all of it is disabled, stays so.
func lasting(candidates []petri.Transition, live feeders, bars *petri.Bars) []petri.Transition {
	for len(candidates) > 0 {
		disabled := bars.With(pres(candidates)...)
		kept := filter(candidates, func(t petri.Transition) bool {
			for before := range live.before(t.Pre) {
				if !disabled.Exclude(before) {
					return false
				}
			}
			return true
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
	var none *petri.Bars
	layer, disabled := &petri.Layer{Weights: y}, none.With(pres(members)...)
	for i, t := range net.Transitions {
		if y.Change(t) < 0 && disabled.Exclude(t.Pre) {
			layer.Transitions = append(layer.Transitions, i)
		}
	}
	return layer
}

// An UnboundedError names a transition that may let a population grow without end.
type UnboundedError struct{ Transition int }

func (e *UnboundedError) Error() string {
	return fmt.Sprintf("transition %d may add agents without end", e.Transition+1)
}
