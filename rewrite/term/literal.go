package term

import (
	"math"
	"math/big"
)

// Bool returns true or false.
func (sig *Signature) Bool(b bool) *Term {
	if b {
		return App(sig.Special(True))
	}
	return App(sig.Special(False))
}

// Int returns an integer literal, or nil where the module has no such number.
func (sig *Signature) Int(n int64) *Term { return sig.BigInt(big.NewInt(n)) }

// BigInt is Int for a number of any size. It keeps n.
func (sig *Signature) BigInt(n *big.Int) *Term {
	f := sig.Special(Zero)
	if f == nil || n.Sign() < 0 && sig.Special(Minus) == nil {
		return nil
	}
	sort := f.ResultSort()
	if n.Sign() != 0 {
		f = sig.Special(Successor)
		sort = f.ResultSort(sort)
	}
	if n.Sign() < 0 {
		f = sig.Special(Minus)
		sort = f.ResultSort(sort)
	}
	return &Term{symbol: f, sort: sort, value: n, hash: mix(2, uint64(n.Int64()))}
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
	return &Term{symbol: f, sort: f.ResultSort(num.sort, denom.sort), value: q, hash: mix(num.hash, denom.hash)}
}

// Float returns a float literal, or nil where the module has none.
func (sig *Signature) Float(x float64) *Term {
	return literal(sig.Special(Floats), !math.IsInf(x, 0), x+0, math.Float64bits(x+0))
}

// Text returns a String literal, or nil where the module has none.
func (sig *Signature) Text(s string) *Term {
	return literal(sig.Special(Strings), len(s) == 1, s, hashText(s))
}

// Qid returns the literal 'name, or nil where the module has none.
func (sig *Signature) Qid(name string) *Term {
	return literal(sig.Special(Qids), true, name, hashText(name))
}

// literal takes the least of f's declared sorts where narrow is set, and otherwise the greatest.
func literal(f *Symbol, narrow bool, value any, hash uint64) *Term {
	if f == nil {
		return nil
	}
	sort := f.Decls[0].Result
	for _, d := range f.Decls {
		if d.Result.Leq(sort) == narrow {
			sort = d.Result
		}
	}
	return &Term{symbol: f, sort: sort, value: value, hash: mix(uint64(f.Index), hash)}
}

// numeral returns the literal that f applied to args spells, or nil.
func numeral(f *Symbol, args []*Term) *Term {
	switch f.Special {
	case Zero:
		return f.Signature.Int(0)
	case Successor:
		if n, ok := args[0].Int(); ok && n.Sign() >= 0 {
			return f.Signature.BigInt(new(big.Int).Add(n, big.NewInt(1)))
		}
	case Minus:
		if n, ok := args[0].Int(); ok && n.Sign() > 0 {
			return f.Signature.BigInt(new(big.Int).Neg(n))
		}
	case Division:
		n, isInt := args[0].Int()
		if d, ok := args[1].Int(); ok && isInt && d.Cmp(big.NewInt(1)) > 0 {
			if q := new(big.Rat).SetFrac(n, d); q.Denom().Cmp(d) == 0 {
				return f.Signature.Rat(q)
			}
		}
	}
	return nil
}

// IsLiteral reports whether t is a number, a float, a string or a quoted identifier.
func (t *Term) IsLiteral() bool { return t.symbol != nil && t.value != nil }

// Int returns the value of an integer literal. Callers must not change it.
func (t *Term) Int() (*big.Int, bool) {
	n, ok := t.value.(*big.Int)
	return n, ok
}

// Int64 returns the value of an integer literal that fits a word.
func (t *Term) Int64() (int64, bool) {
	if n, ok := t.Int(); ok && n.IsInt64() {
		return n.Int64(), true
	}
	return 0, false
}

// Rat returns the value of an integer or rational literal. Callers must not change it.
func (t *Term) Rat() (*big.Rat, bool) {
	if n, ok := t.Int(); ok {
		return new(big.Rat).SetInt(n), true
	}
	q, ok := t.value.(*big.Rat)
	return q, ok
}

// Float returns the value of a float literal.
func (t *Term) Float() (float64, bool) {
	x, ok := t.value.(float64)
	return x, ok
}

// Text returns the characters of a String, or of a Qid without its quote.
func (t *Term) Text() (string, bool) {
	s, ok := t.value.(string)
	return s, ok && t.symbol != nil
}
