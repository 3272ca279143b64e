package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/read/flat"
	"reprove/internal/read/model"
	"reprove/internal/search/scene"
	"reprove/internal/search/solve"
	rewriting "reprove/rewrite/term"
)

// tellSteps is what the solver gets for one question about one scene: about a twentieth of a second.
const tellSteps = 300_000

// maxSimplified is how many simplified facts a reader is shown.
const maxSimplified = 12

// An arguer looks for the fewest appeals that refute one scene.
type arguer struct {
	*worker
	Question
	scene   *scene.Scene
	reader  flat.Reader
	formula *term // the facts
}

// tell returns nil if the logic cannot state the scene.
func (w *worker) tell(q Question, s *scene.Scene) *Telling {
	a := &arguer{worker: w, Question: q, scene: s, reader: w.prover.Reader(), formula: w.True}
	for _, v := range s.Vars() {
		_, _ = a.reader.Term(v) // so that no := binds it; a variable can always be stated
	}
	t := &Telling{Scene: new(*s)}
	t.Facts = nil
	var normals []*term
	for _, fact := range s.Facts {
		formula := a.read(s.Evaluated(fact).Condition())
		if formula == nil {
			return nil
		}
		if normal := w.Normal(formula); normal == w.False || normal != w.True && !slices.Contains(normals, normal) {
			t.Facts, normals = append(t.Facts, fact), append(normals, normal)
		}
		if t.Absurd == nil && slices.Contains(normals, w.False) {
			t.Absurd = &fact
		}
	}
	a.formula = w.Normal(w.And(normals...))
	if a.formula == w.False {
		t.Closed, t.Evident = true, true
		return t
	}
	if simplified, all := a.spell(a.formula.Conjuncts()); all {
		t.Simplified = simplified
	}
	found := a.argue(t)
	if found != nil && q.IsOpen {
		t.Simplified, _ = a.spell(found.Core())
	}
	if q.IsOpen && !t.Closed && q.Constructor == nil && slices.Contains(q.Hypotheses, q.Claim) {
		for _, smaller := range a.valuesFor(Appeal{Claim: q.Claim}) {
			t.Hypotheses = append(t.Hypotheses, s.Instance(q.Claim, smaller).String())
		}
	}
	if len(t.Appeals) > 1 || t.Appeals != nil && q.Constructor != nil {
		t.Cases = a.split(t.Facts)
	}
	if len(t.Cases) == 1 {
		t.Simplified, t.Appeals, t.Cases = t.Cases[0].Facts, t.Cases[0].Appeals, nil
	}
	t.Simplified = slices.DeleteFunc(t.Simplified, func(fact scene.Fact) bool { return a.repeats(fact, t.Facts) })
	if len(t.Simplified) == 0 && t.Cases == nil {
		t.Simplified = s.Effects(t.Facts)
	}
	t.Simplified = t.Simplified[:min(len(t.Simplified), maxSimplified)]
	return t
}

// maxCases is how many cases of one scene are easier to follow than a list of appeals.
const maxCases = 6

// split argues each case of the conditions that the equations have put into the facts, where those are few.
// It leaves out the cases that need no appeal, and the facts that are known in all.
func (a *arguer) split(known []scene.Fact) (cases []*Telling) {
	leaves := a.leaves(a.formula, nil)
	if len(leaves) < 2 || len(leaves) > maxCases {
		return nil
	}
	for _, leaf := range leaves {
		facts, all := a.spell(leaf.Conjuncts())
		t, own := &Telling{Scene: &scene.Scene{Facts: facts, Smaller: a.scene.Smaller}}, *a
		own.formula = leaf
		if own.argue(t); !all || !t.Closed {
			return nil
		}
		t.Facts = slices.DeleteFunc(t.Facts, func(fact scene.Fact) bool { return a.repeats(fact, known) })
		if t.Appeals != nil {
			cases = append(cases, t)
		}
	}
	return cases
}

// leaves adds conjunctions of literals, one of which a formula implies. It stops once they are too many.
func (a *arguer) leaves(formula *term, found []*term) []*term {
	if formula == a.False || len(found) > maxCases {
		return found
	}
	var atom *term
	for _, conjunct := range formula.Conjuncts() {
		if inner := innerAtom(conjunct); atom == nil && inner != nil {
			atom = inner
		}
	}
	if atom == nil {
		return append(found, formula)
	}
	for _, literal := range []*term{atom, a.Not(atom)} {
		next := a.Normal(a.And(literal, a.supposing(literal, formula)))
		if next == formula {
			return append(found, formula)
		}
		found = a.leaves(next, found)
	}
	return found
}

// innerAtom returns the first atom of a disjunction or of the condition of a choice in a literal, or nil.
func innerAtom(literal *term) (atom *term) {
	anyPart(literal, func(t *term) bool {
		if t.Form() == checker.And || t.Form() == checker.If {
			atom, _ = t.Arg(0).Atom()
		}
		return atom != nil
	})
	if atom != nil && innerAtom(atom) != nil {
		return innerAtom(atom)
	}
	return atom
}

// read returns nil for a condition that the logic cannot state.
func (a *arguer) read(cond rewriting.Condition) *term {
	expr, err := a.reader.Condition(cond)
	if err != nil {
		return nil
	}
	return a.Read(expr)
}

// spell returns the literals that can be written in the user's syntax, and whether those are all.
func (a *arguer) spell(literals []*term) (facts []scene.Fact, all bool) {
	s := speller{a.worker, map[*term]*rewriting.Term{}}
	vars, names := a.reader.Variables()
	for i, v := range vars {
		s.names[a.Read(v)] = names[i]
	}
	for _, literal := range literals {
		if fact := s.fact(literal); fact != nil {
			facts = append(facts, *fact)
		}
	}
	return facts, len(facts) == len(literals)
}

// repeats reports whether a simplified fact is one of the scene's own again, with no call unfolded.
func (a *arguer) repeats(simplified scene.Fact, facts []scene.Fact) bool {
	calls := func(f scene.Fact) (found []string) {
		for _, t := range subterms(f) {
			if !t.IsVar() && t.Symbol().Special == "" && t.Len() > 0 && !a.prover.System.Module.IsConstructor(t.Symbol()) {
				found = appendNew(found, t.String())
			}
		}
		slices.Sort(found)
		return found
	}
	normal := func(f scene.Fact) *term { return a.Normal(a.read(f.Condition())) }
	return a.read(simplified.Condition()) == nil || slices.ContainsFunc(facts, func(f scene.Fact) bool {
		return normal(f) == normal(simplified) && slices.Equal(calls(f), calls(simplified))
	})
}

// maxSubterms bounds the parts of one fact that are looked at.
const maxSubterms = 200

func subterms(facts ...scene.Fact) (found []*rewriting.Term) {
	for _, fact := range facts {
		limit := len(found) + maxSubterms
		for _, t := range fact.Cond.AppendTerms(nil) {
			_ = t != nil && t.Any(func(part *rewriting.Term) bool {
				found = append(found, part)
				return len(found) > limit
			})
		}
	}
	return found
}

// argue offers the solver more and more: nothing, instances that can be named, and then whole claims. If none of that
// refutes the scene, it returns the last model.
func (a *arguer) argue(t *Telling) (found *solve.Model) {
	facts := slices.Concat(t.Facts, t.Simplified)
	for i, fact := range facts {
		facts[i] = a.scene.Evaluated(fact)
	}
	instances, wholes := a.offers(subterms(facts...))
	isOwn := func(h *solve.Hypothesis) bool { return h.Label.(Appeal).Claim == a.Claim }
	isBefore := func(h *solve.Hypothesis) bool { return !h.Label.(Appeal).After }
	before := filter(instances, isBefore)
	tried := -1
	for _, offered := range [][]*solve.Hypothesis{nil, filter(before, isOwn), before, instances, append(instances, wholes...)} {
		if len(offered) == tried {
			continue
		}
		tried = len(offered)
		var used []*solve.Hypothesis
		if used, t.Closed, found = a.refuteWith(offered); t.Closed {
			for _, h := range a.fewest(used) {
				appeal := h.Label.(Appeal)
				appeal.So = a.upshot(appeal, h.Formula)
				t.Appeals = append(t.Appeals, appeal)
			}
			return nil
		}
	}
	return found
}

// upshot spells the normal form of an instance, if that takes less than two thirds of its text.
func (a *arguer) upshot(appeal Appeal, normal *term) []scene.Fact {
	if appeal.Instance == nil || normal == a.False {
		return nil
	}
	facts, all := a.spell(normal.Conjuncts())
	length := 0
	for _, fact := range facts {
		length += len(fact.String())
	}
	if !all || 3*length >= 2*len(appeal.Instance.String()) {
		return nil
	}
	return facts
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func (a *arguer) refuteWith(offered []*solve.Hypothesis) (used []*solve.Hypothesis, refuted bool, _ *solve.Model) {
	var solver *solve.Solver
	refutation, found, _ := a.refute(attempt{steps: tellSteps, hypotheses: append(a.axioms(), offered...)},
		func(own *solve.Solver) {
			solver = own
			own.Suppose(a.formula)
		})
	if refutation == nil {
		return nil, false, found
	}
	return filter(solver.Used(), func(h *solve.Hypothesis) bool { return h.Label != nil }), true, nil
}

// fewest leaves out each hypothesis that a refutation can do without.
func (a *arguer) fewest(needed []*solve.Hypothesis) []*solve.Hypothesis {
	for _, h := range slices.Backward(needed) {
		others := filter(needed, func(other *solve.Hypothesis) bool { return other != h })
		if len(others) == len(needed) || len(others) == 0 {
			continue
		}
		if used, refuted, _ := a.refuteWith(others); refuted {
			needed = used
		}
	}
	return needed
}

// offers returns what the hypotheses and lemmas say of the scene: at terms that it names, and as a whole.
func (a *arguer) offers(terms []*rewriting.Term) (instances, wholes []*solve.Hypothesis) {
	var seen []*term
	offer := func(to *[]*solve.Hypothesis, appeal Appeal, formula *term) {
		if formula == nil {
			return
		}
		if formula = a.Normal(formula); formula != a.True && !slices.Contains(seen, formula) {
			seen = append(seen, formula)
			proof := func() *fact { return a.tautology(formula) }
			*to = append(*to, &solve.Hypothesis{Formula: formula, Label: appeal, Proof: proof})
		}
	}
	offerAll := func(appeal Appeal, found []*scene.Instance, whole *term) {
		for _, instance := range found {
			named := appeal
			named.Instance = instance
			offer(&instances, named, a.read(instance.Condition()))
		}
		offer(&wholes, appeal, whole)
	}
	for _, claim := range slices.Concat(a.Hypotheses, a.Lemmas) {
		appeal := Appeal{Claim: claim, IsLemma: slices.Contains(a.Lemmas, claim)}
		for _, state := range a.statesFor(appeal) {
			appeal.After = a.scene.Before != nil && state != a.scene.Before
			offerAll(appeal, a.scene.InState(claim, state), a.holdsIn(claim, state))
		}
		for _, given := range a.valuesFor(appeal) {
			stated := a.stated(a.prover.System.Module, claim)
			offerAll(appeal, a.scene.AtTerms(stated, given, terms), a.read(a.scene.Instance(claim, given).Condition()))
		}
	}
	return instances, wholes
}

// statesFor returns the states of the scene in which an invariant is known to hold.
func (a *arguer) statesFor(appeal Appeal) (states []*rewriting.Term) {
	if appeal.Claim.Kind != model.Safety {
		return nil
	}
	if a.scene.Before != nil {
		states = append(states, a.scene.Before)
	}
	if a.scene.After != nil && appeal.IsLemma {
		states = append(states, a.scene.After)
	}
	return states
}

// valuesFor returns the values under which an equation is known to hold. A hypothesis needs a smaller term.
func (a *arguer) valuesFor(appeal Appeal) (values []rewriting.Subst) {
	if appeal.Claim.Kind != model.Equation {
		return nil
	}
	own := Question{Claim: appeal.Claim, Place: a.Place, On: a.On}.variable(a.prover.System.Module)
	for _, part := range a.scene.Smaller {
		if own != nil && scene.Fits(part, own.Sort()) && (!appeal.IsLemma || a.Constructor != nil) {
			values = append(values, rewriting.Subst{{Var: own, Value: part}})
		}
	}
	if appeal.IsLemma && values == nil {
		return []rewriting.Subst{nil}
	}
	return values
}

// holdsIn says that an invariant holds in a state of the scene. It returns nil if the logic cannot state that.
func (a *arguer) holdsIn(claim *model.Claim, state *rewriting.Term) *term {
	s, err := a.prover.state(claim, nil)
	expr, unread := a.reader.Term(state)
	if err != nil || unread != nil {
		return nil
	}
	placeholder := a.Var(beforeVar, checker.Type{})
	return a.Not(a.Replace(a.violation(s, placeholder), []*term{placeholder}, []*term{a.Read(expr)}))
}
