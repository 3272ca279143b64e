package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"reprove/prover/logic"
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

// Evident returns a refutation of g if simplification alone refutes it, and otherwise nil.
func (g *Goal) Evident() *Refutation {
	if !g.absurd {
		return nil
	}
	return &Refutation{goal: g.id, step: Step{Rule: Evident}}
}

// Take takes a step. Cases that simplification refutes are left out.
func (g *Goal) Take(step Step) (*Inference, error) {
	cases, dropped, err := g.casesOf(step)
	if err != nil {
		return nil, err
	}
	inference := &Inference{goal: g.id, step: step}
	for _, f := range cases {
		if child := g.with(dropped, f); !child.absurd {
			inference.cases = append(inference.cases, child)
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
	s, fact := g.Simplifier(), g.fact(step.Fact)
	switch step.Rule {
	case Cut:
		if step.Formula != nil && s.admits(step.Formula, g.next) {
			return []*logic.Formula{step.Formula, step.Formula.Not()}, -1, nil
		}
	case Split:
		if fact.IsClause() && fact.Vars == nil && step.Item >= 0 && step.Item < len(fact.Body) {
			chosen, others := fact.Body[step.Item], logic.And(without(fact.Body, step.Item)...)
			return []*logic.Formula{chosen.Not(), logic.And(chosen, others.Not())}, step.Fact, nil
		}
	case Cases:
		if s.admitsValue(step.Term, g.next) && s.IsValue(step.Term) {
			shapes, err := s.Shapes(step.Term.Sort())
			for _, shape := range shapes {
				cases = append(cases, logic.Exists(shape.AppendVars(nil), logic.Equal(step.Term, shape)))
			}
			return cases, -1, err
		}
	case Unfold:
		if s.admitsValue(step.Term, g.next) {
			cases, err = s.unfold(step.Term)
			return cases, -1, err
		}
	case Pair:
		if f, left, right := s.Sides(fact); f != nil && step.Item >= 0 && step.Item < len(left)+len(right) {
			item := step.Item
			if item >= len(left) {
				left, right, item = right, left, item-len(left)
			}
			if !f.Comm || s.IsElement(f, left[item]) {
				return s.pairings(f, left, right, item), step.Fact, nil
			}
		}
	case Instantiate:
		instance, err := g.instance(s, step)
		return []*logic.Formula{instance}, -1, err
	case Combine:
		return g.combination(s, step.Factors)
	case Evident, Solver:
	}
	return nil, -1, errStep
}

func (g *Goal) fact(i int) *logic.Formula {
	if i < 0 || i >= len(g.facts) {
		return logic.True
	}
	return g.facts[i]
}

// Sides returns the items on the two sides of an equality of collections, or a nil symbol.
func (th *Theory) Sides(fact *logic.Formula) (f *term.Symbol, left, right []*term.Term) {
	if !fact.Is(logic.FormEqual) {
		return nil, nil, nil
	}
	if f = cmp.Or(th.Collection(fact.Right), th.Collection(fact.Left)); f == nil {
		return nil, nil, nil
	}
	if left, right = fact.Left.Elements(f), fact.Right.Elements(f); len(left) == 0 || len(right) == 0 {
		return nil, nil, nil
	}
	return f, left, right
}

// Clause returns the universal clause that an Instantiate step starts from.
func (g *Goal) Clause(step Step) (*logic.Formula, error) {
	var a *Assertion
	var guards []*logic.Formula
	switch c := step.Hypothesis; {
	case step.Lemma != nil && c == nil && step.Lemma.theory == g.theory && g.conjecture != nil:
		a = step.Lemma.assertion
	case step.Lemma != nil:
	case c == nil && g.fact(step.Fact).IsClause():
		return g.fact(step.Fact), nil
	case c == nil || g.conjecture == nil || c.induction != g.conjecture.induction:
	case g.Rule != nil && step.State == 0:
		a = c.assertion
	case g.measure != nil && c.on != nil:
		a, guards = c.assertion, append(guards, logic.Smaller(c.on, g.measure))
	}
	if a == nil || a.pattern != nil && (step.State < 0 || step.State >= len(g.states)) {
		return nil, errStep
	}
	if a.pattern != nil {
		guards = append(guards, logic.Equal(g.states[step.State], a.pattern))
	}
	return &logic.Formula{Negated: true, Vars: a.vars, Body: append(guards, a.body...)}, nil
}

// Instance returns the fact that an Instantiate step would add, simplified.
func (g *Goal) Instance(s *Simplifier, step Step) (*logic.Formula, error) {
	instance, err := g.instance(s, step)
	if err != nil {
		return nil, err
	}
	return s.Formula(instance), nil
}

func (g *Goal) instance(s *Simplifier, step Step) (*logic.Formula, error) {
	clause, err := g.Clause(step)
	if err != nil {
		return nil, err
	}
	vars := slices.Clone(clause.Vars)
	var body []*logic.Formula
	for _, b := range step.Values {
		i := term.Index(vars, b.Var)
		if i < 0 || !s.admitsValue(b.Value, g.next) || b.Value.Kind() != b.Var.Kind() {
			return nil, errStep
		}
		vars, body = slices.Delete(vars, i, i+1), append(body, s.fitting(b.Value, b.Var)...)
	}
	for _, conjunct := range clause.Body {
		body = append(body, conjunct.Map(step.Values.Apply))
	}
	return logic.Exists(vars, body...).Not(), nil
}

func (g *Goal) combination(s *Simplifier, factors []*big.Int) ([]*logic.Formula, int, error) {
	total := logic.Constant(0)
	for i, factor := range factors {
		if factor == nil {
			continue
		}
		fact := g.fact(i)
		if fact.Sum == nil || fact.Negated || factor.Sign() < 0 && fact.Form != logic.FormEqual {
			return nil, -1, fmt.Errorf("fact %d cannot be multiplied by %v", i, factor)
		}
		total = total.Plus(fact.Sum.Times(factor))
	}
	return []*logic.Formula{s.nonNegative(total)}, -1, nil
}

// admitsValue reports whether a step may bring in t as a normal form.
func (s *Simplifier) admitsValue(t *term.Term, next int) bool {
	return t != nil && s.admitsTerm(t, true, nil, next)
}

// admits reports whether a step may bring in f. Its free variables must be older than next,
// so that later ones are new, and no two of its binders may share a number.
func (s *Simplifier) admits(f *logic.Formula, next int) bool {
	var numbers []int
	var admits func(*logic.Formula, []*term.Term) bool
	admits = func(f *logic.Formula, bound []*term.Term) bool {
		for _, v := range f.Vars {
			if !v.IsVar() {
				return false
			}
			number, ok := logic.Number(v)
			if !ok || !logic.IsBound(v) || slices.Contains(numbers, number) {
				return false
			}
			numbers, bound = append(numbers, number), append(slices.Clip(bound), v)
		}
		admitted := func(t *term.Term) bool { return t != nil && s.admitsTerm(t, false, bound, next) }
		switch f.Form {
		case logic.FormExists:
			return all(f.Body, func(conjunct *logic.Formula) bool { return admits(conjunct, bound) })
		case logic.FormEqual, logic.FormSmaller:
			return admitted(f.Left) && admitted(f.Right) && (f.Form == logic.FormSmaller || f.Left.Kind() == f.Right.Kind())
		case logic.FormAtMost:
			return admitted(f.Left) && admitted(f.Right)
		case logic.FormSorted, logic.FormValue:
			return admitted(f.Left) && f.Sort != nil && f.Sort.Kind == f.Left.Kind()
		case logic.FormNormal:
			return admitted(f.Left)
		}
		return false
	}
	return admits(f, nil)
}

// admitsTerm demands normal forms as the arguments of calls, since equations speak of no others.
// It keeps out the functions that are presumed total, since that holds of smaller calls only.
func (s *Simplifier) admitsTerm(t *term.Term, normal bool, bound []*term.Term, next int) bool {
	if t.IsVar() {
		number, ok := logic.Number(t)
		return ok && (term.Index(bound, t) >= 0 || !logic.IsBound(t) && number < next)
	}
	f, args := t.Symbol(), t.Args()
	if inner := s.Normalised(t); inner != nil && s.constructs(inner) {
		f, args = inner.Symbol(), inner.Args()
	}
	if f.Signature != s.module.Signature || s.IsCall(t) && slices.Contains(s.presumed, f) ||
		normal && !t.Any(isWildcard) && s.normal(t) != logic.True {
		return false
	}
	return all(args, func(arg *term.Term) bool { return s.admitsTerm(arg, s.tidied && s.IsCall(t), bound, next) })
}
