// Package infer finds the lemmas that make an invariant inductive.
//
// It works backward, as Cubicle's BRAB does. Where induction leaves a case open, the state before
// the step is generalised as far as a sample of reachable states allows, and the guess that no such
// state is reachable joins the induction. A guess that proves false is dropped, and the run that
// breaks it joins the sample. Linear relations, fitted to the sample, are guesses from the start.
//
// Nothing here is trusted: the lemmas are theorems of the kernel or they are nothing.
// Budgets count states and guesses, so results repeat exactly.
package infer

import (
	"context"
	"math"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/tactic"
	"reprove/smt"
)

// A Task is an invariant, a refinement or an equation about histories to prove.
type Task struct {
	Prover   *tactic.Prover
	Explorer *explore.Explorer
	Solver   *smt.Solver
	Block    *model.Block
	Claim    *model.Claim
	Lemmas   []*kernel.Theorem // that are known already; what was found for them serves too
	Brief    bool              // give up after the first, small round
}

// A Result has a theorem, a counterexample or neither.
type Result struct {
	Theorem *kernel.Theorem
	// Chain is the lemmas that were found and proved, in order. With a theorem, it ends with the claim's own link.
	Chain []*model.Group

	Counterexample *explore.Counterexample
	Open           *tactic.OpenGoal // the case that the proved lemmas still leave open, if it is known
}

// Prove looks for lemmas until the claim is settled, the budgets are spent or ctx ends.
// The only error is a solver that is missing.
func Prove(ctx context.Context, task Task) (Result, error) {
	if task.Claim.Kind == model.Equation {
		return proveOfHistories(ctx, task)
	}
	return proveOfStates(ctx, task)
}

// Lemmas returns the claims of the chain in order, but for the goal.
func (r Result) Lemmas(goal *model.Claim) (lemmas []*model.Claim) {
	for _, link := range r.Chain {
		lemmas = append(lemmas, link.Claims...)
	}
	return slices.DeleteFunc(lemmas, func(c *model.Claim) bool { return c == goal })
}

// Uses returns the claims that the links of the chain use.
func (r Result) Uses() (used []*model.Claim) {
	for _, link := range r.Chain {
		for _, claim := range link.Lemmas {
			if !slices.Contains(used, claim) {
				used = append(used, claim)
			}
		}
	}
	return used
}

// Suggest returns a lemma that would close an open case and that small instances do not refute, or nil.
func Suggest(ctx context.Context, task Task, open *tactic.OpenGoal) *model.Claim {
	s := newSample(ctx, task)
	if open.Rule == nil || !s.grow(sampleSize(rounds[0].guesses/4)) {
		return nil
	}
	g, _ := s.generalise(open.Leaf, nil, math.MaxInt)
	if g == nil || s.isPoor(g) {
		return nil
	}
	s.christen([]*model.Claim{g.claim}, task)
	return g.claim
}
