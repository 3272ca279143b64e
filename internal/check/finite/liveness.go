package finite

import (
	"context"
	"math/big"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/graph/lasso"
	"reprove/internal/graph/scc"
	"reprove/internal/read/model"
	"reprove/rewrite/reduce"
	"reprove/rewrite/search"
	"reprove/rewrite/term"
)

// Runs are the runs from some initial states, as far as their states have been visited. They are for one goroutine.
type Runs struct {
	*observer
	parts []*runGraph
	all   bool // they start from all initial states, and nothing so far was left undecided
}

// NewRuns returns the runs from some initial states, in which to look for a lasso against a liveness claim.
func NewRuns(w *ground.World, c *model.Claim, starts []model.Step, guess Guess) *Runs {
	r := &Runs{observer: newObserver(w, c, guess)}
	for _, group := range byValuation(w, starts) {
		g := &runGraph{Runs: r, fixed: w.Fixed(group[0].Subst), numbers: map[action]int{}}
		for _, first := range group {
			if _, fresh := g.states.Add(first.State); fresh {
				g.starts, g.nodes = append(g.starts, first), append(g.nodes, node{parent: -1})
			}
		}
		r.parts = append(r.parts, g)
	}
	return r
}

// AllRuns returns the runs from all initial states, or ErrNotFinite.
func AllRuns(ctx context.Context, sys *model.System, c *model.Claim) (*Runs, error) {
	return allRuns(ctx, newWorld(sys), c)
}

func allRuns(ctx context.Context, w *ground.World, c *model.Claim) (*Runs, error) {
	if !isExact(w.System) {
		return nil, ErrNotFinite
	}
	starts, err := Starts(ctx, w)
	if err != nil {
		return nil, err
	}
	r := NewRuns(w, c, starts, nil)
	r.all = true
	return r, nil
}

// Extend goes on until that many states have been visited. It returns a confirmed lasso, or a proof that there
// is none, or else neither. The error is ErrNotFinite where more states would not change that.
func (r *Runs) Extend(ctx context.Context, limit int) (*model.Lasso, *Proof, error) {
	states, complete := 0, true
	for _, g := range r.parts {
		if err := g.extend(ctx, max(1, limit/len(r.parts))); err != nil {
			return nil, nil, notFinite(ctx)
		}
		if found, err := g.refute(ctx); found != nil || err != nil {
			return found, nil, err
		}
		states, complete = states+len(g.nodes), complete && g.expanded == len(g.nodes)
	}
	switch {
	case complete && r.all:
		return nil, &Proof{r.System, r.claim, states}, nil
	case complete:
		return nil, nil, ErrNotFinite
	}
	return nil, nil, nil
}

// Ends returns an initial state and the last state that was found, or nil if there is none.
func (r *Runs) Ends() (first, last *term.Term) {
	for _, g := range r.parts {
		first, last = g.states.State(0), g.states.State(len(g.nodes)-1)
	}
	return first, last
}

// Exhaustive reports whether the runs may yet give a proof.
func (r *Runs) Exhaustive() bool { return r.all }

// A runGraph is the states in which the fixed constants have the same values, in breadth-first order.
type runGraph struct {
	*Runs
	fixed    term.Subst
	starts   []model.Step
	states   search.States
	nodes    []node
	expanded int
	arcs     int

	actions []action
	numbers map[action]int // of the actions
}

type node struct {
	parent, arc int32 // the step that first reached it
	arcs        []arc
	enabled     []int32 // actions
	isDeadlock  bool
}

type arc struct {
	to, rule int32
	taken    []int32 // actions
}

// arcsPerState is how many steps a state may have on average before they count against the limit on states.
const arcsPerState = 16

func (g *runGraph) extend(ctx context.Context, limit int) error {
	for g.expanded < min(limit, len(g.nodes)) && g.arcs < arcsPerState*max(limit, 64) {
		var arcs []arc
		enabled, exact, err := g.steps(ctx, g.states.State(g.expanded), func(step reduce.Step, actions []action) {
			to, fresh := g.states.Add(step.State)
			if fresh {
				g.nodes = append(g.nodes, node{parent: int32(g.expanded), arc: int32(len(arcs))})
			}
			a := arc{int32(to), int32(slices.Index(g.Rules, step.Rule)), g.numbersOf(actions)}
			if !slices.ContainsFunc(arcs[max(0, len(arcs)-arcsPerState):], a.equal) {
				arcs = append(arcs, a)
			}
		})
		if err != nil {
			g.all = false // the state may be left with some of its steps
			return err
		}
		n := &g.nodes[g.expanded]
		n.arcs, n.enabled, n.isDeadlock = arcs, g.numbersOf(enabled), exact && arcs == nil
		g.expanded, g.arcs, g.all = g.expanded+1, g.arcs+len(arcs), g.all && exact
	}
	return nil
}

func (a arc) equal(b arc) bool {
	return a.to == b.to && a.rule == b.rule && slices.Equal(a.taken, b.taken)
}

func (g *runGraph) numbersOf(actions []action) (numbers []int32) {
	for _, a := range actions {
		if _, known := g.numbers[a]; !known {
			g.numbers[a], g.actions = len(g.actions), append(g.actions, a)
		}
		numbers = append(numbers, int32(g.numbers[a]))
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// A demand is one choice of values for the shared variables, with the states in which the left side holds of them.
type demand struct {
	values term.Subst
	states []int
}

// maxDemands is how many are tried where there can be no proof.
const maxDemands = 32

func (g *runGraph) demands(ctx context.Context) ([]*demand, error) {
	if g.claim.Kind == model.Terminates {
		roots := make([]int, len(g.starts))
		for i := range roots {
			roots[i] = i
		}
		return []*demand{{states: roots}}, nil
	}
	var demands []*demand
	byValues := map[string]*demand{}
	for id := range g.expanded {
		// An error leaves it incomplete.
		complete, _ := g.left.Each(ctx, g.states.State(id), g.fixed, func(s term.Subst) bool {
			values := slices.Concat(ground.Only(s, g.claim.For), g.Fixed(s))
			key := keyOf(&g.values, values)
			if byValues[key] == nil {
				byValues[key] = &demand{values: values}
				demands = append(demands, byValues[key])
			}
			if d := byValues[key]; len(d.states) == 0 || d.states[len(d.states)-1] != id {
				d.states = append(d.states, id)
			}
			return true
		})
		g.all = g.all && complete
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	if !g.all || g.expanded < len(g.nodes) {
		demands = demands[:min(len(demands), maxDemands)]
	}
	return demands, nil
}

// refute looks for a fair lasso among the states that have been expanded.
func (g *runGraph) refute(ctx context.Context) (*model.Lasso, error) {
	demands, err := g.demands(ctx)
	if err != nil {
		return nil, err
	}
	for _, d := range demands {
		avoids := g.avoiding(ctx, d)
		roots := slices.DeleteFunc(d.states, func(id int) bool { return !avoids(id) })
		found, err := g.problem(ctx, avoids).Find(roots...)
		if err != nil || ctx.Err() != nil {
			g.all = false
			return nil, ctx.Err()
		}
		if found == nil {
			continue
		}
		l, err := g.lassoOf(ctx, found.Loop, roots, avoids)
		if err == nil {
			l.Witness = d.values
			err = Confirm(ctx, g.World, g.claim, l)
		}
		if err == nil {
			return l, nil
		}
		g.all = false
	}
	return nil, ctx.Err()
}

// avoiding returns the test for the states in which the right side is known not to hold.
func (g *runGraph) avoiding(ctx context.Context, d *demand) func(id int) bool {
	known := map[int]bool{}
	return func(id int) bool {
		avoids, ok := known[id]
		if !ok && g.right != nil {
			truth, _, _ := g.right.Truth(ctx, g.states.State(id), d.values) // an error leaves it unknown
			avoids, g.all = truth == ground.False, g.all && truth != ground.Unknown
			known[id] = avoids
		}
		return avoids || g.right == nil
	}
}

// problem makes each action a condition of fairness. A deadlock repeats for ever, unless that counts as an end.
func (g *runGraph) problem(ctx context.Context, avoids func(int) bool) lasso.Problem {
	weak := new(big.Int)
	for i, a := range g.actions {
		if !g.claim.Fairness[a.line].Strong {
			weak.SetBit(weak, i, 1)
		}
	}
	graph := func(id, i int) (int, error) {
		switch n := &g.nodes[id]; {
		case i == 0 && n.isDeadlock && g.claim.Kind == model.LeadsTo:
			return id, nil
		case i >= len(n.arcs):
			return scc.End, ctx.Err()
		case !avoids(int(n.arcs[i].to)):
			return scc.Skip, nil
		default:
			return int(n.arcs[i].to), nil
		}
	}
	marks := func(a scc.Arc) (requests, grants *big.Int) {
		n := &g.nodes[a.From]
		enabled := g.enabledIn(n)
		grants = new(big.Int).AndNot(weak, enabled)
		if !n.isDeadlock {
			for _, number := range n.arcs[a.Index].taken {
				grants.SetBit(grants, int(number), 1)
			}
		}
		return enabled.AndNot(enabled, weak), grants
	}
	return lasso.Problem{Graph: graph, Always: weak, Marks: marks}
}

func (g *runGraph) enabledIn(n *node) *big.Int {
	enabled := new(big.Int)
	for _, number := range n.enabled {
		enabled.SetBit(enabled, int(number), 1)
		if own := g.actions[number]; own.values == anyValues {
			for i, other := range g.actions {
				if other.line == own.line {
					enabled.SetBit(enabled, i, 1)
				}
			}
		}
	}
	return enabled
}

// lassoOf returns a short run from an initial state, by way of a root, into a loop.
func (g *runGraph) lassoOf(
	ctx context.Context, loop []scc.Arc, roots []int, avoids func(int) bool,
) (*model.Lasso, error) {
	stem := g.approach(loop, roots, avoids)
	entry := slices.IndexFunc(loop, func(a scc.Arc) bool { return a.From == stem.end })
	var path []scc.Arc
	id := stem.root
	for ; g.nodes[id].parent >= 0; id = int(g.nodes[id].parent) {
		path = append(path, scc.Arc{From: int(g.nodes[id].parent), Index: int(g.nodes[id].arc)})
	}
	slices.Reverse(path)
	l := &model.Lasso{Trace: model.Trace{g.starts[id]}, From: len(path), Loop: len(path) + len(stem.arcs)}
	path = append(path, stem.arcs...)
	if !g.nodes[stem.end].isDeadlock {
		path = slices.Concat(path, loop[entry:], loop[:entry])
	}
	for _, a := range path {
		step, err := g.stepOf(ctx, a)
		if err != nil {
			return nil, err
		}
		l.Trace = append(l.Trace, step)
	}
	return l, nil
}

type stem struct {
	root, end int
	arcs      []scc.Arc
}

// approach searches breadth first for the way from a root to a loop.
func (g *runGraph) approach(loop []scc.Arc, roots []int, avoids func(int) bool) stem {
	onLoop, by := map[int]bool{}, map[int]scc.Arc{}
	for _, a := range loop {
		onLoop[a.From] = true
	}
	for _, root := range roots {
		by[root] = scc.Arc{From: -1}
	}
	queue := slices.Clone(roots)
	for ; !onLoop[queue[0]]; queue = queue[1:] {
		for i, a := range g.nodes[queue[0]].arcs {
			if _, seen := by[int(a.to)]; !seen && avoids(int(a.to)) {
				by[int(a.to)], queue = scc.Arc{From: queue[0], Index: i}, append(queue, int(a.to))
			}
		}
	}
	s := stem{root: queue[0], end: queue[0]}
	for ; by[s.root].From >= 0; s.root = by[s.root].From {
		s.arcs = append(s.arcs, by[s.root])
	}
	slices.Reverse(s.arcs)
	return s
}

// stepOf takes an arc again, for the values of its variables.
func (g *runGraph) stepOf(ctx context.Context, at scc.Arc) (found model.Step, err error) {
	a := g.nodes[at.From].arcs[at.Index]
	rule, to := g.Rules[a.rule], g.states.State(int(a.to))
	_, _, err = g.steps(ctx, g.states.State(at.From), func(step reduce.Step, actions []action) {
		if found.Rule != nil || step.Rule != rule || !term.Equal(step.State, to) ||
			!slices.Equal(g.numbersOf(actions), a.taken) {
			return
		}
		vars := ground.Unbound(rule.Left, rule.Cond, rule.Right)
		for _, a := range actions {
			for _, b := range valuesOf(g.claim.Fairness[a.line], step.Subst) {
				vars = b.Var.AppendVars(vars)
			}
		}
		found = model.Step{Rule: rule, State: to, Subst: ground.Only(step.Subst, vars)}
	})
	return found, err
}
