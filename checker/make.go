package checker

import (
	"cmp"
	"slices"
)

// arity is the number of arguments of each form, or -1 where that varies.
var arity = [forms]int{
	Construct: -1, Call: -1, Select: 1, Test: 1, Is: 1, Cast: 1, Size: 1,
	Not: 1, And: -1, All: -1, If: 3, Equal: 2, Exists: 1, Witness: 1, Tuple: -1,
	Sum: -1, Product: -1, NonNegative: 1, Floor: 1,
	Has: 2, Minus: 2, Fold: -1, Range: 2, At: 2, Take: 2, Drop: 2,
	Initial: 1, Reach: 1, Step: 2, Fires: -1, Unread: 1, Terminates: 1, LeadsTo: 2,
}

// Make returns the term with a head and arguments, or an equal one in canonical form.
// Literals and Lambdas have functions of their own.
func (tb *Table) Make(h Head, args ...*Term) *Term {
	require(h.Form != Literal && h.Form != Lambda && h.Form != bound, "this form is not made from a head")
	require(arity[h.Form] < 0 || arity[h.Form] == len(args), "a term has the wrong number of arguments")
	require(h.Form != Variable || h.N >= 0, "the variable is one of the checker's own")
	for i, arg := range args {
		if arg.table != tb {
			return tb.Make(h, mapped(args, tb.Import)...)
		}
		require(h.Form == Tuple || (arg.head.Form == Lambda) == takesLambda(h.Form, i), "a Lambda is out of place")
	}
	h.Type = tb.Canonical(h.Type)
	return tb.build(h, args)
}

func takesLambda(form Form, i int) bool {
	return form == LeadsTo || i == 0 && (form == Exists || form == Witness || form == Fold || form == Terminates)
}

// build is Make for arguments that are known to be in order.
func (tb *Table) build(h Head, args []*Term) *Term {
	f := tb.ops[h.Op]
	switch h.Form {
	case Variable:
		require(tb.IsInhabited(h.Type), "a variable has a type that may be empty")
	case Construct:
		return tb.Construct(f, args...)
	case Call:
		return tb.call(f, h.N, args)
	case Select:
		return tb.selectAs(h, args[0])
	case Test:
		return tb.Test(f, args[0])
	case Is:
		return tb.is(h, args[0])
	case Cast:
		return tb.Cast(h.Type, args[0])
	case Not:
		return tb.Not(args[0])
	case And:
		return tb.And(args...)
	case All, Unread:
		args = mapped(args, tb.formula)
	case If:
		return tb.If(args[0], args[1], args[2])
	case Equal:
		return tb.Equal(args[0], args[1])
	case Exists:
		return tb.exists(args[0])
	case Witness:
		h.Type = args[0].Binds()[h.N]
	case Sum, Product, NonNegative, Floor:
		return tb.arithmetic(h.Form, args)
	case Has, Minus, Fold, Range, At, Take, Drop:
		return tb.collectionTerm(h, args)
	}
	return tb.intern(h, args...)
}

// Var returns variable number n of a type.
func (tb *Table) Var(n int, t Type) *Term { return tb.Make(Head{Form: Variable, N: int32(n), Type: t}) }

// Tuple groups terms for a rule.
func (tb *Table) Tuple(terms ...*Term) *Term { return tb.Make(Head{Form: Tuple}, terms...) }

// Construct applies an operator and its axioms, but none of its equations.
func (tb *Table) Construct(f *Op, args ...*Term) *Term {
	h := Head{Form: Construct, Op: f.ID}
	if f.collection {
		args = tb.flatten(h, args)
		if len(args) == 0 {
			return tb.Empty(f)
		}
		if len(args) == 1 {
			return args[0]
		}
	}
	require(len(args) == f.Arity() || f.Assoc && len(args) > 2, "an operator has the wrong number of arguments")
	switch {
	case f.Builtin == successor && args[0].IsOnly(Naturals):
		return tb.Add(args[0], tb.Int(1))
	case f.Builtin == negation && args[0].IsOnly(PositiveIntegers):
		return tb.Scale(Int(-1), args[0])
	}
	return tb.intern(h, ordered(f, args)...)
}

// Empty returns the identity of a collection.
func (tb *Table) Empty(f *Op) *Term { return tb.intern(Head{Form: Construct, Op: f.empty.ID}) }

// flatten returns the parts of a collection, without identities. A merge takes in the merges inside it.
func (tb *Table) flatten(h Head, args []*Term) []*Term {
	parts := make([]*Term, 0, len(args)+2)
	for _, arg := range args {
		switch {
		case arg.head == h || arg.head == Head{Form: Construct, Op: h.Op}:
			parts = append(parts, arg.args...)
		case arg.head != Head{Form: Construct, Op: tb.ops[h.Op].empty.ID}:
			parts = append(parts, arg)
		}
	}
	return parts
}

func ordered(f *Op, args []*Term) []*Term {
	if !f.Comm || slices.IsSortedFunc(args, byHash) {
		return args
	}
	return slices.SortedFunc(slices.Values(args), byHash)
}

func byHash(a, b *Term) int { return cmp.Compare(a.hash, b.hash) }

// Call applies an operator and evaluates the result.
func (tb *Table) Call(f *Op, args ...*Term) *Term { return tb.call(f, 0, args) }

func (tb *Table) call(f *Op, mark int32, args []*Term) *Term {
	h := Head{Form: Call, Op: f.ID, N: mark}
	switch {
	case !f.defined && !f.Unknown && f.Builtin == "":
		return tb.Construct(f, args...)
	case f.collection:
		h.N = 0
		// Only on values is it known that merging twice is merging once.
		if every(args, func(arg *Term) bool { return tb.Fits(arg.typ, tb.mergeType(f)) }) {
			args = tb.flatten(h, args)
			if len(args) <= 1 {
				return tb.Construct(f, args...)
			}
		}
	case len(f.Decls) > 0:
		require(len(args) == f.Arity() || f.Assoc && len(args) > 2, "a call has the wrong number of arguments")
	}
	return tb.intern(h, ordered(f, args)...)
}

// Select returns argument i of t, for the case that t has f on top.
func (tb *Table) Select(f *Op, i int, t *Term) *Term {
	if t.head == (Head{Form: Construct, Op: f.ID}) && f.IsFree() {
		return t.args[i]
	}
	return tb.intern(Head{Form: Select, Op: f.ID, N: int32(i), Type: tb.cached(argumentOf, t.typ, f, i)}, t)
}

func (tb *Table) selectAs(h Head, t *Term) *Term {
	require(tb.IsInhabited(h.Type), "a selector has a type that may be empty")
	if t.head == (Head{Form: Construct, Op: h.Op}) && t.Op().IsFree() {
		return tb.Cast(h.Type, t.args[h.N])
	}
	return tb.intern(h, t)
}

// Test says that t has f on top.
func (tb *Table) Test(f *Op, t *Term) *Term {
	require(f.rigid || f.Builtin == "" && !f.Unknown, "an operator heads no terms of its own")
	switch {
	case t.IsRigid():
		return tb.Bool(t.Op() == f)
	case !tb.MayHead(t.typ, f):
		return tb.False
	case f.Arity() == 0:
		return tb.Equal(t, tb.Construct(f))
	case t.typ.Value && tb.MayBe(t.typ) == 0 && !tb.IsOpen(t.typ) && len(tb.Constructors(t.typ)) == 1:
		return tb.True
	}
	return tb.intern(Head{Form: Test, Op: f.ID}, t)
}

// IsRigid reports whether t is constructed with a rigid operator.
func (t *Term) IsRigid() bool { return t.head.Form == Construct && t.Op().rigid }

// Is says that t has a type.
func (tb *Table) Is(typ Type, t *Term) *Term {
	return tb.is(Head{Form: Is, Type: tb.Canonical(typ)}, t)
}

func (tb *Table) is(h Head, t *Term) *Term {
	if t.typ.Value && !h.Type.Value {
		h.Type.Value = true
		h.Type = tb.Canonical(h.Type)
	}
	switch {
	case tb.HasType(t, h.Type):
		return tb.True
	case tb.excludes(h.Type, t):
		return tb.False
	}
	return tb.intern(h, t)
}

// HasType reports whether t surely has a type.
func (tb *Table) HasType(t *Term, typ Type) bool {
	if t.IsRigid() && typ.Element != 0 && tb.IsElement(tb.ops[typ.Element], t) {
		typ.Element = 0
	}
	if typ.OrEmpty != 0 && t == tb.Empty(tb.ops[typ.OrEmpty]) {
		return true
	}
	return tb.Fits(t.typ, typ)
}

// excludes reports whether t surely lacks a type.
func (tb *Table) excludes(typ Type, t *Term) bool {
	if t.IsRigid() {
		return !tb.MayHead(typ, t.Op())
	}
	if f := t.Op(); t.head.Form == Construct && f.collection && !tb.MayHead(typ, f) {
		elements := slices.DeleteFunc(slices.Clone(t.args), func(part *Term) bool { return !tb.IsElement(f, part) })
		if len(elements) > 1 {
			return true
		}
	}
	onlyLiterals := tb.Only(typ) != 0 || tb.Only(t.typ) != 0
	return onlyLiterals && tb.MayBe(typ)&tb.MayBe(t.typ) == 0
}

// IsElement reports whether t is surely one element of the collection f.
func (tb *Table) IsElement(f *Op, t *Term) bool {
	if t.IsRigid() {
		return t.Op() != f.empty
	}
	return tb.IsSingle(t.typ, f)
}

// Cast returns t where it has a type, and elsewhere some term that has.
func (tb *Table) Cast(typ Type, t *Term) *Term {
	typ = tb.Canonical(typ)
	if tb.HasType(t, typ) {
		return t
	}
	require(tb.IsInhabited(typ), "a cast has a type that may be empty")
	return tb.intern(Head{Form: Cast, Type: typ}, t)
}

// Equal says that two terms are the same.
func (tb *Table) Equal(a, b *Term) *Term {
	if b.hash < a.hash {
		a, b = b, a
	}
	switch {
	case a == b:
		return tb.True
	case a.head == b.head && a.IsRigid() && a.Op().IsFree():
		parts := make([]*Term, len(a.args))
		for i := range parts {
			parts[i] = tb.Equal(a.args[i], b.args[i])
		}
		return tb.And(parts...)
	case Clash(a, b) || tb.excludes(a.typ, b) || tb.excludes(b.typ, a):
		return tb.False
	case a.IsOnly(Booleans) && b.IsOnly(Booleans):
		return tb.equivalent(a, b)
	case a.IsOnly(Rationals) && b.IsOnly(Rationals) && (a.head.Form == Sum || b.head.Form == Sum):
		if difference := tb.Sub(a, b); tb.MayBe(difference.typ)&Zero == 0 || difference.head.Form == Literal {
			return tb.Bool(difference == tb.Int(0))
		}
	}
	return tb.intern(Head{Form: Equal}, a, b)
}

// Clash reports whether two terms of one table differ at the top, whatever their variables stand for.
func Clash(a, b *Term) bool {
	settled := func(t *Term) bool { return t.head.Form == Literal || t.IsRigid() }
	return a != b && settled(a) && settled(b) && (a.head.Form == Literal || a.head != b.head)
}
