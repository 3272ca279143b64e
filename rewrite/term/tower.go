package term

import (
	"cmp"
	"math/big"
	"slices"
)

// A tower is the payload of f^n(x) for an iter f. The term's one operand is x, which f does not head.
type tower struct {
	base [1]*Term
	height
}

// A height is a natural number that is a word where it can be.
type height struct {
	word int64
	huge *big.Int
}

func heightOf(n *big.Int) height {
	if n.IsInt64() {
		return height{word: n.Int64()}
	}
	return height{huge: n}
}

func (h height) big() *big.Int {
	if h.huge != nil {
		return h.huge
	}
	return big.NewInt(h.word)
}

func (h height) plus(k height) height {
	if sum := h.word + k.word; h.huge == nil && k.huge == nil && sum >= 0 {
		return height{word: sum}
	}
	return heightOf(new(big.Int).Add(h.big(), k.big()))
}

// minus takes a k that is at most h.
func (h height) minus(k height) height {
	if h.huge == nil {
		return height{word: h.word - k.word}
	}
	return heightOf(new(big.Int).Sub(h.huge, k.big()))
}

func (h height) compare(k height) int {
	if h.huge == nil && k.huge == nil {
		return cmp.Compare(h.word, k.word)
	}
	return h.big().Cmp(k.big())
}

func (t *Term) tower() *tower { return (*tower)(t.data) }

// power is Power for a term whose top operator is iter.
func (t *Term) power() (height, *Term) {
	if t.flags&iterated != 0 {
		return t.tower().height, t.tower().base[0]
	}
	zero := t.symbol.Signature.Int(0)
	if n, ok := t.Int64(); ok {
		return height{word: n}, zero
	}
	n, _ := t.Int()
	return heightOf(n), zero
}

// towerArgs returns the one argument of a tower.
func (t *Term) towerArgs() []*Term {
	if w := t.tower(); w.word != 1 {
		return []*Term{t.symbol.facts().iterate(w.minus(height{word: 1}), w.base[0])}
	}
	return t.stored()
}

// Iterate returns f^n(t), for an iter f and a natural n, which it keeps.
func Iterate(f *Symbol, n *big.Int, t *Term) *Term { return f.facts().iterate(heightOf(n), t) }

func (f *facts) iterate(n height, arg *Term) *Term {
	if n == (height{}) {
		return arg
	}
	total, base := n, arg
	if arg.symbol == f.symbol {
		total, base = arg.power()
		total = total.plus(n)
	}
	if base.IsLiteral() && base.Is(Zero) && f.symbol.Special == Successor {
		if total.huge == nil {
			return f.symbol.Signature.Int(total.word)
		}
		return f.symbol.Signature.BigInt(total.huge)
	}
	t := carrier[tower]()
	*t.tower() = tower{[1]*Term{base}, total}
	t.symbol, t.rank, t.size, t.flags = f.symbol, f.rank, 1, iterated|arg.flags&open
	if t.digest, t.sort = base.Hash()+uint64(total.word), f.iteratedSort(n, arg.sort); total.huge != nil {
		t.digest += hashBig(total.huge)
	}
	return t
}

// iteratedSort applies the symbol n times to a sort. The sorts on the way soon run in a cycle.
func (f *facts) iteratedSort(n height, s uint16) uint16 {
	path := make([]uint16, 0, 8)
	for ; !slices.Contains(path, s); s = f.resultOn(s) {
		if n == (height{word: int64(len(path))}) {
			return s
		}
		path = append(path, s)
	}
	lead := slices.Index(path, s)
	if lead == len(path)-1 {
		return s
	}
	turns := new(big.Int).Sub(n.big(), big.NewInt(int64(lead)))
	return path[lead+int(turns.Mod(turns, big.NewInt(int64(len(path)-lead))).Int64())]
}

// Power reads t as f^n(base), where f is its top operator and does not head base. A positive
// numeral is a power of s_ on 0. Where f is not iter, n is 0 and base is t. Callers must not change n.
func (t *Term) Power() (n *big.Int, base *Term) {
	if t.flags&iterated == 0 && (!t.IsLiteral() || !t.Is(Successor)) {
		return new(big.Int), t
	}
	h, base := t.power()
	return h.big(), base
}

// Strip returns the x for which t is f^n(x), or nil. The top operator f of t must be iter.
func (t *Term) Strip(n *big.Int) *Term { return t.strip(heightOf(n)) }

// StripWord is Strip for an n that fits a word.
func (t *Term) StripWord(n int64) *Term { return t.strip(height{word: n}) }

func (t *Term) strip(taken height) *Term {
	if m, ok := t.Int64(); ok && taken.huge == nil && m >= taken.word {
		return t.symbol.Signature.Int(m - taken.word)
	}
	h, base := t.power()
	if h.compare(taken) < 0 {
		return nil
	}
	return t.symbol.facts().iterate(h.minus(taken), base)
}
