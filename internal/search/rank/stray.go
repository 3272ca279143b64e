package rank

import (
	"slices"

	rewriting "reprove/rewrite/term"
)

// A stray is a node whose state is made up, and most likely unreachable. A ranking that holds of the strays too needs
// no invariant, and so is less likely to be an accident of the sample.

// addStrays adds about so many, with their edges. Each is a waiting state with a part of another in place of its own.
func (g *graph) addStrays(count int, fits func(*rewriting.Term) bool) {
	var models []*node
	parts := map[place][]*rewriting.Term{}
	for _, n := range g.nodes {
		if n.isExpanded {
			models = append(models, n)
			noteParts(n.term, parts)
		}
	}
	g.strays = len(g.nodes)
	for i := 0; i < count && len(models) > 0; i++ {
		model := models[g.random.IntN(len(models))]
		state, err := g.Reduce(g.ctx, g.alter(g.alter(model.term, parts), parts), nil)
		if err != nil || !fits(state) {
			continue
		}
		s := g.stateOf(state)
		leavesShape := func(next *step) bool { return !fits(next.result) }
		if g.byPlace[placement{s, model.world}] == nil && !slices.ContainsFunc(g.stepsOf(s), leavesShape) {
			g.expand(g.nodeOf(s, model.world))
		}
	}
}

func placeOf(t *rewriting.Term, i int) place {
	if t.Symbol().Assoc {
		i = 0
	}
	return place{t.Symbol(), i}
}

func noteParts(t *rewriting.Term, parts map[place][]*rewriting.Term) {
	for i, arg := range t.Operands() {
		parts[placeOf(t, i)] = append(parts[placeOf(t, i)], arg)
		noteParts(arg, parts)
	}
}

// alter replaces one part of a term, or adds an element to it.
func (g *graph) alter(t *rewriting.Term, parts map[place][]*rewriting.Term) *rewriting.Term {
	args := slices.Clone(t.Operands())
	if len(args) == 0 {
		return t
	}
	i := g.random.IntN(len(args))
	others := parts[placeOf(t, i)]
	switch {
	case args[i].Len() > 0 && g.random.IntN(4) > 0:
		args[i] = g.alter(args[i], parts)
	case others == nil:
	case t.Symbol().Assoc && g.random.IntN(3) == 0:
		args = slices.Insert(args, i, others[g.random.IntN(len(others))])
	default:
		args[i] = others[g.random.IntN(len(others))]
	}
	return t.WithOperands(args...)
}
