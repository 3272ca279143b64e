package infer

import (
	"context"

	"reprove/internal/read/model"
	"reprove/internal/search/prove"
)

// This file serves proofs by induction alone, for which the user states the lemmas.

// hint returns the first lemma that a step of the goal has come to need, or nil.
func (r *Session) hint() *model.Claim {
	for rule := 0; r.goal != nil && rule < r.in.Rules(); rule++ {
		step := r.goal.Shown(rule)
		for i := 0; step != nil && i < len(step.Needs); i++ {
			if r.byGuess[step.Needs[i]] != nil {
				return step.Needs[i].Claim
			}
		}
	}
	return nil
}

// Shapes proves what it can of the facts that users take for granted: that keys are unique, and that each attribute
// occurs once. The task's claim only lends its vocabulary.
func Shapes(ctx context.Context, task Task) (theorems []*prove.Theorem) {
	_ = prove.Attempt(ctx, func() { // what is stopped has proved nothing
		for in := range task.Prover.Inductions(ctx, task.Claim, nil, task.Lemmas) {
			if r := NewSession(ctx, task, task.Explorer, in, nil); r != nil && theorems == nil {
				theorems = r.proveShapes()
			}
		}
	})
	return theorems
}

func (r *Session) proveShapes() (theorems []*prove.Theorem) {
	r.grow(rounds[0].states)
	for _, c := range append(r.shapes(false), r.shapes(true)...) {
		r.propose(c)
	}
	for _, c := range r.in.Conjectures() {
		if !r.byGuess[c].isFalse && r.Prove(c, 1) {
			theorems = append(theorems, r.in.Conclude(c)[c])
		}
	}
	return theorems
}
