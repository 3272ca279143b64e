package simplify

import (
	"slices"

	"reprove/checker"
)

// Choices among numbers are moved out of a bound only where that gives a small formula. The solver takes the others.
const (
	maxChoiceWeight = 120
	maxChoices      = 3
	maxCopies       = 8 // a bound on a multiplicity up to this is stated as a membership
)

func (s *Simplifier) isSmallChoice(t *term) bool {
	return t.Form() == checker.If && s.Extent(t) <= maxChoiceWeight
}

// isConstantChoice reports whether t is a numeral, or chooses among numerals.
func isConstantChoice(t *term) bool {
	return t.Form() == checker.Literal || t.Form() == checker.If && isConstantChoice(t.Arg(1)) && isConstantChoice(t.Arg(2))
}

func (s *Simplifier) hasOnlyChoices(l checker.Linear) bool {
	return len(l.Terms) <= maxChoices &&
		!slices.ContainsFunc(l.Terms, func(m checker.Multiple) bool { return s.Extent(m.Monomial) > 2000 || !isConstantChoice(m.Monomial) })
}

// product keeps a product with a choice among numerals linear.
func (s *Simplifier) product(t *term) *fact {
	if at := slices.IndexFunc(t.Args(), func(factor *term) bool {
		return s.isSmallChoice(factor) || s.Extent(factor) < 2000 && isConstantChoice(factor)
	}); at >= 0 {
		return s.lift(t, at)
	}
	return nil
}

func (s *Simplifier) bound(t *term) *fact {
	sum := t.Arg(0)
	l := s.LinearOf(sum)
	first := l.Terms[0].Monomial
	if copies, ok := l.Constant.Neg().Small(); ok && len(l.Terms) == 1 && copies <= maxCopies && s.IsMultiplicity(first) {
		if has := s.Has(first.Op(), copies, first.Arg(1), first.Arg(2)); has.Form() == checker.Has {
			return s.Derive(checker.Symmetry, nil, s.By(checker.Count, has))
		}
	}
	at := slices.IndexFunc(l.Terms, func(m checker.Multiple) bool { return m.Monomial.Form() == checker.If })
	if at < 0 || !s.hasOnlyChoices(l) && !s.isWorthLifting(l) {
		return nil
	}
	if sum.Form() == checker.If {
		return s.lift(t, 0)
	}
	inner := s.lift(sum, 2+2*at)
	outer := s.congruence(t, inner)
	atom, _ := After(t, outer).Atom()
	if atom.Form() != checker.NonNegative || atom.Arg(0).Form() != checker.If || atom != After(t, outer) {
		return nil
	}
	return s.Then(outer, s.lift(atom, 0))
}

// isWorthLifting reports whether a sum has just one choice, and that a small one.
func (s *Simplifier) isWorthLifting(l checker.Linear) bool {
	choices := slices.DeleteFunc(slices.Clone(l.Terms), func(m checker.Multiple) bool { return m.Monomial.Form() != checker.If })
	return len(choices) == 1 && len(l.Terms) <= maxChoices && s.isSmallChoice(choices[0].Monomial)
}
