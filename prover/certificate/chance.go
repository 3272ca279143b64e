package certificate

import (
	"context"
	"errors"
	"fmt"

	"reprove/prover/kernel"
	"reprove/prover/kernel/markov"
	"reprove/prover/model"
)

// measure checks a recorded result against the chain of the specification.
func (d *derivation) measure(ctx context.Context, claim *model.Claim, record *markov.Record) (_ *kernel.Theorem, err error) {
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
	return theorem, nil
}
