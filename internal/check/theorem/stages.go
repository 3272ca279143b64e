package theorem

import (
	"context"
	"errors"
	"slices"

	"reprove/internal/check/petri"
	"reprove/internal/check/population"
	"reprove/internal/read/model"
	"reprove/smt"
)

// A Population is a stabilizes claim, read as a Petri net, for which stage graphs are a proof.
type Population struct {
	theory *Theory
	claim  *model.Claim
	model  *population.Model
	lemmas []*Theorem // those that the model rests on
}

// Population reads a stabilizes claim with up to that many kinds of agent, and with the lemmas that can serve.
// The error is a population.Outside if the claim or the system is not in the class.
func (th *Theory) Population(
	ctx context.Context, solver *smt.Solver, claim *model.Claim, kinds int, lemmas []*Theorem,
) (*Population, error) {

	var invariants []*model.Claim
	for _, lemma := range lemmas {
		if lemma.theory != th || lemma.claim == nil {
			return nil, errors.New("a lemma is not a claim of this theory")
		}
		invariants = append(invariants, lemma.claim)
	}
	m, err := population.Extract(ctx, solver, th.System(), claim, kinds, invariants)
	if err != nil {
		return nil, err
	}
	isUnused := func(lemma *Theorem) bool { return !slices.Contains(m.Uses, lemma.claim) }
	used := slices.DeleteFunc(slices.Clone(lemmas), isUnused)
	return &Population{th, claim, m, used}, nil
}

// Model returns the net and its goals. Callers must not change them.
func (p *Population) Model() *population.Model { return p.model }

// Conclude checks stage graphs, and returns the theorem that they prove.
func (p *Population) Conclude(ctx context.Context, solver *smt.Solver, proof *petri.Proof) (*Theorem, error) {
	if p.theory == nil {
		return nil, errors.New("no claim was read")
	}
	if err := p.model.Check(ctx, solver, proof); err != nil {
		return nil, err
	}
	return p.theory.theorem(p.claim, p.lemmas...), nil
}
