package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/simplify"
)

// A multiset has no first element, so an induction on one takes its cases from the equations of a function.
// That does not suit a set, whose pattern no longer says that its elements differ.

// A traversal is a call that goes through the collection in one of its arguments.
type traversal struct {
	call *term
	at   int
	join *checker.Op
}

func (t traversal) whole() *term { return t.call.Arg(t.at) }

// byEquations refutes a formula in each way in which the equations give a call its value. A case has the pattern of
// its equation in place of the collection, so that what is said of that falls apart as the equation has it.
func (w *worker) byEquations(formula *term, t traversal, refute func(image *term) *fact) *fact {
	outcomes, unfolded := w.unfold(t.call, t.call)
	if unfolded == nil {
		return refute(formula)
	}
	if narrowed := w.Narrow(outcomes); narrowed != nil {
		unfolded, outcomes = w.Derive(checker.Transport, nil, unfolded, narrowed), simplify.After(outcomes, narrowed)
	}
	givesValue := func(part *term) bool { return anyPart(part, func(inner *term) bool { return inner == t.call }) }
	ways, split := w.cases(outcomes, givesValue)
	formulas, premises := []*term{w.Not(formula)}, []*fact(nil)
	for _, way := range ways {
		image := w.And(formula, way)
		steps := append(w.parts(way), w.conjoin(image, formula, way))
		var shown *fact
		if pattern, implied := w.patternIn(way, t); pattern != nil {
			var rewriting *fact
			image, rewriting = w.rewritten(image, t.whole(), pattern)
			steps, shown = append(steps, implied, rewriting), refute(image)
		} else {
			shown = w.byElements(image, t, refute)
		}
		if shown == nil {
			return nil
		}
		formulas = appendNew(formulas, without(shown, w.Not(image))...)
		premises = append(premises, w.resolve(append(slices.Clone(formulas), w.Not(way)), append(steps, shown)...))
	}
	return w.resolve(formulas, append(premises, unfolded, split)...)
}

// patternIn returns the form that one way of a call gives to its collection, or nil.
// Unless their equality is a conjunct, the fact says that the way implies it.
func (w *worker) patternIn(way *term, t traversal) (*term, *fact) {
	whole := t.whole()
	for _, c := range way.Conjuncts() {
		at := slices.Index(c.Args(), whole)
		switch form := c.Form(); {
		case at < 0:
		case form == checker.Equal:
			if other := c.Arg(1 - at); other.Form() == checker.Construct && other.Op().Constructor {
				return other, nil
			}
		case form == checker.Test || form == checker.Is:
			single := w.Cast(w.ElementOf(t.join, whole), whole)
			goal := w.Implies(c, w.Equal(whole, single))
			if shown := w.show(goal, attempt{steps: quickSteps}); shown != nil {
				atom, _ := goal.Atom()
				return single, w.resolve([]*term{w.Not(c), w.Equal(whole, single)}, shown, w.whole(atom))
			}
		}
	}
	return nil, nil
}

// byElements takes one element out of a multiset that no pattern has taken apart, as under owise, if that is needed.
// Two images always need it: they are then compared part by part, and not by counting their elements.
func (w *worker) byElements(formula *term, t traversal, refute func(image *term) *fact) *fact {
	f, whole := t.join, t.whole()
	isImage := func(part *term) bool {
		return part.Form() == checker.Fold && part.Head().Into != 0 && part.Source() == whole
	}
	if !anyPart(formula, isImage) {
		if shown := refute(formula); shown != nil {
			return shown
		}
	}
	element, rest := w.Var(sampleVar, w.ElementOf(f, whole)), w.Var(sampleVar+1, w.PartType(whole.Type(), f))
	return w.byCases(formula, whole, []*term{w.Empty(f), w.Construct(f, element, rest)}, func(image, instance *term) *fact {
		at := slices.IndexFunc(instance.Args(), func(part *term) bool { return !w.IsElement(f, part) })
		if at < 0 {
			return refute(image)
		}
		onRest := w.ReplaceOutside(t.call, []*term{whole}, []*term{instance.Arg(at)})
		outcomes, unfolded := w.unfold(onRest, onRest)
		stronger := w.And(image, outcomes)
		shown := refute(stronger)
		if shown == nil {
			return nil
		}
		formulas := append(without(shown, w.Not(stronger)), w.Not(image))
		return w.resolve(formulas, unfolded, w.conjoin(stronger, image, outcomes), shown)
	})
}
