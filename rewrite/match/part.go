package match

import "reprove/rewrite/term"

// A Part is some elements of a collection that is being matched: a segment of a list, or what the
// picks leave of a multiset.
type Part struct {
	f       *term.Symbol
	subject int
	segment window
	picks   picks
}

// Subject returns the slot of the collection.
func (p *Part) Subject() int { return p.subject }

func (p *Part) size(fr *Frame) int {
	length := fr.length(p.f, p.subject)
	if p.f.Comm {
		return length - p.picks.count
	}
	from, to := p.segment.bounds(fr, length)
	return to - from
}

// build returns the part as a term. With no elements, that is the identity, or nil.
func (p *Part) build(fr *Frame) *term.Term {
	if !p.f.Comm {
		return p.segment.in(fr, p.f, p.subject)
	}
	var buffer [8]int
	return fr.without(p.f, p.subject, p.picks.appendSorted(buffer[:0], fr))
}

// With returns the union of a part of a multiset and some terms.
func (p *Part) With(fr *Frame, added ...*term.Term) *term.Term {
	if t := fr.Terms[p.subject]; t.Symbol() == p.f {
		var buffer [8]int
		return t.Exchange(p.picks.appendSorted(buffer[:0], fr), added...)
	} else if p.picks.count == 0 {
		return term.App(p.f, t, term.App(p.f, added...))
	}
	return term.App(p.f, added...)
}

// A lazyPart is the value of a variable, not built until a later step asks for it.
type lazyPart struct {
	Part
	slot  int
	sort  *term.Sort
	link  int  // the place of its step in the chain
	eager bool // it is asked for at once
}

// expectPart matches p against a part.
func (c *Compiler) expectPart(p *term.Term, part Part) {
	if !p.IsVar() || c.IsBound(p) || c.mayBuildLowerable(part.f) {
		c.expectBuilt(p, part.f, part.subject, part.build)
		return
	}
	lazy := &lazyPart{Part: part, slot: c.NewSlot(), sort: p.Sort()}
	c.Then(func(next Step) Step {
		return func(fr *Frame) bool {
			if !lazy.eager && fr.Terms[lazy.subject].PartsHave(lazy.sort) && lazy.size(fr) >= 2 {
				fr.Terms[lazy.slot] = nil
				return next(fr)
			}
			t := lazy.build(fr)
			fr.Terms[lazy.slot] = t
			return t != nil && t.HasSort(lazy.sort) && next(fr)
		}
	})
	lazy.link = len(c.links) - 1
	c.held = append(c.held, holding{pattern: p, slot: lazy.slot, part: lazy})
}

// demand makes sure that the part is built from here on.
func (lazy *lazyPart) demand(c *Compiler) {
	if c.flush(); lazy.link == len(c.links)-1 {
		lazy.eager = true
		return
	}
	c.Then(func(next Step) Step {
		return func(fr *Frame) bool {
			if fr.Terms[lazy.slot] == nil {
				fr.Terms[lazy.slot] = lazy.build(fr)
			}
			return next(fr)
		}
	})
}

// Unbuilt returns the part of an f-collection that v stands for, if no step has asked for it yet.
func (c *Compiler) Unbuilt(v *term.Term, f *term.Symbol) *Part {
	if h := c.holding(v); h != nil && h.part != nil && h.part.f == f {
		return &h.part.Part
	}
	return nil
}

// expectBuilt matches p against a term that build makes of the subject, under its operator f.
// A nil from build is a failure.
func (c *Compiler) expectBuilt(p *term.Term, f *term.Symbol, subject int, build func(*Frame) *term.Term) {
	slot, lowerable := c.NewSlot(), c.mayBuildLowerable(f)
	c.Then(func(next Step) Step {
		return func(fr *Frame) bool {
			t := build(fr)
			if t != nil && lowerable && t != f.Identity {
				t = refined(fr, t, fr.Terms[subject])
			}
			fr.Terms[slot] = t
			return t != nil && next(fr)
		}
	})
	c.expect(p, slot, loaded())
}

// refined applies memberships to t, unless it is the subject, whose sort may be the very question.
func refined(fr *Frame, t, subject *term.Term) *term.Term {
	if term.Equal(t, subject) {
		return subject
	}
	return fr.Host.Refine(t)
}
