package symbolic

import (
	"fmt"
	"slices"

	"reprove/prover/logic"
	"reprove/rewrite/term"
)

// sorted simplifies a FormSorted or FormValue.
func (s *Simplifier) sorted(form logic.Form, t *term.Term, sort *term.Sort) *logic.Formula {
	if t.Sort().Leq(sort) && (s.IsValue(t) || form == logic.FormSorted && s.sortOf(t).Leq(sort)) {
		return logic.True
	}
	each := func(args []*term.Term, sortOf func(int) *term.Sort) *logic.Formula {
		conditions := make([]*logic.Formula, len(args))
		for i, arg := range args {
			conditions[i] = s.sorted(form, arg, sortOf(i))
		}
		return logic.And(conditions...)
	}
	declared := func(f *term.Symbol, args ...*term.Term) (ways []*logic.Formula) {
		for _, d := range widestDecls(f, sort) {
			if ways = append(ways, each(args, func(i int) *term.Sort { return d.Args[i] })); f.Comm {
				ways = append(ways, each(args, func(i int) *term.Sort { return d.Args[1-i] }))
			}
		}
		return ways
	}
	switch f, args := s.Collection(t), t.Args(); {
	case sort.IsKind() && s.constructs(t):
		return each(args, func(i int) *term.Sort { return args[i].Kind().Top() })
	case s.isRefined(sort):
		if ways := s.memberships(form, t, sort); ways != nil {
			return logic.Or(append(declared(t.Symbol(), args...), ways...)...)
		}
	case s.IsInteger(t):
		return s.hasSign(t, sort)
	case t.IsLiteral():
		return logic.False
	case s.IsRigid(t):
		return logic.Or(declared(t.Symbol(), args...)...)
	case f != nil:
		part := s.PartSort(f)
		if part == sort || part.Leq(sort) && slices.ContainsFunc(args, func(arg *term.Term) bool {
			return s.IsElement(f, arg) && s.sortOf(arg).Leq(part)
		}) {
			return each(args, func(int) *term.Sort { return part })
		}
		first, rest := args[0], term.App(f, args[1:]...)
		ways := declared(f, first, rest)
		if f.Identity != nil {
			ways = append(ways, logic.And(s.equal(first, f.Identity), s.sorted(form, rest, sort)),
				logic.And(s.equal(rest, f.Identity), s.sorted(form, first, sort)))
		}
		return logic.Or(ways...)
	case s.haveNoMeet(s.sortOf(t), sort):
		return logic.False
	}
	return s.known(&logic.Formula{Form: form, Left: t, Sort: sort})
}

// memberships returns the conditions under which each membership puts a term in a sort, or nil if it cannot tell.
func (s *Simplifier) memberships(form logic.Form, t *term.Term, sort *term.Sort) (ways []*logic.Formula) {
	if sort.IsKind() || s.spent > maxRewrites || !s.IsRigid(t) || t.IsLiteral() || t.Any(logic.IsBound) || form == logic.FormValue && !s.IsValue(t) {
		return nil
	}
	s.spent += maxRewrites / 200 // a condition may ask about the same term again
	for _, mb := range s.module.Memberships {
		if !mb.Sort.Leq(sort) {
			continue
		}
		sc := &Scope{Theory: s.Theory}
		left := sc.Pattern(mb.Left)
		body := append([]*logic.Formula{logic.Equal(t, left)}, sc.Condition(mb.Cond)...)
		if mb.Nonexec || sc.Approximate || left.IsVar() || s.system.Reach != nil {
			return nil
		}
		if ways = append(ways, s.decide(logic.Exists(sc.Vars, body...))); ways[len(ways)-1].Any(logic.IsBound) {
			return nil
		}
	}
	return ways
}

// widestDecls returns the declarations of f into a sort, but for those that another one includes.
func widestDecls(f *term.Symbol, sort *term.Sort) []term.Decl {
	includes := func(d, e term.Decl) bool {
		return slices.EqualFunc(e.Args, d.Args, (*term.Sort).Leq)
	}
	var widest []term.Decl
	for _, d := range f.Decls {
		if d.Result.Leq(sort) && !slices.ContainsFunc(widest, func(e term.Decl) bool { return includes(e, d) }) {
			widest = append(slices.DeleteFunc(widest, func(e term.Decl) bool { return includes(d, e) }), d)
		}
	}
	return widest
}

// areDisjoint reports whether t cannot be equal to other, by t's sort.
func (s *Simplifier) areDisjoint(t, other *term.Term) bool {
	switch sort := s.sortOf(t); {
	case s.isRefined(sort):
		return false
	case other.IsLiteral():
		return !other.Sort().Leq(sort)
	case s.IsRigid(other):
		return widestDecls(other.Symbol(), sort) == nil
	default:
		return s.haveNoMeet(sort, s.sortOf(other))
	}
}

func (th *Theory) haveNoMeet(a, b *term.Sort) bool {
	return !a.Leq(b) && !b.Leq(a) && !th.isRefined(a) && !th.isRefined(b) && a.Meets(b) == nil
}

func (th *Theory) hasMemberships(sort *term.Sort) bool {
	return slices.ContainsFunc(th.module.Memberships, func(mb *term.Statement) bool { return mb.Sort.Leq(sort) })
}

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
	var builtIn []*term.Sort
	for _, f := range th.module.Symbols {
		if f.Special != "" && th.module.IsConstructor(f) {
			for _, d := range predefinedDecls(f) {
				builtIn = append(append(builtIn, d.Result), d.Args...)
			}
		}
	}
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

// openSorts returns the sorts of parameters, and those with no ground terms.
func openSorts(m *term.Module) map[*term.Sort]bool {
	open, inhabited := map[*term.Sort]bool{}, map[*term.Sort]bool{}
	var decls []term.Decl
	for _, f := range m.Symbols {
		if m.IsConstructor(f) {
			decls = append(decls, f.Decls...)
		}
	}
	inhabit := func(sort *term.Sort) {
		for _, super := range sort.Kind.Sorts {
			inhabited[super] = inhabited[super] || sort.Leq(super)
		}
	}
	for _, d := range decls {
		inhabit(d.Result)
	}
	headed := inhabited
	inhabited = map[*term.Sort]bool{}
	for _, kind := range m.Kinds {
		for _, sort := range kind.Sorts {
			if open[sort] = sort.Parameter || !headed[sort]; open[sort] {
				inhabit(sort)
			}
		}
	}
	for left := -1; left != len(decls); {
		left = len(decls)
		decls = slices.DeleteFunc(decls, func(d term.Decl) bool {
			built := all(d.Args, func(arg *term.Sort) bool { return inhabited[arg] })
			if built {
				inhabit(d.Result)
			}
			return built
		})
	}
	for sort := range open {
		open[sort] = open[sort] || !inhabited[sort]
	}
	return open
}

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
		flat := !th.hasMemberships(sub) && all(th.assoc[sort.Kind.Index], func(f *term.Symbol) bool { return !th.mayHead(f, sub) })
		if flat || th.open[sub] && !th.hasMemberships(sub) || th.IsIntegerSort(sub) {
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
