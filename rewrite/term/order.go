package term

import (
	"cmp"
	"strings"
)

// Equal reports whether s and t are equal modulo axioms.
func Equal(s, t *Term) bool { return s == t || s.digest == t.digest && Compare(s, t) == 0 }

// Compare is the total order that sorts the arguments of comm operators: by arity and symbol, then
// by number of arguments, then by arguments from the left. Variables come last.
func Compare(s, t *Term) int {
descent:
	for s != t {
		switch {
		case s.rank != t.rank:
			return cmp.Compare(s.rank, t.rank)
		case s.flags&t.flags&small != 0:
			return cmp.Compare(int64(s.digest), int64(t.digest))
		case s.Len() != t.Len():
			return cmp.Compare(s.Len(), t.Len())
		case s.size == 0:
			return compareLeaves(s, t)
		case s.flags&iterated != 0:
			if order := s.tower().height.Cmp(&t.tower().height); order != 0 {
				return order
			}
		}
		xs, ys := s.Operands(), t.Operands()
		last := len(xs) - 1
		for i, x := range xs[:last] {
			if y := ys[i]; x.digest != y.digest {
				s, t = x, y // they differ, so they decide
				continue descent
			} else if x != y {
				if order := Compare(x, y); order != 0 {
					return order
				}
			}
		}
		s, t = xs[last], ys[last]
	}
	return 0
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

func less(s, t *Term) bool {
	if s.flags&t.flags&small != 0 && s.rank == t.rank {
		return int64(s.digest) < int64(t.digest)
	}
	return Compare(s, t) < 0
}
