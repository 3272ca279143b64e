package certificate

import (
	"context"
	"slices"

	"reprove/internal/check/petri"
	"reprove/internal/check/theorem"
	"reprove/internal/read/model"
	"reprove/smt"
)

// Stages are the proof of a stabilizes claim: how to read it as a net, and the stage graphs on that net.
type Stages struct {
	Kinds      int          `json:"kinds"`
	Invariants []string     `json:"invariants,omitempty"`
	Proof      *petri.Proof `json:"proof"`
}

// Read reads the claim as a net, with those of the theorems that s names.
func (s *Stages) Read(
	ctx context.Context, theory *theorem.Theory, solver *smt.Solver, claim *model.Claim, theorems []*theorem.Theorem,
) (*theorem.Population, error) {
	var invariants []*theorem.Theorem
	for _, name := range s.Invariants {
		for _, theorem := range slices.Backward(theorems) {
			if theorem.Claim().Name == name {
				invariants = append(invariants, theorem)
				break
			}
		}
	}
	return theory.Population(ctx, solver, claim, s.Kinds, invariants)
}

func (s *Stages) check(
	ctx context.Context, d *derivation, solver *smt.Solver, claim *model.Claim,
) (*theorem.Theorem, error) {
	read, err := s.Read(ctx, d.theory, solver, claim, d.theorems)
	if err != nil {
		return nil, err
	}
	return read.Conclude(ctx, solver, s.Proof)
}
