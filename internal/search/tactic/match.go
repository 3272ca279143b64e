package tactic

import (
	"slices"

	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// A matcher proposes values for bound variables by laying a pattern over a term of the goal.
//
// Unlike Maude's matching, it lets the two differ wherever they might still be equal, and counts
// each such place as a guard. The kernel turns the guards into conditions of the instance.
type matcher struct {
	*symbolic.Simplifier
	values term.Subst
	guards int
	strict bool // allow no guards
	fuel   int
}

// A continuation goes on after one match, and returns false to stop the search for more.
type continuation func() bool

func (m *matcher) guarded(next continuation) bool {
	if m.strict {
		return true
	}
	m.guards++
	defer func() { m.guards-- }()
	return next()
}

func (m *matcher) bind(v, value *term.Term, next continuation) bool {
	if !value.Sort().Leq(v.Sort()) {
		if m.Formula(logic.Sorted(value, v.Sort())) == logic.False {
			return true
		}
		m.guards++
		defer func() { m.guards-- }()
	}
	m.values = append(m.values, term.Binding{Var: v, Value: value})
	defer func() { m.values = m.values[:len(m.values)-1] }()
	return next()
}

func (m *matcher) match(pattern, t *term.Term, next continuation) bool {
	if m.fuel--; m.fuel < 0 {
		return false
	}
	if logic.IsBound(pattern) {
		value := m.values.Lookup(pattern)
		if value == nil {
			return m.bind(pattern, t, next)
		}
		pattern = value
	} else if m.strict && m.IsCall(pattern) && pattern.Symbol() != t.Symbol() {
		// A call whose arguments are known by now may evaluate to the term.
		if known := m.values.Apply(pattern); !known.Any(logic.IsBound) && term.Equal(m.Term(known), t) {
			return next()
		}
	}
	f := pattern.Symbol()
	switch {
	case term.Equal(pattern, t):
		return next()
	case m.Collection(pattern) != nil && f.Comm:
		return m.multiset(f, pattern.Args(), t.Elements(f), nil, next)
	case m.Collection(pattern) != nil:
		return m.list(f, pattern.Args(), t.Elements(f), next)
	case pattern.Is(term.Successor) && !pattern.IsLiteral() && m.IsInteger(t):
		return m.successor(pattern, t, next)
	case f != nil && f == t.Symbol() && len(pattern.Args()) == len(t.Args()) && !pattern.IsLiteral() && !t.IsLiteral() && (m.strict || m.IsRigid(t)):
		args := t.Args()
		return m.each(pattern.Args(), args, next) &&
			(!f.Comm || len(args) != 2 || m.each(pattern.Args(), []*term.Term{args[1], args[0]}, next))
	case m.IsRigid(pattern) && m.IsRigid(t):
		return true
	}
	return m.guarded(next)
}

func (m *matcher) each(patterns, terms []*term.Term, next continuation) bool {
	if len(patterns) == 0 {
		return next()
	}
	return m.match(patterns[0], terms[0], func() bool { return m.each(patterns[1:], terms[1:], next) })
}

// successor matches s P with an integer, whose predecessor need not be written anywhere.
func (m *matcher) successor(pattern, t *term.Term, next continuation) bool {
	module := m.System().Module
	switch sum := m.Linear(t); {
	case sum.Constant.Sign() > 0 && m.LowerBound(t) != nil:
		return m.match(pattern.Args()[0], m.Spell(sum.Plus(logic.Constant(-1))), next)
	case t.IsLiteral():
		return true
	case t.IsVar() || m.LowerBound(t) == nil:
		return m.guarded(next)
	}
	before := term.App(module.Special("number sd"), t, module.Int(1))
	return m.guarded(func() bool { return m.match(pattern.Args()[0], before, next) })
}

// isGap reports whether an item of a pattern is a variable that is still free to take any number of items.
func (m *matcher) isGap(f *term.Symbol, item *term.Term) bool {
	return logic.IsBound(item) && m.values.Lookup(item) == nil && !m.IsElement(f, item)
}

// spread returns the items that a bound variable has come to stand for, in front of the others.
func (m *matcher) spread(f *term.Symbol, patterns []*term.Term) []*term.Term {
	if len(patterns) > 0 && logic.IsBound(patterns[0]) {
		if value := m.values.Lookup(patterns[0]); value != nil {
			return m.spread(f, slices.Concat(value.Elements(f), patterns[1:]))
		}
	}
	return patterns
}

// meets reports whether an item of a pattern is worth laying over an item of the goal.
func (m *matcher) meets(f *term.Symbol, pattern, item *term.Term) bool {
	if m.IsElement(f, pattern) {
		return m.IsElement(f, item)
	}
	return term.Equal(pattern, item) || !pattern.IsVar() && pattern.Symbol() == item.Symbol()
}

func (m *matcher) multiset(f *term.Symbol, patterns, items, gaps []*term.Term, next continuation) bool {
	if patterns = m.spread(f, patterns); len(patterns) == 0 {
		return m.share(f, gaps, items, next)
	}
	if m.isGap(f, patterns[0]) {
		return m.multiset(f, patterns[1:], items, append(slices.Clip(gaps), patterns[0]), next)
	}
	for i, item := range items {
		if i > 0 && term.Equal(item, items[i-1]) || !m.meets(f, patterns[0], item) {
			continue
		}
		if !m.match(patterns[0], item, func() bool {
			return m.multiset(f, patterns[1:], slices.Concat(items[:i], items[i+1:]), gaps, next)
		}) {
			return false
		}
	}
	return true
}

// share deals out the items that are left among the gaps, in every way.
func (m *matcher) share(f *term.Symbol, gaps, items []*term.Term, next continuation) bool {
	if len(gaps) == 0 {
		return m.leftOver(f, items, next)
	}
	all := 1<<min(len(items), 12) - 1
	for chosen := all; chosen >= 0 && (len(gaps) > 1 || chosen == all); chosen-- {
		var taken, rest []*term.Term
		for i, item := range items {
			if i >= 12 || chosen>>i&1 == 1 {
				taken = append(taken, item)
			} else {
				rest = append(rest, item)
			}
		}
		if !m.fill(f, gaps[0], taken, func() bool { return m.share(f, gaps[1:], rest, next) }) {
			return false
		}
	}
	return true
}

func (m *matcher) fill(f *term.Symbol, gap *term.Term, items []*term.Term, next continuation) bool {
	if len(items) == 0 && f.Identity == nil {
		return true
	}
	return m.match(gap, term.App(f, items...), next)
}

// leftOver goes on if the items that the pattern has no place for may all be empty.
func (m *matcher) leftOver(f *term.Symbol, items []*term.Term, next continuation) bool {
	switch {
	case len(items) == 0:
		return next()
	case f.Identity == nil || slices.ContainsFunc(items, func(item *term.Term) bool { return m.IsElement(f, item) }):
		return true
	}
	return m.guarded(next)
}

func (m *matcher) list(f *term.Symbol, patterns, items []*term.Term, next continuation) bool {
	if patterns = m.spread(f, patterns); len(patterns) == 0 {
		return m.leftOver(f, items, next)
	}
	if !m.isGap(f, patterns[0]) {
		switch {
		case len(items) == 0:
			return true
		case m.meets(f, patterns[0], items[0]):
			return m.match(patterns[0], items[0], func() bool { return m.list(f, patterns[1:], items[1:], next) })
		}
		return m.leftOver(f, items[:1], func() bool { return m.list(f, patterns, items[1:], next) })
	}
	for end := len(items); end >= 0 && (len(patterns) > 1 || end == len(items)); end-- {
		// What follows the gap need not skip an item that the gap itself can take.
		if end < len(items) && m.IsElement(f, patterns[1]) && !m.IsElement(f, items[end]) {
			continue
		}
		if !m.fill(f, patterns[0], items[:end], func() bool { return m.list(f, patterns[1:], items[end:], next) }) {
			return false
		}
	}
	return true
}
