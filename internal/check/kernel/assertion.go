package kernel

import (
	"errors"
	"slices"

	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// An Assertion says that no values of its variables meet its body and, if it has a pattern,
// make that a reachable state.
type Assertion struct {
	theory  *Theory
	claim   *model.Claim
	pattern *term.Term
	vars    []*term.Term
	body    []*logic.Formula
	names   term.Subst
}

// Claim returns the claim that a stands for, or nil.
func (a *Assertion) Claim() *model.Claim { return a.claim }

// Pattern returns the states that a speaks of, or nil.
func (a *Assertion) Pattern() *term.Term { return a.pattern }

// Violation returns what a denies.
func (a *Assertion) Violation() *logic.Formula {
	return &logic.Formula{Vars: slices.Clone(a.vars), Body: slices.Clone(a.body)}
}

// Names returns the bound variable that stands for each variable of the claim.
func (a *Assertion) Names() term.Subst { return slices.Clone(a.names) }

// ErrExceeds is the error for a claim of which logic.Exceeds holds.
var ErrExceeds = errors.New("proofs do not support formulas, has and fixed constants")

// Assert turns a Safety or Equation claim into a formula.
func (th *Theory) Assert(claim *model.Claim) (*Assertion, error) {
	if claim.Kind != model.Safety && claim.Kind != model.Equation {
		return nil, errors.New("only invariants and equations are formulas")
	}
	if logic.Exceeds(th.System(), claim) {
		return nil, ErrExceeds
	}
	sc := &symbolic.Scope{Theory: th.evaluator}
	a := &Assertion{theory: th, claim: claim}
	if claim.Kind == model.Safety {
		a.pattern = sc.Pattern(claim.Pattern)
	}
	a.body = sc.Condition(claim.Given)
	a.vars = slices.Clone(sc.Vars)
	if !claim.Never {
		then := sc.Condition(claim.Then)
		var found []*term.Term
		for _, v := range sc.Vars[len(a.vars):] {
			if logic.IsWild(v) {
				found = append(found, v)
			} else {
				a.vars = append(a.vars, v)
			}
		}
		a.body = append(a.body, logic.Exists(found, then...).Not())
	}
	if a.names = sc.Names; sc.Approximate {
		return nil, errors.New("a pattern of the claim calls a function, or a condition rewrites")
	}
	return a, nil
}

// Propose makes an assertion that denies a formula of a tactic's own. The pattern may be nil.
func (th *Theory) Propose(pattern *term.Term, violation *logic.Formula) (*Assertion, error) {
	s := th.Simplifier()
	whole := &logic.Formula{Vars: violation.Vars, Body: violation.Body}
	if pattern != nil {
		whole.Body = append(slices.Clip(whole.Body), logic.Normal(pattern))
	}
	if !violation.Is(logic.FormExists) || !s.Admits(whole) || pattern != nil && !th.IsPattern(pattern) {
		return nil, errors.New("the assertion is not a closed formula")
	}
	a := &Assertion{theory: th, pattern: pattern, vars: slices.Clone(violation.Vars), body: slices.Clone(violation.Body)}
	for _, v := range a.vars {
		a.names = a.names.Bind(v, v)
	}
	return a, nil
}
