package scc

import (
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
