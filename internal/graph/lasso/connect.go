package lasso

import (
	"math/big"
	"slices"

	"reprove/internal/graph/scc"
)

// connect makes a short lasso through a fair region. The stem is a shortest one among the nodes
// that were seen. The loop goes to the nearest arc that grants something that it still owes, and so on.
func (p Problem) connect(roots []int, seen func(int) bool, fair *region) (*Lasso, error) {
	var lasso Lasso
	var start int
	if i := slices.IndexFunc(roots, func(root int) bool { return fair.nodes[root] }); i >= 0 {
		start = roots[i]
	} else {
		var err error
		lasso.Stem, start, err = shortest(p.Graph, roots, seen, func(_ scc.Arc, to int) bool { return fair.nodes[to] })
		if err != nil {
			return nil, err
		}
	}
	var met marks
	var owed, news big.Int
	met.add(p.Always, nil)
	for at := start; ; {
		isPaid := owed.AndNot(&met.requests, &met.grants).Sign() == 0
		if isPaid && at == start && lasso.Loop != nil {
			return &lasso, nil
		}
		arcs, end, err := shortest(fair.graph, []int{at}, seen, func(arc scc.Arc, to int) bool {
			if isPaid {
				return to == start
			}
			_, grants := p.Marks(arc)
			return grants != nil && news.And(grants, &owed).Sign() != 0
		})
		if err != nil {
			return nil, err
		}
		for _, arc := range arcs {
			met.add(p.Marks(arc))
		}
		lasso.Loop, at = append(lasso.Loop, arcs...), end
	}
}

// shortest returns a shortest path through allowed nodes that ends with a wanted arc, and its last
// node. There must be one.
func shortest(graph scc.Graph, roots []int, allowed func(int) bool, wanted func(arc scc.Arc, to int) bool) (
	path []scc.Arc, end int, err error,
) {
	queue := slices.DeleteFunc(slices.Clone(roots), func(root int) bool { return !allowed(root) })
	entries := map[int]scc.Arc{}
	for _, root := range queue {
		entries[root] = scc.Arc{From: -1}
	}
	for ; ; queue = queue[1:] {
		for arc := (scc.Arc{From: queue[0]}); ; arc.Index++ {
			to, err := graph(arc.From, arc.Index)
			if err != nil {
				return nil, 0, err
			}
			if to == scc.End {
				break
			}
			if to == scc.Skip || !allowed(to) {
				continue
			}
			if wanted(arc, to) {
				for ; arc.From >= 0; arc = entries[arc.From] {
					path = append(path, arc)
				}
				slices.Reverse(path)
				return path, to, nil
			}
			if _, known := entries[to]; !known {
				entries[to] = arc
				queue = append(queue, to)
			}
		}
	}
}
