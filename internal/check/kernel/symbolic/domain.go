package symbolic

import (
	"fmt"
	"slices"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// isRefined reports whether terms can be in a sort for other reasons than their declarations.
func (th *Theory) isRefined(sort *term.Sort) bool { return sort.IsKind() || th.refined[sort] }

// refinedSorts returns the sorts that memberships add terms to, and those with an open subsort whose
// elements may have another sort too: a built-in one, or that of another parameter.
func (th *Theory) refinedSorts() map[*term.Sort]bool {
	refined := map[*term.Sort]bool{}
	refine := func(sub *term.Sort, unless func(super *term.Sort) bool) {
		for _, super := range sub.Kind.Sorts {
			if sub.Leq(super) && !unless(super) {
				refined[super] = true
			}
		}
	}
	for _, mb := range th.module.Memberships {
		refine(mb.Sort, mb.Left.Sort().Leq)
	}
	builtIn := th.module.BuiltInSorts()
	for sub, open := range th.open {
		for _, other := range sub.Kind.Sorts {
			unrelated := sub.Parameter && !sub.Leq(other) && !other.Leq(sub)
			if open && (unrelated && other.Parameter || (unrelated || sub.Leq(other)) && slices.Contains(builtIn, other)) {
				refine(sub, func(super *term.Sort) bool {
					return other.Leq(super) || slices.ContainsFunc(builtIn, func(b *term.Sort) bool { return sub.Leq(b) && b.Leq(super) })
				})
			}
		}
	}
	return refined
}

// isWidened reports whether a constructor of the user's builds terms of a sort.
func (th *Theory) isWidened(sort *term.Sort) bool {
	return slices.ContainsFunc(th.results, func(result *term.Sort) bool { return result.Leq(sort) })
}

// IsOpen reports whether a sort stands for any non-empty set.
func (th *Theory) IsOpen(sort *term.Sort) bool { return th.open[sort] }

// Shapes returns patterns that cover the values of a sort. Their variables are bound ones.
// A list or multiset is split into its first element and the rest.
func (th *Theory) Shapes(sort *term.Sort) ([]*term.Term, error) {
	count := 0
	fresh := func(sort *term.Sort) *term.Term {
		count++
		return logic.NewVar(logic.Bound, count, "", sort)
	}
	if th.IsIntegerSort(sort) {
		positive := term.App(th.module.Special(term.Successor), fresh(th.naturals))
		if sort.Leq(th.naturals) {
			return []*term.Term{th.module.Int(0), positive}, nil
		}
		return []*term.Term{th.module.Int(0), positive, term.App(th.module.Special(term.Minus), positive)}, nil
	}
	// The values of a sort that memberships define are among those of a sort above it.
	for _, wider := range slices.Backward(sort.Kind.Sorts) {
		if sort.Leq(wider) && !th.isRefined(wider) {
			return th.shapes(wider, nil, fresh)
		}
	}
	return th.shapes(sort, nil, fresh)
}

// shapes leaves out the terms with outer on top, whose elements are being listed.
func (th *Theory) shapes(sort *term.Sort, outer *term.Symbol, fresh func(*term.Sort) *term.Term) ([]*term.Term, error) {
	unknown := fmt.Errorf("the values of %s are not given by constructors alone", sort)
	if th.isRefined(sort) || th.open[sort] {
		return nil, unknown
	}
	var shapes []*term.Term
	covered := func(sub *term.Sort) bool {
		return slices.ContainsFunc(shapes, func(shape *term.Term) bool { return shape.IsVar() && sub.Leq(shape.Sort()) })
	}
	for _, sub := range sort.Kind.Sorts {
		if sub == sort || !sub.Leq(sort) || covered(sub) {
			continue
		}
		flat := all(th.assoc[sort.Kind.Index], func(f *term.Symbol) bool { return !th.mayHead(f, sub) })
		if (flat || th.open[sub]) && !logic.HasMemberships(th.module, sub) || th.IsIntegerSort(sub) {
			shapes = append(shapes, fresh(sub))
		} else if sub.Parameter {
			return nil, unknown
		}
	}
	var chained *term.Symbol
	for _, f := range th.module.Constructors(sort) {
		for _, d := range widestDecls(f, sort) {
			switch {
			case f == outer || all(f.Decls, func(e term.Decl) bool { return !e.Result.Leq(sort) || covered(e.Result) }):
			case f.Special != "" && f.Special != term.True && f.Special != term.False:
				return nil, unknown
			case outer == nil && (chained == nil || chained == f) && f.Assoc && sort.Leq(th.PartSort(f)) && f.LeftID == f.RightID:
				chained = f
			default:
				args := make([]*term.Term, len(d.Args))
				for i, arg := range d.Args {
					args[i] = fresh(arg)
				}
				shapes = append(shapes, term.App(f, args...))
			}
		}
	}
	if chained == nil {
		return shapes, nil
	}
	part := th.PartSort(chained)
	elements, err := th.shapes(part, chained, fresh)
	if chained.Identity != nil {
		shapes = []*term.Term{chained.Identity}
	}
	for _, element := range elements {
		if chained.Identity == nil || !term.Equal(element, chained.Identity) {
			shapes = append(shapes, term.App(chained, element, fresh(part)))
		}
	}
	return shapes, err
}
