package match

import (
	"slices"

	"reprove/rewrite/term"
)

// A Compiler turns patterns into one chain of steps, to which its user may add steps of its own.
//
// The order of the steps is fixed, so it is known at each of them which variables have values.
// A variable is just the slot where it was first met, and backtracking has nothing to undo.
type Compiler struct {
	// Indifferent, if set, tells the variables whose values do not matter to the user, so that one
	// way to share out a multiset among them is enough. Each must occur only once in the patterns.
	Indifferent func(v *term.Term) bool

	analysis
	size      Size
	links     []Link
	probes    []probe // not yet in links
	goals     []goal  // subpatterns with axioms, not yet compiled
	held      []holding
	positions map[place]int // slots that the patterns of a Net share, or nil
}

// A holding says which slot holds the instance of a variable or subpattern.
type holding struct {
	pattern *term.Term
	slot    int
	part    *lazyPart // if set, the slot may be empty until that is built
	given   bool
}

// A goal is a subpattern whose top operator has axioms. It is compiled a piece at a time.
type goal interface {
	// cost ranks the next piece by how many ways there may be to match it.
	cost(c *Compiler) cost
	// advance compiles the next piece, and reports whether more remain.
	advance(c *Compiler) bool
}

type cost int

const (
	forced      cost = iota // one way
	remainder               // one way, but it may build a term
	choice                  // a way for each element
	segments                // a way for each place in a list, with terms to build
	exponential             // a way for each subset
)

// NewCompiler returns an empty chain.
func NewCompiler(memberships Memberships) *Compiler {
	return &Compiler{analysis: analysis{memberships}}
}

// NewSlot reserves a slot. The first is 0.
func (c *Compiler) NewSlot() int {
	c.size.slots++
	return c.size.slots - 1
}

func (c *Compiler) newMarks(n int) (first int) {
	c.size.marks += n
	return c.size.marks - n
}

// Size returns the room that the chain needs so far.
func (c *Compiler) Size() Size { return c.size }

// Hold records that a slot holds the value of a variable, or the instance of a pattern.
func (c *Compiler) Hold(pattern *term.Term, slot int) {
	c.held = append(c.held, holding{pattern: pattern, slot: slot})
}

// Give reserves a slot for a variable whose value the user puts there before the first step.
func (c *Compiler) Give(v *term.Term) {
	c.held = append(c.held, holding{pattern: v, slot: c.NewSlot(), given: true})
}

func (c *Compiler) holding(pattern *term.Term) *holding {
	for i := range c.held {
		if term.Equal(c.held[i].pattern, pattern) {
			return &c.held[i]
		}
	}
	return nil
}

// IsBound reports whether v has a value by now.
func (c *Compiler) IsBound(v *term.Term) bool { return c.holding(v) != nil }

// Slot returns where later steps find the instance of a variable or subpattern that has been
// matched. A part of a collection is built only once it is asked for here.
func (c *Compiler) Slot(pattern *term.Term) (slot int, ok bool) {
	h := c.holding(pattern)
	if h == nil {
		return none, false
	}
	if h.part != nil {
		h.part.demand(c)
		h.part = nil
	}
	return h.slot, true
}

// Bindings returns a function that appends the values of the variables that steps have bound so far.
func (c *Compiler) Bindings() func(term.Subst, *Frame) term.Subst {
	var vars []holding
	for _, h := range c.held {
		if h.pattern.IsVar() && !h.given {
			c.Slot(h.pattern)
			vars = append(vars, h)
		}
	}
	return func(s term.Subst, fr *Frame) term.Subst {
		s = slices.Grow(s, len(vars))
		for _, h := range vars {
			s = append(s, term.Binding{Var: h.pattern, Value: fr.Terms[h.slot]})
		}
		return s
	}
}

// Then adds a step to the chain.
func (c *Compiler) Then(link Link) {
	c.flush()
	c.links = append(c.links, link)
}

func (c *Compiler) takeProbes() skeleton {
	s := newSkeleton(c.probes)
	c.probes = c.probes[:0]
	return s
}

func (c *Compiler) flush() {
	if len(c.probes) > 0 {
		s := c.takeProbes()
		c.links = append(c.links, func(next Step) Step {
			return func(fr *Frame) bool { return s.fits(fr.Terms) && next(fr) }
		})
	}
}

// Finish returns the chain, which ends in last.
func (c *Compiler) Finish(last Step) Step { return c.cut(0, last) }

// cut takes the links from start on out of the chain, and joins them.
func (c *Compiler) cut(start int, last Step) Step {
	c.flush()
	for _, link := range slices.Backward(c.links[start:]) {
		last = link(last)
	}
	c.links = c.links[:start]
	return last
}

// once keeps only the first solution of the steps that compile adds.
func (c *Compiler) once(compile func()) {
	c.flush()
	start := len(c.links)
	compile()
	group := c.cut(start, succeed)
	c.Then(func(next Step) Step { return func(fr *Frame) bool { return group(fr) && next(fr) } })
}

func succeed(*Frame) bool { return true }

// Match adds the steps that match pattern against the term in a slot, which must be of its kind.
func (c *Compiler) Match(pattern *term.Term, slot int) {
	c.expect(pattern, slot, loaded())
	c.Solve()
}

// Test is Match for a pattern that IsPlain. It adds no step, but returns the test on the frame's terms.
func (c *Compiler) Test(pattern *term.Term, slot int) func([]*term.Term) bool {
	c.expect(pattern, slot, loaded())
	return new(c.takeProbes()).fits
}

// Solve compiles what remains of the patterns, taking the piece with the fewest ways first.
func (c *Compiler) Solve() {
	for len(c.goals) > 0 {
		best := len(c.goals) - 1
		for i, g := range slices.Backward(c.goals) {
			if g.cost(c) < c.goals[best].cost(c) {
				best = i
			}
		}
		if !c.goals[best].advance(c) {
			c.goals = slices.Delete(c.goals, best, best+1)
		}
	}
}

// expect probes the free skeleton of p against a slot, and leaves the rest as goals.
func (c *Compiler) expect(p *term.Term, slot int, from place) {
	first := probe{slot: slot, place: from}
	switch {
	case p.IsVar() && c.IsBound(p):
		first.test, first.equal = testEqual, c.value(p)
	case p.IsVar():
		first.test, first.sort = testSort, p.Sort()
	case c.isStable(p):
		first.test, first.symbol = testSymbol, p.Symbol()
	}
	if c.probes = append(c.probes, first); first.test != testEqual {
		c.Hold(p, slot)
	}
	switch f := p.Symbol(); {
	case p.IsVar() || p.Is(term.Zero):
	case f.IsFree() && !p.IsLiteral():
		for i, arg := range p.Args() {
			c.expectAt(arg, place{parent: slot, arg: i})
			if arg.IsVar() {
				c.probes[len(c.probes)-1].implied = c.implies(f, i, arg.Sort())
			}
		}
	case p.IsGround():
		c.probes = append(c.probes, probe{slot: slot, place: loaded(), test: testEqual, equal: value{p, none}})
	case f.Assoc && f.Comm:
		c.goals = append(c.goals, c.newMultiset(f, p, slot, nil))
	case f.Assoc:
		c.goals = append(c.goals, newList(f, p, slot, nil).probeEnds(c))
	case c.isLowTower(p):
		height, base := p.Power()
		c.expectAt(base, place{parent: slot, arg: int(height.Int64()), inTower: true})
	case f.IsIter():
		c.goals = append(c.goals, &tower{f: f, pattern: p, slot: slot})
	default:
		c.goals = append(c.goals, &fixed{pattern: p, slot: slot})
	}
}

func (c *Compiler) expectAt(p *term.Term, at place) { c.expect(p, c.slotAt(at), at) }

func (c *Compiler) slotAt(at place) int {
	if c.positions == nil {
		return c.NewSlot()
	}
	if _, ok := c.positions[at]; !ok {
		c.positions[at] = c.NewSlot()
	}
	return c.positions[at]
}

// isKnown reports whether p is ground or a bound variable.
func (c *Compiler) isKnown(p *term.Term) bool { return p.IsGround() || p.IsVar() && c.IsBound(p) }

// value returns the instance of p, where p isKnown.
func (c *Compiler) value(p *term.Term) value {
	switch {
	case p.IsGround():
		return value{p, none}
	case p.IsVar():
		slot, _ := c.Slot(p)
		return value{slot: slot}
	}
	return unknown()
}

// require adds a test.
func (c *Compiler) require(test func(*Frame) bool) {
	c.Then(func(next Step) Step { return func(fr *Frame) bool { return test(fr) && next(fr) } })
}
