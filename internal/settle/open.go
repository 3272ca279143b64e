package settle

import (
	"context"
	"slices"
	"strings"
	"time"

	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/infer"
	"reprove/internal/search/prove"
	"reprove/internal/search/scene"
	"reprove/rewrite/term"
)

// timeToRetell comes on top of a claim's own time, so that one which ran out of it still shows its case.
const timeToRetell = 400 * time.Millisecond

// teller returns what retells the proofs of the group, where the goals that stay open may suppose some claims.
func (a *attempt) teller(hypotheses []*model.Claim) *prove.Teller {
	prover, _ := a.prover()
	t := &prove.Teller{Prover: prover, Declared: a.block.Vars, Hypotheses: hypotheses}
	for _, l := range a.lemmas {
		if isLemma(l.Claim()) && !slices.Contains(hypotheses, l.Claim()) {
			t.Lemmas = append(t.Lemmas, l.Claim())
		}
	}
	return t
}

// explainOpen shows the case that the proof stuck at, with concrete states where there are any.
func (a *attempt) explainOpen(ctx context.Context, claim *model.Claim) {
	r := a.results[claim]
	if r.stuck == nil {
		return
	}
	r.TooDeep = r.stuck.TooDeep
	teller := a.teller(slices.DeleteFunc(slices.Clone(a.group.Claims), func(c *model.Claim) bool {
		return !isInductive(c) || a.results[c].Status != Open
	}))
	if a.findOwnFault(ctx, claim, teller.Hypotheses); r.Awaits != nil {
		return
	}
	teller.Lemmas = append(teller.Lemmas, r.Inferred...)
	telling, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeToRetell)
	defer cancel()
	if claim.Kind == model.Refines && a.findUnfollowedStep(ctx, r, teller) {
		a.suggest(ctx, claim)
		return
	}
	on := a.group.On
	if vars := claim.Vars(); on == nil && a.group.Method != model.Simplify && r.stuck.Place == (prove.Place{}) {
		on = vars[:min(1, len(vars))] // each induction has failed, and one shows more than none
	}
	open := teller.OpenCase(telling, r.stuck, on)
	if open == nil {
		return
	}
	r.Goal = &Goal{Rule: r.stuck.Rule, Base: r.stuck.Base, Form: open.Form,
		Before: open.Before, After: open.After, InHistory: r.stuck.Constructor != nil && open.Form != nil, Facts: open.Texts(), Hypotheses: open.Hypotheses}
	if r.stuck.Rule == nil {
		return
	}
	states := []*term.Term{open.Before}
	if s := r.stuck.Situation; s != nil {
		states = append(states, s.Before) // its numbers are larger, but it is known to meet the hypotheses
	}
	r.CTI = a.concretize(ctx, r.stuck, teller, open.Guide(a.block.Rules), states)
	a.suggest(ctx, claim)
}

// findOwnFault tries a claim with all the open ones of its line as hypotheses, since it may have stuck only where one
// of them was withdrawn. It notes the case that is then left, or else the claims that it waits for.
func (a *attempt) findOwnFault(ctx context.Context, claim *model.Claim, open []*model.Claim) {
	if len(open) < 2 || a.group.Method == model.Simplify {
		return
	}
	ctx, cancel := shareOf(ctx, 0.5)
	defer cancel()
	prover, _ := a.prover()
	task := prove.Task{Claims: open, Lemmas: a.knownLemmas(open), Method: a.group.Method, On: a.group.On}
	account := prover.Survey(ctx, task, claim)
	if account == nil {
		return
	}
	r := a.results[claim]
	var used []*model.Claim
	for _, goal := range account.Goals {
		if goal.Open != nil {
			r.stuck, r.Reason = goal.Open, goal.Open.Reason()
			return
		}
		used = append(used, goal.Uses...)
	}
	for _, other := range open {
		if slices.Contains(used, other) {
			r.Awaits = append(r.Awaits, other.Name)
		}
	}
	if r.Awaits != nil {
		r.Reason = "its own steps go through, but they suppose what is not proved: " + strings.Join(r.Awaits, " ")
	}
}

// findUnfollowedStep looks for a real step that the image of an open refinement does not follow.
func (a *attempt) findUnfollowedStep(ctx context.Context, r *result, t *prove.Teller) bool {
	for _, rule := range a.block.Rules {
		stuck, step := *r.stuck, scene.Step(a.block.System, rule)
		stuck.Rule = rule
		if r.CTI = a.concretize(ctx, &stuck, t, step.Guide(a.block.Rules), []*term.Term{step.Before}); r.CTI != nil {
			r.Goal = &Goal{Rule: rule, Before: r.CTI.Before, After: r.CTI.After}
			r.Reason = "it could not be shown that the image follows " + stuck.RuleName()
			return true
		}
	}
	return false
}

// suggest looks briefly for a lemma that would help, where `auto` has not looked already.
func (a *attempt) suggest(ctx context.Context, claim *model.Claim) {
	if a.group.Method == model.Auto {
		return
	}
	task := a.inferenceTask(claim)
	task.Brief = true
	ctx, cancel := mostOf(ctx)
	defer cancel()
	found, _ := infer.Prove(ctx, task) // out of time, it may still have a hint
	a.results[claim].Suggestion = found.Hint
}

// concretize looks for a counterexample to induction among the instances of some states. The guide is for the first.
func (a *attempt) concretize(
	ctx context.Context, stuck *prove.Case, t *prove.Teller, guide term.Condition, states []*term.Term,
) *model.CTI {
	goal := explore.Case{Claim: stuck.Claim, Rule: stuck.Rule, Cond: guide, Hypotheses: t.Hypotheses, Lemmas: t.Lemmas}
	for _, goal.State = range states {
		if cti, _ := a.explorer.Concretize(ctx, goal); cti != nil { // out of time, there is none
			return cti
		}
		goal.Cond = nil
	}
	return nil
}
