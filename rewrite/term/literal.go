package term

import (
	"math"
	"math/big"
)

// literals holds a signature's common values, worked out on first use.
type literals struct {
	truth              [2]*Term
	naturals           []Term // the first few, or none where the module has no numbers
	positive, negative *Term  // a numeral of each sign to copy, or nil
}

const sharedNaturals = 256

func (sig *Signature) literals() *literals {
	if known := sig.known.Load(); known != nil {
		return known
	}
	return sig.learn()
}

func (sig *Signature) learn() *literals {
	known := &literals{}
	for i, name := range []Special{False, True} {
		if f := sig.Special(name); f != nil {
			known.truth[i] = App(f)
		}
	}
	numeral := func(name Special, on *Term) *Term {
		if sig.Special(name) == nil {
			return nil
		}
		f := sig.Special(name).facts()
		return &Term{symbol: f.symbol, rank: f.rank, sort: f.resultOn(on.sort)}
	}
	if f := sig.Special(Zero); f != nil && sig.Special(Successor) != nil {
		known.positive = numeral(Successor, App(f))
		known.negative = numeral(Minus, known.positive)
		known.naturals = make([]Term, sharedNaturals)
		known.naturals[0] = App(f).withValue(0)
		for n := 1; n < sharedNaturals; n++ {
			known.naturals[n] = known.positive.withValue(int64(n))
		}
	}
	sig.known.Store(known)
	return known
}

func (t *Term) withValue(n int64) Term {
	return Term{symbol: t.symbol, rank: t.rank, sort: t.sort, flags: literal | small, digest: uint64(n)}
}

// signed returns a numeral of the given sign, or nil.
func (known *literals) signed(negative bool) *Term {
	if negative {
		return known.negative
	}
	return known.positive
}

// Bool returns true or false.
func (sig *Signature) Bool(b bool) *Term {
	if b {
		return sig.literals().truth[1]
	}
	return sig.literals().truth[0]
}

// Int returns an integer literal, or nil where the module has no such number.
func (sig *Signature) Int(n int64) *Term {
	known := sig.literals()
	if uint64(n) < uint64(len(known.naturals)) {
		return &known.naturals[n]
	}
	like := known.signed(n < 0)
	if like == nil {
		return nil
	}
	return new(like.withValue(n))
}

// BigInt is Int for a number of any size. It keeps n.
func (sig *Signature) BigInt(n *big.Int) *Term {
	if n.IsInt64() {
		return sig.Int(n.Int64())
	}
	like := sig.literals().signed(n.Sign() < 0)
	if like == nil {
		return nil
	}
	return boxed(like.symbol, like.sort, n, hashBig(n))
}

// Rat returns a rational literal, which may be an integer, or nil where the module has no such number.
func (sig *Signature) Rat(q *big.Rat) *Term {
	num, f := sig.BigInt(q.Num()), sig.Special(Division)
	if q.IsInt() {
		return num
	}
	if f == nil {
		return nil
	}
	denom := sig.BigInt(q.Denom())
	return boxed(f, f.facts().resultOn(num.sort, denom.sort), q, num.Hash()*radix+denom.Hash())
}

// Float returns a float literal, or nil where the module has none.
func (sig *Signature) Float(x float64) *Term {
	return declared(sig.Special(Floats), !math.IsInf(x, 0), x+0, math.Float64bits(x+0))
}

// declared takes the least of f's declared sorts where narrow is set, and otherwise the greatest.
func declared(f *Symbol, narrow bool, value any, digest uint64) *Term {
	if f == nil {
		return nil
	}
	sort := f.Decls[0].Result
	for _, d := range f.Decls {
		if d.Result.Leq(sort) == narrow {
			sort = d.Result
		}
	}
	return boxed(f, uint16(sort.Index), value, digest)
}

func boxed(f *Symbol, sort uint16, value any, digest uint64) *Term {
	t := carrier[any]()
	*(*any)(t.data) = value
	t.symbol, t.rank, t.sort, t.flags, t.digest = f, f.facts().rank, sort, literal, digest
	return t
}

// value returns the payload of a literal that is not a small integer, or nil.
func (t *Term) value() any {
	if t.flags&(literal|small) != literal {
		return nil
	}
	return *(*any)(t.data)
}

// hashBig looks only at the two ends of n, so that it takes constant time.
func hashBig(n *big.Int) uint64 {
	words := n.Bits()
	return (uint64(words[0])*radix+uint64(words[len(words)-1]))*radix + uint64(len(words))
}

// fraction returns the literal that x / y spells, or nil. It leaves two huge numbers to the built-in
// division, since nothing could interrupt their gcd here.
func fraction(sig *Signature, x, y *Term) *Term {
	if x.Weight()*y.Weight() > 1<<26 {
		return nil
	}
	n, isInt := x.Int()
	if d, ok := y.Int(); ok && isInt && d.Cmp(big.NewInt(1)) > 0 {
		if q := new(big.Rat).SetFrac(n, d); q.Denom().Cmp(d) == 0 {
			return sig.Rat(q)
		}
	}
	return nil
}

// Spelling is Operands, but takes a numeral apart too: -2 is -_ on 2, 1/2 is _/_ on 1 and 2, and
// 2 is a power of s_ on 0.
func (t *Term) Spelling() []*Term {
	if !t.IsLiteral() {
		return t.Operands()
	}
	sig := t.symbol.Signature
	switch t.symbol.Special {
	case Successor:
		return []*Term{sig.Int(0)}
	case Minus:
		n, _ := t.Int()
		return []*Term{sig.BigInt(new(big.Int).Neg(n))}
	case Division:
		q, _ := t.Rat()
		return []*Term{sig.BigInt(q.Num()), sig.BigInt(q.Denom())}
	}
	return nil
}

// IsLiteral reports whether t is a number, a float, a string or a quoted identifier.
func (t *Term) IsLiteral() bool { return t.flags&literal != 0 }

// Int returns the value of an integer literal. Callers must not change it.
func (t *Term) Int() (*big.Int, bool) {
	if n, ok := t.Int64(); ok {
		return big.NewInt(n), true
	}
	n, ok := t.value().(*big.Int)
	return n, ok
}

// Int64 returns the value of an integer literal that fits a word.
func (t *Term) Int64() (int64, bool) {
	if t.flags&small == 0 {
		return 0, false
	}
	return int64(t.digest), true
}

// Rat returns the value of an integer or rational literal. Callers must not change it.
func (t *Term) Rat() (*big.Rat, bool) {
	if n, ok := t.Int(); ok {
		return new(big.Rat).SetInt(n), true
	}
	q, ok := t.value().(*big.Rat)
	return q, ok
}

// Float returns the value of a float literal.
func (t *Term) Float() (float64, bool) {
	x, ok := t.value().(float64)
	return x, ok
}

// Weight returns about how many words t takes, without what its operands take.
func (t *Term) Weight() int {
	switch value := t.value().(type) {
	case string:
		return len(value) / 8
	case window:
		return len(value.text()) / 8
	case *big.Int:
		return len(value.Bits())
	case *big.Rat:
		return len(value.Num().Bits()) + len(value.Denom().Bits())
	}
	return t.Len()
}
