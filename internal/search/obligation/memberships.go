package obligation

import (
	"slices"

	"reprove/internal/check/logic"
	"reprove/internal/diag"
	"reprove/rewrite/term"
)

// checkMemberships proves that finding a term's sort ends. A condition may build terms whose sorts
// are found by conditions again, so each of those must be smaller than the term that it comes from.
// The memberships of Reach are transitions, which may well go on for ever.
func (c *checker) checkMemberships() {
	conditional := slices.DeleteFunc(slices.Clone(c.Memberships), func(mb *term.Statement) bool {
		return mb.Cond == nil || mb.Nonexec || c.block.Reach != nil && mb.Sort.Leq(c.block.Reach)
	})
	isTested := func(t *term.Term) bool {
		return slices.ContainsFunc(conditional, func(mb *term.Statement) bool { return c.mayTest(mb, t) })
	}
	for _, mb := range conditional {
		built := c.unbounded(mb, []*term.Term{mb.Left}, isTested)
		for _, f := range slices.Concat(logic.Calls(c.Module, termsOf(mb.Cond)...)...) {
			for _, eq := range c.definitions(f) {
				if built == nil {
					built = c.unbounded(eq, eq.Left.Args(), isTested)
				}
			}
		}
		if built != nil {
			c.assume(diag.Warningf(mb.Pos, "the condition of this membership builds %v, whose sort may need it again", bare(built)),
				"termination of the memberships of %v", mb.Sort)
		}
	}
}

// mayTest reports whether building t may make Maude try a membership.
func (c *checker) mayTest(mb *term.Statement, t *term.Term) bool {
	f, own := t.Symbol(), mb.Left.Symbol()
	if f == nil || t.Kind() != mb.Left.Kind() {
		return false
	}
	matchesOthers := own == nil || own.Identity != nil || own.Idem || own.Special != ""
	return f == own || matchesOthers && (c.IsConstructor(f) || f.Special != "" && !f.Poly)
}

// unbounded returns a tested term that a statement builds, and that may be as large as each of the given ones.
func (c *checker) unbounded(s *term.Statement, given []*term.Term, isTested func(*term.Term) bool) *term.Term {
	a := &arithmetic{checker: c, normal: slices.Clone(given)}
	built := termsOf(nil, s.Right)
	for _, fragment := range s.Cond {
		if fragment.Form != term.Matches {
			built = append(built, fragment.Left)
		}
		built = termsOf(nil, append(built, fragment.Right)...)
	}
	for _, whole := range built {
		for t := range subterms(whole) {
			exceeds := func(source *term.Term) bool { return a.entails(a.size(source), a.size(t).plus(constant(1))) }
			if isTested(t) && !slices.ContainsFunc(given, exceeds) {
				return t
			}
		}
	}
	return nil
}
