package match

import (
	"math/bits"
	"slices"

	"reprove/rewrite/term"
)

// A Net matches many patterns against subjects with one top operator. It is a discrimination net:
// each node looks at the operator in one position, and a leaf lists the patterns that can still
// match, in their order. Nodes are built on first use, so a Net is for one goroutine.
type Net struct {
	root Node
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
	rest Step       // nil if there are no more
	next *Candidate // in the same leaf
}

// A Node is a place in a Net. Most users need only Net.First. One that cannot spare a call walks the
// direct nodes itself: From gives the term to look at, and BranchFor the node for its operator.
type Node struct {
	IsDirect bool // it is an inner node that needs only its Fetch
	Fetch
	first, second branch
	Note          any // is for the Net's user

	more      []branch // a hash table by Symbol.Index, at most half full
	otherwise *Node    // nil until the node is expanded
	loads     []probe  // in place of the Fetch

	isLeaf     bool
	candidates []Candidate
	head       *Candidate // the first of a leaf
}

type branch struct {
	symbol *term.Symbol
	node   *Node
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

func (n *Node) next(slots []*term.Term) *Node {
	switch {
	case n.otherwise == nil:
		n.expand()
		return n
	case n.IsDirect:
		return n.BranchFor(n.From(slots).Symbol())
	case pass(n.loads, slots):
		return n.BranchFor(slots[n.Slot].Symbol())
	}
	return n.otherwise
}

func (n *Node) BranchFor(f *term.Symbol) *Node {
	if f == n.first.symbol {
		return n.first.node
	}
	if f == n.second.symbol {
		return n.second.node
	}
	if f != nil && n.more != nil {
		return n.entry(f).node
	}
	return n.otherwise
}

// entry returns the place of f in n.more, or else a free one, which leads to n.otherwise.
func (n *Node) entry(f *term.Symbol) *branch {
	for i := f.Index; ; i++ {
		if b := &n.more[i&(len(n.more)-1)]; b.symbol == f || b.symbol == nil {
			return b
		}
	}
}

// Match runs the candidate's remaining steps.
func (c *Candidate) Match(fr *Frame) bool {
	return c.fits(fr.Terms) && (c.rest == nil || c.rest(fr))
}

// Root returns the node at which each match starts.
func (net *Net) Root() *Node { return &net.root }

// Size returns the room that a match needs.
func (net *Net) Size() Size { return net.size }

// First returns the first pattern whose steps succeed, or nil.
func (net *Net) First(fr *Frame) *Candidate {
	fr.Fit(net.size)
	return net.root.First(fr)
}

// Simple returns the first candidate of a leaf, if it has no steps left but tests, and otherwise nil.
func (n *Node) Simple() *Candidate {
	if n.head != nil && n.head.rest == nil {
		return n.head
	}
	return nil
}

// Variables returns the probes for the candidate's variables, and whether those are all that it has.
func (c *Candidate) Variables() (variables []Variable, areAll bool) {
	return c.variables, len(c.operators)+len(c.others) == 0
}

// First is Net.First for a subject that has got as far as n, in a frame with room.
func (n *Node) First(fr *Frame) *Candidate {
	for !n.isLeaf {
		n = n.next(fr.Terms)
	}
	return n.head.orLater(fr)
}

// Next is First for the patterns after c, on the same subject in the same frame.
func (c *Candidate) Next(fr *Frame) *Candidate { return c.next.orLater(fr) }

func (c *Candidate) orLater(fr *Frame) *Candidate {
	for ; c != nil; c = c.next {
		if c.fits(fr.Terms) && (c.rest == nil || c.rest(fr)) {
			break
		}
	}
	return c
}

// expand makes n an inner node on the first operator that a candidate still asks for, if any does.
func (n *Node) expand() {
	for _, c := range n.candidates {
		if i := slices.IndexFunc(c.operators, func(p probe) bool { return p.test == testSymbol }); i >= 0 {
			asked := c.operators[i]
			n.Fetch, n.loads = asked.fetch(), loadsFor(c.operators[:i+1])
			n.IsDirect = len(n.loads) <= 1 && asked.isArgument()
			n.setBranches(n.split())
			return
		}
	}
	n.isLeaf = true
	for i := len(n.candidates) - 1; i >= 0; i-- {
		n.candidates[i].next, n.head = n.head, &n.candidates[i]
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

// split hands the candidates on to the nodes below n, and returns those for the operators that are asked for.
func (n *Node) split() (cases []branch) {
	n.otherwise = &Node{}
	below := map[*term.Symbol]*Node{}
	asks := func(p probe) bool { return p.slot == n.Slot && p.test == testSymbol }
	for _, c := range n.candidates {
		at := slices.IndexFunc(c.operators, asks)
		if at < 0 {
			n.otherwise.candidates = append(n.otherwise.candidates, c)
			for _, b := range cases {
				b.node.candidates = append(b.node.candidates, c)
			}
			continue
		}
		f := c.operators[at].symbol
		if below[f] == nil {
			below[f] = &Node{candidates: slices.Clone(n.otherwise.candidates)}
			cases = append(cases, branch{f, below[f]})
		}
		if at == 0 {
			c.operators = c.operators[1:]
		} else {
			c.operators = slices.Concat(c.operators[:at], c.operators[at+1:])
		}
		below[f].candidates = append(below[f].candidates, c)
	}
	n.candidates = nil
	return cases
}

func (n *Node) setBranches(cases []branch) {
	n.first, n.second = cases[0], cases[min(1, len(cases)-1)]
	if len(cases) > 2 {
		n.more = slices.Repeat([]branch{{node: n.otherwise}}, 2<<bits.Len(uint(len(cases)-2)))
		for _, b := range cases[2:] {
			*n.entry(b.symbol) = b
		}
	}
}
