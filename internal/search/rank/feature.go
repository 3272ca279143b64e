package rank

import "slices"

// A feature is an expr with its values in the nodes of a graph.
type feature struct {
	*expr
	values       []int32
	rises, falls set // of edges

	// Of a formula.
	holds    set // of nodes
	from, to set // the edges that leave such a node, and that enter one
}

func (g *graph) measure(e *expr) *feature {
	g.spend(len(g.nodes) / 16)
	values := make([]int32, len(g.nodes))
	for i, n := range g.nodes {
		values[i] = int32(max(min(e.value(n, nil), infinite), -infinite))
	}
	return g.featureOf(e, values)
}

func (g *graph) featureOf(e *expr, values []int32) *feature {
	words := (len(g.edges) + 63) / 64
	f := &feature{expr: e, values: values, rises: make(set, words), falls: make(set, words)}
	if e.isTest {
		f.holds = g.nodesWhere(func(n *node) bool { return values[n.id] != 0 })
		f.from, f.to = g.ends(f.holds)
		f.rises, f.falls = f.to.without(f.from), f.from.without(f.to)
		return f
	}
	for i, edge := range g.edges {
		before, after := values[edge.from.id], values[edge.to.id]
		if after > before {
			f.rises.add(i)
		} else if after < before && value(before) != infinite {
			f.falls.add(i)
		}
	}
	return f
}

func (g *graph) nodesWhere(test func(*node) bool) set {
	return setOf(len(g.nodes), func(i int) bool { return test(g.nodes[i]) })
}

// ends returns the edges that leave some nodes, and those that enter them.
func (g *graph) ends(nodes set) (from, to set) {
	from, to = make(set, (len(g.edges)+63)/64), make(set, (len(g.edges)+63)/64)
	for i, e := range g.edges {
		if nodes.has(e.from.id) {
			from.add(i)
		}
		if nodes.has(e.to.id) {
			to.add(i)
		}
	}
	return from, to
}

// testOf returns the feature of a formula that holds in some nodes.
func (g *graph) testOf(e *expr, holds set) *feature {
	values := make([]int32, len(g.nodes))
	for id := range holds.all() {
		values[id] = 1
	}
	return g.featureOf(e, values)
}

func (g *graph) negation(f *feature) *feature {
	return g.testOf(not(f.expr), g.nodesWhere(func(n *node) bool { return !f.holds.has(n.id) }))
}

func (g *graph) conjunction(a, b *feature) *feature {
	return g.testOf(all(a.expr, b.expr), a.holds.and(b.holds))
}

func (g *graph) sumOf(parts []*feature) *feature {
	if len(parts) == 1 {
		return parts[0]
	}
	values := make([]int32, len(g.nodes))
	for _, part := range parts {
		for i, v := range part.values {
			values[i] += v
		}
	}
	return g.featureOf(total(exprsOf(parts), nil), values)
}

func exprsOf(features []*feature) []*expr {
	return mapped(features, func(f *feature) *expr { return f.expr })
}

// A catalogue measures the exprs of a vocabulary, as far as they are asked for.
type catalogue struct {
	*graph
	exprs    []*expr // the cheap ones first
	measured int
	features []*feature // with the negation of each formula, and without what is the same in all nodes
}

// upTo returns the features that cost at most so much.
func (c *catalogue) upTo(cost int) []*feature {
	for ; c.measured < len(c.exprs) && c.exprs[c.measured].cost <= cost; c.measured++ {
		f := c.measure(c.exprs[c.measured])
		if slices.Min(f.values) == slices.Max(f.values) {
			continue
		}
		if c.features = append(c.features, f); f.isTest {
			c.features = append(c.features, c.negation(f))
		}
	}
	if end := slices.IndexFunc(c.features, func(f *feature) bool { return f.cost > cost }); end >= 0 {
		return c.features[:end:end]
	}
	return slices.Clip(c.features)
}

// distinct keeps the first of the features that have the same hash, and none whose hash is 0.
func distinct(features []*feature, hash func(*feature) uint64) (kept []*feature) {
	seen := map[uint64]bool{0: true}
	for _, f := range features {
		if h := hash(f); !seen[h] {
			kept, seen[h] = append(kept, f), true
		}
	}
	return kept
}
