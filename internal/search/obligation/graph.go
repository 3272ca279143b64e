package obligation

import "reprove/internal/graph/scc"

// An edge leads from one operator, or one equation, to another by a call.
type edge struct {
	from, to any
	*call
}

func (e edge) isUsers() bool { return isUsers(e.equation) }

// cycles returns the edges inside each strongly connected component that has any.
func cycles(edges []edge) [][]edge {
	var starts []any
	successors, root := map[any][]any{}, map[any]any{}
	for _, e := range edges {
		starts, successors[e.from] = append(starts, e.from), append(successors[e.from], e.to)
	}
	for _, component := range scc.Components(starts, func(node any) []any { return successors[node] }) {
		for _, member := range component {
			root[member] = component[0]
		}
	}
	var components [][]edge
	rank := map[any]int{}
	for _, e := range edges {
		if root[e.from] != root[e.to] {
			continue
		}
		if _, seen := rank[root[e.from]]; !seen {
			rank[root[e.from]], components = len(components), append(components, nil)
		}
		components[rank[root[e.from]]] = append(components[rank[root[e.from]]], e)
	}
	return components
}
