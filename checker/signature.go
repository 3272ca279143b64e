package checker

import (
	"slices"
	"sync"
)

// A sort is a SortDecl with what follows from the theory.
type sort struct {
	SortDecl
	hash  uint64
	below []bool // by SortID: this is a subsort of that, or that itself

	// bound is a sort that the declarations alone give to each term of this one, whatever the memberships add.
	bound        SortID
	constructors []*Op    // those that can head one of its values
	mayBe        Literals // the literals that can be in it
	open         []SortID // the open sorts in it
	parameter    bool     // one of those is a parameter
	refined      bool     // declarations do not tell all of its terms
	opaque       bool     // nor do the memberships that the checker can read
	lawless      bool     // it is open since a constructor of it obeys no law
	inhabited    bool     // it has a value
}

func (s *sort) isOpen() bool { return s.Open || s.Parameter || s.lawless }

// An Op is an operator. Its fields must not be changed.
type Op struct {
	OpDecl
	ID   OpID
	hash uint64

	written     []Statement
	equations   []*statement
	memberships []*statement
	defined     bool // it has equations
	calls       []*Op
	cycle       func() []*Op

	rigid      bool   // its terms have it on top, whatever their arguments
	collection bool   // it joins lists or multisets, and its equations, if any, only merge equal elements
	empty      *Op    // the identity of a collection; one is made up where none is declared
	emptyOf    []*Op  // the collections whose identity it is
	mergesIn   SortID // the sort on whose values merging is understood
	keepsSorts bool   // no axiom turns one of its terms into one that lacks the declared sort
}

// IsRigid reports whether every term that is constructed with f has f on top.
func (f *Op) IsRigid() bool { return f.rigid }

// IsFree reports whether the terms of a rigid f are equal only where their arguments are.
func (f *Op) IsFree() bool { return f.rigid && !f.Comm }

// IsCollection reports whether f joins lists or multisets.
func (f *Op) IsCollection() bool { return f.collection }

// IsList reports whether f is a collection in which order counts.
func (f *Op) IsList() bool { return f.collection && !f.Comm }

// Merges reports whether f is a collection whose equations merge equal elements, as those of a set do.
func (f *Op) Merges() bool { return f.collection && f.defined }

// IsDefined reports whether f has equations.
func (f *Op) IsDefined() bool { return f.defined }

// HasMemberships reports whether a membership can give a term of f a sort.
func (f *Op) HasMemberships() bool { return len(f.memberships) > 0 }

// EmptyOf returns the collections whose identity f is.
func (f *Op) EmptyOf() []*Op { return f.emptyOf }

// Arity returns the number of arguments in the declarations of f.
func (f *Op) Arity() int {
	if len(f.Decls) == 0 {
		return 0
	}
	return len(f.Decls[0].Args)
}

// maxSignature bounds the tables that say, for each sort, which sorts and operators are in it.
const maxSignature = 1 << 24

// Bags returns the number of the multiset that the checker adds to a theory. Any terms can be its elements.
func (flat *Flat) Bags() OpID { return OpID(len(flat.Ops) + 1) }

// declare reads the sorts and operators, and adds the multisets of integers that a Range is one of.
func (th *Theory) declare(flat *Flat) {
	bags, join := SortID(len(flat.Sorts)+1), flat.Bags()
	sorts := slices.Concat([]SortDecl{{Name: "Any", Literals: AllLiterals, Open: true}}, flat.Sorts,
		[]SortDecl{{Name: "Integers", Kind: bags, Literals: Integers}})
	require(len(sorts)*(len(sorts)+len(flat.Ops)) <= maxSignature, "a theory has too many sorts and operators")
	for i, decl := range sorts {
		s := &sort{SortDecl: decl, hash: hashText(decl.Name), below: make([]bool, len(sorts)), bound: SortID(i)}
		for _, above := range append([]SortID{0, SortID(i)}, decl.Above...) {
			s.below[above] = true
		}
		th.sorts = append(th.sorts, s)
	}
	th.ops = []*Op{nil}
	for _, decl := range flat.Ops {
		th.addOp(decl)
	}
	th.integerBags = th.addOp(OpDecl{Name: "integers", Constructor: true, Assoc: true, Comm: true, Identity: join + 1,
		Decls: []Decl{{Args: []SortID{bags, bags}, Result: bags}}})
	th.addOp(OpDecl{Name: "no-integers", Constructor: true, Decls: []Decl{{Result: bags}}})
	for _, eq := range flat.Equations {
		require(eq.Left.Op != 0, "the left side of an equation is a variable or a literal")
		require(!eq.Inexact, "the condition of an equation is not all there")
		f := th.ops[eq.Left.Op]
		f.written, f.defined = append(f.written, eq), true
	}
	for _, f := range th.ops[1:] {
		th.classify(f)
	}
}

func (th *Theory) addOp(decl OpDecl) *Op {
	f := &Op{OpDecl: decl, ID: OpID(len(th.ops)), hash: hashText(decl.Name)}
	if len(decl.Decls) > 0 {
		for _, s := range append(slices.Clip(decl.Decls[0].Args), decl.Decls[0].Result) {
			f.hash = mix(f.hash, th.sorts[s].hash)
		}
	}
	f.cycle, th.ops = sync.OnceValue(f.findCycle), append(th.ops, f)
	return f
}

// classify works out which laws the terms of f obey.
func (th *Theory) classify(f *Op) {
	buildsLiterals := f.Builtin == successor || f.Builtin == negation || f.Builtin == division
	f.rigid = !f.Assoc && f.Identity == 0 && !f.Collapses && !f.Unknown && !buildsLiterals
	f.keepsSorts = th.keepsSorts(f)
	f.collection = f.Assoc && f.Constructor && !f.Collapses && !f.Unknown && f.Builtin == "" && f.keepsSorts
	if f.collection && f.defined {
		onlyMerges := every(f.written, func(eq Statement) bool { return th.merged(f, eq) != nil })
		f.collection = onlyMerges && th.mergingKeepsSorts(f)
	}
	if f.Identity != 0 {
		identity := th.ops[f.Identity]
		f.collection = f.collection && identity.Constructor && !identity.isCalled()
	}
	switch {
	case !f.collection:
	case f.Identity != 0:
		f.empty = th.ops[f.Identity]
	default:
		f.empty = th.addOp(OpDecl{Name: "empty " + f.Name, Constructor: true, Generic: true})
		f.empty.hash, f.empty.rigid, f.empty.keepsSorts = mix(f.hash, 1), true, true
	}
	if f.collection {
		f.empty.emptyOf, th.collections = append(f.empty.emptyOf, f), append(th.collections, f)
	}
}

// keepsSorts is false of `_;_ : Any Any -> Full [id: e]`, since a ; e is a, which need not be Full.
func (th *Theory) keepsSorts(f *Op) bool {
	return f.Identity == 0 && !f.Collapses || every(f.Decls, func(d Decl) bool {
		for i, arg := range d.Args {
			vanishes := f.Collapses || th.declares(th.ops[f.Identity], th.sorts[d.Args[1-i]].bound)
			if vanishes && !th.Leq(arg, d.Result) {
				return false
			}
		}
		return true
	})
}

// mergingKeepsSorts is false of `_;_ : Elt Elt -> Pair`, since a ; a becomes a, which is no Pair.
func (th *Theory) mergingKeepsSorts(f *Op) bool {
	for id := range SortID(len(th.sorts)) {
		if !th.Leq(id, th.resultSort(f, []Type{{Sort: id}, {Sort: id}}, anyDecl)) {
			return false
		}
	}
	return true
}

// Leq reports whether a is b or a subsort of b.
func (th *Theory) Leq(a, b SortID) bool { return th.sorts[a].below[b] }

// declares reports whether a declaration of f has its result in s.
func (th *Theory) declares(f *Op, s SortID) bool {
	return slices.ContainsFunc(f.Decls, func(d Decl) bool { return th.Leq(d.Result, s) })
}

// least returns a minimal one of the sorts that pass a test, or else sort 0.
func (th *Theory) least(test func(SortID) bool) SortID {
	var best SortID
	for id := range SortID(len(th.sorts)) {
		if test(id) && th.Leq(id, best) {
			best = id
		}
	}
	return best
}

func (th *Theory) joinSorts(a, b SortID) SortID {
	if th.Leq(b, a) {
		return a
	}
	return th.least(func(s SortID) bool { return th.Leq(a, s) && th.Leq(b, s) })
}

// refine notes that terms which the declarations put in from may also be in to.
func (th *Theory) refine(to, from SortID, opaque bool) (changed bool) {
	for id, s := range th.sorts {
		if th.Leq(to, SortID(id)) && !th.Leq(th.sorts[from].bound, SortID(id)) {
			wider := th.joinSorts(s.bound, th.sorts[from].bound)
			changed = changed || wider != s.bound
			s.bound, s.refined, s.opaque = wider, true, s.opaque || opaque
		}
	}
	return changed
}

// populate works out what can be in each sort, from the bounds.
func (th *Theory) populate() {
	for id, s := range th.sorts {
		s.mayBe, s.open, s.constructors = th.sorts[s.bound].Literals, nil, nil
		for sub, decl := range th.sorts {
			if decl.isOpen() && decl.Within == 0 && th.Leq(SortID(sub), s.bound) {
				s.open, s.parameter = append(s.open, SortID(sub)), s.parameter || decl.Parameter
			}
		}
		if s.parameter {
			s.mayBe = th.sorts[s.Kind].Literals
		}
		for _, f := range th.ops[1:] {
			if f.Constructor && f.Builtin == "" && !f.Unknown && th.MayHead(Type{Sort: SortID(id)}, f) {
				s.constructors = append(s.constructors, f)
			}
		}
	}
	if th.openMore() {
		th.populate()
	}
	for th.findValues() {
	}
}

// openMore opens the sorts that have values of which no law speaks, such as s infinity where infinity is a Nat.
func (th *Theory) openMore() (changed bool) {
	holdsOnlyLiterals := func(s SortID) bool { return th.Only(Type{Sort: s, Value: true}) != 0 }
	for _, f := range th.ops[1:] {
		for _, d := range f.Decls {
			lawless := f.Unknown || f.Builtin != "" && (!d.Total || !every(d.Args, holdsOnlyLiterals))
			if f.Constructor && lawless && !th.sorts[d.Result].lawless {
				th.sorts[d.Result].lawless, changed = true, true
			}
		}
	}
	return changed
}

// findValues marks further sorts as inhabited. A constructor with equations does not count: its terms may all reduce.
func (th *Theory) findValues() (changed bool) {
	mark := func(id SortID) {
		for above, s := range th.sorts {
			if th.Leq(id, SortID(above)) && !s.inhabited {
				s.inhabited, changed = true, true
			}
		}
	}
	isInhabited := func(id SortID) bool { return th.sorts[id].inhabited }
	for id, s := range th.sorts {
		if !s.inhabited && (s.Literals != 0 || s.isOpen()) {
			mark(SortID(id))
		}
	}
	for _, f := range th.ops[1:] {
		builds := f.Unknown && f.Arity() == 0 || f.Constructor && !f.defined && f.Builtin == "" && f.keepsSorts
		for _, d := range f.Decls {
			if builds && !isInhabited(d.Result) && every(d.Args, isInhabited) {
				mark(d.Result)
			}
		}
	}
	return changed
}
