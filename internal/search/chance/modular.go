package chance

import (
	"math/big"
	"math/bits"
)

const prime = 1<<62 - 57

// residues is arithmetic modulo prime.
type residues struct {
	failed  bool // something was divided by 0, so the results mean nothing
	known   map[*big.Rat]uint64
	inverse map[uint64]uint64
	scratch big.Int
}

func newResidues() *residues {
	return &residues{known: map[*big.Rat]uint64{}, inverse: map[uint64]uint64{}}
}

func (*residues) AddProduct(sum, x, y uint64) uint64 {
	high, low := bits.Mul64(x, y)
	low, carry := bits.Add64(low, sum, 0)
	_, rest := bits.Div64(high+carry, low, prime)
	return rest
}

func (r *residues) ExpectedTries(p uint64) uint64 { return r.invert((prime + 1 - p) % prime) }

// invert raises x to the power prime - 2.
func (r *residues) invert(x uint64) uint64 {
	inverse, ok := r.inverse[x]
	if !ok {
		inverse = 1
		for exponent, square := uint64(prime-2), x; exponent > 0; exponent /= 2 {
			if exponent%2 == 1 {
				inverse = r.AddProduct(0, inverse, square)
			}
			square = r.AddProduct(0, square, square)
		}
		r.inverse[x], r.failed = inverse, r.failed || x == 0
	}
	return inverse
}

func (r *residues) ofInt(n *big.Int) uint64 {
	if n.IsInt64() {
		return uint64(n.Int64()%prime+prime) % prime
	}
	return r.scratch.Mod(n, big.NewInt(prime)).Uint64()
}

func (r *residues) ofRat(q *big.Rat) uint64 {
	residue, ok := r.known[q]
	if !ok {
		residue = r.AddProduct(0, r.ofInt(q.Num()), r.invert(r.ofInt(q.Denom())))
		r.known[q] = residue
	}
	return residue
}
