package infer

import (
	"cmp"
	"slices"

	"reprove/internal/search/generate"
)

// This file finds linear inequalities. Of the many that hold on a sample by chance, it takes two kinds: a comparison of
// a few numbers of one unit, and a total that no step raises.

// usable returns the features that the counterexample has a value for, and one of those that always agree.
func (r *relating) usable() (usable []int) {
	for i := range r.point {
		isSame := func(j int) bool {
			return r.point[i] == r.point[j] && all(r.points, func(p []int64) bool { return p[i] == p[j] })
		}
		if r.isKnown[i] && !r.isBroken[i] && !slices.ContainsFunc(usable, isSame) {
			usable = append(usable, i)
		}
	}
	return usable
}

func (r *relating) tryInequalities() {
	if len(r.points) < fewPoints {
		return
	}
	usable := r.usable()
	byUnit := map[*generate.Class][]int{}
	for _, i := range usable {
		e := r.features.exprs[i]
		if unit := r.unitOf(e); unit != nil && e.flag == nil && (e.tally == nil || !r.isPartial) {
			byUnit[unit] = append(byUnit[unit], i)
		}
	}
	for _, i := range usable {
		unit := r.unitOf(r.features.exprs[i])
		if alike := byUnit[unit]; len(alike) > 0 && alike[0] == i {
			r.compareAlike(alike, nil, r.base+2)
		}
	}
	if len(r.slots) == 1 && r.given.atom == nil {
		r.work = maxWork
		if r.bound < plainCost {
			r.work /= 10 // a plain lemma is in sight, and a cheaper total is found early if at all
		}
		for limit := r.base + 3*costOfTerm; limit < r.bound+costOfTerm && r.work > 0; limit += costOfTerm {
			r.tried = map[total]bool{}
			r.completeTotal(usable, make([]multiple, 0, maxTerms), r.base+2, limit)
		}
	}
}

// A multiple is a term of a sum: a factor, and the number of a feature.
type multiple struct {
	feature int
	factor  int64
}

func sumAt(terms []multiple, point []int64) (sum int64) {
	for _, t := range terms {
		sum += t.factor * point[t.feature]
	}
	return sum
}

// maxAlike bounds the terms of a comparison.
const maxAlike = 3

// compareAlike tries the sums of some terms and later features. At most one factor is 2 or -2.
func (r *relating) compareAlike(features []int, terms []multiple, cost int) {
	tallies, isDoubled, areAskedFor := 0, false, true
	for _, t := range terms {
		isDoubled = isDoubled || t.factor*t.factor > 1
		if e := r.features.exprs[t.feature]; e.tally != nil {
			tallies, areAskedFor = tallies+1, areAskedFor && r.isAskedFor(e)
		}
	}
	if tallies > 2 || tallies == 2 && !areAskedFor {
		return
	}
	if len(terms) > 1 || len(terms) == 1 && !isDoubled {
		r.tryInequality(terms, cost+tallies*costOfTerm)
	}
	for k := 0; k < len(features) && len(terms) < maxAlike; k++ {
		for _, factor := range []int64{1, -1, 2, -2} {
			more := cost + costOfTerm + r.features.exprs[features[k]].cost
			if factor*factor > 1 {
				more += costOfTerm
			}
			if more < r.bound && (!isDoubled || factor*factor == 1) {
				r.compareAlike(features[k+1:], append(terms, multiple{features[k], factor}), more)
			}
		}
	}
}

// maxWork bounds the totals that are tried for one point, and maxTerms their terms.
const maxWork, maxTerms = 20_000, 8

// A total is the terms of a sum in an order of their own, each as a number other than 0.
type total [maxTerms]int8

func totalOf(terms []multiple) (t total) {
	for i, term := range terms {
		t[i] = int8(term.factor) * int8(term.feature+1)
	}
	slices.Sort(t[:])
	return t
}

// completeTotal adds terms to a sum until no step raises it, and it is greater at the point than in any sampled state.
// Each term must help with the first step or state that is in the way.
func (r *relating) completeTotal(usable []int, terms []multiple, cost, limit int) {
	own := totalOf(terms)
	if r.tried[own] {
		return
	}
	r.tried[own] = true
	r.work--
	obstacle := r.obstacle(terms)
	if obstacle == nil {
		// What no step changes is left to the equalities.
		if !all(r.changes(), func(change []int64) bool { return sumAt(terms, change) == 0 }) {
			r.tryInequality(merged(terms), cost)
		}
		return
	}
	if len(terms) == maxTerms || cost+costOfTerm/2 >= min(limit, r.bound) {
		return
	}
	for _, i := range usable {
		next := multiple{i, -int64(cmp.Compare(obstacle[i], 0))}
		if next.factor == 0 || slices.Contains(terms, multiple{i, -next.factor}) {
			continue
		}
		more := cost + costOfTerm/2 + r.features.exprs[i].cost/2
		if slices.Contains(terms, next) {
			more += costOfTerm
		}
		if more < min(limit, r.bound) && r.work > 0 {
			r.completeTotal(usable, append(terms, next), more, limit)
		}
	}
}

// obstacle returns the change by a step that raises a sum, or the way from the point to a state where it is no less.
func (r *relating) obstacle(terms []multiple) []int64 {
	for _, change := range r.changes() {
		if sumAt(terms, change) > 0 {
			return change
		}
	}
	own := sumAt(terms, r.point)
	for _, point := range r.points {
		if sumAt(terms, point) >= own {
			way := slices.Clone(point)
			for i, n := range r.point {
				way[i] -= n
			}
			return way
		}
	}
	return nil
}

func merged(terms []multiple) (sum []multiple) {
	for _, t := range slices.SortedFunc(slices.Values(terms), func(a, b multiple) int { return a.feature - b.feature }) {
		if last := len(sum) - 1; last >= 0 && sum[last].feature == t.feature {
			sum[last].factor += t.factor
		} else {
			sum = append(sum, t)
		}
	}
	return sum
}

// tryInequality considers the least bound that a sum has on the sample, if the point is beyond it.
func (r *relating) tryInequality(terms []multiple, cost int) {
	// A greater bound is more likely to tell of the size of the sample than of the system.
	limit, most := min(sumAt(terms, r.point)-1, r.greatestConstant()), sumAt(terms, r.points[0])
	for i, point := range r.points {
		value := sumAt(terms, point)
		if value > limit {
			r.points[i/2], r.points[i] = point, r.points[i/2]
			return
		}
		most = max(most, value)
	}
	l, room, isOpen := linear{bound: most}, most, false
	for _, t := range terms {
		e := r.features.exprs[t.feature]
		l.exprs, l.factors = append(l.exprs, e), append(l.factors, t.factor)
		if t.factor < 0 {
			room, isOpen = room-t.factor, isOpen || e.flag == nil
		}
	}
	if most > 1 && !r.isWritten(most) || most < -2 || !isOpen && room > 1 && !r.isWritten(room) {
		return
	}
	cost += int(min(max(most, -most), 2)) * 2
	if most > 0 && slices.ContainsFunc(l.exprs, func(e *expr) bool { return e.tally != nil }) {
		cost += costOfAbsence // it takes several elements to break it, which samples seldom have
	}
	r.consider(l, cost)
}

func (v *vocabulary) greatestConstant() int64 { return slices.Max(append(v.numerals, 1)) }

func (v *vocabulary) isWritten(n int64) bool {
	return slices.Contains(v.numerals, n) || slices.Contains(v.numerals, n+1)
}

// changes returns what some steps add to the features of the whole state, the smallest changes first.
func (sig *signature) changes() [][]int64 {
	if sig.deltas != nil {
		return sig.deltas
	}
	sig.deltas = [][]int64{}
	for _, step := range sig.steps() {
		change := make([]int64, len(sig.features.exprs))
		for i, e := range sig.features.exprs {
			before, _ := sig.number(&frame{snapshot: step[0]}, e)
			after, _ := sig.number(&frame{snapshot: step[1]}, e)
			change[i] = after - before
		}
		if !slices.ContainsFunc(sig.deltas, func(old []int64) bool { return slices.Equal(old, change) }) {
			sig.deltas = append(sig.deltas, change)
		}
	}
	slices.SortStableFunc(sig.deltas, func(a, b []int64) int { return cmp.Compare(dot(a, a), dot(b, b)) })
	return sig.deltas
}
