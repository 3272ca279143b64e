package solve

import (
	"slices"

	"reprove/checker"
)

// An interval is the integers from low up to, but not including, high.
type interval struct {
	low, high *term
	size      number // in the model
	shares    []int  // the sums that are compared with a share of it
}

// intervals returns those that the bounds on some elements suggest: 0 to N - 1 where one is below N, and 1 to N where
// one is at most N.
func (d diagram) intervals(isElement func(*node) bool) (found []interval) {
	for _, l := range d.active {
		v := &d.variables[l.variable()]
		if v.bound == nil || len(v.bound.nodes) != 2 {
			continue
		}
		sum := d.LinearOf(v.atom.Arg(0))
		if l.isNegative() {
			sum = checker.Linear{Constant: checker.Int(-1)}.Plus(checker.Int(-1), sum)
		}
		for k, part := range sum.Terms {
			limit, element := v.bound.nodes[k], v.bound.nodes[1-k]
			offset, _ := sum.Constant.Small()
			isBound := part.Factor == checker.Int(1) && sum.Terms[1-k].Factor == checker.Int(-1) && (offset == 0 || offset == -1)
			isGiven := limit.term.IsOnly(checker.Integers) && limit.generation == 0 && limit.term.Form() != checker.Fold
			if !isBound || !isGiven || !isElement(element) || isElement(limit) {
				continue
			}
			next := interval{d.Int(offset + 1), d.Add(limit.term, d.Int(offset+1)), d.valueOf(limit).Number, d.shares(limit)}
			if !slices.ContainsFunc(found, func(old interval) bool { return old.high == next.high }) {
				found = append(found, next)
			}
		}
	}
	if slices.ContainsFunc(found, func(i interval) bool { return i.shares != nil }) {
		return slices.DeleteFunc(found, func(i interval) bool { return i.shares == nil }) // the others are bounds by chance
	}
	return found
}

// shares returns the sums that a bound compares with a share of a number, as that of a majority does.
func (d diagram) shares(limit *node) (sums []int) {
	isLimit := func(n *node) bool { return sameClass(n, limit) }
	isScaled := func(m checker.Multiple) bool { return m.Factor != checker.Int(1) && m.Factor != checker.Int(-1) }
	for _, l := range d.active {
		v := &d.variables[l.variable()]
		if v.bound == nil || !slices.ContainsFunc(v.bound.nodes, isLimit) || !slices.ContainsFunc(d.LinearOf(v.atom.Arg(0)).Terms, isScaled) {
			continue
		}
		if at := slices.IndexFunc(d.sums, func(t *tally) bool { return slices.Contains(v.bound.nodes, t.node) }); at >= 0 {
			sums = appendNew(sums, at)
		}
	}
	return sums
}

// offerPigeonholes compares the sizes of sets of integers with that of an interval which seems to hold them. Two or
// three that are large enough share an element, and one that is as large as the interval lacks none of it.
func (d diagram) offerPigeonholes(cost int) (offered bool) {
	var sets []int
	for i, t := range d.sums {
		if t.term.Op().Merges() && d.IsLength(t.term) && d.MayBe(d.ElementOf(t.term.Op(), t.term.Source()))&checker.Integers != 0 {
			sets = append(sets, i)
		}
	}
	if sets == nil {
		return false
	}
	isElement := func(n *node) bool {
		return slices.ContainsFunc(d.elements, func(item Item) bool { return item.node != nil && sameClass(item.node, n) })
	}
	for _, within := range d.intervals(isElement) {
		offered = d.offerMajorities(sets, within) || offered
		var extend func(chosen []int, from int)
		extend = func(chosen []int, from int) {
			if len(chosen) > 0 && d.offerCrowding(chosen, within, cost+max(len(chosen)-2, 0)) {
				offered = true
				return
			}
			for i := from; i < len(sets) && len(chosen) < 3; i++ {
				extend(append(slices.Clip(chosen), sets[i]), i+1)
			}
		}
		extend(nil, 0)
	}
	return offered
}

// offerMajorities asks where each two sets meet that are compared with a share of an interval, whatever their sizes in
// the model. A set is often large enough only with one more element, so that is asked of the interval without it too.
func (d diagram) offerMajorities(sets []int, within interval) (offered bool) {
	quorums := slices.DeleteFunc(slices.Clone(within.shares), func(i int) bool { return !slices.Contains(sets, i) || d.sums[i].generation > 1 })
	whole := d.Make(checker.Head{Form: checker.Range}, within.low, within.high)
	for n, i := range quorums {
		for _, j := range quorums[:n] {
			one, other := d.sums[i], d.sums[j]
			wholes := []*term{whole}
			for _, x := range slices.Concat(d.countedApart(one), d.countedApart(other)) {
				wholes = append(wholes, d.Minus(d.IntegerBags(), whole, x))
			}
			for _, whole := range wholes[:min(len(wholes), 2)] {
				terms := []*term{d.Length(d.IntegerBags(), whole), d.Int(-1), one.term, d.Int(1), other.term, d.Int(1)}
				offered = terms[0].Form() == checker.Fold && d.offer(checker.Venn, d.Tuple(terms...), 0, func() {
					d.generation = 0
					d.lemma(later(one.node, other.node), d.Derive(checker.Venn, terms))
				}) || offered
			}
		}
	}
	return offered
}

// countedApart returns the integers that a goal adds to a set: those that it says the set lacks, and the one that comes
// of an element which a pattern has taken out of the collection that the set is gathered from.
func (d diagram) countedApart(size *tally) (found []*term) {
	for _, has := range d.info(size.observed()).observers {
		if has.term.Form() == checker.Has && has.generation == 0 && has.args[0].generation == 0 && !d.holds(has) {
			found = append(found, has.term.Arg(0))
		}
	}
	if set := size.term.Source(); set.Form() == checker.Fold && set.Source().Form() == checker.Minus && d.IsElement(set.Op(), set.Source().Arg(1)) {
		found = append(found, d.Normal(d.Weigh(set, set.Source().Arg(1))))
	}
	return slices.DeleteFunc(found, func(x *term) bool { return !x.IsOnly(checker.Integers) })
}

// offerCrowding asks for an element that is in all of some sets, or in one of them and outside an interval, if their
// sizes call for it and the model has none.
func (d diagram) offerCrowding(sets []int, within interval, cost int) bool {
	isShared := func(vector []number) bool {
		return !slices.ContainsFunc(sets, func(i int) bool { return vector[i].Sign() == 0 })
	}
	whole, size := d.Make(checker.Head{Form: checker.Range}, within.low, within.high), within.size
	if len(sets) > 1 && slices.ContainsFunc(d.vectors, isShared) {
		return false
	}
	if len(sets) == 1 {
		if outsider := d.outsider(d.sums[sets[0]], within); outsider != nil {
			whole, size = d.Minus(d.IntegerBags(), whole, outsider), size.Sub(checker.Int(1))
		}
	}
	factor := checker.Int(-max(len(sets)-1, 1))
	terms, excess, owner := []*term{d.Length(d.IntegerBags(), whole), d.Numeral(factor)}, factor.Mul(size), d.sums[sets[0]].node
	for _, i := range sets {
		terms, excess, owner = append(terms, d.sums[i].term, d.Int(1)), excess.Add(d.values[i]), later(owner, d.sums[i].node)
	}
	if excess.Sign() <= 0 || terms[0].Form() != checker.Fold {
		return false
	}
	return d.offer(checker.Venn, d.Tuple(terms...), cost, func() {
		d.generation = owner.generation + 1
		d.lemma(owner, d.Derive(checker.Venn, terms))
	})
}

// outsider returns an integer of an interval that is said not to be in a set, or nil.
func (d diagram) outsider(set *tally, within interval) *term {
	low, _ := within.low.Number()
	for _, n := range d.info(set.observed()).observers {
		if n.term.Form() != checker.Has || d.holds(n) || !n.term.Arg(0).IsOnly(checker.Integers) {
			continue
		}
		if place := d.valueOf(n.args[0]).Number.Sub(low); place.Sign() >= 0 && place.Cmp(within.size) < 0 {
			return n.term.Arg(0)
		}
	}
	return nil
}

// offerRangeCount says that an interval has one copy of each of its integers, and none of any other.
func (m *Model) offerRangeCount(n *node) {
	m.offer(checker.Count, n.term, 0, func() {
		m.generation = n.generation
		for copies := 1; copies <= 2; copies++ {
			has := m.Has(n.term.Op(), copies, n.term.Arg(1), n.term.Source())
			if has.Form() == checker.Has {
				m.equationLemma(n, m.Derive(checker.Symmetry, nil, m.By(checker.Count, has)))
			}
		}
	})
}
