package settle

import (
	"context"
	"slices"
	"strings"

	"reprove/internal/check/certificate"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
)

// reach settles a `reachable` claim: by a trace, or else by proving that there is none.
func (a *attempt) reach(ctx context.Context, claim *model.Claim) error {
	if a.searchFor(ctx, claim, explore.Quick) {
		return nil
	}
	never := &model.Claim{Name: claim.Name, Kind: model.Safety, Pattern: claim.Pattern, Given: claim.Given,
		Never: true}
	side := a.aside(never, model.Auto)
	if err := side.settle(ctx); err != nil {
		return err
	}
	v := Verdict{Status: Open, Reason: "the search found no trace, and it could not be proved that there is none"}
	switch opposite := side.results[never]; opposite.Status {
	case Proved:
		v = Verdict{Status: Refuted, Proof: opposite.Proof, Teller: opposite.Teller, Uses: opposite.Uses, States: opposite.States,
			Inferred: opposite.Inferred, derived: opposite.derived, given: opposite.given,
			Reason: "it is proved that no reachable state matches it"}
	case Assumed:
		v.Reason = "no reachable state matches, if what is assumed holds: " +
			strings.Join(slices.Concat(opposite.RestsOn, opposite.Hypotheses), ", ")
	case Refuted:
		// One instance of a parameterized module refutes `never`, but `reachable` speaks of them all.
		if a.acceptTrace(ctx, claim, opposite.Trace) || a.searchFor(ctx, claim, explore.Deep) {
			return nil
		}
		v.Reason = "the search found a trace only for some instances of the module"
	}
	a.results[claim] = &result{Verdict: v}
	return nil
}

func (a *attempt) searchFor(ctx context.Context, claim *model.Claim, effort explore.Effort) bool {
	searching, cancel := mostOf(ctx)
	defer cancel()
	trace, _ := a.explorer.Reach(searching, claim, effort) // out of time, it has found none
	return trace != nil && a.acceptTrace(ctx, claim, trace)
}

// acceptTrace reports whether a trace passes as a proof of a claim.
func (a *attempt) acceptTrace(ctx context.Context, claim *model.Claim, trace model.Trace) bool {
	theorem, err := a.theory.Reached(ctx, claim, trace)
	if err == nil {
		a.accept(certificate.Step{Trace: certificate.NewTrace(a.System, trace)}, theorem)
		a.results[claim].Trace = trace
	}
	return err == nil
}
