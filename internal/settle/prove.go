package settle

import (
	"context"
	"errors"
	"slices"

	"reprove/internal/check/certificate"
	"reprove/internal/check/theorem"
	"reprove/internal/read/model"
	"reprove/internal/search/budget"
	"reprove/internal/search/infer"
	"reprove/internal/search/prove"
	"reprove/rewrite/term"
)

// Each lemma slows a proof down. So in a long chain, a claim first gets only this many from the start of the chain,
// where the basic facts stand, and this many of the latest.
const lemmasAtHand = 32

// prove settles claims together by the group's method, and then pursues each that is left.
func (a *attempt) prove(ctx context.Context, claims []*model.Claim) (err error) {
	solid := slices.DeleteFunc(slices.Clone(a.lemmas), restsOnTrust)
	if len(solid) > 2*lemmasAtHand {
		first, cancel := shareOf(ctx, 0.1)
		defer cancel()
		claims = a.applyMethod(first, claims, proofsOf(slices.Concat(solid[:lemmasAtHand], solid[len(solid)-lemmasAtHand:])))
	}
	// A claim that holds without the assumed lemmas should not come to rest on them.
	if len(solid) < len(a.lemmas) {
		first, cancel := shareOf(ctx, 0.4)
		defer cancel()
		claims = a.applyMethod(first, claims, proofsOf(solid))
	}
	open := a.applyMethod(ctx, claims, a.knownLemmas(claims))
	if open != nil && a.useStatedLemmas() {
		open = a.applyMethod(ctx, open, a.knownLemmas(open))
	}
	open = a.withShapes(ctx, open)
	for i := 0; i < len(open) && err == nil; i++ {
		own, cancel := shareOf(ctx, 1/float64(len(open)-i))
		err = a.pursue(own, open[i])
		cancel()
	}
	return err
}

// knownLemmas returns the lemmas for some claims. What was inferred for the lemmas serves too.
func (a *attempt) knownLemmas(claims []*model.Claim, more ...*prove.Theorem) []*prove.Theorem {
	if len(claims) == 0 {
		return nil
	}
	known := proofsOf(a.lemmas)
	for i, stated := 0, len(known); i < stated; i++ {
		known = append(known, known[i].Support()...)
	}
	return distinct(append(known, more...), func(t *prove.Theorem) *prove.Theorem { return t })
}

// withShapes tries open invariants again with what users take for granted: that objects have each attribute once,
// that no state holds a stuck call, and that the keys are unique by which a function looks elements up.
// It returns those that stay open.
func (a *attempt) withShapes(ctx context.Context, open []*model.Claim) []*model.Claim {
	isInvariant := func(claim *model.Claim) bool { return claim.Kind != model.Equation }
	prover, err := a.prover()
	if err != nil || !slices.ContainsFunc(open, isInvariant) {
		return open
	}
	var shapes []*prove.Theorem
	retry := func(find func(context.Context) []*prove.Theorem) {
		finding, cancel := shareOf(ctx, 0.3)
		defer cancel()
		if found := find(finding); len(found) > 0 {
			shapes = append(shapes, found...)
			open = a.applyMethod(ctx, open, a.knownLemmas(open, shapes...))
		}
	}
	retry(prover.ObjectShapes)
	if a.group.Method == model.Auto {
		return open // the search for lemmas finds the rest
	}
	inferred := func(find func(context.Context, infer.Task) []*prove.Theorem) func(context.Context) []*prove.Theorem {
		task := a.inferenceTask(open[slices.IndexFunc(open, isInvariant)], shapes...)
		return func(ctx context.Context) []*prove.Theorem { return find(ctx, task) }
	}
	if slices.ContainsFunc(open, isInvariant) {
		retry(inferred(infer.Typing))
	}
	if slices.ContainsFunc(open, isInvariant) && (a.block.hasLookups() || a.readsMaps(open)) {
		retry(inferred(infer.Shapes))
	}
	return open
}

// readsMaps reports whether the rules or some claims look a key up in one of the predefined maps and arrays.
func (a *attempt) readsMaps(claims []*model.Claim) bool {
	return slices.ContainsFunc(model.Reached(a.System, claims), func(op *term.Symbol) bool {
		return op.Name == "_[_]" && slices.ContainsFunc(a.Module.EquationsOf(op), func(eq *term.Statement) bool { return eq.Predefined })
	})
}

// applyMethod proves what it can of claims from lemmas, and returns those that stay open.
func (a *attempt) applyMethod(ctx context.Context, claims []*model.Claim, lemmas []*prove.Theorem) []*model.Claim {
	if len(claims) == 0 {
		return nil
	}
	prover, err := a.prover()
	if err != nil {
		for _, claim := range claims {
			a.results[claim] = &result{Verdict: Verdict{Status: Open, Reason: err.Error()}}
		}
		return claims
	}
	share := 0.8
	if a.group.Method == model.Auto {
		share = 0.3 // lemmas are still to be looked for
	}
	proving, cancel := shareOf(ctx, share)
	defer cancel()
	task := prove.Task{Claims: claims, Lemmas: lemmas, Method: a.group.Method, On: a.group.On, Seal: !a.block.options.Certify}
	var open []*model.Claim
	for i, outcome := range prover.Prove(proving, task) {
		if outcome.Theorem == nil {
			a.results[claims[i]] = &result{Verdict: Verdict{Status: Open, Reason: outcome.Reason}, stuck: outcome.Open}
		}
		if outcome.Theorem == nil || !a.acceptProof(ctx, outcome.Theorem) {
			open = append(open, claims[i])
		}
	}
	return open
}

// acceptProof records a proof, unless it rests on trust and a run refutes its claim. It reports whether the claim is
// settled.
func (a *attempt) acceptProof(ctx context.Context, proof *prove.Theorem) bool {
	claim := proof.Claim
	prover, _ := a.prover()

	t, err := a.theory.Derived(claim, proof.Fact, theoremsOf(a.lemmas))
	if err != nil {
		a.results[claim] = &result{Verdict: Verdict{Status: Open, Reason: "the checker refused its proof: " + err.Error()}}
		return false
	}
	if (t.Assumed() != nil || len(a.block.unmodelled(t.Hypotheses())) > 0) && a.refute(ctx, claim) {
		return true
	}
	uses := statedNames(proof.Uses())
	step := certificate.Step{Derived: true, Uses: uses, Fact: proof.Fact, Logic: prover.Theory}
	a.acceptLemma(step, &lemma{t, func() *prove.Theorem { return proof }}, uses)
	r := a.results[claim]
	r.Proof, r.Inferred, r.Teller = proof, claimsOf(proof.Support()), a.teller(nil)
	if a.group.Method == model.Auto && proof.Account.Kept == nil {
		r.Chain = prove.Chain(proof, a.group.Claims)
		r.Chain[len(r.Chain)-1].Hints = a.group.Hints
	}
	return true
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
		return a.block.pool.missingSolver()
	}
	return err
}

// infer looks for the lemmas that a claim lacks, and meanwhile for a counterexample or a last state.
func (a *attempt) infer(ctx context.Context, claim *model.Claim) error {
	if few := a.visitFew(ctx, claim); a.suffices(few) && a.record(claim, few) {
		return nil
	}
	var found infer.Result
	var stop error
	prover, unsupported := a.prover()
	explored, fault := a.race(ctx, claim, func(ctx context.Context) bool {
		inferring, cancel := shareOf(ctx, 0.85)
		defer cancel()
		if unsupported == nil {
			task := a.inferenceTask(claim, prover.ObjectShapes(inferring)...)
			task.Shorten = a.options.PreferLemmas
			task.Progress = func(text string) { a.block.pool.describe(claim.Name, text) }
			found, stop = infer.Prove(inferring, task)
			a.block.pool.describe(claim.Name, "")
		}
		return found.Theorem != nil
	})
	if fault != nil || a.record(claim, explored) || found.Theorem != nil && a.acceptProof(ctx, found.Theorem) {
		return fault
	}
	r := a.results[claim]
	switch {
	case errors.Is(stop, budget.ErrTime):
		r.Reason = "the time ran out before lemmas were found that make it inductive"
	case unsupported == nil && claim.Kind != model.Equation && r.stuck != nil && !r.stuck.Base:
		r.Reason = "no lemmas were found that make it inductive"
	}
	if found.Stuck != nil && found.Stuck.Claim == claim {
		r.stuck = found.Stuck
	}
	r.Inferred, r.Suggestion = claimsOf(found.Lemmas), found.Hint
	return nil
}

func (a *attempt) inferenceTask(claim *model.Claim, more ...*prove.Theorem) infer.Task {
	prover, _ := a.prover()
	return infer.Task{Prover: prover, Explorer: a.explorer, Block: a.block.Block, Claim: claim,
		Lemmas: a.knownLemmas([]*model.Claim{claim}, more...)}
}

func claimsOf(theorems []*prove.Theorem) (claims []*model.Claim) {
	for _, t := range theorems {
		claims = append(claims, t.Claim)
	}
	return claims
}

// verdictOf reads a verdict off a theorem.
func (b *blockCheck) verdictOf(t *theorem.Theorem, uses []string) Verdict {
	v := Verdict{Status: Proved, Uses: uses, RestsOn: model.Names(t.Assumed()), States: t.States(),
		Queries: len(t.Queries()), given: model.Names(t.Given()), derived: t.IsDerived()}
	if claim := t.Claim(); v.RestsOn != nil {
		v.Status = Assumed
	} else if claim.Chance != nil && claim.Kind != model.Probability {
		v.Status = Computed
	}
	return v.under(b.unmodelled(t.Hypotheses()))
}

// statedNames returns the names of those claims that the user stated, in the order of the file.
func statedNames(claims []*model.Claim) []string {
	stated := slices.DeleteFunc(slices.Clone(claims), (*model.Claim).IsInferred)
	slices.SortStableFunc(stated, func(a, b *model.Claim) int { return a.Pos.Line - b.Pos.Line })
	return model.Names(stated)
}
