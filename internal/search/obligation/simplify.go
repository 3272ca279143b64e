package obligation

import (
	"cmp"
	"slices"

	"reprove/rewrite/term"
	"reprove/rewrite/unify"
)

// truth simplifies a Bool term, and notes it if it is an atom of unknown truth.
func (s *situation) truth(t *term.Term) *term.Term {
	if t = s.simplify(t); s.blocked == nil && !isTruthValue(t) {
		s.blocked = t
	}
	return t
}

func isTruthValue(t *term.Term) bool { return t.Is(term.True) || t.Is(term.False) }

// simplify returns a term whose instances, in this situation, evaluate as those of t do.
func (s *situation) simplify(t *term.Term) *term.Term {
	args := t.Args()
	switch s.steps--; {
	case t.IsVar():
		return s.recall(t)
	case s.steps < 0 || t.IsLiteral():
		return t
	case t.Is(term.Branch):
		switch cond := s.truth(args[0]); {
		case cond.Is(term.True):
			return s.simplify(args[1])
		case cond.Is(term.False):
			return s.simplify(args[2])
		}
		return t // a recursion may end only by its condition
	case t.Is(term.And), t.Is(term.Or):
		return s.junction(t.Symbol().Special, args)
	case t.Is(term.Implies):
		return s.junction(term.Or, []*term.Term{s.connect(term.Not, args[0]), args[1]})
	case t.Is(term.Unequal):
		return s.simplify(s.connect(term.Not, s.equal(args[0], args[1])))
	case t.Is(term.Equality):
		return s.compare(s.simplify(args[0]), s.simplify(args[1]))
	case t.Is(term.Not):
		arg := s.truth(args[0])
		if isTruthValue(arg) {
			return s.Bool(arg.Is(term.False))
		}
		return s.connect(term.Not, arg)
	case t.Is(term.Xor):
		return s.rewrite(t.Map(s.truth))
	}
	return s.rewrite(t.Map(s.simplify))
}

func (s *situation) recall(t *term.Term) *term.Term {
	if value := s.known.Lookup(t); value != nil {
		return value
	}
	return t
}

func (s *situation) junction(connective term.Special, args []*term.Term) *term.Term {
	var open []*term.Term
	blocked := s.blocked
	for _, arg := range args {
		switch arg = s.truth(arg); {
		case !isTruthValue(arg):
			open = append(open, arg)
		case arg.Is(term.True) == (connective == term.Or):
			s.blocked = blocked
			return arg
		}
	}
	return s.connect(connective, open...)
}

// compare simplifies left == right, whose sides are simplified.
func (s *situation) compare(left, right *term.Term) *term.Term {
	if term.Compare(left, right) > 0 {
		left, right = right, left
	}
	switch f := left.Symbol(); {
	case term.Equal(left, right):
		return s.Bool(true)
	case f != nil && f == right.Symbol() && !s.evaluates(left) && !hasAxioms(left) && !left.IsLiteral() && !right.IsLiteral():
		parts := make([]*term.Term, len(left.Args()))
		for i := range parts {
			parts[i] = s.equal(left.Args()[i], right.Args()[i])
		}
		return s.junction(term.And, parts)
	case !s.evaluates(left) && !s.evaluates(right) && s.apart(s.shape(left), s.shape(right)):
		return s.Bool(false)
	case s.isBool(left) && s.isBool(right):
		left, right = s.truth(left), s.truth(right)
	}
	return s.recall(s.equal(left, right))
}

// rewrite evaluates the top of t, whose arguments are simplified.
func (s *situation) rewrite(t *term.Term) *term.Term {
	if !s.evaluates(t) {
		return s.recall(t)
	}
	if t.IsGround() && t.Symbol().Special != "" && !below(t, s.evaluates) {
		return cmp.Or(s.evaluate(t), t)
	}
	for _, eq := range s.candidates(t) {
		if !s.meetsNormalForms(eq, t) || eq.Owise && !s.nothingElseApplies(t) {
			continue
		}
		for _, form := range s.extended(eq) {
			var result *term.Term
			s.pattern(form.Left).Each(t, nil, func(match term.Subst) bool {
				result = s.conclude(form.Cond, form.Right, match)
				return result == nil
			})
			if result != nil {
				return s.simplify(result)
			}
		}
	}
	for _, arg := range t.Args() {
		if s.isBool(arg) {
			s.truth(arg) // an equation may be waiting for true or false
		}
	}
	return s.recall(t)
}

func (c *checker) isBool(t *term.Term) bool { return t.Sort().Leq(c.Bool(true).Sort()) }

// conclude returns the instance of right if the condition is known to hold, and else nil.
func (s *situation) conclude(cond term.Condition, right *term.Term, match term.Subst) (result *term.Term) {
	if len(cond) == 0 {
		return match.Apply(right)
	}
	switch fragment := cond[0]; {
	case fragment.Form == term.Matches && s.isData(fragment.Left):
		s.pattern(fragment.Left).Each(s.simplify(match.Apply(fragment.Right)), match, func(more term.Subst) bool {
			result = s.conclude(cond[1:], right, more)
			return result == nil
		})
	case fragment.Form == term.Equals && s.truth(match.Apply(s.equal(fragment.Left, fragment.Right))).Is(term.True),
		fragment.Form == term.HasSort && match.Apply(fragment.Left).Sort().Leq(fragment.Sort):
		result = s.conclude(cond[1:], right, match)
	}
	return result
}

// meetsNormalForms reports whether what eq looks into is sure to be there after the arguments of t
// are evaluated: size(E ; S) must not count E before E ; E = E has had its turn.
func (s *situation) meetsNormalForms(eq *term.Statement, t *term.Term) bool {
	return !below(eq.Left, s.evaluates) || !below(t, func(sub *term.Term) bool {
		return s.isUnevaluated(sub) && below(eq.Left, func(p *term.Term) bool { return p.Symbol() == sub.Symbol() })
	})
}

// isUnevaluated reports whether the top of t may change, for all that the peak tells.
func (s *situation) isUnevaluated(t *term.Term) bool {
	return s.evaluates(t) && (s.peak == nil || !below(s.peak, func(normal *term.Term) bool { return isPart(t, normal) }))
}

// isPart reports whether t is u, or some of its multiset, or a stretch of its list.
func isPart(t, u *term.Term) bool {
	f, rest := t.Symbol(), u.Args()
	if f != u.Symbol() || !f.Assoc {
		return term.Equal(t, u)
	}
	if !f.Comm {
		for ; len(rest) >= len(t.Args()); rest = rest[1:] {
			if slices.EqualFunc(t.Args(), rest[:len(t.Args())], term.Equal) {
				return true
			}
		}
		return false
	}
	for _, element := range t.Args() {
		i := term.Index(rest, element)
		if rest = rest[i+1:]; i < 0 {
			return false
		}
	}
	return true
}

// nothingElseApplies reports whether every instance of t is left to its owise equations.
func (s *situation) nothingElseApplies(t *term.Term) bool {
	return !slices.ContainsFunc(s.definitions(t.Symbol()), func(eq *term.Statement) bool {
		if eq.Owise || !s.mayApply(eq, t) || s.owise && s.wouldApplyToPeak(eq, t) {
			return false
		}
		applies := s.applies(eq, t)
		return applies == nil || !s.truth(applies).Is(term.False)
	})
}

// wouldApplyToPeak reports whether eq applies to the peak wherever it applies to t, as it does when
// it picks an element and t has fewer of them.
func (s *situation) wouldApplyToPeak(eq *term.Statement, t *term.Term) bool {
	if t.Symbol() != s.peak.Symbol() || t.Symbol().Assoc || below(t, s.isUnevaluated) {
		return false
	}
	renamed := s.fresh(eq)
	unifiers, complete := unify.Unify(s.ctx, renamed.Left, t, &s.names)
	return complete && !slices.ContainsFunc(unifiers, func(u term.Subst) bool {
		met := termsOf(renamed.Cond.Map(u.Apply))
		return s.pattern(eq.Left).Each(u.Apply(s.peak), nil, func(match term.Subst) bool {
			return !slices.EqualFunc(termsOf(eq.Cond.Map(match.Apply)), met, term.Equal)
		})
	})
}
