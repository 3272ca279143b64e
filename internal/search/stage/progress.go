package stage

import (
	"context"
	"fmt"
	"slices"

	"reprove/internal/check/petri"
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
		for p, w := range maximize(ctx, net, net.Transitions, gain) {
			total[p] += w
			if w > 0 {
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
		isWeightless := func(p int) bool { return weights[p] == 0 }
		return len(t.Post) > len(t.Pre) && slices.ContainsFunc(t.Post.Minus(t.Pre), isWeightless)
	}))
}

// rankings returns totals that kill each live transition that is in no cycle of live transitions,
// with the transitions that they kill.
func rankings(
	ctx context.Context, net *petri.Net, forbidden *petri.Forbidden,
) (found []petri.Weights, dying []petri.Transition) {
	for live := forbidden.Live(net.Transitions); len(live) > 0; live = forbidden.Live(live) {
		gain := make([]float64, len(net.Places))
		for _, v := range effects(live) {
			for _, e := range v {
				gain[e.at] -= float64(e.value)
			}
		}
		y := maximize(ctx, net, live, gain)
		if y == nil {
			break
		}
		lowering := lowering(live, y)
		if len(lowering) == 0 {
			break
		}
		found = append(found, y)
		dying = append(dying, lowering...)
		forbidden = forbidden.With(presets(lowering)...)
	}
	return found, dying
}

func lowering(transitions []petri.Transition, y petri.Weights) []petri.Transition {
	return filter(transitions, func(t petri.Transition) bool { return y.Change(t) < 0 })
}

func presets(transitions []petri.Transition) []petri.Multiset {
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

// An UnboundedError names a transition that may let a population grow without end.
type UnboundedError struct{ Transition int }

func (e *UnboundedError) Error() string {
	return fmt.Sprintf("transition %d may add agents without end", e.Transition+1)
}
