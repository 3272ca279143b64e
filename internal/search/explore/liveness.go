package explore

import (
	"context"
	"slices"

	"reprove/internal/check/finite"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// The states of each instance in which a lasso is first looked for, and the work that one of them takes.
const firstRunStates, workPerRunState = 64, 20

// FindLasso looks for a fair run that breaks a liveness claim, in more and more states of each instance.
// Fairness is to particular processes, so no state stands for another here.
func (e *Explorer) FindLasso(ctx context.Context, c *model.Claim, effort Effort) (*model.Lasso, error) {
	spaces := e.spaces(ctx)
	runs := make([]*finite.Runs, len(instances))
	over := make([]bool, len(instances))
	work := 0
	for limit := firstRunStates; len(spaces) > 0 && work < int(effort) && slices.Contains(over, false); limit *= 4 {
		for i, in := range instances {
			if over[i] || work >= int(effort) {
				continue
			}
			if runs[i] == nil {
				runs[i] = spaces[0].newRuns(ctx, c, in)
			}
			found, _, err := runs[i].Extend(ctx, limit*min(in.weight, 4))
			if found != nil || ctx.Err() != nil {
				return found, ctx.Err()
			}
			over[i] = err != nil
			if !over[i] {
				work += limit * min(in.weight, 4) * workPerRunState
			}
		}
	}
	return nil, ctx.Err()
}

func (sp *space) newRuns(ctx context.Context, c *model.Claim, in instance) *finite.Runs {
	w := sp.newWalker(ctx, in, nil)
	guess := func(ctx context.Context, state *term.Term, rule *term.Statement, v *term.Term,
		bound term.Subst) []*term.Term {
		if state != w.state {
			w.enter(ctx, state)
		}
		return w.choose(rule, v, bound)
	}
	roots := sp.rootsOf(ctx, in)
	return finite.NewRuns(w.World, c, roots[:min(len(roots), firstRunStates/2)], guess)
}
