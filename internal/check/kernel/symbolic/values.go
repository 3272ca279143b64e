package symbolic

import (
	"slices"
	"strings"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// constructs reports whether t has a constructor on top. Literals do, but `- X` and `X / Y` compute.
func (th *Theory) constructs(t *term.Term) bool {
	return !t.IsVar() && th.operators[t.Symbol().Index].constructor &&
		(t.IsLiteral() || !t.Is(term.Minus) && !t.Is(term.Division))
}

// IsCall reports whether t has a defined or built-in function on top.
func (th *Theory) IsCall(t *term.Term) bool { return !t.IsVar() && !th.constructs(t) }

// IsRigid reports whether every instance of t has t's own constructor on top.
func (th *Theory) IsRigid(t *term.Term) bool {
	f := t.Symbol()
	return th.constructs(t) && !f.Assoc && !f.Idem && f.Identity == nil
}

// Collection returns the constructor of lists or multisets on top of t, or nil.
func (th *Theory) Collection(t *term.Term) *term.Symbol {
	if f := t.Symbol(); th.constructs(t) && f.Assoc && !f.Idem && (f.Comm || f.LeftID == f.RightID) {
		return f
	}
	return nil
}

// Normalised returns the constructor term whose normal form t stands for, or nil.
func (th *Theory) Normalised(t *term.Term) *term.Term {
	if !t.IsVar() && t.Symbol().Index >= len(th.module.Symbols) {
		return t.Args()[0]
	}
	return nil
}

// IsPattern reports whether a term matches t exactly when it equals an instance of t.
func (th *Theory) IsPattern(t *term.Term) bool {
	return !t.Any(func(u *term.Term) bool {
		return th.IsCall(u) && (!u.Is(term.Minus) || !u.Args()[0].Sort().Leq(th.positive))
	})
}

// Evaluated returns the term that stands for the normal form of t, as a module writes it.
func (th *Theory) Evaluated(t *term.Term) *term.Term {
	if !th.tidied || t.IsVar() {
		return t
	}
	return th.NormalForm(t.Map(th.Evaluated))
}

// NormalForm returns the term that stands for the normal form of t, whose arguments are normal.
func (th *Theory) NormalForm(t *term.Term) *term.Term {
	if t.IsVar() {
		return t
	}
	if f := th.operators[t.Symbol().Index].normaliser; f != nil && !hasLooseWildcard(t) {
		return term.App(f, t)
	}
	return t
}

func isWildcard(t *term.Term) bool { return t.Is(term.Wildcard) || t.Is(term.Summand) }

// IsValue reports whether t surely holds no stuck call. It then has the sort that it seems to have.
func (s *Simplifier) IsValue(t *term.Term) bool {
	if t.IsVar() {
		return !logic.IsWild(t)
	}
	return s.constructs(t) && all(t.Args(), s.IsValue) || s.returns(t)
}

// sortOf returns a sort that t surely has. A call that may be stuck tells nothing.
func (s *Simplifier) sortOf(t *term.Term) *term.Sort {
	var reliable func(*term.Term) bool
	reliable = func(t *term.Term) bool {
		return t.IsVar() || s.constructs(t) && all(t.Args(), reliable) || s.returns(t)
	}
	if reliable(t) {
		return t.Sort()
	}
	return t.Kind().Top()
}

// returns reports whether t is a call that surely gives a value.
func (s *Simplifier) returns(t *term.Term) bool {
	if s.constructs(t) {
		return false
	}
	f, args := t.Symbol(), t.Args()
	switch f.Special {
	case term.Equality, term.Unequal, term.SortTest, term.Count, term.Sum:
		return true
	case term.Branch:
		return args[0].Sort().Leq(s.yes.Sort()) && all(args, s.IsValue)
	case plus, minus, times, term.Minus, quo, rem, less, atMost, greater, atLeast:
		value, _ := s.classify(t)
		return value
	}
	if inner := s.Normalised(t); inner != nil {
		f, args = inner.Symbol(), inner.Args()
		if !s.constructs(inner) || s.definition(f).merges != nil {
			return s.IsValue(inner)
		}
	}
	return all(args, s.IsValue) && s.accepts(f, args)
}

// keeps reports whether f gives a value of the declared result sort on all values of the argument sorts.
// A built-in does so only by its own declarations, and on its own values.
func (s *Simplifier) keeps(f *term.Symbol, d term.Decl) bool {
	if f.Special != "" {
		return d.Predefined && !d.Result.IsKind() && isTotalBuiltIn(f) && !slices.ContainsFunc(d.Args, s.isWidened)
	}
	return f.Parameter && !d.Result.IsKind() || s.isTotal(f) || slices.Contains(s.presumed, f)
}

// isTotalBuiltIn reports whether f computes a value wherever its declarations promise a sort.
func isTotalBuiltIn(f *term.Symbol) bool {
	family, _, _ := strings.Cut(string(f.Special), " ")
	return slices.Contains([]term.Special{"number", "string", "qid", term.Minus, term.Division,
		term.Not, term.And, term.Or, term.Xor, term.Implies}, term.Special(family))
}

// accepts reports whether the arguments are of sorts for which f keeps a declaration.
func (s *Simplifier) accepts(f *term.Symbol, args []*term.Term) bool {
	fits := func(d term.Decl, order func(int) int) bool {
		for i, arg := range args {
			if !arg.Sort().Leq(d.Args[order(i)]) {
				return false
			}
		}
		return true
	}
	return slices.ContainsFunc(f.Decls, func(d term.Decl) bool {
		if len(args) > f.Arity() {
			return d.Result.Leq(d.Args[1]) && fits(d, func(int) int { return 0 }) && fits(d, func(int) int { return 1 }) && s.keeps(f, d)
		}
		return (fits(d, func(i int) int { return i }) || f.Comm && fits(d, func(i int) int { return 1 - i })) && s.keeps(f, d)
	})
}

// IsElement reports whether t is surely one element of a collection built by f.
func (s *Simplifier) IsElement(f *term.Symbol, t *term.Term) bool {
	if s.IsRigid(t) {
		return f.Identity == nil || t.Symbol() != f.Identity.Symbol()
	}
	return !s.mayHead(f, s.sortOf(t))
}

// mayHead reports whether a term of that sort can have f on top, or be the identity of f.
func (th *Theory) mayHead(f *term.Symbol, sort *term.Sort) bool {
	return th.isRefined(sort) || f.Identity != nil && f.Identity.Sort().Leq(sort) ||
		slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Result.Leq(sort) })
}

// isSingle reports whether t is surely one element of whatever collection it is in.
func (s *Simplifier) isSingle(t *term.Term) bool {
	return all(s.assoc[t.Kind().Index], func(f *term.Symbol) bool { return s.IsElement(f, t) })
}

func all[T any](items []T, test func(T) bool) bool {
	for _, item := range items {
		if !test(item) {
			return false
		}
	}
	return true
}
