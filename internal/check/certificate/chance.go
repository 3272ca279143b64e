package certificate

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"reprove/internal/check/markov"
	"reprove/internal/check/theorem"
	"reprove/internal/read/model"
)

// measure checks a recorded result against the chain of the specification.
func (d *derivation) measure(
	ctx context.Context, claim *model.Claim, record *markov.Record, runs []Run,
) (_ *theorem.Theorem, err error) {
	if d.chain == nil {
		if d.chain, err = markov.New(ctx, d.theory.System(), d.block.Weights); err != nil {
			return nil, err
		}
	}
	measure, theorem, err := d.theory.Measure(ctx, d.chain, claim, record.Solve)
	switch {
	case err != nil:
		return nil, err
	case measure.String() != record.Result:
		return nil, fmt.Errorf("the chain gives %.60s, not %.60s", measure, record.Result)
	case theorem == nil:
		return nil, errors.New("its probability does not meet the bound")
	}
	for i, run := range runs {
		if err := run.check(ctx, d.chain, claim); err != nil {
			return nil, fmt.Errorf("its run %d: %w", i+1, err)
		}
	}
	return theorem, nil
}

// A Run is one way that a chain can go from its initial state.
type Run struct {
	Probability string `json:"probability"`
	Passes      bool   `json:"passes"`
	Steps       []Move `json:"steps"`
}

// A Move is a step of a Run.
type Move struct {
	Rule  int    `json:"rule"` // its place among the system's rules
	State string `json:"state"`
}

// NewRun records a trace of the system.
func NewRun(system *model.System, trace model.Trace, probability *big.Rat, passes bool) Run {
	run := Run{Probability: probability.RatString(), Passes: passes}
	for _, step := range trace[1:] {
		run.Steps = append(run.Steps, Move{slices.Index(system.Rules, step.Rule), step.State.String()})
	}
	return run
}

// check confirms that r is a whole run of a `tests` statement, with the probability and the outcome that it states.
func (r Run) check(ctx context.Context, chain *markov.Chain, claim *model.Claim) error {
	test, err := chain.Test(ctx, claim)
	if err != nil {
		return err
	}
	state, probability, passes := markov.Start, big.NewRat(1, 1), true
	for step := 0; ; step++ {
		holds, err := test(chain.Term(state))
		var arcs []markov.Arc
		if err == nil && step < claim.Chance.Steps {
			arcs, err = chain.Arcs(ctx, state)
		}
		if err != nil {
			return err
		}
		if passes = holds && (passes || claim.Chance.When == "after"); len(arcs) == 0 || step == len(r.Steps) {
			if len(arcs) > 0 || step < len(r.Steps) || passes != r.Passes || probability.RatString() != r.Probability {
				return errors.New("the chain gives it another length, outcome or probability")
			}
			return nil
		}
		chance := new(big.Rat)
		for _, arc := range arcs {
			if int(arc.Rule) == r.Steps[step].Rule && chain.Term(arc.To).String() == r.Steps[step].State {
				state, chance = arc.To, chance.Add(chance, arc.Chance)
			}
		}
		if chance.Sign() == 0 {
			return fmt.Errorf("step %d is no step of the chain", step+1)
		}
		probability.Mul(probability, chance)
	}
}
