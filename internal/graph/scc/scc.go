// Package scc finds the cycles of a directed graph.
package scc

import (
	"math"
	"slices"
)

// Components returns the strongly connected components that some roots lead to, each after those
// that it leads to (Tarjan, 1972).
func Components[Node comparable](roots []Node, successors func(Node) []Node) (components [][]Node) {
	const done = math.MaxInt // the depth of a node whose component is complete
	var stack []Node
	depth := map[Node]int{}
	var visit func(Node) (lowest int)
	visit = func(node Node) int {
		if known, seen := depth[node]; seen {
			return known
		}
		own, lowest := len(stack), len(stack)
		depth[node], stack = own, append(stack, node)
		for _, next := range successors(node) {
			lowest = min(lowest, visit(next))
		}
		if lowest < own {
			return lowest
		}
		for _, member := range stack[own:] {
			depth[member] = done
		}
		components, stack = append(components, slices.Clone(stack[own:])), stack[:own]
		return done
	}
	for _, root := range roots {
		visit(root)
	}
	return components
}
