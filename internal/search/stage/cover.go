package stage

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"reprove/internal/check/petri"
)

// producers lists, for each place, the transitions that add agents to it.
type producers map[int][]petri.Transition

func producersOf(transitions []petri.Transition) producers {
	f := producers{}
	for _, t := range transitions {
		for p := range t.Post.Minus(t.Pre).Multiplicities() {
			f[p] = append(f[p], t)
		}
	}
	return f
}

// before yields the least states from which one step comes to cover m.
func (f producers) before(m petri.Multiset) iter.Seq[petri.Multiset] {
	return func(yield func(petri.Multiset) bool) {
		for p := range m.Multiplicities() {
			for _, t := range f[p] {
				if !yield(t.Before(m)) {
					return
				}
			}
		}
	}
}

// ancestors is the backward coverability search. It lists the least states from which one of the
// targets can be covered, but for those that are forbidden or cover a target. Each leads in one step
// to an earlier one or a target. The list is complete unless it reaches the limit or a state that stops it.
func (f producers) ancestors(
	ctx context.Context, targets []petri.Multiset, forbidden *petri.Forbidden,
	limit int, stop func(petri.Multiset) bool,
) (found []petri.Multiset, complete bool) {
	var seen petri.Index
	for _, m := range targets {
		seen.Add(m, 0)
	}
	for queue := slices.Clone(targets); len(queue) > 0; queue = queue[1:] {
		if ctx.Err() != nil {
			return found, false
		}
		for m := range f.before(queue[0]) {
			if forbidden.Contains(m) || seen.Find(m, nil) {
				continue
			}
			if len(found) == limit || stop != nil && stop(m) {
				return found, false
			}
			seen.Add(m, 0)
			found = append(found, m)
			queue = append(queue, m)
		}
	}
	return found, true
}

// maxAncestors limits the search for the states that can enable one transition.
const maxAncestors = 300

// unreachable returns markings that no transition leaks through, which exclude target and not the
// state with these counts. It returns nil if the state can cover target, or they are too many.
func (f producers) unreachable(
	ctx context.Context, target petri.Multiset, from []int, forbidden *petri.Forbidden,
) []petri.Multiset {
	within := func(m petri.Multiset) bool { return fits(m, from) }
	if within(target) {
		return nil
	}
	found, complete := f.ancestors(ctx, []petri.Multiset{target}, forbidden, maxAncestors, within)
	if !complete {
		return nil
	}
	return minimal(append(found, target))
}

func fits(m petri.Multiset, counts []int) bool {
	for p, n := range m.Multiplicities() {
		if counts[p] < n {
			return false
		}
	}
	return true
}

// minimal drops the markings that cover others.
func minimal(forbidden []petri.Multiset) []petri.Multiset {
	var none *petri.Forbidden
	slices.SortFunc(forbidden, func(a, b petri.Multiset) int { return cmp.Or(len(a)-len(b), slices.Compare(a, b)) })
	return none.With(forbidden...).All()
}

// A region is a set of places.
type region []bool

func emptyIn(counts []int) region {
	r := make(region, len(counts))
	for p, n := range counts {
		r[p] = n == 0
	}
	return r
}

func (r region) complement() region {
	rest := make(region, len(r))
	for p, in := range r {
		rest[p] = !in
	}
	return rest
}

func (r region) meets(m petri.Multiset) bool {
	return slices.ContainsFunc(m, func(p int) bool { return r[p] })
}

// forbidden returns the markings to forbid, so that r stays deserted.
func (r region) forbidden() []petri.Multiset {
	var forbidden []petri.Multiset
	for p, in := range r {
		if in {
			forbidden = append(forbidden, petri.Multiset{p})
		}
	}
	return forbidden
}

// largestSiphon returns the largest part of r that no transition feeds unless it takes from it.
// A trap is a siphon of the reversed transitions.
func (r region) largestSiphon(transitions []petri.Transition) region {
	siphon := slices.Clone(r)
	for shrunk := true; shrunk; {
		shrunk = false
		for _, t := range transitions {
			if siphon.meets(t.Post) && !siphon.meets(t.Pre) {
				for _, p := range t.Post {
					siphon[p] = false
				}
				shrunk = true
			}
		}
	}
	return siphon
}

// smallSiphon grows a siphon from one place of the siphon r, and stays inside r.
func (r region) smallSiphon(seed int, f producers) region {
	siphon := make(region, len(r))
	siphon[seed] = true
	for queue := []int{seed}; len(queue) > 0; queue = queue[1:] {
		for _, t := range f[queue[0]] {
			if !siphon.meets(t.Pre) {
				p := t.Pre[slices.IndexFunc(t.Pre, func(p int) bool { return r[p] })]
				siphon[p] = true
				queue = append(queue, p)
			}
		}
	}
	return siphon
}

// minimalSiphons returns siphons inside r that share no place and have no smaller siphon inside.
func (r region) minimalSiphons(ctx context.Context, transitions []petri.Transition) []region {
	var found []region
	for r = r.largestSiphon(transitions); slices.Contains(r, true); r = r.largestSiphon(transitions) {
		siphon := slices.Clone(r)
		for p := range siphon {
			if ctx.Err() != nil {
				return found
			}
			if !siphon[p] {
				continue
			}
			siphon[p] = false
			if smaller := siphon.largestSiphon(transitions); slices.Contains(smaller, true) {
				siphon = smaller
			} else {
				siphon[p] = true
			}
		}
		for p, in := range siphon {
			r[p] = r[p] && !in
		}
		found = append(found, siphon)
	}
	return found
}

func reversed(transitions []petri.Transition) []petri.Transition {
	all := make([]petri.Transition, len(transitions))
	for i, t := range transitions {
		all[i] = t.Reversed()
	}
	return all
}
