package tactic

import (
	"context"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/read/model"
	"reprove/smt"
)

// A Survey is how far each goal of one claim gets, where a proof stops at the first that fails.
// It proves nothing: the hypotheses that its refutations use may be false.
type Survey struct {
	Conjecture *kernel.Conjecture
	Open       map[int]*OpenGoal // for each goal with no refutation, the first case that is left
}

// Survey works on every goal of one of the task's claims, with all of them as hypotheses.
// It returns nil if the method does not apply to the claim, or ctx ends.
func (p *Prover) Survey(ctx context.Context, solver *smt.Solver, task Task, claim *model.Claim) *Survey {
	overRuns := isOverRuns(claim, task)
	for _, scheme := range p.schemes(ctx, overRuns) {
		a, err := p.Start(ctx, solver, scheme, task.Lemmas)
		if err != nil || slices.ContainsFunc(a.conjectures, func(c *kernel.Conjecture) bool { return a.Refute(c) != nil }) {
			continue
		}
		a.hints = task.Hints
		var own *kernel.Conjecture
		for _, member := range task.Claims {
			if isOverRuns(member, task) != overRuns {
				continue
			}
			if c, err := a.Add(member, task.On...); err == nil && member == claim {
				own = c
			}
		}
		if own != nil {
			return a.survey(own)
		}
	}
	return nil
}

func (a *Attempt) survey(c *kernel.Conjecture) *Survey {
	survey, sources := &Survey{c, map[int]*OpenGoal{}}, a.sourcesFor(c)
	for i := range c.Goals() {
		refutation, leaf := a.refute(c, i, sources, false, goalBudget)
		if a.ctx.Err() != nil {
			return nil
		}
		if !c.Settle(i, refutation) {
			survey.Open[i] = a.prover.Describe(leaf)
		}
	}
	return survey
}
