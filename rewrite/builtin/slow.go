package builtin

import (
	"context"
	"slices"

	"reprove/rewrite/interrupt"
	"reprove/rewrite/term"
)

// SlowWork is the number of operations on words, about a tenth of a second, from which a call
// must be open to interruption.
const SlowWork = 1 << 25

// patiently computes a call whose work is about that much.
func patiently(ctx context.Context, work float64, compute plain, f *term.Symbol, args []*term.Term) (
	*term.Term, error,
) {
	if work < SlowWork {
		return compute(f, args), nil
	}
	own := slices.Clone(args)
	return interrupt.Run(ctx, func() *term.Term { return compute(f, own) })
}

// quadratic makes a Func of a function whose work may be the square of the size of its arguments.
func quadratic(compute plain) Func {
	if compute == nil {
		return nil
	}
	return func(ctx context.Context, f *term.Symbol, args []*term.Term) (*term.Term, error) {
		return patiently(ctx, pairwiseWork(args), compute, f, args)
	}
}

// pairwiseWork bounds the work of multiplying or dividing each literal by the others. The parts of
// a fraction meet each other too.
func pairwiseWork(args []*term.Term) float64 {
	var work, before float64
	for _, arg := range args {
		if _, isWord := arg.Int64(); isWord || !arg.IsLiteral() {
			continue
		}
		words := float64(arg.Weight())
		if work += before * words; !isInteger(arg) {
			work += words * words
		}
		before += words
	}
	return work
}

// converting makes a Func of a function that changes the base of its first argument.
func converting(compute plain) Func {
	return func(ctx context.Context, f *term.Symbol, args []*term.Term) (*term.Term, error) {
		words := float64(args[0].Weight())
		return patiently(ctx, words*words, compute, f, args)
	}
}
