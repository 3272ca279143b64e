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
	schema := newSchema(g.space, states, mapped(g.rigid, (*rewriting.Term).Name))
	v := newVocabulary(schema, g, task.Prover.Theory, task.Claim)
	s := &search{catalogue: &catalogue{graph: g, exprs: v.exprs}, vocabulary: v, frozen: frozen, refused: map[string]bool{}}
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

// A level says how far the search for the next stage goes.
type level struct {
	cost  int // of one feature
	parts int // of a sum
}

var levels = []level{{4, 1}, {7, 1}, {5, 2}, {9, 1}, {8, 2}, {5, 4}, {8, 3}, {14, 1}, {11, 3}}

// efforts are numbers of levels. Each choice of what is pending is tried with few before any is tried with more.
var efforts = []int{3, 6, len(levels)}

// maxStages bounds an argument before it is pruned.
const maxStages = 60

// find returns an argument without anything that is refused, or nil.
func (s *search) find() *argument {
	detours := s.usefulDetours()
	for _, effort := range efforts {
		for pending := range s.pendingChoices(detours, levels[effort-1].cost) {
			a := &argument{search: s, detours: detours, pending: pending}
			if !s.refused[a.pendingName()] && a.complete(levels[:effort]) {
				a.prune()
				return a
			}
		}
	}
	return nil
}

// usefulDetours returns all that lead to the goal, however indirectly.
func (s *search) usefulDetours() (taken []*detour) {
	for more := true; more; {
		avoided := s.avoided(taken)
		at := slices.IndexFunc(s.detours, func(d *detour) bool {
			return d.right.isWithin(avoided) && !d.right.isEmpty() && !d.left.isWithin(avoided) && !s.isRefused(d.account())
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
	t := a.whole().keep(a.whole().alive.without(avoided))
	waiting := t.alive
	for _, f := range a.pending {
		waiting = waiting.and(f.holds)
	}
	from, to := a.ends(waiting)
	isClosed := t.live.and(from).isWithin(to) && a.left.holds.and(t.alive).isWithin(waiting)
	for id := range waiting.all() {
		isClosed = isClosed && len(a.stepsOf(a.nodes[id].state)) > 0
	}
	return t.keep(waiting), isClosed
}

func (g *graph) whole() tail {
	yes := func(int) bool { return true }
	return tail{g, setOf(len(g.nodes), yes), setOf(len(g.edges), yes)}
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

// complete adds stages, and reports whether they leave no step. No stage can spoil a later one, so any will do.
func (a *argument) complete(levels []level) bool {
	t, ok := a.begin()
	for ok && !t.live.isEmpty() {
		var next stage
		for i := 0; i < len(levels) && next == nil && len(a.stages) < maxStages; i++ {
			next = a.nextStage(t, levels[i])
		}
		if next == nil {
			if a.stuck == nil || t.live.common(t.live) < a.stuck.live.common(a.stuck.live) {
				a.stuck = &t
			}
			return false
		}
		a.stages = append(a.stages, next)
		t, ok = next.apply(t)
	}
	return ok
}

// helps reports whether a stage is borne out, rules out some step, and is not refused.
func (s *search) helps(t tail, candidate stage) bool {
	if candidate == nil {
		return false
	}
	left, ok := candidate.apply(t)
	return ok && !t.live.isWithin(left.live) && !s.isRefused(candidate.account())
}

// nextStage returns nil if a level has none that helps.
func (s *search) nextStage(t tail, l level) stage {
	s.spend(len(t.live))
	if found := s.findAppeal(t, 0, []*feature{nil}); found != nil {
		return found
	}
	features := s.upTo(l.cost)
	if s.given != nil {
		return cmp.Or(s.nextGiven(t), s.findPhase(t, features, l))
	}
	if l.parts == 1 {
		return cmp.Or(s.findRanking(t, features), s.findPhase(t, features, l))
	}
	if found := s.findSum(t, features, l.parts); found != nil {
		return found
	}
	if found := s.findPair(t, testsIn(t, features)); found != nil {
		return found
	}
	return s.findPhase(t, features, l)
}

func (s *search) findRanking(t tail, features []*feature) stage {
	for _, f := range features {
		if f.falls.meets(t.live) && !f.rises.meets(t.live) {
			if r := newRanking(t, f); s.helps(t, r) {
				return r
			}
		}
	}
	return nil
}

// maxPaired bounds the formulas of which any two are joined.
const maxPaired = 120

// testsIn returns the formulas that tell the ends of some live edges from others, and each in its own way.
func testsIn(t tail, features []*feature) []*feature {
	return distinct(features, func(f *feature) uint64 {
		if !f.isTest || !f.from.meets(t.live) && !f.to.meets(t.live) {
			return 0
		}
		return mix(mix(f.from.hashAmong(t.live), f.to.hashAmong(t.live)), f.holds.hashAmong(t.alive))
	})
}

// findPair looks for a conjunction that never becomes true, or never false.
func (s *search) findPair(t tail, tests []*feature) stage {
	tests = tests[:min(len(tests), maxPaired)]
	for i, a := range tests {
		s.spend(i)
		for _, b := range tests[:i] {
			var rises, falls uint64
			for k := 0; k < len(t.live) && (rises == 0 || falls == 0); k++ {
				from, to := a.from[k]&b.from[k]&t.live[k], a.to[k]&b.to[k]&t.live[k]
				rises, falls = rises|to&^from, falls|from&^to
			}
			if (rises == 0) == (falls == 0) {
				continue
			}
			both := s.conjunction(a, b)
			if falls == 0 {
				both = s.negation(both)
			}
			if r := newRanking(t, both); s.helps(t, r) {
				return r
			}
		}
	}
	return nil
}

// findPhase looks for an appeal with a formula as its phase, or at a level with sums, with two.
func (s *search) findPhase(t tail, features []*feature, l level) stage {
	tests := append([]*feature{nil}, testsIn(t, features)...)
	found := s.findAppeal(t, 0, tests)
	if found == nil && l != levels[0] {
		found = s.findAppeal(t, 1, tests)
	}
	for i := 1; found == nil && l.parts > 1 && i < min(len(tests), maxPaired); i++ {
		found = s.findAppeal(t, 0, tests[1:i], tests[i])
	}
	return found
}

// findAppeal tries the appeals of one list with each of some formulas in its phase, of which one may be nil.
func (s *search) findAppeal(t tail, list int, tests []*feature, phase ...*feature) stage {
	from, to := t.live, t.live
	for _, f := range phase {
		from, to = from.and(f.from), to.and(f.to)
	}
	always := &feature{from: from, to: to}
	for _, f := range tests {
		s.spend(1)
		for _, a := range s.appealsIn(list) {
			if !a.mayHelp(from, to, cmp.Or(f, always)) {
				continue
			}
			candidate := a.in(phase...)
			if f != nil {
				candidate = a.in(append(slices.Clip(phase), f)...)
			}
			if s.helps(t, candidate) {
				return candidate
			}
		}
	}
	return nil
}

// mayHelp is a quick test of the edges that leave a phase, given as its two parts.
func (a *appeal) mayHelp(from, to set, f *feature) (leaves bool) {
	for k := range from {
		inside := from[k] & f.from[k]
		if inside&a.broken[k] != 0 || inside&a.held[k]&^(to[k]&f.to[k]) != 0 {
			return false
		}
		leaves = leaves || inside&a.leaving[k] != 0 || to[k]&f.to[k]&a.entering[k] != 0
	}
	return leaves
}

func (s *search) appealsIn(list int) []*appeal {
	if s.appeals[list] == nil {
		s.appeals[list] = []*appeal{}
		subjectsOf := [...]func(*promise) []subject{s.vocabulary.subjectsOf, s.vocabulary.holdersOf}[list]
		for _, p := range s.promises {
			for _, subject := range subjectsOf(p) {
				s.appeals[list] = append(s.appeals[list], s.appealsTo(subject)...)
			}
		}
	}
	return s.appeals[list]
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
