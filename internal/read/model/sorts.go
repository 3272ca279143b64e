package model

import (
	"slices"

	"reprove/rewrite/term"
)

// OpenSorts returns the sorts that stand for any non-empty set: those of parameters, and those that
// neither a membership nor a constructor gives a term. A sort that is built from open ones is not open.
func OpenSorts(m *term.Module) map[*term.Sort]bool {
	unbuilt := func(sort *term.Sort) bool { return sort.Parameter || m.Constructors(sort) == nil }
	built := inhabited(m, unbuilt)
	open := map[*term.Sort]bool{}
	for _, kind := range m.Kinds {
		for _, sort := range kind.Sorts[1:] {
			open[sort] = sort.Parameter || sort.Open || (unbuilt(sort) || !built[sort]) && !HasMemberships(m, sort)
		}
	}
	return open
}

// HasValues returns the sorts that have values, or may have by a membership, where only parameters stand for any set.
func HasValues(m *term.Module) map[*term.Sort]bool {
	return inhabited(m, func(sort *term.Sort) bool { return sort.Parameter || HasMemberships(m, sort) })
}

// HasMemberships reports whether a membership puts terms in a sort.
func HasMemberships(m *term.Module, sort *term.Sort) bool {
	return slices.ContainsFunc(m.Memberships, func(mb *term.Statement) bool { return mb.Sort.Leq(sort) })
}

// inhabited returns the sorts that have constructor terms, if those that are given have.
func inhabited(m *term.Module, given func(*term.Sort) bool) map[*term.Sort]bool {
	var waiting []term.Decl
	for _, f := range m.Symbols {
		if m.IsConstructor(f) {
			waiting = append(waiting, f.Decls...)
		}
	}
	for _, kind := range m.Kinds {
		for _, sort := range kind.Sorts {
			if given(sort) {
				waiting = append(waiting, term.Decl{Result: sort})
			}
		}
	}
	found := map[*term.Sort]bool{}
	for before := -1; before != len(waiting); {
		before = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(d term.Decl) bool {
			if slices.ContainsFunc(d.Args, func(arg *term.Sort) bool { return !found[arg] }) {
				return false
			}
			for _, super := range d.Result.Kind.Sorts {
				if d.Result.Leq(super) {
					found[super] = true
				}
			}
			return true
		})
	}
	return found
}

// PartSorts returns the sorts of the variables, and of all that their values are built from.
func PartSorts(m *term.Module, vars []*term.Term) (sorts []*term.Sort) {
	seen := map[*term.Sort]bool{}
	add := func(sort *term.Sort) {
		if !seen[sort] {
			seen[sort] = true
			sorts = append(sorts, sort)
		}
	}
	for _, v := range vars {
		add(v.Sort())
	}
	for i := 0; i < len(sorts); i++ {
		for _, f := range m.Constructors(sorts[i]) {
			for _, d := range f.Decls {
				for _, arg := range d.Args {
					if d.Result.Leq(sorts[i]) && f.Special == "" {
						add(arg)
					}
				}
			}
		}
	}
	return sorts
}
