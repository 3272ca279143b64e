package markov

import (
	"context"
	"math/big"

	"reprove/internal/read/model"
)

// A Measure is what a statement comes to on a chain.
type Measure struct {
	Value    *big.Rat  // the probability that its test holds, or an expectation
	Outcomes []Outcome // of a distribution, which has no Value
}

// A Solver proposes a solution to the equations of an `eventually` claim.
type Solver func(*Equations) ([]*big.Rat, error)

// Measure works out a statement. Only `eventually` needs solve, whose answer is checked.
func (c *Chain) Measure(ctx context.Context, claim *model.Claim, solve Solver) (m Measure, err error) {
	switch {
	case claim.Kind == model.Distribution:
		m.Outcomes, err = c.distribution(ctx, claim)
	case claim.Kind == model.Expectation:
		m.Value, err = c.expectation(ctx, claim)
	case claim.Chance.When != "eventually":
		m.Value, err = c.bounded(ctx, claim)
	default:
		m.Value, err = c.solved(ctx, claim, solve)
	}
	return m, err
}

func (c *Chain) solved(ctx context.Context, claim *model.Claim, solve Solver) (*big.Rat, error) {
	equations, err := c.equations(ctx, claim)
	if err != nil {
		return nil, err
	}
	values, err := solve(equations)
	if err != nil {
		return nil, err
	}
	if err := equations.check(ctx, values); err != nil {
		return nil, err
	}
	return lowestTerms(values[0]), nil
}

// Meets reports whether the measure bears out the statement. One that only reports claims nothing.
func (m Measure) Meets(claim *model.Claim) bool {
	if claim.Kind != model.Probability {
		return true
	}
	order := m.Value.Cmp(claim.Chance.Bound)
	holds := map[string]bool{"<": order < 0, "<=": order <= 0, "=": order == 0, ">=": order >= 0, ">": order > 0}
	return holds[claim.Chance.Relation]
}
