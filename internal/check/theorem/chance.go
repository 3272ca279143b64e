package theorem

import (
	"context"
	"errors"

	"reprove/internal/check/markov"
	"reprove/internal/read/model"
)

// Measure works out a statement about chance on the theory's chain. It returns a theorem too,
// unless the measure refutes the statement.
func (th *Theory) Measure(
	ctx context.Context, chain *markov.Chain, claim *model.Claim, solve markov.Solver,
) (markov.Measure, *Theorem, error) {
	if claim.Chance == nil || chain.System() != th.System() {
		return markov.Measure{}, nil, errors.New("it is no statement about this chain")
	}
	measure, err := chain.Measure(ctx, claim, solve)
	if err != nil || !measure.Meets(claim) {
		return measure, nil, err
	}
	return measure, th.theorem(claim), nil
}
