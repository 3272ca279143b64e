package term

import (
	"cmp"
	"slices"
	"strings"
)

// Equal reports whether s and t are equal modulo axioms.
func Equal(s, t *Term) bool { return s == t || s.hash == t.hash && Compare(s, t) == 0 }

// Compare is the total order that sorts the arguments of comm operators. Variables come last.
func Compare(s, t *Term) int {
	switch {
	case s == t:
		return 0
	case s.IsVar() && t.IsVar():
		return cmp.Or(strings.Compare(s.Name(), t.Name()), s.Kind().Index-t.Kind().Index, s.sort.Index-t.sort.Index)
	case s.IsVar():
		return 1
	case t.IsVar():
		return -1
	case s.symbol != t.symbol:
		return cmp.Or(s.symbol.Arity()-t.symbol.Arity(), s.symbol.Index-t.symbol.Index)
	case s.IsLiteral() && t.IsLiteral():
		return compareLiterals(s, t)
	}
	return cmp.Or(len(s.args)-len(t.args), slices.CompareFunc(s.args, t.args, Compare))
}

func compareLiterals(s, t *Term) int {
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
