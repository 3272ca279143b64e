package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/simplify"
	"reprove/internal/search/solve"
)

// A recursion is the guess that a call goes through one of its arguments an element at a time.
// A natural number counts as the collection of those below it.
type recursion struct {
	*definer
	w      *worker
	vars   []*term
	call   *term
	at     int
	join   *checker.Op // of the collection that it goes through
	source *term
	x      *term // an element

	base  *term // the value on no element
	step  *term // the value with x, written in inner
	inner *term // the call that is left then

	result *term // the call, with the type of its values
	// misfit says that an element is one on which the call is stuck, or has several results. A guess says nothing then.
	misfit *term
	single *term // the call on x alone, where that takes the place of a step

	isUpward bool  // the source is a range, which it goes through from the first number
	beyond   *term // if it is set, it says that the call starts past the end of that range, and is stuck
}

// recognize shows what a recursive function does to a collection: that it tests all elements or some, adds them up,
// takes the greatest, maps, filters, generates, or looks one up. It guesses from the function's value on one element,
// however its equations are written, and proves the guess by induction.
func (d *definer) recognize(f *checker.Op) {
	domain := d.widestDomain(f)
	if domain == nil || f.Builtin != "" || f.Constructor || f.Assoc {
		return
	}
	if typings := d.functions[f].Typings; len(typings) > 0 {
		for i, v := range typings[0].Vars {
			domain[i] = v.Type() // it may be stuck on other arguments
		}
	}
	w := d.worker()
	vars := w.parameters(domain...)
	// Without a closed form, the function is unfolded.
	isPointwise := false
	if _ = w.Try(20*guessSteps, func() { isPointwise = d.recognizePointwise(w, w.Call(f, vars...)) }); isPointwise {
		return
	}
	_ = w.Try(20*guessSteps, func() {
		call := w.Call(f, vars...)
		if !d.recognizeByPlaces(w, call) && !d.recognizeWalk(w, call) && !d.recognizeChase(w, call) && !d.recognizeDespiteMisfits(w, call) {
			d.recognizeCall(w, call, 0)
		}
	})
	for _, call := range w.wrappedCalls(f, vars) {
		_ = w.Try(20*guessSteps, func() { d.recognizeCall(w, call, 0) })
	}
}

// wrappedCalls returns a call for each constructor of one argument that equations look through, as in X in loot(M).
func (w *worker) wrappedCalls(f *checker.Op, vars []*term) (calls []*term) {
	for _, c := range w.RecursiveCalls(f) {
		for at, pattern := range c.From {
			if at < len(vars) && isWrapped(pattern) && pattern.Head() == c.To[at].Head() {
				args := slices.Clone(vars)
				inside := w.parameters(slices.Repeat([]checker.Type{w.ArgumentType(vars[at].Type(), pattern.Op(), 0)}, at+1)...)
				args[at] = w.Construct(pattern.Op(), inside[at])
				calls = appendNew(calls, w.Call(f, args...))
			}
		}
	}
	return calls
}

func isWrapped(t *term) bool { return t.IsRigid() && len(t.Args()) == 1 }

// unwrapped returns the argument of a constructor that has just one, and any other term as it is.
func unwrapped(t *term) *term {
	if isWrapped(t) {
		return t.Arg(0)
	}
	return t
}

func (d *definer) recognizeCall(w *worker, call *term, depth int) bool {
	for at, arg := range call.Args() {
		if unwrapped(arg).Form() != checker.Variable || !d.varies(w, call.Op(), at) {
			continue
		}
		for _, r := range d.recursions(w, call, at) {
			if r.base == nil || r.step == nil {
				continue
			}
			if hasMarked(r.base, call.Op()) && !r.isUpward {
				// What is left when one argument is used up may go through another.
				if depth > 2 || !d.recognizeCall(w, r.with(r.start()), depth+1) {
					continue
				}
				informed := d.worker()
				r = d.recursions(informed, informed.Import(call), at)[0]
				r.base = informed.Normal(r.with(r.start()))
			}
			if r.step != nil && !hasMarked(r.w.Replace(r.step, []*term{r.inner}, []*term{r.x}), call.Op()) && r.guess() {
				return true
			}
		}
	}
	return false
}

// varies reports whether some recursive call changes an argument.
func (d *definer) varies(w *worker, f *checker.Op, at int) bool {
	return slices.ContainsFunc(w.RecursiveCalls(f), func(c checker.RecursiveCall) bool { return c.From[at] != c.To[at] })
}

func (r *recursion) with(arg *term) *term {
	args := slices.Clone(r.call.Args())
	args[r.at] = r.w.Replace(args[r.at], []*term{unwrapped(args[r.at])}, []*term{arg})
	return r.w.Call(r.call.Op(), args...)
}

func (r *recursion) start() *term {
	if r.join == r.w.IntegerBags() {
		return r.w.least(r.call.Arg(r.at))
	}
	return r.w.Empty(r.join)
}

// recursions returns the ways in which a call might go through one argument.
func (d *definer) recursions(w *worker, call *term, at int) (found []*recursion) {
	arg := unwrapped(call.Arg(at))
	plain := recursion{definer: d, w: w, vars: call.Variables(nil), call: call, at: at}
	element := func(typ checker.Type) *term { return w.Var(parameterVar+len(call.Args()), typ) }
	tree := w.coveredTree
	for _, join := range w.Collections() {
		if join == w.IntegerBags() || !w.MayHead(arg.Type(), join) || !w.ElementOf(join, arg).Value {
			continue
		}
		r := plain
		r.join, r.source, r.x = join, arg, element(w.ElementOf(join, arg))
		r.inner = w.Normal(r.with(w.Empty(join)))
		r.base, r.step = tree(r.with(w.Empty(join))), tree(r.with(r.x))
		if join.Identity == 0 && r.step != nil && !w.IsLoose() {
			found = append(found, r.withNeutralBases()...)
		}
		if r.base == nil && !w.IsLoose() && w.resultTree(r.with(w.Empty(join))) != nil {
			r.base = w.Construct(call.Op(), r.with(w.Empty(join)).Args()...)
		}
		found = append(found, &r)
	}
	if !arg.IsOnly(checker.Naturals) {
		return found
	}
	return append(found, plain.counts()...)
}

// withNeutralBases returns the recursions of a call on a collection that is never empty. Its value on one element is all
// that its equations say, so the value on none is any that changes nothing.
func (r recursion) withNeutralBases() (found []*recursion) {
	w := r.w
	var bases []*term
	switch result := w.Normal(r.call); {
	case result.IsOnly(checker.Booleans):
		bases = []*term{w.True, w.False}
	case result.IsOnly(checker.Rationals):
		bases = []*term{w.Int(0)}
	case result.Type().Value && w.MayHead(result.Type(), r.join):
		bases = []*term{w.Empty(r.join)}
	}
	for _, base := range bases {
		r.base, r.single = base, r.step
		found = append(found, new(r))
	}
	return found
}

// unit returns the value on one element, where the call that is left has some value.
func (r *recursion) unit(inner *term) *term {
	if r.single != nil {
		return r.single
	}

	return r.w.Normal(r.w.Replace(r.step, []*term{r.inner}, []*term{inner}))
}

// some says that an element meets a formula that is written in x.
func (r *recursion) some(formula *term) *term {
	return r.w.Exists([]*term{r.x}, r.w.And(r.w.Has(r.join, 1, r.x, r.source), formula))
}

func (r *recursion) fold(h checker.Head, weight *term) *term {
	h.Form, h.Op = checker.Fold, r.join.ID
	return r.w.NewFold(h, r.x, weight, r.source)
}

// conjecture sets a guess up for induction.
func (r *recursion) conjecture(guess *term) conjecture {
	c := conjecture{vars: r.vars, goal: guess, measure: r.measureAt(r.w, r.call.Op(), r.call.Args())}
	if r.join.Comm && !r.join.Merges() && r.join != r.w.IntegerBags() && !r.IsLoose() {
		c.along = &traversal{r.call, r.at, r.join}
	}
	if r.isUpward {
		c.upward = r.source
	}
	return c
}

func (r *recursion) closes(guess *term) bool {
	switch {
	case guess == nil:
		return false
	case r.misfit != nil:
		return r.closesDespiteMisfits(guess)
	case r.beyond != nil:
		return r.closesWithin(guess)
	}
	// What is built of a range is quicker to prove than to try.
	isBuilt := r.join == r.w.IntegerBags() && !guess.IsOnly(checker.Booleans)
	goal := r.w.Equal(r.call, guess)
	return (isBuilt || r.isPlausible(goal)) && r.tryClosed(r.w, r.conjecture(goal), r.call, guess)
}

func (r *recursion) guess() bool {
	w := r.w
	if r.result == nil {
		r.result = w.Normal(r.call)
	}
	result := r.result
	counts := r.join == w.IntegerBags()
	switch {
	case result.IsOnly(checker.Booleans):
		return r.guessTest(result)
	case result.IsOnly(checker.Rationals) && !counts:
		return r.guessSum() || r.guessExtreme(result) || r.guessLookUp(result)
	}
	for _, into := range w.Collections() {
		if result.Type().Value && into != w.IntegerBags() && w.MayHead(result.Type(), into) && r.guessMap(into, result) {
			return true
		}
	}
	if r.single == nil && r.base.IsRigid() && len(r.base.Args()) > 0 && r.closes(r.fieldwise(r.base, r.unit(r.base))) {
		return true
	}
	return !counts && r.guessLookUp(result)
}

func (r *recursion) guessTest(result *term) bool {
	w := r.w
	all := w.And(r.base, w.Not(r.some(w.Not(r.unit(w.True)))))
	some := w.Or(r.base, r.some(r.unit(w.False)))
	if r.single == nil && (r.inner == w.True || r.inner == w.False) {
		all, some = w.And(r.base, w.Not(r.some(w.Not(r.step)))), w.Or(r.base, r.some(r.step))
	}
	if r.base != w.False && r.closes(all) || r.base != w.True && r.closes(some) {
		return true
	}
	return r.join != w.IntegerBags() && r.single == nil && r.guessPairs(result)
}

func (r *recursion) guessSum() bool {
	w := r.w
	weight := w.Normal(w.mapLeaves(r.unit(r.base), func(leaf *term) *term { return w.Sub(leaf, r.base) }))
	if !r.base.IsOnly(checker.Rationals) || !weight.IsOnly(checker.Rationals) {
		return false
	}
	return r.closes(w.Add(r.base, r.fold(checker.Head{}, weight)))
}

// law tries to show a formula about the call, and keeps it for the solver.
func (r *recursion) law(formula *term) bool {
	if r.misfit != nil {
		formula = r.w.Or(r.some(r.misfit), r.w.And(r.w.Equal(r.call, r.result), formula))
	}

	if !r.isPlausible(formula) {
		return false
	}
	known := r.functions[r.call.Op()]
	if r.misfit != nil {
		known.Elementwise = &simplify.Elementwise{At: r.at, Join: r.join}
	}
	facts := r.byRecursion(r.w, []conjecture{r.conjecture(formula)}, guessSteps)
	if facts != nil {
		known.Laws = append(known.Laws, simplify.Property{Args: r.call.Args(), Vars: r.vars, Fact: facts[0]})
	} else if known.Laws == nil {
		known.Elementwise = nil
	}
	return facts != nil
}

// describes is law, for one that leaves nothing else to know.
func (r *recursion) describes(formula *term) bool {
	known := r.functions[r.call.Op()]
	described := r.law(formula)
	known.Described = described && r.misfit == nil && slices.Equal(r.call.Args(), r.vars)
	return described
}

// guessExtreme guesses that the call gives the least or the greatest number that it makes of an element. Its value on
// no element either takes part, or serves only there.
func (r *recursion) guessExtreme(result *term) bool {
	w, unit := r.w, r.unit(r.base)
	if !unit.IsOnly(checker.Rationals) {
		return false
	}
	isBase, attained := w.Equal(result, r.base), r.some(w.Equal(result, unit))
	for _, atMost := range []func(a, b *term) *term{func(a, b *term) *term { return w.AtLeast(b, a) }, w.AtLeast} {
		bounds := w.Not(r.some(w.Not(atMost(result, unit))))
		if r.base.IsOnly(checker.Rationals) && r.describes(w.And(w.Or(isBase, attained), atMost(result, r.base), bounds)) ||
			r.describes(w.And(w.If(w.Equal(r.source, w.Empty(r.join)), isBase, attained), bounds)) {
			return true
		}
	}
	return false
}

// guessLookUp guesses that the call passes over some elements, and gives what it makes of one of the others.
func (r *recursion) guessLookUp(result *term) bool {
	w := r.w
	if r.base == r.inner || r.single != nil {
		return false
	}
	stops := w.mapLeaves(r.step, func(leaf *term) *term { return w.Bool(leaf != r.inner) })
	unit := r.unit(r.base)
	found := r.some(w.And(stops, w.Equal(result, unit)))
	if r.join.IsList() {
		i, j := w.Var(parameterVar+len(r.call.Args())+1, checker.LiteralType(checker.Naturals)), w.Var(parameterVar+len(r.call.Args())+2, checker.LiteralType(checker.Naturals))
		at := func(formula, place *term) *term {
			return w.Replace(formula, []*term{r.x}, []*term{w.At(r.join, r.source, place)})
		}
		earlier := w.Exists([]*term{j}, w.And(w.Less(j, i), at(stops, j)))
		found = w.Exists([]*term{i}, w.And(w.Less(i, w.Length(r.join, r.source)), at(w.And(stops, w.Equal(result, unit)), i), w.Not(earlier)))
	}
	return r.describes(w.Or(found, w.And(w.Not(r.some(stops)), w.Equal(result, r.base))))
}

// guessPairs guesses that a test holds of a collection only if it holds of each one element and of each two.
func (r *recursion) guessPairs(result *term) bool {
	w := r.w
	y := w.Var(parameterVar+len(r.call.Args())+1, r.x.Type())
	single := r.unit(r.base)
	outcomes, value := w.outcomes(r.with(w.Construct(r.join, r.x, y)))
	if outcomes == nil {
		return false
	}
	calls := []*term{value, w.Normal(r.with(r.x)), w.Normal(r.with(y)), r.inner}
	other := w.Replace(single, []*term{r.x}, []*term{y})
	if atom, positive := outcomes.Atom(); !positive && atom.Form() == checker.And && !r.join.IsList() {
		outcomes = w.Not(atom.Arg(0)) // either element may be matched first
	}
	pair := w.supposing(w.And(single, other), w.Normal(w.Replace(outcomes, calls, []*term{w.True, single, other, r.base})))

	if hasMarked(pair, r.call.Op()) {
		return false
	}
	clash := w.Exists([]*term{r.x, y}, w.And(w.Has(r.join, 1, r.x, r.source), w.Has(r.join, 1, y, w.Minus(r.join, r.source, r.x)), w.Not(pair)))
	if r.join.IsList() {
		naturals := checker.LiteralType(checker.Naturals)
		i, j := w.Var(parameterVar+len(r.call.Args())+2, naturals), w.Var(parameterVar+len(r.call.Args())+3, naturals)
		placed := w.Replace(pair, []*term{r.x, y}, []*term{w.At(r.join, r.source, i), w.At(r.join, r.source, j)})
		clash = w.Exists([]*term{i, j}, w.And(w.Less(i, j), w.Less(j, w.Length(r.join, r.source)), w.Not(placed)))
	}
	local := w.And(r.base, w.Not(r.some(w.Not(single))), w.Not(clash))
	if r.join.IsList() && r.law(w.Equal(result, local)) {
		return true // as a closed form, the places would get in the way of an induction on the list
	}
	return !r.join.IsList() && r.closes(local) || r.law(w.Implies(result, local)) || r.law(w.Implies(result, w.Not(r.some(w.Not(single)))))
}

// isPlausible tries a guess on two elements, which is much quicker than an induction that fails.
func (r *recursion) isPlausible(guess *term) bool {
	w := r.w
	two := w.Int(2)
	if r.join != w.IntegerBags() {
		two = w.Construct(r.join, w.Var(sampleVar, r.x.Type()), w.Var(sampleVar+1, r.x.Type()))
	}
	if r.join.Merges() {
		two = w.Call(r.join, two.Args()...)
	}

	instance := w.Replace(guess, []*term{unwrapped(r.call.Arg(r.at))}, []*term{two})
	_, model, _ := w.refute(attempt{steps: guessSteps / 8}, func(solver *solve.Solver) { solver.Suppose(w.Not(instance)) })
	return model == nil || !model.Exact
}
