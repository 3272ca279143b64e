package builtin

import (
	"math/big"

	"reprove/rewrite/term"
)

// An arithmetic is a binary operation. Either form sets and returns z, or returns nil where
// it is undefined. The form on rationals may be missing.
type arithmetic struct {
	ints func(z, x, y *big.Int) *big.Int
	rats func(z, x, y *big.Rat) *big.Rat
}

func number(name string) Func {
	switch name {
	case "_^_":
		return orSymbolic(raise)
	case "_<<_":
		return shift
	case "modExp":
		return modExp
	case "random":
		return newRandom()
	}
	return orSymbolic(quadratic(plainNumber(name)))
}

func plainNumber(name string) plain {
	if op := binaryNumber(name); op.ints != nil || op.rats != nil {
		return op.fold
	}
	switch name {
	case "-_":
		return unaryNumber((*big.Int).Neg, (*big.Rat).Neg)
	case "abs":
		return unaryNumber((*big.Int).Abs, (*big.Rat).Abs)
	case "~_":
		return unaryNumber((*big.Int).Not, nil)
	case "trunc":
		return unaryNumber((*big.Int).Set, trunc)
	case "floor":
		return unaryNumber((*big.Int).Set, floor)
	case "ceiling":
		return unaryNumber((*big.Int).Set, func(z, x *big.Rat) *big.Rat { return z.Neg(floor(z, z.Neg(x))) })
	case "frac":
		return unaryNumber(nil, func(z, x *big.Rat) *big.Rat { return z.Sub(x, trunc(z, x)) })
	case "_divides_":
		return divides
	}
	return comparison(name, compareNumbers)
}

func binaryNumber(name string) arithmetic {
	switch name {
	case "_+_":
		return arithmetic{(*big.Int).Add, (*big.Rat).Add}
	case "_-_":
		return arithmetic{(*big.Int).Sub, (*big.Rat).Sub}
	case "_*_":
		return arithmetic{(*big.Int).Mul, (*big.Rat).Mul}
	case "_/_":
		return arithmetic{nil, byNonZero((*big.Rat).Quo)}
	case "_quo_":
		return arithmetic{byNonZero((*big.Int).Quo), byNonZero(quo)}
	case "_rem_":
		return arithmetic{byNonZero((*big.Int).Rem), byNonZero(overCommonDenominator((*big.Int).Rem))}
	case "sd":
		return arithmetic{distance, nil}
	case "gcd":
		return arithmetic{gcd, overCommonDenominator(gcd)}
	case "lcm":
		return arithmetic{lcm, overCommonDenominator(lcm)}
	case "min":
		return arithmetic{extreme[*big.Int](-1), extreme[*big.Rat](-1)}
	case "max":
		return arithmetic{extreme[*big.Int](+1), extreme[*big.Rat](+1)}
	case "_xor_":
		return arithmetic{(*big.Int).Xor, nil}
	case "_&_":
		return arithmetic{(*big.Int).And, nil}
	case "_|_":
		return arithmetic{(*big.Int).Or, nil}
	case "_>>_":
		return arithmetic{shiftRight, nil}
	}
	return arithmetic{}
}

// fold combines the numbers among args. Only an assoc operator has more than two arguments.
func (op arithmetic) fold(f *term.Symbol, args []*term.Term) *term.Term {
	var total *term.Term
	var others []*term.Term
	for _, arg := range args {
		switch {
		case !isInteger(arg) && (op.rats == nil || !isFraction(arg)):
			others = append(others, arg)
		case total == nil:
			total = arg
		default:
			if total = op.apply(f.Signature, total, arg); total == nil {
				return nil
			}
		}
	}
	switch {
	case len(args)-len(others) < 2:
		return nil
	case others == nil:
		return total
	}
	return term.App(f, append(others, total)...)
}

func (op arithmetic) apply(sig *term.Signature, a, b *term.Term) *term.Term {
	if op.ints != nil && isInteger(a) && isInteger(b) {
		x, _ := a.Int()
		y, _ := b.Int()
		if z := op.ints(new(big.Int), x, y); z != nil {
			return sig.BigInt(z)
		}
		return nil
	}
	x, _ := a.Rat()
	y, _ := b.Rat()
	if z := op.rats(new(big.Rat), x, y); z != nil {
		return sig.Rat(z)
	}
	return nil
}

func isInteger(t *term.Term) bool {
	return t.IsLiteral() && (t.Is(term.Successor) || t.Is(term.Zero) || t.Is(term.Minus))
}

func isFraction(t *term.Term) bool { return t.IsLiteral() && t.Is(term.Division) }

func unaryNumber(ints func(z, x *big.Int) *big.Int, rats func(z, x *big.Rat) *big.Rat) plain {
	return func(f *term.Symbol, args []*term.Term) *term.Term {
		if x, ok := args[0].Int(); ok && ints != nil {
			return f.Signature.BigInt(ints(new(big.Int), x))
		}
		if x, ok := args[0].Rat(); ok && rats != nil {
			return f.Signature.Rat(rats(new(big.Rat), x))
		}
		return nil
	}
}

func compareNumbers(a, b *term.Term) (int, bool) {
	if isInteger(a) && isInteger(b) {
		x, _ := a.Int()
		y, _ := b.Int()
		return x.Cmp(y), true
	}
	if x, ok := a.Rat(); ok {
		if y, ok := b.Rat(); ok {
			return x.Cmp(y), true
		}
	}
	return 0, false
}

func divides(f *term.Symbol, args []*term.Term) *term.Term {
	rest := binaryNumber("_rem_").fold(f, []*term.Term{args[1], args[0]})
	if rest == nil {
		return nil
	}
	return f.Signature.Bool(rest.Is(term.Zero))
}

// natural returns the value of a literal from 0 up, or nil.
func natural(t *term.Term) *big.Int {
	if n, ok := t.Int(); ok && n.Sign() >= 0 {
		return n
	}
	return nil
}

// clamp returns the smaller of a natural number and limit.
func clamp(n *big.Int, limit int) int {
	if n.IsInt64() && n.Int64() < int64(limit) {
		return int(n.Int64())
	}
	return limit
}

// smallNatural returns the value of a literal from 0 up, or limit if that is smaller.
func smallNatural(t *term.Term, limit int) (int, bool) {
	n := natural(t)
	if n == nil {
		return 0, false
	}
	return clamp(n, limit), true
}
