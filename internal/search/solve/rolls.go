package solve

import (
	"slices"

	"reprove/checker"
)

// A set of names is no larger than the number of the processes that have them, and two large ones meet. Unlike those of a
// census, these arguments are short and need what the goal says of the sets, so they are made in the problem itself.

// maxPopulations bounds the counts of processes that the sets are compared with.
const maxPopulations = 3

// offerRolls compares each set, and each two, with the counts of processes.
func (m *Model) offerRolls(sums []*node) {
	tallies := m.wholeTallies(sums)
	populations := slices.DeleteFunc(m.keyedCounts(tallies), keyed.hasParameters)
	var sets []keyed
	for _, t := range tallies {
		if t.term.Op().Merges() && m.IsLength(t.term) && t.generation <= 1 && t.value.Sign() > 0 {
			sets = append(sets, keyed{t, key{}, t.term.Op(), t.term.Source()})
		}
	}
	for i := 0; i < len(sets) && len(populations) > 0 && len(populations) <= maxPopulations; i++ {
		m.offerRoll(sets[i:i+1], populations)
		for _, other := range sets[:i] {
			m.offerRoll([]keyed{sets[i], other}, populations)
		}
	}
}

// wholeTallies returns those of the sums that leave out no element of a multiset. What is left of a set need not have
// its names among what is left of the processes.
func (m *Model) wholeTallies(sums []*node) (tallies []*tally) {
	for _, n := range sums {
		if !n.term.Op().Comm || n.term.Source().Form() == checker.Minus || m.IsMultiplicity(n.term) {
			continue
		}
		if t, _ := m.share(n); t != nil {
			tallies = append(tallies, t)
		}
	}
	return tallies
}

// offerRoll asks for a name that is in the sets more often than some processes have it, if the sizes call for one and
// the model has none. It counts as many of the processes as it can, since that asks for the least likely name.
func (m *Model) offerRoll(sets, populations []keyed) {
	c := &census{Model: m, counts: slices.Concat(sets, populations)}
	vectors := c.vectors()
	var best []number
	var least number
	var choose func(plane []number, excess number, counted int)
	choose = func(plane []number, excess number, counted int) {
		if excess.Sign() <= 0 {
			return
		}
		if len(plane) < len(c.counts) {
			for factor := range len(sets) + 1 {
				choose(append(slices.Clip(plane), checker.Int(-factor)), excess.Sub(c.counts[len(plane)].value.Mul(checker.Int(factor))), counted+factor)
			}
			return
		}
		isBeyond := func(vector []number) bool { return dot(plane, vector).Sign() > 0 }
		if counted > 0 && !slices.ContainsFunc(vectors, isBeyond) && (best == nil || excess.Cmp(least) < 0) {
			best, least = plane, excess
		}
	}
	var total number
	for _, set := range sets {
		total = total.Add(set.value)
	}
	choose(slices.Repeat([]number{checker.Int(1)}, len(sets)), total, 0)
	if best == nil {
		return
	}
	terms := c.multiples(best)
	m.offer(checker.Venn, m.Tuple(terms...), 2*(2-len(sets)), func() {
		m.generation = 0 // the argument has only begun
		m.lemma(later(sets[0].node, sets[len(sets)-1].node), m.Derive(checker.Venn, terms))
	})
}
