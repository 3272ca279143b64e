package rank

import "slices"

// A summation is the search for a few features whose sum never rises. While the sum so far rises on some edge, it
// adds a feature that falls there. It is complete up to its number of parts and its steps.
type summation struct {
	*choice
	features []*feature
	parts    int
	steps    int
	telling  []int // the last edges on which a sum rose, since others are likely to rise there too
}

// maxSumSteps bounds one summation.
const maxSumSteps = 40_000

const maxTelling = 24

// trySums tries the rankings with at most so many parts.
func (c *choice) trySums(features []*feature, parts int) {
	t := c.tail
	features = distinct(features, func(f *feature) (hash uint64) {
		if f.least != nil || !f.falls.meets(t.live) && !f.rises.meets(t.live) {
			return 0
		}
		for i := range f.rises.or(f.falls).among(t.live) {
			hash = mix(mix(hash, uint64(i)), uint64(c.change(f, i)))
		}
		// Of two that change alike, one may be bounded and the other not.
		return mix(hash, uint64(truth(c.depth(f, t.live) > 0)))
	})
	u := &summation{choice: c, features: features, parts: parts}
	for _, f := range features {
		if f.falls.meets(t.live) {
			u.extend([]*feature{f}, f.cost)
		}
	}
}

func (u *summation) extend(chosen []*feature, cost int) {
	if u.steps++; u.steps%64 == 0 {
		u.spend(64)
	}
	rising := u.rising(chosen)
	if rising < 0 && len(chosen) > 1 && u.isOfUse(chosen) {
		u.considerRanking(u.sumOf(chosen))
	}
	if rising < 0 || len(chosen) == u.parts {
		return
	}
	for _, f := range u.features {
		if cost+f.cost >= u.score || u.steps > maxSumSteps {
			return
		}
		if f.falls.has(rising) {
			u.extend(append(slices.Clip(chosen), f), cost+f.cost)
		}
	}
}

func (u *summation) changeOf(parts []*feature, edge int) (sum int32) {
	for _, f := range parts {
		sum += u.change(f, edge)
	}
	return sum
}

// rising returns an edge on which a sum rises, or -1.
func (u *summation) rising(parts []*feature) int {
	for _, i := range slices.Backward(u.telling) {
		if u.changeOf(parts, i) > 0 {
			return i
		}
	}
	for _, f := range slices.Backward(parts) {
		for i := range f.rises.among(u.tail.live) {
			if u.changeOf(parts, i) > 0 {
				u.telling = append(u.telling[max(0, len(u.telling)-maxTelling):], i)
				return i
			}
		}
	}
	u.steps += len(u.tail.live)
	return -1
}

// isOfUse reports whether a sum falls on all edges of some rule, or on one that no stage so far rules out.
func (u *summation) isOfUse(parts []*feature) bool {
	for _, f := range parts {
		for i := range f.falls.among(u.left) {
			if u.changeOf(parts, i) < 0 {
				return true
			}
		}
	}
	return slices.ContainsFunc(u.byRule, func(edges set) bool {
		for i := range edges.among(u.tail.live) {
			if u.changeOf(parts, i) == 0 {
				return false
			}
		}
		return edges.meets(u.tail.live)
	})
}
