package obligation

import (
	"slices"

	"reprove/rewrite/term"
)

// size returns the size of the normal form of t. A natural number n has size n+1, an identity and
// its operator count for nothing, and any other operator counts 1.
func (a *arithmetic) size(t *term.Term) sum {
	switch {
	case a.isNatural(t):
		return a.value(t).plus(constant(1))
	case isTransparent(t) && (!a.evaluates(t) || slices.ContainsFunc(a.normal, func(p *term.Term) bool { return p.Contains(t) })):
		return a.structure(t)
	}
	return a.unknown(unknown{term: t, isSize: true}, func(x sum) formula {
		facts := []formula{atLeast(x, nil)}
		switch {
		case t.IsVar() && !a.isInteger(t):
			facts = append(facts, atLeast(x, constant(a.leastSize(t.Sort()))))
		case t.Is(term.Branch):
			facts = append(facts, a.branches(t, func(branch *term.Term) formula { return same(x, a.size(branch)) }))
		case a.isInteger(t):
			facts = append(facts, anyOf(same(x, constant(1).plus(a.value(t))), same(x, constant(1).minus(a.value(t)))))
		default:
			for part := whole; part < len(t.Args()); part++ {
				if a.proveBound(bound{t.Symbol(), part}) {
					facts = append(facts, atLeast(a.partSize(t, part), x))
				}
			}
		}
		return allOf(facts...)
	})
}

// occurrences returns how often the normal forms of the terms hold a constant that is no identity.
func (a *arithmetic) occurrences(counted *term.Symbol, terms []*term.Term) sum {
	return total(terms, func(t *term.Term) sum {
		switch {
		case t.IsVar() || a.evaluates(t) || !isTransparent(t):
			return a.unknown(unknown{term: t, counted: counted}, func(x sum) formula { return atLeast(x, nil) })
		case t.Symbol() == counted:
			return constant(1)
		}
		return a.occurrences(counted, t.Args())
	})
}

// naturalBounds bounds x, the value of a user's function such as half, by its natural arguments.
func (a *arithmetic) naturalBounds(call *term.Term, x sum) (facts formula) {
	for part, arg := range call.Args() {
		if a.isNatural(call) && a.isNatural(arg) && a.proveBound(bound{call.Symbol(), part}) {
			facts.parts = append(facts.parts, atLeast(a.value(arg), x))
		}
	}
	return facts
}

// isTransparent reports whether the size of t, as it stands, follows from those of its arguments.
func isTransparent(t *term.Term) bool {
	f := t.Symbol()
	return f != nil && !f.Idem && !t.Is(term.Minus) && (f.Identity == nil || isConstant(f.Identity))
}

func isConstant(t *term.Term) bool { return !t.IsVar() && !t.IsLiteral() && len(t.Args()) == 0 }

// structure returns the size of t with its arguments evaluated, but not its top.
func (a *arithmetic) structure(t *term.Term) sum {
	weight := 1
	switch f := t.Symbol(); {
	case f.Identity != nil || term.Index(a.identities(f.Range), t) >= 0:
		weight = 0
	case f.Assoc:
		weight = len(t.Args()) - 1
	}
	return total(t.Args(), a.size).plus(constant(int64(weight)))
}

func (c *checker) identities(kind *term.Kind) []*term.Term {
	if c.bounds.identities == nil {
		c.bounds.identities = map[*term.Kind][]*term.Term{}
		for _, f := range c.Symbols {
			if known := c.bounds.identities[f.Range]; f.Identity != nil && isConstant(f.Identity) && term.Index(known, f.Identity) < 0 {
				c.bounds.identities[f.Range] = append(known, f.Identity)
			}
		}
	}
	return c.bounds.identities[kind]
}

// isOnlyIdentity reports whether t is the one normal form of its kind that has size 0.
func (c *checker) isOnlyIdentity(t *term.Term) bool {
	identities := c.identities(t.Kind())
	return len(identities) == 1 && term.Equal(identities[0], t) && c.EquationsOf(t.Symbol()) == nil
}

// leastSize is 0 for a sort with a term made of identities alone, and else 1.
func (c *checker) leastSize(sort *term.Sort) int64 {
	identities := c.identities(sort.Kind)
	for _, identity := range identities {
		joins := func(f *term.Symbol) bool { return f.Identity != nil }
		if identity.Sort().Leq(sort) || len(identities) > 1 && slices.ContainsFunc(c.Constructors(sort), joins) {
			return 0
		}
	}
	return 1
}

// whole stands for a call as a whole, where a number would stand for one of its arguments.
const whole = -1

func (a *arithmetic) partSize(call *term.Term, part int) sum {
	if part == whole {
		return a.structure(call)
	}
	return a.size(call.Args()[part])
}

// A bound says that no call of an operator has a result larger than that part of the call.
// So a filter is bounded by its list, and a set's union by the whole.
type bound struct {
	operator *term.Symbol
	part     int
}

type bounds struct {
	held       []bound // proved, or the hypothesis of a proof under way
	failed     []bound
	identities map[*term.Kind][]*term.Term
}

// proveBound goes by induction on the length of evaluation.
func (c *checker) proveBound(b bound) bool {
	f, known := b.operator, &c.bounds
	switch {
	case slices.Contains(known.held, b):
		return true
	case slices.Contains(known.failed, b) || f.Special != "" || f.Parameter || f.Idem || f.Identity != nil && !isConstant(f.Identity):
		return false
	}
	mark := len(known.held)
	known.held = append(known.held, b)
	// A call that stays, for a pattern to look into, is as large as its whole.
	if b.part != whole && (!hasPlaces(f) || c.IsConstructor(f) || c.isInspected(f)) ||
		slices.ContainsFunc(c.definitions(f), func(eq *term.Statement) bool { return !c.keepsBound(eq, b.part) }) {
		known.held, known.failed = known.held[:mark], append(known.failed, b)
		return false
	}
	return true
}

func (c *checker) keepsBound(eq *term.Statement, part int) bool {
	a := c.under(eq.Left, eq.Cond)
	return a.entails(a.partSize(eq.Left, part), a.size(eq.Right))
}

// under returns the facts that hold where left has matched and the guard is met.
func (c *checker) under(left *term.Term, guard term.Condition) *arithmetic {
	a := &arithmetic{checker: c, normal: slices.Clone(left.Args())}
	a.given(guard)
	return a
}

// hasPlaces reports whether it makes sense to speak of the first or second argument of f.
func hasPlaces(f *term.Symbol) bool { return !f.Assoc && !f.Comm && f.Identity == nil }

// isInspected reports whether a pattern of some equation has f below its top.
func (c *checker) isInspected(f *term.Symbol) bool {
	isCall := func(t *term.Term) bool { return t.Symbol() == f }
	return slices.ContainsFunc(c.Equations, func(eq *term.Statement) bool {
		return below(eq.Left, isCall) ||
			slices.ContainsFunc(eq.Cond, func(fragment term.Fragment) bool { return fragment.Form == term.Matches && fragment.Left.Any(isCall) })
	})
}
