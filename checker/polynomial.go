package checker

import "slices"

// A Linear is a constant plus multiples of monomials. A monomial is any number that is neither a Sum nor a numeral.
type Linear struct {
	Constant Number
	Terms    []Multiple // in the order of their hashes
}

// A Multiple is one term of a Linear.
type Multiple struct {
	Factor   Number
	Monomial *Term
}

// maxMonomials keeps a product of long sums from filling the memory.
const maxMonomials = 10_000

// LinearOf reads a term as a number.
func (tb *Table) LinearOf(t *Term) Linear {
	if n, ok := t.Number(); ok {
		return Linear{Constant: n}
	}
	if t.head.Form != Sum {
		return Linear{Terms: []Multiple{{Int(1), tb.number(t)}}}
	}
	tb.spend(len(t.args))
	l := Linear{Constant: t.args[0].literal.number, Terms: make([]Multiple, 0, len(t.args)/2)}
	for i := 1; i < len(t.args); i += 2 {
		l.Terms = append(l.Terms, Multiple{t.args[i].literal.number, t.args[i+1]})
	}
	return l
}

// number returns t where it is a number.
func (tb *Table) number(t *Term) *Term { return tb.Cast(LiteralType(Rationals), t) }

// Plus returns l + factor * other.
func (l Linear) Plus(factor Number, other Linear) Linear {
	all := Linear{l.Constant, append(make([]Multiple, 0, len(l.Terms)+len(other.Terms)), l.Terms...)}
	all.gather(factor, other)
	slices.SortStableFunc(all.Terms, func(a, b Multiple) int { return byHash(a.Monomial, b.Monomial) })
	sum := Linear{all.Constant, all.Terms[:0]}
	for _, m := range all.Terms {
		if last := len(sum.Terms) - 1; last >= 0 && sum.Terms[last].Monomial == m.Monomial {
			m.Factor = m.Factor.Add(sum.Terms[last].Factor)
			sum.Terms = sum.Terms[:last]
		}
		if m.Factor.Sign() != 0 {
			sum.Terms = append(sum.Terms, m)
		}
	}
	return sum
}

// gather adds factor * other to l, but leaves it to Plus to put like terms together.
func (l *Linear) gather(factor Number, other Linear) {
	l.Constant = l.Constant.Add(other.Constant.Mul(factor))
	for _, m := range other.Terms {
		l.Terms = append(l.Terms, Multiple{m.Factor.Mul(factor), m.Monomial})
	}
}

func (l Linear) times(factor Number) Linear { return Linear{}.Plus(factor, l) }

// IsIntegral reports whether all but the constant of l surely comes to an integer.
func (l Linear) IsIntegral() bool {
	return every(l.Terms, func(m Multiple) bool { return m.Factor.IsInt() && m.Monomial.IsOnly(Integers) })
}

// SumOf returns the term of a linear form.
func (tb *Table) SumOf(l Linear) *Term {
	l = l.times(Int(1))
	if len(l.Terms) == 0 {
		return tb.Numeral(l.Constant)
	}
	args := append(make([]*Term, 0, 1+2*len(l.Terms)), tb.Numeral(l.Constant))
	for _, m := range l.Terms {
		plain := m.Monomial.head.Form != Sum && m.Monomial.head.Form != Literal
		require(plain && m.Monomial.IsOnly(Rationals), "a sum has a part that is no monomial")
		args = append(args, tb.Numeral(m.Factor), m.Monomial)
	}
	if len(l.Terms) == 1 && l.Constant.Sign() == 0 && l.Terms[0].Factor == Int(1) {
		return args[2]
	}
	return tb.intern(Head{Form: Sum}, args...)
}

// Add returns a sum.
func (tb *Table) Add(terms ...*Term) *Term {
	var sum Linear
	for _, t := range terms {
		sum.gather(Int(1), tb.LinearOf(t))
	}
	return tb.SumOf(sum)
}

// Sub returns a - b.
func (tb *Table) Sub(a, b *Term) *Term { return tb.SumOf(tb.LinearOf(a).Plus(Int(-1), tb.LinearOf(b))) }

// Scale returns factor * t.
func (tb *Table) Scale(factor Number, t *Term) *Term { return tb.SumOf(tb.LinearOf(t).times(factor)) }

// Mul returns a product, multiplied out.
func (tb *Table) Mul(terms ...*Term) *Term {
	product := Linear{Constant: Int(1)}
	for _, t := range terms {
		l := tb.LinearOf(t)
		require(len(product.Terms)*len(l.Terms) <= maxMonomials, "a product is too large")
		var crossed Linear
		for _, a := range product.Terms {
			for _, b := range l.Terms {
				factors := slices.Concat(a.Monomial.Factors(), b.Monomial.Factors())
				slices.SortFunc(factors, byHash)
				monomial := tb.intern(Head{Form: Product}, factors...)
				crossed.Terms = append(crossed.Terms, Multiple{a.Factor.Mul(b.Factor), monomial})
			}
		}
		product = crossed.Plus(product.Constant, l).Plus(l.Constant, Linear{Terms: product.Terms})
	}
	return tb.SumOf(product)
}

// Factors returns the factors of a monomial.
func (t *Term) Factors() []*Term {
	if t.head.Form == Product {
		return t.args
	}
	return []*Term{t}
}

// AtLeast says that a >= b.
func (tb *Table) AtLeast(a, b *Term) *Term {
	return tb.NonNegative(tb.LinearOf(a).Plus(Int(-1), tb.LinearOf(b)))
}

// Less says that a < b.
func (tb *Table) Less(a, b *Term) *Term { return tb.Not(tb.AtLeast(a, b)) }

// NonNegative says that l >= 0. The factors are made coprime integers, and among integers the constant is rounded
// and the first factor is positive, so that the same bound is always the same atom.
func (tb *Table) NonNegative(l Linear) *Term {
	if low, ok := tb.lowerBound(l); ok && low.Sign() >= 0 {
		return tb.True
	}
	if high, ok := tb.lowerBound(l.times(Int(-1))); ok && high.Sign() > 0 {
		return tb.False
	}
	var unit Number
	for _, m := range l.Terms {
		unit = unit.GCD(m.Factor)
	}
	l = l.times(Int(1).Div(unit))
	if l.IsIntegral() {
		l.Constant = l.Constant.Floor()
		if l.Terms[0].Factor.Sign() < 0 {
			opposite := Linear{Constant: Int(-1)}.Plus(Int(-1), l)
			return tb.Not(tb.intern(Head{Form: NonNegative}, tb.SumOf(opposite)))
		}
	}
	return tb.intern(Head{Form: NonNegative}, tb.SumOf(l))
}

// LeastOf returns a number that no member of some classes is below, if there is one.
func LeastOf(classes Literals) (Number, bool) {
	if classes == PositiveIntegers {
		return Int(1), true
	}
	return Number{}, classes&negatives == 0
}

const positives, negatives = PositiveIntegers | PositiveFractions, NegativeIntegers | NegativeFractions

// Mirror returns the classes of the negations of some numbers.
func Mirror(classes Literals) Literals {
	return classes&Zero | classes&positives<<1 | classes&negatives>>1
}

// lowerBound returns what the types of its monomials keep l from falling below.
func (tb *Table) lowerBound(l Linear) (Number, bool) {
	low := l.Constant
	for _, m := range l.Terms {
		classes := tb.Only(m.Monomial.typ)
		if m.Factor.Sign() < 0 {
			classes = Mirror(classes)
		}
		least, ok := LeastOf(classes)
		if !ok {
			return low, false
		}
		low = low.Add(least.Mul(m.Factor.Abs()))
	}
	return low, true
}

// numberClasses returns the classes that a Sum, Product or Floor can be in.
func (tb *Table) numberClasses(t *Term) Literals {
	classes := Rationals
	keep := func(holds bool, kept Literals) {
		if holds {
			classes &= kept
		}
	}
	allAre := func(kept Literals) bool { return areOnly(kept, t.args...) }
	keep(t.head.Form == Floor || allAre(Integers), Integers)
	if t.head.Form != Sum {
		keep(allAre(positives|Zero), positives|Zero)
		keep(t.head.Form == Product && allAre(positives), positives)
		return classes
	}
	l := tb.LinearOf(t)
	low, bounded := tb.lowerBound(l)
	keep(bounded && low.Sign() >= 0, positives|Zero)
	keep(bounded && (low.Sign() > 0 || allAre(positives|Zero) && t.args[2].IsOnly(positives)), positives)
	high, bounded := tb.lowerBound(l.times(Int(-1)))
	keep(bounded && high.Sign() >= 0, negatives|Zero)
	keep(bounded && high.Sign() > 0, negatives)
	return classes
}

// arithmetic builds a term of an arithmetic form from any arguments.
func (tb *Table) arithmetic(form Form, args []*Term) *Term {
	switch form {
	case Sum:
		var sum Linear
		for i := 1; i < len(args); i += 2 {
			factor, ok := args[i].Number()
			require(ok, "a coefficient is no numeral")
			sum.gather(factor, tb.LinearOf(args[i+1]))
		}
		return tb.SumOf(sum.Plus(Int(1), tb.LinearOf(args[0])))
	case Product:
		return tb.Mul(args...)
	case NonNegative:
		return tb.NonNegative(tb.LinearOf(args[0]))
	}
	return tb.Floor(args[0])
}

// Floor rounds a number down.
func (tb *Table) Floor(t *Term) *Term {
	l := tb.LinearOf(t)
	if l.IsIntegral() {
		l.Constant = l.Constant.Floor()
		return tb.SumOf(l)
	}
	return tb.intern(Head{Form: Floor}, tb.number(t))
}
