package rank

import (
	"context"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/reduce"
	rewriting "reprove/rewrite/term"
)

// A graph is some reachable states, each with values for the variables that stay fixed while a run waits.
type graph struct {
	*space
	rigid []*rewriting.Term // the shared variables, then the frozen ones, then one for each fixed constant
	left  *side
	right *side // nil for Terminates

	worlds    []*world
	byValue   map[key]*world
	nodes     []*node
	byPlace   map[placement]*node
	edges     []edge
	endpoints [][2]int32 // the numbers of the nodes of each edge
	strays    int        // the number of the first node that is one
}

// A world is values for the rigid variables.
type world struct {
	subst  rewriting.Subst
	values []value
	fixed  key
}

type placement struct {
	*state
	*world
}

// A node is a state in a world. Its edges are known once it is expanded.
type node struct {
	placement
	id              int
	isLeft, isRight bool
	isExpanded      bool
	edges           []edge
}

// An edge is a step between two nodes of one world.
type edge struct {
	from, to *node
	*step
}

// newGraph follows the runs that wait from some sampled states, up to about so many nodes with their edges.
func newGraph(sp *space, claim *model.Claim, frozen []*rewriting.Term, sample []origin, size int) *graph {
	g := &graph{space: sp, byValue: map[key]*world{}, byPlace: map[placement]*node{}}
	g.rigid = slices.Concat(claim.For, frozen, sp.constants)
	if claim.Kind == model.LeadsTo {
		g.left, g.right = sp.sidesOf(claim)
	}
	var starts []*node
	for _, o := range sample {
		starts = append(starts, g.waitsOf(o.state, o.fixed)...)
	}
	if starts == nil {
		starts = append(starts, g.nodeOf(sample[0].state, g.worldOf(sample[0].fixed)))
	}
	g.follow(starts, size)
	g.addBystanders(sample, size)
	return g
}

// maxWaits is the most worlds in which one state is taken to begin a wait.
const maxWaits = 4

// waitsOf returns the nodes of a state in which the left side holds.
func (g *graph) waitsOf(s *state, fixed rewriting.Subst) (nodes []*node) {
	if g.left == nil {
		return []*node{g.nodeOf(s, g.worldOf(fixed))}
	}
	g.left.each(s, fixed, func(solution rewriting.Subst) bool {
		solution = slices.Concat(solution, fixed)
		if ground.Binds(solution, g.rigid) {
			if n := g.nodeOf(s, g.worldOf(solution)); !slices.Contains(nodes, n) {
				nodes = append(nodes, n)
			}
		}
		return len(nodes) < maxWaits
	})
	return nodes
}

func (g *graph) worldOf(solution rewriting.Subst) *world {
	w := &world{subst: ground.Only(solution, g.rigid), values: g.valuesIn(solution, g.rigid)}
	w.fixed = keyOf(g.valuesIn(solution, g.constants)...)
	if known := g.byValue[keyOf(w.values...)]; known != nil {
		return known
	}
	g.byValue[keyOf(w.values...)], g.worlds = w, append(g.worlds, w)
	return w
}

func (g *graph) nodeOf(s *state, w *world) *node {
	at := placement{s, w}
	n := g.byPlace[at]
	if n != nil {
		return n
	}
	n = &node{placement: at, id: len(g.nodes)}
	if g.left == nil {
		n.isLeft, n.isRight = true, len(g.stepsOf(s)) == 0
	} else {
		n.isLeft, n.isRight = g.left.holds(s, w.subst), g.right.holds(s, w.subst)
	}
	g.byPlace[at], g.nodes = n, append(g.nodes, n)
	return n
}

// maxEdges is the most steps of one rule that are followed from one node.
const maxEdges = 2

func (g *graph) expand(n *node) {
	if n.isExpanded || n.isRight {
		return
	}
	n.isExpanded = true
	taken := make([]int, len(g.Rules))
	steps := g.stepsOf(n.state)
	for _, i := range g.random.Perm(len(steps)) {
		step := steps[i]
		if taken[step.rule]++; taken[step.rule] <= maxEdges {
			n.edges = append(n.edges, edge{n, g.nodeOf(g.stateOf(step.result), n.world), step})
		}
	}
	for _, e := range n.edges {
		g.edges, g.endpoints = append(g.edges, e), append(g.endpoints, [2]int32{int32(n.id), int32(e.to.id)})
	}
}

// stride is how far a walk goes before the next has its turn.
const stride = 12

// follow takes short walks from the starts in turn, and then from where those left off.
func (g *graph) follow(starts []*node, size int) {
	g.random.Shuffle(len(starts), func(i, j int) { starts[i], starts[j] = starts[j], starts[i] })
	isOpen := func(n *node) bool { return !n.isExpanded && !n.isRight }
	for queue := starts; len(queue) > 0 && size > 0; queue = queue[1:] {
		for n, left := queue[0], stride; isOpen(n) && left > 0; left, size = left-1, size-1 {
			g.expand(n)
			var open []*node
			for _, e := range n.edges {
				if isOpen(e.to) {
					open = append(open, e.to)
				}
			}
			if queue = append(queue, open...); open != nil {
				n = open[g.random.IntN(len(open))]
			}
		}
	}
}

// addBystanders adds nodes at which the run need not be waiting. A formula for what is pending may hold of those too.
func (g *graph) addBystanders(sample []origin, size int) {
	byFixed := map[key][]*world{}
	for _, w := range g.worlds {
		byFixed[w.fixed] = append(byFixed[w.fixed], w)
	}
	for _, o := range sample {
		worlds := byFixed[keyOf(g.valuesIn(o.fixed, g.constants)...)]
		for range min(len(worlds), 1+size/len(sample)/2) {
			g.expand(g.nodeOf(o.state, worlds[g.random.IntN(len(worlds))]))
		}
	}
}

// A side is a pattern with a condition.
type side struct {
	ctx         context.Context
	query       *ground.Query
	isUniversal bool
}

func (sp *space) newSide(pattern *rewriting.Term, cond rewriting.Condition, known []*rewriting.Term) *side {
	isUniversal := func(f rewriting.Fragment) bool { return f.Form == rewriting.Forall || f.Form == rewriting.Negation }
	return &side{sp.ctx, sp.NewQuery(pattern, cond, slices.Concat(known, sp.constants)), cond.Any(isUniversal)}
}

func (sp *space) sidesOf(claim *model.Claim) (left, right *side) {
	return sp.newSide(claim.Pattern, claim.Given, claim.For), sp.newSide(claim.Goal, claim.Then, claim.For)
}

// holds guesses where evaluation cannot tell: no counterexample was found, or no witness.
func (s *side) holds(at *state, given rewriting.Subst) bool {
	truth, _, _ := s.query.Truth(s.ctx, at.term, given) // an error leaves it unknown
	return truth == ground.True || truth == ground.Unknown && s.isUniversal
}

func (s *side) each(at *state, given rewriting.Subst, yield func(rewriting.Subst) bool) {
	_, _ = s.query.Each(s.ctx, at.term, given, yield) // a sample may lack some
}

// A step is one rule that leads to one state, with all the actions that do so.
type step struct {
	rule    int
	result  *rewriting.Term
	actions []action
}

// An action is a fairness of the claim, by its place there, with values for its variables.
type action struct {
	fair   int
	values key
}

// maxSteps bounds the steps of one state.
const maxSteps = 200

func (sp *space) stepsOf(s *state) []*step {
	if s.isStepped {
		return s.steps
	}
	sp.spend(1)
	s.isStepped, sp.current = true, s.term
	_ = sp.stepper.Each(sp.ctx, s.term, func(found reduce.Step) bool { // a sample may lack some
		next := &step{rule: slices.Index(sp.Rules, found.Rule), result: found.State, actions: sp.actionsOf(found)}
		s.enabled = appendNew(s.enabled, next.actions...)
		isNew := true
		// The logic knows a step by its two states, and cannot tell which of several actions led there.
		for _, known := range s.steps {
			if rewriting.Equal(known.result, next.result) {
				known.actions = appendNew(known.actions, next.actions...)
				next.actions = appendNew(next.actions, known.actions...)
				isNew = isNew && known.rule != next.rule
			}
		}
		if isNew {
			s.steps = append(s.steps, next)
		}
		return len(s.steps) < maxSteps
	})
	return s.steps
}

func (sp *space) actionsOf(found reduce.Step) (actions []action) {
	for i, fair := range sp.fairness {
		if fair.Label == found.Rule.Label {
			actions = append(actions, action{i, keyOf(sp.valuesIn(found.Subst, variablesOf(fair, found.Rule))...)})
		}
	}
	return actions
}

// variablesOf returns the variables of a rule that a fairness names.
func variablesOf(fair model.Fairness, rule *rewriting.Statement) (named []*rewriting.Term) {
	if fair.For == nil {
		return nil
	}
	vars := rule.Right.AppendVars(rule.Cond.AppendVars(rule.Left.AppendVars(nil)))
	for _, name := range fair.For {
		named = append(named, vars[slices.IndexFunc(vars, func(v *rewriting.Term) bool { return v.Name() == name })])
	}
	return named
}

func appendNew[T comparable](items []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(items, item) {
			items = append(slices.Clip(items), item)
		}
	}
	return items
}
