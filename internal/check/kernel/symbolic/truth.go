package symbolic

import (
	"slices"

	"reprove/internal/check/logic"
	"reprove/rewrite/builtin"
	"reprove/rewrite/term"
)

func isTruth(t *term.Term) bool { return t.Is(term.True) || t.Is(term.False) }

// isConnective reports whether t has a built-in on top that formulas can spell out.
func isConnective(t *term.Term) bool {
	if t.IsVar() {
		return false
	}
	switch t.Symbol().Special {
	case term.Not, term.And, term.Or, term.Xor, term.Implies, term.Equality, term.Unequal, term.SortTest:
		return true
	}
	return isComparison(t)
}

func (th *Theory) truthValue(b bool) *term.Term {
	if b {
		return th.yes
	}
	return th.no
}

// isBool reports whether t is surely true or false.
func (s *Simplifier) isBool(t *term.Term) bool {
	return t.Kind() == s.yes.Kind() && (t.Sort().Leq(s.yes.Sort()) || isConnective(t) && t.Sort().IsKind()) && s.IsValue(t)
}

// outcome says that a connective gives the wanted truth value. It returns nil if it cannot tell.
//
// With stuck arguments, Maude computes in a Boolean ring, where `P or not P` is true though neither
// half is. So only what holds in every such ring is said of arguments that may be stuck.
func (s *Simplifier) outcome(t *term.Term, want bool) *logic.Formula {
	args := t.Args()
	signed := func(f *logic.Formula, sign bool) *logic.Formula {
		if sign {
			return f
		}
		return s.negate(f)
	}
	is := func(arg *term.Term, b bool) *logic.Formula { return s.equal(arg, s.truthValue(b)) }
	switch special := t.Symbol().Special; special {
	case term.Equality, term.Unequal:
		return signed(s.equal(args[0], args[1]), want == (special == term.Equality))
	case term.SortTest:
		return signed(s.sorted(logic.FormSorted, args[0], t.Symbol().Tested), want)
	case less, atMost, greater, atLeast:
		if all(args, s.IsInteger) {
			return s.compare(t, want)
		}
	case term.Not:
		if s.hasOnlyPredefined(t) {
			return is(args[0], !want)
		}
	case term.Xor:
		if all(args, s.isBool) {
			return s.agree(args[0], term.App(t.Symbol(), args[1:]...), !want)
		}
	case term.And, term.Or, term.Implies:
		// Each has one outcome that fixes all its arguments.
		strict := special == term.And
		if want != strict && !all(args, s.isBool) || !s.hasOnlyPredefined(t) {
			return nil
		}
		each := make([]*logic.Formula, len(args))
		for i, arg := range args {
			each[i] = is(arg, strict || special == term.Implies && i == 0)
		}
		return signed(logic.And(each...), want == strict)
	}
	return nil
}

// hasOnlyPredefined reports whether no module has extended a connective to further terms.
func (s *Simplifier) hasOnlyPredefined(t *term.Term) bool {
	return len(t.Symbol().Decls) == 1 && !s.hasUsersEquations(t.Symbol()) || all(t.Args(), s.isBool)
}

// agree says that two truth values are the same, or that they differ.
func (s *Simplifier) agree(p, q *term.Term, same bool) *logic.Formula {
	return logic.Or(
		logic.And(s.equal(p, s.yes), s.equal(q, s.truthValue(same))),
		logic.And(s.equal(p, s.no), s.equal(q, s.truthValue(!same))))
}

// connective returns the truth value of t where the facts settle it, and otherwise nil.
func (s *Simplifier) connective(t *term.Term) *term.Term {
	holds := s.outcome(t, true)
	absorbed := func(b term.Special) bool {
		return slices.ContainsFunc(t.Args(), func(arg *term.Term) bool { return arg.Is(b) }) &&
			all(t.Args(), func(arg *term.Term) bool { return s.sortOf(arg).Leq(s.yes.Sort()) })
	}
	switch {
	case holds == logic.True || t.Is(term.Or) && absorbed(term.True):
		return s.yes
	case holds == logic.False && s.isBool(t) || t.Is(term.And) && absorbed(term.False):
		return s.no
	case holds == nil && all(t.Args(), (*term.Term).IsLiteral):
		return builtin.Quick(t.Symbol(), t.Args())
	}
	return nil
}

// branch evaluates a conditional. Like Maude, it leaves the branches alone until the test is settled.
func (s *Simplifier) branch(t *term.Term) *term.Term {
	args := t.Args()
	test, then, otherwise := s.term(args[0]), args[1], args[2]
	switch {
	case test.Is(term.True):
		return s.term(then)
	case test.Is(term.False):
		return s.term(otherwise)
	}
	then, otherwise = s.resolve(then), s.resolve(otherwise)
	if term.Equal(then, otherwise) && s.isBool(test) {
		return s.term(then)
	}
	return s.recall(term.App(t.Symbol(), test, then, otherwise))
}
