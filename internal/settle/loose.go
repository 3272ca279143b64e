package settle

import (
	"context"
	"slices"
	"sync"

	"reprove/internal/read/model"
	"reprove/internal/search/prove"
	"reprove/internal/search/stated"
)

// checkStated examines the equations of a module of CafeOBJ. All proofs and searches of the block wait for it.
func (b *blockCheck) checkStated(whole context.Context, j job, in *instance) {
	prover, err := in.prover()
	if err != nil {
		return // each claim gives this as its reason
	}
	ctx, cancel := context.WithTimeout(whole, max(b.options.Timeout, DefaultTimeout/4))
	defer cancel()
	report := stated.Examine(ctx, in.System, b.Claims, prover)
	j.faults = append(j.faults, report.Faults...)
	for _, d := range report.Doubts {
		affects := func(claim *model.Claim) bool {
			return d.Operator == nil || slices.Contains(model.Reached(in.System, []*model.Claim{claim}), d.Operator)
		}
		j.hypotheses = append(j.hypotheses, hypothesis{text: d.Text, affects: affects})
	}
	in.explorer, b.modelled = report.Explorer, report.Modelled
	if report.Lemmas == nil {
		return
	}
	in.informed = sync.OnceValue(func() *prove.Prover {
		ctx, cancel := context.WithTimeout(whole, b.options.Timeout/2)
		defer cancel()
		informed := prover.Fork()
		if len(stated.Prove(ctx, informed, report.Lemmas)) == len(report.Lemmas) {
			return nil
		}
		return informed
	})
}

// useStatedLemmas goes on with the lemmas that a module of CafeOBJ states, and reports whether any is proved.
func (a *attempt) useStatedLemmas() bool {
	if a.informed == nil || a.informed() == nil {
		return false
	}
	informed, own := a.informed(), *a.instance
	own.prover = func() (*prove.Prover, error) { return informed, nil }
	a.instance = &own
	return true
}

// unmodelled drops the hypotheses about axioms of which a model has been found.
func (b *blockCheck) unmodelled(hypotheses []string) []string {
	return slices.DeleteFunc(hypotheses, func(text string) bool { return slices.Contains(b.modelled, text) })
}
