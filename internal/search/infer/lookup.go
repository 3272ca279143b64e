package infer

import (
	"slices"

	"reprove/rewrite/term"
)

// A lookup asks for the rows of a table that meet some conditions. As a test, it says that there is one.
type lookup struct {
	table   *table
	scope   int // the slot that the rows lie within, or -1 for any row of their parent table
	filters []filter
	summand *column // of a total; without it, the rows are counted
}

// A filter compares a column with an expr of the signature.
type filter struct {
	column   *column
	relation relation
	with     *expr
}

type relation uint8

const (
	equals relation = iota
	differs
	atMost
	atLeast
	below
	above
)

func (vs *values) relates(a value, r relation, b value) truth {
	switch r {
	case equals:
		return vs.equal(a, b)
	case differs:
		return vs.equal(a, b).opposite()
	case atMost, below:
		return vs.compare(a, b, true, int64(truthOf(r == below)&yes))
	}
	return vs.compare(b, a, true, int64(truthOf(r == above)&yes))
}

// maxFilters bounds the conditions of a lookup.
const maxFilters = 4

// rows calls found with each row that may meet a lookup, and whether it surely does, until that returns false.
func (sig *signature) rows(f *frame, l *lookup, found func(*row, truth) bool) {
	var operands [maxFilters]value
	for i, filter := range l.filters {
		operands[i] = sig.value(f, filter.with)
	}
	rows := f.rows[l.table.id]
next:
	for i := range rows {
		r, meets := &rows[i], yes
		if l.scope >= 0 && r.parent != f.at[l.scope] {
			continue
		}
		for j, filter := range l.filters {
			switch sig.values.relates(r.values[filter.column.index], filter.relation, operands[j]) {
			case no:
				continue next
			case maybe:
				meets = maybe
			}
		}
		if !found(r, meets) {
			return
		}
	}
}

func (l *lookup) holds(sig *signature, f *frame) truth {
	result := no
	sig.rows(f, l, func(_ *row, meets truth) bool {
		result = meets
		return meets != yes
	})
	return result
}

func (sig *signature) total(f *frame, l *lookup) (total int64, known bool) {
	known = true
	sig.rows(f, l, func(r *row, meets truth) bool {
		share := facts{number: 1, isNumber: true}
		if l.summand != nil {
			share = sig.values.facts[r.values[l.summand.index]]
		}
		total, known = total+share.number, meets == yes && share.isNumber
		return known
	})
	return total, known
}

func (l *lookup) exprs() (exprs []*expr) {
	for _, filter := range l.filters {
		exprs = append(exprs, filter.with)
	}
	return append(exprs, &expr{slots: 1 << max(l.scope, 0)})
}

// absence says that a lookup finds no row.
func (l *lookup) absence() literal { return literal{&atom{test: l, slots: slotsOf(l.exprs())}, no} }

// scopes returns a lookup with no conditions for each place where the rows of a table can be asked for.
func (sig *signature) scopes(t *table) (lookups []*lookup) {
	if t.holder == nil || t.kind != choice && !sig.canTally(term.Has, t.holder.sort) {
		return nil
	}
	for i, sl := range sig.slots {
		if sl.table == t.parent {
			lookups = append(lookups, &lookup{table: t, scope: i})
		}
	}
	if t.depth() == 2 && t.parent.kind != domain && t.parent.key == nil && t.holder.function == nil && len(sig.scopes(t.parent)) > 0 {
		lookups = append(lookups, &lookup{table: t, scope: -1})
	}
	return lookups
}

// filters returns the conditions that can be put on a column.
func (sig *signature) filters(c *column) (filters []filter) {
	if !c.isData() || c.function != nil {
		return nil
	}
	constants := sig.constantsOf(c)
	for _, e := range sig.exprs {
		if !e.isData() || !sig.areAlike(c, e) || !sig.isNominal(c) && len(constants) > 2 {
			continue
		}
		isName := sig.costOfRanking(&expr{class: c.class, column: c}, e) > 0
		if isName && sig.isMeasure(e) {
			continue
		}
		filters = append(filters, filter{c, equals, e})
		if sig.isNumber(c.sort) && c.class.Ordered && !isName {
			filters = append(filters, filter{c, atMost, e}, filter{c, atLeast, e}, filter{c, below, e}, filter{c, above, e})
		} else if sig.isNominal(c) {
			filters = append(filters, filter{c, differs, e})
		}
	}
	for _, constant := range constants {
		filters = append(filters, filter{c, equals, sig.constantExpr(constant)})
		if len(constants) > 2 || sig.isNominal(c) {
			filters = append(filters, filter{c, differs, sig.constantExpr(constant)})
		}
	}
	return filters
}

// maxLookups bounds the lookups in one table for a signature of one row. More rows get fewer.
const maxLookups = 900

// addLookups adds the lookups with few conditions first. Each has at most one that is no equality.
func (sig *signature) addLookups() {
	for _, t := range sig.tables {
		for _, plain := range sig.scopes(t) {
			columns := t.own()
			if plain.scope < 0 {
				columns = t.columns
			}
			var filters []filter
			for _, c := range columns {
				filters = append(filters, sig.filters(c)...)
			}
			level, budget := []*lookup{plain}, maxLookups/max(len(sig.slots)-2, 1)
			for len(level) > 0 && len(level) <= budget {
				for _, l := range level {
					sig.addLookup(l)
				}
				budget -= len(level)
				level = narrower(level, filters, budget)
			}
		}
	}
}

// addMemberships adds the lookups that ask whether a set of names holds one.
func (sig *signature) addMemberships() {
	for _, t := range sig.tables {
		for _, plain := range sig.scopes(t) {
			for _, f := range sig.filters(t.parts[0]) {
				if l := (&lookup{table: t, scope: plain.scope, filters: []filter{f}}); l.isMembership() {
					sig.add(local, l, l.exprs(), costOfTest+costOfFilter, costOfTest+costOfFilter)
				}
			}
		}
	}
}

func (sig *signature) addLookup(l *lookup) {
	extra := 0
	for _, filter := range l.filters {
		extra += costOfFilter
		if filter.relation != equals {
			extra += costOfFilter
		}
	}
	if l.isMembership() {
		return
	}
	if l.scope < 0 {
		extra += 4
	}
	presence, absence := costOfPresence+costOfTest*len(l.filters)+extra, costOfAbsence+extra
	switch {
	case l.scope < 0:
		presence += sig.costOfRow(l.table)
	case !slices.ContainsFunc(sig.slots, func(sl slot) bool { return sl.table == l.table }):
		presence = barred // a row says that more plainly
	default:
		absence += costOfTest // where each element asks for another of its own kind, the solver's models have no end
	}
	// That an element comes with some other, no matter which, is seldom the reason for anything.
	if len(sig.slots) > 1 && l.scope <= 0 && !l.isKeyed() {
		absence += costOfAside
	}
	sig.add(global, l, l.exprs(), presence, absence)
}

// isMembership reports whether a lookup asks if a set of names holds one of them.
func (l *lookup) isMembership() bool {
	return len(l.filters) == 1 && l.filters[0].relation == equals && l.filters[0].column == l.table.parts[0] && l.scope >= 0
}

// isKeyed reports whether a lookup asks for something that has a field in common with a row or with the state.
func (l *lookup) isKeyed() bool {
	return slices.ContainsFunc(l.filters, func(f filter) bool { return f.relation == equals && f.with.slots > 0 })
}

// narrower returns the lookups with one more condition. If those are too many, it returns the ones of equalities alone.
func narrower(level []*lookup, filters []filter, budget int) (next []*lookup) {
	isLoose := func(f filter) bool { return f.relation != equals }
	for _, l := range level {
		for _, f := range filters {
			isLater := len(l.filters) == 0 || f.column.index > l.filters[len(l.filters)-1].column.index
			if isLater && len(l.filters) < maxFilters && (!isLoose(f) || !slices.ContainsFunc(l.filters, isLoose)) {
				next = append(next, &lookup{table: l.table, scope: l.scope, filters: append(slices.Clip(l.filters), f)})
			}
		}
	}
	if len(next) > budget {
		next = slices.DeleteFunc(next, func(l *lookup) bool { return slices.ContainsFunc(l.filters, isLoose) })
	}
	return next
}
