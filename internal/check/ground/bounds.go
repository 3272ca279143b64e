package ground

import (
	"math/big"
	"slices"

	"reprove/rewrite/term"
)

// A comparison is of two numbers in a literal.
type comparison struct {
	left, right *term.Term
	signs       signs // that left - right can have where the literal holds
}

type signs struct{ negative, zero, positive bool }

var anySign = signs{true, true, true}

func (s signs) opposite() signs { return signs{!s.negative, !s.zero, !s.positive} }

// signsOf returns the signs of a - b for which a built-in test on a and b is true.
func signsOf(t *term.Term) (_ signs, ok bool) {
	switch {
	case t.Is("number _<_"):
		return signs{negative: true}, true
	case t.Is("number _<=_"):
		return signs{negative: true, zero: true}, true
	case t.Is("number _>_"):
		return signs{positive: true}, true
	case t.Is("number _>=_"):
		return signs{positive: true, zero: true}, true
	case t.Is(term.Equality):
		return signs{zero: true}, true
	case t.Is(term.Unequal):
		return signs{negative: true, positive: true}, true
	}
	return signs{}, false
}

func (w *World) comparisonsOf(f term.Fragment, negated bool) (found []comparison) {
	zero := w.Module.Special(term.Zero)
	if zero == nil {
		return nil
	}
	if f.Left.Kind() == zero.Range {
		found = append(found, comparison{f.Left, f.Right, signs{negated, !negated, negated}})
	}
	visit := func(t *term.Term) bool {
		holds, ok := signsOf(t)
		if !ok || t.IsGround() || t.Args()[0].Kind() != zero.Range {
			return false
		}
		c := comparison{t.Args()[0], t.Args()[1], anySign}
		if w.failsWith(f, negated, term.Subst{{Var: t, Value: w.Module.Bool(false)}}) {
			c.signs = holds
		} else if w.failsWith(f, negated, term.Subst{{Var: t, Value: w.Module.Bool(true)}}) {
			c.signs = holds.opposite()
		}
		found = append(found, c)
		return false
	}
	f.Left.Any(visit)
	f.Right.Any(visit)
	return found
}

// A line is slope * v + offset.
type line struct{ slope, offset *big.Rat }

func (a line) plus(b line) line {
	return line{new(big.Rat).Add(a.slope, b.slope), new(big.Rat).Add(a.offset, b.offset)}
}

func (a line) times(q *big.Rat) line {
	return line{new(big.Rat).Mul(a.slope, q), new(big.Rat).Mul(a.offset, q)}
}

func constant(q *big.Rat) line { return line{new(big.Rat), q} }

// line returns t as a function of v, if that is linear and s has the values of its other variables.
func (e *evaluation) line(t, v *term.Term, s term.Subst) (_ line, ok bool) {
	switch {
	case term.Equal(t, v):
		return line{big.NewRat(1, 1), new(big.Rat)}, true
	case Binds(s, t.AppendVars(nil)):
		if value := e.reduce(t, s); value != nil {
			q, ok := value.Rat()
			return constant(q), ok
		}
		return line{}, false
	case !slices.ContainsFunc([]term.Special{term.Successor, term.Minus, "number _+_", "number _-_", "number _*_"},
		t.Is):
		return line{}, false
	}
	var parts []line
	for _, operand := range t.Operands() {
		part, ok := e.line(operand, v, s)
		if !ok {
			return line{}, false
		}
		parts = append(parts, part)
	}
	return combine(t, parts)
}

func combine(t *term.Term, parts []line) (whole line, ok bool) {
	minusOne := big.NewRat(-1, 1)
	switch {
	case t.Is(term.Successor):
		n, base := t.Power()
		return parts[0].plus(constant(new(big.Rat).SetInt(n))), !base.Sort().IsKind() && !t.Sort().IsKind()
	case t.Is(term.Minus):
		return parts[0].times(minusOne), true
	case t.Is("number _-_"):
		return parts[0].plus(parts[1].times(minusOne)), true
	}
	whole = parts[0]
	for _, part := range parts[1:] {
		switch {
		case t.Is("number _+_"):
			whole = whole.plus(part)
		case part.slope.Sign() == 0:
			whole = whole.times(part.offset)
		case whole.slope.Sign() == 0:
			whole = part.times(whole.offset)
		default:
			return line{}, false
		}
	}
	return whole, true
}

// root returns the value of v at which the sides of a comparison are equal, and the signs that v less
// that value can have. It is nil unless the comparison is linear in v.
func (e *evaluation) root(c comparison, v *term.Term, s term.Subst) (*big.Rat, signs) {
	if !c.left.Contains(v) && !c.right.Contains(v) || e.helpersUseConstants && !Binds(s, e.constants) {
		return nil, anySign
	}
	left, leftOK := e.line(c.left, v, s)
	right, rightOK := e.line(c.right, v, s)
	if !leftOK || !rightOK || left.slope.Cmp(right.slope) == 0 {
		return nil, anySign
	}
	gap := left.plus(right.times(big.NewRat(-1, 1)))
	if gap.slope.Sign() < 0 {
		c.signs.negative, c.signs.positive = c.signs.positive, c.signs.negative
	}
	root := new(big.Rat).Quo(gap.offset, gap.slope)
	return root.Neg(root), c.signs
}

func floor(q *big.Rat) *big.Int { return new(big.Int).Div(q.Num(), q.Denom()) }

// interval returns the least and the greatest integer that v can be. Either may be nil.
func (e *evaluation) interval(v *term.Term, literals []*literal, s term.Subst) (low, high *big.Int) {
	if minus := e.Module.Int(-1); minus == nil || !minus.Sort().Leq(v.Sort()) {
		low = new(big.Int)
	}
	for _, l := range literals {
		for _, c := range l.comparisons {
			if c.signs == anySign {
				continue
			}
			root, signs := e.root(c, v, s)
			if root == nil {
				continue
			}
			above, below := new(big.Int).Add(floor(root), big.NewInt(1)), floor(root)
			if root.IsInt() && signs.zero {
				above = below
			} else if root.IsInt() {
				below.Sub(below, big.NewInt(1))
			}
			if !signs.negative && (low == nil || above.Cmp(low) > 0) {
				low = above
			}
			if !signs.positive && (high == nil || below.Cmp(high) < 0) {
				high = below
			}
		}
	}
	return low, high
}

// between returns the integers that v can be, or nil where they are not seen to be few.
func (e *evaluation) between(v *term.Term, literals []*literal, s term.Subst) []*term.Term {
	low, high := e.interval(v, literals, s)
	if low == nil || high == nil || new(big.Int).Sub(high, low).Cmp(big.NewInt(MaxChoices)) > 0 {
		return nil
	}
	values := []*term.Term{}
	for n := low; n.Cmp(high) <= 0; n = new(big.Int).Add(n, big.NewInt(1)) {
		if value := e.Module.BigInt(n); value != nil && value.Sort().Leq(v.Sort()) {
			values = append(values, value)
		}
	}
	return values
}

// thresholds returns the numbers at and beside which a comparison changes its answer as v grows.
func (e *evaluation) thresholds(v *term.Term, literals []*literal, s term.Subst) (numbers []*term.Term) {
	var last *big.Rat
	for _, l := range literals {
		for _, c := range l.comparisons {
			root, _ := e.root(c, v, s)
			if root == nil {
				continue
			}
			numbers = append(numbers, Around(e.Module, root)...)
			if last != nil {
				middle := new(big.Rat).Add(last, root)
				numbers = append(numbers, e.Module.Rat(middle.Mul(middle, big.NewRat(1, 2))))
			}
			last = root
		}
		for _, g := range l.goals {
			numbers = append(numbers, e.thresholds(v, g.literals, s)...)
		}
	}
	return slices.DeleteFunc(numbers, func(t *term.Term) bool { return t == nil || !t.Sort().Leq(v.Sort()) })
}

// Around returns q and the integers on either side of it, as far as the module has such numbers.
func Around(m *term.Module, q *big.Rat) (near []*term.Term) {
	one, below := big.NewInt(1), floor(q)
	for _, t := range []*term.Term{m.Rat(q), m.BigInt(below), m.BigInt(new(big.Int).Add(below, one)),
		m.BigInt(new(big.Int).Sub(below, one))} {
		if t != nil && term.Index(near, t) < 0 {
			near = append(near, t)
		}
	}
	return near
}

// isInteger reports whether a sort is a predefined one of whole numbers.
func (w *World) isInteger(sort *term.Sort) bool {
	is, known := w.integers[sort]
	if !known {
		is = !slices.ContainsFunc(w.Module.Constructors(sort), func(f *term.Symbol) bool {
			return f.Special != term.Zero && f.Special != term.Successor && f.Special != term.Minus
		}) && slices.Contains(w.Module.BuiltInSorts(), sort)
		w.integers[sort] = is
	}
	return is
}
