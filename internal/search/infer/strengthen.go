package infer

import "slices"

// strengthen has each lookup that finds nothing ask for more, for as long as no state meets the cube. Its lemma then
// says all that is known of the element that must be there, and not only what excludes one counterexample.
func (c *cube) strengthen(states []*snapshot) *cube {
	strong := &cube{c.signature, slices.Clone(c.literals), c.cost}
	for i, l := range c.literals {
		known, ok := l.test.(*lookup)
		if !ok || l.truth != no || len(known.filters) == 0 {
			continue
		}
		for _, f := range c.furtherFilters(known) {
			if len(known.filters) == maxFilters || slices.ContainsFunc(known.filters, func(old filter) bool { return old.column == f.column }) {
				continue
			}
			narrow := &lookup{table: known.table, scope: known.scope, filters: append(slices.Clip(known.filters), f)}
			kept := strong.literals[i]
			strong.literals[i] = literal{&atom{test: narrow, slots: slotsOf(narrow.exprs()), costs: l.costs}, no}
			if strong.isNeverMet(states) {
				known = narrow
			} else {
				strong.literals[i] = kept
			}
		}
	}
	return strong
}

// furtherFilters returns the equalities with the fields of rows, and with constants, that a lookup could add.
func (sig *signature) furtherFilters(l *lookup) (filters []filter) {
	for _, c := range l.table.own() {
		for _, f := range sig.filters(c) {
			isField := f.with.column != nil && f.with.column.function == nil && f.with.slots > 1
			if f.relation == equals && (isField || f.with.constant != missing && !sig.isNumber(c.sort)) {
				filters = append(filters, f)
			}
		}
	}
	return filters
}

// widen lets each literal that asks for one constant take all others with which no state meets the cube.
func (c *cube) widen(states []*snapshot) *cube {
	wide := &cube{c.signature, slices.Clone(c.literals), c.cost}
	for i, l := range c.literals {
		test, ok := l.test.(comparison)
		if !ok || l.truth != yes || test.isOrder || test.b.constant == missing || c.isNominal(test.a) {
			continue
		}
		allowed := []value{test.b.constant}
		among := func(constants []value) literal {
			return literal{&atom{test: alternatives{test.a, constants}, slots: l.slots, costs: l.costs}, yes}
		}
		for _, constant := range c.constantsOf(test.a) {
			other := c.values.of(constant)
			if wide.literals[i] = among([]value{other}); other != test.b.constant && wide.isNeverMet(states) {
				allowed = append(allowed, other)
			}
		}
		if wide.literals[i] = l; len(allowed) > 1 {
			wide.literals[i] = among(allowed)
		}
	}
	return wide
}
