package symbolic

import (
	"slices"

	"reprove/internal/check/logic"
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
	if sort.IsKind() || s.spent > maxRewrites || !s.IsRigid(t) || t.IsLiteral() || t.Any(logic.IsBound) || form == logic.FormValue && !s.IsValue(t) ||
		slices.ContainsFunc(sort.Kind.Sorts, func(sub *term.Sort) bool { return sub.Parameter && sub.Leq(sort) }) {
		return nil
	}
	s.spent += maxRewrites / 200 // a condition may ask about the same term again
	for _, mb := range s.module.Memberships {
		if !mb.Sort.Leq(sort) {
			continue
		}
		way := s.meets(t, mb)
		if way == nil || way != logic.False && s.mayBeForestalled(t, mb, way) {
			return nil
		}
		ways = append(ways, way)
	}
	return ways
}

// meets says that t matches a membership and meets its condition. It returns nil if it cannot tell.
func (s *Simplifier) meets(t *term.Term, mb *term.Statement) *logic.Formula {
	sc := &Scope{Theory: s.Theory}
	left := sc.Pattern(mb.Left)
	body := append([]*logic.Formula{logic.Equal(t, left)}, sc.Condition(mb.Cond)...)
	if mb.Nonexec || sc.Approximate || left.IsVar() || s.system.Reach != nil {
		return nil
	}
	if way := s.decide(logic.Exists(sc.Vars, body...)); !way.Any(logic.IsBound) {
		return way
	}
	return nil
}

// mayBeForestalled reports whether t, where it meets a membership, may have a sort that is neither above nor
// below the membership's. Maude gives a term one sort and only ever lowers it, so it would skip the membership.
func (s *Simplifier) mayBeForestalled(t *term.Term, mb *term.Statement, met *logic.Formula) bool {
	isBeside := func(sort *term.Sort) bool {
		return sort.Kind == mb.Sort.Kind && !sort.Leq(mb.Sort) && !mb.Sort.Leq(sort)
	}
	given := *s
	given.facts, given.inert = slices.Concat(s.facts, []*logic.Formula{met}), nil
	if met.Is(logic.FormExists) {
		given.facts = append(given.facts, met.Body...)
	}
	defer func() { s.spent = given.spent }()
	return slices.ContainsFunc(t.Symbol().Decls, func(d term.Decl) bool { return isBeside(d.Result) }) ||
		slices.ContainsFunc(s.module.Memberships, func(other *term.Statement) bool {
			return isBeside(other.Sort) && given.meets(t, other) != logic.False
		})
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
