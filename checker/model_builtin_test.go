package checker

import (
	"math/big"
	"strings"
)

// compute returns what a built-in makes of literals, or nil where it is stuck.
func compute(name string, args []*value) *value {
	result := args[0]
	for _, arg := range args[1:] {
		if result = computeTwo(name, result, arg); result == nil {
			return nil
		}
	}
	if len(args) == 1 && name != "number _+_" && name != "number _*_" {
		return computeTwo(name, result, result)
	}
	return result
}

func computeTwo(name string, x, y *value) *value {
	p, q := x.isTrue(), y.isTrue()
	truths := map[string]bool{"not": !p, "and": p && q, "or": p || q, "xor": p != q, "implies": !p || q}
	result, isConnective := truths[name]
	switch classes := x.class | y.class; {
	case isConnective && classes&^Booleans == 0:
		return truth(result)
	case isConnective:
		panic(undecided{})
	case name == "string _+_" && classes&^Strings == 0:
		return text(x.key[1:] + y.key[1:])
	case name == "string length" && classes&^Strings == 0:
		return integer(len(x.key) - 1)
	case classes&^Rationals != 0:
		return nil
	}
	order := x.number.Cmp(y.number)
	name = strings.TrimPrefix(name, "number ")
	if holds, ok := map[string]bool{"_<_": order < 0, "_<=_": order <= 0, "_>_": order > 0, "_>=_": order >= 0}[name]; ok {
		return truth(holds)
	}
	if name == "_divides_" && x.class != Zero {
		return truth(new(big.Rat).Quo(y.number, x.number).IsInt())
	}
	if number := computeNumber(name, x.number, y.number, x.class|y.class); number != nil {
		return rational(number)
	}
	return nil
}

func truncated(q *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Quo(q.Num(), q.Denom())) }

func computeNumber(name string, a, b *big.Rat, classes Literals) *big.Rat {
	z := new(big.Rat)
	switch {
	case name == successor && classes&^Naturals == 0:
		return z.Add(a, big.NewRat(1, 1))
	case name == negation:
		return z.Neg(a)
	case name == "_+_":
		return z.Add(a, b)
	case name == "_-_":
		return z.Sub(a, b)
	case name == "_*_":
		return z.Mul(a, b)
	case name == "sd" && classes&^Naturals == 0:
		return z.Abs(z.Sub(a, b))
	case name == "abs":
		return z.Abs(a)
	case name == "min" && a.Cmp(b) < 0, name == "max" && a.Cmp(b) > 0:
		return a
	case name == "min", name == "max":
		return b
	case name == "floor":
		return floorOf(a)
	case name == "ceiling":
		return z.Neg(floorOf(z.Neg(a)))
	case name == "trunc":
		return truncated(a)
	case name == "frac":
		return z.Sub(a, truncated(a))
	case name == division && b.Sign() != 0:
		return z.Quo(a, b)
	case name == "_quo_" && b.Sign() != 0:
		return truncated(z.Quo(a, b))
	case name == "_rem_" && b.Sign() != 0:
		return z.Sub(a, z.Mul(b, truncated(z.Quo(a, b))))
	case name == "_^_" && b.IsInt() && b.Sign() >= 0:
		if b.Num().BitLen() > 6 {
			panic(undecided{})
		}
		return z.SetFrac(new(big.Int).Exp(a.Num(), b.Num(), nil), new(big.Int).Exp(a.Denom(), b.Num(), nil))
	case name == "gcd":
		common := new(big.Int).GCD(nil, nil, new(big.Int).Mul(a.Num(), b.Denom()), new(big.Int).Mul(b.Num(), a.Denom()))
		return z.SetFrac(common, new(big.Int).Mul(a.Denom(), b.Denom()))
	case name == "_&_" && classes&^Integers == 0:
		return z.SetInt(new(big.Int).And(a.Num(), b.Num()))
	}
	return nil
}
