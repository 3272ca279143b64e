package infer

import (
	"math/bits"
	"slices"

	"reprove/prover/kernel"
	"reprove/prover/logic"
	"reprove/rewrite/term"
)

// An outline is a pattern of states with variables for all data, and the terms that those stand
// for in one state. It keeps some of the state's elements and constructors, and forgets the others.
type outline struct {
	pattern *term.Term
	slots   []slot
	parts   int // how many optional parts the state has in all
	cost    int // of the parts that it keeps
}

// A slot is a variable of an outline.
type slot struct {
	variable, value *term.Term
	place           place
	collection      *term.Symbol // set where it stands for the rest of a list or multiset
}

// values returns what each slot stands for.
func (o *outline) values() term.Subst {
	values := make(term.Subst, len(o.slots))
	for i, s := range o.slots {
		values[i] = term.Binding{Var: s.variable, Value: s.value}
	}
	return values
}

// A choice has one bit for each optional part of a state, in the order of a walk through it.
type choice uint32

func (c choice) size() int { return bits.OnesCount32(uint32(c)) }

type outliner struct {
	*vocabulary
	simplifier *kernel.Simplifier
	outline
	kept  choice
	valid bool // no part is kept inside one that is forgotten
}

// outlineOf returns the outline of a state that keeps the chosen parts, or nil if that is none.
func (v *vocabulary) outlineOf(state *term.Term, kept choice) *outline {
	o := &outliner{vocabulary: v, simplifier: v.theory.Simplifier(), kept: kept, valid: true}
	if o.pattern = o.walk(state, v.widest(state.Sort()), place{}, true); !o.valid {
		return nil
	}
	return &o.outline
}

// keeps numbers one more optional part, and reports whether it is kept.
func (o *outliner) keeps(cost int) bool {
	if o.parts++; o.parts > 32 || o.kept>>(o.parts-1)&1 == 0 {
		return false
	}
	o.cost += cost
	return true
}

// forget walks through a part only to number the parts inside it.
func (o *outliner) forget(walk func()) {
	first, slots := o.parts, len(o.slots)
	walk()
	o.slots = o.slots[:slots]
	o.valid = o.valid && (first >= 32 || o.kept>>first&(1<<min(o.parts-first, 31)-1) == 0)
}

func (o *outliner) slot(value *term.Term, sort *term.Sort, at place, collection *term.Symbol) *term.Term {
	variable := logic.NewVar(logic.Free, len(o.slots), "slot variable", sort) // no variable of a goal has such a name
	o.slots = append(o.slots, slot{variable, value, at, collection})
	return variable
}

// walk outlines a term in a place of some sort. Its constructor is not optional if it is forced.
func (o *outliner) walk(t *term.Term, sort *term.Sort, at place, forced bool) *term.Term {
	if f := o.collectionOf(t, sort); f != nil {
		return o.collection(f, t.Elements(f), sort, at)
	}
	if !o.theory.IsRigid(t) || len(t.Args()) == 0 || t.Is(term.Successor) {
		return o.slot(t, sort, at, nil)
	}
	expand := func() *term.Term {
		f, args := t.Symbol(), slices.Clone(t.Args())
		for i, arg := range args {
			if f.Object && i > 0 {
				args[i] = o.whole(arg, argumentSort(f, i), place{f, i})
			} else {
				args[i] = o.walk(arg, argumentSort(f, i), place{f, i}, false)
			}
		}
		return term.App(f, args...)
	}
	if forced || len(o.module.Constructors(sort)) == 1 || o.keeps(plainCost) {
		return expand()
	}
	o.forget(func() { expand() })
	return o.slot(t, sort, at, nil)
}

// whole outlines the class or the attributes of an object, which rules always spell out together.
func (o *outliner) whole(t *term.Term, sort *term.Sort, at place) *term.Term {
	switch f := o.theory.Collection(t); {
	case f != nil:
		return t.Map(func(item *term.Term) *term.Term { return o.whole(item, sort, place{f, -1}) })
	case t.IsGround() && len(t.Args()) == 0:
		return t
	case o.theory.IsRigid(t):
		return o.walk(t, t.Sort(), at, true)
	}
	return o.slot(t, sort, at, nil)
}

// collection keeps the chosen elements, with a variable for each stretch of other items.
func (o *outliner) collection(f *term.Symbol, items []*term.Term, sort *term.Sort, at place) *term.Term {
	var parts, rest []*term.Term
	gap := func() {
		parts, rest = append(parts, o.slot(term.App(f, rest...), o.theory.PartSort(f), at, f)), nil
	}
	for _, item := range items {
		element := func() *term.Term { return o.walk(item, o.elementSort(f, item), place{f, -1}, true) }
		switch {
		case !o.simplifier.IsElement(f, item):
			rest = append(rest, item)
		case o.keeps(map[bool]int{false: partCost, true: memberCost}[item.IsVar() && len(o.constants(item.Sort())) == 0]):
			if !f.Comm {
				gap()
			}
			parts = append(parts, element())
		default:
			o.forget(func() { element() })
			rest = append(rest, item)
		}
	}
	if len(rest) == 0 && f.Identity == nil {
		if len(parts) > 0 {
			return term.App(f, parts...)
		}
		o.valid = false
		return o.slot(items[0], sort, at, nil)
	}
	gap()
	return term.App(f, parts...)
}

// collectionOf returns the constructor by which a term in a place of some sort is a list or multiset, or nil.
func (o *outliner) collectionOf(t *term.Term, sort *term.Sort) *term.Symbol {
	if f := o.theory.Collection(t); f != nil {
		return f
	}
	for _, f := range o.module.Constructors(sort) {
		if f.Assoc && f.LeftID && f.RightID && t.Sort().Leq(o.theory.PartSort(f)) {
			return f
		}
	}
	return nil
}

// elementSort returns the widest sort of single elements that an item is in, or else its own.
func (o *outliner) elementSort(f *term.Symbol, item *term.Term) *term.Sort {
	for _, sort := range f.Range.Sorts {
		if item.Sort().Leq(sort) && sort.Leq(o.theory.PartSort(f)) && o.simplifier.IsElement(f, logic.NewVar(logic.Free, 0, "", sort)) {
			return sort
		}
	}
	return item.Sort()
}

// argumentSort returns the widest sort that f declares for an argument.
func argumentSort(f *term.Symbol, i int) *term.Sort {
	sort := f.Decls[0].Args[i]
	for _, d := range f.Decls {
		if sort.Leq(d.Args[i]) {
			sort = d.Args[i]
		}
	}
	return sort
}

// choices returns the sets of up to most of n parts, the smaller first.
func choices(n, most int) []choice {
	all := []choice{0}
	for i := 0; i < len(all) && all[i].size() < most; i++ {
		for part := bits.Len32(uint32(all[i])); part < min(n, 32); part++ {
			all = append(all, all[i]|1<<part)
		}
	}
	return all
}
