package rank

import (
	"slices"

	"reprove/checker"
)

// A tail is the nodes and edges that a run which waits for ever may still have, from some point on.
type tail struct {
	*graph
	alive set // of nodes
	live  set // of edges

	astray set // the edges from strays that the stages so far would leave
}

// keep returns the tail with only some of its nodes.
func (t tail) keep(nodes set) tail {
	from, to := t.ends(nodes)
	return tail{t.graph, t.alive.and(nodes), t.live.and(from).and(to), t.astray.and(from).and(to)}
}

// drop returns the tail without some nodes.
func (t tail) drop(nodes set) tail {
	return t.keep(nodes.complement(len(t.nodes)))
}

// A stage is one step of an argument. It does to a tail just what the checker does to its formulas.
type stage interface {
	// apply reports whether the sample bears the stage out, and returns what is left of a tail.
	apply(tail) (tail, bool)
	logic(*writer) *term
	account() Stage
	price() int
}

// A ranking is a stage with a number that never rises.
type ranking struct {
	*feature
	offset int // makes it natural wherever it falls
}

func (r *ranking) apply(t tail) (tail, bool) {
	isValid := !r.rises.meets(t.live) && t.depth(r.feature, t.live) <= r.offset
	t.live, t.astray = t.live.without(r.falls), t.astray.without(r.falls).without(r.rises)
	return t, isValid
}

func (r *ranking) logic(w *writer) *term {
	if r.least == nil {
		return w.Tuple(w.Int(checker.StageRank), w.Tuple(), w.True, w.Add(w.number(r.expr), w.Int(r.offset)))
	}
	vars, about, rank := r.least(w)
	return w.Tuple(w.Int(checker.StageLeast), w.Tuple(vars...), about, rank, w.newVar(checker.LiteralType(checker.Naturals)))
}

func (r *ranking) account() Stage {
	if r.isTest {
		return Stage{Kind: Fading, Term: r.text}
	}
	return Stage{Kind: Falling, Term: r.text}
}

func (r *ranking) price() int { return r.cost }

// A promise is a fairness or a lemma: for each choice of values, what is offered for long enough is granted.
type promise struct {
	name     string
	vars     []*expr // stand for the values, and have only their sorts and classes
	isLemma  bool
	isStrong bool

	offers  func(*node) []key
	grants  func(edge, key) bool
	offered func(w *writer, values []*term) *term
	formula func(w *writer, values []*term) *term // Fires or LeadsTo
}

// A subject says for which values a promise is appealed to: for rigid ones, for each value of a field of a row, or
// with neither, for each that is offered.
type subject struct {
	*promise
	rigid  []*expr
	holder *row
	field  *expr
	schema *schema
}

func (s subject) isRigid() bool { return len(s.rigid) == len(s.vars) }

func (s subject) keys(at *node) (keys []key) {
	switch {
	case s.isRigid():
		return []key{keyOf(mapped(s.rigid, func(e *expr) value { return e.value(at, nil) })...)}
	case s.holder == nil:
		return s.offers(at)
	}
	for _, b := range s.schema.bindings(at.state, s.holder) {
		keys = append(keys, keyOf(s.field.value(at, b)))
	}
	return keys
}

// values states the values, and returns the new variables among them.
func (s subject) values(w *writer) (vars, values []*term) {
	if s.isRigid() {
		return nil, mapped(s.rigid, w.state)
	}
	vars = mapped(s.vars, func(v *expr) *term { return w.newVar(w.theory.ValuesOf(v.sort)) })
	return vars, vars
}

func (s subject) describe() Stage {
	told := Stage{Name: s.name}
	for i, v := range s.vars {
		if s.isRigid() {
			told.Values = append(told.Values, s.rigid[i].text)
		} else {
			told.Each = append(told.Each, v.text)
		}
	}
	return told
}

// An appeal is a stage with a promise, and with a phase that lasts and in which that is not granted.
type appeal struct {
	subject
	kind        int  // of the checker's stages
	whenOffered bool // the phase has only the values that are offered
	phase       []*feature

	// Without regard to the phase: the edges and the nodes that go against it, and the nodes that it rules out.
	broken, unoffered, excluded set
	held                        set // the edges that leave a node with some value
	leaving, entering           set // a node that it rules out
}

func (g *graph) newAppeal(s subject, kind int, whenOffered bool) *appeal {
	g.spend(len(g.edges) / 8)
	a := &appeal{subject: s, kind: kind, whenOffered: whenOffered}
	keys, offered := make([][]key, len(g.nodes)), make([]int, len(g.nodes))
	for i, n := range g.nodes {
		offers := s.offers(n)
		for _, k := range s.keys(n) {
			isOffered := slices.Contains(offers, k)
			if isOffered || !whenOffered {
				keys[i], offered[i] = append(keys[i], k), offered[i]+int(truth(isOffered))
			}
		}
	}
	a.broken = setOf(len(g.edges), func(i int) bool {
		e := g.edges[i]
		return slices.ContainsFunc(keys[e.from.id], func(k key) bool {
			return s.grants(e, k) || !slices.Contains(keys[e.to.id], k)
		})
	})
	a.unoffered = g.nodesWhere(func(n *node) bool { return kind == checker.StageJustice && offered[n.id] < len(keys[n.id]) })
	a.excluded = g.nodesWhere(func(n *node) bool {
		// Compassion holds for one of the values, and it is not known for which.
		return offered[n.id] > 0 && (kind != checker.StageCompassion || offered[n.id] == len(keys[n.id]))
	})
	a.held, _ = g.ends(g.nodesWhere(func(n *node) bool { return keys[n.id] != nil }))
	a.leaving, a.entering = g.ends(a.excluded)
	return a
}

// in returns the appeal with a phase.
func (a *appeal) in(phase ...*feature) *appeal {
	narrow := *a
	narrow.phase = phase
	return &narrow
}

func (a *appeal) apply(t tail) (tail, bool) {
	unoffered, excluded, from, to := a.unoffered, a.excluded, t.live, t.live
	for _, f := range a.phase {
		unoffered, excluded, from, to = unoffered.and(f.holds), excluded.and(f.holds), from.and(f.from), to.and(f.to)
	}
	if !from.and(a.held).isWithin(to) || from.meets(a.broken) || unoffered.meets(t.alive) {
		return t, false
	}
	return t.drop(excluded), true
}

func (a *appeal) logic(w *writer) *term {
	vars, values := a.values(w)
	about := mapped(exprsOf(a.phase), w.state)
	if a.holder != nil {
		chosen := &expr{logic: func(*writer) *term { return values[0] }}
		about = append(about, query{a.schema, a.holder, []*expr{compare(a.field, equals, chosen)}}.exists().logic(w))
	}
	if a.whenOffered {
		about = append(about, a.offered(w, values))
	}
	return w.Tuple(w.Int(a.kind), w.Tuple(vars...), w.And(about...), a.formula(w, values))
}

func (a *appeal) account() Stage {
	kinds := map[int]Kind{checker.StageJustice: Justice, checker.StageCompassion: Compassion, checker.StageLemma: Lemma}
	s := a.describe()
	s.Kind, s.WhenOffered = kinds[a.kind], a.whenOffered
	phase := exprsOf(a.phase)
	if a.holder != nil {
		s.Each = []string{a.field.text}
		phase = append(phase, query{a.schema, a.holder, nil}.over("%s", 0, a.field))
	}
	if len(phase) > 0 {
		s.Term = all(phase...).text
	}
	return s
}

func (a *appeal) price() int {
	cost := int(truth(a.whenOffered)) + 2*int(truth(a.holder != nil))
	for _, f := range a.phase {
		cost += f.cost
	}
	return cost
}
