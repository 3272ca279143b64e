package unify

import (
	"slices"

	"reprove/rewrite/term"
)

// A column is one distinct argument of a multiset equation.
type column struct {
	term   *term.Term
	weight int  // its copies on the left less those on the right
	rigid  bool // it stands for exactly one element
}

// A share says how many copies of one part each column holds, so that both sides hold as many.
type share []int

// A multisetEquation is solved by a set of shares that gives each rigid column one part.
type multisetEquation struct {
	*search
	f       *term.Symbol
	columns []column
	shares  []share
}

// multiset solves left = right, which are arguments of the assoc and comm operator f.
func (u *search) multiset(b branch, f *term.Symbol, left, right []*term.Term) {
	e := multisetEquation{search: u, f: f}
	e.add(left, 1)
	e.add(right, -1)
	e.columns = slices.DeleteFunc(e.columns, func(c column) bool { return c.weight == 0 })
	e.findShares()
	e.coverRigid(b, nil)
}

func (e *multisetEquation) add(args []*term.Term, weight int) {
	for _, arg := range args {
		if i := slices.IndexFunc(e.columns, func(c column) bool { return term.Equal(c.term, arg) }); i >= 0 {
			e.columns[i].weight += weight
		} else {
			e.columns = append(e.columns, column{arg, weight, !flexible(e.f, arg)})
		}
	}
}

// findShares finds the minimal solutions of the Diophantine equation, smallest first. A candidate
// grows on the side that holds too little (Clausen and Fortenbacher, 1989).
func (e *multisetEquation) findShares() {
	for level := []share{make(share, len(e.columns))}; len(level) > 0; {
		var next []share
		for _, s := range level {
			surplus := e.surplus(s)
			for i, c := range e.columns {
				if (c.weight > 0) == (surplus > 0) || !e.mayJoin(s, i) || !e.spend() {
					continue
				}
				grown := slices.Clone(s)
				grown[i]++
				switch {
				case slices.ContainsFunc(e.shares, grown.includes) || slices.ContainsFunc(next, grown.includes):
				case surplus+c.weight == 0:
					e.shares = append(e.shares, grown)
				default:
					next = append(next, grown)
				}
			}
		}
		level = next
	}
}

func (e *multisetEquation) surplus(s share) (total int) {
	for i, copies := range s {
		total += copies * e.columns[i].weight
	}
	return total
}

func (s share) includes(t share) bool {
	return slices.EqualFunc(s, t, func(a, b int) bool { return a >= b })
}

// mayJoin reports whether column i can take one more copy of the part that s shares out.
func (e *multisetEquation) mayJoin(s share, i int) bool {
	t := e.columns[i].term
	for j, c := range e.columns {
		if s[j] > 0 && c.rigid && e.columns[i].rigid && (i == j || clash(t, c.term)) {
			return false
		}
	}
	return true
}

// clash reports whether two different terms plainly have no unifier.
func clash(s, t *term.Term) bool {
	stable := func(t *term.Term) bool { return !t.IsVar() && t.Symbol().Identity == nil && !t.Symbol().Idem }
	return s.IsGround() && t.IsGround() || stable(s) && stable(t) && s.Symbol() != t.Symbol()
}

func (e *multisetEquation) rigidColumn(s share) int {
	for i, c := range e.columns {
		if c.rigid && s[i] > 0 {
			return i
		}
	}
	return -1
}

func fills(chosen []share, i int) bool {
	return slices.ContainsFunc(chosen, func(s share) bool { return s[i] > 0 })
}

// coverRigid chooses one share for each rigid column.
func (e *multisetEquation) coverRigid(b branch, chosen []share) {
	for i, c := range e.columns {
		if !c.rigid || fills(chosen, i) {
			continue
		}
		for _, s := range e.shares {
			if s[i] > 0 && !e.refills(chosen, s) && e.spend() {
				e.coverRigid(b, append(chosen, s))
			}
		}
		return
	}
	e.coverFlexible(b, chosen, e.shares)
}

func (e *multisetEquation) refills(chosen []share, s share) bool {
	for i, c := range e.columns {
		if c.rigid && s[i] > 0 && fills(chosen, i) {
			return true
		}
	}
	return false
}

// coverFlexible chooses among the shares that have no rigid column. With an identity it takes them
// all, since a part that is not wanted can be empty.
func (e *multisetEquation) coverFlexible(b branch, chosen, open []share) {
	switch {
	case !e.spend():
	case len(open) == 0:
		e.assign(b, chosen)
	case e.rigidColumn(open[0]) >= 0:
		e.coverFlexible(b, chosen, open[1:])
	default:
		if e.coverFlexible(b, append(chosen, open[0]), open[1:]); !hasUnit(e.f) {
			e.coverFlexible(b, chosen, open[1:])
		}
	}
}

// assign equates each column with the parts that the chosen shares give it.
func (e *multisetEquation) assign(b branch, chosen []share) {
	held := make([][]*term.Term, len(e.columns))
	for _, s := range chosen {
		part := e.names.Fresh(e.f.Range.Top())
		if i := e.rigidColumn(s); i >= 0 {
			part = e.columns[i].term
		}
		for i, copies := range s {
			held[i] = append(held[i], slices.Repeat([]*term.Term{part}, copies)...)
		}
	}
	for i, c := range slices.Backward(e.columns) {
		if len(held[i]) == 0 && !hasUnit(e.f) {
			return
		}
		b = b.equate(c.term, term.App(e.f, held[i]...))
	}
	e.solve(b)
}
