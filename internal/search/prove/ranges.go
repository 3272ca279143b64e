package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/solve"
)

// This file takes one number out of a range, as a function that counts does in one step. The solver would instead
// compare how often each element occurs in what is made of the range, which takes hundreds of times as long.

func (w *worker) rangeOf(low, high *term) *term {
	return w.Make(checker.Head{Form: checker.Range}, low, high)
}

// withoutLast takes the last number out of a range that ends at a successor and that is plainly not empty.
// The fact says that the formula implies its image, and is nil if they are the same.
func (w *worker) withoutLast(formula, successor *term) (*term, *fact) {
	var whole *term
	anyPart(formula, func(t *term) bool {
		if t.Form() == checker.Range && t.Arg(1) == successor && w.Less(t.Arg(0), successor) == w.True {
			whole = t
		}
		return whole != nil
	})
	if whole == nil {
		return formula, nil
	}
	last := w.Sub(successor, w.Int(1))
	return w.described(formula, whole, w.Construct(w.IntegerBags(), last, w.rangeOf(whole.Arg(0), last)))
}

// byFirst refutes a formula in two cases: where a range is empty, and where it is its first number and the rest.
func (w *worker) byFirst(formula, whole *term, refute func(image *term) *fact) *fact {
	low, high := whole.Arg(0), whole.Arg(1)
	isEmpty := w.AtLeast(low, high)
	formulas := []*term{w.Not(formula)}
	var premises []*fact
	for _, c := range []struct{ supposed, form *term }{
		{isEmpty, w.Empty(w.IntegerBags())},
		{w.Not(isEmpty), w.Construct(w.IntegerBags(), low, w.rangeOf(w.Add(low, w.Int(1)), high))},
	} {
		both := w.And(formula, c.supposed)
		image, implied := w.described(both, whole, c.form)
		shown := refute(image)
		if shown == nil {
			return nil
		}
		formulas = appendNew(formulas, without(shown, w.Not(image))...)
		premises = append(premises, w.resolve(append(slices.Clone(formulas), w.Not(c.supposed)), w.conjoin(both, formula, c.supposed), implied, shown))
	}
	return w.resolve(formulas, premises...)
}

// described puts a form in place of a range, in a formula that implies that the range has this form.
func (w *worker) described(formula, whole, form *term) (*term, *fact) {
	image, rewriting := w.rewritten(formula, whole, form)
	if rewriting == nil {
		return formula, nil
	}
	bounds := slices.DeleteFunc(slices.Clone(formula.Conjuncts()), func(c *term) bool {
		atom, _ := c.Atom()
		return atom.Form() != checker.NonNegative
	})
	equal, _, _ := w.refute(attempt{steps: guessSteps}, func(solver *solve.Solver) {
		for _, supposed := range append(bounds, w.Not(w.Equal(whole, form))) {
			solver.Suppose(supposed)
		}
		solver.Assert(w.By(checker.Describe, whole))
	})
	if equal == nil {
		return formula, nil
	}
	return image, w.resolve([]*term{w.Not(formula), image}, append(w.parts(formula), equal, rewriting)...)
}
