package markov

import (
	"encoding/binary"
	"math/big"
	"math/bits"
)

const (
	maxRemembered     = 8 << 20 // words of memory
	longestRemembered = 1024    // bits of a denominator; longer numbers seldom come twice
)

// Numbers does exact arithmetic and remembers its results, since the parts of a large chain repeat
// the same sums. Its arguments and results must never be changed. The zero Numbers is ready to use.
type Numbers struct {
	values  map[string]*big.Rat
	results map[operation]*big.Rat
	size    int // in words
	key     []byte
	scratch [4]big.Int
}

type operation struct{ sum, x, y *big.Rat }

// Intern returns the remembered number that is written as x is, which becomes x if there is none.
func (n *Numbers) Intern(x *big.Rat) *big.Rat {
	if n.values == nil || n.size > maxRemembered {
		n.values, n.results, n.size = map[string]*big.Rat{}, map[operation]*big.Rat{}, 0
	}
	num, denom := x.Num().Bits(), x.Denom().Bits()
	n.key = binary.AppendVarint(n.key[:0], int64(x.Sign()*len(num)))
	for _, digits := range [][]big.Word{num, denom} {
		for _, word := range digits {
			n.key = binary.LittleEndian.AppendUint64(n.key, uint64(word))
		}
	}
	n.size += 8
	if known := n.values[string(n.key)]; known != nil {
		return known
	}
	n.values[string(n.key)], n.size = x, n.size+24+2*(len(num)+len(denom))
	return x
}

// AddProduct returns sum + x*y, which need not be in lowest terms.
//
// The gcd of a long numerator and denominator costs far more than all the rest. So it is taken only
// when the denominator outgrows the size class of the arguments, which is enough to stop swelling.
func (n *Numbers) AddProduct(sum, x, y *big.Rat) *big.Rat {
	if x.Sign() == 0 || y.Sign() == 0 {
		return sum
	}
	op := operation{sum, x, y}
	if z := n.results[op]; z != nil {
		return z
	}
	num, denom, common, rest := &n.scratch[0], &n.scratch[1], &n.scratch[2], &n.scratch[3]
	num.Mul(x.Num(), y.Num())
	denom.Mul(x.Denom(), y.Denom())
	if denom.Cmp(sum.Denom()) == 0 {
		num.Add(num, sum.Num())
	} else if sum.Sign() != 0 {
		common.GCD(nil, nil, denom, sum.Denom())
		rest.Quo(sum.Denom(), common)
		common.Quo(denom, common)
		num.Add(num.Mul(num, rest), common.Mul(common, sum.Num()))
		denom.Mul(denom, rest)
	}
	z := Fraction(num, denom)
	if size := sizeClass(z); size == 0 || size > max(sizeClass(sum), sizeClass(x), sizeClass(y)) {
		z = lowestTerms(z)
	}
	if z.Denom().BitLen() <= longestRemembered {
		z = n.Intern(z)
		n.results[op] = z
	}
	return z
}

// sizeClass is 0 for a short denominator, and rises each time that its length grows by a half or a third.
func sizeClass(q *big.Rat) int {
	blocks := uint(q.Denom().BitLen() / 128)
	length := bits.Len(blocks)
	return 2*length + int(blocks<<2>>length&1)
}

// Fraction returns num/denom as it is written. The denominator must be positive.
func Fraction(num, denom *big.Int) *big.Rat {
	q := new(big.Rat).SetInt(num)
	q.Denom().Set(denom)
	return q
}

// RaiseToMultiple sets z to the least common multiple of z and n.
func RaiseToMultiple(z, n *big.Int) {
	missing := new(big.Int).GCD(nil, nil, z, n)
	z.Mul(z, missing.Quo(n, missing))
}

// Times sets z to q*n, where n is a multiple of q's denominator, and returns it.
func Times(z *big.Int, q *big.Rat, n *big.Int) *big.Int { return z.Mul(z.Quo(n, q.Denom()), q.Num()) }

func lowestTerms(q *big.Rat) *big.Rat { return new(big.Rat).SetFrac(q.Num(), q.Denom()) }

// ExpectedTries returns 1/(1-p), the expected number of tries where each repeats with chance p < 1.
func (n *Numbers) ExpectedTries(p *big.Rat) *big.Rat {
	op := operation{x: p}
	z := n.results[op]
	if z == nil {
		z = n.Intern(new(big.Rat).SetFrac(p.Denom(), new(big.Int).Sub(p.Denom(), p.Num())))
		n.results[op] = z
	}
	return z
}
