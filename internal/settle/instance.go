package settle

import (
	"context"
	"sync"

	"reprove/internal/check/finite"
	"reprove/internal/check/theorem"
	"reprove/internal/read/model"
	"reprove/internal/search/chance"
	"reprove/internal/search/explore"
	"reprove/internal/search/prove"
)

// An instance is a block's system at one combination of params, with the tools that work on it.
// Workers share them.
type instance struct {
	model.Instance
	index      int
	theory     *theorem.Theory
	prover     func() (*prove.Prover, error) // the error says why no inductive proof can speak of the system
	informed   func() *prove.Prover          // see checkStated; it may be nil, or give nil
	explorer   *explore.Explorer
	graph      *finite.Graph
	calculator *chance.Calculator
}

func (c *checker) newInstance(block *model.Block, index int, system model.Instance) *instance {
	theory := theorem.New(block, system.System)
	prover := sync.OnceValues(func() (*prove.Prover, error) {
		logic, err := theory.Logic()
		if err != nil {
			return nil, err
		}
		p := prove.New(logic)
		p.Solver = c.pool.refutes
		return p, nil
	})
	return &instance{system, index, theory, prover, nil, explore.New(system.System, block.Claims),
		finite.NewGraph(system.System), chance.New(block, system, theory)}
}

// A lemma is a theorem, and what the prover can make of it.
type lemma struct {
	*theorem.Theorem
	proof func() *prove.Theorem // nil where the logic cannot state it
}

// given makes a lemma of a theorem that has no derivation at hand. Proofs take it as a hypothesis, which it then meets.
func (in *instance) given(t *theorem.Theorem) *lemma {
	return &lemma{t, sync.OnceValue(func() *prove.Theorem {
		if prover, err := in.prover(); err == nil {
			return prover.Given(context.Background(), t.Claim())
		}
		return nil
	})}
}

func restsOnTrust(l *lemma) bool { return len(l.Assumed()) > 0 }

func theoremsOf(lemmas []*lemma) (theorems []*theorem.Theorem) {
	for _, l := range lemmas {
		theorems = append(theorems, l.Theorem)
	}
	return theorems
}

// proofsOf returns the lemmas that an induction can use.
func proofsOf(lemmas []*lemma) (proofs []*prove.Theorem) {
	for _, l := range lemmas {
		if isLemma(l.Claim()) && l.proof() != nil {
			proofs = append(proofs, l.proof())
		}
	}
	return proofs
}
