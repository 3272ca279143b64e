package obligation

import (
	"slices"

	"reprove/rewrite/term"
	"reprove/rewrite/unify"
)

// blockingVariable returns a variable of the call that some equation needs to know more of, and
// what the equation has in its place, or nil.
func (c *checker) blockingVariable(call *term.Term) (v, wanted *term.Term) {
	for _, eq := range c.candidates(call) {
		unifiers, _ := unify.Unify(c.ctx, c.fresh(eq).Left, call, &c.names)
		for _, v := range call.AppendVars(nil) {
			blocks := func(u term.Subst) bool { value := u.Apply(v); return !value.IsVar() || value.Sort() != v.Sort() }
			if len(unifiers) > 0 && !slices.ContainsFunc(unifiers, func(u term.Subst) bool { return !blocks(u) }) {
				return v, unifiers[0].Apply(v)
			}
		}
	}
	return nil, nil
}

// split returns patterns that cover the values of the sort. A list is split at its first element
// or, fromRight, at its last. It returns nil if it knows no such split.
func (c *checker) split(sort *term.Sort, fromRight bool) []*term.Term {
	patterns, collections := c.singleCases(sort)
	switch {
	case len(collections) > 1 || c.needsMemberships(sort):
		return nil
	case collections == nil:
		return patterns
	}
	f, widest := collections[0], sort
	for _, d := range f.Decls {
		for _, arg := range d.Args {
			if widest.Leq(arg) {
				widest = arg
			}
		}
	}
	elements, nested := c.singleCases(widest)
	if len(nested) > 1 {
		return nil
	}
	for _, element := range elements {
		if args := []*term.Term{element, c.names.Fresh(widest)}; f.Identity == nil || !term.Equal(element, f.Identity) {
			if fromRight {
				slices.Reverse(args)
			}
			patterns = append(patterns, term.App(f, args...))
		}
	}
	return c.byEmptiness(sort, f.Identity, patterns)
}

// byEmptiness returns the coarser split into the identity and a subsort such as NeSet, if there is one.
func (c *checker) byEmptiness(sort *term.Sort, identity *term.Term, patterns []*term.Term) []*term.Term {
	for _, sub := range sort.Kind.Sorts {
		outside := func(t *term.Term) bool { return !t.Sort().Leq(sub) && !term.Equal(t, identity) }
		if identity != nil && sub != sort && sub.Leq(sort) && !slices.ContainsFunc(patterns, outside) {
			return []*term.Term{identity, c.names.Fresh(sub)}
		}
	}
	return patterns
}

// singleCases returns patterns for the values of the sort, but for those of its assoc constructors.
func (c *checker) singleCases(sort *term.Sort) (patterns []*term.Term, collections []*term.Symbol) {
	for _, s := range sort.Kind.Sorts {
		if s.Leq(sort) && (s.Parameter || c.Constructors(s) == nil) {
			patterns = append(patterns, c.names.Fresh(s))
		}
	}
	for _, f := range c.Constructors(sort) {
		if f.Assoc {
			collections = append(collections, f)
			continue
		}
		for _, d := range f.Decls {
			switch {
			case !d.Result.Leq(sort) || !d.Ctor && isMarked(f):
			case f.Special == term.Floats || f.Special == term.Strings || f.Special == term.Qids:
				patterns = append(patterns, c.names.Fresh(d.Result))
			default:
				patterns = append(patterns, c.general(f, d))
			}
		}
	}
	return patterns, collections
}
