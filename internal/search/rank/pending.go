package rank

import (
	"cmp"
	"iter"
	"slices"

	"reprove/internal/read/model"
)

// This file guesses what holds for as long as a run waits.

// leftSide is the formula that the left side of a claim holds, with the values of its first so many frozen variables.
func leftSide(claim *model.Claim, frozen int) *expr {
	return &expr{
		text: "the left side", isTest: true,
		value: func(at *node, _ binding) value { return truth(at.isLeft) },
		logic: func(w *writer) *term {
			if claim.Kind == model.Terminates {
				return w.True
			}
			known := len(claim.For) + frozen
			vars, formula, _ := w.matches(claim.Pattern, claim.Given, w.graph.rigid[:known], w.rigid[:known])
			return w.Exists(vars, formula)
		},
	}
}

func (s *search) pendingChoices(detours []*detour, effort int) iter.Seq[[]*feature] {
	return func(yield func([]*feature) bool) {
		// Nothing holds of fewer nodes than the left side.
		if a := (&argument{search: s, detours: detours, pending: []*feature{s.left}}); a.begins() {
			yield(a.pending)
			return
		}
		fitted := s.fitPending(s.whole.alive.without(s.avoided(detours)), s.upTo(levels[efforts[effort]-1].cost))
		if (effort > 0 && fitted != nil || yield(nil)) && fitted != nil {
			yield(fitted)
		}
	}
}

// waiting returns the nodes that some edges among the open ones lead to from the left side.
func (s *search) waiting(open set) set {
	found := s.left.holds.and(open)
	for queue := slices.Collect(found.all()); len(queue) > 0; queue = queue[1:] {
		for _, e := range s.nodes[queue[0]].edges {
			if open.has(e.to.id) && !found.has(e.to.id) {
				found.add(e.to.id)
				queue = append(queue, e.to.id)
			}
		}
	}
	return found
}

// A guess is a formula that holds of all waiting nodes.
type guess struct {
	*expr
	holds set
}

// Bounds on what is pending.
const (
	maxConjuncts = 8
	maxDisjuncts = 6
)

// fitPending returns formulas that hold of all waiting nodes and of few others, and that no step breaks together.
func (s *search) fitPending(open set, features []*feature) (chosen []*feature) {
	waiting := s.waiting(open)
	tests := distinct(append([]*feature{s.left}, features...), func(f *feature) uint64 {
		if !f.isTest || !f.holds.meets(waiting) {
			return 0
		}
		return f.holds.hashAmong(open)
	})
	guesses := slices.Concat(clauses(tests, waiting), covers(tests, waiting, open), s.balances(features, waiting))
	for range 4 * maxConjuncts {
		inside := open
		for _, f := range chosen {
			inside = inside.and(f.holds)
		}
		from, to := s.ends(inside)
		_, entering := s.ends(open)
		leaks := from.and(entering).without(to)
		unwanted := inside.without(waiting)
		if !leaks.isEmpty() {
			unwanted = make(set, len(open))
			for i := range leaks.all() {
				unwanted.add(s.edges[i].from.id)
			}
		}
		best := mostExcluding(guesses, unwanted)
		switch {
		case best >= 0 && len(chosen) < maxConjuncts:
			chosen = append(chosen, s.testOf(guesses[best].expr, guesses[best].holds))
			guesses = slices.Delete(guesses, best, best+1)
		case leaks.isEmpty():
			return chosen
		default:
			chosen = slices.DeleteFunc(chosen, func(f *feature) bool { return !leaks.isWithin(f.to) })
		}
	}
	return nil
}

// mostExcluding returns the place of the guess that rules out most nodes for its cost, or -1.
func mostExcluding(guesses []guess, unwanted set) int {
	best, bestWorth, size := -1, 0.0, unwanted.common(unwanted)
	for i, g := range guesses {
		if worth := float64(size-g.holds.common(unwanted)) / float64(g.cost+4); worth > bestWorth {
			best, bestWorth = i, worth
		}
	}
	return best
}

// clauses returns the formulas, and the disjunctions of two, that hold of all waiting nodes.
func clauses(tests []*feature, waiting set) (found []guess) {
	var partial []*feature
	for _, a := range tests {
		if waiting.isWithin(a.holds) {
			found = append(found, guess{a.expr, a.holds})
			continue
		}
		rest := waiting.without(a.holds)
		for _, b := range partial {
			if rest.isWithin(b.holds) {
				found = append(found, guess{either(b.expr, a.expr), a.holds.or(b.holds)})
			}
		}
		if len(partial) < 2*maxPaired {
			partial = append(partial, a)
		}
	}
	return found
}

// covers returns a disjunction that holds of all waiting nodes, with parts that hold of few others.
func covers(tests []*feature, waiting, open set) []guess {
	var parts []*expr
	holds := make(set, len(waiting))
	for len(parts) < maxDisjuncts {
		wanted, unwanted := waiting.without(holds), open.without(waiting).without(holds)
		if wanted.isEmpty() {
			return []guess{{either(parts...), holds}}
		}
		worth := func(f *feature) float64 {
			gain := float64(f.holds.common(wanted))
			return gain / (gain + 4*float64(f.holds.common(unwanted)) + 1) * gain / float64(f.cost+4)
		}
		best := slices.MaxFunc(tests, func(a, b *feature) int { return cmp.Compare(worth(a), worth(b)) })
		parts, holds = append(parts, best.expr), holds.or(best.holds)
	}
	return nil
}

// Bounds on the equations that are guessed.
const (
	maxBalanced = 60 // features in them
	maxBalances = 20
)

// balances returns equations that hold of all waiting nodes, between a rigid number and a sum of up to three features
// with signs. A hash of a feature's values is linear, so that of a sum is found by adding.
func (s *search) balances(features []*feature, waiting set) (found []guess) {
	ids := slices.Collect(waiting.all())
	if len(ids) == 0 {
		return nil
	}
	hashOf := func(f *feature) (hash uint64) {
		for _, id := range ids {
			hash += mix(1, uint64(id)) * uint64(f.at(id)-f.at(ids[0]))
		}
		return hash
	}
	features = distinct(features, func(f *feature) uint64 {
		if f.least != nil || f.isCompound && !f.isTest {
			return 0
		}
		return min(hashOf(f), -hashOf(f))
	})
	type part struct {
		*feature
		sign int32
		hash uint64
	}
	parts := []part{{}}
	for _, f := range features[:min(len(features), maxBalanced)] {
		parts = append(parts, part{f, 1, hashOf(f)}, part{f, -1, -hashOf(f)})
	}
	byHash := map[uint64]int{}
	for i, p := range parts {
		byHash[p.hash] = i
	}
	for _, rigid := range s.vocabulary.numbers(s.vocabulary.globals[:len(s.rigid)]) {
		whole := s.measure(rigid)
		wanted := hashOf(whole)
		for i, a := range parts {
			for j, b := range parts[:i+1] {
				k, ok := byHash[wanted-a.hash-b.hash]
				if !ok || k > j || a.feature == nil || len(found) == maxBalances {
					continue
				}
				sides, rest := map[int32][]*expr{-1: {rigid}}, whole.at(ids[0])
				for _, p := range []part{parts[k], b, a} {
					if p.feature != nil {
						sides[p.sign], rest = append(sides[p.sign], p.expr), rest-p.sign*p.at(ids[0])
					}
				}
				if rest > 0 || sides[1] == nil {
					sides[1] = append(sides[1], numeral(int(rest)))
				} else if rest < 0 {
					sides[-1] = append(sides[-1], numeral(int(-rest)))
				}
				equation := s.measure(compare(total(sides[1], nil), equals, total(sides[-1], nil)))
				found = append(found, guess{equation.expr, equation.holds})
			}
		}
	}
	return found
}
