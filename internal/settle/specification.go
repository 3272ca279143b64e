package settle

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"reprove/internal/check/ground"
	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/generate"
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
			j.hypotheses = append(j.hypotheses,
				hypothesis{text: text, affects: everyClaim, ambiguous: report.Ambiguous[text]})
		}
		if j.faults.Err() != nil {
			return missing
		}
	}

	for _, in := range b.instances {
		b.checkTheories(ctx, j, in)
		for _, start := range b.initsUnseen(ctx, in) {
			none := &model.Claim{Kind: model.Equation, Given: start.Cond, Never: true}
			truth, _, _ := ground.New(in.System).Evidence(none).Truth(ctx, nil, nil)
			if truth == ground.False || holds(ctx, none, in) {
				j.faults = append(j.faults, diag.Errorf(start.Pos, "no initial state meets this condition").
					WithHint("with no state to start from, every invariant would hold"))
			} else {
				j.faults = append(j.faults,
					diag.Warningf(start.Pos, "found no initial state that meets this condition"))
				j.hypotheses = append(j.hypotheses,
					hypothesis{text: fmt.Sprintf("the init at %s has an instance", start.Pos),
						affects: speaksOfAllRuns})
			}
		}
	}
	return missing
}

// checkTheories makes it a hypothesis that the module's theories have an instance, unless one is found.
// Axioms that contradict each other would prove anything.
func (b *blockCheck) checkTheories(ctx context.Context, j job, in *instance) {
	axioms := generate.Axioms(b.Module)
	ctx, cancel := context.WithTimeout(ctx, max(b.options.Timeout, DefaultTimeout/4))
	defer cancel()
	if len(axioms) == 0 || in.explorer.HasModel(ctx) {
		return
	}
	var names []string
	for _, axiom := range axioms {
		names = union(names, []string{axiom.Origin})
	}
	theories := strings.Join(names, " and ")
	j.faults = append(j.faults, diag.Warningf(axioms[0].Pos, "found no instance in which the axioms of %s hold",
		theories).
		WithHint("if they contradict each other, every claim holds"))
	j.hypotheses = append(j.hypotheses, hypothesis{text: fmt.Sprintf("the axioms of %s have an instance", theories),
		affects: everyClaim})
}

func (b *blockCheck) simplifies(
	ctx context.Context, solver *smt.Solver, claim *model.Claim, in *instance,
) (bool, error) {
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
		if state, _ := in.explorer.Initial(ctx, i); state == nil {
			unseen = append(unseen, start)
		} else if in.Reach != nil {
			return nil
		}
	}
	return unseen
}
