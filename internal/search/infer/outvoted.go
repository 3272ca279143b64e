package infer

import (
	"cmp"
	"slices"
)

// outvoted returns the lemmas that once some element is there, no quorum can form for another value, or for another
// value in an earlier round. They are the heart of a proof of consensus, and a search would come to them only after many
// weaker ones. Where one element is made from another, the lemma about the other is enough.
func (g *guesser) outvoted() (cubes []*cube) {
	for _, f := range g.functions {
		var found []*cube
		for _, t := range g.tables {
			if f.quorum != nil && (t.kind == members || t.kind == choice) && len(t.own()) > 1 {
				found = append(found, g.outvotedBy(f, t)...)
			}
		}
		for _, c := range found {
			if !slices.ContainsFunc(found, func(other *cube) bool { return other.precedes(c) && !c.precedes(other) }) {
				cubes = append(cubes, c)
			}
		}
	}
	return cubes
}

// outvotedBy returns the most general ways in which a row of a table rules a quorum out.
func (g *guesser) outvotedBy(f *function, t *table) (cubes []*cube) {
	slots := g.lineage(t)
	rows := len(slots)
	for _, p := range f.params {
		isOwn := func(d *table) bool { return d.kind == domain && g.takes(p, d.parts[0]) }
		if at := slices.IndexFunc(g.tables, isOwn); at >= 0 && !g.displaces(p, g.tables[at].parts[0]) {
			slots = append(slots, slot{table: g.tables[at]})
		}
	}
	if len(slots) == rows || len(slots) > maxSlots {
		return nil
	}
	sig := g.newSignature(slots)
	var free []*expr // the values and rounds that the quorum is for
	candidates := slices.DeleteFunc(slices.Clone(sig.exprs), func(e *expr) bool {
		if e.slot() >= rows && e.column == slots[e.slot()].table.parts[0] {
			free = append(free, e)
			return false
		}
		return !e.isGlobal() || e.column == nil || e.column.function != nil
	})
	calls := applications(g.schema, f, candidates, func(args []*expr) bool { return slotsOf(args)>>rows == 1<<len(free)-1 })
	if len(calls) == 0 {
		return nil
	}
	possible := literal{&atom{test: predicate{f, calls[0]}, slots: slotsOf(calls[0])}, yes}
	for _, literals := range sig.contrasts(free, rows) {
		c := &cube{sig, append(slices.Clip(literals), possible), costOfQuorum + sig.cost}
		isWeaker := func(known *cube) bool {
			return all(known.literals, func(l literal) bool { return slices.Contains(c.literals, l) })
		}
		if len(literals) > 0 && !slices.ContainsFunc(cubes, isWeaker) && (&cube{sig, literals, 0}).find(g.states) != nil && c.find(g.states) == nil {
			cubes = append(cubes, c)
		}
	}
	return cubes
}

// contrasts returns the ways to say that some of the free values differ from a field of the first rows, or are below
// it. Those that say least come first.
func (sig *signature) contrasts(free []*expr, rows int) [][]literal {
	choices := [][]literal{nil}
	for _, x := range free {
		known := choices
		for _, field := range sig.exprs {
			if field.isGlobal() || field.slot() >= rows || field.column == nil || field.column.function != nil || !field.isData() || field.class != x.class {
				continue
			}
			same := comparison{a: field, b: x, isOrder: x.class.Ordered && sig.isNumber(x.sort)}
			contrast := literal{&atom{test: same, slots: field.slots | x.slots}, no}
			for _, others := range known {
				choices = append(choices, append(slices.Clip(others), contrast))
			}
		}
	}
	slices.SortStableFunc(choices, func(a, b []literal) int { return cmp.Compare(len(a), len(b)) })
	return choices
}

// precedes reports whether rules pass a field that one cube compares on to a field that another does.
func (c *cube) precedes(other *cube) bool {
	fieldsOf := func(c *cube) (places []place) {
		for _, l := range c.literals {
			if test, ok := l.test.(comparison); ok {
				places = append(places, test.a.at())
			}
		}
		return places
	}
	reached := fieldsOf(c)
	for i := 0; i < len(reached); i++ {
		for copied := range c.copies {
			if copied[0] == reached[i] && !slices.Contains(reached, copied[1]) {
				reached = append(reached, copied[1])
			}
		}
	}
	return slices.ContainsFunc(fieldsOf(other), func(at place) bool { return slices.Contains(reached, at) })
}

func (c *cube) deniesQuorum() bool {
	return slices.ContainsFunc(c.literals, func(l literal) bool {
		test, ok := l.test.(predicate)
		return ok && test.function.quorum != nil
	})
}
