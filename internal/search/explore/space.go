package explore

import (
	"context"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/internal/search/generate"
	"reprove/rewrite/term"
)

// A space is the system in one instance of its theories. Searches share it, and hold its lock to use its Generator.
type space struct {
	*generate.Generator
	lock
	idle *ground.World // which only serves to be forked, so that takes no lock

	roots  map[instance][]model.Step
	values map[choiceKey][]*term.Term
}

func newSpace(g *generate.Generator) *space {
	if state := historyOf(g.World); state != nil {
		g.Reducer.Memo = observers(g.Module, state.Kind()) // each observation goes through a whole history
	}
	return &space{Generator: g, lock: newLock(), idle: g.Fork(),
		roots: map[instance][]model.Step{}, values: map[choiceKey][]*term.Term{}}
}

// An instance is a few initial states, and a bound on the values that rules choose. Each has a search of its own.
type instance struct {
	size   int // the number of processes, and of names and ordered values that a rule may bring in
	roots  int
	varied bool // it has other data and other mixes of processes, and rules choose among more values
	large  bool // its initial states exceed the large numbers of the specification
	weight int  // its share of the work
}

// instances are those that a search goes through in turns. Most bugs need three processes or fewer,
// and plain data, but a long run.
var instances = []instance{
	{size: 1, roots: 2, weight: 1},
	{size: 2, roots: 2, weight: 4},
	{size: 3, roots: 1, weight: 12},
	{size: 1, roots: 200, varied: true, weight: 1},
	{size: 2, roots: 48, varied: true, weight: 2},
	{size: 4, roots: 1, weight: 4},
	{size: 3, roots: 24, varied: true, weight: 2},
	{size: 4, roots: 24, varied: true, weight: 2},
	{size: 6, roots: 1, weight: 1},
	{size: generate.MaxSize, roots: 1, weight: 1},
	{size: 2, large: true, weight: 1},
}

// rootsOf returns the initial states of an instance, or none if an earlier instance is no different.
func (sp *space) rootsOf(ctx context.Context, in instance) (roots []model.Step) {
	sp.do(ctx, func() {
		var known bool
		roots, known = sp.roots[in]
		if known {
			return
		}
		chooses := slices.ContainsFunc(sp.Rules, func(rule *term.Statement) bool { return len(unbound(rule)) > 0 })
		switch {
		case in.large:
			roots = sp.Large(ctx)
		case in.size > 1 && !chooses && !sp.Sized(ctx):
		case in.varied:
			roots = slices.Concat(sp.Roots(ctx, in.size, in.roots, false),
				sp.Roots(ctx, in.size, min(in.roots, 48), true))
			plain := instances[slices.IndexFunc(instances, func(other instance) bool { return other.size == in.size })]
			if !chooses && len(sp.Roots(ctx, in.size, plain.roots+1, false)) <= plain.roots {
				roots = nil
			}
		default:
			roots = sp.Roots(ctx, in.size, in.roots, false)
		}
		if ctx.Err() == nil {
			sp.roots[in] = roots
		}
	})
	return roots
}

func unbound(rule *term.Statement) []*term.Term {
	return ground.Unbound(rule.Left, rule.Cond, rule.Right)
}
