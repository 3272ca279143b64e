package obligation

import (
	"math/big"
	"slices"
	"strings"

	"reprove/rewrite/term"
)

// An arithmetic gathers linear facts about the values and sizes of terms. What it cannot read is
// an unknown, or no fact at all.
type arithmetic struct {
	*checker
	unknowns []unknown
	facts    []formula
	normal   []*term.Term // patterns, whose instances are normal forms as they stand
}

const maxUnknowns = 100 // past which an arithmetic stops listening, and refutes nothing

// An unknown is the value of a term, or its size, or how often it holds the counted constant.
type unknown struct {
	term    *term.Term
	isSize  bool
	counted *term.Symbol
}

// unknown returns the unknown for u. On first use, describe says what is known of it.
func (a *arithmetic) unknown(u unknown, describe func(x sum) formula) sum {
	i := slices.IndexFunc(a.unknowns, func(v unknown) bool {
		return v.isSize == u.isSize && v.counted == u.counted && term.Equal(v.term, u.term)
	})
	if i >= 0 {
		return append(make(sum, i+1), big.NewInt(1))
	}
	if len(a.unknowns) == maxUnknowns {
		return nil
	}
	a.unknowns = append(a.unknowns, u)
	x := append(make(sum, len(a.unknowns)), big.NewInt(1))
	a.know(describe(x))
	return x
}

func (a *arithmetic) know(fact formula) { a.facts = append(a.facts, fact) }

// refutes reports whether the facts rule out f.
func (a *arithmetic) refutes(f formula) bool {
	return len(a.unknowns) < maxUnknowns && contradictory(append(slices.Clip(a.facts), f)...)
}

// entails reports whether the facts make the integer s at least the integer t.
func (a *arithmetic) entails(s, t sum) bool { return a.refutes(atLeast(t, s.plus(constant(1)))) }

// given adds what a condition says.
func (a *arithmetic) given(cond term.Condition) {
	for _, fragment := range cond {
		switch fragment.Form {
		case term.Matches:
			a.normal = append(a.normal, fragment.Left)
			fallthrough
		case term.Equals:
			a.know(a.equality(fragment.Left, fragment.Right, true))
		default:
		}
	}
}

// builtin returns the Special of t, unless the user's equations may be what evaluates it.
func (a *arithmetic) builtin(t *term.Term) term.Special {
	if t.IsVar() || len(a.definitions(t.Symbol())) > 0 && slices.ContainsFunc(t.Args(), func(arg *term.Term) bool { return !a.isInteger(arg) }) {
		return ""
	}
	return t.Symbol().Special
}

// truth returns a formula that holds where the Bool term t has that value.
func (a *arithmetic) truth(t *term.Term, value bool) formula {
	args := t.Args()
	special := a.builtin(t)
	switch special {
	case term.True, term.False:
		return formula{any: t.Is(term.True) != value}
	case term.Not:
		return a.truth(args[0], !value)
	case term.And, term.Or:
		f := formula{any: t.Is(term.Or) == value}
		for _, arg := range args {
			f.parts = append(f.parts, a.truth(arg, value))
		}
		return f
	case term.Equality, term.Unequal:
		return a.equality(args[0], args[1], t.Is(term.Equality) == value)
	}
	// Floats and strings are totally ordered, so they embed in the rationals.
	switch _, name, _ := strings.Cut(string(special), " "); name {
	case "_<_":
		return a.less(args[0], args[1], value)
	case "_>_":
		return a.less(args[1], args[0], value)
	case "_<=_":
		return a.less(args[1], args[0], !value)
	case "_>=_":
		return a.less(args[0], args[1], !value)
	}
	return formula{}
}

func (a *arithmetic) less(s, t *term.Term, value bool) formula {
	switch x, y := a.value(s), a.value(t); {
	case !value:
		return atLeast(x, y)
	case a.isInteger(s) && a.isInteger(t):
		return atLeast(y, x.plus(constant(1)))
	default:
		return exceeds(y, x)
	}
}

func (a *arithmetic) equality(s, t *term.Term, equal bool) formula {
	switch {
	case t.Is(term.True) || t.Is(term.False):
		return a.truth(s, t.Is(term.True) == equal)
	case !equal && a.isOnlyIdentity(s):
		return atLeast(a.size(t), constant(1))
	case !equal && a.isOnlyIdentity(t):
		return atLeast(a.size(s), constant(1))
	case !equal:
		return anyOf(a.less(s, t, true), a.less(t, s, true))
	case a.isInteger(s) && a.isInteger(t) || a.normal == nil:
		return same(a.value(s), a.value(t))
	}
	return allOf(same(a.value(s), a.value(t)), same(a.size(s), a.size(t)))
}

// value returns the number that t evaluates to.
func (a *arithmetic) value(t *term.Term) sum {
	if n, ok := t.Int(); ok {
		return sum{n}
	}
	args := t.Args()
	switch a.builtin(t) {
	case term.Successor:
		return a.value(args[0]).plus(constant(1))
	case term.Minus:
		return constant(0).minus(a.value(args[0]))
	case "number _-_":
		return a.value(args[0]).minus(a.value(args[1]))
	case "number _+_":
		return total(args, a.value)
	case "number _*_":
		if i := slices.IndexFunc(args, func(arg *term.Term) bool { _, ok := arg.Int(); return ok }); i >= 0 {
			return a.value(term.App(t.Symbol(), slices.Concat(args[:i], args[i+1:])...)).times(a.value(args[i]).at(0))
		}
	}
	return a.unknown(unknown{term: t}, func(x sum) formula { return allOf(a.sign(t, x), a.meaning(t, x)) })
}

func total(terms []*term.Term, measure func(*term.Term) sum) (s sum) {
	for _, t := range terms {
		s = s.plus(measure(t))
	}
	return s
}

func (a *arithmetic) sign(t *term.Term, x sum) formula {
	switch {
	case a.isNatural(t) && t.Sort().Leq(a.Int(1).Sort()):
		return atLeast(x, constant(1))
	case a.isNatural(t):
		return atLeast(x, nil)
	}
	return formula{}
}

// meaning relates x, the value of a call that is not linear, to the values of its arguments.
func (a *arithmetic) meaning(t *term.Term, x sum) formula {
	arg := func(i int) sum { return a.value(t.Args()[i]) }
	greatest := func(x sum, options ...sum) formula {
		bounded, attained := allOf(), anyOf()
		for _, option := range options {
			bounded.parts, attained.parts = append(bounded.parts, atLeast(x, option)), append(attained.parts, atLeast(option, x))
		}
		return allOf(bounded, attained)
	}
	switch special := a.builtin(t); special {
	case term.Branch:
		return a.branches(t, func(branch *term.Term) formula { return same(x, a.value(branch)) })
	case "number sd":
		return greatest(x, arg(0).minus(arg(1)), arg(1).minus(arg(0)))
	case "number abs":
		return greatest(x, arg(0), constant(0).minus(arg(0)))
	case "number max", "number min":
		sign, options := big.NewInt(1), make([]sum, len(t.Args()))
		if special == "number min" {
			sign.Neg(sign)
		}
		for i := range options {
			options[i] = arg(i).times(sign)
		}
		return greatest(x.times(sign), options...)
	case "number _quo_", "number _rem_":
		return a.division(t, x)
	case "":
		return a.naturalBounds(t, x)
	}
	return formula{}
}

func (a *arithmetic) branches(t *term.Term, fact func(branch *term.Term) formula) formula {
	args := t.Args()
	return anyOf(allOf(a.truth(args[0], true), fact(args[1])), allOf(a.truth(args[0], false), fact(args[2])))
}

// division bounds the quotient or remainder x of a natural number by a positive one.
func (a *arithmetic) division(t *term.Term, x sum) formula {
	if !a.isInteger(t) {
		return formula{}
	}
	n, d, one := a.value(t.Args()[0]), a.value(t.Args()[1]), constant(1)
	bound := atLeast(d, x.plus(one))
	if t.Is("number _quo_") {
		bound = anyOf(atLeast(one, d), atLeast(n, x.plus(x)))
	}
	return anyOf(atLeast(constant(-1), n), atLeast(nil, d), allOf(atLeast(x, nil), atLeast(n, x), bound))
}

// isNatural reports whether t has the sort Nat.
func (c *checker) isNatural(t *term.Term) bool {
	successor := c.Special(term.Successor)
	return successor != nil && t.Sort().Leq(successor.Decls[0].Args[0])
}

// isInteger reports whether t evaluates to an integer, where it is not stuck.
func (c *checker) isInteger(t *term.Term) bool {
	if c.isNatural(t) {
		return true
	}
	if minus := c.Special(term.Minus); minus != nil && t.Kind() == minus.Range {
		if integers := c.Sort("Int"); integers != nil && t.Sort().Leq(integers) {
			return true
		}
	}
	args := t.Args()
	switch {
	case t.Is(term.Branch):
		args = args[1:]
	case !t.Is("number _quo_") && !t.Is("number _rem_") && !t.Is("number _+_") && !t.Is("number _-_") && !t.Is("number _*_"):
		return false
	}
	return !slices.ContainsFunc(args, func(arg *term.Term) bool { return !c.isInteger(arg) })
}
