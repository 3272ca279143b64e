package checker

import "slices"

// Cases (value) says that one of the constructors of its type is on top, or that it is a literal or in an open sort.
var Cases = newAxiom("cases", func(tb *Table, t *Term) *Term {
	if !t.typ.Value {
		return nil
	}
	cases := mapped(tb.Constructors(t.typ), func(f *Op) *Term { return tb.Test(f, t) })
	if literals := tb.MayBe(t.typ); literals != 0 {
		cases = append(cases, tb.Is(LiteralType(literals), t))
	}
	for _, open := range tb.sorts[t.typ.Sort].open {
		if t.typ.Literals == 0 {
			cases = append(cases, tb.Is(Type{Sort: open}, t))
		}
	}
	return tb.Or(cases...)
})

// rebuilt returns f on the arguments that t would have, if it had f on top.
func (tb *Table) rebuilt(f *Op, t *Term) *Term {
	args := make([]*Term, f.Arity())
	for i := range args {
		args[i] = tb.Select(f, i, t)
	}
	return tb.Construct(f, args...)
}

// Invert (term, a term with a rigid operator on top) restates their equality as one of arguments.
var Invert = newRule("invert", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	t, pattern := terms[0], terms[1]
	require(pattern.IsRigid(), "a pattern is not rigid")
	f := pattern.Op()
	if f.Comm && t.head == pattern.head {
		straight := tb.And(tb.Equal(t.args[0], pattern.args[0]), tb.Equal(t.args[1], pattern.args[1]))
		crossed := tb.And(tb.Equal(t.args[0], pattern.args[1]), tb.Equal(t.args[1], pattern.args[0]))
		return equation(tb.Equal(t, pattern), tb.Or(straight, crossed))
	}
	return equation(tb.Equal(t, pattern), tb.And(tb.Test(f, t), tb.Equal(tb.rebuilt(f, t), pattern)))
})

// Rebuild (term, number of a rigid operator) says that the term is made of its own arguments, if it has that on top.
var Rebuild = newRule("rebuild", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	t, f := terms[0], tb.ops[small(terms[1])]
	require(f.rigid, "an operator is not rigid")
	return clause(tb.Not(tb.Test(f, t)), tb.Equal(t, tb.rebuilt(f, t)))
})

// Measure (size) gives the size of a term from those of its arguments.
var Measure = newLaw("size", func(tb *Table, size *Term) *Term {
	if size.head.Form != Size {
		return nil
	}
	t := size.args[0]
	own := tb.Int(1)
	switch {
	case t.IsOnly(Naturals):
		return tb.Add(t, own)
	case t.literal != nil:
		return own
	case (t.head.Form == Construct || t.head.Form == Call) && t.Op().Builtin == successor && !t.Op().defined:
		return tb.Add(tb.Size(t.args[0]), own)
	case t.head.Form == Minus && tb.IsElement(t.Op(), t.args[1]):
		whole, x := t.args[0], t.args[1]
		return tb.Sub(tb.Size(whole), tb.If(tb.Has(t.Op(), 1, x, whole), tb.Size(x), tb.Int(0)))
	case !t.IsRigid() && !t.isCollection():
		return nil
	case t.Op().collection || len(t.Op().emptyOf) > 0:
		own = tb.Int(0)
	}
	return tb.Add(append(mapped(t.args, tb.Size), own)...)
})

// Size returns the size of a term.
func (tb *Table) Size(t *Term) *Term { return tb.Make(Head{Form: Size}, t) }

// Retype (term, variable; that the term has the variable's type) casts the term to that type.
var Retype = newRule("retype", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	t, typ := terms[0], terms[1].typ
	require(premises[0].establishes(tb.Is(typ, t)), "a term is not shown to have a type")
	return equation(t, tb.Cast(typ, t))
})

// Describe (term) states what follows from the form of a term that no law rewrites.
var Describe = newAxiom("describe", func(tb *Table, t *Term) *Term {
	switch t.head.Form {
	case If:
		return tb.And(tb.Implies(t.args[0], tb.Equal(t, t.args[1])), tb.Or(t.args[0], tb.Equal(t, t.args[2])))
	case Cast:
		return tb.Implies(tb.Is(t.typ, t.args[0]), tb.Equal(t, t.args[0]))
	case Floor:
		return tb.And(tb.AtLeast(t.args[0], t), tb.Less(t.args[0], tb.Add(t, tb.Int(1))))
	case Unread:
		return tb.Equal(t, t.args[0])
	case Call:
		if t.head.N != 0 {
			return tb.Equal(t, tb.Call(t.Op(), t.args...))
		}
		if t.Op().Builtin != "" {
			return tb.describeBuiltin(t)
		}
	}
	return tb.describeCollection(t)
})

// Sorted (formula Is; perhaps termination) says what it takes for a term to have a type.
var Sorted = newRule("sorted", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	require(terms[0].head.Form == Is, "a formula is no test of a type")
	return equation(terms[0], tb.meaningOfType(terms[0].head.Type, terms[0].args[0], premises))
})

// Typed (term; perhaps termination) states what the term's own type says of it.
var Typed = newRule("typed", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	if meaning := tb.meaningOfType(terms[0].typ, terms[0], premises); meaning != nil {
		return clause(meaning)
	}
	return nil
})

// meaningOfType returns a formula that holds just where t has a type, or nil.
func (tb *Table) meaningOfType(typ Type, t *Term, premises []*Fact) *Term {
	s, plain := tb.sorts[typ.Sort], Type{Sort: typ.Sort, Value: typ.Value}
	switch {
	case typ.Element != 0:
		return tb.And(tb.Is(plain, t), tb.Equal(tb.Length(tb.ops[typ.Element], t), tb.Int(1)))
	case typ.OrEmpty != 0:
		return tb.Or(tb.Is(plain, t), tb.Equal(t, tb.Empty(tb.ops[typ.OrEmpty])))
	case t.IsOnly(Rationals) && (typ.Literals != 0 || !s.refined && !s.parameter):
		return tb.inClasses(tb.MayBe(typ), t)
	case typ.Literals != 0:
		return nil
	case typ.Value && !t.typ.Value && typ.Sort != 0:
		return tb.And(tb.Is(Type{Sort: typ.Sort}, t), tb.Is(Type{Value: true}, t))
	case typ == Type{}:
		return nil
	case typ.Sort == 0:
		return tb.meaningOfValue(t)
	case t.IsRigid():
		return tb.meaningOfSort(typ.Sort, t, tb.declaredFor(typ.Sort, t), premises)
	}
	for _, f := range tb.collections {
		if s.refined || s.parameter && !f.Generic {
			continue
		}
		if declared := tb.declaredForParts(typ.Sort, f, t); declared != nil {
			return declared
		}
	}
	return nil
}

// meaningOfValue says that a constructed term is a value: its arguments are, and no equation applies to it.
func (tb *Table) meaningOfValue(t *Term) *Term {
	f := t.Op()
	if !t.IsRigid() && !t.isCollection() || f.Builtin != "" {
		return nil
	}
	conjuncts := []*Term{tb.allHave(Type{Value: true}, t.args)}
	switch {
	case f.Merges():
		x := tb.fresh(Type{})
		conjuncts = append(conjuncts, tb.Not(tb.Exists([]*Term{x}, tb.And(tb.Has(f, 2, x, t), tb.merges(f, x)))))
	case f.defined:
		conjuncts = append(conjuncts, tb.Not(tb.someApplies(tb.matchAll(f.equations, t.args))))
	}
	return tb.And(append(conjuncts, tb.Bool(f.Constructor))...)
}

// declaredFor says that a declaration puts a rigid term in a sort.
func (tb *Table) declaredFor(target SortID, t *Term) *Term {
	var cases []*Term
	for _, d := range t.Op().Decls {
		if tb.Leq(d.Result, target) {
			cases = append(cases, tb.fitsDecl(d, t))
		}
	}
	return tb.Or(cases...)
}

func (tb *Table) fitsDecl(d Decl, t *Term) *Term {
	fits := func(swap int) *Term {
		conjuncts := make([]*Term, len(t.args))
		for i, arg := range t.args {
			conjuncts[i] = tb.Is(Type{Sort: d.Args[i^swap]}, arg)
		}
		return tb.And(conjuncts...)
	}
	if t.Op().Comm {
		return tb.Or(fits(0), fits(1))
	}
	return fits(0)
}

// meaningOfSort adds to the declarations the other ways in which a rigid term can have a sort.
func (tb *Table) meaningOfSort(target SortID, t, declared *Term, premises []*Fact) *Term {
	s, f := tb.sorts[target], t.Op()
	unread := tb.Make(Head{Form: Unread}, tb.Is(Type{Sort: target}, t))
	if s.opaque || s.parameter && !f.Generic {
		return tb.Or(declared, unread)
	}
	if len(f.memberships) == 0 {
		return declared
	}
	tb.requireTermination(f, t.args, premises)
	applies := func(mb *statement) *Term { return tb.someApplies(tb.matchAll([]*statement{mb}, t.args)) }
	cases := []*Term{declared}
	for _, mb := range f.memberships {
		if !tb.Leq(mb.Sort, target) {
			continue
		}
		// Maude gives a term one sort, and skips a membership that would not lower it.
		isRival := func(other SortID) bool { return !tb.Leq(other, target) && !tb.Leq(mb.Sort, other) }
		var rivals []*Term
		for _, other := range f.memberships {
			if isRival(other.Sort) {
				rivals = append(rivals, applies(other))
			}
		}
		for _, d := range f.Decls {
			if isRival(d.Result) {
				rivals = append(rivals, tb.fitsDecl(d, t))
			}
		}
		for id, other := range tb.sorts {
			if other.opaque && isRival(SortID(id)) && tb.MayHead(Type{Sort: SortID(id)}, f) {
				rivals = append(rivals, tb.True) // a membership that cannot be read may apply
			}
		}
		cases = append(cases, tb.And(applies(mb), tb.Or(tb.Not(tb.Or(rivals...)), unread)))
	}
	return tb.Or(cases...)
}

// declaredForParts says that a collection has a sort because its elements have. It returns nil unless the
// declarations make that so: the sort is closed under f, and a term can have it in no other way.
func (tb *Table) declaredForParts(target SortID, f *Op, t *Term) *Term {
	typ := Type{Sort: target}
	if tb.IsElement(f, t) || !tb.MayHead(t.typ, f) || !tb.Leq(tb.resultSort(f, []Type{typ, typ}, anyDecl), target) {
		return nil
	}
	nonEmpty := tb.Or(tb.Bool(tb.declares(f.empty, target)), tb.Not(tb.Equal(t, tb.Empty(f))))
	if tb.Fits(tb.ElementOf(f, t), typ) {
		return nonEmpty
	}
	leaks := func(d Decl) bool {
		return tb.Leq(d.Result, target) && (!tb.Leq(d.Args[0], target) || !tb.Leq(d.Args[1], target))
	}
	if slices.ContainsFunc(f.Decls, leaks) {
		return nil
	}
	if hasOnTop(f, t) {
		typ.OrEmpty = f.ID
		return tb.And(tb.allHave(typ, t.args), nonEmpty)
	}
	x := tb.fresh(tb.ElementOf(f, t))
	if !tb.IsElement(f, x) {
		return nil
	}
	return tb.And(tb.Not(tb.Exists([]*Term{x}, tb.And(tb.Has(f, 1, x, t), tb.Not(tb.Is(typ, x))))), nonEmpty)
}
