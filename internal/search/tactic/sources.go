package tactic

import (
	"context"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// A source is a universal statement that the search may instantiate.
type source struct {
	lemma      *kernel.Theorem
	hypothesis *kernel.Conjecture
	assertion  *kernel.Assertion
	pattern    *term.Term // of reachable states, or nil
	clause     *logic.Formula
	triggers   []*term.Term
	key        uint64
	reserved   bool
}

// lemmaSource is sourceOf for a lemma, which every later proof of its block may ask for.
func (p *Prover) lemmaSource(ctx context.Context, lemma *kernel.Theorem) *source {
	s, known := p.lemmas.Load(lemma)
	if !known {
		s, _ = p.lemmas.LoadOrStore(lemma, p.sourceOf(ctx, lemma, nil))
	}
	return s.(*source)
}

func (p *Prover) sourceOf(ctx context.Context, lemma *kernel.Theorem, hypothesis *kernel.Conjecture) *source {
	var a *kernel.Assertion
	if lemma != nil {
		a = lemma.Assertion()
	} else {
		a = hypothesis.Assertion()
	}
	s := &source{lemma: lemma, hypothesis: hypothesis, assertion: a, pattern: a.Pattern(), clause: a.Violation()}
	p.examine(ctx, s.clause.Terms()...)
	if s.key = s.clause.Hash(); s.pattern != nil {
		s.key += s.pattern.Hash()
	}
	if s.pattern != nil {
		return s // an invariant's calls are matched later, once its instance for a state has been evaluated
	}
	simplifier, clause := p.theory.Simplifier(), withoutShorterSide(s.clause)
	if !slices.Contains(p.theory.Axioms(), lemma) { // which would evaluate themselves away
		clause = clause.Map(simplifier.Term)
	}
	s.triggers = triggersOf(simplifier.Theory, clause)
	if s.descends() {
		// Only smaller terms take its place, so every call on the variable can serve.
		s.clause.Any(func(t *term.Term) bool {
			if simplifier.IsCall(t) && t.Symbol().Special == "" && term.Index(t.Args(), hypothesis.On()[0]) >= 0 && term.Index(s.triggers, t) < 0 {
				s.triggers = append(s.triggers, t)
			}
			return false
		})
	}
	return s
}

// descends reports whether s is the hypothesis of a structural induction.
func (s *source) descends() bool { return s.hypothesis != nil && len(s.hypothesis.On()) > 0 }

// withoutShorterSide hides the right side of an equation that makes terms shorter.
// Matching that side would make ever longer ones.
func withoutShorterSide(clause *logic.Formula) *logic.Formula {
	last := len(clause.Body) - 1
	if last < 0 || clause.Body[last].Form != logic.FormEqual || !clause.Body[last].Negated {
		return clause
	}
	left, right := clause.Body[last].Left, clause.Body[last].Right
	if size(left) <= size(right) || len(right.AppendVars(left.AppendVars(nil))) > len(left.AppendVars(nil)) {
		return clause
	}
	return &logic.Formula{Vars: clause.Vars, Body: append(slices.Clone(clause.Body[:last]), logic.Equal(left, left))}
}

// size counts the operators and variables in a term, but stops past maxValueSize.
func size(t *term.Term) (count int) {
	t.Any(func(*term.Term) bool { count++; return count > maxValueSize })
	return count
}

// appendTriggers adds the outermost calls of the user's functions in t that hold bound variables.
func appendTriggers(th *symbolic.Theory, triggers []*term.Term, t *term.Term) []*term.Term {
	if th.IsCall(t) && th.Normalised(t) == nil && (t.Symbol().Special == "" || isTally(t)) {
		if t.Any(logic.IsBound) && term.Index(triggers, t) < 0 {
			triggers = append(triggers, t)
		}
		return triggers
	}
	for _, arg := range t.Args() {
		triggers = appendTriggers(th, triggers, arg)
	}
	return triggers
}

// triggersOf returns the calls of a clause by which to find values for its variables. Unions of sets serve if nothing else does.
// A call that matches a longer one of the same clause does not, as each instance would bring on the next.
func triggersOf(th *symbolic.Theory, clause *logic.Formula) (triggers []*term.Term) {
	for _, t := range clause.Terms() {
		triggers = appendTriggers(th, triggers, t)
	}
	all := slices.Clone(triggers)
	triggers = slices.DeleteFunc(triggers, func(t *term.Term) bool {
		return slices.ContainsFunc(all, func(other *term.Term) bool { return size(other) > size(t) && isInstance(other, t) })
	})
	if triggers == nil {
		clause.Any(func(t *term.Term) bool {
			if th.Normalised(t) != nil && t.Any(logic.IsBound) {
				triggers = append(triggers, t)
			}
			return false
		})
	}
	return triggers
}

// isInstance reports whether t is a pattern with terms in place of its variables.
func isInstance(t, pattern *term.Term) bool {
	return t.Symbol() == pattern.Symbol() && !match.Compile(pattern).Each(t, nil, func(term.Subst) bool { return false })
}
