package solve

import (
	"slices"

	"reprove/checker"
)

// offerPigeons brings the integers below a bound into a diagram of sets whose elements have that bound. So two
// majorities of the processes 0 to N - 1 meet, although no term stands for the set of them all.
func (d diagram) offerPigeons(cost int) (offered bool) {
	if !d.sums[0].term.Op().Merges() {
		return false
	}
	for _, high := range d.upperBounds() {
		for low := range 2 {
			offered = d.offerRange(d.Int(low), high, cost) || offered
		}
	}
	return offered
}

// upperBounds returns the terms that some element is known to be less than, but for those that hold another element.
func (d diagram) upperBounds() (bounds []*term) {
	isElement := func(n *node) bool {
		return slices.ContainsFunc(d.elements, func(item Item) bool { return item.node != nil && sameClass(item.node, n) })
	}
	for _, l := range d.active {
		v := &d.variables[l.variable()]
		if v.bound == nil || !v.atom.Arg(0).IsOnly(checker.Integers) {
			continue
		}
		at := slices.IndexFunc(v.bound.nodes, isElement)
		if at < 0 || slices.ContainsFunc(v.bound.nodes[at+1:], isElement) {
			continue
		}
		slack := v.atom.Arg(0)
		element := d.LinearOf(slack).Terms[at]
		if l.isNegative() {
			slack, element.Factor = d.Sub(d.Int(-1), slack), element.Factor.Neg()
		}
		if element.Factor.Cmp(checker.Int(-1)) == 0 {
			bounds = appendNew(bounds, d.Add(slack, element.Monomial, d.Int(1)))
		}
	}
	return bounds
}

// offerRange asks for an element that is out of a range or in several sets, if their sizes do not fit the range otherwise.
func (d diagram) offerRange(low, high *term, cost int) bool {
	size, known := d.number(d.Sub(high, low))
	if !known {
		return false
	}
	one := checker.Int(1)
	vectors := [][]number{append(make([]number, len(d.sums)), one)}
	for i, vector := range d.vectors {
		if x := d.elements[i]; x.Kind != Numeral || x.Number.Cmp(d.Value(low).Number) < 0 {
			return false
		}
		vectors = append(vectors, append(slices.Clip(vector), one))
	}
	plane := d.separate(append(slices.Clip(d.values), size), vectors)
	if plane == nil || plane[len(d.sums)].Sign() == 0 {
		return false
	}
	all := d.Length(d.IntegerBags(), d.Make(checker.Head{Form: checker.Range}, low, high))
	return d.offerRegion(plane, nil, cost, all, d.Numeral(plane[len(d.sums)]))
}
