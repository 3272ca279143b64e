package rank

import "slices"

// A feature is an expr with its values in the nodes of a graph.
type feature struct {
	*expr
	values       []int32 // of a number
	rises, falls set     // of edges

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
	if e.isTest {
		return g.testOf(e, setOf(len(values), func(id int) bool { return values[id] != 0 }))
	}
	f := &feature{expr: e, values: values, rises: newSet(len(g.edges)), falls: newSet(len(g.edges))}
	for i, ends := range g.endpoints {
		if before, after := values[ends[0]], values[ends[1]]; after > before {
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

func (g *graph) ends(nodes set) (from, to set) {
	from, to = newSet(len(g.edges)), newSet(len(g.edges))
	for i, ends := range g.endpoints {
		from[i/64] |= nodes.bit(int(ends[0])) << (i % 64)
		to[i/64] |= nodes.bit(int(ends[1])) << (i % 64)
	}
	return from, to
}
func (g *graph) testOf(e *expr, holds set) *feature {
	from, to := g.ends(holds)
	return newTest(e, holds, from, to)
}

func newTest(e *expr, holds, from, to set) *feature {
	return &feature{expr: e, holds: holds, from: from, to: to, rises: to.without(from), falls: from.without(to)}
}

// at returns the value in a node.
func (f *feature) at(id int) int32 {
	if f.isTest {
		return int32(f.holds.bit(id))
	}
	return f.values[id]
}

// change returns how much an edge adds to the value.
func (g *graph) change(f *feature, edge int) int32 {
	return f.at(int(g.endpoints[edge][1])) - f.at(int(g.endpoints[edge][0]))
}
func (g *graph) negation(f *feature) *feature {
	return newTest(not(f.expr), f.holds.complement(len(g.nodes)), f.from.complement(len(g.edges)), f.to.complement(len(g.edges)))
}
func conjunction(a, b *feature) *feature {
	return newTest(all(a.expr, b.expr), a.holds.and(b.holds), a.from.and(b.from), a.to.and(b.to))
}
func (g *graph) sumOf(parts []*feature) *feature {
	if len(parts) == 1 {
		return parts[0]
	}
	values := make([]int32, len(g.nodes))
	for _, part := range parts {
		for id := range values {
			values[id] += part.at(id)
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
		if f.isTest && f.holds.isEmpty() || !f.isTest && slices.Min(f.values) == slices.Max(f.values) {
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
