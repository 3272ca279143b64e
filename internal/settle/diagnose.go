package settle

import (
	"context"
	"slices"
	"time"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/internal/search/diagnose"
)

// timeToDiagnose comes on top of a claim's own time. Past it, a refutation goes without its explanation.
const timeToDiagnose = 800 * time.Millisecond

// addFailure says what fails in a refuted claim, and ends its trace at the first state where that is so.
func (v *Verdict) addFailure(ctx context.Context, attempts []*attempt) {
	own := slices.IndexFunc(attempts, func(a *attempt) bool { return &a.results[v.Claim].Verdict == v })
	if v.Status != Refuted || own < 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, timeToDiagnose)
	defer cancel()
	claim, world := v.Claim, ground.New(attempts[own].System)
	if found := attempts[own].results[claim].world; found != nil {
		v.Failure = diagnose.History(ctx, found, claim, v.Witness)
	}
	switch {
	case v.Failure != nil:
	case claim.Kind == model.Equation && claim.Then.HasFormula():
		v.Failure = diagnose.State(ctx, world, claim, nil, v.Witness)
	case v.Trace == nil:
	case claim.Protocol != nil:
		v.Failure = diagnose.Protocol(claim.Protocol, v.Trace)
	default:
		if claim.Kind == model.Safety {
			v.Trace = diagnose.Earliest(ctx, world, claim, v.Trace)
			v.Witness = v.Trace[len(v.Trace)-1].Witness
		}
		given := slices.Concat(world.Fixed(v.Trace[0].Subst), v.Witness)
		v.Failure = diagnose.State(ctx, world, claim, v.Trace[len(v.Trace)-1].State, given)
	}
}
