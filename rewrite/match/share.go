package match

import (
	"cmp"
	"slices"

	"reprove/rewrite/term"
)

// share hands out the elements that no single item has picked. Known items subtract their own,
// and each unknown one tries every submultiset of what is left, largest first.
func (g *multiset) share(c *Compiler) {
	f, subject, pool, leftover := g.f, g.slot, c.NewSlot(), g.leftover()
	c.require(func(fr *Frame) bool {
		fr.Terms[pool] = leftover(fr)
		return true
	})
	urgency := func(it item) int {
		if c.isKnown(it.pattern) {
			return unbounded
		}
		return it.copies
	}
	slices.SortStableFunc(g.others, func(a, b item) int { return cmp.Or(urgency(b)-urgency(a), a.most-b.most) })
	rest := pool
	for i, it := range g.others {
		if c.isKnown(it.pattern) {
			rest = g.subtract(c, it, rest)
		} else {
			rest = g.split(c, it, g.others[i+1:], rest)
		}
	}
	left := func(fr *Frame) int { return len(fr.elements(f, rest)) }
	if g.extension == nil {
		c.require(func(fr *Frame) bool { return left(fr) == 0 })
		return
	}
	c.require(func(fr *Frame) bool { return len(fr.elements(f, subject))-left(fr) >= 2 })
	g.extension.Whole = func(fr *Frame) bool { return left(fr) == 0 }
	g.extension.Replace = func(fr *Frame, t *term.Term) *term.Term { return term.App(f, fr.Terms[rest], t) }
}

// subtract takes a bound variable's elements out of the multiset in one slot, and returns the slot of the rest.
func (g *multiset) subtract(c *Compiler, it item, from int) (rest int) {
	f, known, rest := g.f, c.value(it.pattern), c.NewSlot()
	c.require(func(fr *Frame) bool {
		elements := fr.elements(f, from)
		var kept []*term.Term
		for _, wanted := range known.in(fr.Terms).Elements(f) {
			place, found := term.Search(elements, wanted)
			if end := place + it.copies; !found || end > len(elements) || !term.Equal(elements[end-1], wanted) {
				return false
			}
			kept, elements = append(kept, elements[:place]...), elements[place+it.copies:]
		}
		fr.Terms[rest] = term.App(f, append(kept, elements...)...)
		return true
	})
	return rest
}

// split gives an item each submultiset of the multiset in one slot, and returns the slot of the rest.
func (g *multiset) split(c *Compiler, it item, later []item, from int) (rest int) {
	f, part, rest := g.f, c.NewSlot(), c.NewSlot()
	s := &splitter{item: it, takes: c.admitted(it.pattern, f), leaves: make([]bool, len(f.Range.Sorts))}
	for _, other := range later {
		for sort, admitted := range c.admitted(other.pattern, f) {
			s.leaves[sort] = s.leaves[sort] || admitted
		}
	}
	if g.extension != nil {
		s.leaves = slices.Repeat([]bool{true}, len(s.leaves))
	}
	c.Then(func(next Step) Step {
		return func(fr *Frame) bool {
			return s.each(fr.elements(f, from), nil, nil, func(taken, left []*term.Term) bool {
				if fr.tick(); len(taken) < it.least {
					return false
				}
				fr.Terms[part], fr.Terms[rest] = term.App(f, taken...), term.App(f, left...)
				return next(fr)
			})
		}
	})
	c.expectBuilt(it.pattern, f, g.slot, func(fr *Frame) *term.Term { return fr.Terms[part] })
	return rest
}

// A splitter divides elements between an item and those after it.
type splitter struct {
	item
	takes, leaves []bool // by sort: whether the item, and any later one, may have such an element
}

func (s *splitter) each(elements, taken, left []*term.Term, yield func(taken, left []*term.Term) bool) bool {
	if len(elements) == 0 {
		return yield(taken, left)
	}
	length, sort, most := run(elements), elements[0].Sort().Index, 0
	if s.takes[sort] {
		most = min(length/s.copies, s.most-len(taken))
	}
	for n := most; n >= 0 && (s.leaves[sort] || n*s.copies == length); n-- {
		if s.each(elements[length:], append(taken, elements[:n]...), append(left, elements[n*s.copies:length]...), yield) {
			return true
		}
	}
	return false
}
