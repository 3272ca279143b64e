package term

import (
	"cmp"
	"slices"
	"strings"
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
func Compare(s, t *Term) int {
	for s != t {
		switch {
		case s.rank != t.rank:
			return int(s.rank) - int(t.rank)
		case s.flags&t.flags&small != 0:
			return cmp.Compare(int64(s.digest), int64(t.digest))
		case s.size != t.size || s.size == 0 || (s.flags|t.flags)&(iterated|roped) != 0:
			return compareUnusual(s, t)
		}
		i, last := 0, int(s.size)-1
		for i < last && Equal(*s.cell(i), *t.cell(i)) {
			i++
		}
		s, t = *s.cell(i), *t.cell(i) // they differ or are the last, so they decide
	}
	return 0
}

// compareUnusual orders terms of one rank that do not store equally many plain operands.
func compareUnusual(s, t *Term) int {
	if s.Len() != t.Len() {
		return s.Len() - t.Len()
	}
	if s.Len() == 0 {
		return compareLeaves(s, t)
	}
	if s.flags&iterated != 0 {
		if order := s.tower().height.Cmp(&t.tower().height); order != 0 {
			return order
		}
	}
	return slices.CompareFunc(s.Operands(), t.Operands(), Compare)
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
