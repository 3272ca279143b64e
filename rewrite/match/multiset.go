package match

import (
	"slices"

	"reprove/rewrite/term"
)

// A multiset goal has an assoc and comm operator. First the items that take one element each pick
// theirs, by binary search where the top operator or more is known. Then the other items share
// out what remains. Of equal elements only the first free one is tried, so no solution comes twice.
type multiset struct {
	f         *term.Symbol
	slot      int
	singles   []item // that have not picked yet
	others    []item
	picks     picks // made so far
	extension *Extension
	measured  bool
}

// picks are marks in a row, which hold the places of the elements that are taken.
type picks struct{ first, count int }

func (p picks) in(fr *Frame) []int { return fr.marks[p.first : p.first+p.count] }

// exchange returns the subject with extra in place of the picked elements.
func (p picks) exchange(fr *Frame, subject, extra *term.Term) *term.Term {
	var buffer [8]int
	places := append(buffer[:0], p.in(fr)...)
	slices.Sort(places)
	return subject.Exchange(places, extra)
}

func (c *Compiler) newMultiset(f *term.Symbol, p *term.Term, slot int, extension *Extension) *multiset {
	g := &multiset{f: f, slot: slot, extension: extension}
	total := 0
	for args := spread(p, f); len(args) > 0; {
		it := c.item(args[0], f)
		it.copies = run(args)
		if args = args[it.copies:]; it.isSingle() {
			g.singles, total = append(g.singles, it), total+it.copies
		} else {
			g.others = append(g.others, it)
		}
	}
	g.picks.first = c.newMarks(total)
	return g
}

// run returns how many terms at the start are equal.
func run(terms []*term.Term) int {
	n := 1
	for n < len(terms) && term.Equal(terms[0], terms[n]) {
		n++
	}
	return n
}

// A search is how a single item finds its candidates. Lesser ones find fewer.
type search int

const (
	byValue search = iota
	byKey          // its top operator and first argument
	byHead
	byScan
)

func (c *Compiler) searchFor(p *term.Term) search {
	switch {
	case c.isKnown(p):
		return byValue
	case !c.isStable(p):
		return byScan
	case p.Symbol().IsFree() && c.isKnown(p.Args()[0]):
		return byKey
	}
	return byHead
}

// nextSingle returns the single item with the narrowest search. Among equals it takes one that
// holds a constant, which fails sooner.
func (g *multiset) nextSingle(c *Compiler) (best int) {
	rank := func(i int) int {
		p := g.singles[i].pattern
		if slices.ContainsFunc(p.Operands(), (*term.Term).IsGround) {
			return 2 * int(c.searchFor(p))
		}
		return 2*int(c.searchFor(p)) + 1
	}
	for i := range g.singles {
		if rank(i) < rank(best) {
			best = i
		}
	}
	return best
}

func (g *multiset) cost(c *Compiler) cost {
	if len(g.singles) > 0 {
		if c.searchFor(g.singles[g.nextSingle(c)].pattern) <= byKey {
			return forced
		}
		return choice
	}
	unknowns := 0
	for _, it := range g.others {
		if !c.isKnown(it.pattern) {
			unknowns++
		}
	}
	if unknowns > 1 || unknowns == 1 && g.extension != nil {
		return exponential
	}
	return remainder
}

func (g *multiset) advance(c *Compiler) bool {
	if !g.measured {
		g.measure(c)
	}
	if len(g.singles) > 0 {
		i := g.nextSingle(c)
		g.pick(c, g.singles[i])
		g.singles = slices.Delete(g.singles, i, i+1)
		return true
	}
	matters := func(it item) bool { return c.Indifferent == nil || !it.pattern.IsVar() || !c.Indifferent(it.pattern) }
	switch {
	case len(g.others) == 0:
		g.describePicks()
	case len(g.others) == 1 && g.others[0].copies == 1 && g.extension == nil:
		f, subject, taken := g.f, g.slot, g.picks.count
		size := func(fr *Frame) int { return len(fr.elements(f, subject)) - taken }
		c.expectPart(g.others[0].pattern, f, subject, size, g.leftover())
	case slices.ContainsFunc(g.others, matters):
		g.share(c)
	default:
		c.once(func() { g.share(c) })
	}
	return false
}

// measure rules out subjects of the wrong size, and those without the repeats that are needed,
// unless the picks would find that out as soon.
func (g *multiset) measure(c *Compiler) {
	f, subject, least, most, repeats := g.f, g.slot, 0, 0, false
	for _, it := range slices.Concat(g.singles, g.others) {
		least, most = least+it.copies*it.least, most+it.copies*it.most
		repeats = repeats || it.copies*it.least > 1
	}
	if g.measured = true; g.extension != nil {
		most = unbounded
	}
	if repeats || most < unbounded {
		c.require(func(fr *Frame) bool {
			n := len(fr.elements(f, subject))
			return least <= n && n <= most && (!repeats || fr.Terms[subject].MayRepeat())
		})
	}
}

// pick tries each free element for a single item.
func (g *multiset) pick(c *Compiler, it item) {
	f, subject, earlier, slot, copies := g.f, g.slot, g.picks, c.NewSlot(), it.copies
	candidates := c.newCandidates(it.pattern)
	c.Then(func(next Step) Step {
		return func(fr *Frame) bool {
			elements, taken, repeats := fr.elements(f, subject), earlier.in(fr), fr.Terms[subject].MayRepeat()
			key := candidates.key.in(fr.Terms)
			if earlier.count > 1 {
				fr.tick()
			}
			for i := candidates.first(elements, key); i+copies <= len(elements) && candidates.include(elements[i], key); i++ {
				element := elements[i]
				if slices.Contains(taken, i) || copies > 1 && !term.Equal(element, elements[i+copies-1]) ||
					repeats && i > 0 && term.Equal(element, elements[i-1]) && !slices.Contains(taken, i-1) {
					continue
				}
				for j := range copies {
					fr.marks[earlier.first+earlier.count+j] = i + j
				}
				if fr.Terms[slot] = element; next(fr) {
					return true
				}
			}
			return false
		}
	})
	if g.picks.count += copies; candidates.search != byValue {
		c.expect(it.pattern, slot, loaded())
	}
}

// candidates are the run of a sorted multiset in which a pattern can match.
type candidates struct {
	search search
	head   *term.Symbol
	key    value // the element itself, or its first argument
}

func (c *Compiler) newCandidates(p *term.Term) *candidates {
	found := &candidates{search: c.searchFor(p), head: p.Symbol(), key: unknown()}
	switch found.search {
	case byValue:
		found.key = c.value(p)
	case byKey:
		found.key = c.value(p.Args()[0])
	}
	return found
}

func (c *candidates) first(elements []*term.Term, key *term.Term) int {
	switch c.search {
	case byScan:
		return 0
	case byValue:
		place, _ := term.Search(elements, key)
		return place
	}
	return term.SearchHead(elements, c.head, key)
}

func (c *candidates) include(element, key *term.Term) bool {
	switch c.search {
	case byScan:
		return true
	case byValue:
		return term.Equal(element, key)
	}
	return element.Symbol() == c.head && (key == nil || term.Equal(element.Operands()[0], key))
}

// leftover returns a function that builds the subject without the picked elements.
func (g *multiset) leftover() func(*Frame) *term.Term {
	f, subject, taken := g.f, g.slot, g.picks
	return func(fr *Frame) *term.Term {
		switch t := fr.Terms[subject]; {
		case taken.count == 0:
			return t
		case t.Symbol() == f:
			return taken.exchange(fr, t, nil)
		}
		return f.Identity
	}
}

func (g *multiset) describePicks() {
	if subject, taken := g.slot, g.picks; g.extension != nil {
		g.extension.Whole = func(fr *Frame) bool { return len(fr.Terms[subject].Operands()) == taken.count }
		g.extension.Replace = func(fr *Frame, t *term.Term) *term.Term { return taken.exchange(fr, fr.Terms[subject], t) }
	}
}
