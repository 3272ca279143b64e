package obligation

import (
	"iter"
	"slices"

	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// subterms yields t and all its subterms, outermost first.
func subterms(t *term.Term) iter.Seq[*term.Term] {
	return func(yield func(*term.Term) bool) { t.Any(func(sub *term.Term) bool { return !yield(sub) }) }
}

// below reports whether a proper subterm of t passes the test.
func below(t *term.Term, test func(*term.Term) bool) bool {
	return slices.ContainsFunc(t.Args(), func(arg *term.Term) bool { return arg.Any(test) })
}

// termsOf lists the terms of a condition after those others that are not nil.
func termsOf(cond term.Condition, others ...*term.Term) []*term.Term {
	for _, fragment := range cond {
		others = append(others, fragment.Left, fragment.Right)
	}
	return slices.DeleteFunc(others, func(t *term.Term) bool { return t == nil })
}

func statementTerms(s *term.Statement) []*term.Term { return termsOf(s.Cond, s.Left, s.Right) }

// instance returns eq under s.
func instance(eq *term.Statement, s term.Subst) *term.Statement {
	image := *eq
	image.Left, image.Right, image.Cond = s.Apply(eq.Left), s.Apply(eq.Right), eq.Cond.Map(s.Apply)
	return &image
}

// fresh returns eq with new variables, which have no sort that unification would misjudge.
func (c *checker) fresh(eq *term.Statement) *term.Statement {
	var renaming term.Subst
	for _, v := range eq.Cond.AppendVars(eq.Left.AppendVars(nil)) {
		sort := v.Sort()
		if c.needsMemberships(sort) {
			sort = sort.Kind.Top()
		}
		renaming = renaming.Bind(v, c.names.Fresh(sort))
	}
	return instance(eq, renaming)
}

// needsMemberships reports whether a term can have the sort though no declaration says so.
func (c *checker) needsMemberships(sort *term.Sort) bool {
	return !sort.IsKind() && len(c.Memberships) > 0 && c.dependsOnMemberships(sort, map[*term.Sort]bool{})
}

func (c *checker) dependsOnMemberships(sort *term.Sort, seen map[*term.Sort]bool) bool {
	if seen[sort] {
		return false
	}
	seen[sort] = true
	if slices.ContainsFunc(c.Memberships, func(mb *term.Statement) bool { return mb.Sort.Leq(sort) && !mb.Left.Sort().Leq(sort) }) {
		return true
	}
	for _, f := range c.Constructors(sort) {
		for _, d := range f.Decls {
			if d.Result.Leq(sort) && slices.ContainsFunc(d.Args, func(arg *term.Sort) bool { return c.dependsOnMemberships(arg, seen) }) {
				return true
			}
		}
	}
	return false
}

// evaluates reports whether an equation or a built-in may change the top of t.
func (c *checker) evaluates(t *term.Term) bool {
	if t.IsVar() || t.IsLiteral() {
		return false
	}
	switch f := t.Symbol(); f.Special {
	case "", term.True, term.False, term.Successor:
		return f.Parameter || len(c.EquationsOf(f)) > 0
	}
	return true
}

// isData reports whether every instance of t by normal forms is one itself.
func (c *checker) isData(t *term.Term) bool { return !t.Any(c.evaluates) }

func (c *checker) pattern(t *term.Term) *match.Pattern {
	if c.patterns[t] == nil {
		c.patterns[t] = match.Compile(t)
	}
	return c.patterns[t]
}

// extended returns the equations that match a whole term where eq matches it or, under an assoc
// operator, a part of it.
func (c *checker) extended(eq *term.Statement) []*term.Statement {
	f := eq.Left.Symbol()
	if !f.Assoc {
		return []*term.Statement{eq}
	}
	if c.extensions[eq] == nil {
		before, after := []*term.Term{c.names.Fresh(f.Range.Top())}, []*term.Term{c.names.Fresh(f.Range.Top())}
		around := func(before, after []*term.Term) *term.Statement {
			wide := *eq
			wide.Left = term.App(f, slices.Concat(before, []*term.Term{eq.Left}, after)...)
			wide.Right = term.App(f, slices.Concat(before, []*term.Term{eq.Right}, after)...)
			return &wide
		}
		forms := []*term.Statement{around(nil, after), eq}
		if !f.Comm {
			forms = append([]*term.Statement{around(before, after), around(before, nil)}, forms...)
		}
		if f.LeftID && f.RightID {
			forms = forms[:1]
		}
		c.extensions[eq] = forms
	}
	return c.extensions[eq]
}

// bare writes a pattern for a message, as the user typed it.
func bare(t *term.Term) string { return term.Printer{Bare: true}.Term(t) }

func hasAxioms(t *term.Term) bool {
	f := t.Symbol()
	return f != nil && (f.Assoc || f.Comm || f.Idem || f.Identity != nil)
}

// hasPlaces reports whether each argument of f keeps its place.
func hasPlaces(f *term.Symbol) bool { return !f.Assoc && !f.Comm && f.Identity == nil }

func isTruthValue(t *term.Term) bool { return t.Is(term.True) || t.Is(term.False) }
