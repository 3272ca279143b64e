package settle

import (
	"cmp"
	"context"
	"slices"

	"reprove/internal/check/certificate"
	"reprove/internal/check/kernel"
	"reprove/internal/check/replay"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/infer"
	"reprove/internal/search/tactic"
)

// prove settles claims together by the group's method, and then pursues each that is left.
func (a *attempt) prove(ctx context.Context, claims []*model.Claim) (err error) {
	// A claim that holds without the assumed lemmas should not come to rest on them.
	if solid := slices.DeleteFunc(slices.Clone(a.lemmas), restsOnTrust); len(solid) < len(a.lemmas) {
		first, cancel := shareOf(ctx, 0.4)
		defer cancel()
		claims, err = a.applyMethod(first, claims, solid)
		if err != nil {
			return err
		}
	}
	open, err := a.applyMethod(ctx, claims, a.lemmas)
	for i := 0; i < len(open) && err == nil; i++ {
		own, cancel := shareOf(ctx, 1/float64(len(open)-i))
		err = a.pursue(own, open[i])
		cancel()
	}
	return err
}

func restsOnTrust(theorem *kernel.Theorem) bool { return len(theorem.Assumed()) > 0 }

// applyMethod proves what it can of claims from lemmas, and returns those that stay open.
func (a *attempt) applyMethod(
	ctx context.Context, claims []*model.Claim, lemmas []*kernel.Theorem,
) (open []*model.Claim, err error) {
	if len(claims) == 0 {
		return nil, nil
	}
	proving, cancel := mostOf(ctx)
	defer cancel()
	outcomes, err := a.prover.Prove(proving, a.solver, tactic.Task{
		Claims: claims, Lemmas: lemmas, Method: a.group.Method, On: a.group.On, Hints: a.group.Hints,
	})
	if err != nil {
		return nil, err
	}
	var theorems []*kernel.Theorem
	for i, outcome := range outcomes {
		switch {
		case outcome.Theorem == nil:
			a.results[claims[i]] = &result{Verdict: Verdict{Status: Open, Reason: outcome.Reason}, stuck: outcome.Open}
			open = append(open, claims[i])
		case restsOnTrust(outcome.Theorem) && a.refute(ctx, claims[i]):
			return a.applyMethod(ctx, slices.Concat(claims[:i], claims[i+1:]), lemmas) // the others may have used it
		default:
			theorems = append(theorems, outcome.Theorem)
		}
	}
	a.acceptProved(theorems...)
	for _, theorem := range theorems {
		if r := a.results[theorem.Claim()]; a.group.Method == model.Auto {
			r.Chain = infer.Chain(theorem)
			r.Chain[len(r.Chain)-1].Hints = a.group.Hints
		}
	}
	return open, nil
}

// pursue goes on with a claim that the method left open: to a trace, to inferred lemmas under
// `auto`, or else to the best account of why it is open.
func (a *attempt) pursue(ctx context.Context, claim *model.Claim) error {
	var err error
	if a.group.Method == model.Auto {
		err = a.infer(ctx, claim)
	} else {
		a.refute(ctx, claim)
	}
	if err == nil && a.results[claim].Status == Open {
		a.explainOpen(ctx, claim)
	}
	return err
}

// infer looks for the lemmas that a claim lacks, and meanwhile for a counterexample or a last state.
func (a *attempt) infer(ctx context.Context, claim *model.Claim) error {
	if few := a.visitFew(ctx, claim); a.suffices(few) && a.record(claim, few) {
		return nil
	}
	var found infer.Result
	var err error
	timedOut := false
	explored, fault := a.race(ctx, claim, func(ctx context.Context) bool {
		inferring, cancel := shareOf(ctx, 0.7)
		defer cancel()
		found, err = infer.Prove(inferring, a.inferenceTask(claim))
		timedOut = inferring.Err() != nil
		return found.Theorem != nil || found.Counterexample != nil || err != nil && !timedOut
	})
	switch r := a.results[claim]; {
	case fault != nil || a.record(claim, explored):
		return fault
	case found.Counterexample != nil:
		// A short search gives the same trace however the race has gone.
		if !a.refute(ctx, claim) {
			a.results[claim] = refutedBy(found.Counterexample)
		}
		return nil
	case found.Theorem == nil:
		if claim.Kind != model.Equation && a.theory.Unsupported() == nil {
			r.Reason = "no lemmas were found that make it inductive"
		}
		if timedOut {
			r.Reason = "the time ran out before lemmas were found that make it inductive"
		}
		r.stuck = cmp.Or(found.Open, r.stuck)
	case restsOnTrust(found.Theorem) && a.refute(ctx, claim):
		return nil
	default:
		a.acceptProved(found.Theorem)
		a.results[claim].Uses = statedNames(found.Uses())
	}
	a.results[claim].Inferred, a.results[claim].Chain = found.Lemmas(claim), found.Chain
	return err
}

func (a *attempt) inferenceTask(claim *model.Claim) infer.Task {
	return infer.Task{Prover: a.prover, Explorer: a.explorer, Solver: a.solver, Block: a.block, Claim: claim,
		Lemmas: a.lemmas}
}

// explainOpen shows the case that the proof stuck at, with concrete states where there are any.
func (a *attempt) explainOpen(ctx context.Context, claim *model.Claim) {
	r := a.results[claim]
	if r.stuck == nil {
		return
	}
	r.Goal = &Goal{Rule: r.stuck.Rule, Before: r.stuck.Before, After: r.stuck.After, Facts: r.stuck.Facts}
	if r.stuck.Rule == nil {
		return
	}
	if a.group.Method != model.Auto {
		r.Suggestion = infer.Suggest(ctx, a.inferenceTask(claim), r.stuck)
	}
	lemmas := slices.Clone(r.Inferred)
	for _, theorem := range a.lemmas {
		lemmas = append(lemmas, theorem.Claim())
	}
	// A state that meets the whole group shows most. There is none if the claim fell with another.
	for _, hypotheses := range [][]*model.Claim{a.group.Claims, {claim}} {
		goal := explore.Case{Claim: claim, Rule: r.stuck.Rule, State: r.stuck.Before, Cond: r.stuck.Cond,
			Hypotheses: hypotheses, Lemmas: lemmas}
		r.CTI, _ = a.explorer.Concretize(ctx, goal)
		if r.CTI != nil || len(a.group.Claims) == 1 {
			return
		}
	}
}

func (a *attempt) acceptProved(theorems ...*kernel.Theorem) {
	var step certificate.Step
	if a.options.Certify {
		step.Proof = replay.Record(theorems...)
		step.Scripts = step.Proof.Queries
	}
	a.accept(step, theorems...)
}

// verdictOf reads a verdict off a theorem.
func verdictOf(theorem *kernel.Theorem) Verdict {
	v := Verdict{Status: Proved, Theorem: theorem, Uses: statedNames(theorem.Uses()),
		RestsOn: model.Names(theorem.Assumed())}
	v.States = theorem.States()
	if restsOnTrust(theorem) {
		v.Status = Assumed
	} else if claim := theorem.Claim(); claim.Chance != nil && claim.Kind != model.Probability {
		v.Status = Computed
	}
	return v
}

// statedNames returns the names of those claims that the user stated, in the order of the file.
func statedNames(claims []*model.Claim) []string {
	stated := slices.DeleteFunc(slices.Clone(claims), (*model.Claim).IsInferred)
	slices.SortStableFunc(stated, func(a, b *model.Claim) int { return a.Pos.Line - b.Pos.Line })
	return model.Names(stated)
}
