package builtin

import "math/big"

// The operations that math/big lacks, in its style: each sets and returns z, or returns nil
// where Maude leaves the call stuck.

type bigNumber[N any] interface {
	*big.Int | *big.Rat
	Sign() int
	Cmp(N) int
	Set(N) N
}

func byNonZero[N bigNumber[N]](divide func(z, x, y N) N) func(z, x, y N) N {
	return func(z, x, y N) N {
		if y.Sign() == 0 {
			return nil
		}
		return divide(z, x, y)
	}
}

// extreme returns min for the side -1, and max for +1.
func extreme[N bigNumber[N]](side int) func(z, x, y N) N {
	return func(z, x, y N) N {
		if x.Cmp(y) == side {
			return z.Set(x)
		}
		return z.Set(y)
	}
}

// overCommonDenominator extends to rationals an operation that commutes with scaling.
func overCommonDenominator(op func(z, x, y *big.Int) *big.Int) func(z, x, y *big.Rat) *big.Rat {
	return func(z, x, y *big.Rat) *big.Rat {
		a, b := new(big.Int).Mul(x.Num(), y.Denom()), new(big.Int).Mul(y.Num(), x.Denom())
		return z.SetFrac(op(new(big.Int), a, b), new(big.Int).Mul(x.Denom(), y.Denom()))
	}
}

func trunc(z, x *big.Rat) *big.Rat { return z.SetInt(new(big.Int).Quo(x.Num(), x.Denom())) }

func floor(z, x *big.Rat) *big.Rat { return z.SetInt(new(big.Int).Div(x.Num(), x.Denom())) }

func quo(z, x, y *big.Rat) *big.Rat { return trunc(z, z.Quo(x, y)) }

func gcd(z, x, y *big.Int) *big.Int { return z.GCD(nil, nil, x, y) }

func lcm(z, x, y *big.Int) *big.Int {
	if x.Sign() == 0 {
		return z.SetInt64(0)
	}
	return z.Abs(z.Mul(z.Quo(x, gcd(z, x, y)), y))
}

func distance(z, x, y *big.Int) *big.Int {
	if x.Sign() < 0 || y.Sign() < 0 {
		return nil
	}
	return z.Abs(z.Sub(x, y))
}

func shiftRight(z, x, y *big.Int) *big.Int {
	if y.Sign() < 0 {
		return nil
	}
	return z.Rsh(x, uint(clamp(y, x.BitLen())))
}
