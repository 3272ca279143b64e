package checker

// At returns element i of a list.
func (tb *Table) At(f *Op, list, i *Term) *Term {
	return tb.Make(Head{Form: At, Op: f.ID, Type: tb.ElementOf(f, list)}, list, i)
}

// Take returns the first n elements of a list.
func (tb *Table) Take(f *Op, list, n *Term) *Term {
	return tb.Make(Head{Form: Take, Op: f.ID}, list, n)
}

// Drop returns a list without its first n elements.
func (tb *Table) Drop(f *Op, list, n *Term) *Term {
	return tb.Make(Head{Form: Drop, Op: f.ID}, list, n)
}

func (tb *Table) atLeastZero(n *Term) *Term { return tb.If(tb.AtLeast(n, tb.Int(0)), n, tb.Int(0)) }

// lengthOfSegment returns the length of a Take or a Drop, and otherwise nil.
func (tb *Table) lengthOfSegment(f *Op, m *Term) *Term {
	if m.head != (Head{Form: Take, Op: f.ID}) && m.head != (Head{Form: Drop, Op: f.ID}) {
		return nil
	}
	length, n := tb.Length(f, m.args[0]), tb.atLeastZero(m.args[1])
	if m.head.Form == Take {
		return tb.If(tb.AtLeast(length, n), n, length)
	}
	return tb.If(tb.AtLeast(length, n), tb.Sub(length, n), tb.Int(0))
}

// Index (term At, Take or Drop) gives its value on a list of a known form.
var Index = newLaw("index", func(tb *Table, t *Term) *Term {
	require(t.head.Form == At || t.head.Form == Take || t.head.Form == Drop, "a law of places is given another term")
	f, list, n := t.Op(), t.args[0], t.args[1]
	of := func(part, place *Term) *Term { return tb.Make(t.head, part, place) }
	zero, empty := tb.Int(0), tb.Empty(f)
	if t.head.Form == At {
		nowhere := of(empty, zero)
		switch {
		case t == nowhere:
			return nil
		case list == empty:
			return nowhere
		case tb.IsElement(f, list):
			return tb.If(tb.Equal(n, zero), tb.Cast(t.typ, list), nowhere)
		case hasOnTop(f, list):
			first, rest := tb.halves(list)
			return tb.If(tb.Less(n, tb.Length(f, first)), of(first, n), of(rest, tb.Sub(n, tb.Length(f, first))))
		case list.head == Head{Form: Take, Op: f.ID}:
			return tb.If(tb.Less(n, list.args[1]), of(list.args[0], n), nowhere)
		case list.head == Head{Form: Drop, Op: f.ID}:
			return tb.If(tb.AtLeast(n, zero), of(list.args[0], tb.Add(n, tb.atLeastZero(list.args[1]))), nowhere)
		}
		return nil
	}
	all, none := list, empty
	if t.head.Form == Drop {
		all, none = empty, list
	}
	switch {
	case list == empty || tb.AtLeast(zero, n) == tb.True:
		return none
	case tb.AtLeast(n, tb.Length(f, list)) == tb.True:
		return all
	case tb.IsElement(f, list):
		return tb.If(tb.Less(zero, n), all, none)
	case hasOnTop(f, list):
		first, rest := tb.halves(list)
		return tb.Construct(f, of(first, n), of(rest, tb.Sub(n, tb.Length(f, first))))
	case t.head.Form == Drop && list.head == t.head:
		return of(list.args[0], tb.Add(tb.atLeastZero(n), tb.atLeastZero(list.args[1])))
	}
	return nil
})

// Cut (number of a list, pattern, way, term) restates the equality of pattern and term as one of a part and one of the
// rest. Way 0 cuts off the first part, and way 1 the last. Way 2 is way 0 with a variable for the place of the cut.
var Cut = newRule("cut", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	f, pattern, list := tb.ops[small(terms[0])], terms[1], terms[3]
	require(f.IsList(), "a pattern is no list")
	parts := Parts(f, pattern)
	first, rest := parts[0], tb.Construct(f, parts[1:]...)
	length := tb.Length(f, list)
	restated := func(conjuncts ...*Term) *Fact { return equation(tb.Equal(pattern, list), tb.And(conjuncts...)) }
	cut := func(part, start, segment, others *Term) *Fact {
		size := tb.Length(f, part)
		if tb.IsElement(f, part) {
			size, segment = tb.Int(1), tb.At(f, list, start)
		}
		return restated(tb.AtLeast(length, size), tb.Equal(part, segment), others)
	}
	switch small(terms[2]) {
	case 0:
		place := tb.Length(f, first)
		return cut(first, tb.Int(0), tb.Take(f, list, place), tb.Equal(rest, tb.Drop(f, list, place)))
	case 1:
		last, front := parts[len(parts)-1], tb.Construct(f, parts[:len(parts)-1]...)
		place := tb.Sub(length, tb.Length(f, last))
		return cut(last, place, tb.Drop(f, list, place), tb.Equal(front, tb.Take(f, list, place)))
	}
	// The place of the cut is counted from the start of the whole list, so that all places in a pattern are comparable.
	whole, start := list, tb.Int(0)
	if list.head == (Head{Form: Drop, Op: f.ID}) && list.args[1].IsOnly(Naturals) {
		whole, start = list.args[0], list.args[1]
	}
	end := tb.fresh(LiteralType(Naturals))
	size := tb.Sub(end, start)
	return restated(tb.Exists([]*Term{end}, tb.And(tb.AtLeast(end, start), tb.AtLeast(length, size),
		tb.Equal(first, tb.Take(f, list, size)), tb.Equal(rest, tb.Drop(f, whole, end)))))
})

// Locate (formula Has on a list) says that the element has a place, if the list has it.
var Locate = newAxiom("locate", func(tb *Table, t *Term) *Term {
	require(t.head.Form == Has, "a formula is no membership in a list")
	f, x, list := t.Op(), t.args[0], t.args[1]
	holds := func(i *Term) *Term { return tb.And(tb.Less(i, tb.Length(f, list)), tb.Equal(tb.At(f, list, i), x)) }
	i, j := tb.fresh(LiteralType(Naturals)), tb.fresh(LiteralType(Naturals))
	if t.head.N == 1 {
		return tb.Equal(t, tb.Exists([]*Term{i}, holds(i)))
	}
	twice := tb.Exists([]*Term{i, j}, tb.And(holds(i), holds(j), tb.Less(i, j)))
	return tb.And(tb.Implies(t, twice), tb.Implies(twice, tb.Has(f, 2, x, list)))
})

// describeList says that a list is made of its segments, and holds its elements.
func (tb *Table) describeList(t *Term) *Term {
	f, list, n := t.Op(), t.args[0], t.args[1]
	length, zero, empty := tb.Length(f, list), tb.Int(0), tb.Empty(f)
	front, back := tb.Take(f, list, n), tb.Drop(f, list, n)
	if t.head.Form != At {
		return tb.And(tb.Equal(list, tb.Construct(f, front, back)),
			tb.Implies(tb.AtLeast(zero, n), tb.And(tb.Equal(front, empty), tb.Equal(back, list))),
			tb.Implies(tb.AtLeast(n, length), tb.And(tb.Equal(front, list), tb.Equal(back, empty))))
	}
	x := tb.At(f, list, n)
	inRange := tb.And(tb.AtLeast(n, zero), tb.Less(n, length))
	return tb.Implies(inRange, tb.And(tb.Has(f, 1, x, list), tb.Equal(t, tb.Cast(t.typ, x))))
}

// Around (term At) says that a list is what comes before a place, the element there, and what comes after.
var Around = newAxiom("around", func(tb *Table, t *Term) *Term {
	require(t.head.Form == At, "a term is no element of a list")
	f, list, n := t.Op(), t.args[0], t.args[1]
	x, next := tb.At(f, list, n), tb.Add(n, tb.Int(1))
	return tb.Implies(tb.And(tb.AtLeast(n, tb.Int(0)), tb.Less(n, tb.Length(f, list))), tb.And(
		tb.Equal(tb.Drop(f, list, n), tb.Construct(f, x, tb.Drop(f, list, next))),
		tb.Equal(tb.Take(f, list, next), tb.Construct(f, tb.Take(f, list, n), x))))
})
