package builtin

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"reprove/rewrite/term"
)

// IEEE 754 fixes the results of arithmetic and sqrt. It leaves the other functions to the C library
// that Maude runs on, and libraries agree only where the true value is itself a float.
const lastDigit Inexact = "its last digit depends on the library that Maude uses"

// A floatOp takes one or two arguments, and gives NaN where the call is stuck.
type floatOp struct {
	compute func(x, y float64) float64
	isExact func(x, y, result float64) bool // nil if it always is
}

func float(name string) Func {
	op := floatOpNamed(name)
	if op.compute == nil {
		return total(comparison(name, func(a, b *term.Term) (int, bool) {
			x, y, ok := floats(a, b)
			return cmp.Compare(x, y), ok
		}))
	}
	return func(_ context.Context, f *term.Symbol, args []*term.Term) (*term.Term, error) {
		x, y, ok := floats(args[0], args[len(args)-1])
		if !ok {
			return nil, nil
		}
		result := op.compute(x, y)
		switch {
		case math.IsNaN(result):
			return nil, nil
		case op.isExact != nil && !op.isExact(x, y, result):
			return f.Signature.Float(result), lastDigit
		}
		return f.Signature.Float(result), nil
	}
}

func floats(a, b *term.Term) (x, y float64, ok bool) {
	if x, ok = a.Float(); ok {
		y, ok = b.Float()
	}
	return x, y, ok
}

func floatOpNamed(name string) floatOp {
	switch name {
	case "-_":
		return floatOp{compute: func(x, _ float64) float64 { return -x }}
	case "abs":
		return unary(math.Abs)
	case "floor":
		return unary(math.Floor)
	case "ceiling":
		return unary(math.Ceil)
	case "sqrt":
		return unary(math.Sqrt)
	case "exp":
		return exactOnlyAt(math.Exp, 0, math.Inf(-1), math.Inf(1))
	case "log":
		return exactOnlyAt(math.Log, 0, 1, math.Inf(1))
	case "sin":
		return exactOnlyAt(math.Sin, 0)
	case "cos":
		return exactOnlyAt(math.Cos, 0)
	case "tan":
		return exactOnlyAt(math.Tan, 0)
	case "asin":
		return exactOnlyAt(math.Asin, 0)
	case "acos":
		return exactOnlyAt(math.Acos, 1)
	case "atan":
		return exactOnlyAt(math.Atan, 0)
	case "atan2":
		return floatOp{math.Atan2, func(y, x, _ float64) bool { return y == 0 && x >= 0 }}
	case "_+_":
		return floatOp{compute: func(x, y float64) float64 { return x + y }}
	case "_-_":
		return floatOp{compute: func(x, y float64) float64 { return x - y }}
	case "_*_":
		return floatOp{compute: func(x, y float64) float64 { return x * y }}
	case "_/_":
		return floatOp{compute: floatQuotient}
	case "_rem_":
		return floatOp{compute: math.Mod}
	case "_^_":
		return floatOp{floatPower, isExactPower}
	case "min":
		return floatOp{compute: math.Min}
	case "max":
		return floatOp{compute: math.Max}
	}
	return floatOp{}
}

func unary(compute func(float64) float64) floatOp {
	return floatOp{compute: func(x, _ float64) float64 { return compute(x) }}
}

func exactOnlyAt(compute func(float64) float64, arguments ...float64) floatOp {
	op := unary(compute)
	op.isExact = func(x, _, _ float64) bool { return slices.Contains(arguments, x) }
	return op
}

func floatQuotient(x, y float64) float64 {
	if y == 0 {
		return math.NaN()
	}
	return x / y
}

// floatPower is NaN also where IEEE 754 would pick a sign that the arguments do not settle.
func floatPower(x, y float64) float64 {
	z := math.Pow(x, y)
	hasParity := y == math.Trunc(y) && math.Abs(y) <= 1<<53
	if x == 0 && y < 0 || x < 0 && !hasParity && z != 0 {
		return math.NaN()
	}
	return z
}

// isExactPower reports whether z is x to the y with no rounding, as far as that is quick to tell.
func isExactPower(x, y, z float64) bool {
	const longestPower = 1100 // no float but 0, 1 and -1 has a longer one that is a float
	switch {
	case x == 0 || math.Abs(x) == 1 || math.IsInf(x, 0) || math.IsInf(y, 0):
		return true
	case 2*y != math.Trunc(2*y) || math.Abs(y) > longestPower || z == 0 || math.IsInf(z, 0):
		return false
	}
	// Compare the squares, so that an exponent such as 0.5 is covered too.
	base, result := new(big.Rat).SetFloat64(x), new(big.Rat).SetFloat64(z)
	if y < 0 {
		base.Inv(base)
	}
	result.Mul(result, result)
	twice := big.NewInt(int64(math.Abs(2 * y)))
	isPower := func(n, power *big.Int) bool {
		return (n.BitLen()-1)*int(twice.Int64()) < power.BitLen() && new(big.Int).Exp(n, twice, nil).Cmp(power) == 0
	}
	return isPower(base.Num(), result.Num()) && isPower(base.Denom(), result.Denom())
}
