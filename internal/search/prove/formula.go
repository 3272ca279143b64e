package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/solve"
)

// An attempt is how hard to try for one formula, and with what.
type attempt struct {
	steps      int64
	hypotheses []*solve.Hypothesis
	prepare    func(*solve.Solver) // adds more
}

// refute runs a solver within the steps of an attempt. It returns nil, and perhaps a model, if it finds no refutation.
func (w *worker) refute(a attempt, suppose func(*solve.Solver)) (refutation *fact, model *solve.Model, stop error) {
	stop = w.Try(a.steps, func() {
		solver := w.NewSolver()
		suppose(solver)
		for _, h := range a.hypotheses {
			solver.Offer(h)
		}
		if a.prepare != nil {
			a.prepare(solver)
		}
		refutation, model = solver.Solve()
	})
	return refutation, model, stop
}

// show proves a formula for all values of its variables, without induction. It returns nil if it cannot.
func (w *worker) show(formula *term, a attempt) *fact {
	if w.Normal(formula) == w.True {
		return w.resolve([]*term{formula}, w.fromNormal(formula))
	}
	refutation, _, _ := w.refute(a, func(solver *solve.Solver) { solver.Suppose(w.Not(formula)) })
	if refutation == nil || slices.Contains(refutation.Clause(), formula) {
		return refutation
	}
	return w.resolve([]*term{formula}, refutation)
}

// A conjecture is a formula to be proved for all values of some variables, by induction on a measure of them.
type conjecture struct {
	vars    []*term
	goal    *term
	measure []*term
	along   *traversal // if it is set, the cases of the induction are the equations of its call
	upward  *term      // if it is set, they are that this range is empty, and that it has a first number
}

// leastCounterexamples returns for each conjecture that it has a counterexample, and that none has a smaller one;
// and the fact that one of those holds, unless all conjectures do.
func (w *worker) leastCounterexamples(conjectures []conjecture) (least []*term, principle *fact) {
	lambdas := make([]*term, len(conjectures))
	for i, c := range conjectures {
		lambdas[i] = w.Lambda(c.vars, w.Tuple(append([]*term{w.Not(c.goal)}, c.measure...)...))
	}
	principle = w.Derive(checker.Minimal, lambdas)
	return w.LeastCounterexamples(lambdas), principle
}

// induct proves conjectures together, and returns for each the fact that denies its counterexamples, or else nil.
func (w *worker) induct(conjectures []conjecture, a attempt) []*fact {
	least, principle := w.leastCounterexamples(conjectures)
	var premises []*fact
	for i, formula := range least {
		refutation := w.denyLeast(&trial{attempt: a}, conjectures[i], len(least)-i, formula)

		if refutation == nil {
			return nil
		}
		premises = append(premises, refutation)
	}
	return w.conclude(conjectures, append(premises, principle))
}

// conclude returns the denial of each conjecture's counterexamples, from facts that deny them all.
func (w *worker) conclude(conjectures []conjecture, premises []*fact) []*fact {
	var denials []*term
	for _, c := range conjectures {
		denials = append(denials, w.Forall(c.vars, c.goal))
	}
	all := w.resolve([]*term{w.And(denials...)}, premises...)
	facts := make([]*fact, len(conjectures))
	for i, denial := range denials {
		facts[i] = w.resolve([]*term{denial}, slices.Concat([]*fact{all}, w.parts(w.And(denials...)), []*fact{w.whole(denial)})...)
	}
	return facts
}

// inductOpen is induct for one conjecture, and returns its goal as a clause with free variables.
func (w *worker) inductOpen(c conjecture, a attempt) *fact {
	if denials := w.induct([]conjecture{c}, a); denials != nil {
		return w.open(denials[0], c.vars, w.Not(c.goal))
	}
	return nil
}
