package prove

import (
	"slices"

	"reprove/checker"
)

// This file has the guesses for a function that builds something for each element: it maps, filters or generates.

func (r *recursion) guessMap(into *checker.Op, result *term) bool {
	w := r.w
	weight := r.single
	if weight == nil {
		weight = w.added(into, r.base, r.unit(r.base))
	}
	if !weight.Type().Value {
		return false
	}
	if r.single != nil && !into.Merges() && !into.IsList() {
		// Most such functions make one element of each, which is much simpler to reason about than any number.
		if one := w.Cast(w.ElementOf(into, result), markedCall(w, r.with(r.x))); r.closes(w.Call(into, r.fold(checker.Head{Into: into.ID}, one), r.base)) {
			return true
		}
	}
	if into.IsList() && !r.join.IsList() {
		return r.guessElements(into, result, weight)
	}
	if atom := weight.Args(); weight.Form() == checker.If && atom[0].Form() == checker.Equal && into == r.join && atom[1] == w.Empty(into) {
		at := slices.Index(atom[0].Args(), r.x)
		if at >= 0 && r.closes(w.Minus(into, r.source, atom[0].Arg(1-at))) {
			return true
		}
	}
	mapped := r.mapped(into, weight, r.base)
	return mapped != nil && (r.closes(mapped) || into.IsList() && r.guessElements(into, result, weight))
}

// added returns what one collection has beside the parts of another.
func (w *worker) added(into *checker.Op, base, whole *term) *term {
	// That is the same in each case of the base, so one of those tells it.
	for ; base.Form() == checker.If; base = base.Arg(1) {
		whole = w.supposing(base.Arg(0), whole)
	}
	partsOf := func(t *term) []*term {
		if t.Form() == checker.Call && t.Op() == into {
			return t.Args()
		}
		return checker.Parts(into, t)
	}
	return w.mapLeaves(whole, func(leaf *term) *term {
		parts := slices.Clone(partsOf(leaf))
		for _, own := range partsOf(base) {
			if at := slices.Index(parts, own); at >= 0 {
				parts = slices.Delete(parts, at, at+1)
			}
		}
		return w.Call(into, parts...)
	})
}

// mapped returns the base with a weight for each element, or nil if the checker has no such fold.
func (r *recursion) mapped(into *checker.Op, weight, base *term) *term {
	h := checker.Head{Into: into.ID}
	if into.Merges() {
		h.N = 1
	}
	if all := r.fold(h, weight); all != nil {
		return r.w.Call(into, all, base)
	}
	return nil
}

// fieldwise guesses a state whose fields each get something for each element, from its values on none and on one.
// It returns nil if a field changes in another way.
func (r *recursion) fieldwise(base, unit *term) *term {
	w := r.w
	switch {
	case base == unit:
		return base
	case base.IsOnly(checker.Rationals) && unit.IsOnly(checker.Rationals):
		return w.Add(base, r.fold(checker.Head{}, w.Normal(w.Sub(unit, base))))
	case base.IsRigid() && base.Head() == unit.Head():
		fields := make([]*term, len(base.Args()))
		for i := range fields {
			if fields[i] = r.fieldwise(base.Arg(i), unit.Arg(i)); fields[i] == nil {
				return nil
			}
		}
		return w.Construct(base.Op(), fields...)
	}
	for _, into := range w.Collections() {
		kind := checker.Type{Sort: into.Decls[len(into.Decls)-1].Result, Value: true}
		if into.Comm && into != w.IntegerBags() && w.HasType(unit, kind) {
			return r.mapped(into, w.added(into, base, unit), base)
		}
	}
	return nil
}

// guessElements says which elements a list has and how many, whatever their order.
func (r *recursion) guessElements(into *checker.Op, result, weight *term) bool {
	w := r.w
	y := w.Var(parameterVar+len(r.call.Args())+1, w.ElementOf(into, result))
	has := func(list *term) *term { return w.Has(into, 1, y, list) }
	made := w.Or(has(r.base), r.some(has(weight)))
	length := w.Add(w.Length(into, r.base), r.fold(checker.Head{}, w.Normal(w.Length(into, weight))))
	sized := r.law(w.Equal(w.Length(into, result), length))
	if !weight.Mentions(r.x) || r.join == w.IntegerBags() {
		// All elements are made alike, or of a number each, so it is easy to say how many copies each has.
		copies := w.Add(w.Multiplicity(into, y, r.base), r.fold(checker.Head{}, w.Normal(w.Multiplicity(into, y, weight))))
		sized = r.law(w.Forall([]*term{y}, w.Equal(w.Multiplicity(into, y, result), copies))) || sized
	}
	return r.law(w.And(w.Forall([]*term{y}, w.Implies(has(result), made)), w.Forall([]*term{y}, w.Implies(made, has(result))))) || sized
}
