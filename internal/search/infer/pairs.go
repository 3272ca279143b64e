package infer

import "slices"

// pairs returns all the strongest lemmas of the plainest kind that the sample bears out: that the fields of one element
// compare in some way, or those of two elements that have a name in common. This is DuoAI's way, from the sample
// forward. Such lemmas cost a solver little, and a counterexample to a harder one would show only one of them.
func (g *guesser) pairs() (cubes []*cube) {
	tables := slices.DeleteFunc(slices.Clone(g.tables), func(t *table) bool {
		return t.holder == nil || t.holder.function != nil || g.isSetOfData(t.holder) && t.parts[0].isData()
	})
	for i, t := range tables {
		slots := g.lineage(t)
		sig := g.newSignature(slots)
		cubes = append(cubes, sig.strongest(nil, sig.plainLiterals(1<<(len(slots)-1)), g.states)...)
		for _, other := range tables[:i+1] {
			if other.parent == g.root && t.depth() <= 2 {
				cubes = append(cubes, g.newSignature(append(slices.Clip(slots), slot{table: other})).joined(g.states)...)
			}
		}
	}
	return cubes
}

// plainLiterals returns those that compare fields or ask for a member of a set, and that speak of all of some rows.
// Of those about two fields, the ones that are most often true come first.
func (sig *signature) plainLiterals(rows uint8) (literals []literal) {
	for _, a := range sig.tier(local) {
		if a.slots&rows != rows || a.isAlone && rows&(rows-1) != 0 {
			continue
		}
		switch test := a.test.(type) {
		case comparison:
			if test.offset != 0 || test.a.join != nil || test.a.cost+test.b.cost > 0 || test.b.constant != missing && test.isOrder {
				continue
			}
		case *lookup:
		default:
			continue
		}
		for _, l := range []literal{{a, yes}, {a, no}} {
			if l.cost() <= costOfTest+costOfCall {
				literals = append(literals, l)
			}
		}
	}
	slices.SortStableFunc(literals, func(a, b literal) int { return a.narrowness() - b.narrowness() })
	return literals
}

// narrowness is 0 for a literal that two of the three ways meet in which numbers can compare, and otherwise 1.
func (l literal) narrowness() int {
	if test, ok := l.test.(comparison); ok && test.isOrder == (l.truth == yes) {
		return 0
	}
	return 1
}

// isJoin reports whether a literal says that two rows have a name in common.
func (l literal) isJoin() bool {
	test, ok := l.test.(comparison)
	return l.truth == yes && (!ok || !test.isOrder)
}

func (l literal) comparesSame(other literal) bool {
	a, isComparison := l.test.(comparison)
	b, _ := other.test.(comparison)
	return l.atom == other.atom || isComparison && (a.a == b.a && a.b == b.b || a.a == b.b && a.b == b.a)
}

// joined returns the lemmas about the last two rows, where those have a name in common.
func (sig *signature) joined(states []*snapshot) (cubes []*cube) {
	literals := sig.plainLiterals(3 << (len(sig.slots) - 2))
	for _, join := range literals {
		if !join.isJoin() || sig.joinsByState(join) {
			continue
		}
		if c := (&cube{sig, []literal{join}, sig.cost + join.cost()}); c.isNeverMet(states) {
			cubes = append(cubes, c)
			continue
		}
		others := slices.DeleteFunc(slices.Clone(literals), func(l literal) bool {
			return l.comparesSame(join) || (&cube{sig, []literal{l.across(join)}, 0}).isNeverMet(states)
		})
		cubes = append(cubes, sig.strongest([]literal{join}, others, states)...)
	}
	return cubes
}

// across returns a comparison with the one side of a join in place of the other, which makes it one about a single row.
func (l literal) across(join literal) literal {
	test, isComparison := l.test.(comparison)
	same, isEquality := join.test.(comparison)
	if !isComparison || !isEquality {
		return l
	}
	for _, side := range []**expr{&test.a, &test.b} {
		switch *side {
		case same.a:
			*side = same.b
		case same.b:
			*side = same.a
		}
	}
	return literal{&atom{test: test, slots: test.a.slots | test.b.slots}, l.truth}
}

// joinsByState reports whether a literal compares an expr that is one of a few cases, and so no name.
func (sig *signature) joinsByState(l literal) bool {
	test, ok := l.test.(comparison)
	return ok && !sig.isNominal(test.a)
}

// strongest returns a cube for each option that no state meets together with some literals, unless another says more.
func (sig *signature) strongest(given, options []literal, states []*snapshot) (cubes []*cube) {
	var found []literal
	for _, l := range options {
		c := (&cube{sig, given, sig.cost + costOfTest*(1+len(given))}).with(l)
		if !slices.ContainsFunc(found, l.comparesSame) && c.isNeverMet(states) && !c.hasIdleRow(states) {
			found, cubes = append(found, l), append(cubes, c)
		}
	}
	return cubes
}
