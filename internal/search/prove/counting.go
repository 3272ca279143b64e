package prove

import (
	"slices"

	"reprove/checker"
)

// counts returns the ways in which a call might go through some integers, by way of an argument that is a natural number.
func (r recursion) counts() []*recursion {
	w, arg := r.w, unwrapped(r.call.Arg(r.at))
	r.join, r.x = w.IntegerBags(), w.Var(parameterVar+len(r.call.Args()), checker.LiteralType(w.Only(arg.Type())))
	found := []*recursion{r.countDown(arg)}
	for at, other := range r.call.Args() {
		switch {
		case other == arg || !other.IsOnly(checker.Integers):
		case !r.varies(w, r.call.Op(), at):
			for _, end := range []*term{other, w.Add(other, w.Int(1))} {
				found = append(found, r.countUp(arg, end))
			}
			if r.functions[r.call.Op()].Typings == nil {
				found = append(found, r.countUpTo(arg, other))
			}
		case other.Form() == checker.Variable && other.IsOnly(checker.Naturals):
			found = append(found, r.countOff(other, arg))
		}
	}
	for _, count := range found {
		count.accumulate()
	}
	return found
}

// least returns the least value of a natural number's type.
func (w *worker) least(n *term) *term {
	if unwrapped(n).IsOnly(checker.PositiveIntegers) {
		return w.Int(1)
	}
	return w.Int(0)
}

func (r recursion) countDown(from *term) *recursion {
	w := r.w
	r.source, r.inner = w.rangeOf(r.start(), from), w.Normal(r.with(r.x))
	r.base, r.step = w.coveredTree(r.with(r.start())), w.coveredTree(r.with(w.Add(r.x, w.Int(1))))
	return &r
}

func (r recursion) countUp(from, end *term) *recursion {
	w := r.w
	r.source, r.inner, r.isUpward = w.rangeOf(from, end), w.Normal(r.with(w.Add(r.x, w.Int(1)))), true
	if tree := w.coveredTree(r.with(r.x)); tree != nil {
		r.step = w.supposing(w.Less(r.x, end), tree)
		r.base = w.supposing(w.AtLeast(r.x, end), tree)
	}
	if r.base != nil && (r.base.Mentions(r.x) || hasMarked(r.base, r.call.Op())) {
		r.base = nil // the function does not stop at this end
	}
	return &r
}

// countUpTo is for a call that stops just at the last number, and is stuck beyond it.
func (r recursion) countUpTo(from, last *term) *recursion {
	w, types := r.w, r.resultTypes(r.declarations(r.call.Op())[0])
	r.source, r.inner, r.isUpward = w.rangeOf(from, last), w.Normal(r.with(w.Add(r.x, w.Int(1)))), true
	tree := w.coveredTree(r.with(r.x))
	if tree == nil || len(types) == 0 || !w.HasType(last, from.Type()) || r.IsLoose() {
		return &r
	}
	r.result, r.beyond = w.Cast(types[0], r.call), w.Less(last, from)
	r.base = w.coveredTree(r.with(last))
	r.step = w.supposing(w.And(w.Less(r.x, last), w.Not(w.Equal(r.x, last))), tree)
	return &r
}

// closesWithin is closes, for a guess that says nothing of the calls beyond the last number.
func (r *recursion) closesWithin(guess *term) bool {
	facts := r.byRecursion(r.w, []conjecture{r.conjecture(r.w.Or(r.beyond, r.w.Equal(r.call, guess)))}, guessSteps)
	return facts != nil && r.closeUnless(r.beyond, guess, facts[0])
}

// countOff is for a call that goes up from one number for as many steps as another says.
func (r recursion) countOff(from, steps *term) *recursion {
	w := r.w
	r.x = w.Var(parameterVar+len(r.call.Args()), from.Type())
	at := func(number, left *term) *term { return w.Replace(r.with(left), []*term{from}, []*term{number}) }
	r.source, r.inner, r.isUpward = w.rangeOf(from, w.Add(from, steps)), w.Normal(at(w.Add(r.x, w.Int(1)), w.Int(0))), true
	r.base, r.step = w.coveredTree(r.with(w.Int(0))), w.coveredTree(at(r.x, w.Int(1)))
	return &r
}

// accumulate deals with a step that hands what it has made to the call that is left. It puts the base in that call's place.
func (r *recursion) accumulate() {
	if r.base == nil || r.step == nil || len(r.vars) != len(r.call.Args()) {
		return
	}
	r.step = r.w.mapLeaves(r.step, func(leaf *term) *term {
		call := leaf
		if leaf.Form() == checker.Cast {
			call = leaf.Arg(0)
		}
		if leaf == r.inner || call.Form() != checker.Call || call.Op() != r.call.Op() ||
			!slices.EqualFunc(call.Args(), r.call.Args(), func(arg, v *term) bool {
				return v.Form() == checker.Variable && r.w.HasType(arg, v.Type())
			}) {
			return leaf
		}
		return r.w.Replace(r.base, r.call.Args(), call.Args())
	})
}
