package mixfix

import (
	"slices"

	"reprove/rewrite/term"
)

// The limits on one statement.
const (
	MaxTokens = 500_000
	MaxDepth  = 100_000 // of nesting; the arguments of an assoc operator are on one level

	// The parser's effort is counted in items. Text with one parse takes a few for each token.
	baseEffort, effortPerToken, maxEffort = 500_000, 20, 4_000_000
	stepsPerItem                          = 32
)

// A chart is a run of Earley's algorithm. Predictions are not stored: a production is begun when
// its first word, or the word after its first hole, turns up, and some waiting hole can start so.
// One token of lookahead keeps right recursion linear; see leadsOn.
type chart struct {
	*input
	leniency leniency
	columns  []column
	at       int          // the column being worked on
	starts   []production // of the forms
	roots    []*item

	spare  []item
	leaves []leaf
	steps  int // left to take
	leads  map[lookahead]bool

	farthest int      // the first token that nothing could take
	expected []string // the words that would have fitted there
}

// A leniency is what a run overlooks, to find out why a strict one failed.
type leniency uint8

const (
	strict      leniency = iota
	noLookahead          // so that expected is complete
	anyPrec
	oneWrongKind
)

// A column is the gap before a token.
type column struct {
	pending, last *item // a queue of the items that end here and have not been worked on
	waiting       *item // items that end here, before a hole
	latest        *item // items that start here, and took a hole that ends at column stamp
	stamp         int
}

// An item is a production read up to a dot, or a leaf.
type item struct {
	production *production // nil for a leaf
	term       *term.Term  // of a leaf, or once it is built
	sort       *term.Sort  // of a leaf
	kind       *term.Kind  // of a whole term; before that, of the last hole that took any kind

	derivation
	next, sibling *item // in pending or waiting, and in latest

	start, dot int32
	class      class
	faulty     bool // a hole in it has the wrong kind
	queued     bool // its other derivations are being compared
}

// A derivation is one way to an item: what filled the last hole, and the item that was waiting for it.
type derivation struct {
	before, child *item
	other         *derivation
}

func (it *item) whole() bool {
	return it.production == nil || int(it.dot) == len(it.production.elements)
}

func (it *item) prec() int {
	if it.production == nil {
		return 0
	}
	return it.production.prec
}

// hole returns what a waiting item waits for.
func (it *item) hole() Element {
	e := it.production.elements[it.dot]
	if e.same {
		e.kind = it.kind
	}
	return e
}

func (in *input) recognize(l leniency) *chart {
	c := &chart{input: in, leniency: l, columns: make([]column, len(in.tokens)+1), leads: map[lookahead]bool{}}
	return c.fill()
}

// recognizeOnScratch returns a strict chart that lasts only until the next one is made so.
func (in *input) recognizeOnScratch() *chart {
	s := &in.scratch
	s.columns = append(s.columns[:0], make([]column, len(in.tokens)+1)...)
	if items := min(4*len(in.tokens), keptTokens); len(s.items) < items {
		s.items = make([]item, 2*items)
	}
	if s.leads == nil || len(s.leads) > 64 { // clearing takes time by the greatest size
		s.leads = map[lookahead]bool{}
	}
	clear(s.leads)
	c := &s.chart
	*c = chart{input: in, columns: s.columns, spare: s.items, leaves: s.leaves, leads: s.leads, roots: c.roots[:0], starts: c.starts[:0]}
	s.leaves = c.fill().leaves
	return c
}

func (c *chart) fill() *chart {
	c.steps = stepsPerItem * min(baseEffort+effortPerToken*len(c.tokens), maxEffort)
	for i, form := range c.forms {
		c.starts = append(c.starts, production{elements: form, class: formClass, form: i})
	}
	for i := range c.starts {
		c.begin(&c.starts[i])
	}
	for ; c.at < len(c.columns) && !c.exhausted(); c.at++ {
		col := &c.columns[c.at]
		for col.pending != nil && !c.exhausted() {
			it := col.pending
			col.pending = it.next
			if it.whole() {
				c.complete(it)
			} else {
				it.next, col.waiting = col.waiting, it
			}
		}
		if col.waiting != nil {
			c.predict()
		}
	}
	return c
}

func (c *chart) exhausted() bool { return c.steps < 0 || c.ctx.Err() != nil }

// predict begins what the holes that wait at this column can start with.
func (c *chart) predict() {
	for _, p := range c.entries[c.at].starts {
		if c.wanted(c.at, p.class, p.kind, p.prec) {
			c.begin(p)
		}
	}
	var wanted [formClass]bool
	for w := c.columns[c.at].waiting; w != nil; w = w.next {
		wanted[w.hole().class] = true
	}
	wanted[termClass] = wanted[termClass] || wanted[conditionClass]
	c.leaves = c.leaves[:0]
	for class := range conditionClass {
		if wanted[class] {
			c.leaves = c.appendLeaves(c.leaves, class, c.at)
		}
	}
	for _, l := range c.leaves {
		if c.wanted(c.at, l.class, l.kind(), 0) {
			c.add(item{class: l.class, term: l.term, sort: l.sort, kind: l.kind(), start: int32(c.at)}, l.end)
		}
	}
}

// wanted reports whether a hole that waits at that column can start with such a phrase.
func (c *chart) wanted(column int, class class, kind *term.Kind, prec int) bool {
	for w := c.columns[column].waiting; w != nil; w = w.next {
		c.steps--
		if c.opens(w.hole(), class, kind, prec) {
			return true
		}
	}
	return false
}

// opens reports whether the text of a hole can start with such a phrase. A nil kind is any.
func (c *chart) opens(hole Element, class class, kind *term.Kind, prec int) bool {
	switch {
	case hole.class != class:
		return hole.class == conditionClass && class == termClass
	case class != termClass:
		return prec <= hole.bound
	case hole.kind == nil || kind == nil || hole.kind == kind && prec <= hole.bound || c.leniency >= anyPrec:
		return true
	}
	bounds := c.leftCorners(corner{hole.kind, hole.bound})
	return prec <= int(bounds[kind.Index]) || c.sortTests && c.boolean != nil && bounds[c.boolean.Index] >= 0
}

func (c *chart) begin(p *production) {
	if dot, end, ok := c.skipWords(p, 0); ok {
		c.add(item{production: p, class: p.class, kind: p.kind, start: int32(c.at), dot: int32(dot)}, end)
	}
}

// skipWords matches the words of p from dot to the next hole against the tokens from this column on.
func (c *chart) skipWords(p *production, dot int) (newDot, end int, ok bool) {
	for end = c.at; dot < len(p.elements) && p.elements[dot].word != ""; end++ {
		switch want := p.elements[dot].word; {
		case want == c.text(end):
			dot++
		case p.continues(dot, c.text(end)):
			dot--
		default:
			c.reach(end)
			if end == c.farthest && c.leniency == noLookahead && !slices.Contains(c.expected, want) {
				c.expected = append(c.expected, want)
			}
			return 0, 0, false
		}
	}
	return dot, end, true
}

// continues reports whether text, where p has its closing parenthesis, announces one more argument.
func (p *production) continues(dot int, text string) bool {
	return p.variadic && dot == len(p.elements)-1 && text == ","
}

func (c *chart) reach(column int) {
	if column > c.farthest {
		c.farthest, c.expected = column, nil
	}
}

func (c *chart) add(it item, end int) *item {
	if len(c.spare) == 0 {
		c.spare = make([]item, min(len(c.tokens)+4, 4096))
	}
	added := &c.spare[0]
	c.spare, c.steps = c.spare[1:], c.steps-stepsPerItem
	*added = it
	if col := &c.columns[end]; col.pending == nil {
		col.pending, col.last = added, added
	} else {
		col.last.next, col.last = added, added
	}
	c.reach(end)
	return added
}

// complete offers a whole item to each production that could take it.
func (c *chart) complete(child *item) {
	if child.class == formClass {
		if c.at == len(c.tokens) {
			c.roots = append(c.roots, child)
		}
		return
	}
	c.eachTaker(child, func(before *item, moved item) bool {
		c.advance(before, moved, child)
		return false
	})
}

// eachTaker calls yield with each production that has a hole for child, with its dot moved past
// that hole, and with the item that was waiting there, if any. It stops when yield returns true.
func (c *chart) eachTaker(child *item, yield func(before *item, moved item) bool) bool {
	for w := c.columns[child.start].waiting; w != nil; w = w.next {
		if moved, ok := c.take(w, child); ok && yield(w, moved) {
			return true
		}
	}
	for _, productions := range [...][]*production{c.entries[c.at].follows, c.juxtaposed} {
		for _, p := range productions {
			if p.fragment == term.Rewrites && !c.rewrites || p == child.production && p.regroups() {
				continue
			}
			moved, ok := c.take(&item{production: p, class: p.class, kind: p.kind, start: child.start}, child)
			if ok && c.wanted(int(child.start), p.class, p.kind, p.prec) && yield(nil, moved) {
				return true
			}
		}
	}
	return false
}

// take moves the dot of w past its hole, if child fits there.
func (c *chart) take(w, child *item) (moved item, ok bool) {
	c.steps--
	hole := w.hole()
	if hole.class != child.class || child.prec() > hole.bound && (c.leniency != anyPrec || hole.class != termClass) {
		return moved, false
	}
	wrong := hole.kind != nil && hole.kind != child.kind
	if wrong && (c.leniency != oneWrongKind || w.faulty || child.faulty) || w.faulty && child.faulty {
		return moved, false
	}
	moved = item{production: w.production, class: w.class, kind: w.kind, start: w.start, dot: w.dot + 1,
		faulty: wrong || w.faulty || child.faulty}
	if hole.kind == nil && hole.class == termClass {
		moved.kind = child.kind
	}
	if moved.whole() && w.production.kind != nil {
		moved.kind = w.production.kind
	}
	return moved, true
}

// advance records an item that has just taken child, or one more derivation of it.
func (c *chart) advance(before *item, moved item, child *item) {
	if moved.whole() && child.endsInHole() && c.leniency != noLookahead && !c.leadsOn(moved) {
		return
	}
	dot, end, ok := c.skipWords(moved.production, int(moved.dot))
	if !ok {
		return
	}
	moved.dot, moved.derivation = int32(dot), derivation{before: before, child: child}
	origin := &c.columns[moved.start]
	if origin.stamp != c.at {
		origin.stamp, origin.latest = c.at, nil
	}
	for known := origin.latest; known != nil; known = known.sibling {
		c.steps--
		if known.production == moved.production && known.dot == moved.dot && known.kind == moved.kind && known.faulty == moved.faulty {
			known.other = &derivation{before, child, known.other}
			c.steps -= stepsPerItem
			return
		}
	}
	moved.sibling = origin.latest
	origin.latest = c.add(moved, end)
}

func (it *item) endsInHole() bool {
	return it.production != nil && it.production.elements[it.dot-1].word == ""
}
