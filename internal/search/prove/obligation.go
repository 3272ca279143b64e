package prove

import (
	"context"

	"reprove/internal/read/model"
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
				shown = len(known.Closed) > 0 && known.Elementwise == nil
			}
		})
	}
	return shown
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
