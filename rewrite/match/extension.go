package match

import "reprove/rewrite/term"

// An Extension tells which portion of the subject a solution has matched.
type Extension struct {
	// Whole reports that the portion is all of the subject.
	Whole func(*Frame) bool
	// Replace returns the subject with t in place of the portion, which must not be all of it.
	Replace func(fr *Frame, t *term.Term) *term.Term
	// Rest is what lies outside the portion, where that is a multiset less some single elements.
	Rest *Part
}

// Extends reports whether a pattern can match a portion of a term that f heads.
func Extends(f *term.Symbol) bool { return f != nil && (f.Assoc || f.IsIter()) }

// expectPortion is expect with extension, for a subject whose top operator f Extends.
// A portion has f on top too. The result is filled in by Solve.
func (c *Compiler) expectPortion(p *term.Term, f *term.Symbol, slot int) *Extension {
	extension := &Extension{}
	switch {
	case f.IsIter():
		c.goals = append(c.goals, &tower{f, p, slot, extension})
	case f.Comm:
		c.goals = append(c.goals, c.newMultiset(f, p, slot, extension))
	default:
		c.goals = append(c.goals, newList(f, p, slot, extension))
	}
	return extension
}

// MatchPortion is Match with extension, for a subject whose top operator is f.
// It returns nil where only the whole subject can match.
func (c *Compiler) MatchPortion(pattern *term.Term, f *term.Symbol, slot int) *Extension {
	if !Extends(f) || !c.mayHead(pattern, f) {
		c.Match(pattern, slot)
		return nil
	}
	extension := c.expectPortion(pattern, f, slot)
	c.Solve()
	return extension
}
