package scc

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestComponentsAgreeWithReachability(t *testing.T) {
	const size = 7
	rapid.Check(t, func(t *rapid.T) {
		edges := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, size-1), 0, 3), size, size).Draw(t, "edges")
		var reaches [size][size]bool
		var visit func(from, node int)
		visit = func(from, node int) {
			if !reaches[from][node] {
				reaches[from][node] = true
				for _, next := range edges[node] {
					visit(from, next)
				}
			}
		}
		roots := make([]int, size)
		for node := range size {
			roots[node] = node
			visit(node, node)
		}
		components := Components(roots, func(node int) []int { return edges[node] })
		place := func(node int) int {
			return slices.IndexFunc(components, func(members []int) bool { return slices.Contains(members, node) })
		}
		for a := range size {
			for b := range size {
				if together := reaches[a][b] && reaches[b][a]; together != (place(a) == place(b)) || reaches[a][b] && place(a) < place(b) {
					t.Fatalf("%d and %d are misplaced in %v", a, b, components)
				}
			}
		}
	})
}

func graphOf(edges [][]int) Graph {
	return func(node, i int) (int, error) {
		if i == len(edges[node]) {
			return End, nil
		}
		return edges[node][i], nil
	}
}

func TestBottomComponentsAndTheirPaths(t *testing.T) {
	const size = 7
	rapid.Check(t, func(t *rapid.T) {
		edges := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, size-1), 0, 3), size, size).Draw(t, "edges")
		heard, inside := map[Arc]int{}, map[Arc]int{}
		search := Search{Graph: graphOf(edges)}
		search.Cycle = func(_ int, arcs []Arc) bool {
			for _, arc := range arcs {
				heard[arc]++
			}
			return true
		}
		search.Complete = func(c Component) bool {
			bottom := true
			for _, node := range c.Nodes {
				for i, to := range edges[node] {
					if slices.Contains(c.Nodes, to) {
						inside[Arc{node, i}] = 1
					} else {
						bottom = false
					}
				}
			}
			at := 0
			for _, arc := range search.Path() {
				if arc.From != at {
					t.Fatalf("the path %v is broken", search.Path())
				}
				at = edges[at][arc.Index]
			}
			if bottom != c.Bottom || at != c.Nodes[0] {
				t.Fatalf("got %+v, with a path to %d", c, at)
			}
			return true
		}
		if finished, err := search.From(0); !finished || err != nil || !maps.Equal(heard, inside) {
			t.Fatalf("got %v and %v; heard of the arcs %v, and not of %v", finished, err, heard, inside)
		}
	})
}

func TestALongCycleIsOneComponent(t *testing.T) {
	const size = 200_000
	components := Components([]int{0}, func(node int) []int { return []int{(node + 1) % size} })
	if len(components) != 1 || len(components[0]) != size {
		t.Fatalf("got %d components", len(components))
	}
}
