package kernel

import (
	"context"
	"slices"

	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
	"reprove/smt"
)

// A Goal is facts that a counterexample would meet. It never changes.
type Goal struct {
	Origin // a copy, for reports
	id     *identity
	*obligation
	known symbolic.Case
	// states are reachable. If there is a step, the hypotheses hold of the first.
	states []*term.Term
	// measure is the terms below which the hypotheses of a structural induction hold.
	measure []*term.Term
}

// An identity ties a Refutation to its Goal, without keeping the goal's facts alive.
type identity struct{ _ byte }

// Facts returns what is known, simplified. Steps refer to facts by their places.
func (g *Goal) Facts() []*logic.Formula { return g.known.Facts() }

// States returns the reachable states that g speaks of: the states before and after a step, or one state, or none.
func (g *Goal) States() []*term.Term { return slices.Clone(g.states) }

// Resolve returns what has become of a term of an earlier goal.
func (g *Goal) Resolve(t *term.Term) *term.Term { return g.known.Resolve(t) }

// Runaway reports whether simplifying g was cut short.
func (g *Goal) Runaway() bool { return g.known.Runaway() }

// Simplifier returns a simplifier for what holds in g.
func (g *Goal) Simplifier() *symbolic.Simplifier { return g.known.Simplifier() }

// assume adds facts to a goal that is being built, in place of the fact at dropped, if any.
func (g *Goal) assume(dropped int, facts ...*logic.Formula) {
	terms := g.known.Assume(dropped, facts, slices.Concat(g.states, g.measure))
	g.states, g.measure = terms[:len(g.states)], terms[len(g.states):]
}

// Evident returns a refutation of g if simplification alone refutes it, and otherwise nil.
func (g *Goal) Evident() *Refutation {
	if !g.known.Absurd() {
		return nil
	}
	return &Refutation{goal: g.id, step: Step{Rule: Evident}}
}

// Solve refutes g if the solver finds its facts unsatisfiable, and otherwise returns nil.
func (g *Goal) Solve(ctx context.Context, solver *smt.Solver) (*Refutation, error) {
	query := g.Simplifier().Query()
	answer, err := solver.Check(ctx, query)
	if err != nil || answer.Status != smt.Unsat {
		return nil, err
	}
	return &Refutation{goal: g.id, step: Step{Rule: Solver}, query: query}, nil
}
