package solve

import (
	"slices"

	"reprove/checker"
)

// A node is a term in the graph of equalities.
type node struct {
	term     *term
	id       int
	symbol   int32
	args     []*node // by which it is congruent to others
	parts    []*node // those that are active when it is
	literal  literal // of a formula
	negation *node   // of an atom, where that is an argument too

	root, next *node // its class is a ring
	edge       *node // toward the root of its tree of reasons
	why        reason
	stamp      int

	// Of a root.
	size        int
	parents     []*node
	constructor *node // a literal, or a term with a rigid operator
	number      *node // one whose value the simplex knows

	generation int
	arithmetic bool
	decided    bool
	active     bool
	needs      []*clause
}

// A reason says why two nodes are equal: by a literal, or else as the fields of the others say.
type reason struct {
	literal literal
	// The term equals what its head makes of these arguments, each of which is equal to its own.
	term *node
	args []*node
	// Or two equal terms have the same free constructor.
	same [2]*node
}

type merge struct {
	a, b *node
	why  reason
}

// A change is what must be undone on backtracking: a merge of classes, or else a new signature.
type change struct {
	absorbed, from, to  *node
	parents             int
	constructor, number *node

	signature uint64
	replaced  *node
}

// graph is the state of congruence closure.
type graph struct {
	nodes      map[*term]*node
	yes, no    *node
	signatures map[uint64]*node
	pending    []merge
	undo       []change
	stamp      int
}

func (s *Solver) addNode(n *node) {
	n.id, n.root, n.next, n.symbol = len(s.nodes), n, n, s.symbolOf(n.term)
	s.nodes[n.term] = n
	if n.term.IsRigid() || n.term.Form() == checker.Literal {
		n.constructor = n
	}
	for _, arg := range n.args {
		arg.root.parents = append(arg.root.parents, n)
	}
	if len(n.args) > 0 {
		s.revisit(n)
	}
}

func (n *node) commutes() bool {
	form := n.term.Form()
	return len(n.args) == 2 && (form == checker.Equal || (form == checker.Construct || form == checker.Call) && n.term.Op().Comm)
}

func (n *node) signature() uint64 {
	const prime = 0x9e3779b97f4a7c15
	hash := uint64(n.symbol) * prime
	if n.commutes() {
		a, b := n.args[0].root.id, n.args[1].root.id
		return (hash + uint64(min(a, b))<<32 + uint64(max(a, b))) * prime
	}
	for _, arg := range n.args {
		hash = (hash ^ hash>>29 + uint64(arg.root.id)) * prime
	}
	return hash
}

func sameClass(a, b *node) bool { return a.root == b.root }

// revisit looks at a node whose arguments have joined other classes.
func (s *Solver) revisit(n *node) {
	s.Spend(1)
	s.evaluateOnConstructors(n)
	signature := n.signature()
	other := s.signatures[signature]
	switch {
	case other == n:
	case other != nil && other.symbol == n.symbol && slices.EqualFunc(n.args, other.args, sameClass):
		s.willMerge(n, other, reason{literal: noLiteral, term: n, args: other.args})
	case other != nil && other.symbol == n.symbol && n.commutes() && len(other.args) == 2 &&
		sameClass(n.args[0], other.args[1]) && sameClass(n.args[1], other.args[0]):
		s.willMerge(n, other, reason{literal: noLiteral, term: n, args: []*node{other.args[1], other.args[0]}})
	default:
		s.undo = append(s.undo, change{signature: signature, replaced: other})
		s.signatures[signature] = n
	}
}

// evaluateOnConstructors gives an equality, a test or a selector its value, once its arguments' classes decide it.
func (s *Solver) evaluateOnConstructors(n *node) {
	t, first := n.term, n.args[0].root.constructor
	becomes := func(value *node, args ...*node) {
		s.willMerge(n, value, reason{literal: noLiteral, term: n, args: args})
	}
	switch t.Form() {
	case checker.Equal:
		second := n.args[1].root.constructor
		if sameClass(n.args[0], n.args[1]) {
			becomes(s.yes, n.args[0], n.args[0])
		} else if first != nil && second != nil && checker.Clash(first.term, second.term) {
			becomes(s.no, first, second)
		}
	case checker.Test:
		if first != nil && first.term.Op() == t.Op() {
			becomes(s.yes, first)
		} else if first != nil {
			becomes(s.no, first)
		}
	case checker.Is:
		if first == nil {
			break
		}
		if holds := s.Make(t.Head(), first.term); holds.Form() == checker.Literal {
			becomes(s.nodes[holds], first)
		}
	case checker.Select:
		if first != nil && first.term.Op() == t.Op() && t.Op().IsFree() && s.HasType(first.args[t.Head().N].term, t.Type()) {
			becomes(first.args[t.Head().N], first)
		}
	}
}

func (s *Solver) willMerge(a, b *node, why reason) {
	if a.root != b.root {
		s.pending = append(s.pending, merge{a, b, why})
	}
}

// tellGraph notes that the literal of an atom's node is true, or that its negation is.
func (s *Solver) tellGraph(n *node, l literal) {
	value, opposite := s.yes, s.no
	if l != n.literal {
		value, opposite = s.no, s.yes
	}
	s.willMerge(n, value, reason{literal: l})
	if n.negation != nil {
		s.willMerge(n.negation, opposite, reason{literal: l})
	}
	if l == n.literal && n.term.Form() == checker.Equal && len(n.args) == 2 {
		s.willMerge(n.args[0], n.args[1], reason{literal: l})
	}
}

// mergePending returns a clause that has become false, if there is one.
func (s *Solver) mergePending() *clause {
	for i := 0; i < len(s.pending); i++ {
		if c := s.merge(s.pending[i]); c != nil {
			s.pending = s.pending[:0]
			return c
		}
	}
	s.pending = s.pending[:0]
	return nil
}

func (s *Solver) isTruth(root *node) bool {
	return root.constructor == s.yes || root.constructor == s.no
}

func (s *Solver) merge(m merge) *clause {
	a, b := m.a, m.b
	if a.root == b.root {
		return nil
	}
	if s.isTruth(a.root) && !s.isTruth(b.root) || s.isTruth(a.root) == s.isTruth(b.root) && a.root.size > b.root.size {
		a, b = b, a
	}
	small, large := a.root, b.root
	s.Spend(2 + small.size)
	s.undo = append(s.undo, change{absorbed: small, from: a, to: b, parents: len(large.parents),
		constructor: large.constructor, number: large.number})
	makeRootOfReasons(a)
	a.edge, a.why = b, m.why
	for n := range small.class {
		n.root = large
	}
	ours, theirs := small.constructor, large.constructor
	if ours == nil && s.isTruth(large) {
		for n := range small.class {
			s.implyIfKnown(n)
		}
	}
	small.next, large.next = large.next, small.next
	large.size += small.size
	if c := s.joinConstructors(large, ours, theirs); c != nil {
		return c
	}
	if ours != nil && theirs == nil {
		for _, parent := range large.parents {
			s.evaluateOnConstructors(parent)
		}
	}
	for _, parent := range small.parents {
		s.revisit(parent)
	}
	large.parents = append(large.parents, small.parents...)
	if small.number != nil && large.number != nil {
		return s.equateNumbers(small.number, large.number)
	}
	if small.number != nil {
		large.number = small.number
	}
	return nil
}

// class yields the nodes in the ring of n.
func (n *node) class(yield func(*node) bool) {
	for member := n; yield(member); {
		if member = member.next; member == n {
			return
		}
	}
}

func (s *Solver) joinConstructors(root, a, b *node) *clause {
	switch {
	case a == nil:
	case b == nil:
		root.constructor = a
	case checker.Clash(a.term, b.term):
		return s.explainClash(a, b)
	case a.term.Op().IsFree():
		for i := range a.args {
			s.willMerge(a.args[i], b.args[i], reason{literal: noLiteral, same: [2]*node{a, b}})
		}
	}
	return nil
}

// implyIfKnown assigns the literal of a formula that has become equal to true or false.
func (s *Solver) implyIfKnown(n *node) {
	l := n.literal
	if l == noLiteral || !s.isTruth(n.root) || s.value(l) != maybe {
		return
	}
	if n.root.constructor == s.no {
		l = l.not()
	}
	s.assign(l, nil)
	v := &s.variables[l.variable()]
	v.implied, v.impliedBy = true, n
}

func makeRootOfReasons(n *node) {
	var previous *node
	var why reason
	for n != nil {
		next, nextWhy := n.edge, n.why
		n.edge, n.why = previous, why
		previous, why, n = n, nextWhy, next
	}
}

func (s *Solver) unmerge(to int) {
	s.pending = s.pending[:0]
	for _, c := range slices.Backward(s.undo[to:]) {
		small := c.absorbed
		if small == nil {
			s.signatures[c.signature] = c.replaced
			continue
		}
		large := small.root
		small.next, large.next = large.next, small.next
		for n := range small.class {
			n.root = small
		}
		large.size, large.parents = large.size-small.size, large.parents[:c.parents]
		large.constructor, large.number = c.constructor, c.number
		if c.from.edge == c.to {
			c.from.edge = nil
		} else {
			c.to.edge = nil
		}
	}
	s.undo = s.undo[:to]
}
