package tactic

import (
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// manualSteps returns the user's steps for the goals of one origin. A step whose terms do not fit a case is left out there.
func (s *search) manualSteps(hints []model.Hint, origin kernel.Origin, names term.Subst) (plan []planned) {
	for _, hint := range hints {
		if hint.Rule == "" || origin.Init != nil && hint.Rule == "init" || origin.Rule != nil && hint.Rule == origin.Rule.Label {
			plan = append(plan, func(g *kernel.Goal) kernel.Step { return s.manualStep(g, hint, names) })
		}
	}
	return plan
}

func (s *search) manualStep(g *kernel.Goal, hint model.Hint, names term.Subst) kernel.Step {
	simplifier := g.Simplifier()
	names = slices.Clone(names)
	for i, b := range names {
		names[i].Value = g.Resolve(b.Value)
	}
	translate := func(t *term.Term) *term.Term {
		s.examine(s.ctx, t)
		return names.Apply(s.theory.Evaluated(t))
	}
	switch {
	case hint.Cases != nil && isNamed(hint.Cases, names):
		return kernel.Step{Rule: kernel.Cases, Term: simplifier.Term(translate(hint.Cases))}
	case hint.Unfold != nil && isNamed(hint.Unfold, names):
		return kernel.Step{Rule: kernel.Unfold, Term: translate(hint.Unfold).Map(simplifier.Term)}
	case hint.If.HasFormula() || logic.UsesNewOperators(s.theory.System(), hint.If.AppendTerms(nil)...):
		return kernel.Step{}
	case hint.If != nil:
		f := s.theory.Translate(hint.If, names)
		s.examine(s.ctx, f.Terms()...)
		return kernel.Step{Rule: kernel.Cut, Formula: f}
	}
	i := slices.IndexFunc(s.sources, func(source *source) bool { return hint.Use != nil && source.assertion.Claim() == hint.Use })
	if i < 0 {
		return kernel.Step{}
	}
	step := kernel.Step{Rule: kernel.Instantiate, Lemma: s.sources[i].lemma, Hypothesis: s.sources[i].hypothesis}
	for _, b := range hint.With {
		v := s.sources[i].assertion.Names().Lookup(b.Var)
		if v == nil || !logic.IsBound(v) || !isNamed(b.Value, names) {
			return kernel.Step{}
		}
		step.Values = step.Values.Bind(v, simplifier.Term(translate(b.Value)))
	}
	return step
}

func isNamed(t *term.Term, names term.Subst) bool {
	return !t.Any(func(u *term.Term) bool { return u.IsVar() && names.Lookup(u) == nil })
}
