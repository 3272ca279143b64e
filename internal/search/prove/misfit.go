package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/simplify"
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
	defer w.Release(w.Mark())
	outcomes, value := w.outcomes(r.with(r.x))
	if outcomes == nil {
		return false
	}
	outcomes = w.Normal(w.Replace(outcomes, []*term{r.inner}, []*term{r.base}))
	these, those := r.matches(outcomes, value, nil, w.True), r.matches(outcomes, value, nil, w.True)
	if r.result = w.Normal(r.call); !r.result.Type().Value {
		r.result = w.Cast(declared, r.call)
	}
	var stuck, ambiguous []*term
	for i, one := range these {
		if !w.HasType(one.value, r.result.Type()) {
			stuck = append(stuck, r.ifPossible(w.Exists(one.vars, w.And(one.cond, w.Not(w.Is(declared, one.value))))))
		}
		for _, other := range those[i:] {
			ambiguous = append(ambiguous, r.ifPossible(r.disagree(one, other, other == those[i])))
		}
	}
	if w.Or(ambiguous...) != w.False || r.step == nil {
		r.single = w.Cast(r.result.Type(), markedCall(w, r.with(r.x)))
	}
	r.misfit = w.Or(w.Or(stuck...), w.Or(ambiguous...))
	return r.misfit != w.False && !r.misfit.Mentions(value)
}

// A match is one way in which a call has a value, for some values of its variables.
type match struct {
	vars        []*term
	cond, value *term
}

// matches returns those that a formula about a result lists, with new variables.
func (r *recursion) matches(formula, result *term, vars []*term, cond *term) (found []*match) {
	w := r.w
	atom, positive := formula.Atom()
	switch {
	case formula.Form() == checker.Equal && slices.Contains(formula.Args(), result):
		value := formula.Arg(1 - slices.Index(formula.Args(), result))
		if r.ifPossible(w.Exists(vars, cond)) != w.False {
			return []*match{{vars, cond, value}}
		}
	case formula.Form() == checker.Exists:
		own := w.Fresh(formula.Arg(0).Binds()...)
		return r.matches(w.Open(formula.Arg(0), own...), result, slices.Concat(vars, own), cond)
	case atom.Form() == checker.And && !positive:
		for _, negated := range atom.Args() {
			found = append(found, r.matches(w.Not(negated), result, vars, cond)...)
		}
	case atom.Form() == checker.And:
		if at := slices.IndexFunc(atom.Args(), func(c *term) bool { return c.Mentions(result) }); at >= 0 {
			others := slices.Delete(slices.Clone(atom.Args()), at, at+1)
			return r.matches(atom.Arg(at), result, vars, w.And(append(others, cond)...))
		}
	}
	return found
}

// disagree says that two matches may give different values. Those of one equation are told apart by their variables,
// which are simpler to compare.
func (r *recursion) disagree(one, other *match, isSameEquation bool) *term {
	w := r.w
	same := w.Equal(one.value, other.value)
	if isSameEquation {
		same = w.True
		for i, v := range one.vars {
			if one.value.Mentions(v) {
				same = w.And(same, w.Equal(v, other.vars[i]))
			}
		}
	}
	return w.Exists(slices.Concat(one.vars, other.vars), w.And(one.cond, other.cond, w.Not(same)))
}

// ifPossible returns the normal form of a formula, or false if that is refuted.
func (r *recursion) ifPossible(formula *term) *term {
	w := r.w
	formula = w.Normal(formula)
	if formula == w.False || w.show(w.Not(formula), attempt{steps: guessSteps / 8}) != nil {
		return w.False
	}
	return formula
}

// markedCall returns an equal call that the simplifier leaves alone, and that only the solver unfolds.
func markedCall(w *worker, call *term) *term {
	head := call.Head()
	head.N = 1
	return w.Make(head, call.Args()...)
}

// closesDespiteMisfits tries to show that the call equals a term where there are no misfits. The closed form then
// leaves the other case to the call itself.
func (r *recursion) closesDespiteMisfits(guess *term) bool {
	if !r.law(r.w.Equal(r.result, guess)) {
		return false
	}
	r.closeUnless(r.some(r.misfit), guess)
	return true
}

// closeUnless makes a guess the closed form but for an exception, if that follows from the laws and some facts.
func (r *recursion) closeUnless(exception, guess *term, facts ...*fact) bool {
	w, known := r.w, r.functions[r.call.Op()]
	marked := markedCall(w, r.call)
	otherwise := marked
	if typed := w.Normal(r.call); typed.Type().Value {
		otherwise = w.Cast(typed.Type(), marked)
	}
	closed := w.If(exception, otherwise, guess)
	shown := w.show(w.Equal(r.call, closed), attempt{steps: guessSteps, prepare: func(solver *solve.Solver) {
		solver.AlongCalls = true
		for _, given := range append(facts, w.By(checker.Describe, marked)) {
			solver.Assert(given)
		}
	}})
	if shown != nil {
		equation := w.Derive(checker.Orient, []*term{r.call, closed}, shown)
		known.Laws, known.Closed = nil, []simplify.Property{{Args: r.call.Args(), Vars: r.vars, Fact: equation}}
	}
	return shown != nil
}
