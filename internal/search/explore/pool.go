package explore

import (
	"context"
	"iter"
	"math"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/search"
	"reprove/rewrite/term"
)

// A round names a group of initial states that are explored together. The simplest few of a size
// come alone, so that their budget takes them deep; later batches trade depth for variety.
type round struct{ size, batch int }

// A batch is the initial states of one size from the end of the batch before, up to roots.
type batch struct {
	roots  int
	budget int  // steps in a short search
	shapes bool // no two differ in their atoms alone
}

// Two batches may go over the initial states of the others again.
const (
	wideBatch  = 3 // with many values for what rules choose
	shapeBatch = 4 // with every mix of kinds of process, and the simplest data
)

func batchNumber(i int) batch {
	return [...]batch{{2, 400_000, false}, {12, 40_000, false}, {48, 6_000, false}, {200, 3_000, false}, {48, 200_000, true}}[i]
}

// rounds returns the rounds up to a size, roughly the cheapest first.
func rounds(size int) []round {
	var all []round
	order := []int{0, 1, shapeBatch, 2, wideBatch}
	for total := 1; total < size+len(order); total++ {
		for s := max(1, total-len(order)+1); s <= min(total, size); s++ {
			if s <= usualSize || total-s <= 1 {
				all = append(all, round{s, order[total-s]})
			}
		}
	}
	return all
}

// A pool is the states of one round in breadth-first order, found as they are needed.
type pool struct {
	roots   []model.Step
	chooser *chooser
	graph   *search.Graph
	viewer  *viewer      // set where states are histories
	repeats map[int]bool // the histories that look like an earlier one
	work    int
	found   []int                   // for each state, the work that was done before it
	fired   map[*term.Statement]int // likewise for the first step of each rule
	full    bool                    // there may be initial states beyond its batch
	stopped bool                    // an evaluation ran away
}

func (e *Explorer) newPool(c *chooser) *pool {
	p := &pool{chooser: c, graph: search.NewGraph(c.stepper(e.Rules...)), fired: map[*term.Statement]int{}}
	if state := e.historyState(); state != nil {
		p.viewer, p.repeats = c.viewer(state, e.Reducer), map[int]bool{}
	}
	return p
}

func (e *Explorer) pool(r round) *pool {
	if p := e.pools[r]; p != nil {
		return p
	}
	p := e.newPool(e.chooser(r.size, r.batch == wideBatch))
	e.pools[r] = p
	skip := 0
	switch {
	case r.batch == 0 || r.batch == wideBatch && e.chooses():
	case r.batch == shapeBatch && e.pool(round{r.size, 0}).full:
		skip = 1
	case r.batch != shapeBatch && e.pool(round{r.size, r.batch - 1}).full:
		skip = batchNumber(r.batch - 1).roots
	default:
		return p
	}
	roots := e.roots(r.size, batchNumber(r.batch))
	for _, root := range roots[min(skip, len(roots)):] {
		if _, fresh := p.graph.AddRoot(root.State); fresh {
			p.roots, p.found = append(p.roots, root.Step), append(p.found, 0)
			e.rootStates.add(root.State)
		}
	}
	p.full = len(roots) == batchNumber(r.batch).roots
	return p
}

// A scope is a part of a pool that does not depend on how far others have explored it.
type scope struct {
	depth  int // states up to this depth,
	budget int // as far as this much work finds them,
	spare  int // and states of any depth that this much finds
}

func (s scope) includes(depth, work int) bool {
	return work <= s.budget && depth <= s.depth || work < s.spare
}

func anyDepth(budget int) scope { return scope{depth: math.MaxInt, budget: budget} }

// states yields the states in a scope with their numbers, nearest first, until ctx ends.
func (p *pool) states(ctx context.Context, s scope) iter.Seq2[int, *term.Term] {
	return func(yield func(int, *term.Term) bool) {
		g := p.graph
		for id := 0; ctx.Err() == nil; id++ {
			for id == g.Len() && g.Expanded() < id && !p.stopped && ctx.Err() == nil && s.includes(g.Depth(g.Expanded())+1, p.work) {
				p.expand()
			}
			if id == g.Len() || !s.includes(g.Depth(id), p.found[id]) || !p.repeats[id] && !yield(id, g.State(id)) {
				return
			}
		}
	}
}

func (p *pool) expand() {
	if p.repeats[p.graph.Expanded()] {
		p.graph.Skip()
		return
	}
	before := p.work
	p.chooser.work = 0
	defer func() { p.work += p.chooser.work }()
	p.stopped = nil != p.graph.Expand(unhurried(), search.Visitor{
		State: func(id int, t *term.Term) bool {
			p.found, p.work = append(p.found, before), p.work+handling(t)
			if p.viewer != nil {
				p.repeats[id], p.work = !p.viewer.isNew(t), p.work+len(p.viewer.views)
			}
			return true
		},
		Arc: func(_, _ int, rule *term.Statement) bool {
			if _, ok := p.fired[rule]; !ok {
				p.fired[rule] = before
			}
			p.work++
			return true
		},
	})
}

// handling is the extra work that a large state is charged, so that growing states use up a budget.
func handling(state *term.Term) int {
	n := bulk(state)
	return n/32 + n*n/4096
}

// bulk measures a term in operators, and in the length of its numbers and strings.
func bulk(t *term.Term) int {
	n := 1
	if _, small := t.Int64(); small {
		return n
	}
	if value, ok := t.Rat(); ok {
		n += (value.Num().BitLen() + value.Denom().BitLen()) / 16
	} else if text, ok := t.Text(); ok {
		n += len(text) / 8
	}
	for _, arg := range t.Operands() {
		n += bulk(arg)
	}
	return n
}

// trace returns the run that first reached a state.
func (p *pool) trace(id int) model.Trace {
	path := p.graph.Path(id)
	trace := model.Trace{p.roots[path[0]]}
	for _, id := range path[1:] {
		trace = append(trace, model.Step{Rule: p.graph.Rule(id), State: p.graph.State(id)})
	}
	return p.chooser.record(trace)
}

// record fills in the values that the rules of a trace chose.
func (c *chooser) record(trace model.Trace) model.Trace {
	trace = slices.Clone(trace)
	for i := 1; i < len(trace); i++ {
		step := &trace[i]
		if vars := unbound(step.Rule); len(vars) > 0 {
			// A step that is not found again keeps no values, and then fails the replay.
			_ = c.stepper(step.Rule).Each(unhurried(), trace[i-1].State, func(next search.Step) bool {
				if term.Equal(next.State, step.State) {
					step.Subst = only(next.Subst, vars)
				}
				return step.Subst == nil
			})
		}
	}
	return trace
}
