package solve

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/simplify"
)

func (s *Solver) formulasOf(literals []literal) []*term {
	formulas := make([]*term, len(literals))
	for i, l := range literals {
		formulas[i] = s.formulaOf(l)
	}
	return formulas
}

// factOf returns the proof of a clause, which may have further formulas that the caller supposed.
func (s *Solver) factOf(c *clause) *fact {
	if c.fact != nil {
		return c.fact
	}
	c.fact, c.prove = c.prove(), nil
	for _, formula := range c.fact.Clause() {
		atom, positive := formula.Atom()
		index, known := s.atoms[atom]
		l := literal(2 * index)
		if !positive {
			l = l.not()
		}
		if !known || !slices.Contains(c.literals, l) {
			c.context = append(c.context, formula)
		}
	}
	return c.fact
}

// resolve proves some literals from clauses that propagate in turn.
func (s *Solver) resolve(literals []literal, reasons []*clause) *fact {
	formulas := s.formulasOf(literals)
	premises := make([]*fact, len(reasons))
	for i, c := range reasons {
		premises[i] = s.factOf(c)
		for _, formula := range c.context {
			if !slices.Contains(formulas[len(literals):], formula) {
				formulas = append(formulas, formula)
			}
		}
	}
	return s.Derive(checker.Resolve, formulas, premises...)
}

// units returns a clause for each variable that says what value it has at level 0.
func (s *Solver) units(fixed []int32) []*clause {
	units := make([]*clause, len(fixed))
	for i, index := range fixed {
		v := &s.variables[index]
		if v.unit == nil {
			reason, l := s.reasonOf(index), s.trail[v.place]
			v.unit = reason
			if len(reason.literals) > 1 {
				v.unit = &clause{literals: []literal{l}}
				v.unit.prove = func() *fact { return s.resolve([]literal{l}, append(s.units(others(reason, index)), reason)) }
			}
		}
		units[i] = v.unit
	}
	return units
}

func others(c *clause, except int32) (variables []int32) {
	for _, l := range c.literals {
		if l.variable() != except {
			variables = append(variables, l.variable())
		}
	}
	return variables
}

// refutation proves that the suppositions clash, from a clause that is false at level 0.
func (s *Solver) refutation(conflict *clause) *fact {
	needed := make([]bool, len(s.variables))
	reasons := []*clause{conflict}
	note := func(c *clause) {
		for _, l := range c.literals {
			needed[l.variable()] = true
		}
	}
	note(conflict)
	for _, l := range slices.Backward(s.trail) {
		if needed[l.variable()] {
			reasons = append(reasons, s.reasonOf(l.variable()))
			note(reasons[len(reasons)-1])
		}
	}
	slices.Reverse(reasons)
	return s.resolve(nil, reasons)
}

// simplified adds a fact as a clause. All but its first formulas are simplified, and those in context are left out.
func (s *Solver) simplified(given *fact, context []*term, keep int) *clause {
	var formulas, changed []*term
	for i, formula := range given.Clause() {
		if slices.Contains(context, formula) {
			continue
		}
		if i >= keep && s.Simplify(formula) != nil {
			changed = append(changed, formula)
			formula = s.Normal(formula)
		}
		formulas = append(formulas, formula)
	}
	return s.newClause(formulas, func() *fact {
		if changed == nil {
			return given
		}
		var premises []*fact
		for _, formula := range changed {
			premises = append(premises, s.Derive(checker.Imply, nil, s.Simplify(formula)))
		}
		return s.Derive(checker.Resolve, slices.Concat(formulas, context), append(premises, given)...)
	})
}

// lemma adds a fact, simplified, which must be justified wherever a node is active.
func (s *Solver) lemma(owner *node, given *fact) {
	if given != nil {
		s.own(owner, s.simplified(given, nil, 0))
	}
}

// literalLemma is lemma for a fact that the simplifier would undo.
func (s *Solver) literalLemma(owner *node, given *fact) {
	if given != nil {
		s.own(owner, s.simplified(given, nil, len(given.Clause())))
	}
}

func (s *Solver) own(owner *node, c *clause) *clause {
	if c != nil && owner != nil {
		owner.needs = append(owner.needs, c)
	} else {
		s.require(c)
	}
	return c
}

// equationLemma adds that a term equals its normal form, or that of another term which a rule gives.
func (s *Solver) equationLemma(owner *node, equation *fact) {
	if equation == nil {
		return
	}
	_, to := equation.Sides()
	if from, _ := equation.Sides(); simplify.After(to, s.Simplify(to)) != from {
		equation = s.Then(equation, s.Simplify(to))
	}
	s.literalLemma(owner, s.Derive(checker.State, nil, equation))
}
