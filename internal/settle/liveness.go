package settle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reprove/internal/check/finite"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/rewrite/term"
)

// settleLiveness refutes a liveness claim by a fair run. Under `auto` it also proves one about finitely many states.
func (a *attempt) settleLiveness(ctx context.Context, claim *model.Claim) {
	ctx, cancel := mostOf(ctx)
	defer cancel()
	a.results[claim].Reason = "no fair run was found that breaks it, " +
		"and it is proved only where the states are finitely many"
	var runs *finite.Runs
	if a.group.Method == model.Auto && !a.group.Assume {
		runs, _ = finite.AllRuns(ctx, a.System, claim) // nil where the initial states are not finitely many
	}
	visit := func(limit int) (f finding) {
		if runs != nil && runs.Exhaustive() {
			f.lasso, f.proof, _ = runs.Extend(ctx, limit) // an error leaves it unsettled
		}
		return f
	}
	if a.record(claim, visit(fewStates)) {
		return
	}
	found, _ := a.explorer.FindLasso(ctx, claim, lassoEffort) // out of time, it has found none
	f := finding{lasso: found}
	for limit := 4 * fewStates; !f.settles() && limit <= a.maxStates()/2 && ctx.Err() == nil; limit *= 4 {
		f = visit(limit)
		if runs == nil {
			break
		}
		if first, last := runs.Ends(); a.seemsInfinite(first, last, limit) {
			break
		}
	}
	a.record(claim, f)
}

// lassoEffort covers some thousands of states in each small instance.
const lassoEffort = 8 * explore.Short

func refutedByLasso(claim *model.Claim, l *model.Lasso) *result {
	v := Verdict{Status: Refuted, Trace: l.Trace, Witness: l.Witness, Loop: &Loop{Start: l.Loop, From: l.From}}
	ending := "the run stops in a state with no step"
	if !l.IsDeadlock() {
		ending = goingRound(l.Trace[l.Loop+1:])
	}
	v.Reason = ending
	if claim.Kind == model.LeadsTo {
		v.Reason = fmt.Sprintf("%s in vain from step %d on, since %s", whoWaits(claim, l.Witness), l.From, ending)
	}
	return &result{Verdict: v}
}

func whoWaits(claim *model.Claim, witness term.Subst) string {
	var values []string
	for _, v := range claim.For {
		values = append(values, v.Name()+" = "+term.Printer{Bare: true, Limit: 200}.Term(witness.Lookup(v)))
	}
	if values == nil {
		return "the right side is awaited"
	}
	return strings.Join(values, ", ") + " waits"
}

func goingRound(loop model.Trace) string {
	var names []string
	for _, step := range loop {
		name := step.Rule.Label
		if name == "" {
			name = fmt.Sprintf("the rule at line %d", step.Rule.Pos.Line)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last] + " can go round for ever"
	}
	return names[0] + " can repeat for ever"
}
