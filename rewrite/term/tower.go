package term

import (
	"math/big"
	"slices"
)

// A tower is the payload of f^n(x) for an iter f. The term's one operand is x, which f does not head.
type tower struct {
	base   [1]*Term
	below  [1]*Term // f^(n-1)(x) in a low tower, so that Args gives the same term each time
	symbol *Symbol
	height big.Int
}

const lowTower = 8

var one = big.NewInt(1) // never changed

func (t *Term) tower() *tower { return (*tower)(t.data) }

func (w *tower) args() []*Term {
	if w.below[0] != nil {
		return w.below[:]
	}
	return []*Term{Iterate(w.symbol, new(big.Int).Sub(&w.height, one), w.base[0])}
}

// Iterate returns f^n(t), for an iter f and a natural n.
func Iterate(f *Symbol, n *big.Int, t *Term) *Term {
	if n.Sign() == 0 {
		return t
	}
	if m, ok := t.Int64(); ok && f.Special == Successor && m >= 0 && n.IsInt64() && m+n.Int64() > 0 {
		return f.Signature.Int(m + n.Int64())
	}
	if m, ok := t.Int(); ok && f.Special == Successor && m.Sign() >= 0 {
		return f.Signature.BigInt(new(big.Int).Add(m, n))
	}
	return f.facts().iterate(n, t)
}

func (f *facts) iterate(n *big.Int, arg *Term) *Term {
	t := carrier[tower]()
	w := t.tower()
	w.base[0], w.symbol = arg, f.symbol
	if w.height.Set(n); arg.symbol == f.symbol {
		w.base = arg.tower().base
		w.height.Add(n, &arg.tower().height)
	}
	if w.height.IsInt64() && w.height.Int64() <= lowTower {
		if w.below[0] = arg; n.Int64() > 1 {
			w.below[0] = f.iterate(big.NewInt(n.Int64()-1), arg)
		}
	}
	t.symbol, t.rank, t.size, t.flags = f.symbol, f.rank, 1, iterated|arg.flags&open
	t.digest, t.sort = w.base[0].Hash()+hashBig(&w.height), f.iteratedSort(n, arg.sort)
	return t
}

// iteratedSort applies the symbol n times to a sort. The sorts on the way soon run in a cycle.
func (f *facts) iteratedSort(n *big.Int, s uint16) uint16 {
	path := make([]uint16, 0, 8)
	for ; !slices.Contains(path, s); s = f.resultOn(s) {
		if n.IsInt64() && n.Int64() == int64(len(path)) {
			return s
		}
		path = append(path, s)
	}
	lead := slices.Index(path, s)
	if lead == len(path)-1 {
		return s
	}
	turns := new(big.Int).Sub(n, big.NewInt(int64(lead)))
	return path[lead+int(turns.Mod(turns, big.NewInt(int64(len(path)-lead))).Int64())]
}

// Power reads t as f^n(base), where f is its top operator and does not head base. A positive
// numeral is a power of s_ on 0. Where f is not iter, n is 0 and base is t. Callers must not change n.
func (t *Term) Power() (n *big.Int, base *Term) {
	switch {
	case t.flags&iterated != 0:
		return &t.tower().height, t.tower().base[0]
	case t.IsLiteral() && t.Is(Successor):
		n, _ = t.Int()
		return n, t.symbol.Signature.Int(0)
	}
	return new(big.Int), t
}

// Strip returns the x for which t is f^n(x), or nil. The top operator f of t must be iter.
func (t *Term) Strip(n *big.Int) *Term {
	if t.flags&small != 0 && n.IsInt64() {
		if left := int64(t.digest) - n.Int64(); left >= 0 {
			return t.symbol.Signature.Int(left)
		}
		return nil
	}
	height, base := t.Power()
	if height.Cmp(n) < 0 {
		return nil
	}
	return Iterate(t.symbol, new(big.Int).Sub(height, n), base)
}
