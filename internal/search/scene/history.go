package scene

import (
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// Transition returns the scene in which an equation fails where a history ends in a step that takes effect. As in a
// proof score, the predicate of the claim is written out, and the step's effective condition is among the facts.
func Transition(m *term.Module, claim *model.Claim, v *term.Term, f *term.Symbol, declared map[string]*term.Term) *Scene {
	s := Form(WrittenOut(m, claim), v, f, declared)
	step := s.Form.Value
	var effective []Fact
	for _, eq := range m.EquationsOf(f) {
		if values := firstMatch(eq.Left, step); values != nil && eq.Right.IsVar() && len(eq.Cond) > 0 {
			effective = append(effective, denial(formula(m, eq.Cond.Map(values.Apply)))...)
		}
	}
	s.Facts = append(effective, s.Facts...)
	s.observe = func(call *term.Term) *term.Term { return observed(m, call, step, effective) }
	return s
}

// Evaluated returns a fact with what each observer gives after the step in the place of its call.
func (s *Scene) Evaluated(fact Fact) Fact {
	if s.observe == nil {
		return fact
	}
	var evaluate func(*term.Term) *term.Term
	evaluate = func(t *term.Term) *term.Term {
		if t.IsVar() || !t.Any(func(part *term.Term) bool { return term.Equal(part, s.Form.Value) }) {
			return t
		}
		return s.observe(t.MapOperands(evaluate))
	}
	return Fact{fact.Cond.Map(evaluate), fact.Denied}
}

// Effects returns what becomes of those facts that speak of the state after the step.
func (s *Scene) Effects(facts []Fact) (changed []Fact) {
	for _, fact := range facts {
		if evaluated := s.Evaluated(fact); !evaluated.Cond.Equal(fact.Cond) {
			changed = append(changed, evaluated)
		}
	}
	return changed
}

// observed applies an equation to a call on a step, if it asks for no more than the effective condition.
func observed(m *term.Module, call, step *term.Term, effective []Fact) *term.Term {
	if call.IsVar() || term.Index(call.Operands(), step) < 0 {
		return call
	}
	isUnknown := func(f Fact) bool { return !slices.ContainsFunc(effective, f.isLike) }
	for _, eq := range m.EquationsOf(call.Symbol()) {
		values := firstMatch(eq.Left, call)
		if values == nil || eq.Owise {
			continue
		}
		if !slices.ContainsFunc(holding(formula(m, eq.Cond.Map(values.Apply))), isUnknown) {
			return values.Apply(eq.Right)
		}
	}
	return call
}

func firstMatch(pattern, t *term.Term) (found term.Subst) {
	match.Compile(pattern).Each(t, nil, func(values term.Subst) bool {
		found = append(term.Subst{}, values...)
		return false
	})
	return found
}

// WrittenOut returns an equation with its predicates unfolded, and their Bool operators as those of formulas.
func WrittenOut(m *term.Module, claim *model.Claim) *model.Claim {
	written := *claim
	written.Given, written.Then = formula(m, claim.Given), formula(m, claim.Then)
	return &written
}

// maxUnfoldings is how deep predicates that call predicates are written out.
const maxUnfoldings = 3

func formula(m *term.Module, cond term.Condition) (written term.Condition) {
	for _, f := range cond {
		if f.IsAssertion() {
			written = append(written, assertion(m, f.Left, maxUnfoldings)...)
		} else {
			written = append(written, f)
		}
	}
	return written
}

// assertion says that a Bool term is true.
func assertion(m *term.Module, t *term.Term, unfoldings int) term.Condition {
	parts := func() (parts []term.Condition) {
		for _, operand := range t.Operands() {
			parts = append(parts, assertion(m, operand, unfoldings))
		}
		return parts
	}
	equality := func() term.Condition { return term.Condition{{Form: term.Equals, Left: t.Arg(0), Right: t.Arg(1)}} }
	switch {
	case t.IsVar():
	case t.Is(term.And):
		return slices.Concat(parts()...)
	case t.Is(term.Or):
		return term.Condition{{Form: term.Disjunction, Parts: parts()}}
	case t.Is(term.Implies):
		return term.Condition{{Form: term.Implication, Parts: parts()}}
	case t.Is(term.Not):
		return term.Condition{{Form: term.Negation, Parts: parts()}}
	case t.Is(term.Unequal):
		return term.Condition{{Form: term.Negation, Parts: []term.Condition{equality()}}}
	case t.Is(term.Equality) || isComparison(t) && t.Symbol().Name == "_=_":
		return equality()
	case unfoldings > 0:
		if eqs := m.EquationsOf(t.Symbol()); len(eqs) == 1 && len(eqs[0].Cond) == 0 && !eqs[0].Predefined {
			if values := firstMatch(eqs[0].Left, t); values != nil {
				return assertion(m, values.Apply(eqs[0].Right), unfoldings-1)
			}
		}
	}
	return term.Condition{{Form: term.Equals, Left: t, Right: m.Bool(true)}}
}
