package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/solve"
)

// patternsOf returns a term for each way to build a value of a type, or nil if those do not tell much.
func (w *worker) patternsOf(typ checker.Type) (patterns []*term) {
	if w.Only(typ) == checker.PositiveIntegers {
		return []*term{w.Int(1), w.Add(w.Var(sampleVar, typ), w.Int(1))}
	}
	if w.Only(typ) != 0 && w.Only(typ)&^checker.Naturals == 0 {
		return []*term{w.Int(0), w.Add(w.Var(sampleVar, checker.LiteralType(checker.Naturals)), w.Int(1))}
	}
	constructors := w.Constructors(typ)
	if at := slices.IndexFunc(constructors, (*checker.Op).IsCollection); at >= 0 {
		if f := constructors[at]; f.IsList() && typ.Value {
			first, rest := w.Var(sampleVar, w.ElementType(typ, f)), w.Var(sampleVar+1, w.PartType(typ, f))
			return []*term{w.Empty(f), w.Construct(f, first, rest)}
		}
		return nil
	}
	if !typ.Value || w.IsOpen(typ) || w.MayBe(typ) != 0 || w.IsRefined(typ) {
		return nil
	}
	for _, f := range constructors {
		if !f.IsRigid() || f.IsDefined() {
			return nil
		}
		args := make([]checker.Type, f.Arity())
		for i := range args {
			args[i] = w.ArgumentType(typ, f, i)
		}
		patterns = append(patterns, w.Construct(f, w.parameters(args...)...))
	}
	return patterns
}

// byCases refutes a formula with an instance of each pattern in place of a term, if the patterns cover it.
// The result denies the formula, or is nil if one case is not refuted.
func (w *worker) byCases(formula, subject *term, patterns []*term, refute func(image, instance *term) *fact) *fact {
	var cases []*term
	for _, pattern := range patterns {
		cases = append(cases, w.Exists(pattern.Variables(nil), w.Equal(subject, pattern)))
	}
	cases = slices.DeleteFunc(cases, func(c *term) bool { return c == w.False })
	covered, _, _ := w.refute(attempt{steps: guessSteps}, func(solver *solve.Solver) {
		for _, c := range cases {
			solver.Suppose(w.Not(c))
		}
	})
	if cases == nil || covered == nil {
		return refute(formula, subject)
	}
	formulas, premises := []*term{w.Not(formula)}, []*fact(nil)
	for _, c := range cases {
		equality, skolem := c, (*fact)(nil)
		if c.Form() == checker.Exists {
			skolem = w.By(checker.Skolemize, c)
			equality = skolem.Clause()[1]
		}
		instance := equality.Arg(1 - slices.Index(equality.Args(), subject))
		image, rewriting := w.rewritten(formula, subject, instance)
		shown := refute(image, instance)
		if shown == nil {
			return nil
		}
		formulas = appendNew(formulas, without(shown, w.Not(image))...)
		premises = append(premises, w.resolve(append(slices.Clone(formulas), w.Not(c)), skolem, rewriting, shown))
	}
	return w.resolve(formulas, append(premises, covered)...)
}

// A trial is the search for the refutations of some formulas, and what it has come to.
type trial struct {
	attempt
	splits bool // it goes by cases and unfolding alone, which settles most inductions and is quick
	used   []*solve.Hypothesis
	model  *solve.Model // of the last formula that was not refuted
	open   *term
	stop   error
}

// The solver gets quickSteps for a formula that can be split further, and at most maxSplits splits lie within each other.
const (
	quickSteps = 12_000
	maxSplits  = 3
)

// deny refutes a formula. Where that takes long and a recursive function waits for a constructor, it makes cases.
func (w *worker) deny(t *trial, formula *term, splits int) *fact {
	a := t.attempt
	subject := w.awaited(w.Normal(formula))
	if t.splits {
		a.steps = min(a.steps, quickSteps)
	}
	var solver *solve.Solver
	refutation, model, stop := w.refute(a, func(own *solve.Solver) {
		solver = own
		if t.splits {
			solver.LawCost = solver.MaxCost + 1
		}

		solver.Suppose(formula)
	})
	if refutation != nil {
		t.used = appendNew(t.used, solver.Used()...)
		return refutation
	}
	if t.splits && subject != nil && splits < maxSplits && (model == nil || !model.Exact) {
		return w.byCases(formula, subject, w.patternsOf(subject.Type()), func(image, _ *term) *fact { return w.deny(t, image, splits+1) })
	}
	t.model, t.open, t.stop = model, formula, stop
	return nil
}

// awaited returns a witness whose constructor the innermost stuck call in a formula needs, or nil.
func (w *worker) awaited(formula *term) (subject *term) {
	anyPart(formula, func(t *term) bool {
		if t.Form() != checker.Call || len(t.Op().Cycle()) == 0 || t.Op().IsCollection() || w.Function(t.Op()).Described {
			return false
		}
		for i, arg := range t.Args() {
			for arg.Form() == checker.Construct && len(arg.Args()) > 0 {
				arg = arg.Arg(len(arg.Args()) - 1)
			}
			if arg.Form() == checker.Sum && len(arg.Args()) == 3 {
				arg = arg.Arg(2)
			}
			if arg.Form() == checker.Witness && w.Inspects(t.Op(), i) && w.patternsOf(arg.Type()) != nil {
				subject = arg
				return true
			}
		}
		return false
	})
	return subject
}

// denyLeast refutes that a conjecture has a least counterexample, by cases on the first variable of its measure.
func (w *worker) denyLeast(t *trial, c conjecture, own int, least *term) *fact {
	if least.Form() != checker.Exists {
		return w.denyEitherWay(t, least)
	}
	witnesses := w.Witnesses(least)
	body := w.Open(least.Arg(0), witnesses...)
	used := slices.DeleteFunc(slices.Clone(c.vars), func(v *term) bool { return !w.Tuple(c.goal, w.Tuple(c.measure...)).Mentions(v) })
	at := slices.IndexFunc(used, func(v *term) bool {
		return len(c.measure) > 0 && c.measure[0].Mentions(v) && w.patternsOf(v.Type()) != nil
	})
	var shown *fact
	switch {
	case c.along != nil && len(used) == len(witnesses):
		own := traversal{w.Replace(c.along.call, used, witnesses), c.along.at, c.along.join}
		shown = w.byEquations(body, own, func(image *term) *fact { return w.deny(t, image, 0) })
	case c.upward != nil && len(used) == len(witnesses):
		shown = w.byFirst(body, w.Replace(c.upward, used, witnesses), func(image *term) *fact { return w.deny(t, image, 0) })
	case at < 0 || len(used) != len(witnesses):
		shown = w.denyEitherWay(t, body)
	default:
		shown = w.byCases(body, witnesses[at], w.patternsOf(used[at].Type()), func(image, instance *term) *fact {
			stronger, implied := w.withHypotheses(image, own, witnesses, at, instance)
			peeled, peeling := w.withoutLast(stronger, instance)
			if refutation := w.denyEitherWay(t, peeled); refutation != nil {
				return w.resolve(append(without(refutation, w.Not(peeled)), w.Not(image)), implied, peeling, refutation)
			}
			return nil
		})
	}
	if shown == nil {
		return nil
	}
	return w.resolve(append(without(shown, w.Not(body)), w.Not(least)), w.By(checker.Skolemize, least), shown)
}

// withHypotheses adds to one case of an induction its hypothesis at each part of the case's term.
// The hypothesis is among the last conjuncts, so many places from the end.
func (w *worker) withHypotheses(formula *term, fromEnd int, values []*term, at int, instance *term) (*term, *fact) {
	conjuncts := formula.Conjuncts()
	if len(conjuncts) <= fromEnd {
		return formula, nil
	}
	smaller, positive := conjuncts[len(conjuncts)-fromEnd].Atom()
	if positive || smaller.Form() != checker.Exists || len(smaller.Arg(0).Binds()) != len(values) {
		return formula, nil
	}
	premises := w.parts(formula)
	for _, part := range instance.Args() {
		args := slices.Clone(values)
		if args[at] = part; part.Form() == checker.Witness && slices.EqualFunc(args, smaller.Arg(0).Binds(), w.HasType) {
			given := w.Derive(checker.Instantiate, append([]*term{smaller}, args...))
			holds := w.Not(w.Open(smaller.Arg(0), args...))
			premises, conjuncts = slices.Concat(premises, []*fact{given}, w.parts(holds)), append(slices.Clip(conjuncts), holds)
		}
	}
	stronger := w.And(conjuncts...)
	return stronger, w.resolve([]*term{w.Not(formula), stronger}, append(premises, w.whole(stronger))...)
}

func (w *worker) denyEitherWay(t *trial, formula *term) *fact {
	if t.splits = w.awaited(w.Normal(formula)) != nil; t.splits {
		if refutation := w.deny(t, formula, 0); refutation != nil {
			return refutation
		}
	}
	t.splits = false
	return w.deny(t, formula, 0)
}
