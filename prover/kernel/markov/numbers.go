package markov

import (
	"encoding/binary"
	"math/big"
)

// maxRemembered bounds the memory of a Numbers, in words.
const maxRemembered = 16 << 20

// Numbers does exact arithmetic and remembers its results, since the parts of a large chain repeat
// the same sums. Its arguments and results must never be changed. The zero Numbers is ready to use.
type Numbers struct {
	values  map[string]*big.Rat
	results map[operation]*big.Rat
	words   int
	key     []byte
}

type operation struct {
	operator byte
	x, y     *big.Rat
}

// Intern returns the remembered number that equals x, which becomes x if there is none.
func (n *Numbers) Intern(x *big.Rat) *big.Rat {
	if n.values == nil || n.words > maxRemembered {
		n.values, n.results, n.words = map[string]*big.Rat{}, map[operation]*big.Rat{}, 0
	}
	num, denom := x.Num().Bits(), x.Denom().Bits()
	n.key = binary.AppendVarint(n.key[:0], int64(x.Sign()*len(num)))
	for _, words := range [][]big.Word{num, denom} {
		for _, word := range words {
			n.key = binary.LittleEndian.AppendUint64(n.key, uint64(word))
		}
	}
	n.words += 8
	if known := n.values[string(n.key)]; known != nil {
		return known
	}
	n.values[string(n.key)], n.words = x, n.words+24+2*(len(num)+len(denom))
	return x
}

func (n *Numbers) apply(op operation, compute func(z, x, y *big.Rat) *big.Rat) *big.Rat {
	z := n.results[op]
	if z == nil {
		z = n.Intern(compute(new(big.Rat), op.x, op.y))
		n.results[op] = z
	}
	return z
}

// AddProduct returns sum + x*y.
func (n *Numbers) AddProduct(sum, x, y *big.Rat) *big.Rat {
	if x.Sign() == 0 || y.Sign() == 0 {
		return sum
	}
	product := n.apply(operation{'*', x, y}, (*big.Rat).Mul)
	if sum.Sign() == 0 {
		return product
	}
	return n.apply(operation{'+', sum, product}, (*big.Rat).Add)
}

// Repeats returns 1/(1-p), the expected number of tries where each repeats with chance p < 1.
func (n *Numbers) Repeats(p *big.Rat) *big.Rat {
	return n.apply(operation{'r', p, nil}, func(z, p, _ *big.Rat) *big.Rat { return z.Inv(z.Sub(big.NewRat(1, 1), p)) })
}
