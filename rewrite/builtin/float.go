package builtin

import (
	"cmp"
	"math"

	"reprove/rewrite/term"
)

func float(name string) Func {
	if op := unaryFloat(name); op != nil {
		return func(f *term.Symbol, args []*term.Term) *term.Term {
			if x, ok := args[0].Float(); ok {
				return unlessNaN(f, op(x))
			}
			return nil
		}
	}
	if op := binaryFloat(name); op != nil {
		return func(f *term.Symbol, args []*term.Term) *term.Term {
			if x, y, ok := floats(args[0], args[1]); ok {
				return unlessNaN(f, op(x, y))
			}
			return nil
		}
	}
	return comparison(name, func(a, b *term.Term) (int, bool) {
		x, y, ok := floats(a, b)
		return cmp.Compare(x, y), ok
	})
}

func floats(a, b *term.Term) (x, y float64, ok bool) {
	if x, ok = a.Float(); ok {
		y, ok = b.Float()
	}
	return x, y, ok
}

func unlessNaN(f *term.Symbol, x float64) *term.Term {
	if math.IsNaN(x) {
		return nil
	}
	return f.Signature.Float(x)
}

func unaryFloat(name string) func(float64) float64 {
	switch name {
	case "-_":
		return func(x float64) float64 { return -x }
	case "abs":
		return math.Abs
	case "floor":
		return math.Floor
	case "ceiling":
		return math.Ceil
	case "sqrt":
		return math.Sqrt
	case "exp":
		return math.Exp
	case "log":
		return math.Log
	case "sin":
		return math.Sin
	case "cos":
		return math.Cos
	case "tan":
		return math.Tan
	case "asin":
		return math.Asin
	case "acos":
		return math.Acos
	case "atan":
		return math.Atan
	}
	return nil
}

func binaryFloat(name string) func(x, y float64) float64 {
	switch name {
	case "_+_":
		return func(x, y float64) float64 { return x + y }
	case "_-_":
		return func(x, y float64) float64 { return x - y }
	case "_*_":
		return func(x, y float64) float64 { return x * y }
	case "_/_":
		return floatQuotient
	case "_rem_":
		return math.Mod
	case "_^_":
		return floatPower
	case "min":
		return math.Min
	case "max":
		return math.Max
	case "atan2":
		return math.Atan2
	}
	return nil
}

func floatQuotient(x, y float64) float64 {
	if y == 0 {
		return math.NaN()
	}
	return x / y
}

// floatPower is NaN also where IEEE 754 would pick an infinity of either sign, or 1 for (-1)^∞.
func floatPower(x, y float64) float64 {
	z := math.Pow(x, y)
	signless := math.IsInf(y, 0) || y != math.Trunc(y)
	if x == 0 && y < 0 || x < 0 && signless && z != 0 {
		return math.NaN()
	}
	return z
}
