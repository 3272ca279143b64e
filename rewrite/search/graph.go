package search

import (
	"context"
	"runtime"
	"slices"

	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A Graph holds the states found so far, each with the step that first reached it.
// It is for one goroutine, and starts others of its own while it explores.
type Graph struct {
	MaxStates int // exploring fails with a *reduce.LimitError where there are more
	Workers   int // how many goroutines may explore

	stepper  *Stepper
	steppers []*Stepper // stepper and its forks
	states   States
	origins  []origin
	rules    []*term.Statement // that origins name
	expanded int               // the states before this one have all their successors in the graph
}

type origin struct{ parent, rule, depth int32 } // parent and rule are -1 at a root

// DefaultMaxStates is the limit of a new Graph.
const DefaultMaxStates = 50_000_000

// NewGraph returns an empty graph.
func NewGraph(s *Stepper) *Graph {
	return &Graph{MaxStates: DefaultMaxStates, Workers: runtime.GOMAXPROCS(0), stepper: s, steppers: []*Stepper{s}}
}

// AddRoot adds a normal form at depth 0, unless it is there. Roots may be added at any time.
func (g *Graph) AddRoot(t *term.Term) (id int, fresh bool) {
	if id, fresh = g.states.Add(t); fresh {
		g.origins = append(g.origins, origin{parent: -1, rule: -1})
	}
	return id, fresh
}

// Len returns the number of states.
func (g *Graph) Len() int { return len(g.origins) }

// Expanded returns how many states, from 0 on, have all their successors in the graph.
func (g *Graph) Expanded() int { return g.expanded }

// State returns the term of a state.
func (g *Graph) State(id int) *term.Term { return g.states.State(id) }

// Find returns the number of t, if it is in the graph.
func (g *Graph) Find(t *term.Term) (int, bool) { return g.states.Find(t) }

// Parent returns the state from which a state was first reached, or -1 for a root.
func (g *Graph) Parent(id int) int { return int(g.origins[id].parent) }

// Rule returns the rule by which a state was first reached, or nil for a root.
func (g *Graph) Rule(id int) *term.Statement {
	if rule := g.origins[id].rule; rule >= 0 {
		return g.rules[rule]
	}
	return nil
}

// Depth returns the number of steps in a state's Path.
func (g *Graph) Depth(id int) int { return int(g.origins[id].depth) }

// Path returns the states from a root to this one. It is a shortest path, if all roots came first.
func (g *Graph) Path(id int) []int {
	var path []int
	for ; id >= 0; id = g.Parent(id) {
		path = append(path, id)
	}
	slices.Reverse(path)
	return path
}

// A Visitor hears of what exploring finds, in order. Any of its functions may be nil, and stops the
// exploring by returning false. They may read the graph.
type Visitor struct {
	State func(id int, t *term.Term) bool               // a new state
	Arc   func(from, to int, rule *term.Statement) bool // a step, after State if it leads to a new one
	Final func(id int) bool                             // a state with no step
}

// Explore expands states in order until none is left, or the next lies at maxDepth, or the visitor
// stops it. A negative maxDepth is none. A later call goes on from there, and tells again the arcs
// of a state that was left halfway.
func (g *Graph) Explore(ctx context.Context, maxDepth int, v Visitor) error {
	ctx, cancel := context.WithCancel(ctx)
	current, next := new(batch), new(batch)
	defer func() {
		cancel()
		next.helpers.Wait()
	}()
	for g.plan(ctx, current, g.expanded, maxDepth); len(current.expansions) > 0; current, next = next, current {
		current.finish(ctx, g.stepper)
		g.plan(ctx, next, current.end(), maxDepth)
		for _, e := range current.expansions {
			if more, err := g.record(e, v); !more {
				return err
			}
		}
		if len(next.expansions) == 0 {
			g.plan(ctx, next, g.expanded, maxDepth)
		}
	}
	return nil
}

// Skip passes over the next state to expand, as if it had no successors.
func (g *Graph) Skip() { g.expanded++ }

// Expand expands the next state, which must exist.
func (g *Graph) Expand(ctx context.Context, v Visitor) error {
	var b batch
	b.start(ctx, &g.states, g.expanded, g.expanded+1, g.steppers[:1])
	b.finish(ctx, g.stepper)
	_, err := g.record(b.expansions[0], v)
	return err
}

// Small graphs grow a state at a time, so that a search that stops early has wasted nothing.
const parallelFrom, largestBatch = 1024, 512

// plan starts a batch on the states from first on, as far as they are known and not too deep.
func (g *Graph) plan(ctx context.Context, b *batch, first, maxDepth int) {
	size := 1
	if first >= parallelFrom {
		size = min(first/8, largestBatch)
	}
	end := first
	for end < min(g.Len(), first+size) && (maxDepth < 0 || g.Depth(end) < maxDepth) {
		end++
	}
	b.start(ctx, &g.states, first, end, g.hire(min(g.Workers, (end-first)/(2*chunk))))
}

// hire returns up to n steppers, and at least the graph's own.
func (g *Graph) hire(n int) []*Stepper {
	for len(g.steppers) < n {
		fork := g.stepper.Fork()
		if fork == nil {
			break
		}
		g.steppers = append(g.steppers, fork)
	}
	return g.steppers[:max(1, min(n, len(g.steppers)))]
}

// record adds the steps from the next state to the graph.
func (g *Graph) record(e expansion, v Visitor) (more bool, err error) {
	from := g.expanded
	for _, a := range e.arcs {
		fresh := false
		if a.state != nil {
			if a.to, fresh = g.states.Add(a.state); fresh {
				g.origins = append(g.origins, origin{int32(from), g.ruleNumber(a.rule), g.origins[from].depth + 1})
			}
		}
		if fresh && v.State != nil && !v.State(a.to, a.state) || v.Arc != nil && !v.Arc(from, a.to, a.rule) {
			return false, nil
		}
		if g.Len() > g.MaxStates {
			return false, g.tooMany()
		}
	}
	if e.err != nil {
		return false, e.err
	}
	g.expanded++
	return len(e.arcs) > 0 || v.Final == nil || v.Final(from), nil
}

func (g *Graph) ruleNumber(rule *term.Statement) int32 {
	i := slices.Index(g.rules, rule)
	if i < 0 {
		i, g.rules = len(g.rules), append(g.rules, rule)
	}
	return int32(i)
}

// tooMany names the rules on the way to the latest state.
func (g *Graph) tooMany() error {
	var sample []*term.Statement
	for _, id := range g.Path(g.Len() - 1) {
		sample = append(sample, g.Rule(id))
	}
	return &reduce.LimitError{Unit: "states", Limit: g.MaxStates, AtWork: reduce.MostUsed(sample)}
}
