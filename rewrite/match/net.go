package match

import (
	"slices"

	"reprove/rewrite/term"
)

// A Net matches many patterns against subjects with one top operator. It is a discrimination net:
// each node looks at the operator in one position, and a leaf lists the patterns that can still
// match, in their order. Nodes are built on first use, so a Net is for one goroutine.
type Net struct {
	root node
	size Size
}

// A Scope says how the subject of a Net lies in the frame, and how much of it must match.
type Scope int

// The scopes of a Net.
const (
	Whole     Scope = iota // slot 0 holds the subject
	Portions               // so too, and patterns match with extension
	Arguments              // the first slots hold the arguments; the free operator heads every pattern
)

// A Candidate is a pattern, with the steps that a Net has not yet made for it.
type Candidate struct {
	Index int // among the patterns
	skeleton
	rest Step // nil if there are no more
}

type node struct {
	candidates []Candidate
	isLeaf     bool
	plain      *Candidate // the first, if only its variables are left to match
	isDirect   bool       // it is an inner node with no loads

	slot      int     // whose operator an inner node looks at
	loads     []probe // which fill the slot
	cases     []branch
	otherwise *node // nil until the node is expanded
}

type branch struct {
	symbol *term.Symbol
	node   *node
}

// NewNet compiles patterns for subjects that f heads. For each it calls complete, which must call
// Solve, may add steps, and returns the last step, or nil to stop at the first solution.
// The extension is nil where only the whole subject can match.
func NewNet(f *term.Symbol, scope Scope, patterns []*term.Term, memberships Memberships,
	complete func(index int, c *Compiler, extension *Extension) Step,
) *Net {
	net, positions := &Net{size: Size{slots: 1}}, map[place]int{}
	if scope == Arguments {
		net.size.slots = f.Arity()
	}
	compilers, extensions := make([]*Compiler, len(patterns)), make([]*Extension, len(patterns))
	for i, p := range patterns {
		c := NewCompiler(memberships)
		c.size.slots, c.positions = net.size.slots, positions
		switch {
		case scope == Arguments:
			for slot, arg := range p.Args() {
				c.expect(arg, slot, loaded())
			}
		case scope == Portions && Extends(f):
			extensions[i] = c.expectPortion(p, f, 0)
		default:
			c.expect(p, 0, loaded())
		}
		net.root.candidates = append(net.root.candidates, Candidate{Index: i, skeleton: c.takeProbes()})
		compilers[i], net.size.slots, c.positions = c, c.size.slots, nil
	}
	shared := net.size.slots
	for i, c := range compilers {
		c.size.slots = shared
		last := complete(i, c, extensions[i])
		if c.flush(); last == nil && len(c.links) > 0 {
			last = succeed
		}
		net.root.candidates[i].rest = c.Finish(last)
		net.size = Size{max(net.size.slots, c.size.slots), max(net.size.marks, c.size.marks)}
	}
	return net
}

// Candidates makes room in the frame, and returns the patterns that may match its subject.
func (net *Net) Candidates(fr *Frame) []Candidate {
	fr.Fit(net.size)
	n := &net.root
	for !n.isLeaf {
		n = n.next(fr.Terms)
	}
	return n.candidates
}

func (n *node) next(slots []*term.Term) *node {
	if n.otherwise == nil {
		n.expand()
		return n
	}
	if len(n.loads) == 0 || pass(n.loads, slots) {
		return n.branchFor(slots[n.slot].Symbol())
	}
	return n.otherwise
}

func (n *node) branchFor(f *term.Symbol) *node {
	for _, b := range n.cases {
		if b.symbol == f {
			return b.node
		}
	}
	return n.otherwise
}

// Match runs the candidate's remaining steps.
func (c *Candidate) Match(fr *Frame) bool {
	return c.fits(fr.Terms) && (c.rest == nil || c.rest(fr))
}

// First returns the index of the first pattern whose steps succeed, or -1.
// It is Candidates and Match in one, since most time is spent here.
func (net *Net) First(fr *Frame) int {
	fr.Fit(net.size)
	n, slots := &net.root, fr.Terms
	for n.isDirect {
		n = n.branchFor(slots[n.slot].Symbol())
	}
	for !n.isLeaf {
		n = n.next(slots)
	}
	if c := n.plain; c != nil && bind(c.variables, slots) {
		return c.Index
	}
	for i := range n.candidates {
		if c := &n.candidates[i]; c.fits(slots) && (c.rest == nil || c.rest(fr)) {
			return c.Index
		}
	}
	return -1
}

// expand makes n an inner node on the first operator that a candidate still asks for, if any does.
func (n *node) expand() {
	for _, c := range n.candidates {
		if i := slices.IndexFunc(c.operators, func(p probe) bool { return p.test == testSymbol }); i >= 0 && len(n.candidates) > 1 {
			n.slot, n.loads = c.operators[i].slot, loadsFor(c.operators[:i+1])
			n.isDirect = len(n.loads) == 0
			n.branch()
			return
		}
	}
	if n.isLeaf = true; len(n.candidates) > 0 {
		if c := &n.candidates[0]; len(c.operators)+len(c.others) == 0 && c.rest == nil {
			n.plain = c
		}
	}
}

// loadsFor returns the loads, without tests, that the last of the probes depends on.
func loadsFor(probes []probe) (loads []probe) {
	needed := probes[len(probes)-1].slot
	for _, p := range slices.Backward(probes) {
		if p.slot == needed && p.parent != none {
			loads, needed = append(loads, probe{slot: p.slot, place: p.place}), p.parent
		}
	}
	slices.Reverse(loads)
	return loads
}

func (n *node) branch() {
	n.otherwise = &node{}
	asks := func(p probe) bool { return p.slot == n.slot && p.test == testSymbol }
	for _, c := range n.candidates {
		at := slices.IndexFunc(c.operators, asks)
		if at < 0 {
			n.otherwise.candidates = append(n.otherwise.candidates, c)
			for _, b := range n.cases {
				b.node.candidates = append(b.node.candidates, c)
			}
			continue
		}
		f := c.operators[at].symbol
		i := slices.IndexFunc(n.cases, func(b branch) bool { return b.symbol == f })
		if i < 0 {
			i, n.cases = len(n.cases), append(n.cases, branch{f, &node{candidates: slices.Clone(n.otherwise.candidates)}})
		}
		c.operators = slices.Concat(c.operators[:at], c.operators[at+1:])
		n.cases[i].node.candidates = append(n.cases[i].node.candidates, c)
	}
	n.candidates = nil
}
