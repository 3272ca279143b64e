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
		case s.size != t.size:
			return cmp.Compare(s.size, t.size)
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

// Search returns the first place in sorted where t is or would go, and whether it is there.
func Search(sorted []*Term, t *Term) (place int, found bool) {
	for end := len(sorted); place < end; {
		middle := int(uint(place+end) >> 1)
		if order := Compare(sorted[middle], t); order < 0 {
			place = middle + 1
		} else {
			end, found = middle, found || order == 0
		}
	}
	return place, found
}

// SearchHead returns the first place in sorted from which terms have the top operator f and, unless
// first is nil, that first argument. For a first argument, f must be free.
func SearchHead(sorted []*Term, f *Symbol, first *Term) (place int) {
	rank := f.facts().rank
	for end := len(sorted); place < end; {
		middle := int(uint(place+end) >> 1)
		if t := sorted[middle]; t.rank < rank || t.rank == rank && first != nil && Compare(t.Operands()[0], first) < 0 {
			place = middle + 1
		} else {
			end = middle
		}
	}
	return place
}
