package checker

import "slices"

// Transitivity (; equations) joins equations, each of which starts where the one before ends.
var Transitivity = newRule("transitivity", func(_ *Table, _ []*Term, premises []*Fact) *Fact {
	start, end := premises[0].sides()
	for _, premise := range premises[1:] {
		from, to := premise.sides()
		require(from == end, "two equations do not meet")
		end = to
	}
	return equation(start, end)
})

// Symmetry (; equation) turns an equation round.
var Symmetry = newRule("symmetry", func(_ *Table, _ []*Term, premises []*Fact) *Fact {
	from, to := premises[0].sides()
	return equation(to, from)
})

// Congruence (term; equations) rewrites the arguments of a term that are the left sides of the equations.
var Congruence = newRule("congruence", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	t := terms[0]
	if len(premises) == 0 {
		return equation(t, t)
	}
	args := slices.Clone(t.Args())
	for _, premise := range premises {
		from, to := premise.sides()
		for i, arg := range t.Args() {
			if arg == from {
				args[i] = to
			}
		}
	}
	return equation(t, tb.Make(t.head, args...))
})

// State (; equation) makes a clause of an equation.
var State = newRule("state", func(tb *Table, _ []*Term, premises []*Fact) *Fact {
	return clause(tb.Equal(premises[0].sides()))
})

// Orient (left, right; clause) makes an equation of a clause that says that its sides are equal.
var Orient = newRule("orient", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	require(premises[0].establishes(tb.Equal(terms[0], terms[1])), "a clause does not equate the terms")
	return equation(terms[0], terms[1])
})

// ReplaceEquals (term, some subterms, their images) says that the term stays the same, if each equals its image.
var ReplaceEquals = newRule("replace", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	t, from, to := terms[0], terms[1].Args(), terms[2].Args()
	return tb.equalIf(from, to, t, tb.ReplaceOutside(t, from, to))
})

// ReplaceArguments (term, arguments) says that the term stays the same with other arguments, if they equal its own.
var ReplaceArguments = newRule("arguments", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	t, args := terms[0], terms[1].Args()
	require(len(args) == len(t.Args()), "a term gets another number of arguments")
	return tb.equalIf(t.Args(), args, t, tb.Make(t.head, args...))
})

func (tb *Table) equalIf(from, to []*Term, a, b *Term) *Fact {
	formulas := make([]*Term, 0, len(from)+1)
	for i := range from {
		formulas = append(formulas, tb.Not(tb.Equal(from[i], to[i])))
	}
	return clause(append(formulas, tb.Equal(a, b))...)
}

// Lift (term, number) moves the choice that is one of its arguments to the top.
var Lift = newRule("lift", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	t, choice := terms[0], terms[0].Arg(small(terms[1]))
	require(choice.head.Form == If, "an argument is no choice")
	with := func(branch *Term) *Term {
		args := slices.Clone(t.args)
		args[small(terms[1])] = branch
		return tb.Make(t.head, args...)
	}
	return equation(t, tb.If(choice.args[0], with(choice.args[1]), with(choice.args[2])))
})

// classes is a union-find structure on terms.
type classes map[*Term]*Term

func (c classes) find(t *Term) *Term {
	for c[t] != nil {
		if above := c[c[t]]; above != nil {
			c[t] = above // so that the next search is shorter
		}
		t = c[t]
	}
	return t
}

func (c classes) same(a, b *Term) bool { return c.find(a) == c.find(b) }

func (c classes) join(a, b *Term) {
	if !c.same(a, b) {
		c[c.find(a)] = c.find(b)
	}
}

// Equalities (formulas, pairs of terms...) gives the clause of the formulas. If they were all false, some terms would
// be equal, and each pair adds to those. It is a term and a tuple of equal arguments to put in place of its own; or two
// equal terms with one free constructor, whose arguments are then equal; or at last two that cannot be equal.
var Equalities = newRule("equalities", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	conclusion := clause(terms[0].Args()...)
	known := classes{}
	for _, formula := range conclusion.clause {
		known.join(formula, tb.False)
		known.join(tb.Not(formula), tb.True)
		if atom, positive := formula.Atom(); !positive && atom.head.Form == Equal {
			known.join(atom.args[0], atom.args[1])
		}
	}
	for pair := range slices.Chunk(terms[1:], 2) {
		a, b := pair[0], pair[1]
		if b.head.Form == Tuple {
			require(slices.EqualFunc(a.Args(), b.args, known.same), "some arguments are not known to be equal")
			known.join(a, tb.Make(a.head, b.args...))
			continue
		}
		require(known.same(a, b), "two terms are not known to be equal")
		if shareFreeOp(a, b) {
			for i := range a.args {
				known.join(a.args[i], b.args[i])
			}
		} else if tb.Equal(a, b) == tb.False {
			return conclusion
		}
	}
	panic(Refusal("some equalities end in no clash"))
})
