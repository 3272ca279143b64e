package obligation

// An edge leads from one operator, or one equation, to another by a call.
type edge struct {
	from, to any
	*call
}

func (e edge) isUsers() bool { return isUsers(e.equation) }

// cycles returns the edges inside each strongly connected component that has any (Tarjan, 1972).
func cycles(edges []edge) [][]edge {
	successors := map[any][]any{}
	for _, e := range edges {
		successors[e.from] = append(successors[e.from], e.to)
	}
	number, root := map[any]int{}, map[any]any{}
	var stack []any
	var visit func(node any) (lowest int)
	visit = func(node any) int {
		if _, seen := number[node]; seen {
			return number[node]
		}
		depth, lowest := len(stack), len(number)
		number[node], stack = lowest, append(stack, node)
		for _, next := range successors[node] {
			if root[next] == nil {
				lowest = min(lowest, visit(next))
			}
		}
		if lowest == number[node] {
			for _, member := range stack[depth:] {
				root[member] = node
			}
			stack = stack[:depth]
		}
		return lowest
	}
	var components [][]edge
	rank := map[any]int{}
	for _, e := range edges {
		if visit(e.from); root[e.from] != root[e.to] {
			continue
		}
		if _, seen := rank[root[e.from]]; !seen {
			rank[root[e.from]], components = len(components), append(components, nil)
		}
		components[rank[root[e.from]]] = append(components[rank[root[e.from]]], e)
	}
	return components
}
