package kernel

import (
	"errors"
	"math/big"
	"slices"

	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// A Rule is a way to turn a goal into cases.
type Rule string

// The rules. Each names the fields of Step that it reads.
const (
	Evident     Rule = "evident"     // the facts simplify to false; made by Goal.Evident
	Solver      Rule = "solver"      // the solver finds the facts unsatisfiable; made by Goal.Solve
	Cut         Rule = "cut"         // Formula holds, or it does not
	Split       Rule = "split"       // the disjunct Item of the clause Fact holds, or another does
	Cases       Rule = "cases"       // the value Term has one of the Shapes of its sort
	Unfold      Rule = "unfold"      // one of its equations applies to the call Term, or none does
	Pair        Rule = "pair"        // Fact equates collections, so its element Item has a place on the other side
	Instantiate Rule = "instantiate" // Lemma or Hypothesis at State, or else the clause Fact, holds of Values
	Combine     Rule = "combine"     // the facts' sums, times Factors, add up to at least 0
)

// A Step is a rule with its arguments.
type Step struct {
	Rule       Rule
	Fact, Item int
	Formula    *logic.Formula
	Term       *term.Term
	Lemma      *Theorem
	Hypothesis *Conjecture
	State      int
	Values     term.Subst
	Factors    []*big.Int
}

// An Inference is a step that has been taken, and the cases that it leaves.
type Inference struct {
	goal  *identity
	step  Step
	cases []*Goal
}

// A Refutation shows that a goal has no counterexample.
type Refutation struct {
	goal  *identity
	step  Step
	cases []*Refutation
	query string
}

// Step returns the first step of the refutation.
func (r *Refutation) Step() Step { return r.step }

// Cases returns the refutations of the cases that the step leaves.
func (r *Refutation) Cases() []*Refutation { return slices.Clone(r.cases) }

// Query returns what was put to the solver, where the rule is Solver.
func (r *Refutation) Query() string { return r.query }

// Walk visits r and all refutations below it.
func (r *Refutation) Walk(visit func(*Refutation)) {
	visit(r)
	for _, below := range r.cases {
		below.Walk(visit)
	}
}

// Take takes a step. Cases that simplification refutes are left out.
func (g *Goal) Take(step Step) (*Inference, error) {
	cases, dropped, err := g.casesOf(step)
	if err != nil {
		return nil, err
	}
	inference := &Inference{goal: g.id, step: step}
	for _, f := range cases {
		child := *g
		child.id = new(identity)
		if child.assume(dropped, f); !child.known.Absurd() {
			inference.cases = append(inference.cases, &child)
		}
	}
	return inference, nil
}

// Step returns the step that was taken.
func (inference *Inference) Step() Step { return inference.step }

// Cases returns the goals that are left.
func (inference *Inference) Cases() []*Goal { return slices.Clone(inference.cases) }

// Close refutes the goal, given a refutation of each case. It returns nil if they are not that.
func (inference *Inference) Close(refutations ...*Refutation) *Refutation {
	if !slices.EqualFunc(inference.cases, refutations, func(g *Goal, r *Refutation) bool { return r != nil && r.goal == g.id }) {
		return nil
	}
	return &Refutation{goal: inference.goal, step: inference.step, cases: slices.Clone(refutations)}
}

var errStep = errors.New("the step does not fit the goal")

// casesOf returns formulas of which one holds, and the place of a fact that each makes needless, or -1.
func (g *Goal) casesOf(step Step) (cases []*logic.Formula, dropped int, err error) {
	s, fact := g.Simplifier(), g.known.Fact(step.Fact)
	switch dropped = -1; step.Rule {
	case Cut:
		cases, err = s.ByTruth(step.Formula)
	case Split:
		cases, err = symbolic.ByDisjunct(fact, step.Item)
		dropped = step.Fact
	case Cases:
		cases, err = s.ByShape(step.Term)
	case Unfold:
		cases, err = s.ByEquation(step.Term)
	case Pair:
		cases, err = s.ByPlace(fact, step.Item)
		dropped = step.Fact
	case Instantiate:
		cases = make([]*logic.Formula, 1)
		cases[0], err = g.instance(s, step)
	case Combine:
		cases, err = s.Combination(step.Factors)
	default:
		err = errStep
	}
	return cases, dropped, err
}

// Clause returns the universal clause that an Instantiate step starts from.
func (g *Goal) Clause(step Step) (*logic.Formula, error) {
	var a *Assertion
	var guards []*logic.Formula
	switch c := step.Hypothesis; {
	case step.Lemma != nil && c == nil && step.Lemma.theory == g.theory && g.conjecture != nil:
		a = step.Lemma.assertion
	case step.Lemma != nil:
	case c == nil && g.known.Fact(step.Fact).IsClause():
		return g.known.Fact(step.Fact), nil
	case c == nil || g.conjecture == nil || c.induction != g.conjecture.induction:
	case g.origin.Rule != nil && step.State == 0:
		a = c.assertion
	case len(g.measure) > 0 && len(c.on) > 0:
		a, guards = c.assertion, append(guards, precedes(c.on, g.measure))
	}
	if a == nil || a.pattern != nil && (step.State < 0 || step.State >= len(g.states)) {
		return nil, errStep
	}
	if a.pattern != nil {
		guards = append(guards, logic.Equal(g.states[step.State], a.pattern))
	}
	return &logic.Formula{Negated: true, Vars: a.vars, Body: append(guards, a.body...)}, nil
}

// precedes says that some terms are smaller than others at the first place where they differ.
func precedes(these, those []*term.Term) *logic.Formula {
	first := logic.Smaller(these[0], those[0])
	if len(these) == 1 || len(those) == 1 {
		return first
	}
	return logic.Or(first, logic.And(logic.Equal(these[0], those[0]), precedes(these[1:], those[1:])))
}

// Instance returns the fact that an Instantiate step would add, simplified.
func (g *Goal) Instance(s *symbolic.Simplifier, step Step) (*logic.Formula, error) {
	instance, err := g.instance(s, step)
	if err != nil {
		return nil, err
	}
	return s.Formula(instance), nil
}

func (g *Goal) instance(s *symbolic.Simplifier, step Step) (*logic.Formula, error) {
	clause, err := g.Clause(step)
	if err != nil {
		return nil, err
	}
	return s.Instantiate(clause, step.Values)
}
