// Package chance settles the statements about probability: it solves a chain's equations, lists
// its most likely runs, and sizes statistical tests.
//
// Every figure that decides a claim is computed or checked by package markov, in exact fractions.
package chance

import (
	"context"
	"math/big"
	"slices"

	"reprove/internal/check/markov"
	"reprove/internal/check/theorem"
	"reprove/internal/read/model"
	"reprove/rewrite/interrupt"
	"reprove/rewrite/term"
)

// A Figure is what a statement comes to at one combination of params.
type Figure struct {
	model.Instance
	markov.Measure
	Theorem  *theorem.Theorem // nil where the figure refutes the claim
	Solution []*big.Rat       // of the equations of an `eventually` claim

	Against *Run // of a refuted claim: the most likely run that counts against it, if there is one

	// Of `tests`, at the most plausible params only.
	Likely, Failing []Run
}

// A Calculator works on one instance of a block. Goroutines may share it, and take turns.
type Calculator struct {
	instance model.Instance
	weights  map[*term.Statement]*term.Term
	theory   *theorem.Theory
	turn     chan struct{}
	chain    *markov.Chain
}

// New returns the Calculator of an instance, whose theory is given. It does no work yet.
func New(block *model.Block, instance model.Instance, theory *theorem.Theory) *Calculator {
	return &Calculator{instance: instance, weights: block.Weights, theory: theory, turn: make(chan struct{}, 1)}
}

// Figure works out a statement. The error is that of ctx, or a fault in the input.
func (c *Calculator) Figure(ctx context.Context, claim *model.Claim) (*Figure, error) {
	// One gcd of long numbers can take many seconds. Work that is left behind keeps its turn until it has ended.
	return interrupt.After(ctx, interrupt.Brief, func() (*Figure, error) {
		select {
		case c.turn <- struct{}{}:
			defer func() { <-c.turn }()
			return c.figure(ctx, claim)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})
}

func (c *Calculator) figure(ctx context.Context, claim *model.Claim) (f *Figure, err error) {
	if c.chain == nil {
		c.chain, err = markov.New(ctx, c.instance.System, c.weights)
		if err != nil {
			return nil, err
		}
	}
	f = &Figure{Instance: c.instance}
	runs := &runSearch{chain: c.chain, claim: claim}
	propose := func(e *markov.Equations) (_ []*big.Rat, err error) {
		runs.equations = e
		f.Solution, err = solve(ctx, e, &c.chain.Numbers)
		return f.Solution, err
	}
	f.Measure, f.Theorem, err = c.theory.Measure(ctx, c.chain, claim, propose)
	switch {
	case err != nil:
		return nil, err
	case f.Theorem == nil:
		f.Against = runs.against(ctx, f.Value)
	case claim.Kind == model.Tests && isMostPlausible(c.instance):
		f.Likely, f.Failing, err = runs.tests(ctx, f.Value)
	}
	return f, err
}

// Possibility returns how plausible the figure's params are together: the least of their degrees.
func (f *Figure) Possibility() *big.Rat {
	least := big.NewRat(1, 1)
	for _, v := range f.Values {
		if v.Possibility.Cmp(least) < 0 {
			least = v.Possibility
		}
	}
	return least
}

// isMostPlausible reports whether each param has the first of its most plausible values.
func isMostPlausible(in model.Instance) bool {
	for i, param := range in.Params {
		byPossibility := func(a, b model.ParamValue) int { return a.Possibility.Cmp(b.Possibility) }
		if in.Values[i] != slices.MaxFunc(param.Values, byPossibility) {
			return false
		}
	}
	return true
}

// A Result is the figures of one statement, one for each combination of params.
type Result struct {
	Figures []*Figure
	Test    *Test // of `tests`
}

// Gather puts together the figures of a statement.
func Gather(claim *model.Claim, figures []*Figure) *Result {
	r := &Result{Figures: figures}
	if claim.Kind == model.Tests {
		worst := slices.MinFunc(figures, func(a, b *Figure) int { return a.Value.Cmp(b.Value) })
		r.Test = sizeTest(oneMinus(worst.Value))
		r.Test.At = worst
	}
	return r
}

// Shown returns the figure that has runs to show: that of the most plausible params for `tests`,
// and for a refuted claim the most plausible that refutes it. Otherwise it returns nil.
func (r *Result) Shown() (shown *Figure) {
	for _, f := range r.Figures {
		if f.Likely != nil || f.Theorem == nil && (shown == nil || f.Possibility().Cmp(shown.Possibility()) > 0) {
			shown = f
		}
	}
	return shown
}
