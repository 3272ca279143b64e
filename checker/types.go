package checker

import "slices"

// Literals is a set of classes of literals.
type Literals uint16

// The classes, and some sets of them.
const (
	Zero Literals = 1 << iota
	PositiveIntegers
	NegativeIntegers
	PositiveFractions
	NegativeFractions
	Trues
	Falses
	Chars
	LongerStrings // and the empty one
	Qids
	FiniteFloats
	InfiniteFloats

	Naturals    = Zero | PositiveIntegers
	Integers    = Naturals | NegativeIntegers
	Rationals   = Integers | PositiveFractions | NegativeFractions
	Booleans    = Trues | Falses
	Strings     = Chars | LongerStrings
	AllLiterals = InfiniteFloats<<1 - 1
)

// A Type is a set of terms. The zero Type holds all of them.
type Type struct {
	Sort     SortID   `json:"sort,omitzero"`
	Literals Literals `json:"literals,omitzero"` // in place of a sort: just these
	Value    bool     `json:"value,omitzero"`    // only terms in normal form that hold no stuck call
	Element  OpID     `json:"element,omitzero"`  // only single elements of this collection
	OrEmpty  OpID     `json:"orEmpty,omitzero"`  // also the identity of this collection
}

// LiteralType returns the type of some literals.
func LiteralType(literals Literals) Type { return Type{Literals: literals, Value: true} }

// Canonical returns the simplest type with the same terms as t.
func (th *Theory) Canonical(t Type) Type {
	if t.Literals != 0 {
		require(t.Literals&^AllLiterals == 0, "a type has literals of no known class")
		return LiteralType(t.Literals)
	}
	if t.OrEmpty != 0 {
		require(t.Element == 0 && th.ops[t.OrEmpty].collection, "a type admits the identity of what is no collection")
		if t.Sort == 0 || th.declares(th.ops[t.OrEmpty].empty, t.Sort) {
			t.OrEmpty = 0
		}
	}
	if t.Element != 0 && th.isSingle(Type{Sort: t.Sort, Value: t.Value}, th.ops[t.Element]) {
		t.Element = 0
	}
	if only := th.Only(t); only != 0 && !th.sorts[t.Sort].refined {
		return LiteralType(only)
	}
	return t
}

// Only returns the literals in t if it holds nothing else, and otherwise none.
func (th *Theory) Only(t Type) Literals {
	if t.Literals != 0 {
		return t.Literals
	}
	s := th.sorts[t.Sort]
	if t.Value && t.OrEmpty == 0 && len(s.constructors) == 0 && len(s.open) == 0 {
		return s.mayBe
	}
	return 0
}

// MayBe returns the literals that can be in t.
func (th *Theory) MayBe(t Type) Literals {
	if t.Literals != 0 {
		return t.Literals
	}
	return th.sorts[t.Sort].mayBe
}

// MayHead reports whether a term of type t, other than a literal, can have f on top.
func (th *Theory) MayHead(t Type, f *Op) bool {
	s := th.sorts[t.Sort]
	switch {
	case t.Literals != 0 || t.Value && !f.Constructor:
		return false
	case t.Element != 0 && (f.ID == t.Element || f == th.ops[t.Element].empty):
		return false
	case t.OrEmpty != 0 && f == th.ops[t.OrEmpty].empty:
		return true
	}
	imported := s.parameter && !f.Generic && th.declares(f, s.Kind)
	return s.bound == 0 || imported || th.declares(f, s.bound)
}

// Constructors returns the operators that can head a value of type t.
func (th *Theory) Constructors(t Type) []*Op {
	if t.Literals != 0 {
		return nil
	}
	found := th.sorts[t.Sort].constructors
	if t.Element != 0 {
		return filtered(found, func(f *Op) bool { return th.MayHead(t, f) })
	}
	if t.OrEmpty != 0 && !slices.Contains(found, th.ops[t.OrEmpty].empty) {
		return append(slices.Clip(found), th.ops[t.OrEmpty].empty)
	}
	return found
}

// IsOpen reports whether t may have values that no constructor builds, and that are no literals.
func (th *Theory) IsOpen(t Type) bool { return t.Literals == 0 && len(th.sorts[t.Sort].open) > 0 }

// isSingle reports whether each term of type t is one element of the collection f.
func (th *Theory) isSingle(t Type, f *Op) bool {
	require(f.collection, "an operator is no collection")
	return !th.MayHead(t, f) && !th.MayHead(t, f.empty)
}

// Fits reports whether each term of type a surely has type b.
func (th *Theory) Fits(a, b Type) bool {
	switch {
	case a == b:
		return true
	case b.Value && !a.Value, b.Element != 0 && !th.isSingle(a, th.ops[b.Element]):
		return false
	case b.Literals != 0:
		only := th.Only(a)
		return only != 0 && only&^b.Literals == 0
	case b.Sort == 0:
		return true
	case a.Literals != 0:
		return a.Literals&^th.sorts[b.Sort].Literals == 0
	case a.OrEmpty != 0 && a.OrEmpty != b.OrEmpty && !th.declares(th.ops[a.OrEmpty].empty, b.Sort):
		return false
	}
	return th.Leq(a.Sort, b.Sort)
}

// Join returns a type that holds both a and b.
func (th *Theory) Join(a, b Type) Type {
	switch {
	case th.Fits(a, b):
		return b
	case th.Fits(b, a):
		return a
	case a.Literals != 0 && b.Literals != 0:
		return LiteralType(a.Literals | b.Literals)
	}
	both := Type{Value: a.Value && b.Value, OrEmpty: max(a.OrEmpty, b.OrEmpty)}
	both.Sort = th.least(func(s SortID) bool {
		wide := Type{Sort: s, OrEmpty: both.OrEmpty}
		return th.Fits(a, wide) && th.Fits(b, wide)
	})
	f := th.ops[max(a.Element, b.Element)]
	if f != nil && th.isSingle(a, f) && th.isSingle(b, f) && both.OrEmpty == 0 {
		both.Element = f.ID
	}
	return th.Canonical(both)
}

// IsInhabited reports whether t is known to hold a term. Only such a type can be that of a variable.
func (th *Theory) IsInhabited(t Type) bool {
	if t.Literals != 0 || t.OrEmpty != 0 {
		return true
	}
	if t.Element == 0 {
		return th.sorts[t.Sort].inhabited
	}
	f := th.ops[t.Element]
	hasSingle := func(id SortID) bool {
		return th.Leq(id, t.Sort) && th.sorts[id].inhabited && th.isSingle(Type{Sort: id, Value: true}, f)
	}
	builds := func(c *Op) bool {
		return c.rigid && !c.defined && slices.ContainsFunc(c.Decls, func(d Decl) bool {
			return th.Leq(d.Result, t.Sort) && every(d.Args, func(arg SortID) bool { return th.sorts[arg].inhabited })
		})
	}
	s := th.sorts[t.Sort]
	return s.Literals != 0 || slices.ContainsFunc(s.open, hasSingle) || slices.ContainsFunc(th.Constructors(t), builds)
}

// habitable returns t, or the type of all terms if t may be empty.
func (th *Theory) habitable(t Type) Type {
	t = th.Canonical(t)
	if th.IsInhabited(t) {
		return t
	}
	return Type{}
}

// ArgumentType returns a type of argument i of each term of type t that has f on top.
func (th *Theory) ArgumentType(t Type, f *Op, i int) Type {
	s := th.sorts[t.Sort]
	if s.bound == 0 {
		return Type{Value: t.Value}
	}
	var found []SortID
	for _, d := range f.Decls {
		if th.Leq(d.Result, s.bound) || s.parameter && !f.Generic {
			found = append(found, d.Args[i])
			if f.Comm || f.Assoc {
				found = append(found, d.Args[1-i])
			}
		}
	}
	if len(found) == 0 {
		return Type{}
	}
	argument := found[0]
	for _, other := range found {
		argument = th.joinSorts(argument, other)
	}
	return th.habitable(Type{Sort: argument, Value: t.Value})
}

// PartType returns a type of each part of a collection of type t, from none of it to all of it.
func (th *Theory) PartType(t Type, f *Op) Type {
	t.Element = 0
	for th.MayHead(t, f) && !th.Fits(th.ArgumentType(t, f, 0), t) {
		t = th.Join(t, th.ArgumentType(t, f, 0))
	}
	if t.OrEmpty != 0 && t.OrEmpty != f.ID {
		return Type{}
	}
	whole := th.least(func(s SortID) bool { return th.Fits(t, Type{Sort: s, OrEmpty: f.ID}) && th.declares(f, s) })
	return th.Canonical(Type{Sort: whole, Value: t.Value, OrEmpty: f.ID})
}

// ElementType returns a type of each element of a collection of type t.
func (th *Theory) ElementType(t Type, f *Op) Type {
	if th.isSingle(t, f) {
		return t
	}
	part := th.PartType(t, f)
	element := Type{Sort: part.Sort, Value: part.Value, Element: f.ID}
	s := th.sorts[part.Sort]
	if !part.Value || part.Sort == 0 {
		return th.habitable(element)
	}
	// The elements often have a sort of their own, which the functions on them ask for.
	var found []Type
	if literals := th.sorts[s.bound].Literals; literals != 0 {
		found = append(found, LiteralType(literals))
	}
	for _, open := range s.open {
		found = append(found, Type{Sort: open, Value: true})
	}
	for _, c := range th.Constructors(element) {
		for _, d := range c.Decls {
			if th.Leq(d.Result, s.bound) {
				found = append(found, Type{Sort: d.Result, Value: true})
			}
		}
	}
	if len(found) > 0 {
		element = found[0]
	}
	for _, other := range found {
		element = th.Join(element, other)
	}
	if element.Literals == 0 {
		element.Element = f.ID
	}
	return th.habitable(element)
}

// resultSort returns the least sort that the chosen declarations give to f on arguments of these types.
func (th *Theory) resultSort(f *Op, args []Type, chosen func(Decl) bool) SortID {
	fit := func(d Decl, swap int) bool {
		for i, arg := range args {
			if !th.Fits(arg, Type{Sort: d.Args[i^swap]}) {
				return false
			}
		}
		return true
	}
	var best SortID
	for _, d := range f.Decls {
		if th.Leq(d.Result, best) && chosen(d) && (fit(d, 0) || f.Comm && fit(d, 1)) {
			best = d.Result
		}
	}
	return best
}

// declaredSort is resultSort for any number of arguments of an assoc operator.
func (th *Theory) declaredSort(f *Op, args []Type, chosen func(Decl) bool) SortID {
	for f.Assoc && len(args) > 2 {
		first := Type{Sort: th.resultSort(f, args[:2], chosen)}
		args = append([]Type{first}, args[2:]...)
	}
	return th.resultSort(f, args, chosen)
}

func anyDecl(Decl) bool { return true }

// joinedType returns a type of a collection whose parts have the given types. It says nothing of merging.
func (th *Theory) joinedType(f *Op, parts []Type) Type {
	whole := parts[0]
	for _, part := range parts[1:] {
		a, b := whole, part
		if a.OrEmpty == f.ID {
			a.OrEmpty = 0
		}
		if b.OrEmpty == f.ID {
			b.OrEmpty = 0
		}
		joined := Type{Sort: th.resultSort(f, []Type{a, b}, anyDecl), Value: a.Value && b.Value}
		if whole.OrEmpty == f.ID {
			joined = th.Join(joined, part)
		}
		if part.OrEmpty == f.ID {
			joined = th.Join(joined, whole)
		}
		whole = th.Canonical(joined)
	}
	return whole
}

// DeclaredLiterals returns the literals that surely have a type.
func (th *Theory) DeclaredLiterals(t Type) Literals {
	if t.Literals != 0 {
		return t.Literals
	}
	return th.sorts[t.Sort].Literals
}
