// Package lasso finds an infinite run of a graph that is accepting, or fair: a stem, then a loop.
//
// Fairness is a set of numbered conditions in Streett's form. A loop that requests a condition on
// one of its arcs must grant it on one of them. Conditions that every loop requests are Büchi's.
//
//	weak fairness of a rule    always requested; granted where the rule fires or cannot fire
//	strong fairness of a rule  requested where the rule can fire; granted where it fires
//
// The search is complete on a finite graph. It ends as soon as the arcs seen so far hold a fair
// component (Couvreur, 1999), so it can succeed on an infinite one.
package lasso

import (
	"math/big"

	"reprove/internal/graph/scc"
)

// A Problem is a graph with fairness. A set of conditions has a bit for each, and nil is the empty set.
// The Graph must give the same arcs each time that it is asked.
type Problem struct {
	Graph  scc.Graph
	Always *big.Int                                  // the conditions that every loop requests
	Marks  func(scc.Arc) (requests, grants *big.Int) // the results are only read
}

// A Lasso is a run. The Stem leads from a root to the Loop, which is not empty and ends where it starts.
type Lasso struct{ Stem, Loop []scc.Arc }

// Find returns a lasso from one of the roots with a fair loop, or nil if there is none. Its only
// errors are those of the graph.
func (p Problem) Find(roots ...int) (*Lasso, error) {
	s := newSearch(p)
	for _, root := range roots {
		if err := s.from(root); err != nil {
			return nil, err
		}
		if s.fair != nil {
			return p.connect(roots, s.Seen, s.fair)
		}
	}
	return nil, nil
}

// marks are the conditions of some arcs together.
type marks struct{ requests, grants big.Int }

func (m *marks) add(requests, grants *big.Int) {
	if requests != nil {
		m.requests.Or(&m.requests, requests)
	}
	if grants != nil {
		m.grants.Or(&m.grants, grants)
	}
}

// A region is a strongly connected part of the graph.
type region struct {
	graph scc.Graph // gives no arc that is outside the region
	nodes map[int]bool
	*marks
}

type search struct {
	Problem
	scc.Search
	cycles []cycle // of the groups of open nodes that have one, in their order
	unmet  big.Int
	fair   *region
	err    error
}

// A cycle holds the marks of the arcs among the open nodes from place first up to the next group.
type cycle struct {
	first int
	*marks
}

func newSearch(p Problem) *search {
	s := &search{Problem: p}
	s.Search = scc.Search{Graph: p.Graph, Cycle: s.cycle, Complete: s.complete}
	return s
}

func (s *search) from(root int) error {
	if _, err := s.From(root); err != nil {
		return err
	}
	return s.err
}

func (s *search) cycle(first int, arcs []scc.Arc) (more bool) {
	n := len(s.cycles)
	for n > 0 && s.cycles[n-1].first >= first {
		n--
	}
	if n == len(s.cycles) {
		s.cycles = append(s.cycles, cycle{marks: new(marks)})
		s.cycles[n].add(s.Always, nil)
	}
	merged := s.cycles[n].marks
	for _, later := range s.cycles[n+1:] {
		merged.add(&later.requests, &later.grants)
	}
	s.cycles = append(s.cycles[:n], cycle{first, merged})
	for _, arc := range arcs {
		merged.add(s.Marks(arc))
	}
	if s.unmet.AndNot(&merged.requests, &merged.grants).Sign() == 0 {
		s.fair = s.region(s.Open()[first:], merged)
	}
	return s.fair == nil
}

// region returns the part of the graph on some nodes, without the arcs that request what m does not grant.
func (s *search) region(nodes []int, m *marks) *region {
	r := &region{nodes: make(map[int]bool, len(nodes)), marks: m}
	for _, node := range nodes {
		r.nodes[node] = true
	}
	var unmet big.Int
	r.graph = func(node, i int) (int, error) {
		to, err := s.Problem.Graph(node, i)
		if err != nil || to == scc.End {
			return to, err
		}
		if !r.nodes[to] {
			return scc.Skip, nil
		}
		if requests, _ := s.Marks(scc.Arc{From: node, Index: i}); requests != nil {
			if unmet.AndNot(requests, &m.grants).Sign() != 0 {
				return scc.Skip, nil
			}
		}
		return to, nil
	}
	return r
}

// complete looks inside a component that is not fair as a whole. A fair loop there must avoid the
// arcs that request what the component does not grant (Emerson and Lei, 1987). Each level of this
// recursion rules out a condition.
func (s *search) complete(c scc.Component) (more bool) {
	n := len(s.cycles) - 1
	if n < 0 || s.cycles[n].first < len(s.Open())-len(c.Nodes) {
		return true
	}
	m := s.cycles[n].marks
	s.cycles = s.cycles[:n]
	if s.Always != nil && s.unmet.AndNot(s.Always, &m.grants).Sign() != 0 {
		return true
	}
	s.fair, s.err = s.within(c.Nodes, s.region(c.Nodes, m).graph)
	return s.fair == nil && s.err == nil
}

// within returns a fair region of a graph on some nodes. It numbers them anew, so that many small
// components of a large graph each take little memory.
func (s *search) within(nodes []int, graph scc.Graph) (*region, error) {
	local := make(map[int]int, len(nodes))
	for i, node := range nodes {
		local[node] = i
	}
	inner := newSearch(Problem{
		Always: s.Always,
		Graph: func(node, i int) (int, error) {
			to, err := graph(nodes[node], i)
			if to < 0 {
				return to, err
			}
			return local[to], err
		},
		Marks: func(arc scc.Arc) (requests, grants *big.Int) {
			return s.Marks(scc.Arc{From: nodes[arc.From], Index: arc.Index})
		},
	})
	for root := range nodes {
		if err := inner.from(root); err != nil {
			return nil, err
		}
		if inner.fair != nil {
			var members []int
			for node := range inner.fair.nodes {
				members = append(members, nodes[node])
			}
			return s.region(members, inner.fair.marks), nil
		}
	}
	return nil, nil
}
