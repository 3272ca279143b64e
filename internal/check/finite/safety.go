package finite

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/reduce"
	"reprove/rewrite/search"
	"reprove/rewrite/term"
)

// A Graph is the reachable states of a system, as far as they have been visited. Goroutines may share it.
type Graph struct {
	system *model.System
	turn   chan struct{}

	world   *ground.World
	parts   []*part // nil until the first visit
	stepper *reduce.Stepper
	ctx     context.Context // of the visit in progress
	fault   error           // why it cannot be finished
}

// A part is the states in which the fixed constants have the same values.
type part struct {
	*search.Graph
	starts []model.Step // by the number of their state
	fixed  term.Subst
}

func (p *part) isComplete() bool { return p.Expanded() == p.Len() }

// NewGraph returns the graph of a system. It does no work yet.
func NewGraph(sys *model.System) *Graph { return &Graph{system: sys, turn: make(chan struct{}, 1)} }

func (g *Graph) begin(ctx context.Context) error {
	if !isExact(g.system) {
		return ErrNotFinite
	}
	if g.world == nil {
		g.world = newWorld(g.system)
	}
	starts, err := Starts(ctx, g.world)
	if err != nil {
		return err
	}
	options := reduce.StepOptions{TopOnly: g.system.Reach != nil}
	if slices.ContainsFunc(g.system.Rules, isNonexec) {
		options.Choose = g.choose
	}
	g.stepper, g.parts = g.world.Reducer.NewStepper(g.system.Rules, options), []*part{}
	for _, group := range byValuation(g.world, starts) {
		p := &part{Graph: search.NewGraph(g.stepper), fixed: g.world.Fixed(group[0].Subst)}
		p.Workers = g.cores()
		for _, first := range group {
			if _, fresh := p.AddRoot(first.State); fresh {
				p.starts = append(p.starts, first)
			}
		}
		g.parts = append(g.parts, p)
	}
	return nil
}

// cores returns how many may be used. A Reducer that is watched must do all the work itself.
func (g *Graph) cores() int {
	if g.world.Reducer.Watch != nil {
		return 1
	}
	return runtime.GOMAXPROCS(0)
}

func (g *Graph) choose(rule *term.Statement, v *term.Term, bound term.Subst) []*term.Term {
	values, err := g.world.Choices(g.ctx, rule, v, bound)
	if values == nil || err != nil {
		g.fault = ErrNotFinite // also where time has run out, since a state would lack some of its steps
	}
	return values
}

// extend visits states until there are that many in all.
func (g *Graph) extend(ctx context.Context, limit int) error {
	if g.parts == nil && g.fault == nil {
		if err := g.begin(ctx); err != nil && ctx.Err() != nil {
			return err
		} else if err != nil {
			g.fault = err
		}
	}
	g.ctx = ctx
	for _, p := range g.parts {
		if g.fault == nil && p.Len() < limit {
			err := p.Explore(ctx, -1, search.Visitor{State: func(id int, _ *term.Term) bool {
				return id < limit && g.fault == nil
			}})
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err != nil {
				g.fault = ErrNotFinite
			}
		}
		limit -= p.Len()
	}
	return g.fault
}

// A Visit tries one Safety or Reachable claim on the states of a Graph, for one goroutine.
type Visit struct {
	graph       *Graph
	claim       *model.Claim
	worlds      []*ground.World // one for each core
	checked     map[*part]int
	first, last *term.Term
	unknown     atomic.Bool // the claim could not be decided in some state
}

// NewVisit returns one that has tried no state.
func (g *Graph) NewVisit(c *model.Claim) *Visit {
	return &Visit{graph: g, claim: c, checked: map[*part]int{}}
}

// Extend goes on until that many states have been visited. It returns a shortest trace to a state that is evidence
// about the claim, or a proof that there is none, which for a Reachable claim shows it false, or else neither.
func (v *Visit) Extend(ctx context.Context, limit int) (model.Trace, *Proof, error) {
	g := v.graph
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	if err := g.extend(ctx, limit); err != nil {
		return nil, nil, err
	}
	// Another claim may have taken the graph further, which must make no difference to this one.
	states := 0
	for _, p := range g.parts {
		if id := v.scan(ctx, p, min(p.Len(), limit-states)); id >= 0 {
			trace, err := v.trace(ctx, p, id)
			return trace, nil, err
		}
		states += p.Len()
		if !p.isComplete() || states >= limit {
			return nil, nil, ctx.Err()
		}
	}
	if v.unknown.Load() || ctx.Err() != nil {
		return nil, nil, notFinite(ctx)
	}
	return nil, &Proof{g.system, v.claim, states}, nil
}

// Ends returns an initial state and the last state that was tried, or nil before any was.
func (v *Visit) Ends() (first, last *term.Term) { return v.first, v.last }

// statesPerCore is the least that are worth a goroutine.
const statesPerCore = 2048

// scan returns the first state before end that is evidence, or -1.
func (v *Visit) scan(ctx context.Context, p *part, end int) int {
	from := v.checked[p]
	v.first, v.last = p.State(0), p.State(max(0, end-1))
	cores := max(1, min(v.graph.cores(), (end-from)/statesPerCore))
	if v.worlds == nil {
		v.worlds = []*ground.World{v.graph.world}
	}
	for len(v.worlds) < cores {
		v.worlds = append(v.worlds, v.graph.world.Fork())
	}
	found := slices.Repeat([]int{end}, cores)
	work := func(core int) {
		query := v.worlds[core].Evidence(v.claim)
		for id := from + core; id < end && found[core] == end && ctx.Err() == nil; id += cores {
			switch truth, _, _ := query.Truth(ctx, p.State(id), p.fixed); truth { // an error leaves it unknown
			case ground.True:
				found[core] = id
			case ground.Unknown:
				v.unknown.Store(true)
			}
		}
	}
	var others sync.WaitGroup
	for core := 1; core < cores; core++ {
		others.Go(func() { work(core) })
	}
	work(0)
	others.Wait()
	if first := slices.Min(found); first < end {
		return first
	}
	if ctx.Err() != nil {
		v.unknown.Store(true)
	}
	v.checked[p] = max(from, end)
	return -1
}

func (v *Visit) trace(ctx context.Context, p *part, id int) (model.Trace, error) {
	g, path := v.graph, p.Path(id)
	trace := model.Trace{p.starts[path[0]]}
	for _, id := range path[1:] {
		step := model.Step{Rule: p.Rule(id), State: p.State(id)}
		err := g.stepper.Each(ctx, trace[len(trace)-1].State, func(taken reduce.Step) bool {
			isIt := taken.Rule == step.Rule && term.Equal(taken.State, step.State)
			if isIt {
				step.Subst = ground.Only(taken.Subst, ground.Unbound(step.Rule.Left, step.Rule.Cond, step.Rule.Right))
			}
			return !isIt
		})
		if err != nil {
			return nil, err
		}
		trace = append(trace, step)
	}
	last := &trace[len(trace)-1]
	_, last.Witness, _ = g.world.Evidence(v.claim).Truth(ctx, last.State, p.fixed) // Confirm reports an error
	return trace, g.world.Confirm(ctx, v.claim, trace)
}
