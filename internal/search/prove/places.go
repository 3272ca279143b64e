package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/solve"
)

// Some generators go through a list and number its elements, or link each to its neighbour. What they make of an
// element depends on its place, so they are folds over the places.

// A walk is the guess that a call makes something for each place of a list.
type walk struct {
	*definer
	w          *worker
	call       *term
	at         int
	join, into *checker.Op

	first, second *term   // two elements
	made          *term   // what it makes of the first, where the second follows
	next          []*term // the arguments of the call that is left then
}

// recognizeWalk reports whether it has found such a closed form for a call on variables.
func (d *definer) recognizeWalk(w *worker, call *term) bool {
	result := w.Normal(call)
	for at, list := range call.Args() {
		for _, join := range w.Collections() {
			if !join.IsList() || !w.MayHead(list.Type(), join) || !result.Type().Value {
				continue
			}
			if k := (&walk{definer: d, w: w, call: call, at: at, join: join}); k.findStep() && k.prove() {
				return true
			}
		}
	}
	return false
}

func (k *walk) with(args []*term, list *term) *term {
	return k.w.Call(k.call.Op(), slices.Replace(slices.Clone(args), k.at, k.at+1, list)...)
}

// findStep reports whether the call on two elements and more is a multiset of something and another call.
func (k *walk) findStep() bool {
	w, list, n := k.w, k.call.Arg(k.at), parameterVar+len(k.call.Args())
	k.first, k.second = w.Var(n, w.ElementOf(k.join, list)), w.Var(n+1, w.ElementOf(k.join, list))
	for _, c := range w.RecursiveCalls(k.call.Op()) {
		k.readStep(c)
	}
	return k.made != nil
}

// readStep takes the step from the equation with a recursive call, if its pattern names one or two first elements.
func (k *walk) readStep(c checker.RecursiveCall) {
	w, parts := k.w, checker.Parts(k.join, c.From[k.at])
	named := len(parts) - 1
	if named < 1 || named > 2 || c.To[k.at] != w.Construct(k.join, parts[1:]...) && c.To[k.at] != w.Call(k.join, parts[1:]...) {
		return
	}
	from := slices.Concat(slices.Delete(slices.Clone(c.From), k.at, k.at+1), parts[:named])
	to := slices.Concat(slices.Delete(slices.Clone(k.call.Args()), k.at, k.at+1), []*term{k.first, k.second}[:named])
	if slices.ContainsFunc(from, func(t *term) bool { return t.Form() != checker.Variable }) {
		return
	}
	for i := range k.call.Op().Equations() {
		left, _, right, _ := w.Equation(k.call.Op(), i)
		if !slices.Equal(left.Args(), c.From) || right.Form() != checker.Call && right.Form() != checker.Construct || !right.Op().IsCollection() || !right.Op().Comm {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(right.Args()), func(t *term) bool { return hasMarked(t, k.call.Op()) })
		k.into, k.made, k.next = right.Op(), w.Normal(w.Replace(w.Call(right.Op(), own...), from, to)), nil
		for _, arg := range c.To {
			k.next = append(k.next, w.Normal(w.Replace(arg, from, to)))
		}
	}
}

// argumentsAt returns those of the call that is left after so many elements, or nil. Each stays as it is, counts, or is
// the element before.
func (k *walk) argumentsAt(place *term) (args []*term) {
	w, list := k.w, k.call.Arg(k.at)
	for i, arg := range k.call.Args() {
		switch next := k.next[i]; {
		case i == k.at || next == arg:
		case next == k.first:
			arg = w.If(w.AtLeast(place, w.Int(1)), w.At(k.join, list, w.Sub(place, w.Int(1))), arg)
		case arg.IsOnly(checker.Integers) && next == w.Add(arg, w.Int(1)):
			arg = w.Add(arg, place)
		default:
			return nil
		}
		args = append(args, arg)
	}
	return args
}

// from returns the guess for the call on all but so many elements.
func (k *walk) from(start *term) *term {
	w, list := k.w, k.call.Arg(k.at)
	i, length := w.Var(sampleVar, checker.LiteralType(checker.Naturals)), w.Length(k.join, list)
	atPlace := func(t, place *term) *term {
		elements := []*term{w.At(k.join, list, place), w.At(k.join, list, w.Add(place, w.Int(1)))}
		return w.Normal(w.Replace(t, append(slices.Clone(k.call.Args()), k.first, k.second), append(k.argumentsAt(place), elements...)))
	}
	weight, end := atPlace(k.made, i), atPlace(w.Normal(k.with(k.call.Args(), w.Empty(k.join))), length)
	if k.made.Mentions(k.second) {
		weight = w.If(w.Less(w.Add(i, w.Int(1)), length), weight, atPlace(w.Normal(k.with(k.call.Args(), k.first)), i))
		end = w.If(w.Less(start, length), w.Empty(k.into), end)
	}
	r := recursion{w: w, join: w.IntegerBags(), x: i, source: w.rangeOf(start, length)}
	return r.mapped(k.into, weight, end)
}

// prove shows the guess for each suffix of the list, from the shortest on, so that no place has to be renumbered.
func (k *walk) prove() bool {
	w, list := k.w, k.call.Arg(k.at)
	start, length := w.Var(parameterVar+len(k.call.Args())+3, checker.LiteralType(checker.Naturals)), w.Length(k.join, list)
	if k.argumentsAt(start) == nil || !k.made.Mentions(k.second) && slices.Equal(k.argumentsAt(start), k.call.Args()) || k.from(start) == nil {
		return false
	}
	goal := w.Implies(w.AtLeast(length, start), w.Equal(k.with(k.argumentsAt(start), w.Drop(k.join, list, start)), k.from(start)))
	c := conjecture{vars: append(slices.Clone(k.call.Args()), start), goal: goal, measure: []*term{w.Sub(length, start)}, upward: w.rangeOf(start, length)}
	facts := k.byRecursion(w, []conjecture{c}, 10*guessSteps)
	if facts == nil {
		return false
	}
	closed := w.Normal(k.from(w.Int(0)))
	shown := w.show(w.Equal(k.call, closed), attempt{steps: guessSteps, prepare: func(solver *solve.Solver) {
		solver.Assert(w.Derive(checker.Substitute, []*term{w.Tuple(start), w.Tuple(w.Int(0))}, facts[0]))
	}})
	if shown != nil {
		k.addClosed(w, k.call, closed, k.call.Args(), shown)
	}
	return shown != nil
}
