package logic

import (
	"math/big"

	"reprove/rewrite/term"
)

// A Sum is a constant plus multiples of integer terms. Its atoms are in the order of
// term.Compare, none has the factor 0, and it never changes.
type Sum struct {
	Constant *big.Int
	Terms    []Monomial
}

// A Monomial is a multiple of a term that is no sum.
type Monomial struct {
	Factor *big.Int
	Atom   *term.Term
}

// Constant returns n as a Sum.
func Constant(n int64) *Sum { return &Sum{Constant: big.NewInt(n)} }

// Atom returns t as a Sum.
func Atom(t *term.Term) *Sum {
	return &Sum{Constant: new(big.Int), Terms: []Monomial{{big.NewInt(1), t}}}
}

// Plus returns s + t.
func (s *Sum) Plus(t *Sum) *Sum {
	total := &Sum{Constant: new(big.Int).Add(s.Constant, t.Constant)}
	a, b := s.Terms, t.Terms
	for len(a) > 0 && len(b) > 0 {
		switch order := term.Compare(a[0].Atom, b[0].Atom); {
		case order < 0:
			total.Terms, a = append(total.Terms, a[0]), a[1:]
		case order > 0:
			total.Terms, b = append(total.Terms, b[0]), b[1:]
		default:
			if factor := new(big.Int).Add(a[0].Factor, b[0].Factor); factor.Sign() != 0 {
				total.Terms = append(total.Terms, Monomial{factor, a[0].Atom})
			}
			a, b = a[1:], b[1:]
		}
	}
	total.Terms = append(append(total.Terms, a...), b...)
	return total
}

// Times returns k times s.
func (s *Sum) Times(k *big.Int) *Sum {
	if k.Sign() == 0 {
		return Constant(0)
	}
	return s.each(func(n *big.Int) *big.Int { return new(big.Int).Mul(n, k) })
}

// Neg returns -s.
func (s *Sum) Neg() *Sum { return s.each(func(n *big.Int) *big.Int { return new(big.Int).Neg(n) }) }

// Below returns -s - 1, which is at least 0 exactly when s is not.
func (s *Sum) Below() *Sum { return s.Neg().Plus(Constant(-1)) }

// Reduced divides s by the greatest common divisor of its factors. It rounds the constant down,
// so the result is at least 0 exactly when s is, and reports whether nothing was lost.
func (s *Sum) Reduced() (reduced *Sum, exact bool) {
	divisor := new(big.Int)
	for _, m := range s.Terms {
		if m.Factor.BitLen() == 1 {
			return s, true
		}
		divisor.GCD(nil, nil, divisor, m.Factor)
	}
	if divisor.Sign() == 0 {
		return s, true
	}
	return s.each(func(n *big.Int) *big.Int { return new(big.Int).Div(n, divisor) }),
		new(big.Int).Mod(s.Constant, divisor).Sign() == 0
}

// Parts returns two sums with nothing negative in them, of which s is the difference.
func (s *Sum) Parts() (plus, minus *Sum) {
	plus, minus = Constant(0), Constant(0)
	if s.Constant.Sign() > 0 {
		plus.Constant = s.Constant
	} else {
		minus.Constant.Neg(s.Constant)
	}
	for _, m := range s.Terms {
		if m.Factor.Sign() > 0 {
			plus.Terms = append(plus.Terms, m)
		} else {
			minus.Terms = append(minus.Terms, Monomial{new(big.Int).Neg(m.Factor), m.Atom})
		}
	}
	return plus, minus
}

// Direction returns 1 if s and t differ only by a constant, -1 if s and -t do, and otherwise 0.
func (s *Sum) Direction(t *Sum) int {
	if len(s.Terms) != len(t.Terms) || len(s.Terms) == 0 {
		return 0
	}
	direction := s.Terms[0].Factor.Sign() * t.Terms[0].Factor.Sign()
	for i, m := range s.Terms {
		n := t.Terms[i]
		if !term.Equal(m.Atom, n.Atom) || m.Factor.CmpAbs(n.Factor) != 0 || m.Factor.Sign()*n.Factor.Sign() != direction {
			return 0
		}
	}
	return direction
}

func (s *Sum) each(change func(*big.Int) *big.Int) *Sum {
	image := &Sum{Constant: change(s.Constant), Terms: make([]Monomial, len(s.Terms))}
	for i, m := range s.Terms {
		image.Terms[i] = Monomial{change(m.Factor), m.Atom}
	}
	return image
}
