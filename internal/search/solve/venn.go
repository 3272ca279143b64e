package solve

import (
	"slices"

	"reprove/checker"
)

// A tally is a sum over a collection, as the model has it.
type tally struct {
	*node
	source  *Value
	value   number
	shares  map[*Value]number // what each element that the model names adds
	residue number            // what is left for the others
}

// checkSums makes sure that each sum is what the elements of its collection add up to.
//
// Each element gives a vector of what it adds to the sums, and their values must be a total of such vectors. If a
// hyperplane parts the values from all vectors in the model, then some element must be beyond it. The search either
// finds such an element, or learns a linear relation among the sums. For sizes of sets, the vectors are Venn regions.
func (m *Model) checkSums(sums []*node) {
	byCollection := map[*checker.Op][]*tally{}
	var order []*checker.Op
	for _, n := range sums {
		if t := m.tallyOf(n); t != nil {
			f := n.term.Op()
			if byCollection[f] == nil {
				order = append(order, f)
			}
			byCollection[f] = append(byCollection[f], t)
		}
	}
	m.spreadSums(sums)
	var all []*tally
	for _, f := range order {
		all = append(all, byCollection[f]...)
	}
	m.offerCensuses(sums, all)
	for _, f := range order {
		for _, group := range m.groups(byCollection[f]) {
			if slices.ContainsFunc(group, func(t *tally) bool { return t.residue.Sign() != 0 }) {
				m.Exact = false
				m.balance(group)
			}
		}
	}
}

// groups parts the sums over multisets by their collections, unless those share an element or are sets.
func (m *Model) groups(tallies []*tally) (groups [][]*tally) {
	if f := tallies[0].term.Op(); f.Merges() || !f.IsList() && len(tallies) <= 8 {
		return [][]*tally{tallies}
	}
	for _, t := range tallies {
		at := slices.IndexFunc(groups, func(group []*tally) bool { return sameClass(group[0].observed(), t.observed()) })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], t)
	}
	return groups
}

// share returns the tally of a sum, or else an element of which the model does not say what it adds.
func (m *Model) share(n *node) (*tally, Item) {
	t := &tally{node: n, source: m.info(n.observed()).value, value: m.valueOf(n).Number, shares: map[*Value]number{}}
	t.residue = t.value
	operands := m.valuesOf(n.args)
	for _, item := range m.Members(n.term.Op(), t.source) {
		weight := m.weigh(n.term, operands, binding{value: item.Value, node: item.node})
		if weight == nil {
			return nil, item
		}
		t.shares[item.Value] = weight.Number.Mul(checker.Int(item.N))
		t.residue = t.residue.Sub(t.shares[item.Value])
	}
	return t, Item{}
}

// tallyOf returns nil for a sum that other lemmas take care of.
func (m *Model) tallyOf(n *node) *tally {
	fold, source := n.term, n.observed()
	f, info := fold.Op(), m.info(source)
	operands := m.valuesOf(n.args)
	if m.IsMultiplicity(fold) {
		m.checkMultiplicity(n, info)
	}

	if definition := info.definition; definition != nil && definition != source {
		if total := m.total(fold, operands); total != m.valueOf(n) || m.joinedBy(definition.term) != nil {
			m.substitute(fold, source, definition, 0)
		}
		return nil
	}
	if f.IsList() && m.IsLength(fold) && len(info.observers) == 1+m.countPlaces(info) {
		return nil // nothing counts its elements
	}
	t, unweighed := m.share(n)
	if t == nil {
		m.Exact, m.inexact[info.value] = false, true
		m.offerAccount(n, []Item{unweighed}, n.generation)
		return nil
	}
	if t.residue.Sign() == 0 {
		return t
	}
	m.inexact[info.value] = true
	if m.IsMultiplicity(fold) && !f.IsList() && info.definition == nil {
		m.Exact = false
		if t.residue.Sign() < 0 {
			m.explainCopies(n.args[0], info)
		}
		return nil
	}
	if source.term.Form() == checker.Take || source.term.Form() == checker.Drop {
		m.offerSegment(source, 0)
	}
	return t
}

func (m *Model) countPlaces(info *classInfo) (places int) {
	for _, o := range info.observers {
		if o.term.Form() != checker.Fold {
			places++
		}
	}
	return places
}

// spreadSums takes each sum over a part of a collection over all other forms of that collection.
func (m *Model) spreadSums(sums []*node) {
	for _, n := range m.activeNodes {
		f, info := m.joinedBy(n.term), m.info(n)
		if f == nil || len(info.members) == 1 {
			continue
		}
		base := info.definition
		if base == nil || base == n {
			base = info.members[0]
		}
		for _, sum := range sums {
			isPart := func(whole *node) bool { return m.isPartOf(sum.observed(), whole, 0) }
			if base != n && sum.term.Op() == f && !m.IsMultiplicity(sum.term) && (isPart(n) || isPart(base)) {
				m.substitute(m.Over(sum.term, base.term), base, n, max(sum.generation, n.generation))
			}
		}
	}
	for _, n := range m.activeNodes {
		segment := n.term.Form() == checker.Take || n.term.Form() == checker.Drop
		isCounted := func(sum *node) bool { return sameClass(sum.observed(), n) && sum.observed() != n }
		if segment && slices.ContainsFunc(sums, isCounted) {
			m.offerSegment(n, n.generation)
		}
	}
}

func (m *Model) isPartOf(part, whole *node, depth int) bool {
	return sameClass(part, whole) || depth < 3 && m.joinedBy(whole.term) != nil &&
		slices.ContainsFunc(whole.args, func(arg *node) bool { return m.isPartOf(part, arg, depth+1) })
}

// without returns the collection of a sum, less some elements.
func (m *Model) without(sum *node, items []Item) *term {
	rest := sum.term.Source()
	for _, item := range items {
		x := m.termOfItem(item)
		if f := sum.term.Op(); !m.IsElement(f, x) {
			x = m.Cast(m.ElementOf(f, rest), x)
		}
		for range min(item.N, 3) {
			rest = m.Minus(sum.term.Op(), rest, x)
		}
	}
	return rest
}

// offerAccount says that a sum is what some elements add, and the sum over the others, which has the sign of its type.
func (m *Model) offerAccount(sum *node, items []Item, cost int) bool {
	return m.offerSign(sum, m.Over(sum.term, m.without(sum, items)), cost)
}

// offerSign says that a sum over what is left of a collection has the sign of its type, and writes that sum out.
func (m *Model) offerSign(sum *node, rest *term, cost int) bool {
	return m.offer(checker.FoldOver, rest, cost, func() {
		m.generation = sum.generation
		equation := m.Simplify(rest)
		if equation == nil {
			return
		}
		same := m.Derive(checker.State, nil, equation)
		_, expanded := equation.Sides()
		bound := m.AtLeast(expanded, m.Int(0))
		equality := same.Clause()[0]
		if !rest.IsOnly(checker.Naturals|checker.PositiveFractions) || bound == m.True || equality.Form() != checker.Equal {
			sum.parts = append(slices.Clip(sum.parts), m.numberNode(expanded))
			return
		}
		sign := m.Int(1)
		if equality.Arg(0) != expanded {
			sign = m.Int(-1)
		}
		implied := m.By(checker.Farkas, m.Not(equality), sign, bound, m.Numeral(m.unitOf(expanded)))
		m.lemma(sum, m.Derive(checker.Resolve, []*term{bound}, same, implied))
	})
}

// unitOf returns the factor that a bound on a sum is divided by.
func (s *Solver) unitOf(sum *term) (unit number) {
	for _, multiple := range s.LinearOf(sum).Terms {
		unit = unit.GCD(multiple.Factor)
	}
	return unit
}

// A diagram is some sums over collections of one kind, with what each element of the model adds to each.
type diagram struct {
	*Model
	sums     []*tally
	elements []Item
	vectors  [][]number // by element
	values   []number
}

// balance offers a lemma that the values of some sums break.
func (m *Model) balance(group []*tally) {
	d := diagram{Model: m, sums: group}
	generation, offered := 0, false
	var residues []number
	for _, t := range group {
		members := m.Members(t.term.Op(), t.source)
		if t.residue.Sign() < 0 && t.term.IsOnly(checker.Naturals|checker.PositiveFractions) {
			weighty := slices.DeleteFunc(slices.Clone(members), func(item Item) bool { return t.shares[item.Value].Sign() == 0 })
			needed := enough(weighty, t)
			copies := slices.MaxFunc(append(needed, Item{}), func(a, b Item) int { return a.N - b.N }).N
			offered = m.offerAccount(t.node, needed, max(copies-1, 0)) && copies < 2 || offered

		}
		generation, d.values, residues = max(generation, t.generation), append(d.values, t.value), append(residues, t.residue)
		for _, item := range members {
			d.elements = atLeast(d.elements, item)
		}
	}
	for _, item := range d.elements {
		vector := make([]number, len(group))
		for i, t := range group {
			vector[i] = t.shares[item.Value]
		}
		d.vectors = append(d.vectors, vector)
	}
	cost := generation + m.regions/regionsPerCost
	if offered && !d.offerPigeonholes(generation) {
		// A relation among the sums over one collection settles at once what accounts would, one element at a time.
		if plane := m.separate(d.values, d.vectors); plane != nil && d.relates(plane) {
			d.offerRegion(plane, nil, cost)
		}
		return
	}
	if offered || d.offerPigeonholes(generation) || d.offerSharedKeys(generation) {
		return
	}
	for whole := range group {
		if parts := m.thresholds(group, whole); len(parts) > 1 {
			if d.offerIntersections(whole, parts, generation) {
				return
			}
			cost = generation + m.regions/regionsPerCost + 2 // any other element is more likely to lead astray
		}
	}
	if plane := m.separate(d.values, d.vectors); plane != nil && d.offerRegion(plane, nil, cost) {
		return
	}
	// Copies of one element cannot all be set aside, so a plane that passes through those is tried first.
	if copied := d.copied(); copied != nil {
		if plane := m.separate(residues, slices.Concat(d.vectors, copied)); plane != nil && d.offerRegion(plane, d.obstacles(plane), cost) {
			return
		}
	}
	if plane := m.separate(residues, d.vectors); plane != nil && d.offerRegion(plane, d.obstacles(plane), cost+1) {
		return
	}
	// More elements like those in the model would do, if there can be more.
	for i, t := range group {
		if t.residue.Sign() != 0 {
			plane := make([]number, len(group))
			plane[i] = checker.Int(t.residue.Sign())
			d.offerRegion(plane, d.countedBy(t), generation+len(t.shares)+1)
		}
	}
}

// countedBy returns the elements that add something to a sum.
func (d diagram) countedBy(t *tally) []Item {
	return slices.DeleteFunc(slices.Clone(d.elements), func(item Item) bool { return t.shares[item.Value].Sign() == 0 })
}

// copied returns the opposite of the vector of each element that has many copies.
func (d diagram) copied() (opposites [][]number) {
	for i, item := range d.elements {
		if item.N > 2 {
			opposite := make([]number, len(d.sums))
			for j, n := range d.vectors[i] {
				opposite[j] = opposite[j].Sub(n)
			}
			opposites = append(opposites, opposite)
		}
	}
	return opposites
}

// obstacles returns the first elements without which the sums are beyond a plane.
func (d diagram) obstacles(plane []number) (items []Item) {
	excess := dot(plane, d.values)
	for i, vector := range d.vectors {
		if share := dot(plane, vector); excess.Sign() <= 0 && share.Sign() < 0 {
			excess, items = excess.Sub(share), append(items, d.elements[i])
		}
	}
	return items
}

// offerIntersections asks for an element that two or three parts of a collection share, if they are too large to be
// apart and the model has none. That is what most arguments about quorums come to.
func (d diagram) offerIntersections(whole int, parts []int, cost int) (offered bool) {
	residues := make([]number, len(d.sums))
	for i, t := range d.sums {
		residues[i] = t.residue
	}
	var extend func(plane []number, from, chosen int)
	extend = func(plane []number, from, chosen int) {
		plane[whole] = checker.Int(1 - chosen)
		isBeyond := func(vector []number) bool { return dot(plane, vector).Sign() > 0 }
		if chosen > 1 && isBeyond(residues) && !slices.ContainsFunc(d.vectors, isBeyond) {
			aside := d.obstacles(plane)
			offered = d.offerRegion(plane, aside, cost+chosen-2+len(aside)/2) || offered
			return
		}
		for i := from; i < len(parts) && chosen < 3; i++ {
			wider := slices.Clone(plane)
			wider[parts[i]] = checker.Int(1)
			extend(wider, i+1, chosen+1)
		}
	}
	extend(make([]number, len(d.sums)), 0, 0)
	return offered
}

// offerRegion asks for an element beyond a hyperplane, other than some that are set aside.
func (d diagram) offerRegion(plane []number, aside []Item, cost int) bool {
	var owner *node
	var terms []*term
	for i, t := range d.sums {
		if plane[i].Sign() == 0 {
			continue
		}
		members := slices.DeleteFunc(slices.Clone(d.Members(t.term.Op(), t.source)), func(member Item) bool {
			return !slices.ContainsFunc(aside, func(item Item) bool { return item.Value == member.Value })
		})
		first := d.sums[slices.IndexFunc(d.sums, func(other *tally) bool { return sameClass(other.observed(), t.observed()) })]
		terms = append(terms, d.Over(t.term, d.without(first.node, members)), d.Numeral(plane[i]))

		if owner == nil || t.id > owner.id {
			owner = t.node
		}
	}
	return owner != nil && d.offer(checker.Venn, d.Tuple(terms...), cost, func() {
		d.regions++
		d.generation = owner.generation + 1
		d.lemma(owner, d.Derive(checker.Venn, terms))
	})
}

// regionsPerCost is how many elements may be asked for before that costs more.
const regionsPerCost = 6

// enough returns the first of some elements that add up to more than a sum.
func enough(items []Item, t *tally) []Item {
	left := t.value
	for i, item := range items {
		if left = left.Sub(t.shares[item.Value]); left.Sign() < 0 {
			return items[:i+1]
		}
	}
	return items
}

// separate returns small integer factors whose sum is positive on a point, but on none of the vectors.
func (m *Model) separate(point []number, vectors [][]number) []number {
	var x simplex
	for range point {
		x.newColumn(nil, false)
	}
	constrain := func(vector []number, side int, edge int) {
		var entries []entry
		for i, n := range vector {
			if n.Sign() != 0 {
				entries = append(entries, entry{i, n})
			}
		}
		column := x.newColumn(nil, false)
		x.define(column, entries)
		x.bound(column, side, limit{quantity: quantity{real: checker.Int(edge)}})
	}
	constrain(point, lower, 1)
	for _, vector := range vectors {
		constrain(vector, upper, 0)
	}
	if x.check(m.Spend) != nil {
		return nil
	}
	plane := make([]number, len(point))
	var unit number
	for i := range plane {
		plane[i] = x.columns[i].value.real
		unit = unit.GCD(plane[i])
	}
	for i := range plane {
		plane[i] = plane[i].Div(unit)
	}
	return plane
}

func dot(a, b []number) (product number) {
	for i := range a {
		product = product.Add(a[i].Mul(b[i]))
	}
	return product
}

// thresholds returns the sums that a bound keeps above a share of one other sum, or of a number that equals it.
func (m *Model) thresholds(group []*tally, whole int) (parts []int) {
	for _, l := range m.active {
		b := m.variables[l.variable()].bound
		if b == nil {
			continue
		}
		var above []int
		below := false
		for k, part := range m.LinearOf(m.variables[l.variable()].atom.Arg(0)).Terms {
			if part.Factor.Sign() < 0 != l.isNegative() {
				below = below || sameClass(b.nodes[k], group[whole].node) ||
					part.Monomial.Form() != checker.Fold && m.valueOf(b.nodes[k]) == m.valueOf(group[whole].node)
			} else if at := slices.IndexFunc(group, func(t *tally) bool { return t.node == b.nodes[k] }); at >= 0 {
				above = append(above, at)
			}
		}
		if below && len(above) == 1 && above[0] != whole {
			parts = appendNew(parts, above[0])
		}
	}
	return parts
}

// relates reports whether a plane sets several sums over one collection against each other.
func (d diagram) relates(plane []number) bool {
	var sums []*tally
	for i, t := range d.sums {
		if plane[i].Sign() != 0 {
			sums = append(sums, t)
		}
	}
	return len(sums) > 1 && !slices.ContainsFunc(sums, func(t *tally) bool { return !sameClass(t.observed(), sums[0].observed()) })
}
