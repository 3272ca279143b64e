package checker

import (
	"cmp"
	"slices"
)

// A shape is the number of arguments that a form has, and the fields of its Head.
type shape struct {
	arity            int
	op, into, n, typ bool
}

const varies = -1

// shapes has the forms that are made from a head.
var shapes = [forms]*shape{
	Variable: {n: true, typ: true}, Construct: {arity: varies, op: true}, Call: {arity: varies, op: true, n: true},
	Select: {arity: 1, op: true, n: true, typ: true}, Test: {arity: 1, op: true},
	Is: {arity: 1, typ: true}, Cast: {arity: 1, typ: true}, Size: {arity: 1},

	Not: {arity: 1}, And: {arity: varies}, All: {arity: varies}, If: {arity: 3}, Equal: {arity: 2},
	Exists: {arity: 1}, Witness: {arity: 1, n: true, typ: true}, Tuple: {arity: varies},

	Sum: {arity: varies}, Product: {arity: varies}, NonNegative: {arity: 1}, Floor: {arity: 1},

	Has: {arity: 2, op: true, n: true}, Minus: {arity: 2, op: true}, Range: {arity: 2},
	Fold: {arity: varies, op: true, into: true, n: true},
	At:   {arity: 2, op: true, typ: true}, Take: {arity: 2, op: true}, Drop: {arity: 2, op: true},

	Initial: {arity: 1, n: true}, Reach: {arity: 1, n: true}, Step: {arity: 2, into: true, n: true},
	Fires: {arity: varies, n: true}, LeadsTo: {arity: 3}, Unread: {arity: 1}, Terminates: {arity: 1, op: true},
}

// Make returns the term with a head and arguments, or an equal one in canonical form.
// Literals and Lambdas have functions of their own.
func (tb *Table) Make(h Head, args ...*Term) *Term {
	s := shapes[h.Form]
	require(s != nil, "this form is not made from a head")
	require(s.arity == varies || s.arity == len(args), "a term has the wrong number of arguments")
	require(s.op == (h.Op != 0) && (s.into || h.Into == 0) && (s.n || h.N == 0) && (s.typ || h.Type == Type{}),
		"a head has other fields than its form")
	require(h.N >= 0, "a head has a negative number") // the checker's own variables have those
	h.Type = tb.Canonical(h.Type)
	return tb.build(h, tb.own(args))
}

// own returns this table's copies of some terms.
func (tb *Table) own(terms []*Term) []*Term {
	if every(terms, func(t *Term) bool { return t.table == tb }) {
		return terms
	}
	return mapped(terms, tb.Import)
}

func takesLambda(form Form, i int) bool {
	return form == LeadsTo && i < 2 || i == 0 && (form == Exists || form == Witness || form == Fold || form == Terminates)
}

// build is Make for arguments that are known to be in order.
func (tb *Table) build(h Head, args []*Term) *Term {
	f := tb.ops[h.Op]
	switch h.Form {
	case Variable:
		tb.requireInhabited(h.Type)
	case Construct:
		return tb.Construct(f, args...)
	case Call:
		return tb.call(f, h.N, args)
	case Select:
		return tb.selectAs(h, args[0])
	case Test:
		return tb.Test(f, args[0])
	case Is:
		return tb.Is(h.Type, args[0])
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

// requireInhabited guards each form whose term has a type whatever its arguments are.
func (tb *Table) requireInhabited(t Type) {
	require(tb.IsInhabited(t), "a term has a type that may be empty")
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
	f.requireArity(len(args))
	switch {
	case f.Builtin == successor && args[0].IsOnly(Naturals):
		return tb.Add(args[0], tb.Int(1))
	case f.Builtin == negation && args[0].IsOnly(PositiveIntegers):
		return tb.Scale(Int(-1), args[0])
	}
	return tb.intern(h, ordered(f, args)...)
}

func (f *Op) requireArity(n int) {
	require(n == f.Arity() || f.Assoc && n > 2, "an operator has the wrong number of arguments")
}

// Empty returns the identity of a collection.
func (tb *Table) Empty(f *Op) *Term { return tb.intern(Head{Form: Construct, Op: f.empty.ID}) }

// flatten returns the parts of a collection, without identities. A merge takes in the merges inside it.
func (tb *Table) flatten(h Head, args []*Term) []*Term {
	parts := make([]*Term, 0, len(args)+2)
	for _, arg := range args {
		switch {
		case arg.head == h || arg.head == Head{Form: Construct, Op: h.Op}:
			tb.spend(len(arg.args))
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

// isCalled reports whether a call of f may be anything but the term that is constructed with it.
func (f *Op) isCalled() bool { return f.defined || f.Unknown || f.Builtin != "" }

func (tb *Table) call(f *Op, mark int32, args []*Term) *Term {
	h := Head{Form: Call, Op: f.ID, N: mark}
	switch {
	case !f.isCalled():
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
		f.requireArity(len(args))
	}
	return tb.intern(h, ordered(f, args)...)
}

// Select returns argument i of t, for the case that t has f on top.
func (tb *Table) Select(f *Op, i int, t *Term) *Term {
	if hasOnTop(f, t) && f.IsFree() {
		return t.args[i]
	}
	return tb.intern(Head{Form: Select, Op: f.ID, N: int32(i), Type: tb.cached(argumentOf, t.typ, f, i)}, t)
}

func (tb *Table) selectAs(h Head, t *Term) *Term {
	tb.requireInhabited(h.Type)
	if f := tb.ops[h.Op]; hasOnTop(f, t) && f.IsFree() {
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

// hasOnTop reports whether t is constructed with f.
func hasOnTop(f *Op, t *Term) bool { return t.head == Head{Form: Construct, Op: f.ID} }

// IsRigid reports whether t is constructed with a rigid operator.
func (t *Term) IsRigid() bool { return t.head.Form == Construct && t.Op().rigid }

// Is says that t has a type.
func (tb *Table) Is(typ Type, t *Term) *Term {
	typ.Value = typ.Value || t.typ.Value
	typ = tb.Canonical(typ)
	switch {
	case tb.HasType(t, typ):
		return tb.True
	case tb.excludes(typ, t):
		return tb.False
	}
	return tb.intern(Head{Form: Is, Type: typ}, t)
}

// allHave says that each of some terms has a type.
func (tb *Table) allHave(typ Type, terms []*Term) *Term {
	return tb.And(mapped(terms, func(t *Term) *Term { return tb.Is(typ, t) })...)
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
	isFilled := func(part *Term) bool { return tb.IsElement(t.Op(), part) || !tb.MayHead(part.typ, t.Op().empty) }
	if t.isCollection() && !tb.MayHead(typ, t.Op()) && len(filtered(t.args, isFilled)) > 1 {
		return true
	}
	onlyLiterals := tb.Only(typ) != 0 || tb.Only(t.typ) != 0
	return onlyLiterals && tb.MayBe(typ)&tb.MayBe(t.typ) == 0
}

// isCollection reports whether t is constructed with the operator of a collection.
func (t *Term) isCollection() bool { return t.head.Form == Construct && t.Op().collection }

// elementsIn returns those parts of a constructed collection that are surely single elements.
func (tb *Table) elementsIn(t *Term) []*Term {
	return filtered(t.args, func(part *Term) bool { return tb.IsElement(t.Op(), part) })
}

// IsElement reports whether t is surely one element of the collection f.
func (tb *Table) IsElement(f *Op, t *Term) bool {
	if t.IsRigid() {
		return t.Op() != f.empty
	}
	return tb.isSingle(t.typ, f)
}

// Cast returns t where it has a type, and elsewhere some term that has.
func (tb *Table) Cast(typ Type, t *Term) *Term {
	typ = tb.Canonical(typ)
	if tb.HasType(t, typ) {
		return t
	}
	tb.requireInhabited(typ)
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
	case shareFreeOp(a, b):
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

// shareFreeOp reports whether two terms have one operator on top, and are equal only where their arguments are.
func shareFreeOp(a, b *Term) bool { return a.head == b.head && a.IsRigid() && a.Op().IsFree() }

// Clash reports whether two terms of one table differ at the top, whatever their variables stand for.
func Clash(a, b *Term) bool {
	settled := func(t *Term) bool { return t.head.Form == Literal || t.IsRigid() }
	return a != b && settled(a) && settled(b) && (a.head.Form == Literal || a.head != b.head)
}
