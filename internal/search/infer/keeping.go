package infer

import (
	"context"

	"reprove/internal/search/explore"
	"reprove/internal/search/prove"
)

// searchKeeping looks for a proof about the system that keeps its evidence, and carries that over. The lemmas are about
// that system, and so are not handed on. It gives up at once if the claim is plainly false there.
func searchKeeping(ctx context.Context, task Task, result *Result, prepare func(*Session)) {
	keeping := task
	if keeping.Prover = task.Prover.ForKeeping(); keeping.Prover == nil || task.Claim.Pattern == nil {
		return
	}
	keeping.Explorer, keeping.Lemmas = explore.New(keeping.Prover.System, task.Block.Claims), nil
	if found, _ := keeping.Explorer.NewHunt(task.Claim).Run(ctx, explore.Quick); found != nil && found.Trace != nil {
		return
	}
	var kept Result
	if _, _ = search(ctx, keeping, &kept, prepare); kept.Theorem == nil {
		return
	}
	_ = prove.Attempt(ctx, func() { // what is stopped has proved nothing
		for in := range task.Prover.Inductions(ctx, task.Claim, nil, task.Lemmas) {
			if r := NewSession(ctx, task, task.Explorer, in, nil); r != nil && (in.IsComplete(in.Typing) || r.Prove(in.Typing, len(rounds))) {
				in.Steps, in.MaxCost = quorumSteps, prove.MaxCost
				result.Theorem = in.Transfer(kept.Theorem)
			}
			return
		}
	})
}
