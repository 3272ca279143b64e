package infer

import (
	"math/bits"
	"slices"

	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// An outline is a pattern of states with variables for all data, and the terms that those stand
// for in one state. It keeps some of the state's elements and constructors, and forgets the others.
type outline struct {
	pattern  *term.Term
	slots    []slot
	parts    []part // of the state, kept or not
	elements int    // that it keeps
}

// A slot is a variable of an outline.
type slot struct {
	variable, value *term.Term
	place           place
	collection      *term.Symbol // set where it stands for the rest of a list or multiset
	inPart          bool
}

// values returns what each slot stands for.
func (o *outline) values() term.Subst {
	values := make(term.Subst, len(o.slots))
	for i, s := range o.slots {
		values[i] = term.Binding{Var: s.variable, Value: s.value}
	}
	return values
}

// sharesRest reports whether two collections of the state have the same unknown elements.
func (o *outline) sharesRest() bool {
	var rests []*term.Term
	for _, s := range o.slots {
		if s.collection != nil && !s.value.IsGround() {
			if term.Index(rests, s.value) >= 0 {
				return true
			}
			rests = append(rests, s.value)
		}
	}
	return false
}

// A part is an element or a constructor of a state, which an outline may keep or forget.
type part struct {
	within int // the place of the part around it, or -1
	cost   int
}

// A choice has one bit for each part that is kept, in the order of a walk through the state.
type choice struct {
	kept uint64
	cost int
}

type outliner struct {
	*vocabulary
	simplifier *symbolic.Simplifier
	outline
	kept   uint64
	within int
	valid  bool // every collection has a pattern
}

// outlineOf returns the outline of a state that keeps the chosen parts, or nil if that is none.
func (v *vocabulary) outlineOf(state *term.Term, kept uint64) *outline {
	o := &outliner{vocabulary: v, simplifier: v.theory.Simplifier(), kept: kept, within: -1, valid: true}
	if o.pattern = o.walk(state, v.widest(state.Sort()), place{}, true); !o.valid {
		return nil
	}
	o.link()
	return &o.outline
}

// link gives a name that is kept as a member of a set the variable that it has elsewhere.
// That it is the same name is nearly always the point of keeping it.
func (o *outliner) link() {
	var names term.Subst
	var slots []slot
	isMember := func(s slot) bool {
		return s.place.index < 0 && s.collection == nil && s.value.IsVar() && o.constants(s.value.Sort()) == nil
	}
	for _, members := range []bool{false, true} {
		for _, s := range o.slots {
			same := slices.IndexFunc(slots, func(other slot) bool {
				return term.Equal(other.value, s.value) && other.variable.Sort().Leq(s.variable.Sort())
			})
			switch {
			case isMember(s) != members:
			case members && same >= 0:
				names = names.Bind(s.variable, slots[same].variable)
			default:
				renumbered := slotVariable(len(slots), s.variable.Sort())
				names, s.variable = names.Bind(s.variable, renumbered), renumbered
				slots = append(slots, s)
			}
		}
	}
	if slices.ContainsFunc(o.slots, isMember) {
		o.pattern, o.slots = names.Apply(o.pattern), slots
	}
}

// slotVariable returns a variable whose name no goal has.
func slotVariable(number int, sort *term.Sort) *term.Term {
	return logic.NewVar(logic.Free, number, "slot variable", sort)
}

// optional outlines one more part, or returns nil if it is not kept.
func (o *outliner) optional(cost int, walk func() *term.Term) *term.Term {
	own, outer, slots := len(o.parts), o.within, len(o.slots)
	o.parts, o.within = append(o.parts, part{outer, cost}), own
	t := walk() // also to number the parts inside it
	if o.within = outer; own >= 64 || o.kept>>own&1 == 0 {
		o.slots = o.slots[:slots]
		return nil
	}
	return t
}

func (o *outliner) slot(value *term.Term, sort *term.Sort, at place, collection *term.Symbol) *term.Term {
	variable := slotVariable(len(o.slots), sort)
	o.slots = append(o.slots, slot{variable, value, at, collection, o.within >= 0})
	return variable
}

// walk outlines a term in a place of some sort. Its constructor is not optional if it is forced.
func (o *outliner) walk(t *term.Term, sort *term.Sort, at place, forced bool) *term.Term {
	// An element may have the sort of the whole collection, but is not taken for one again.
	isElement := at.index < 0 && o.theory.Collection(t) == nil && slices.Contains(o.module.Constructors(sort), at.symbol)
	if f := o.collectionOf(t, sort); f != nil && !isElement {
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
	if forced || len(o.module.Constructors(sort)) == 1 {
		return expand()
	}
	if kept := o.optional(plainCost, expand); kept != nil {
		return kept
	}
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
		var kept *term.Term
		if cost := partCost; o.simplifier.IsElement(f, item) {
			if item.IsVar() && len(o.constants(item.Sort())) == 0 {
				cost = memberCost
			}
			kept = o.optional(cost, func() *term.Term { return o.walk(item, o.elementSort(f, item), place{f, -1}, true) })
		}
		if kept == nil {
			rest = append(rest, item)
			continue
		}
		if !f.Comm && (rest != nil || f.Identity != nil) {
			gap()
		}
		parts = append(parts, kept)
		if o.within < 0 {
			o.elements++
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

// choices returns the sets of parts that cost at most a limit, the cheaper first. A part comes only with the one around it.
func choices(parts []part, limit int) []choice {
	const most = 2000
	all := []choice{{}}
	for i := 0; i < len(all) && len(all) < most; i++ {
		for next := bits.Len64(all[i].kept); next < min(len(parts), 64); next++ {
			more := choice{all[i].kept | 1<<next, all[i].cost + parts[next].cost}
			if within := parts[next].within; more.cost <= limit && (within < 0 || all[i].kept>>within&1 == 1) {
				all = append(all, more)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b choice) int { return a.cost - b.cost })
	return all
}
