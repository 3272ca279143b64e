package checker

import (
	"cmp"
	"math/big"
	"strings"
)

// A Number is an exact rational. The zero Number is 0.
type Number struct {
	// A fraction whose parts are below smallLimit is kept in words, so that no product of two parts overflows.
	num   int32
	extra int32 // the denominator less 1
	large *big.Rat
}

const smallLimit = 1<<31 - 1

// maxBits bounds a numerator and a denominator, at about 20,000 digits.
const maxBits = 1 << 16

// Int returns an integer.
func Int(n int) Number { return fraction(int64(n), 1) }

// parseNumber reads a fraction. It takes no exponent, with which a short text could fill the memory.
func parseNumber(text string) Number {
	require(len(text) <= maxBits && strings.Trim(text, "-/0123456789") == "", "a numeral is too long, or misspelt")
	q, ok := new(big.Rat).SetString(text)
	require(ok, "a numeral is no fraction")
	return fromRat(q)
}

func fromRat(q *big.Rat) Number {
	bits := max(q.Num().BitLen(), q.Denom().BitLen())
	require(bits <= maxBits, "a number is too large")
	if bits <= 31 {
		return fraction(q.Num().Int64(), q.Denom().Int64())
	}
	return Number{large: q}
}

// fraction needs a positive denominator.
func fraction(num, den int64) Number {
	if den != 1 {
		a, b := max(num, -num), den
		for b != 0 {
			a, b = b, a%b
		}
		num, den = num/a, den/a
	}
	if num > smallLimit || num < -smallLimit || den > smallLimit {
		return Number{large: big.NewRat(num, den)}
	}
	return Number{num: int32(num), extra: int32(den - 1)}
}

func (a Number) parts() (num, den int64) { return int64(a.num), int64(a.extra) + 1 }

// Rat returns a as a value that must not be changed.
func (a Number) Rat() *big.Rat {
	if a.large != nil {
		return a.large
	}
	return big.NewRat(a.parts())
}

// Small returns a as an int, if it is a small integer.
func (a Number) Small() (int, bool) { return int(a.num), a.large == nil && a.extra == 0 }

// Add returns a + b.
func (a Number) Add(b Number) Number {
	if a.large != nil || b.large != nil {
		return fromRat(new(big.Rat).Add(a.Rat(), b.Rat()))
	}
	p, q := a.parts()
	r, s := b.parts()
	return fraction(p*s+r*q, q*s)
}

// Mul returns a * b.
func (a Number) Mul(b Number) Number {
	if a.large != nil || b.large != nil {
		return fromRat(new(big.Rat).Mul(a.Rat(), b.Rat()))
	}
	p, q := a.parts()
	r, s := b.parts()
	return fraction(p*r, q*s)
}

// Neg returns -a.
func (a Number) Neg() Number { return a.Mul(Number{num: -1}) }

// Sub returns a - b.
func (a Number) Sub(b Number) Number { return a.Add(b.Neg()) }

// Div returns a / b, for a b that is not 0.
func (a Number) Div(b Number) Number {
	if b.large != nil {
		return a.Mul(fromRat(new(big.Rat).Inv(b.large)))
	}
	num, den := b.parts()
	sign := int64(b.Sign())
	return a.Mul(fraction(sign*den, sign*num))
}

// Abs returns a without its sign.
func (a Number) Abs() Number { return a.Mul(Int(a.Sign())) }

// Sign returns -1, 0 or 1.
func (a Number) Sign() int {
	if a.large != nil {
		return a.large.Sign()
	}
	return cmp.Compare(a.num, 0)
}

// Cmp returns the sign of a - b.
func (a Number) Cmp(b Number) int {
	if a.large != nil || b.large != nil {
		return a.Rat().Cmp(b.Rat())
	}
	p, q := a.parts()
	r, s := b.parts()
	return cmp.Compare(p*s, r*q)
}

// IsInt reports whether a is an integer.
func (a Number) IsInt() bool {
	if a.large != nil {
		return a.large.IsInt()
	}
	return a.extra == 0
}

// Floor returns the greatest integer that is at most a.
func (a Number) Floor() Number {
	if a.IsInt() {
		return a
	}
	q := a.Rat()
	return fromInt(new(big.Int).Div(q.Num(), q.Denom()))
}

// GCD returns the greatest number of which both a and b are whole multiples.
func (a Number) GCD(b Number) Number {
	if b.Sign() == 0 {
		return a.Abs()
	}
	ratio := a.Div(b)
	if ratio.IsInt() {
		return b.Abs()
	}
	return b.Abs().Div(fromInt(ratio.Rat().Denom()))
}

func fromInt(n *big.Int) Number { return fromRat(new(big.Rat).SetInt(n)) }

func (a Number) String() string { return a.Rat().RatString() }

func (a Number) words() int {
	if a.large != nil {
		return (a.large.Num().BitLen() + a.large.Denom().BitLen()) / 64
	}
	return 0
}

func (a Number) hash() uint64 {
	if a.large != nil {
		return hashText(a.large.Num().Text(16) + "/" + a.large.Denom().Text(16))
	}
	return mix(uint64(a.num), uint64(a.extra))
}
