package term

import (
	"cmp"
	"slices"
	"strings"

	"reprove/rewrite/stack"
)

// Equal reports whether s and t are equal modulo axioms.
func Equal(s, t *Term) bool { return s == t || s.digest == t.digest && alike(s, t) }

// MayEqual is a quick test that is false only for terms that differ.
func MayEqual(s, t *Term) bool { return s.digest == t.digest }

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
	var c comparison
	return c.compare(s, t)
}

// A comparison that has gone on for long remembers which large subterms were equal. Two copies of
// a term that doubles 40 times with sharing would otherwise take 2^40 steps.
type comparison struct {
	depth, steps int
	equal        map[[2]*Term]bool
}

const longComparison, largeSubterm = 1 << 20, 1 << 10 // in steps

func (c *comparison) compare(s, t *Term) int {
	for s != t {
		switch {
		case s.rank != t.rank:
			return int(s.rank) - int(t.rank)
		case s.flags&t.flags&small != 0:
			return cmp.Compare(int64(s.digest), int64(t.digest))
		case s.size != t.size || s.size == 0 || (s.flags|t.flags)&(iterated|roped) != 0:
			return c.unusual(s, t)
		}
		i, last := 0, int(s.size)-1
		for ; i < last; i++ {
			if x, y := *s.cell(i), *t.cell(i); x != y && (x.digest != y.digest || c.below(x, y) != 0) {
				break
			}
		}
		s, t = *s.cell(i), *t.cell(i) // they differ or are the last, so they decide
	}
	return 0
}

func (c *comparison) below(s, t *Term) (order int) {
	if c.equal != nil && c.equal[[2]*Term{s, t}] {
		return 0
	}
	before := c.steps
	c.steps++
	if c.depth++; stack.IsFull(c.depth) {
		moved := *c // so that c itself can stay off the heap
		order = stack.Fresh(func() int { return moved.compare(s, t) })
		*c = moved
	} else {
		order = c.compare(s, t)
	}
	c.depth--
	if order == 0 && c.steps > longComparison && c.steps-before > largeSubterm {
		if c.equal == nil {
			c.equal = map[[2]*Term]bool{}
		}
		c.equal[[2]*Term{s, t}] = true
	}
	return order
}

// unusual orders terms of one rank that do not store equally many plain operands.
func (c *comparison) unusual(s, t *Term) int {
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
	return slices.CompareFunc(s.Operands(), t.Operands(), c.below)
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
