package term

import (
	"cmp"
	"slices"
	"strings"

	"reprove/rewrite/stack"
)

// Equal reports whether s and t are equal modulo axioms.
func Equal(s, t *Term) bool { return s == t || s.digest == t.digest && alike(s, t) }

// alike is Equal for terms with one digest. Most often they have the very same operands.
func alike(s, t *Term) bool {
	if s.rank != t.rank || s.size != t.size || s.size == 0 || (s.flags|t.flags)&(iterated|roped) != 0 {
		return Compare(s, t) == 0
	}
	for i := range int(s.size) {
		if *s.cell(i) != *t.cell(i) {
			return Compare(s, t) == 0
		}
	}
	return true
}

// Compare is the total order that sorts the arguments of comm operators: by arity and symbol, then
// by number of arguments, then by arguments from the left. Variables come last.
func Compare(s, t *Term) int { return compare(s, t, 1) }

func compare(s, t *Term, depth int) int {
	for s != t {
		switch {
		case s.rank != t.rank:
			return int(s.rank) - int(t.rank)
		case s.flags&t.flags&small != 0:
			return cmp.Compare(int64(s.digest), int64(t.digest))
		case s.size != t.size || s.size == 0 || (s.flags|t.flags)&(iterated|roped) != 0:
			return compareUnusual(s, t, depth)
		}
		i, last := 0, int(s.size)-1
		for ; i < last; i++ {
			if x, y := *s.cell(i), *t.cell(i); x != y && (x.digest != y.digest || compareBelow(x, y, depth) != 0) {
				break
			}
		}
		s, t = *s.cell(i), *t.cell(i) // they differ or are the last, so they decide
	}
	return 0
}

func compareBelow(s, t *Term, depth int) int {
	if stack.IsFull(depth) {
		return stack.Fresh(func() int { return compare(s, t, depth+1) })
	}
	return compare(s, t, depth+1)
}

// compareUnusual orders terms of one rank that do not store equally many plain operands.
func compareUnusual(s, t *Term, depth int) int {
	if s.Len() != t.Len() {
		return s.Len() - t.Len()
	}
	if s.Len() == 0 {
		return compareLeaves(s, t)
	}
	if s.flags&iterated != 0 {
		if order := s.tower().compare(t.tower().height); order != 0 {
			return order
		}
	}
	return slices.CompareFunc(s.Operands(), t.Operands(), func(x, y *Term) int { return compareBelow(x, y, depth) })
}

// compareLeaves orders two variables, or two constants or literals of one symbol.
func compareLeaves(s, t *Term) int {
	if s.IsVar() {
		v, w := s.variable(), t.variable()
		return cmp.Or(strings.Compare(v.name, w.name), v.sort.Kind.Index-w.sort.Kind.Index, v.sort.Index-w.sort.Index)
	}
	if !s.IsLiteral() {
		return 0
	}
	if x, ok := s.Float(); ok {
		y, _ := t.Float()
		return cmp.Compare(x, y)
	}
	if x, ok := s.Text(); ok {
		y, _ := t.Text()
		return strings.Compare(x, y)
	}
	if x, ok := s.Int(); ok {
		y, _ := t.Int()
		return x.Cmp(y)
	}
	x, _ := s.Rat()
	y, _ := t.Rat()
	return x.Cmp(y)
}
