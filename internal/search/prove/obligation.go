package prove

import (
	"context"
	"slices"

	"reprove/checker"
	"reprove/internal/read/model"
	"reprove/internal/search/simplify"
	rewriting "reprove/rewrite/term"
)

// This file answers questions about a specification's own equations.

// Termination names the hypothesis that the equations of an operator terminate.
func Termination(operator string) string { return "termination of the equations of " + operator }

// Terminates reports whether each call of an operator on values is shown to end, if those of its helpers do.
func (p *Prover) Terminates(ctx context.Context, f *rewriting.Symbol) (shown bool) {
	if op := p.OpOf(f); op != nil {
		_ = Attempt(ctx, func() { // what is stopped has shown nothing
			shown = op.IsCollection() || p.definition(ctx, op).measures[op] != nil
		})
	}
	return shown
}

// IsDetermined reports whether each call of an operator on values is shown to have one result.
func (p *Prover) IsDetermined(ctx context.Context, f *rewriting.Symbol) (shown bool) {
	if op := p.OpOf(f); op != nil {
		_ = Attempt(ctx, func() { // what is stopped has shown nothing
			if shown = op.IsCollection(); !shown && len(op.Cycle()) > 0 {
				known := p.definition(ctx, op).functions[op]
				shown = slices.ContainsFunc(known.Closed, func(closed simplify.Property) bool { return p.coversAll(closed, op) })
			}
		})
	}
	return shown
}

// coversAll reports whether a closed form speaks of all values, and never leaves a case to the function itself.
func (p *Prover) coversAll(closed simplify.Property, f *checker.Op) bool {
	_, form := closed.Fact.Sides()
	isAny := func(arg *term, typ checker.Type) bool { return arg.Form() == checker.Variable && arg.Type() == typ }
	return slices.EqualFunc(closed.Args, p.widestDomain(f), isAny) && !hasMarked(form, f)
}

// Holds reports whether an Equation claim is quick to prove, with no induction and no lemmas.
func (p *Prover) Holds(ctx context.Context, claim *model.Claim) (shown bool) {
	if s, err := p.state(claim, nil); err == nil {
		_ = Attempt(ctx, func() { // what is stopped has shown nothing
			w := p.newWorker(ctx)
			_, broken := w.opened(s)
			shown = w.show(w.Not(broken), attempt{steps: guessSteps, hypotheses: w.axioms()}) != nil
		})
	}
	return shown
}
