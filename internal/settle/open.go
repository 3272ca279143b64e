package settle

import (
	"context"
	"slices"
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
		return !isInductive(c) || a.results[c].lemma != nil
	}))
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
		Before: open.Before, After: open.After, Facts: open.Texts(), Hypotheses: open.Hypotheses}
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
	goal := explore.Case{Claim: stuck.Claim, Rule: stuck.Rule, Lemmas: t.Lemmas}
	// A state that meets the whole group shows most. There is none if the claim fell with another.
	for _, hypotheses := range [][]*model.Claim{t.Hypotheses, nil} {
		goal.Hypotheses, goal.Cond = hypotheses, guide
		for _, state := range states {
			goal.State = state
			if cti, _ := a.explorer.Concretize(ctx, goal); cti != nil { // out of time, there is none
				return cti
			}
			goal.Cond = nil
		}
		if len(t.Hypotheses) == 1 {
			break
		}
	}
	return nil
}
