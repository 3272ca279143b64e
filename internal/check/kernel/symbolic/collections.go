package symbolic

import (
	"slices"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// maxPairings is the most elements whose pairings the simplifier spells out by itself.
const maxPairings = 4

// equalItems simplifies an equality of lists or multisets, as far as that needs no new variable.
func (s *Simplifier) equalItems(f *term.Symbol, left, right []*term.Term) *logic.Formula {
	left, right = cancel(f.Comm, left, right)
	isElement := func(t *term.Term) bool { return s.IsElement(f, t) }
	if len(left) == 0 || len(right) == 0 {
		rest := slices.Concat(left, right)
		if len(rest) > 0 && (f.Identity == nil || slices.ContainsFunc(rest, isElement)) {
			return logic.False
		}
		return s.equalEach(rest, slices.Repeat([]*term.Term{f.Identity}, len(rest)))
	}
	if len(left) == 1 && len(right) == 1 {
		return s.equal(left[0], right[0])
	}
	pair := func(i, j int) *logic.Formula {
		first := s.equal(left[i], right[j])
		if first == logic.False {
			return first
		}
		return logic.And(first, s.equalItems(f, without(left, i), without(right, j)))
	}
	if !f.Comm && isElement(left[0]) && isElement(right[0]) {
		return pair(0, 0)
	}
	if i, j := len(left)-1, len(right)-1; !f.Comm && isElement(left[i]) && isElement(right[j]) {
		return pair(i, j)
	}
	if all(right, isElement) {
		left, right = right, left
	}
	whole, other := term.App(f, left...), term.App(f, right...)
	if !all(left, isElement) {
		return s.oriented(whole, other)
	}
	// One side is known element by element, so each element of the other is one of those.
	elements := 0
	for j, item := range right {
		if !isElement(item) {
			continue
		}
		var partners []int
		for i := range left {
			if (i == 0 || !f.Comm || !term.Equal(left[i], left[i-1])) && s.equal(left[i], item) != logic.False {
				partners = append(partners, i)
			}
		}
		if elements++; elements > len(left) || len(partners) == 0 {
			return logic.False
		}
		if f.Comm && (len(partners) == 1 || len(left) <= maxPairings && !other.Any(logic.IsBound) && all(right, isElement)) {
			ways := make([]*logic.Formula, len(partners))
			for k, i := range partners {
				ways[k] = pair(i, j)
			}
			return s.choice(whole, other, ways...)
		}
	}
	if elements == len(right) && elements < len(left) {
		return logic.False
	}
	return s.oriented(whole, other)
}

// oriented puts a call or a variable on the left of an equality of collections.
func (s *Simplifier) oriented(left, right *term.Term) *logic.Formula {
	if !s.constructs(right) {
		left, right = right, left
	}
	return s.equality(left, right)
}

// cancel drops what two sequences of items have in common: anywhere in multisets, at the ends of lists.
func cancel(anywhere bool, left, right []*term.Term) (_, _ []*term.Term) {
	if anywhere {
		var kept []*term.Term
		for _, item := range left {
			if j := term.Index(right, item); j >= 0 {
				right = without(right, j)
			} else {
				kept = append(kept, item)
			}
		}
		return kept, right
	}
	for len(left) > 0 && len(right) > 0 && term.Equal(left[0], right[0]) {
		left, right = left[1:], right[1:]
	}
	for len(left) > 0 && len(right) > 0 && term.Equal(left[len(left)-1], right[len(right)-1]) {
		left, right = left[:len(left)-1], right[:len(right)-1]
	}
	return left, right
}

// pairings returns cases that cover an equality of collections, each with one item placed.
//
// In a multiset, the chosen element is an element of the other side or lies in one of its other
// items. In a list, one of the first two items starts with the other (Levi's lemma). Repeating
// this need not end, as in a W = W a, but each step is complete.
func (s *Simplifier) pairings(f *term.Symbol, left, right []*term.Term, chosen int) []*logic.Formula {
	join := func(items ...[]*term.Term) *term.Term { return term.App(f, slices.Concat(items...)...) }
	same := func(a, b []*term.Term) *logic.Formula {
		if f.Identity == nil && (len(a) == 0 || len(b) == 0) {
			return logic.Truth(len(a) == len(b))
		}
		return logic.Equal(join(a), join(b))
	}
	var cases []*logic.Formula
	// begins adds the cases in which whole is the items of start and more, with which the others go on.
	begins := func(whole *term.Term, start, afterWhole, afterStart []*term.Term) {
		if f.Identity == nil || s.IsElement(f, whole) {
			cases = append(cases, logic.And(logic.Equal(whole, join(start)), same(afterWhole, afterStart)))
		}
		if !s.IsElement(f, whole) {
			more := []*term.Term{s.partOf(f, whole)}
			cases = append(cases, logic.Exists(more, logic.Equal(whole, join(start, more)), same(slices.Concat(more, afterWhole), afterStart)))
		}
	}
	if f.Comm {
		for j, item := range right {
			if term.Index(right, item) == j {
				begins(item, left[chosen:chosen+1], without(right, j), without(left, chosen))
			}
		}
		return cases
	}
	if s.IsElement(f, right[0]) || !s.IsElement(f, left[0]) && (len(left) == 1 || !s.IsElement(f, left[1])) {
		left, right = right, left
	}
	switch {
	case s.IsElement(f, left[0]):
		if f.Identity != nil {
			cases = append(cases, logic.And(logic.Equal(right[0], f.Identity), same(left, right[1:])))
		}
		begins(right[0], left[:1], right[1:], left[1:])
	case len(left) > 1 && s.IsElement(f, left[1]):
		begins(left[0], right[:1], left[1:], right[1:])
		begins(right[0], left[:2], right[1:], left[2:])
	default:
		begins(left[0], right[:1], left[1:], right[1:])
		begins(right[0], left[:1], right[1:], left[1:])
	}
	return cases
}

// partOf returns a bound variable that ranges over the parts of a collection.
func (s *Simplifier) partOf(f *term.Symbol, whole *term.Term) *term.Term {
	class, sort, name := logic.Bound, f.Range.Top(), "REST"
	if !s.IsValue(whole) {
		class |= logic.Wild
	}
	if own := s.sortOf(whole); own.Leq(s.PartSort(f)) {
		sort = s.PartSort(f)
	}
	if whole.IsVar() {
		name = logic.Base(whole)
	}
	return logic.NewVar(class, 0, name, sort)
}

// PartSort returns a sort that holds a collection of f exactly when it holds all its parts.
func (th *Theory) PartSort(f *term.Symbol) *term.Sort {
	for _, d := range f.Decls {
		sort := d.Result
		within := func(e term.Decl) bool { return e.Result.Leq(sort) && e.Args[0].Leq(sort) && e.Args[1].Leq(sort) }
		if d.Args[0] == sort && d.Args[1] == sort && all(f.Decls, within) && !th.isRefined(sort) &&
			(f.Identity == nil || f.Identity.Sort().Leq(sort)) {
			return sort
		}
	}
	return f.Range.Top()
}

// smaller simplifies a comparison of sizes. An integer's size is its magnitude plus one, an
// identity's is none, and any other term's is one more than the sizes of its arguments together.
func (s *Simplifier) smaller(left, right *term.Term) *logic.Formula {
	switch {
	case s.IsInteger(left) && s.IsInteger(right) && s.LowerBound(left) != nil && s.LowerBound(right) != nil:
		return s.nonNegative(s.Linear(left).Plus(s.Linear(right).Neg()).Below())
	case s.isProperPart(left, right):
		return logic.True
	case term.Equal(left, right):
		return logic.False
	}
	return s.known(logic.Smaller(left, right))
}

// isProperPart reports whether whole is surely built from part and something more.
func (s *Simplifier) isProperPart(part, whole *term.Term) bool {
	within := func(arg *term.Term) bool { return term.Equal(part, arg) || s.isProperPart(part, arg) }
	f := s.Collection(whole)
	if f == nil {
		return s.IsRigid(whole) && slices.ContainsFunc(whole.Args(), within)
	}
	if part.Kind() == whole.Kind() {
		missing, more := cancel(true, part.Elements(f), whole.Args())
		if len(missing) == 0 && slices.ContainsFunc(more, s.isSingle) {
			return true
		}
	}
	return slices.ContainsFunc(whole.Args(), func(item *term.Term) bool { return s.isProperPart(part, item) })
}
