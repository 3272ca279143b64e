package rank

import "slices"

// A summation is the search for a few features whose sum never rises. While the sum so far rises on some edge, it
// adds a feature that falls there. It is complete up to its number of parts and its steps.
type summation struct {
	*choice
	features []*feature
	parts    int
	steps    int
}

// maxSumSteps bounds one summation.
const maxSumSteps = 150_000

// trySums tries the rankings with at most so many parts.
func (c *choice) trySums(features []*feature, parts int) {
	t := c.tail
	features = distinct(features, func(f *feature) (hash uint64) {
		if f.least != nil || !f.falls.meets(t.live) && !f.rises.meets(t.live) {
			return 0
		}
		for i := range f.rises.or(f.falls).among(t.live) {
			hash = mix(mix(hash, uint64(i)), uint64(f.change(t.edges[i])))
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

func (f *feature) change(e edge) int32 { return f.values[e.to.id] - f.values[e.from.id] }

func (u *summation) extend(chosen []*feature, cost int) {
	if u.steps++; u.steps%64 == 0 {
		u.spend(64)
	}
	rising, isFalling := u.check(chosen)
	if rising < 0 && isFalling && len(chosen) > 1 {
		u.steps += len(u.edges) / 64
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

// check returns an edge on which a sum rises, or else -1 and whether it falls on any.
func (u *summation) check(parts []*feature) (rising int, isFalling bool) {
	change := func(i int) (sum int32) {
		for _, f := range parts {
			sum += f.change(u.edges[i])
		}
		return sum
	}
	for _, f := range slices.Backward(parts) {
		for i := range f.rises.among(u.tail.live) {
			if change(i) > 0 {
				return i, false
			}
		}
	}
	for _, f := range parts {
		for i := range f.falls.among(u.tail.live) {
			if change(i) < 0 {
				return -1, true
			}
		}
	}
	return -1, false
}
