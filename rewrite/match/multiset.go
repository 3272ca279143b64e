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

// appendSorted appends the places in ascending order.
func (p picks) appendSorted(places []int, fr *Frame) []int {
	for _, place := range p.in(fr) {
		places = append(places, place)
		for i := len(places) - 1; i > 0 && places[i-1] > place; i-- {
			places[i-1], places[i] = place, places[i-1]
		}
	}
	return places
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
		c.expectPart(g.others[0].pattern, g.leftover())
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
			n := fr.length(f, subject)
			return least <= n && n <= most && (!repeats || fr.Terms[subject].MayRepeat())
		})
	}
}

// leftover returns the subject without the picked elements.
func (g *multiset) leftover() Part { return Part{f: g.f, subject: g.slot, picks: g.picks} }

func (g *multiset) describePicks() {
	if rest := g.leftover(); g.extension != nil {
		g.extension.Rest = &rest
		g.extension.Whole = func(fr *Frame) bool { return rest.size(fr) == 0 }
		g.extension.Replace = func(fr *Frame, t *term.Term) *term.Term { return rest.With(fr, t) }
	}
}
