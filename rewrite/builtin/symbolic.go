package builtin

import (
	"context"
	"slices"

	"reprove/rewrite/term"
)

// Maude defines the rationals by equations, which also rewrite calls that are not all numbers:
// 1/2 + n becomes (1 + 2 * n) / 2. Here they stay as they are.
const stuckFraction Inexact = "Maude rearranges a fraction that holds or meets a stuck number"

// orSymbolic marks the stuck calls with no variables that those equations may rewrite.
func orSymbolic(compute Func) Func {
	if compute == nil {
		return nil
	}
	return func(ctx context.Context, f *term.Symbol, args []*term.Term) (*term.Term, error) {
		value, err := compute(ctx, f, args)
		if value == nil && err == nil && isRearranged(f, args) {
			return nil, stuckFraction
		}
		return value, err
	}
}

func isRearranged(f *term.Symbol, args []*term.Term) bool {
	isOpen := func(t *term.Term) bool { return !t.IsGround() }
	division := f.Signature.Special(term.Division)
	if division == nil || slices.ContainsFunc(args, isOpen) {
		return false
	}
	var numbers, stuck, fractions, zeros int
	for _, arg := range args {
		isRational := func(d term.Decl) bool { return d.Predefined && arg.Sort().Leq(d.Result) }
		if !slices.ContainsFunc(division.Decls, isRational) {
			continue
		}
		numbers++
		switch {
		case arg.Is(term.Zero):
			zeros++
		case !arg.IsLiteral():
			stuck++
		}
		if arg.Is(term.Division) {
			fractions++
		}
	}
	if stuck == 0 || numbers < f.Arity() {
		return false
	}
	return fractions > 0 || f.Special == "number _*_" && zeros > 0 || f == division && args[1].Is(term.Minus)
}
