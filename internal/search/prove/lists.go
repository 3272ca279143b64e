package prove

import (
	"reprove/checker"
	"reprove/internal/search/simplify"
)

// Some functions go through a list in step with a number or with another list, and so are no folds. The usual ones are
// told by their sorts: the element at a place, the first few, all but those, and whether one list starts another.

// recognizeByPlaces tries those meanings for a call on two variables. It reports whether one is proved.
func (d *definer) recognizeByPlaces(w *worker, call *term) bool {
	if len(call.Args()) != 2 || !d.varies(w, call.Op(), 0) || !d.varies(w, call.Op(), 1) {
		return false
	}
	result, vars := w.Normal(call), call.Args()
	measure := d.measureAt(w, call.Op(), vars)
	closes := func(guess *term) bool {
		return d.tryClosed(w, conjecture{vars: vars, goal: w.Equal(call, guess), measure: measure}, call, guess)
	}
	for at, list := range vars {
		other := vars[1-at]
		for _, f := range w.Collections() {
			if !f.IsList() || !w.MayHead(list.Type(), f) {
				continue
			}
			switch isPlace := other.IsOnly(checker.Naturals); {
			case isPlace && result.Type().Value && w.MayHead(result.Type(), f):
				if closes(w.Drop(f, list, other)) || closes(w.Take(f, list, other)) {
					return true
				}
			case isPlace:
				if d.showElementAt(w, call, f, list, other) {
					return true
				}
			case result.IsOnly(checker.Booleans) && w.MayHead(other.Type(), f):
				if closes(w.Equal(other, w.Take(f, list, w.Length(f, other)))) {
					return true
				}
			}
		}
	}
	return false
}

// showElementAt tries to show that a call gives the element at a place that a list has, counted from 0 or from 1.
func (d *definer) showElementAt(w *worker, call *term, f *checker.Op, list, place *term) bool {
	for first := range 2 {
		index := w.Sub(place, w.Int(first))
		exists := w.And(w.AtLeast(index, w.Int(0)), w.Less(index, w.Length(f, list)))
		goal := w.Implies(exists, w.Equal(call, w.At(f, list, index)))
		c := conjecture{vars: call.Args(), goal: goal, measure: d.measureAt(w, call.Op(), call.Args())}
		if facts := d.byRecursion(w, []conjecture{c}, guessSteps); facts != nil {
			known := d.functions[call.Op()]
			known.Laws = append(known.Laws, simplify.Property{Args: call.Args(), Vars: call.Args(), Fact: facts[0]})
			return true
		}
	}
	return false
}
