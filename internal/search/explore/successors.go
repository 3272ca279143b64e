package explore

import (
	"context"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// Successors returns up to limit distinct steps from a state. A variable that a rule leaves unbound takes a few small values.
func (e *Explorer) Successors(ctx context.Context, state *term.Term, limit int) ([]model.Step, error) {
	var failure error
	steps, err := inTurn(ctx, e, func() (steps []model.Step) {
		failure = e.chooser(2, false).stepper(e.Rules...).Each(ctx, state, func(step reduce.Step) bool {
			if !slices.ContainsFunc(steps, func(known model.Step) bool { return known.Rule == step.Rule && term.Equal(known.State, step.State) }) {
				steps = append(steps, model.Step{Rule: step.Rule, State: step.State})
			}
			return len(steps) < limit
		})
		return steps
	})
	if err != nil {
		return nil, err
	}
	return steps, failure
}
