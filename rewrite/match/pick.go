package match

import (
	"slices"

	"reprove/rewrite/term"
)

// pick tries each free element for a single item.
func (g *multiset) pick(c *Compiler, it item) {
	p := &picker{f: g.f, subject: g.slot, slot: c.NewSlot(), earlier: g.picks, copies: it.copies,
		search: c.searchFor(it.pattern), element: unknown(), first: unknown()}
	switch p.search {
	case byValue:
		p.element = c.value(it.pattern)
	case byKey:
		p.head, p.first = it.pattern.Symbol(), c.value(it.pattern.Arg(0))
	case byHead:
		p.head, p.guide = it.pattern.Symbol(), g.guideFor(it.pattern)
	}
	p.sieve = c.sieveFor(it.pattern, p.search)
	for _, v := range it.pattern.AppendVars(nil) {
		c.Slot(v) // whatever builds its value must come before the picker
	}
	if c.flush(); p.search != byValue {
		c.expect(it.pattern, p.slot, loaded())
	}
	if p.head != nil {
		c.probes = slices.DeleteFunc(c.probes, func(q probe) bool { return q.slot == p.slot })
	}
	p.skeleton = c.takeProbes()
	c.Then(func(next Step) Step {
		p.next = next
		if p.guide != nil {
			return p.eachGuided
		}
		return p.each
	})
	g.picks.count += it.copies
}

// A picker puts each candidate for a single item in a slot.
type picker struct {
	f             *term.Symbol
	subject, slot int
	earlier       picks
	copies        int

	search         search
	head           *term.Symbol
	element, first value
	guide          *guide
	sieve          sieve
	skeleton       skeleton // of the pattern
	next           Step
}

func (p *picker) each(fr *Frame) bool { return p.eachWith(fr, p.first.in(fr.Terms)) }

func (p *picker) eachGuided(fr *Frame) bool {
	if elements := fr.elements(p.f, p.subject); elements.Len() >= guidedFrom {
		var buffer [4]*term.Term
		if keys, pays := p.guide.keys(buffer[:0], elements, p.head); pays {
			return slices.ContainsFunc(keys, func(first *term.Term) bool { return p.eachWith(fr, first) })
		}
	}
	return p.each(fr)
}

// eachWith tries the candidates whose first argument is first, or all if that is nil.
func (p *picker) eachWith(fr *Frame, first *term.Term) bool {
	var elements term.Sequence
	if t := fr.Terms[p.subject]; t.Symbol() == p.f {
		elements = t.Sequence()
	} else {
		elements = fr.elements(p.f, p.subject)
	}
	i, key := 0, term.Key{Element: p.element.in(fr.Terms), Head: p.head, First: first}
	if p.search != byScan {
		i = elements.Search(key)
	}
	if p.earlier.count > 1 {
		fr.tick()
	}
	simple := p.earlier.count == 0 && p.copies == 1 && !fr.Terms[p.subject].MayRepeat()
	wanted := p.sieve.in(fr.Terms)
	var ahead []*term.Term // some of the elements from i on
	for length := elements.Len(); i < length; i, ahead = i+1, ahead[1:] {
		if p.copies > 1 {
			if i, ahead = elements.NextRepeat(i), nil; i == length {
				break
			}
		}
		if len(ahead) == 0 {
			ahead = elements.From(i)
		}
		if wanted != nil && p.copies == 1 {
			passed := p.sieve.passOver(ahead, p.head, wanted)
			i, ahead = i+passed, ahead[passed:]
		}
		element := ahead[0]
		if p.head != nil && element.Symbol() != p.head || (key.Element != nil || key.First != nil) && !key.Covers(element) {
			break
		}
		if fr.Terms[p.slot] = element; !p.skeleton.fits(fr.Terms) || !simple && !p.isFree(fr, elements, i) {
			continue
		}
		for j := range p.copies {
			fr.marks[p.earlier.first+p.earlier.count+j] = i + j
		}
		if p.next(fr) {
			return true
		}
	}
	return false
}

// A sieve is an argument of an item that is known before the item picks, but is not the first and so no key.
// Looking at that alone rules out most elements far more quickly than the whole skeleton would.
type sieve struct {
	value
	arg int
}

func (c *Compiler) sieveFor(p *term.Term, by search) sieve {
	if by == byHead && p.Symbol().IsFree() {
		for i := p.Len() - 1; i > 0; i-- {
			if c.isKnown(p.Arg(i)) {
				return sieve{c.value(p.Arg(i)), i}
			}
		}
	}
	return sieve{value: unknown()}
}

// passOver counts the first elements that have the head but not the wanted argument. It leaves the last.
func (s *sieve) passOver(elements []*term.Term, head *term.Symbol, wanted *term.Term) int {
	for i, element := range elements[:len(elements)-1] {
		if element.Symbol() != head || term.MayEqual(element.Arg(s.arg), wanted) {
			return i
		}
	}
	return len(elements) - 1
}

// isFree reports whether element i is the first untaken one of its equals, with enough after it.
func (p *picker) isFree(fr *Frame, elements term.Sequence, i int) bool {
	taken, element := p.earlier.in(fr), elements.At(i)
	if last := i + p.copies - 1; slices.Contains(taken, i) || last > i && (last >= elements.Len() || !term.Equal(element, elements.At(last))) {
		return false
	}
	return i == 0 || !fr.Terms[p.subject].MayRepeat() || !term.Equal(element, elements.At(i-1)) || slices.Contains(taken, i-1)
}

// A guide is another item that has, as an argument, the first argument of the one to pick. Where it has
// far fewer candidates, as a message has beside the objects, only their keys are worth looking up.
type guide struct {
	head *term.Symbol
	arg  int
}

const guidedFrom = 16 // elements

func (g *multiset) guideFor(p *term.Term) *guide {
	if f := p.Symbol(); f.IsFree() {
		for _, other := range g.singles {
			if head := other.pattern.Symbol(); head != nil && head != f && head.IsFree() {
				if arg := term.Index(other.pattern.Args(), p.Arg(0)); arg >= 0 {
					return &guide{head, arg}
				}
			}
		}
	}
	return nil
}

// keys appends the guide's keys in order, unless there are too many for that to pay.
func (g *guide) keys(keys []*term.Term, elements term.Sequence, guided *term.Symbol) (_ []*term.Term, pays bool) {
	start, end := runOf(elements, g.head)
	if from, to := runOf(elements, guided); 4*(end-start) > to-from {
		return nil, false
	}
	for i := start; i < end; i++ {
		keys = append(keys, elements.At(i).Arg(g.arg))
	}
	slices.SortFunc(keys, term.Compare)
	return slices.CompactFunc(keys, term.Equal), true
}

func runOf(elements term.Sequence, head *term.Symbol) (start, end int) {
	return elements.Search(term.Key{Head: head}), elements.Search(term.Key{Head: head, Past: true})
}
