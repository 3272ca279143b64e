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

func (e *evaluator) value(t *term.Term) presburger.Term { return e.evaluate(t, strict) }

// evaluate returns what t reduces to: a number as itself, a Bool as 1 or 0, and any other constant by its number.
func (e *evaluator) evaluate(t *term.Term, r reading) presburger.Term {
	if t.IsGround() {
		return e.encode(e.reduce(t), r)
	}
	if t.IsVar() {
		if !isFresh(t) {
			refuse("the variable %s has no value", show(t))
		} else if !e.isScalar(t) {
			refuse("a state or an agent is used as a plain value")
		}
		return e.scalars[t.Name()]
	}
	switch args := t.Args(); t.Symbol().Special {
	case "":
		return e.call(t, r)
	case term.Count, term.Sum:
		return e.tally(t)
	case term.Branch:
		return e.branch(e.truth(args[0], strict), args[1], args[2], r)
	case term.Equality:
		return presburger.Indicator(e.equal(args[0], args[1]))
	case term.Unequal:
		return presburger.Indicator(presburger.Not(e.equal(args[0], args[1])))
	case term.SortTest:
		return presburger.Indicator(e.hasSort(args[0], t.Symbol().Tested))
	case term.Not, term.And, term.Or, term.Xor, term.Implies:
		return presburger.Indicator(e.connect(t, r))
	}
	return e.arithmetic(t)
}

func (e *evaluator) truth(t *term.Term, r reading) presburger.Formula {
	return presburger.Positive(e.evaluate(t, r))
}

func (s *space) isNumeric(kind *term.Kind) bool {
	zero := s.module.Special(term.Zero)
	return zero != nil && zero.Range == kind
}

func (e *evaluator) encode(normal *term.Term, r reading) presburger.Term {
	if n, ok := normal.Int(); ok && normal.Kind() != e.module.Bool(true).Kind() {
		return presburger.Big(n)
	}
	switch {
	case e.isNumeric(normal.Kind()):
		refuse("%s is not a whole number", show(normal))
	case normal.Is(term.True), normal.Is(term.False), r == lenient:
		return presburger.Indicator(presburger.Bool(normal.Is(term.True)))
	case normal.Kind() == e.module.Bool(true).Kind():
		refuse("%s is neither true nor false", show(normal))
	case normal.Sort().IsKind() || normal.Kind() == e.join.Range && len(normal.Elements(e.join)) != 1:
		refuse("%s is not a plain value", show(normal))
	}
	return presburger.Int(e.constants.add(normal))
}

func (e *evaluator) branch(cond presburger.Formula, then, otherwise *term.Term, r reading) presburger.Term {
	var a, b presburger.Term
	if !cond.IsFalse() {
		e.under(cond, func() { a = e.evaluate(then, r) })
	}
	if !cond.IsTrue() {
		e.under(presburger.Not(cond), func() { b = e.evaluate(otherwise, r) })
	}
	return presburger.If(cond, a, b)
}

func (e *evaluator) connect(t *term.Term, r reading) presburger.Formula {
	if !e.world.IsConjunction(t) {
		r = strict // stuck arguments can make it true, as in `P or not P`
	}
	f := e.truth(t.Args()[0], r)
	for _, arg := range t.Args()[1:] {
		switch g := e.truth(arg, r); t.Symbol().Special {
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
func (e *evaluator) arithmetic(t *term.Term) presburger.Term {
	if t.Is(term.Successor) {
		n, base := t.Power()
		return presburger.Sum(e.natural(e.value(base), t), presburger.Big(n))
	}
	name, ok := strings.CutPrefix(string(t.Symbol().Special), "number ")
	if !ok && !t.Is(term.Minus) {
		refuse("%s is not linear arithmetic", show(t))
	}
	a := e.value(t.Args()[0])
	switch {
	case t.Is(term.Minus):
		return a.Negated()
	case name == "abs":
		return presburger.Max(a, a.Negated())
	case len(t.Args()) == 1:
		refuse("%s is not linear arithmetic", show(t))
	}
	for _, arg := range t.Args()[1:] {
		a = e.binary(name, a, e.value(arg), t)
	}
	return a
}

func (e *evaluator) binary(name string, a, b presburger.Term, t *term.Term) presburger.Term {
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
		return presburger.Max(e.natural(a, t).Minus(e.natural(b, t)), b.Minus(a))
	case name == "max":
		return presburger.Max(a, b)
	case name == "min":
		return presburger.Max(a.Negated(), b.Negated()).Negated()
	case name == "_quo_" && bFixed && y.Sign() > 0:
		return e.truncating(presburger.Term.Div, a, y)
	case name == "_rem_" && bFixed && y.Sign() > 0:
		return e.truncating(presburger.Term.Mod, a, y)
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
func (e *evaluator) isNatural(a presburger.Term) presburger.Formula {
	return presburger.Or(presburger.Bool(e.module.Special(term.Minus) == nil), presburger.AtMost(presburger.Int(0), a))
}

func (e *evaluator) natural(a presburger.Term, in *term.Term) presburger.Term {
	if !e.proves(e.isNatural(a)) {
		refuse("%s has no value where its argument is negative", show(in))
	}
	return a
}

// truncating divides as Maude does, toward 0.
func (e *evaluator) truncating(
	divide func(presburger.Term, *big.Int) presburger.Term, a presburger.Term, m *big.Int,
) presburger.Term {
	return presburger.If(e.isNatural(a), divide(a, m), divide(a.Negated(), m).Negated())
}
