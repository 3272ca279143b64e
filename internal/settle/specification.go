package settle

import (
	"context"
	"fmt"
	"sync"
	"time"

	"reprove/internal/check/logic"
	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/obligation"
	"reprove/internal/search/tactic"
	"reprove/smt"
)

// checkSpecification checks what the block's proofs take for granted: sound equations, and a place to start.
func (b *blockCheck) checkSpecification(ctx context.Context, j job) error {
	var missing error
	holds := func(ctx context.Context, claim *model.Claim, in *instance) bool {
		proved, err := b.simplifies(ctx, j.solver, claim, in)
		if err != nil {
			missing = err
		}
		return proved
	}
	loopless := sync.OnceFunc(func() { close(b.loopless) })
	// The value of a param is an equation like any other.
	for _, in := range b.instances {
		block := *b.Block
		block.System = in.System
		deadline := time.Now().Add(max(b.options.Timeout, DefaultTimeout/4)) // for all critical pairs together
		report := obligation.Check(ctx, &block, func(ctx context.Context, claim *model.Claim) bool {
			return time.Now().Before(deadline) && holds(ctx, claim, in)
		}, loopless)
		j.faults = append(j.faults, report.Errors...)
		for _, text := range report.Assumptions {
			j.hypotheses = append(j.hypotheses, hypothesis{text: text, affects: everyClaim})
		}
		if j.faults.Err() != nil {
			return missing
		}
	}

	for _, in := range b.instances {
		for _, start := range b.initsUnseen(ctx, in) {
			if holds(ctx, &model.Claim{Kind: model.Equation, Given: start.Cond, Never: true}, in) {
				j.faults = append(j.faults, diag.Errorf(start.Pos, "no initial state meets this condition").
					WithHint("with no state to start from, every invariant would hold"))
			} else {
				j.faults = append(j.faults, diag.Warningf(start.Pos, "found no initial state that meets this condition"))
				j.hypotheses = append(j.hypotheses, hypothesis{fmt.Sprintf("the init at %s has an instance", start.Pos), speaksOfAllRuns})
			}
		}
	}
	return missing
}

func (b *blockCheck) simplifies(ctx context.Context, solver *smt.Solver, claim *model.Claim, in *instance) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, b.options.Timeout)
	defer cancel()
	outcomes, err := in.prover.Prove(ctx, solver, tactic.Task{Claims: []*model.Claim{claim}, Method: model.Simplify})
	return err == nil && outcomes[0].Theorem != nil, err
}

// initsUnseen returns the inits of which a search finds no instance.
// Where `Reach` defines the system, one with an instance is enough.
func (b *blockCheck) initsUnseen(ctx context.Context, in *instance) []model.Init {
	ctx, cancel := context.WithTimeout(ctx, b.options.Timeout)
	defer cancel()
	var unseen []model.Init
	for i, start := range in.Inits {
		if logic.Exceeds(in.System, &model.Claim{}) {
			break // nothing is proved of such a system
		}
		if state, _ := in.explorer.Initial(ctx, i); state == nil {
			unseen = append(unseen, start)
		} else if in.Reach != nil {
			return nil
		}
	}
	return unseen
}
