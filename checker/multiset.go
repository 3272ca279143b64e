package checker

import "slices"

// Every term is a collection of f: of its arguments if it has f on top, of none if it is the identity, and else
// of itself.

// maxCopies bounds the N of a Has. Far below the largest int32, N + 1 cannot wrap round.
const maxCopies = 1 << 16

// collectionTerm builds a term of one of the forms that speak of collections.
func (tb *Table) collectionTerm(h Head, args []*Term) *Term {
	f := tb.ops[h.Op]
	require(h.Form == Range || f.collection, "a term needs a collection")
	switch h.Form {
	case Has:
		require(h.N <= maxCopies, "a membership asks for too many copies")
		if h.N == 0 {
			return tb.True
		}
		if args[1] == tb.Empty(f) || tb.excludes(tb.ElementOf(f, args[1]), args[0]) {
			return tb.False
		}
	case Fold:
		into := tb.ops[h.Into]
		require(len(args) > 1 && len(args) == len(args[0].args), "a fold gets the wrong number of parameters")
		require(into == nil || into.collection && (into.Comm || !f.Comm), "a fold depends on an order")
		require(h.N == 0 || h.N == 1 && into.Merges() && tb.Fits(args[0].body().typ, tb.mergeType(into)),
			"a fold merges what are no values of a set")
	case Range:
		args = []*Term{tb.Floor(args[0]), tb.Floor(args[1])}
	case At, Take, Drop:
		require(!f.Comm, "a place is asked in what is no list")
		tb.requireInhabited(h.Type)
		args = []*Term{args[0], tb.Floor(args[1])}
	}
	return tb.intern(h, args...)
}

// Has says that m holds at least n copies of x.
func (tb *Table) Has(f *Op, n int, x, m *Term) *Term {
	return tb.Make(Head{Form: Has, Op: f.ID, N: int32(max(n, 0))}, x, m)
}

// Minus returns m without the elements of part.
func (tb *Table) Minus(f *Op, m, part *Term) *Term {
	return tb.Make(Head{Form: Minus, Op: f.ID}, m, part)
}

// IntegerBags returns the collection that a Range is of.
func (th *Theory) IntegerBags() *Op { return th.integerBags }

// halves cuts a constructed collection after its first part. A long one is cut in the middle, which is less work.
func (tb *Table) halves(t *Term) (first, rest *Term) {
	const long = 32
	if middle := len(t.args) / 2; len(t.args) > long {
		return tb.Construct(t.Op(), t.args[:middle]...), tb.Construct(t.Op(), t.args[middle:]...)
	}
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

// holdsOnce reports whether m surely has at most one copy of x.
func (tb *Table) holdsOnce(f *Op, x, m *Term) bool {
	isRange := m.head.Form == Range && f == tb.integerBags
	return isRange || m.typ.Value && f.Merges() && tb.merges(f, tb.Cast(tb.ElementOf(f, m), x)) == tb.True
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
	case n > 1 && tb.holdsOnce(f, x, m):
		return tb.False
	case hasOnTop(f, m):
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
		between := tb.And(tb.AtLeast(x, m.args[0]), tb.Less(x, m.args[1]))
		return tb.And(tb.Bool(n == 1), tb.Is(LiteralType(Integers), x), between)
	case m.head.Form == Fold && m.head.Into == f.ID && n == 1:
		source := m.Source()
		y := tb.fresh(tb.ElementOf(m.Op(), source))
		return tb.Exists([]*Term{y}, tb.And(tb.Has(m.Op(), 1, y, source), has(1, tb.Weigh(m, y))))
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
	if !tb.holdsOnce(f, x, m) {
		return nil
	}
	return equation(many, tb.If(tb.Has(f, 1, x, m), tb.Int(1), tb.Int(0)))
})

// Parts returns the arguments of a term that is constructed with f, or else the term itself.
func Parts(f *Op, t *Term) []*Term {
	if hasOnTop(f, t) {
		return t.args
	}
	return []*Term{t}
}

// Split (number of a multiset, pattern, number, term) restates the equality of pattern and term: the term includes
// that part of the pattern, and what is left of it is the other parts.
var Split = newRule("split", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	f, pattern, at, m := tb.ops[small(terms[0])], terms[1], small(terms[2]), terms[3]
	require(f.Comm, "a pattern is no multiset")
	parts := Parts(f, pattern)
	part, rest := parts[at], tb.Construct(f, without(parts, at)...)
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
	case f.Comm && hasOnTop(f, m) && slices.Contains(m.args, x):
		return tb.Construct(f, without(m.args, slices.Index(m.args, x))...)
	case !tb.IsElement(f, x):
		return nil
	case tb.IsElement(f, m):
		return tb.If(tb.Equal(m, x), tb.Empty(f), m)
	case f.Comm && hasOnTop(f, m):
		stays := func(part *Term) bool { return tb.IsElement(f, part) && tb.Equal(part, x) == tb.False }
		if at := slices.IndexFunc(m.args, stays); at >= 0 {
			return tb.Construct(f, m.args[at], tb.Minus(f, tb.Construct(f, without(m.args, at)...), x))
		}
	}
	return nil
})

// Insert (merging call, number) adds the element that is that argument to the others, unless it is merged away.
var Insert = newRule("insert", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	call, at := terms[0], small(terms[1])
	f, x := call.Op(), call.args[at]
	require(call.head.Form == Call && f.Merges() && call.typ.Value && tb.IsElement(f, x), "a call inserts no element")
	rest := tb.Call(f, without(call.args, at)...)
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
		counted := tb.Less(tb.Multiplicity(f, x, fewer), tb.Multiplicity(f, x, more))
		if a.head.Form == Fold || b.head.Form == Fold {
			return counted // copies of an image add up simply
		}
		repeated := tb.And(tb.Has(f, 2, x, more), counted)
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
