package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/simplify"
)

// resolve is checker.Resolve, with missing premises left out.
func (w *worker) resolve(formulas []*term, premises ...*fact) *fact {
	return w.Derive(checker.Resolve, formulas, slices.DeleteFunc(premises, func(f *fact) bool { return f == nil })...)
}

// without returns the formulas of a clause but for some.
func without(given *fact, dropped ...*term) []*term {
	return slices.DeleteFunc(slices.Clone(given.Clause()), func(formula *term) bool { return slices.Contains(dropped, formula) })
}

func appendNew[T comparable](items []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// tautology says that a formula implies itself.
func (w *worker) tautology(formula *term) *fact {
	return w.By(checker.Resolve, w.Not(formula), formula)
}

// toNormal says that a formula implies its normal form. It is nil for a normal one.
func (w *worker) toNormal(formula *term) *fact {
	if proof := w.Simplify(formula); proof != nil {
		return w.Derive(checker.Imply, nil, proof)
	}
	return nil
}

// fromNormal says that a formula follows from its normal form. It is nil for a normal one.
func (w *worker) fromNormal(formula *term) *fact { return w.toNormal(w.Not(formula)) }

// parts says that a formula implies each of its conjuncts.
func (w *worker) parts(formula *term) (implications []*fact) {
	if form := formula.Form(); form == checker.And || form == checker.All {
		for i := range formula.Args() {
			implications = append(implications, w.By(checker.Connective, formula, w.Int(i)))
		}
	}
	return implications
}

// whole says that its conjuncts imply a formula. It is nil for one that is no conjunction.
func (w *worker) whole(formula *term) *fact {
	if form := formula.Form(); form != checker.And && form != checker.All {
		return nil
	}
	return w.By(checker.Connective, formula, w.Int(len(formula.Args())))
}

// conjoin says that some formulas imply a conjunction of their conjuncts.
func (w *worker) conjoin(goal *term, given ...*term) *fact {
	formulas := []*term{goal}
	var premises []*fact
	for _, formula := range given {
		formulas, premises = append(formulas, w.Not(formula)), append(premises, w.parts(formula)...)
	}
	return w.resolve(formulas, append(premises, w.whole(goal))...)
}

// sides says that, where two formulas are equivalent, the first implies the second. It is nil if that takes no step.
func (w *worker) sides(a, b *term) *fact {
	both := w.Equal(a, b)
	if both.Form() != checker.Equal || !slices.Contains(both.Args(), a) {
		return nil
	}
	return w.By(checker.Connective, both, w.Int(slices.Index(both.Args(), a)))
}

// rewritten says that a formula implies what it becomes, where one term is put in place of an equal one.
func (w *worker) rewritten(formula, from, to *term) (*term, *fact) {
	image := w.ReplaceOutside(formula, []*term{from}, []*term{to})
	if image == formula {
		return image, nil
	}
	same := w.By(checker.ReplaceEquals, formula, w.Tuple(from), w.Tuple(to))
	return image, w.resolve([]*term{w.Not(w.Equal(from, to)), w.Not(formula), image}, same, w.sides(formula, image))
}

// cases returns conjunctions of which a normal formula implies one, with witnesses in place of its existential
// variables. A disjunction makes cases only where splits says so. The fact is nil if the formula is its own one case.
func (w *worker) cases(formula *term, splits func(*term) bool) ([]*term, *fact) {
	atom, positive := formula.Atom()
	isOr := !positive && atom.Form() == checker.And
	switch {
	case formula == w.False:
		return nil, nil
	case formula.Form() == checker.Exists:
		skolem := w.By(checker.Skolemize, formula)
		instance := w.Open(formula.Arg(0), w.Witnesses(formula)...)
		found, inner := w.cases(w.Normal(instance), splits)
		return found, w.resolve(append(slices.Clone(found), w.Not(formula)), skolem, w.toNormal(instance), inner)
	case isOr && splits(formula):
		var found []*term
		var premises []*fact
		for _, negated := range atom.Args() {
			more, inner := w.cases(w.Not(negated), splits)
			found, premises = appendNew(found, more...), append(premises, inner)
		}
		return found, w.resolve(append(slices.Clone(found), atom), append(premises, w.whole(atom))...)
	case formula.Form() == checker.And:
		for i, conjunct := range formula.Args() {
			if alternatives, inner := w.cases(conjunct, splits); inner != nil {
				return w.casesBy(formula, i, alternatives, inner, splits)
			}
		}
	}
	return []*term{formula}, nil
}

// casesBy is cases for a conjunction, of which one part implies some alternatives.
func (w *worker) casesBy(formula *term, at int, alternatives []*term, implied *fact, splits func(*term) bool) ([]*term, *fact) {
	var found []*term
	var premises []*fact
	for _, alternative := range alternatives {
		conjuncts := slices.Clone(formula.Args())
		conjuncts[at] = alternative
		next := w.And(conjuncts...)
		more, inner := w.cases(next, splits)
		joined := w.conjoin(next, formula, alternative)
		found, premises = appendNew(found, more...), append(premises, inner, joined)
	}
	premises = append(premises, w.By(checker.Connective, formula, w.Int(at)), implied)
	return found, w.resolve(append(slices.Clone(found), w.Not(formula)), premises...)
}

func never(*term) bool { return false }

// open returns the instance of a closed fact that denies an existential formula, at some variables.
func (w *worker) open(denial *fact, vars []*term, body *term) *fact {
	formula := w.Exists(vars, body)
	if formula.Form() != checker.Exists {
		return denial
	}
	used := slices.DeleteFunc(slices.Clone(vars), func(v *term) bool { return !body.Mentions(v) })
	return w.resolve([]*term{w.Not(body)}, denial, w.Derive(checker.Instantiate, append([]*term{formula}, used...)))
}

// substitute returns an instance of a fact.
func (w *worker) substitute(given *fact, v, value *term) *fact {
	if v == value {
		return w.Use(given)
	}
	return w.Derive(checker.Substitute, []*term{w.Tuple(v), w.Tuple(value)}, given)
}

// normal returns the normal form of a formula, and the equation that leads there.
func (w *worker) normal(formula *term) (*term, *fact) {
	proof := w.Simplify(formula)
	return simplify.After(formula, proof), proof
}
