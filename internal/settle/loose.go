package settle

import (
	"context"
	"slices"

	"reprove/internal/search/stated"
)

// checkStated examines the equations of a module of CafeOBJ. All proofs and searches of the block wait for it.
func (b *blockCheck) checkStated(ctx context.Context, j job, in *instance) {
	prover, err := in.prover()
	if err != nil {
		return // each claim gives this as its reason
	}
	ctx, cancel := context.WithTimeout(ctx, max(b.options.Timeout, DefaultTimeout/4))
	defer cancel()
	report := stated.Examine(ctx, in.System, b.Claims, prover)
	j.faults = append(j.faults, report.Faults...)
	for _, text := range report.Doubts {
		j.hypotheses = append(j.hypotheses, hypothesis{text: text, affects: everyClaim})
	}
	in.explorer, b.modelled = report.Explorer, report.Modelled
}

// unmodelled drops the hypotheses about axioms of which a model has been found.
func (b *blockCheck) unmodelled(hypotheses []string) []string {
	return slices.DeleteFunc(hypotheses, func(text string) bool { return slices.Contains(b.modelled, text) })
}
