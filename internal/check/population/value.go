package population

import (
	"math/big"
	"strings"

	"reprove/internal/check/presburger"
	"reprove/rewrite/term"
)

// A reading says what to make of a term that may stay stuck.
type reading bool

const (
	strict  reading = false // refuse it
	lenient reading = true  // take it for false, where it matters only whether a Bool comes to true
)

func (c *census) value(t *term.Term) presburger.Term { return c.evaluate(t, strict) }

// evaluate returns what t reduces to: a number as itself, a Bool as 1 or 0, and any other constant by its number.
func (c *census) evaluate(t *term.Term, r reading) presburger.Term {
	if t.IsGround() {
		return c.encode(c.reduce(t), r)
	}
	if t.IsVar() {
		if !isFresh(t) {
			refuse("the variable %s has no value", show(t))
		} else if !c.isScalar(t) {
			refuse("a state or an agent is used as a plain value")
		}
		return c.scalars[t.Name()]
	}
	switch args := t.Args(); t.Symbol().Special {
	case "":
		return c.call(t, r)
	case term.Count, term.Sum:
		return c.tally(t)
	case term.Branch:
		return c.branch(c.truth(args[0], strict), args[1], args[2], r)
	case term.Equality:
		return presburger.Indicator(c.equal(args[0], args[1]))
	case term.Unequal:
		return presburger.Indicator(presburger.Not(c.equal(args[0], args[1])))
	case term.SortTest:
		return presburger.Indicator(c.hasSort(args[0], t.Symbol().Tested))
	case term.Not, term.And, term.Or, term.Xor, term.Implies:
		return presburger.Indicator(c.connect(t, r))
	}
	return c.arithmetic(t)
}

func (c *census) truth(t *term.Term, r reading) presburger.Formula {
	return presburger.Positive(c.evaluate(t, r))
}

func (s *space) isNumeric(kind *term.Kind) bool {
	zero := s.module.Special(term.Zero)
	return zero != nil && zero.Range == kind
}

func (c *census) encode(normal *term.Term, r reading) presburger.Term {
	if n, ok := normal.Int(); ok && normal.Kind() != c.module.Bool(true).Kind() {
		return presburger.Big(n)
	}
	switch {
	case c.isNumeric(normal.Kind()):
		refuse("%s is not a whole number", show(normal))
	case normal.Is(term.True), normal.Is(term.False), r == lenient:
		return presburger.Indicator(presburger.Bool(normal.Is(term.True)))
	case normal.Kind() == c.module.Bool(true).Kind():
		refuse("%s is neither true nor false", show(normal))
	case normal.Sort().IsKind() || normal.Kind() == c.join.Range && len(normal.Elements(c.join)) != 1:
		refuse("%s is not a plain value", show(normal))
	}
	return presburger.Int(c.constants.add(normal))
}

func (c *census) branch(cond presburger.Formula, then, otherwise *term.Term, r reading) presburger.Term {
	var a, b presburger.Term
	if !cond.IsFalse() {
		c.under(cond, func() { a = c.evaluate(then, r) })
	}
	if !cond.IsTrue() {
		c.under(presburger.Not(cond), func() { b = c.evaluate(otherwise, r) })
	}
	return presburger.If(cond, a, b)
}

func (c *census) connect(t *term.Term, r reading) presburger.Formula {
	if !c.world.IsConjunction(t) {
		r = strict // stuck arguments can make it true, as in `P or not P`
	}
	f := c.truth(t.Args()[0], r)
	for _, arg := range t.Args()[1:] {
		switch g := c.truth(arg, r); t.Symbol().Special {
		case term.And:
			f = presburger.And(f, g)
		case term.Or:
			f = presburger.Or(f, g)
		case term.Xor:
			f = presburger.Xor(f, g)
		case term.Implies:
			f = presburger.Or(presburger.Not(f), g)
		}
	}
	if t.Is(term.Not) {
		return presburger.Not(f)
	}
	return f
}

// arithmetic evaluates a built-in operation that is linear, and defined on its arguments.
func (c *census) arithmetic(t *term.Term) presburger.Term {
	if t.Is(term.Successor) {
		n, base := t.Power()
		return presburger.Sum(c.natural(c.value(base), t), presburger.Big(n))
	}
	name, ok := strings.CutPrefix(string(t.Symbol().Special), "number ")
	if !ok && !t.Is(term.Minus) {
		refuse("%s is not linear arithmetic", show(t))
	}
	a := c.value(t.Args()[0])
	switch {
	case t.Is(term.Minus):
		return a.Negated()
	case name == "abs":
		return presburger.Max(a, a.Negated())
	case len(t.Args()) == 1:
		refuse("%s is not linear arithmetic", show(t))
	}
	for _, arg := range t.Args()[1:] {
		a = c.binary(name, a, c.value(arg), t)
	}
	return a
}

func (c *census) binary(name string, a, b presburger.Term, t *term.Term) presburger.Term {
	x, aFixed := a.Constant()
	y, bFixed := b.Constant()
	switch {
	case name == "_+_":
		return presburger.Sum(a, b)
	case name == "_-_":
		return a.Minus(b)
	case name == "_*_" && aFixed:
		return b.Times(x)
	case name == "_*_" && bFixed:
		return a.Times(y)
	case name == "sd":
		return presburger.Max(c.natural(a, t).Minus(c.natural(b, t)), b.Minus(a))
	case name == "max":
		return presburger.Max(a, b)
	case name == "min":
		return presburger.Max(a.Negated(), b.Negated()).Negated()
	case name == "_quo_" && bFixed && y.Sign() > 0:
		return c.truncating(presburger.Term.Div, a, y)
	case name == "_rem_" && bFixed && y.Sign() > 0:
		return c.truncating(presburger.Term.Mod, a, y)
	case name == "_divides_" && aFixed && x.Sign() > 0:
		return presburger.Indicator(presburger.Congruent(b, presburger.Int(0), x))
	case name == "_<_":
		return presburger.Indicator(presburger.Less(a, b))
	case name == "_<=_":
		return presburger.Indicator(presburger.AtMost(a, b))
	case name == "_>_":
		return presburger.Indicator(presburger.Less(b, a))
	case name == "_>=_":
		return presburger.Indicator(presburger.AtMost(b, a))
	}
	refuse("%s is not linear arithmetic: a factor must be fixed, and a divisor fixed and positive", show(t))
	return a
}

// isNatural says that a number is not negative.
func (c *census) isNatural(a presburger.Term) presburger.Formula {
	return presburger.Or(presburger.Bool(c.module.Special(term.Minus) == nil), presburger.AtMost(presburger.Int(0), a))
}

func (c *census) natural(a presburger.Term, in *term.Term) presburger.Term {
	if !c.proves(c.isNatural(a)) {
		refuse("%s has no value where its argument is negative", show(in))
	}
	return a
}

// truncating divides as Maude does, toward 0.
func (c *census) truncating(divide func(presburger.Term, *big.Int) presburger.Term, a presburger.Term, m *big.Int) presburger.Term {
	return presburger.If(c.isNatural(a), divide(a, m), divide(a.Negated(), m).Negated())
}
