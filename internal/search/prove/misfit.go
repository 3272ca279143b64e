package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/solve"
)

// Many functions are folds only over the collections that runs really make. A sum of balances has several results on
// an account with two balances, and none on an element that its equations leave out. Such an element is a misfit. The
// function is described on the collections that have none, and that the states have none is an invariant of its own.

// recognizeDespiteMisfits is recognizeCall for a function that has misfits. It reports whether it found its law.
func (d *definer) recognizeDespiteMisfits(w *worker, call *term) bool {
	types := d.resultTypes(d.declarations(call.Op())[0])
	if d.IsLoose() || len(types) == 0 {
		return false
	}
	for at, arg := range call.Args() {
		if arg.Form() != checker.Variable || !d.varies(w, call.Op(), at) {
			continue
		}
		for _, r := range d.recursions(w, call, at) {
			if r.join != w.IntegerBags() && r.base != nil && r.base.Type().Value && r.findMisfits(types[0]) && r.guess() {
				return true
			}
		}
	}
	return false
}

// findMisfits reports whether there are any, for a function whose values are declared to have a type.
func (r *recursion) findMisfits(declared checker.Type) bool {
	w := r.w
	outcomes, value := w.outcomes(r.with(r.x))
	if outcomes == nil {
		return false
	}
	outcomes = w.Replace(outcomes, []*term{r.inner}, []*term{r.base})
	one, other := w.Var(sampleVar, checker.Type{}), w.Var(sampleVar+1, checker.Type{})
	gives := func(result *term) *term { return w.Replace(outcomes, []*term{value}, []*term{result}) }
	isStuck := w.False
	if r.result = w.Normal(r.call); !r.result.Type().Value {
		r.result = w.Cast(declared, r.call)
		isStuck = r.ifPossible(w.Exists([]*term{one}, w.And(gives(one), w.Not(w.Is(declared, one)))))
	}
	isAmbiguous := w.False
	if anyPart(outcomes, func(t *term) bool { return t.Form() == checker.Exists && t.Mentions(value) }) {
		isAmbiguous = r.ifPossible(w.Exists([]*term{one, other}, w.And(gives(one), gives(other), w.Not(w.Equal(one, other)))))
	}
	if isAmbiguous != w.False || r.step == nil {
		r.single = w.Normal(w.Cast(r.result.Type(), r.with(r.x)))
	}
	r.misfit = w.Or(isStuck, isAmbiguous)
	return r.misfit != w.False && !slices.Contains(r.misfit.Variables(nil), value)
}

// ifPossible returns the normal form of a formula, or false if that is refuted.
func (r *recursion) ifPossible(formula *term) *term {
	w := r.w
	if refutation, _, _ := w.refute(attempt{steps: guessSteps / 8}, func(solver *solve.Solver) { solver.Suppose(formula) }); refutation != nil {
		return w.False
	}
	return w.Normal(formula)
}
