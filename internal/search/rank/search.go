package rank

import (
	"cmp"
	"fmt"
	"slices"

	"reprove/internal/search/prove"
	rewriting "reprove/rewrite/term"
)

// An argument is a proof, as far as a sample can tell.
type argument struct {
	*search
	detours []*detour
	pending []*feature // conjuncts
	stages  []stage
}

// A search looks for arguments in one graph.
type search struct {
	*catalogue
	vocabulary *vocabulary
	frozen     []*rewriting.Term
	whole      tail
	byRule     []set    // of edges
	left       *feature // that the left side holds

	detours  []*detour
	promises []*promise
	appeals  [2][]*appeal // for any subject but the fields of rows, and for those
	given    []*feature   // the user's ranking
	refused  map[string]bool

	// stuck is what was left of the waiting runs when no stage was found.
	stuck *tail
}

func newSearch(task Task, g *graph, frozen []*rewriting.Term, lemmas []*prove.Theorem) *search {
	states := mapped(g.nodes, func(n *node) *rewriting.Term { return n.term })
	schema := newSchema(g.space, states, task.Claim.Pattern, mapped(g.rigid, (*rewriting.Term).Name))
	v := newVocabulary(schema, g, task.Prover.Theory, task.Claim)
	g.addStrays(len(g.edges)/8, func(t *rewriting.Term) bool {
		return schema.match(schema.root.shape, t, make(binding, schema.root.width))
	})
	s := &search{catalogue: &catalogue{graph: g, exprs: v.exprs}, vocabulary: v, frozen: frozen, refused: map[string]bool{}}
	s.whole = g.wholeTail()
	for rule := range g.Rules {
		s.byRule = append(s.byRule, setOf(len(g.edges), func(i int) bool { return g.edges[i].rule == rule }))
	}
	s.left = g.measure(leftSide(task.Claim, len(frozen)))
	for _, theorem := range lemmas {
		l := v.newLemma(theorem)
		s.promises, s.detours = append(s.promises, l.promise), append(s.detours, v.detoursBy(l)...)
	}
	for i, fair := range g.fairness {
		p := v.fairnessPromise(i)
		s.exprs = append(s.exprs, canFire(p))
		if task.Helpful == nil || slices.Contains(task.Helpful, fair.Label) {
			s.promises = append(s.promises, p)
		}
	}
	slices.SortStableFunc(s.exprs, func(a, b *expr) int { return cmp.Compare(a.cost, b.cost) })
	for _, rank := range task.Ranking {
		s.given = append(s.given, g.measure(v.givenRank(rank, task.RankedState)))
	}
	return s
}

// efforts are numbers of levels. Each choice of what is pending is tried with few before any is tried with more.
var efforts = []int{3, 6, len(levels)}

// patience is how many times in a row an argument takes stages that stop no rule.
const patience = 3

func (s *search) find(effort int) *argument {
	detours := s.usefulDetours()
	for pending := range s.pendingChoices(detours, effort) {
		if a := (&argument{search: s, detours: detours, pending: pending}); a.begins() && a.complete(levels[:efforts[effort]]) {
			a.prune()
			return a
		}
	}
	return nil
}

// begins reports whether what is pending is borne out, and is not refused.
func (a *argument) begins() bool {
	_, ok := a.begin()
	return ok && !a.refused[a.pendingName()]
}

// usefulDetours returns all that lead to the goal, however indirectly.
func (s *search) usefulDetours() (taken []*detour) {
	for more := true; more; {
		avoided := s.avoided(taken)
		at := slices.IndexFunc(s.detours, func(d *detour) bool {
			return d.right.isWithin(avoided) && !d.right.isEmpty() && d.left.without(avoided).meets(s.whole.alive) && !s.isRefused(d.account())
		})
		if more = at >= 0; more {
			taken = append(taken, s.detours[at])
		}
	}
	return taken
}

func (s *search) avoided(detours []*detour) set {
	avoided := s.nodesWhere(func(n *node) bool { return n.isRight })
	for _, d := range detours {
		avoided = avoided.or(d.left)
	}
	return avoided
}

func (s *search) isRefused(told Stage) bool { return s.refused[fmt.Sprint(told)] }

func (a *argument) pendingName() string { return "pending " + all(exprsOf(a.pending)...).text }

// begin returns the tail before the first stage, and whether the sample bears out all that comes before that.
func (a *argument) begin() (tail, bool) {
	for i, d := range a.detours {
		if !d.right.isWithin(a.avoided(a.detours[:i])) {
			return tail{}, false
		}
	}
	avoided := a.avoided(a.detours)
	t := a.whole.drop(avoided)
	waiting := newSet(len(a.nodes)).complement(len(a.nodes))
	for _, f := range a.pending {
		waiting = waiting.and(f.holds)
	}
	from, to := a.ends(waiting)
	isClosed := t.live.and(from).isWithin(to) && a.left.holds.and(t.alive).isWithin(waiting)
	for id := range waiting.among(t.alive) {
		isClosed = isClosed && len(a.stepsOf(a.nodes[id].state)) > 0
	}
	return t.keep(waiting), isClosed
}

// wholeTail returns all of a graph.
func (g *graph) wholeTail() tail {
	reachable := g.nodesWhere(func(n *node) bool { return n.id < g.strays })
	live, _ := g.ends(reachable)
	return tail{g, reachable, live, setOf(len(g.edges), func(i int) bool { return !live.has(i) })}
}

// tails returns the tail before each stage and after the last, or nil if the sample goes against the argument.
func (a *argument) tails() []tail {
	t, ok := a.begin()
	tails := []tail{t}
	for i := 0; ok && i < len(a.stages); i++ {
		t, ok = a.stages[i].apply(t)
		tails = append(tails, t)
	}
	if !ok || !t.live.isEmpty() {
		return nil
	}
	return tails
}

func (a *argument) complete(levels []level) bool {
	t, _ := a.begin()
	for idle := 0; !t.live.isEmpty(); idle++ {
		stages, stopsRule := a.nextStages(t, levels)
		if stopsRule {
			idle = -1
		}
		if stages == nil || idle == patience {
			if a.stuck == nil || t.live.common(t.live) < a.stuck.live.common(a.stuck.live) {
				a.stuck = &t
			}
			return false
		}
		for _, next := range stages {
			if left, _ := next.apply(t); !t.live.isWithin(left.live) {
				t, a.stages = left, append(a.stages, next)
			}
		}
	}
	return true
}

// prune leaves out what an argument can do without, the dearest stages first.
func (a *argument) prune() {
	for size := -1; size != len(a.stages)+len(a.pending); {
		size = len(a.stages) + len(a.pending)
		dearest := slices.Clone(a.stages)
		slices.SortStableFunc(dearest, func(x, y stage) int { return cmp.Compare(x.price(), y.price()) })
		pruneList(a, &a.stages, dearest)
		pruneList(a, &a.detours, a.detours)
		if !slices.Contains(a.pending, a.left) {
			pruneList(a, &a.pending, a.pending)
		}
	}
}

// pruneList tries an argument without each item of one of its lists, from the last of some order.
func pruneList[T comparable](a *argument, list *[]T, order []T) {
	for _, item := range slices.Backward(order) {
		whole := *list
		*list = slices.DeleteFunc(slices.Clone(whole), func(other T) bool { return other == item })
		if a.tails() == nil || a.refused[a.pendingName()] {
			*list = whole
		}
	}
}
