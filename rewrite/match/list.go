package match

import (
	"reprove/rewrite/term"
)

// A list goal has an assoc operator without comm. Items of known length come off both ends of the
// subject; the first item that remains then tries each length, and so on.
type list struct {
	f         *term.Symbol
	slot      int
	arity     int
	patterns  []*term.Term // the items that remain
	window                 // the elements that remain
	extension *Extension   // if set, elements may be left over on both sides
	start     *cursor      // of the portion, once chosen
}

// A window is a run of elements.
type window struct{ from, to cursor }

// A cursor is a place in a list, at a fixed distance from a mark or from an end.
type cursor struct{ mark, offset int }

const leftEnd, rightEnd = -1, -2 // as marks

func (p cursor) at(fr *Frame, length int) int {
	switch p.mark {
	case leftEnd:
		return p.offset
	case rightEnd:
		return length + p.offset
	}
	return fr.marks[p.mark] + p.offset
}

func (w window) bounds(fr *Frame, length int) (from, to int) {
	return w.from.at(fr, length), w.to.at(fr, length)
}

func newList(f *term.Symbol, p *term.Term, slot int, extension *Extension) *list {
	return &list{f: f, slot: slot, arity: len(spread(p, f)), patterns: spread(p, f), extension: extension,
		window: window{cursor{mark: leftEnd}, cursor{mark: rightEnd}}}
}

func (g *list) isOneSided() bool { return g.f.HasLeftID() != g.f.HasRightID() }

func (g *list) isSingle(c *Compiler, i int) bool {
	return len(g.patterns) > 0 && !g.isOneSided() && c.item(g.patterns[i], g.f).isSingle()
}

func (g *list) startsSingle(c *Compiler) bool { return g.isSingle(c, 0) }

func (g *list) endsSingle(c *Compiler) bool {
	return g.extension == nil && g.isSingle(c, len(g.patterns)-1)
}

// least returns how many elements the remaining items need.
func (g *list) least(c *Compiler) (n int) {
	for _, p := range g.patterns {
		n += c.item(p, g.f).least
	}
	return n
}

func (g *list) cost(c *Compiler) cost {
	switch {
	case len(g.patterns) == 0 || g.startsSingle(c) || g.endsSingle(c) || c.isKnown(g.patterns[0]):
		return forced
	case len(g.patterns) == 1:
		return remainder
	}
	return segments
}

func (g *list) advance(c *Compiler) bool {
	switch {
	case g.extension != nil && g.start == nil:
		g.chooseEnd(c, 0, unbounded, g.least(c))
		g.start = new(g.from)
	case len(g.patterns) == 0:
		g.finish(c)
		return false
	case g.startsSingle(c) || g.endsSingle(c):
		return g.peel(c)
	case g.isOneSided():
		g.pad(c, g.take())
	case c.isKnown(g.patterns[0]):
		g.skip(c, g.take())
	case len(g.patterns) == 1 && g.extension == nil:
		c.expectPart(g.take(), Part{f: g.f, subject: g.slot, segment: g.window})
		return false
	default:
		it := c.item(g.take(), g.f)
		segment := g.chooseEnd(c, it.least, it.most, g.least(c))
		c.expectPart(it.pattern, Part{f: g.f, subject: g.slot, segment: segment})
	}
	return true
}

func (g *list) takeLast() *term.Term {
	p := g.patterns[len(g.patterns)-1]
	g.patterns = g.patterns[:len(g.patterns)-1]
	return p
}

func (g *list) take() *term.Term {
	p := g.patterns[0]
	g.patterns = g.patterns[1:]
	return p
}

// probeEnds leaves the single items at the ends of the subject to probes, which a Net can branch on.
// Whether they overlap is found out later.
func (g *list) probeEnds(c *Compiler) *list {
	for ; g.startsSingle(c); g.from.offset++ {
		c.expectAt(g.take(), place{parent: g.slot, arg: g.from.offset, list: g.f})
	}
	for g.endsSingle(c) {
		g.to.offset--
		c.expectAt(g.takeLast(), place{parent: g.slot, arg: g.to.offset, list: g.f})
	}
	return g
}

// peel loads the items at both ends that take one element each, and reports whether more is to do.
func (g *list) peel(c *Compiler) bool {
	type load struct {
		cursor
		slot    int
		pattern *term.Term
	}
	var loads []load
	f, subject, all, least := g.f, g.slot, g.window, g.least(c)
	for ; g.startsSingle(c); g.from.offset++ {
		loads = append(loads, load{g.from, c.NewSlot(), g.take()})
	}
	for g.endsSingle(c) {
		g.to.offset--
		loads = append(loads, load{g.to, c.NewSlot(), g.takeLast()})
	}
	exact := len(g.patterns) == 0 && g.extension == nil
	c.Then(func(next Step) Step {
		return func(fr *Frame) bool {
			elements := fr.elements(f, subject)
			if from, to := all.bounds(fr, elements.Len()); to-from < least || exact && to-from > least {
				return false
			}
			for _, l := range loads {
				fr.Terms[l.slot] = elements.At(l.at(fr, elements.Len()))
			}
			return next(fr)
		}
	})
	for _, l := range loads {
		c.expect(l.pattern, l.slot, loaded())
	}
	return !exact
}

// skip passes over the elements of a known value.
func (g *list) skip(c *Compiler, p *term.Term) {
	f, subject, all, end := g.f, g.slot, g.window, c.newMarks(1)
	known := c.value(p)
	c.require(func(fr *Frame) bool {
		elements, wanted := fr.elements(f, subject), known.in(fr.Terms).Elements(f)
		from, to := all.bounds(fr, elements.Len())
		fr.marks[end] = from + len(wanted)
		for i, element := range wanted {
			if from+i >= to || !term.Equal(element, elements.At(from+i)) {
				return false
			}
		}
		return from <= to
	})
	g.from = cursor{mark: end}
}

// chooseEnd tries each length for a segment at the left, leaving some elements, and returns the segment.
func (g *list) chooseEnd(c *Compiler, least, most, leaving int) window {
	f, subject, all, end := g.f, g.slot, g.window, c.newMarks(1)
	// As in Maude, a true split comes before an empty segment: size(A B) = size(A) + size(B) relies on it.
	emptyComesLast := least == 0 && (g.extension == nil || g.start != nil) && len(g.patterns) > 0 && c.item(g.patterns[0], f).most > 1
	if emptyComesLast {
		least = 1
	}
	c.Then(func(next Step) Step {
		return func(fr *Frame) bool {
			fr.tick()
			from, to := all.bounds(fr, fr.length(f, subject))
			for i, last := from+least, min(from+most, to-leaving); i <= last; i++ {
				if fr.marks[end] = i; next(fr) {
					return true
				}
			}
			fr.marks[end] = from
			return emptyComesLast && from <= to-leaving && next(fr)
		}
	})
	g.from = cursor{mark: end}
	return window{all.from, g.from}
}

// in returns the window's elements of the list in a slot. With none, that is the identity, or nil.
func (w window) in(fr *Frame, f *term.Symbol, slot int) *term.Term {
	length := fr.length(f, slot)
	switch from, to := w.bounds(fr, length); {
	case to < from:
		return nil
	case to == from:
		return f.Identity
	case to-from == length:
		return fr.Terms[slot]
	default:
		return fr.Terms[slot].Slice(from, to)
	}
}

// pad matches p against each segment under a one-sided identity. The instance of p may also have
// that identity at one end, if an element of the subject stands there to absorb it.
func (g *list) pad(c *Compiler, p *term.Term) {
	f, subject, segment, padded := g.f, g.slot, g.chooseEnd(c, 0, unbounded, 0), c.newMarks(1)
	c.Then(func(next Step) Step {
		return func(fr *Frame) bool {
			if fr.marks[padded] = 0; next(fr) {
				return true
			}
			fr.marks[padded] = 1
			return next(fr)
		}
	})
	c.expectBuilt(p, f, subject, func(fr *Frame) *term.Term {
		length := fr.length(f, subject)
		from, to := segment.bounds(fr, length)
		switch part := segment.in(fr, f, subject); {
		case fr.marks[padded] == 0 && from < to:
			return part
		case fr.marks[padded] == 1 && f.LeftID && to < length:
			return term.App(f, part, f.Identity)
		case fr.marks[padded] == 1 && f.RightID && from > 0:
			return term.App(f, f.Identity, part)
		}
		return nil
	})
}

// finish checks that no elements remain or, with extension, that the portion is large enough.
func (g *list) finish(c *Compiler) {
	f, subject, measured, least, most := g.f, g.slot, g.window, 0, 0
	if g.extension != nil {
		measured, least, most = window{*g.start, g.from}, 2, unbounded
		if g.isOneSided() && g.arity > 1 {
			least = 1 // an absorbed identity is the other element
		}
		g.describe(measured)
	}
	c.require(func(fr *Frame) bool {
		from, to := measured.bounds(fr, fr.length(f, subject))
		return least <= to-from && to-from <= most
	})
}

func (g *list) describe(portion window) {
	f, subject := g.f, g.slot
	g.extension.Whole = func(fr *Frame) bool {
		length := fr.length(f, subject)
		from, to := portion.bounds(fr, length)
		return to-from == length
	}
	g.extension.Replace = func(fr *Frame, t *term.Term) *term.Term {
		all, length := fr.Terms[subject], fr.length(f, subject)
		from, to := portion.bounds(fr, length)
		switch {
		case from == 0:
			return term.App(f, t, all.Slice(to, length))
		case to == length:
			return term.App(f, all.Slice(0, from), t)
		}
		return term.App(f, all.Slice(0, from), t, all.Slice(to, length))
	}
}
