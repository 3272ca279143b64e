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
		fr.Terms[pool] = leftover.build(fr)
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
		switch later := g.others[i+1:]; {
		case c.isKnown(it.pattern):
			rest = g.subtract(c, it, rest)
		case len(later) == 0 && it.copies == 1 && g.extension == nil:
			c.expectBuilt(it.pattern, f, subject, func(fr *Frame) *term.Term { return fr.Terms[rest] })
			return
		default:
			rest = g.split(c, it, later, rest)
		}
	}
	left := func(fr *Frame) int { return fr.length(f, rest) }
	if g.extension == nil {
		c.require(func(fr *Frame) bool { return left(fr) == 0 })
		return
	}
	c.require(func(fr *Frame) bool { return fr.length(f, subject)-left(fr) >= 2 })
	g.extension.Whole = func(fr *Frame) bool { return left(fr) == 0 }
	g.extension.Replace = func(fr *Frame, t *term.Term) *term.Term { return term.App(f, fr.Terms[rest], t) }
}

// subtract takes a bound variable's elements out of the multiset in one slot, and returns the slot of the rest.
func (g *multiset) subtract(c *Compiler, it item, from int) (rest int) {
	f, known, rest := g.f, c.value(it.pattern), c.NewSlot()
	c.require(func(fr *Frame) bool {
		elements := fr.elements(f, from)
		var places []int
		start := 0
		for _, wanted := range known.in(fr.Terms).Elements(f) {
			start = max(start, elements.Search(term.Key{Element: wanted}))
			if end := start + it.copies; end > elements.Len() || !term.Equal(elements.At(end-1), wanted) {
				return false
			}
			places, start = appendRange(places, start, it.copies), start+it.copies
		}
		fr.Terms[rest] = fr.without(f, from, places)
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
	// As in Maude, a true split comes before one item takes all: size(A B) = size(A) + size(B) relies on it.
	allComesLast := len(later) > 0 && it.copies == 1 && f.Identity != nil
	c.Then(func(next Step) Step {
		return func(fr *Frame) bool {
			pool, elements, putOff := fr.Terms[from], fr.elements(f, from), false
			size := elements.Len()
			try := func(taken, left *term.Term) bool {
				fr.Terms[part], fr.Terms[rest] = taken, left
				return next(fr)
			}
			// The first two ways, all and all but the last, mostly do. They need no look at each element.
			quick := size > 2 && it.copies == 1 && it.pattern.IsVar() && pool.PartsHave(it.pattern.Sort())
			if quick && (!allComesLast && try(pool, f.Identity) || try(pool.Slice(0, size-1), elements.At(size-1))) {
				return true
			}
			room := min(size, 64)
			return s.each(elements, 0, make([]*term.Term, 0, room), make([]int, 0, room), func(taken []*term.Term, places []int) bool {
				switch fr.tick(); {
				case len(taken) < it.least:
				case allComesLast && len(taken) == size:
					putOff = true
				case quick && len(places) >= size-1 && places[size-2] == size-2:
				default:
					return try(term.App(f, taken...), fr.without(f, from, places))
				}
				return false
			}) || putOff && try(pool, f.Identity)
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

// each extends a choice, of some elements and the places of their copies, by those from place i on.
func (s *splitter) each(elements term.Sequence, i int, taken []*term.Term, places []int, yield func([]*term.Term, []int) bool) bool {
	if s.copies > 1 {
		i = elements.NextRepeat(i)
	}
	if i == elements.Len() {
		return yield(taken, places)
	}
	element, length, most := elements.At(i), 1, 0
	for i+length < elements.Len() && term.Equal(element, elements.At(i+length)) {
		length++
	}
	sort := element.SortIndex()
	if s.takes[sort] {
		most = min(length/s.copies, s.most-len(taken))
	}
	for range most {
		taken = append(taken, element)
	}
	for n := most; n >= 0 && (s.leaves[sort] || n*s.copies == length); n-- {
		if s.each(elements, i+length, taken[:len(taken)-most+n], appendRange(places, i, n*s.copies), yield) {
			return true
		}
	}
	return false
}

func appendRange(places []int, start, count int) []int {
	for i := range count {
		places = append(places, start+i)
	}
	return places
}
