package stage

import (
	"context"
	"fmt"
	"slices"

	"reprove/internal/check/petri"
)

// A Speed bounds the expected number of meetings, where n agents meet in random pairs, or in
// larger groups where a transition needs more. A greater Speed is a weaker bound.
type Speed int

// The bounds. Between Cubic and Polynomial lie the higher powers of n.
const (
	Constant     Speed = 0
	QuadraticLog Speed = 2
	Cubic        Speed = 3
	Polynomial   Speed = petri.MaxArity + 2
	Exponential  Speed = Polynomial + 1
)

func (s Speed) String() string {
	switch s {
	case Constant:
		return "O(1)"
	case QuadraticLog:
		return "O(n^2 log n)"
	case Polynomial:
		return "n^O(1)"
	case Exponential:
		return "e^O(n log n)"
	}
	return fmt.Sprintf("O(n^%d)", int(s))
}

// rankingSpeed bounds the wait for transitions that rankings kill, and so fire O(n) times in all.
func (at *openStage) rankingSpeed(ctx context.Context, rankings []petri.Weights, dying []petri.Transition) Speed {
	if slices.ContainsFunc(at.live, at.forbidden.Leaks(presets(dying))) {
		// They may be disabled for a while, but a run of bounded length then enables one.
		return Polynomial
	}
	// A later ranking ignores a transition that dies with an earlier one. If that takes more agents,
	// it may meanwhile fire far more often, and raise the later ranking.
	fewest := len(slices.MinFunc(presets(dying), func(a, b petri.Multiset) int { return len(a) - len(b) }))
	for _, u := range at.live {
		first := slices.IndexFunc(rankings, func(y petri.Weights) bool { return y.Change(u) != 0 })
		if first >= 0 && rankings[first].Change(u) > 0 && len(u.Pre) > fewest {
			return Polynomial
		}
	}
	return at.steadySpeed(ctx, rankings, dying, at.live)
}

// layerSpeed bounds the wait for a layer that stays enabled until it is dead. If a transition can
// undo its work meanwhile, all that is known is that a lucky streak of O(n) steps ends it.
func (at *openStage) layerSpeed(ctx context.Context, y petri.Weights, layer []petri.Transition) Speed {
	together := func(u petri.Transition) bool {
		return slices.ContainsFunc(layer, func(t petri.Transition) bool {
			return !at.forbidden.Contains(u.Pre.Plus(t.Pre.Minus(u.Pre)))
		})
	}
	var meanwhile []petri.Transition
	for _, u := range at.live {
		if ctx.Err() != nil {
			return Exponential
		}
		if together(u) {
			if y.Change(u) > 0 {
				return Exponential
			}
			meanwhile = append(meanwhile, u)
		}
	}
	return at.steadySpeed(ctx, []petri.Weights{y}, layer, meanwhile)
}

// steadySpeed bounds the wait for transitions that fire O(n) times, and of which one is always
// enabled. A group of k agents takes O(n^k) meetings to come together.
func (at *openStage) steadySpeed(
	ctx context.Context, totals []petri.Weights, dying, meanwhile []petri.Transition,
) Speed {
	arity := 2
	for _, t := range dying {
		arity = max(arity, len(t.Pre))
	}
	if arity > 2 {
		return Speed(arity + 1)
	}
	// The agents in the places that count so far often make a better total than the weights do.
	counted := make(petri.Weights, len(totals[0]))
	for _, y := range totals {
		if ctx.Err() != nil {
			return Cubic
		}
		for p, w := range y {
			if w > 0 {
				counted[p] = 1
			}
		}
		dying = at.withoutFast(at.withoutFast(dying, y, meanwhile), counted, meanwhile)
	}
	for p := 0; p < len(counted) && len(dying) > 0 && ctx.Err() == nil; p++ {
		dying = at.withoutFast(dying, unit(len(counted), p, 1), meanwhile)
	}
	if len(dying) > 0 {
		return Cubic
	}
	return QuadraticLog
}

// withoutFast drops the transitions that are enabled for O(n^2 log n) meetings in all.
//
// That is so of t if it lowers a total y >= 0 that nothing raises, and while t is enabled nearly
// every agent that counts in y has a partner with whom it would lower y. With y at k, the wait for
// the next drop is then O(n^2 / k).
func (at *openStage) withoutFast(
	dying []petri.Transition, y petri.Weights, meanwhile []petri.Transition,
) []petri.Transition {
	if slices.Min(y) < 0 || slices.ContainsFunc(meanwhile, func(u petri.Transition) bool { return y.Change(u) > 0 }) {
		return dying
	}
	var none *petri.Forbidden
	lowers := none.With(presets(lowering(meanwhile, y))...)
	// Agents that can lower y among themselves need no partner from t.
	var needy []int
	for p, w := range y {
		if pair := (petri.Multiset{p, p}); w > 0 && !lowers.Contains(pair) && !at.forbidden.Contains(pair) {
			needy = append(needy, p)
		}
	}
	return filter(dying, func(t petri.Transition) bool {
		return y.Change(t) >= 0 || slices.ContainsFunc(needy, func(p int) bool {
			one := petri.Multiset{p}
			partnered := slices.ContainsFunc(t.Pre, func(q int) bool {
				return lowers.Contains(one.Plus(petri.Multiset{q}))
			})
			return !partnered && !at.forbidden.Contains(t.Pre.Plus(one))
		})
	})
}
