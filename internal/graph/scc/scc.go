// Package scc finds the strongly connected components of a directed graph.
//
// It uses no recursion, since a graph of states can be millions of nodes deep, and asks for each
// arc only when it needs it, so the graph may be made on the way and need not be finite.
package scc

import "slices"

// A Graph gives the node that arc i of a node leads to, for i from 0 until it gives End.
// Nodes are numbers from 0 on, and a search takes memory for the largest that it meets.
type Graph func(node, i int) (to int, err error)

// What a Graph may give in place of a node.
const (
	End  = -1 // the node has no more arcs
	Skip = -2 // this arc is left out
)

// An Arc is the arc of that index among those from a node.
type Arc struct{ From, Index int }

// A Component is a largest set of nodes that all lead to each other.
type Component struct {
	Nodes  []int // in the order of their discovery; valid until the search goes on
	Bottom bool  // no arc leaves it
}

// A Search is the path-based depth-first search of Gabow (2000). A node is open from its discovery
// until its component is complete. Either function may be nil, and ends the search by returning false.
type Search struct {
	Graph Graph
	// Complete hears of each component, after all those that it leads to.
	Complete func(Component) bool
	// Cycle hears that the open nodes from place first on all lead to each other, as these arcs
	// show. Each arc inside a component comes once. See Open.
	Cycle func(first int, arcs []Arc) bool

	places []int32 // by node: 0 if unseen, closed, or 1 more than its place in open
	open   []int
	path   []frame
	groups []group
	arcs   []Arc
}

const closed = -1

// A frame is a node on the path from the root, and how many of its arcs were taken.
type frame struct{ node, taken int32 }

// A group is a run of open nodes that are known to lead to each other.
type group struct {
	first  int32 // a place in open
	depth  int32 // where its first node is on the path
	leaves bool  // one of them has an arc to a complete component
}

// Seen reports whether the search has met a node.
func (s *Search) Seen(node int) bool { return node < len(s.places) && s.places[node] != 0 }

// Open returns the open nodes, in the order of their discovery.
func (s *Search) Open() []int { return s.open }

// Path returns the arcs from the root to the first node of the latest group or component.
func (s *Search) Path() []Arc {
	arcs := make([]Arc, s.top().depth)
	for depth := range arcs {
		arcs[depth] = s.path[depth].arc()
	}
	return arcs
}

func (f frame) arc() Arc { return Arc{int(f.node), int(f.taken) - 1} }

func (s *Search) top() *group { return &s.groups[len(s.groups)-1] }

// From searches what a root leads to, but for the nodes that earlier calls have seen. It reports
// whether it came to the end. If not, the search cannot go on.
func (s *Search) From(root int) (finished bool, err error) {
	if !s.Seen(root) {
		s.enter(root)
	}
	for len(s.path) > 0 {
		f := &s.path[len(s.path)-1]
		to, err := s.Graph(int(f.node), int(f.taken))
		if err != nil {
			return false, err
		}
		f.taken++
		more := true
		switch {
		case to == Skip:
		case to == End:
			more = s.leave()
		case !s.Seen(to):
			s.enter(to)
		case s.places[to] == closed:
			s.top().leaves = true
		default:
			more = s.merge(f.arc(), s.places[to]-1)
		}
		if !more {
			return false, nil
		}
	}
	return true, nil
}

func (s *Search) enter(node int) {
	if missing := node + 1 - len(s.places); missing > 0 {
		s.places = append(s.places, make([]int32, missing)...)
	}
	s.groups = append(s.groups, group{first: int32(len(s.open)), depth: int32(len(s.path))})
	s.open = append(s.open, node)
	s.path = append(s.path, frame{node: int32(node)})
	s.places[node] = int32(len(s.open))
}

// merge makes one group of those on the cycle that an arc closes, back to a place among the open nodes.
func (s *Search) merge(closing Arc, place int32) (more bool) {
	s.arcs = append(s.arcs[:0], closing)
	for s.top().first > place {
		last := *s.top()
		s.groups = s.groups[:len(s.groups)-1]
		s.top().leaves = s.top().leaves || last.leaves
		s.arcs = append(s.arcs, s.path[last.depth-1].arc())
	}
	return s.Cycle == nil || s.Cycle(int(s.top().first), s.arcs)
}

// leave takes the last node off the path. If it is the first of its group, that is a component.
func (s *Search) leave() (more bool) {
	s.path = s.path[:len(s.path)-1]
	last := *s.top()
	if int(last.depth) < len(s.path) {
		return true
	}
	nodes := s.open[last.first:]
	if s.Complete != nil && !s.Complete(Component{nodes, !last.leaves}) {
		return false
	}
	for _, node := range nodes {
		s.places[node] = closed
	}
	s.open, s.groups = s.open[:last.first], s.groups[:len(s.groups)-1]
	if len(s.groups) > 0 {
		s.top().leaves = true
	}
	return true
}

// Components returns the components that some roots lead to, each after those that it leads to.
// It asks once for the successors of each node.
func Components[Node comparable](roots []Node, successors func(Node) []Node) (components [][]Node) {
	var nodes []Node
	var arcs [][]Node
	numbers := map[Node]int{}
	number := func(node Node) int {
		n, known := numbers[node]
		if !known {
			n = len(nodes)
			numbers[node] = n
			nodes, arcs = append(nodes, node), append(arcs, slices.Clone(successors(node)))
		}
		return n
	}
	search := Search{
		Graph: func(node, i int) (int, error) {
			if i == len(arcs[node]) {
				return End, nil
			}
			return number(arcs[node][i]), nil
		},
		Complete: func(c Component) bool {
			members := make([]Node, len(c.Nodes))
			for i, n := range c.Nodes {
				members[i] = nodes[n]
			}
			components = append(components, members)
			return true
		},
	}
	for _, root := range roots {
		_, _ = search.From(number(root)) // this graph has no errors, and nothing stops the search
	}
	return components
}
