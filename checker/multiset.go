package checker

import "slices"

// Every term is a collection of f: of its arguments if it has f on top, of none if it is the identity, and else of itself.

// collectionTerm builds a term of one of the forms that speak of collections.
func (tb *Table) collectionTerm(h Head, args []*Term) *Term {
	f := tb.ops[h.Op]
	require(h.Form == Range || f.collection, "a term needs a collection")
	switch h.Form {
	case Has:
		if h.N <= 0 {
			return tb.True
		}
		if args[1] == tb.Empty(f) || tb.excludes(tb.ElementOf(f, args[1]), args[0]) {
			return tb.False
		}
	case Fold:
		require(len(args) == len(args[0].args), "a fold gets the wrong number of parameters")
		require(h.Into == 0 || tb.ops[h.Into].collection && (tb.ops[h.Into].Comm || !f.Comm), "a fold depends on an order")
		require(h.N == 0 || h.N == 1 && tb.ops[h.Into].Merges() && tb.Fits(args[0].body().typ, tb.mergeType(tb.ops[h.Into])),
			"a fold merges what are no values of a set")
	case Range:
		args = []*Term{tb.Floor(args[0]), tb.Floor(args[1])}
	case At, Take, Drop:
		require(!f.Comm && tb.IsInhabited(h.Type), "a place is asked in what is no list")
		args = []*Term{args[0], tb.Floor(args[1])}
	}
	return tb.intern(h, args...)
}

// Has says that m holds at least n copies of x.
func (tb *Table) Has(f *Op, n int, x, m *Term) *Term {
	return tb.Make(Head{Form: Has, Op: f.ID, N: int32(n)}, x, m)
}

// Minus returns m without the elements of part.
func (tb *Table) Minus(f *Op, m, part *Term) *Term {
	return tb.Make(Head{Form: Minus, Op: f.ID}, m, part)
}

// IntegerBags returns the collection that a Range is of.
func (th *Theory) IntegerBags() *Op { return th.integerBags }

// isJoin reports whether t is constructed with f.
func isJoin(f *Op, t *Term) bool { return t.head == Head{Form: Construct, Op: f.ID} }

// halves cuts a constructed collection after its first part.
func (tb *Table) halves(t *Term) (first, rest *Term) {
	return t.args[0], tb.Construct(t.Op(), t.args[1:]...)
}

// merges says that two copies of x become one.
func (tb *Table) merges(f *Op, x *Term) *Term {
	var matches []*match
	for _, eq := range f.equations {
		matches = append(matches, tb.match(eq, []*Term{eq.left}, []*Term{x}))
	}
	return tb.someApplies(slices.DeleteFunc(matches, func(m *match) bool { return m.failed }))
}

// Member (formula Has) says what it takes for a collection of a known form to hold an element.
var Member = newLaw("member", func(tb *Table, t *Term) *Term {
	if t.head.Form != Has {
		return nil
	}
	f, n, x, m := t.Op(), int(t.head.N), t.args[0], t.args[1]
	has := func(n int, part *Term) *Term { return tb.Has(f, n, x, part) }
	switch {
	case tb.IsElement(f, m):
		return tb.And(tb.Bool(n == 1), tb.Equal(x, m))
	case n > 1 && m.typ.Value && f.Merges() && tb.merges(f, tb.Cast(tb.ElementOf(f, m), x)) == tb.True:
		return tb.False
	case isJoin(f, m):
		first, rest := tb.halves(m)
		var cases []*Term
		for inFirst := n; inFirst >= 0; inFirst-- {
			cases = append(cases, tb.And(has(inFirst, first), has(n-inFirst, rest)))
		}
		return tb.Or(cases...)
	case m.head == Head{Form: Call, Op: f.ID} && (n == 1 || m.typ.Value):
		return tb.And(has(n, tb.Construct(f, m.args...)), tb.Or(tb.Bool(n == 1), tb.Not(tb.merges(f, x))))
	case m.head == Head{Form: Minus, Op: f.ID} && tb.IsElement(f, m.args[1]):
		return tb.And(has(n, m.args[0]), tb.Implies(tb.Equal(x, m.args[1]), has(n+1, m.args[0])))
	case m.head == Head{Form: Minus, Op: f.ID}:
		return tb.AtLeast(tb.Sub(tb.Multiplicity(f, x, m.args[0]), tb.Multiplicity(f, x, m.args[1])), tb.Int(n))
	case m.head.Form == Range && f == tb.integerBags:
		return tb.And(tb.Bool(n == 1), tb.Is(LiteralType(Integers), x), tb.AtLeast(x, m.args[0]), tb.Less(x, m.args[1]))
	case m.head.Form == Fold && m.head.Into == f.ID && n == 1:
		source := m.args[len(m.args)-1]
		y := tb.fresh(tb.ElementOf(m.Op(), source))
		return tb.Exists([]*Term{y}, tb.And(tb.Has(m.Op(), 1, y, source), has(1, tb.weigh(m, y))))
	}
	return nil
})

// Count (formula Has) restates it as a bound on a multiplicity.
var Count = newLaw("count", func(tb *Table, t *Term) *Term {
	require(t.head.Form == Has, "a formula is no membership")
	return tb.AtLeast(tb.Multiplicity(t.Op(), t.args[0], t.args[1]), tb.Int(int(t.head.N)))
})

// CountInSet (number of a collection, x, m) gives the multiplicity of x as a choice, where it is at most 1.
var CountInSet = newRule("count-in-set", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	f, x, m := tb.ops[small(terms[0])], terms[1], terms[2]
	many := tb.Multiplicity(f, x, m)
	if !m.typ.Value || !f.Merges() || tb.merges(f, tb.Cast(tb.ElementOf(f, m), x)) != tb.True {
		return nil
	}
	return equation(many, tb.If(tb.Has(f, 1, x, m), tb.Int(1), tb.Int(0)))
})

// Parts returns the arguments of a term that is constructed with f, or else the term itself.
func Parts(f *Op, t *Term) []*Term {
	if isJoin(f, t) {
		return t.args
	}
	return []*Term{t}
}

// Split (number of a multiset, pattern, number, term) restates the equality of pattern and term: the term includes
// that part of the pattern, and what is left of it is the other parts.
var Split = newRule("split", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	f, pattern, at, m := tb.ops[small(terms[0])], terms[1], small(terms[2]), terms[3]
	require(f.collection && f.Comm, "a pattern is no multiset")
	parts := Parts(f, pattern)
	part, rest := parts[at], tb.Construct(f, slices.Delete(slices.Clone(parts), at, at+1)...)
	return equation(tb.Equal(pattern, m), tb.And(tb.includes(f, m, part), tb.Equal(rest, tb.Minus(f, m, part))))
})

// includes says that a multiset has each element of a part at least as often.
func (tb *Table) includes(f *Op, m, part *Term) *Term {
	if tb.IsElement(f, part) {
		return tb.Has(f, 1, part, m)
	}
	x := tb.fresh(tb.ElementOf(f, part))
	excess := tb.And(tb.Has(f, 1, x, part), tb.Less(tb.Multiplicity(f, x, m), tb.Multiplicity(f, x, part)))
	return tb.Not(tb.Exists([]*Term{x}, excess))
}

// Remove (term Minus) takes one element from a collection of a known form.
var Remove = newLaw("remove", func(tb *Table, t *Term) *Term {
	require(t.head.Form == Minus, "a term is no difference")
	f, m, x := t.Op(), t.args[0], t.args[1]
	switch {
	case m == x || m == tb.Empty(f):
		return tb.Empty(f)
	case x == tb.Empty(f):
		return m
	case f.Comm && isJoin(f, m) && slices.Contains(m.args, x):
		at := slices.Index(m.args, x)
		return tb.Construct(f, slices.Delete(slices.Clone(m.args), at, at+1)...)
	case !tb.IsElement(f, x):
		return nil
	case tb.IsElement(f, m):
		return tb.If(tb.Equal(m, x), tb.Empty(f), m)
	case f.Comm && isJoin(f, m):
		at := slices.IndexFunc(m.args, func(part *Term) bool { return tb.IsElement(f, part) && tb.Equal(part, x) == tb.False })
		if at >= 0 {
			rest := tb.Construct(f, slices.Delete(slices.Clone(m.args), at, at+1)...)
			return tb.Construct(f, m.args[at], tb.Minus(f, rest, x))
		}
	}
	return nil
})

// Insert (merging call, number) adds the element that is that argument to the others, unless it is merged away.
var Insert = newRule("insert", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	call, at := terms[0], small(terms[1])
	f, x := call.Op(), call.args[at]
	require(call.head.Form == Call && f.Merges() && call.typ.Value && tb.IsElement(f, x), "a call inserts no element")
	rest := tb.Call(f, slices.Delete(slices.Clone(call.args), at, at+1)...)
	return equation(call, tb.If(tb.And(tb.Has(f, 1, x, rest), tb.merges(f, x)), rest, tb.Construct(f, x, rest)))
})

// Extensionality (number of a collection, a, b) says that they are equal, or differ in some element.
var Extensionality = newRule("extensionality", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	f, a, b := tb.ops[small(terms[0])], terms[1], terms[2]
	typ := tb.Join(tb.ElementOf(f, a), tb.ElementOf(f, b))
	if f.IsList() {
		i, length := tb.fresh(LiteralType(Naturals)), tb.Length(f, a)
		at := func(list *Term) *Term { return tb.Make(Head{Form: At, Op: f.ID, Type: tb.habitable(typ)}, list, i) }
		differ := tb.Exists([]*Term{i}, tb.And(tb.Less(i, length), tb.Not(tb.Equal(at(a), at(b)))))
		return clause(tb.Equal(a, b), tb.Not(tb.Equal(length, tb.Length(f, b))), differ)
	}
	x := tb.fresh(typ)
	exceeds := func(more, fewer *Term) *Term {
		if a.head.Form == Fold || b.head.Form == Fold {
			return tb.Less(tb.Multiplicity(f, x, fewer), tb.Multiplicity(f, x, more)) // copies of an image add up simply
		}

		repeated := tb.And(tb.Has(f, 2, x, more), tb.Less(tb.Multiplicity(f, x, fewer), tb.Multiplicity(f, x, more)))
		return tb.And(tb.Has(f, 1, x, more), tb.Implies(tb.Has(f, 1, x, fewer), repeated))
	}
	return clause(tb.Equal(a, b), tb.Exists([]*Term{x}, tb.Or(exceeds(a, b), exceeds(b, a))))
})

// Extract (number of a multiset, part, m) says that m is that part and the rest, if it includes the part.
var Extract = newRule("extract", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	f, x, m := tb.ops[small(terms[0])], terms[1], terms[2]
	require(f.Comm, "an element is taken out of a list")
	return clause(tb.Not(tb.includes(f, m, x)), tb.Equal(m, tb.Construct(f, x, tb.Minus(f, m, x))))
})

// describeCollection is Describe for the forms that speak of collections.
func (tb *Table) describeCollection(t *Term) *Term {
	f, one := t.Op(), tb.Int(1)
	switch t.head.Form {
	case Has:
		x, m := t.args[0], t.args[1]
		typ := tb.ElementOf(f, m)
		implied := []*Term{tb.Has(f, int(t.head.N)-1, x, m), tb.Is(typ, x)}
		if typ.Literals == 0 && typ.OrEmpty == 0 {
			typ.Element = f.ID
			implied[1] = tb.Is(typ, x)
		}
		if t.head.N > 1 && m.typ.Value && f.Merges() {
			implied = append(implied, tb.Not(tb.merges(f, x)))
		}
		return tb.Implies(t, tb.And(implied...))
	case Test:
		if f.collection {
			return tb.Equal(t, tb.AtLeast(tb.Length(f, t.args[0]), tb.Int(2)))
		}
	case Size:
		if call := t.args[0]; call.head.Form == Call && call.Op().collection {
			return tb.AtLeast(tb.Size(tb.Construct(call.Op(), call.args...)), t)
		}
		if part := t.args[0]; part.head.Form == Take || part.head.Form == Drop {
			list, whole := part.Op(), part.args[0]
			least, _ := LeastOf(tb.Only(tb.Size(tb.At(list, whole, one)).typ))
			lost := tb.Scale(least, tb.Sub(tb.Length(list, whole), tb.Length(list, part)))
			return tb.AtLeast(tb.Size(whole), tb.Add(t, lost))
		}
	case Range:
		low, high, bags := t.args[0], t.args[1], tb.integerBags
		lower := tb.Construct(bags, tb.Sub(high, one), tb.Make(t.head, low, tb.Sub(high, one)))
		upper := tb.Construct(bags, low, tb.Make(t.head, tb.Add(low, one), high))
		return tb.If(tb.Less(low, high), tb.And(tb.Equal(t, lower), tb.Equal(t, upper)), tb.Equal(t, tb.Empty(bags)))
	case At, Take, Drop:
		return tb.describeList(t)
	}
	return nil
}
