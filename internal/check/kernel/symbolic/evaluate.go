package symbolic

import (
	"errors"
	"slices"

	"reprove/internal/check/logic"
	"reprove/rewrite/builtin"
	"reprove/rewrite/term"
)

// term simplifies t. Unlike reduction, it applies an equation only if that is right for all
// values of the variables: a failed match or `X == Y` proves nothing by itself.
func (s *Simplifier) term(t *term.Term) *term.Term {
	f := t.Symbol()
	switch {
	case f == nil:
		if value := s.bindings.Lookup(t); value != nil {
			return s.term(value)
		}
		return t
	case f.Special == term.Branch:
		return s.branch(t)
	case f.Special == term.Successor && !t.IsLiteral():
		n, base := t.Power()
		t = term.Iterate(f, n, s.term(base))
	case s.constructs(t):
		return t.Map(s.term)
	case term.Index(s.inert, t) >= 0:
		return t
	default:
		t = t.Map(s.term)
	}
	if t.Symbol() != f || t.IsLiteral() {
		return t
	}
	if isLinear(t) && s.IsInteger(t) {
		if sum := s.Linear(t); len(sum.Terms) != 1 || !term.Equal(sum.Terms[0].Atom, t) {
			return s.Spell(sum)
		}
	}
	if s.constructs(t) {
		return t
	}
	result := s.call(t)
	if result == t && s.spent <= maxRewrites && !t.Any(logic.IsBound) {
		s.inert = append(s.inert, t)
	}
	return result
}

// call simplifies a call whose arguments are simplified.
func (s *Simplifier) call(t *term.Term) *term.Term {
	if s.spent += price(t); s.spent > maxRewrites {
		return t
	}
	var result *term.Term
	switch f := t.Symbol(); {
	case s.Normalised(t) != nil:
		result = s.normalise(t)
	case f.Special == term.Count || f.Special == term.Sum:
		result = s.tally(t)
	case s.isRaised(t):
		base, exponent := t.Args()[0], t.Args()[1]
		result = term.App(s.module.Special(times), base, term.App(f, base, exponent.Args()[0]))
	case isConnective(t):
		if result = s.connective(t); result == nil {
			result = s.rewrite(t)
		}
	case f.Special != "" && all(t.Args(), (*term.Term).IsLiteral):
		result = builtin.Quick(f, t.Args())
	default:
		result = s.rewrite(t)
	}
	if result == nil || term.Equal(result, t) {
		return s.recall(t)
	}
	return s.term(result)
}

// price is what a call counts for. A large one takes longer, and equations that never end may grow it at each step.
func price(call *term.Term) int {
	const subtermsPerRewrite = 128
	size := 0
	call.Any(func(*term.Term) bool { size++; return size > maxRewrites*subtermsPerRewrite })
	return 1 + size/subtermsPerRewrite
}

// recall returns what the facts say that a call is equal to, or the call.
func (s *Simplifier) recall(t *term.Term) *term.Term {
	for _, fact := range s.facts {
		if fact.Is(logic.FormEqual) && term.Equal(fact.Left, t) && !fact.Right.Contains(t) {
			// Facts that define calls by each other could otherwise double a term at each step.
			fact.Right.Any(func(*term.Term) bool { s.spent++; return s.spent > maxRewrites })
			if s.spent <= maxRewrites {
				return s.term(fact.Right)
			}
		}
	}
	return t
}

// resolve replaces the variables that are being eliminated, and does nothing more.
func (s *Simplifier) resolve(t *term.Term) *term.Term {
	if !t.IsVar() {
		return t.Map(s.resolve)
	}
	if value := s.bindings.Lookup(t); value != nil {
		return s.resolve(value)
	}
	return t
}

// rewrite applies an equation at the top of t, or returns nil.
func (s *Simplifier) rewrite(t *term.Term) *term.Term {
	f := t.Symbol()
	for _, eq := range s.Equations(f) {
		if !eq.Owise {
			if result := s.apply(eq, t); result != nil && !s.hasRival(eq, t) {
				return result
			}
		}
	}
	for _, eq := range s.Equations(f) {
		// Under a binder, the equations' own variables could be captured.
		if !eq.Owise || f.Assoc || f.Parameter || f.Special != "" || f.Identity != nil || t.Any(logic.IsBound) {
			continue
		}
		if normal, _ := s.variants(f, t); !s.excluded(normal) {
			return nil
		}
		if result := s.apply(eq, t); result != nil && !s.hasRival(eq, t) {
			return result
		}
	}
	return nil
}

func (s *Simplifier) apply(eq *Equation, t *term.Term) (result *term.Term) {
	if eq.pattern == nil {
		return nil
	}
	// Parts of a term that is not yet in normal form are not either.
	tidy := func(part *term.Term) *term.Term {
		if f := t.Symbol(); f.Assoc && part.Symbol() == f && s.constructs(t) {
			return term.App(s.operators[f.Index].normaliser, part)
		}
		return part
	}
	eq.pattern.EachPortion(t, nil, func(found term.Subst, replace func(*term.Term) *term.Term) bool {
		values := make(term.Subst, len(found))
		for i, b := range found {
			if values[i] = (term.Binding{Var: b.Var, Value: tidy(b.Value)}); !s.fits(b.Value, b.Var) {
				return true
			}
		}
		if !all(eq.Cond, func(f *logic.Formula) bool { return s.decide(f.Map(values.Apply)) == logic.True }) {
			return true
		}
		result = tidy(replace(values.Apply(eq.Right)))
		return false
	})
	if result != nil && eq.unrolls && result.Is(term.Branch) && !isTruth(s.term(result.Args()[0])) {
		return nil
	}
	return result
}

// normalise simplifies a call of a normaliser, or returns nil.
func (s *Simplifier) normalise(call *term.Term) *term.Term {
	t := s.Normalised(call)
	f := t.Symbol()
	if f == nil || s.operators[f.Index].normaliser != call.Symbol() || s.normal(t) == logic.True {
		return t
	}
	if s.definition(f).merges == nil {
		return s.rewrite(t)
	}
	apart, merging := s.sift(t)
	merging = slices.CompactFunc(merging, func(a, b *term.Term) bool { return term.Equal(a, b) && s.merges(f, a) == logic.True })
	if len(merging) > 0 {
		apart = append(apart, term.App(call.Symbol(), term.App(f, merging...)))
	}
	return term.App(f, apart...)
}

// merges says that item is an element of which a multiset keeps one copy only.
func (s *Simplifier) merges(f *term.Symbol, item *term.Term) *logic.Formula {
	if !s.IsElement(f, item) || item.Any(logic.IsBound) {
		return nil
	}
	var ways []*logic.Formula
	for _, element := range s.definition(f).merges {
		ways = append(ways, s.decide(logic.Exists(element.AppendVars(nil), logic.Equal(item, element))))
	}
	return logic.Or(ways...)
}

// sift separates the elements that never merge from the other items of a multiset.
func (s *Simplifier) sift(t *term.Term) (apart, merging []*term.Term) {
	for _, item := range t.Args() {
		if s.merges(t.Symbol(), item) == logic.False {
			apart = append(apart, item)
		} else {
			merging = append(merging, item)
		}
	}
	return apart, merging
}

// normal simplifies a FormNormal.
func (s *Simplifier) normal(t *term.Term) *logic.Formula {
	if !s.tidied || !s.constructs(t) || s.isKnownNormal(t) {
		return logic.True
	}
	f := t.Symbol()
	var conditions []*logic.Formula
	switch {
	case s.operators[f.Index].normaliser == nil:
	case s.definition(f).merges != nil:
		apart, merging := s.sift(t)
		if len(apart) > 0 && len(merging) > 1 {
			return logic.And(s.normal(term.App(f, merging...)), s.normal(term.App(f, apart...)))
		}
		settled := true
		for i, item := range merging {
			sure := s.merges(f, item) == logic.True
			if settled = settled && sure; sure && i > 0 && term.Equal(item, merging[i-1]) {
				return logic.False
			}
		}
		if !settled && len(merging) > 1 {
			return logic.Normal(t)
		}
		for i, item := range merging {
			for _, earlier := range merging[:i] {
				conditions = append(conditions, s.negate(s.equal(earlier, item)))
			}
		}
	case s.rewrite(t) != nil:
		return logic.False
	case f.Assoc || t.Any(logic.IsBound):
		return logic.Normal(t)
	default:
		for _, v := range slices.Concat(s.variants(f, t)) {
			applies := s.decide(logic.Exists(v.Vars, v.applies))
			if applies != logic.False && (v.approximate || applies.Any(logic.IsBound)) {
				return logic.Normal(t)
			}
			conditions = append(conditions, s.negate(applies))
		}
	}
	for _, arg := range t.Args() {
		conditions = append(conditions, s.normal(arg))
	}
	return logic.And(conditions...)
}

// isKnownNormal reports whether t is part of a term that the facts call normal.
func (s *Simplifier) isKnownNormal(t *term.Term) bool {
	includes := func(whole *term.Term) bool {
		if f := t.Symbol(); f == whole.Symbol() && f.Assoc && f.Comm {
			missing, _ := cancel(true, t.Args(), whole.Args())
			return len(missing) == 0
		}
		return term.Equal(t, whole)
	}
	var within func(*term.Term) bool
	within = func(whole *term.Term) bool {
		return s.constructs(whole) && (includes(whole) || slices.ContainsFunc(whole.Args(), within))
	}
	return slices.ContainsFunc(s.facts, func(fact *logic.Formula) bool { return fact.Is(logic.FormNormal) && within(fact.Left) })
}

// unfoldCollection returns cases that cover the normal form of a list or multiset t.
// An element that merges either is among the others already, or stands beside them.
func (s *Simplifier) unfoldCollection(call, t *term.Term) ([]*logic.Formula, error) {
	f := t.Symbol()
	if s.definition(f).merges == nil {
		return []*logic.Formula{logic.And(logic.Normal(t), logic.Equal(call, t)), logic.Normal(t).Not()}, nil
	}
	i := slices.IndexFunc(t.Args(), func(item *term.Term) bool { return s.IsElement(f, item) })
	if i < 0 {
		return nil, errors.New("none of its elements is known")
	}
	element, others := t.Args()[i], term.App(call.Symbol(), term.App(f, without(t.Args(), i)...))
	more, beside := s.partOf(f, others), term.App(f, element, others)
	among := logic.Exists([]*term.Term{more}, logic.Equal(others, term.App(f, element, more)))
	if f.Identity == nil {
		among = logic.Or(among, logic.Equal(others, element))
	}
	return []*logic.Formula{
		logic.And(among, s.merges(f, element), logic.Equal(call, others)),
		logic.And(logic.Normal(beside), logic.Equal(call, beside)),
	}, nil
}
