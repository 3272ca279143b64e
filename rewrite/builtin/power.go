package builtin

import (
	"context"
	"math"
	"math/big"

	"reprove/rewrite/term"
)

// The operations whose value or work can be far larger than their arguments.

// hugeExponent goes with a stuck call. Its value exists, so being stuck says nothing of a claim.
const hugeExponent Inexact = "an exponent of more than 64 bits is too large to compute"

func raise(ctx context.Context, f *term.Symbol, args []*term.Term) (*term.Term, error) {
	base, isNumber := args[0].Rat()
	exponent := natural(args[1])
	if !isNumber || exponent == nil {
		return nil, nil
	}
	times, _ := exponent.Float64()
	bits := 0.0
	if size := log2(base.Num()) + log2(base.Denom()); size > 0 {
		bits = size * times
	}
	if err := checkGrowth(bits, exponent); err != nil {
		return nil, err
	}
	return patiently(ctx, bits/64*bits/64, func(f *term.Symbol, _ []*term.Term) *term.Term {
		above := new(big.Int).Exp(base.Num(), exponent, nil)
		if base.IsInt() {
			return f.Signature.BigInt(above)
		}
		return f.Signature.Rat(new(big.Rat).SetFrac(above, new(big.Int).Exp(base.Denom(), exponent, nil)))
	}, f, args)
}

// log2 is that of the magnitude of n, and 0 for 0.
func log2(n *big.Int) float64 {
	if n.BitLen() > 1000 {
		return float64(n.BitLen())
	}
	x, _ := n.Float64()
	return math.Log2(max(1, math.Abs(x)))
}

func checkGrowth(bits float64, exponent *big.Int) error {
	switch {
	case bits <= MaxBits:
		return nil
	case exponent.IsUint64():
		return ErrTooLarge
	}
	return hugeExponent
}

func shift(_ context.Context, f *term.Symbol, args []*term.Term) (*term.Term, error) {
	n, isInt := args[0].Int()
	places := natural(args[1])
	switch {
	case !isInt || places == nil:
		return nil, nil
	case n.Sign() == 0:
		return args[0], nil
	}
	bits, _ := places.Float64()
	if err := checkGrowth(bits, places); err != nil {
		return nil, err
	}
	return f.Signature.BigInt(new(big.Int).Lsh(n, uint(bits))), nil
}

func modExp(ctx context.Context, f *term.Symbol, args []*term.Term) (*term.Term, error) {
	base, exponent, modulus := natural(args[0]), natural(args[1]), natural(args[2])
	if base == nil || exponent == nil || modulus == nil || modulus.Sign() == 0 {
		return nil, nil
	}
	words := float64(len(modulus.Bits()))
	work := words * (words*float64(exponent.BitLen()) + float64(len(base.Bits())))
	return patiently(ctx, work, func(f *term.Symbol, _ []*term.Term) *term.Term {
		if work < 32*SlowWork {
			return f.Signature.BigInt(new(big.Int).Exp(base, exponent, modulus))
		}
		// This could take days, so it must not go on once nobody waits for it.
		z, x := big.NewInt(1), new(big.Int).Mod(base, modulus)
		for i := exponent.BitLen() - 1; i >= 0 && ctx.Err() == nil; i-- {
			z.Mod(z.Mul(z, z), modulus)
			if exponent.Bit(i) == 1 {
				z.Mod(z.Mul(z, x), modulus)
			}
		}
		return f.Signature.BigInt(z.Mod(z, modulus))
	}, f, args)
}
