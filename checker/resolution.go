package checker

import "slices"

// Resolve (formulas; clauses) gives the clause of the formulas. If they were all false, then each of the clauses in
// turn would have at most one formula left that can be true, and the last would have none.
var Resolve = newRule("resolve", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	conclusion := clause(terms...)
	tb.clearMarks()
	tb.mark(tb.True)
	tb.markNegation(tb.False)
	for _, formula := range terms {
		if tb.marked(formula) {
			return conclusion
		}
		tb.markNegation(formula)
	}
	for _, premise := range premises {
		var left *Term
		for _, formula := range premise.formulas() {
			if !tb.refuted(formula) {
				require(left == nil || left == formula, "a clause of a resolution has two formulas left")
				left = formula
			}
		}
		if left == nil {
			return conclusion
		}
		tb.mark(left)
	}
	panic(Refusal("a resolution ends in no contradiction"))
})

// Connective (formula, number) gives one of the clauses that define a conjunction or an equivalence.
// A conjunction implies its part of that number, and one past its parts, they imply it.
var Connective = newRule("connective", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	t, i := terms[0], small(terms[1])
	if t.head.Form == And || t.head.Form == All {
		if i == len(t.args) {
			return clause(append(mapped(t.args, tb.Not), t)...)
		}
		return clause(tb.Not(t), t.args[i])
	}
	require(t.head.Form == Equal && areOnly(Booleans, t.args...), "a formula is no connective")
	a, b := t.args[0], t.args[1]
	return clause([][]*Term{
		{tb.Not(t), tb.Not(a), b}, {tb.Not(t), a, tb.Not(b)}, {t, a, b}, {t, tb.Not(a), tb.Not(b)},
	}[i]...)
})

// InContext (conjunction) puts true in place of each conjunct where it occurs inside another.
var InContext = newLaw("in-context", func(tb *Table, t *Term) *Term {
	require(t.IsOnly(Booleans), "a context is no formula")
	var atoms, values []*Term
	for _, conjunct := range t.Conjuncts() {
		atom, positive := conjunct.Atom()
		atoms, values = append(atoms, atom), append(values, tb.Bool(positive))
	}
	return tb.And(mapped(t.Conjuncts(), func(conjunct *Term) *Term {
		atom, positive := conjunct.Atom()
		if args := atom.Args(); len(args) > 0 {
			atom = tb.build(atom.head, mapped(args, func(arg *Term) *Term { return tb.Replace(arg, atoms, values) }))
		}
		return tb.Equal(atom, tb.Bool(positive))
	})...)
})

// Transport (; clause, equation) puts the right side of an equation in place of a formula of the clause that is its
// left side, or the negation of that.
var Transport = newRule("transport", func(tb *Table, _ []*Term, premises []*Fact) *Fact {
	from, to := premises[1].sides()
	formulas := slices.Clone(premises[0].formulas())
	for i, formula := range formulas {
		if formula == from {
			formulas[i] = tb.formula(to)
		} else if atom, positive := formula.Atom(); !positive && atom == from {
			formulas[i] = tb.Not(to)
		}
	}
	return clause(formulas...)
})

// Imply (; equation) says that the left side of an equation between formulas implies the right.
var Imply = newRule("imply", func(tb *Table, _ []*Term, premises []*Fact) *Fact {
	from, to := premises[0].sides()
	return clause(tb.Not(from), tb.formula(to))
})
