package checker

import "slices"

// Length returns the number of elements of m.
func (tb *Table) Length(f *Op, m *Term) *Term {
	if tb.length == nil {
		tb.length = tb.Lambda([]*Term{tb.Var(0, Type{})}, tb.Int(1))
	}
	return tb.Make(Head{Form: Fold, Op: f.ID}, tb.length, m)
}

// Multiplicity returns the number of copies of x in m.
func (tb *Table) Multiplicity(f *Op, x, m *Term) *Term {
	if tb.multiplicity == nil {
		a, b := tb.Var(0, Type{}), tb.Var(1, Type{})
		tb.multiplicity = tb.Lambda([]*Term{a, b}, tb.If(tb.Equal(a, b), tb.Int(1), tb.Int(0)))
	}
	return tb.Make(Head{Form: Fold, Op: f.ID}, tb.multiplicity, x, m)
}

// Source returns the collection that a Fold goes through.
func (t *Term) Source() *Term {
	require(t.head.Form == Fold, "a term is no fold")
	return t.args[len(t.args)-1]
}

// Weigh returns what a Fold makes of one element.
func (tb *Table) Weigh(fold, x *Term) *Term {
	weight := tb.Apply(fold.args[0], append(slices.Clone(fold.args[1:len(fold.args)-1]), x)...)
	if fold.head.Into == 0 {
		return tb.number(weight)
	}
	return weight
}

// Over returns the same Fold over another collection.
func (tb *Table) Over(fold, source *Term) *Term {
	return tb.Make(fold.head, append(without(fold.args, len(fold.args)-1), source)...)
}

// combine joins results as a Fold does.
func (tb *Table) combine(fold *Term, results ...*Term) *Term {
	switch {
	case fold.head.Into == 0:
		return tb.Add(results...)
	case fold.head.N == 1:
		return tb.Call(tb.ops[fold.head.Into], results...)
	}
	return tb.Construct(tb.ops[fold.head.Into], results...)
}

// FoldOver (fold) gives its value on a collection of a known form.
var FoldOver = newLaw("fold", func(tb *Table, t *Term) *Term {
	m, f, zero := t.Source(), t.Op(), tb.Int(0)
	isSum, weight, x := t.head.Into == 0, t.args[0].body(), tb.fresh(tb.ElementOf(f, m))
	switch {
	case m == tb.Empty(f) || weight == tb.combine(t):
		return tb.combine(t)
	case tb.IsElement(f, m):
		return tb.combine(t, tb.Weigh(t, m))
	case hasOnTop(f, m):
		return tb.combine(t, mapped(m.args, func(part *Term) *Term { return tb.Over(t, part) })...)
	case isSum && t != tb.Length(f, m) && !tb.Weigh(t, x).Mentions(x):
		return tb.Mul(tb.Weigh(t, x), tb.Length(f, m))
	case isSum && m.head == Head{Form: Minus, Op: f.ID} && tb.IsElement(f, m.args[1]):
		whole, x := m.args[0], m.args[1]
		return tb.Sub(tb.Over(t, whole), tb.If(tb.Has(f, 1, x, whole), tb.Weigh(t, x), zero))
	case m.head.Form == Fold && m.head.Into == f.ID && (m.head.N == 0 || tb.isFilter(m)):
		return tb.compose(t, m)
	case t != tb.Length(f, m):
		return nil
	case m.head.Form == Range && f == tb.integerBags:
		return tb.If(tb.Less(m.args[0], m.args[1]), tb.Sub(m.args[1], m.args[0]), zero)
	}
	return tb.lengthOfSegment(f, m)
})

// isFilter reports whether a fold only leaves out elements of a value, so that it has nothing to merge.
func (tb *Table) isFilter(fold *Term) bool {
	x := tb.fresh(tb.ElementOf(fold.Op(), fold.Source()))
	var keeps func(weight *Term) bool
	keeps = func(weight *Term) bool {
		tb.spend(1)
		return weight == x || weight == tb.combine(fold) || weight.head.Form == If && every(weight.args[1:], keeps)
	}
	return fold.head.Op == fold.head.Into && fold.Source().typ.Value && keeps(tb.Weigh(fold, x))
}

// compose returns a fold over the result of another as one fold.
func (tb *Table) compose(outer, inner *Term) *Term {
	outerParams, innerParams := outer.args[1:len(outer.args)-1], inner.args[1:len(inner.args)-1]
	fresh := func(param *Term) *Term { return tb.fresh(param.typ) }
	outerVars, innerVars := mapped(outerParams, fresh), mapped(innerParams, fresh)
	x := tb.fresh(tb.ElementOf(inner.Op(), inner.Source()))
	part := tb.Apply(inner.args[0], append(slices.Clip(innerVars), x)...)
	body := tb.Make(outer.head, slices.Concat(outer.args[:1], outerVars, []*Term{part})...)
	h := outer.head
	h.Op = inner.head.Op
	lambda := tb.Lambda(slices.Concat(outerVars, innerVars, []*Term{x}), body)
	return tb.Make(h, slices.Concat([]*Term{lambda}, outerParams, innerParams, []*Term{inner.Source()})...)
}

// Pick (sum, variable, term) gives the value of a sum in which no element but that term adds anything.
var Pick = newRule("pick", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	fold, x, picked := terms[0], terms[1], terms[2]
	tb.requireAnyElement(x, fold)
	others := tb.Replace(tb.Weigh(fold, x), []*Term{tb.Equal(x, picked)}, []*Term{tb.False})
	if fold.head.Into != 0 || picked.Mentions(x) || others != tb.Int(0) {
		return nil
	}
	return equation(fold, tb.Mul(tb.Multiplicity(fold.Op(), picked, fold.Source()), tb.Weigh(fold, picked)))
})

func (tb *Table) requireAnyElement(x, fold *Term) {
	elements := tb.ElementOf(fold.Op(), fold.Source())
	require(x.head.Form == Variable && tb.Fits(elements, x.typ), "a variable misses some elements")
	require(!fold.Mentions(x), "the variable of an element is not new")
}

// Skip (fold over a Minus of one element; equation) leaves the Minus out, where that element adds nothing.
var Skip = newRule("skip", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	fold := terms[0]
	m := fold.Source()
	require(m.head == Head{Form: Minus, Op: fold.head.Op} && tb.IsElement(m.Op(), m.args[1]),
		"a fold is not over a removal")
	from, to := premises[0].sides()
	require(from == tb.Weigh(fold, m.args[1]) && to == tb.combine(fold), "a removed element may add something")
	return equation(fold, tb.Over(fold, m.args[0]))
})

// Reweigh (fold, another over the same collection, variable; perhaps an equation) says that the folds are equal, since
// they make the same of any element.
var Reweigh = newRule("reweigh", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	a, b, x := terms[0], terms[1], terms[2]
	require(a.head == b.head && a.Source() == b.Source(), "two folds differ in more than their weights")
	tb.requireAnyElement(x, a)
	tb.requireAnyElement(x, b)
	from, to := tb.Weigh(a, x), tb.Weigh(b, x)
	if len(premises) > 0 {
		require(premises[0].from == from && premises[0].to == to, "an equation is not between the weights")
	} else {
		require(from == to, "two weights differ")
	}
	return equation(a, b)
})

// Image (merging fold) says that a set has at most the elements that it is made of, and has all of them unless two are
// the same.
var Image = newAxiom("image", func(tb *Table, t *Term) *Term {
	source, f, into := t.Source(), t.Op(), tb.ops[t.head.Into]
	require(t.head.N == 1, "a fold does not merge")
	unmerged := tb.Make(Head{Form: Fold, Op: f.ID, Into: into.ID}, t.args...)
	size, most := tb.Length(into, t), tb.Length(into, unmerged)
	a, b, x := tb.fresh(tb.ElementOf(f, source)), tb.fresh(tb.ElementOf(f, source)), tb.fresh(tb.ElementOf(into, t))
	fromOne := tb.And(tb.Has(f, 1, a, source), tb.Has(into, 2, x, tb.Weigh(t, a)))
	fromTwo := tb.And(tb.Has(f, 1, a, source), tb.Has(f, 1, b, tb.Minus(f, source, a)),
		tb.Has(into, 1, x, tb.Weigh(t, a)), tb.Has(into, 1, x, tb.Weigh(t, b)))
	repeated := tb.Or(tb.Exists([]*Term{a, x}, fromOne), tb.Exists([]*Term{a, b, x}, fromTwo))
	return tb.And(tb.AtLeast(most, size), tb.Or(tb.AtLeast(size, most), repeated))
})

// Venn (sum, factor, sum, factor...) says that if the multiples of some sums add up to more than 0, then so does
// what they count of some one term. With sizes of sets for the sums, that term is in a region of their Venn diagram.
var Venn = newRule("venn", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	typ, oneSource := tb.ElementOf(terms[0].Op(), terms[0].Source()), true
	for pair := range slices.Chunk(terms, 2) {
		fold := pair[0]
		require(fold.head.Into == 0, "a term of a Venn diagram is no sum")
		typ = tb.Join(typ, tb.ElementOf(fold.Op(), fold.Source()))
		oneSource = oneSource && fold.Source() == terms[0].Source() && fold.head == terms[0].head
	}
	x := tb.fresh(typ)
	var total, share, somewhere []*Term
	for pair := range slices.Chunk(terms, 2) {
		fold, copies := pair[0], tb.Int(1)
		if !oneSource {
			copies = tb.Multiplicity(fold.Op(), x, fold.Source())
		}
		total = append(total, tb.Mul(pair[1], fold))
		share = append(share, tb.Mul(pair[1], copies, tb.Weigh(fold, x)))
		somewhere = append(somewhere, tb.Has(fold.Op(), 1, x, fold.Source()))
	}
	counted := tb.And(tb.Or(somewhere...), tb.Less(tb.Int(0), tb.Add(share...)))
	return clause(tb.AtLeast(tb.Int(0), tb.Add(total...)), tb.Exists([]*Term{x}, counted))
})
