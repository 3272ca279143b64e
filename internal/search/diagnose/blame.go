package diagnose

import (
	"slices"

	"reprove/rewrite/term"
)

// blame is the variables on whose values a failure rests.
type blame struct {
	whole   []*term.Term
	tallies []*term.Term // calls of count, sum and has on a variable, of which only the elements that fit matter
	picked  term.Subst   // for a variable, each of its elements that a := has picked out
}

func (d *diagnosis) blameCondition(cond term.Condition) {
	cond.Any(func(f term.Fragment) bool {
		switch {
		case f.IsFormula() || f.Form == term.Matches: // a match is to blame only if its variables are
		case f.Right == nil:
			d.blameTerms(f.Left)
		default:
			d.blameTerms(f.Left, f.Right)
		}
		return false
	})
}

func (b *blame) blameTerms(terms ...*term.Term) {
	for _, t := range terms {
		switch {
		case t.IsVar():
			b.whole = t.AppendVars(b.whole)
		case (t.Is(term.Count) || t.Is(term.Sum) || t.Is(term.Has)) && t.Arg(1).IsVar():
			b.tallies = append(b.tallies, t)
			b.blameTerms(t.Arg(0))
		default:
			b.blameTerms(t.Operands()...)
		}
	}
}

// A locator finds the parts of a state that the blamed variables, or else the pattern itself, stand for.
type locator struct {
	*diagnosis
	explicit bool // what the pattern spells out is to blame too
	paths    [][]*term.Term
}

// locate returns paths into a state that the claim's pattern matches.
func (d *diagnosis) locate(state *term.Term) [][]*term.Term {
	d.followMatches()
	l := &locator{diagnosis: d, explicit: d.claim.Never}
	l.visit(d.claim.Pattern, state, nil)
	return l.paths
}

// followMatches passes the blame from a variable that a := binds to the term that it was matched in.
func (d *diagnosis) followMatches() {
	var matches []term.Fragment
	slices.Concat(d.claim.Given, d.claim.Then).Any(func(f term.Fragment) bool {
		if f.Form == term.Matches {
			matches = append(matches, f)
		}
		return false
	})
	for _, f := range slices.Backward(matches) {
		switch {
		case !slices.ContainsFunc(d.matchedIn(term.Condition{f}), d.isBlamed):
		case f.Right.IsVar() && isCollection(f.Left):
			for _, part := range f.Left.Args() {
				if !isRestOf(f.Left, part) {
					d.picked = d.picked.Bind(f.Right, d.latest.Apply(part))
				}
			}
		default:
			d.blameTerms(f.Right)
		}
	}
}

func (d *diagnosis) isBlamed(v *term.Term) bool { return term.Index(d.whole, v) >= 0 }

func (l *locator) mark(path []*term.Term) { l.paths = append(l.paths, slices.Clone(path)) }

// visit looks at a part of the pattern and the subject that it matches, which is at the end of path.
func (l *locator) visit(pattern, subject *term.Term, path []*term.Term) {
	f := pattern.Symbol()
	switch {
	case pattern.IsVar():
		l.visitVariable(pattern, subject, path)
	case pattern.IsGround():
		if l.explicit {
			l.mark(path)
		}
	case f.Assoc || f.Comm:
		l.visitCollection(pattern, subject, path)
	case f == subject.Symbol() && f.Special == "" && !f.Iter:
		for i, arg := range pattern.Args() {
			l.visit(arg, subject.Arg(i), append(path, subject.Arg(i)))
		}
	case l.explicit || pattern.Any(l.isBlamed):
		l.mark(path)
	}
}

func (l *locator) visitVariable(v, subject *term.Term, path []*term.Term) {
	switch {
	case l.isBlamed(v) || l.explicit && l.isRepeated(v):
		l.mark(path)
	case subject.IsVar() || !subject.Symbol().Assoc:
		l.markElement(v, subject, path)
	default:
		for _, element := range subject.Args() {
			l.markElement(v, element, append(path, element))
		}
	}
}

// markElement marks an element of the value of v, if the failure rests on it.
func (l *locator) markElement(v, element *term.Term, path []*term.Term) {
	counts := func(tally *term.Term) bool {
		if !term.Equal(tally.Arg(1), v) {
			return false
		}
		share := l.value(term.App(tally.Symbol(), tally.Arg(0), element), l.latest)
		return share != nil && !share.Is(term.Zero) && !share.Is(term.False)
	}
	isPicked := func(b term.Binding) bool { return term.Equal(b.Var, v) && term.Equal(b.Value, element) }
	if l.isBlamed(v) || slices.ContainsFunc(l.tallies, counts) || slices.ContainsFunc(l.picked, isPicked) {
		l.mark(path)
	}
}

func (l *locator) visitCollection(pattern, subject *term.Term, path []*term.Term) {
	join := pattern.Symbol()
	below := func(element *term.Term) []*term.Term {
		if subject.Symbol() != join {
			return path // the subject is the one element
		}
		return append(path, element)
	}
	for _, part := range pattern.Args() {
		instance := l.latest.Apply(part)
		switch {
		case part.IsVar():
			for _, element := range instance.Elements(join) {
				l.markElement(part, element, below(element))
			}
		case l.explicit && !part.Any(isCollection):
			l.markSpelt(part, below(instance))
		default:
			l.visit(part, instance, below(instance))
		}
	}
}

// markSpelt marks an element that a pattern asks for, unless the pattern only names its parts for no purpose.
func (l *locator) markSpelt(part *term.Term, path []*term.Term) {
	matters := func(t *term.Term) bool { return t.IsGround() || l.isBlamed(t) || l.isRepeated(t) }
	if part.Any(matters) || !l.claim.Pattern.Any(matters) {
		l.mark(path)
	}
}

func (l *locator) isRepeated(v *term.Term) bool {
	occurrences := 0
	return v.IsVar() && l.claim.Pattern.Any(func(t *term.Term) bool {
		if term.Equal(t, v) {
			occurrences++
		}
		return occurrences > 1
	})
}

func isCollection(t *term.Term) bool { return !t.IsVar() && t.Symbol().Assoc && !t.IsGround() }
