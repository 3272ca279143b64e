package symbolic

import (
	"math/big"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// The built-in operators on integers whose meaning the kernel knows.
const (
	plus     term.Special = "number _+_"
	minus    term.Special = "number _-_"
	times    term.Special = "number _*_"
	power    term.Special = "number _^_"
	quo      term.Special = "number _quo_"
	rem      term.Special = "number _rem_"
	distance term.Special = "number sd"
	least    term.Special = "number min"
	greatest term.Special = "number max"
	less     term.Special = "number _<_"
	atMost   term.Special = "number _<=_"
	greater  term.Special = "number _>_"
	atLeast  term.Special = "number _>=_"
)

func isComparison(t *term.Term) bool {
	return t.Is(less) || t.Is(atMost) || t.Is(greater) || t.Is(atLeast)
}

// isLinear reports whether t has an operator on top that sums can spell out.
func isLinear(t *term.Term) bool {
	return t.Is(term.Successor) || t.Is(plus) || t.Is(minus) || t.Is(times) || t.Is(term.Minus)
}

// numbers holds the widest sorts of each family, which are nil in a module without NAT.
type numbers struct{ positive, naturals, integers, rationals *term.Sort }

func numbersOf(m *term.Module) numbers {
	successor := m.Special(term.Successor)
	if successor == nil {
		return numbers{}
	}
	widest := func(start *term.Sort, origin string) *term.Sort {
		if f := m.Special(term.Minus); f != nil {
			for _, d := range f.Decls {
				if d.Origin == origin && start.Leq(d.Result) {
					start = d.Result
				}
			}
		}
		return start
	}
	d := successor.Decls[0]
	return numbers{d.Result, d.Args[0], widest(d.Args[0], "INT"), widest(widest(d.Args[0], "INT"), "RAT")}
}

// IsIntegerSort reports whether all values of a sort are integers.
func (n numbers) IsIntegerSort(sort *term.Sort) bool {
	return n.integers != nil && sort.Leq(n.integers)
}

// LowerBound returns the least value that its sort allows an integer term, or nil.
func (n numbers) LowerBound(t *term.Term) *big.Int {
	switch {
	case t.Sort().Leq(n.positive):
		return big.NewInt(1)
	case t.Sort().Leq(n.naturals):
		return new(big.Int)
	}
	return nil
}

// IsInteger reports whether t is surely an integer.
func (s *Simplifier) IsInteger(t *term.Term) bool {
	if s.integers == nil || t.Kind() != s.integers.Kind {
		return false
	}
	_, integer := s.classify(t)
	return integer
}

// classify reports whether t is surely a value, and whether it is surely an integer. Each
// answer needs both of the arguments', so asking apart would take time exponential in the nesting.
func (s *Simplifier) classify(t *term.Term) (value, integer bool) {
	divides := t.Is(quo) || t.Is(rem)
	if s.constructs(t) || !divides && !isLinear(t) && !isComparison(t) {
		value = s.IsValue(t)
		return value, value && s.IsIntegerSort(t.Sort())
	}
	values, integers := true, true
	for _, arg := range t.Args() {
		value, integer = s.classify(arg)
		values, integers = values && value, integers && integer
	}
	// Kind-level arithmetic, such as a division that is guarded by a fact, is still an integer.
	value = values && s.accepts(t.Symbol(), t.Args()) || integers && (!divides || s.equal(t.Args()[1], s.module.Int(0)) == logic.False)
	return value, value && (s.IsIntegerSort(t.Sort()) || integers && !isComparison(t))
}

// isRaised reports whether t is B ^ s N for an integer B and an unknown natural number N.
func (s *Simplifier) isRaised(t *term.Term) bool {
	return t.Is(power) && t.Args()[1].Is(term.Successor) && !t.Args()[1].IsLiteral() && all(t.Args(), s.IsInteger)
}

// Linear returns an integer term as a sum.
func (s *Simplifier) Linear(t *term.Term) *logic.Sum {
	if n, ok := t.Int(); ok {
		return &logic.Sum{Constant: n}
	}
	args := t.Args()
	switch {
	case t.Is(term.Successor):
		n, base := t.Power()
		return s.Linear(base).Plus(&logic.Sum{Constant: n})
	case !all(args, s.IsInteger):
	case t.Is(term.Minus):
		return s.Linear(args[0]).Neg()
	case t.Is(minus):
		return s.Linear(args[0]).Plus(s.Linear(args[1]).Neg())
	case t.Is(plus):
		total := logic.Constant(0)
		for _, arg := range args {
			total = total.Plus(s.Linear(arg))
		}
		return total
	case t.Is(times):
		for i, arg := range args {
			if n, ok := arg.Int(); ok {
				return s.Linear(term.App(t.Symbol(), without(args, i)...)).Times(n)
			}
		}
	}
	return logic.Atom(t)
}

// Spell returns the one term that stands for a sum. A natural number that is surely a few above
// another is written with s, so that equations such as f(s N) = ... match it.
func (th *Theory) Spell(sum *logic.Sum) *term.Term {
	if len(sum.Terms) == 0 {
		return th.module.BigInt(sum.Constant)
	}
	added, taken := sum.Parts()
	if len(taken.Terms) > 0 || taken.Constant.Sign() > 0 {
		if len(added.Terms) == 0 && added.Constant.Sign() == 0 {
			return term.App(th.module.Special(term.Minus), th.Spell(taken))
		}
		return term.App(th.module.Special(minus), th.Spell(added), th.Spell(taken))
	}
	var summands []*term.Term
	for _, m := range sum.Terms {
		if m.Factor.BitLen() == 1 {
			summands = append(summands, m.Atom)
		} else {
			summands = append(summands, term.App(th.module.Special(times), th.module.BigInt(m.Factor), m.Atom))
		}
	}
	switch t := term.App(th.module.Special(plus), summands...); {
	case sum.Constant.Sign() == 0:
		return t
	case sum.Constant.BitLen() <= 2 && t.Sort().Leq(th.naturals):
		return term.Iterate(th.module.Special(term.Successor), sum.Constant, t)
	default:
		return term.App(th.module.Special(plus), t, th.module.BigInt(sum.Constant))
	}
}

// bounds returns the range that sorts and single facts leave to a sum. Nil is no bound.
func (s *Simplifier) bounds(sum *logic.Sum) (low, high *big.Int) {
	if low = s.floor(sum); len(sum.Terms) == 0 {
		return low, low
	}
	if high = s.floor(sum.Neg()); high != nil {
		high.Neg(high)
	}
	for _, fact := range s.facts {
		if fact.Sum == nil || fact.Negated {
			continue
		}
		direction := sum.Direction(fact.Sum)
		if direction == 0 {
			continue
		}
		limit := new(big.Int).Mul(fact.Sum.Constant, big.NewInt(int64(direction)))
		limit.Sub(sum.Constant, limit)
		if (direction > 0 || fact.Form == logic.FormEqual) && (low == nil || limit.Cmp(low) > 0) {
			low = limit
		}
		if (direction < 0 || fact.Form == logic.FormEqual) && (high == nil || limit.Cmp(high) < 0) {
			high = limit
		}
	}
	return low, high
}

// floor returns the least value that the sorts of its atoms allow a sum, or nil.
func (th *Theory) floor(sum *logic.Sum) *big.Int {
	least := new(big.Int).Set(sum.Constant)
	for _, m := range sum.Terms {
		bound := th.LowerBound(m.Atom)
		if bound == nil || m.Factor.Sign() < 0 {
			return nil
		}
		least.Add(least, bound.Mul(bound, m.Factor))
	}
	return least
}

// nonNegative says that a sum is at least 0.
func (s *Simplifier) nonNegative(sum *logic.Sum) *logic.Formula {
	sum, _ = sum.Reduced()
	switch low, high := s.bounds(sum); {
	case low != nil && low.Sign() >= 0:
		return logic.True
	case high != nil && high.Sign() <= 0:
		return s.zero(sum)
	}
	return s.comparison(logic.FormAtMost, sum)
}

// zero says that a sum is 0.
func (s *Simplifier) zero(sum *logic.Sum) *logic.Formula {
	sum, exact := sum.Reduced()
	if len(sum.Terms) > 0 && sum.Terms[0].Factor.Sign() > 0 {
		sum = sum.Neg()
	}
	low, high := s.bounds(sum)
	switch least := s.floor(sum.Neg()); {
	case !exact || low != nil && low.Sign() > 0 || high != nil && high.Sign() < 0:
		return logic.False
	case low != nil && high != nil && low.Cmp(high) == 0:
		return logic.True
	case len(sum.Terms) > 1 && least != nil && least.Sign() == 0:
		var each []*logic.Formula
		for _, m := range sum.Terms {
			each = append(each, s.equal(m.Atom, s.module.BigInt(s.LowerBound(m.Atom))))
		}
		return logic.And(each...)
	case len(sum.Terms) == 1:
		atom, value := sum.Terms[0].Atom, s.module.BigInt(sum.Constant)
		if value == nil || s.areDisjoint(atom, value) {
			return logic.False
		}
		return s.known(&logic.Formula{Form: logic.FormEqual, Left: atom, Right: value, Sum: sum})
	}
	return s.known(s.comparison(logic.FormEqual, sum))
}

func (th *Theory) comparison(form logic.Form, sum *logic.Sum) *logic.Formula {
	right, left := sum.Parts()
	return &logic.Formula{Form: form, Left: th.Spell(left), Right: th.Spell(right), Sum: sum}
}

// compare says that one of the four comparisons of integers has the wanted outcome.
func (s *Simplifier) compare(t *term.Term, want bool) *logic.Formula {
	difference := s.Linear(t.Args()[1]).Plus(s.Linear(t.Args()[0]).Neg())
	if t.Is(greater) || t.Is(atLeast) {
		difference = difference.Neg()
	}
	if t.Is(less) || t.Is(greater) {
		difference = difference.Plus(logic.Constant(-1))
	}
	if !want {
		difference = difference.Below()
	}
	return s.nonNegative(difference)
}

// hasSign says that an integer is of a sort that its declarations define, which goes by its sign.
func (s *Simplifier) hasSign(t *term.Term, sort *term.Sort) *logic.Formula {
	sum := s.Linear(t)
	var conditions []*logic.Formula
	for sign := int64(-1); sign <= 1; sign++ {
		switch sample := s.module.Int(sign); {
		case sample == nil || sample.Sort().Leq(sort):
		case sign == 0:
			conditions = append(conditions, s.negate(s.zero(sum)))
		default:
			conditions = append(conditions, s.nonNegative(sum.Times(big.NewInt(-sign))))
		}
	}
	return logic.And(conditions...)
}

// unfoldByOrder returns the two cases of sd, min or max: the first argument is the lesser, or it is not.
func (s *Simplifier) unfoldByOrder(call *term.Term) []*logic.Formula {
	value := func(low, high *term.Term) *logic.Formula {
		switch {
		case call.Is(least):
			return logic.Equal(call, low)
		case call.Is(greatest):
			return logic.Equal(call, high)
		}
		return logic.Equal(term.App(s.module.Special(plus), call, low), high)
	}
	a, b := call.Args()[0], call.Args()[1]
	if len(call.Args()) > 2 {
		b = term.App(call.Symbol(), call.Args()[1:]...)
	}
	return []*logic.Formula{logic.And(logic.AtMost(a, b), value(a, b)), logic.And(logic.AtMost(a, b).Not(), value(b, a))}
}

func without[T any](items []T, i int) []T { return append(items[:i:i], items[i+1:]...) }
