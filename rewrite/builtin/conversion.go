package builtin

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"reprove/rewrite/term"
)

const (
	decimal term.Special = "conversion decimal"

	maxBase     = 36
	exactDigits = 767  // the most significant digits that a float has
	maxDigits   = 1074 // that decFloat gives
)

func conversion(name string) Func {
	switch name {
	case "rat to float":
		return converting(ratToFloat)
	case "rat to string":
		return converting(ratToString)
	case "float to rat":
		return total(onFloat(func(sig *term.Signature, x float64, _ []*term.Term) *term.Term {
			if math.IsInf(x, 0) {
				return nil
			}
			return sig.Rat(new(big.Rat).SetFloat64(x))
		}))
	case "float to string":
		return total(onFloat(func(sig *term.Signature, x float64, _ []*term.Term) *term.Term {
			return sig.Text(term.FormatFloat(x))
		}))
	case "float to decimal":
		return total(onFloat(floatToDecimal))
	case "string to rat":
		return converting(onText(stringToRat))
	case "string to float":
		return total(onText(stringToFloat))
	}
	return nil
}

// onFloat makes a function of an operation on a float literal and further arguments.
func onFloat(op func(sig *term.Signature, x float64, more []*term.Term) *term.Term) plain {
	return func(f *term.Symbol, args []*term.Term) *term.Term {
		if x, ok := args[0].Float(); ok {
			return op(f.Signature, x, args[1:])
		}
		return nil
	}
}

// ratToFloat rounds toward zero, as Maude does.
func ratToFloat(f *term.Symbol, args []*term.Term) *term.Term {
	q, ok := args[0].Rat()
	if !ok {
		return nil
	}
	rounded := new(big.Float).SetPrec(53).SetMode(big.ToZero).SetRat(q)
	x, _ := rounded.Float64()
	if !math.IsInf(x, 0) && big.NewFloat(x).Cmp(rounded) == q.Sign() {
		x = math.Nextafter(x, 0) // the smallest floats have fewer bits, and Float64 rounds to the nearest
	}
	return f.Signature.Float(x)
}

func radix(t *term.Term) (int, bool) {
	base, _ := smallNatural(t, maxBase+1)
	return base, 2 <= base && base <= maxBase
}

func ratToString(f *term.Symbol, args []*term.Term) *term.Term {
	q, isRat := args[0].Rat()
	base, ok := radix(args[1])
	if !isRat || !ok {
		return nil
	}
	s := q.Num().Text(base)
	if !q.IsInt() {
		s += "/" + q.Denom().Text(base)
	}
	return f.Signature.Text(s)
}

func stringToRat(sig *term.Signature, s string, more []*term.Term) *term.Term {
	base, ok := radix(more[0])
	if !ok {
		return nil
	}
	unsigned, negative := strings.CutPrefix(s, "-")
	above, below, fraction := strings.Cut(unsigned, "/")
	if !fraction {
		below = "1"
	}
	num, denom := digitsOf(above, base), digitsOf(below, base)
	if num == nil || denom == nil || denom.Sign() == 0 {
		return nil
	}
	if negative {
		num.Neg(num)
	}
	return sig.Rat(new(big.Rat).SetFrac(num, denom))
}

// digitsOf reads digits with no sign, or returns nil.
func digitsOf(digits string, base int) *big.Int {
	if strings.TrimLeft(digits, "+-") != digits {
		return nil
	}
	n, _ := new(big.Int).SetString(digits, base)
	return n
}

func stringToFloat(sig *term.Signature, s string, _ []*term.Term) *term.Term {
	s, _, _ = strings.Cut(s, "\x00") // Maude reads it as a string of C
	if x, ok := term.ParseFloat(s); ok {
		return sig.Float(x)
	}
	return nil
}

func floatToDecimal(sig *term.Signature, x float64, more []*term.Term) *term.Term {
	wanted, ok := smallNatural(more[0], maxDigits)
	if !ok {
		return nil
	}
	digits, exponent := decimalDigits(math.Abs(x), wanted)
	sign := int64(big.NewFloat(x).Sign())
	return term.App(sig.Special(decimal), sig.Int(sign), sig.Text(digits), sig.Int(int64(exponent)))
}

// decimalDigits writes x as 0.digits times 10 to the exponent, exactly if wanted is 0.
func decimalDigits(x float64, wanted int) (digits string, exponent int) {
	switch {
	case x == 0:
		return strings.Repeat("0", wanted), 0
	case math.IsInf(x, 0):
		return "Infinity", 0
	case wanted == 0:
		digits, exponent = decimalDigits(x, exactDigits)
		return strings.TrimRight(digits, "0"), exponent
	}
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(x, 'e', wanted-1, 64), "e")
	exponent, _ = strconv.Atoi(power)
	return strings.Replace(mantissa, ".", "", 1), exponent + 1
}
