package explore

import (
	"cmp"
	"context"
	"math"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/reduce"
	states "reprove/rewrite/search"
	"reprove/rewrite/term"
)

// A search explores one instance, a slice of work at a time.
type search struct {
	*walker
	goal      *model.Claim
	describer *describer
	observer  *observer // where states are histories
	top       place

	starts      []model.Trace // to the states that it starts from
	states      states.States
	nodes       []node
	rules       []*term.Statement
	numbers     map[*term.Statement]int32 // of the rules
	frontier    frontier
	keys        map[uint64]struct{}
	features    term.HashIndex
	work        int
	waiting     int // how many states are yet to be expanded
	shallowWork int // of the work, what was breadth first
	forgotAt    int // the work at which it last forgot the features
	names       int // the most that a state to start from has

	// visit hears of each new state, and ends the search by returning false.
	visit func(id int32, state *term.Term) bool
	// fired, if set, hears of each step, also to a known state.
	fired        func(*term.Statement)
	maxDepth     int32 // of the states that it finds
	breadthFirst bool

	// Of the step at hand.
	parent, child []*piece
	parentFacts   int
	facts         []*fact    // of the child, with no copies
	alike         [256]uint8 // by shape, how many different facts of the child have it
}

// A node is a state, and the step that first reached it.
type node struct {
	state, parent, rule int32
	start, depth        int32
	novelty             int8
	expanded            bool
}

// Work is counted in steps of a small system. These say what else counts as one.
const factsPerWork, rewritesPerWork, sizePerWork = 12, 12, 64

// maxStateSize keeps out the states of a run whose numbers or terms explode.
const maxStateSize = 20_000

// newSearch returns a search that heads for the states which a claim is about. The claim may be nil.
func newSearch(w *walker, rules []*term.Statement, goal *model.Claim) *search {
	goal = cmp.Or(goal, &model.Claim{})
	s := &search{walker: w, goal: goal, rules: rules, numbers: map[*term.Statement]int32{}, maxDepth: math.MaxInt32,
		keys: map[uint64]struct{}{}}
	for i, rule := range rules {
		s.numbers[rule] = int32(i)
	}
	s.describer = newDescriber(w.Module, w.flow, goalsOf(w.Module, goal.Pattern))
	return s
}

// start adds the last states of some runs, and reports whether the search goes on.
func (s *search) start(ctx context.Context, runs ...model.Trace) bool {
	for _, run := range runs {
		state := run[len(run)-1].State
		if s.enter(ctx, state); s.starts == nil {
			s.top = place{s.flow.State, joinOf(s.Module, state.Kind().Top())}
			s.observer = s.newObserver(state)
		}
		s.starts = append(s.starts, run)
		if !s.add(state, nil, node{parent: -1, start: int32(len(s.starts) - 1)}) {
			return false
		}
	}
	return true
}

// run expands states until the search has done that much work in all. It reports whether it could go on.
func (s *search) run(ctx context.Context, work int) bool {
	for s.work < work && s.waiting > 0 {
		if s.work > s.forgotAt+s.forgotAt/4+memoryWork {
			s.features, s.forgotAt = term.HashIndex{}, s.work
		}
		before, byDepth := s.work, s.breadthFirst || s.shallowWork*shallowShare < s.work
		if ctx.Err() != nil || !s.expand(ctx, s.next(byDepth)) {
			return false
		}
		if byDepth {
			s.shallowWork += s.work - before
		}
	}
	return s.waiting > 0
}

// One part in shallowShare of the work is breadth first, so that no amount of novelty hides a short trace.
const shallowShare = 4

// memoryWork is how long features are remembered at first. The state that first had one may be a dead
// end, so a search forgets them now and then, and lets other states lead the way.
const memoryWork = 10_000

// next returns a state that has not been expanded. There must be one.
func (s *search) next(byDepth bool) int32 {
	pop := s.frontier.pop
	if byDepth {
		pop = s.frontier.popShallowest
	}
	for {
		if id := pop(); !s.nodes[id].expanded {
			s.nodes[id].expanded = true
			s.waiting--
			return id
		}
	}
}

// maxBranching ends the expansion of a state that has a great many steps.
const maxBranching = 20_000

func (s *search) expand(ctx context.Context, id int32) (more bool) {
	from := s.nodes[id]
	state := s.states.State(int(from.state))
	s.enter(ctx, state)
	s.parent = s.describe(s.parent[:0], state, from.start, nil)
	s.parentFacts = 0
	for _, p := range s.parent {
		for _, f := range p.facts {
			f.seen, s.parentFacts = id, s.parentFacts+1
		}
	}
	more = true
	limit, rewrites := s.work+maxBranching, s.Reducer.Rewrites()
	// An evaluation that runs away only ends the steps from this state.
	_ = s.stepper.Successors(ctx, state, func(step reduce.Step) bool {
		if s.fired != nil {
			s.fired(step.Rule)
		}
		if term.Equal(step.State, state) {
			s.work++
			return s.work < limit
		}
		more = s.add(step.State, step.Rule,
			node{parent: id, rule: s.numbers[step.Rule], start: from.start, depth: from.depth + 1})
		return more && s.work < limit
	})
	s.work += 1 + (s.Reducer.Rewrites()-rewrites)/rewritesPerWork
	return more
}

// describe adds the pieces of a state, and of the values that its run gave to fixed constants.
// The rule is that of the step from the parent, or nil.
func (s *search) describe(pieces []*piece, state *term.Term, start int32, rule *term.Statement) []*piece {
	for i, b := range s.Fixed(s.starts[start][0].Subst) {
		at := place{s.flow.Variable(nil, b.Var), joinOf(s.Module, b.Var.Sort())}
		pieces = s.describer.split(pieces, b.Value, at, nil, uint64(i)+1, 0)
	}
	if s.observer != nil {
		return s.observe(pieces, state, rule)
	}
	return s.describer.split(pieces, state, s.top, nil, 0, 0)
}

// add takes in a state unless one like it is known, and reports whether the search goes on.
func (s *search) add(state *term.Term, rule *term.Statement, n node) bool {
	s.describer.starting = n.parent < 0
	s.child = s.describe(s.child[:0], state, n.start, rule)
	size, facts := 0, 0
	for _, p := range s.child {
		size, facts = size+p.size, facts+len(p.facts)
	}
	s.work += 1 + facts/factsPerWork
	key := s.describer.key(s.child)
	if !insert(s.keys, key) {
		return true
	}
	s.work += size / sizePerWork
	if size > maxStateSize {
		return true
	}
	number, _ := s.states.Add(state)
	id := int32(len(s.nodes))
	n.state = int32(number)
	if n.depth < s.maxDepth {
		s.frontier.pushAtDepth(id, int(n.depth))
		s.waiting++
	}
	if n.depth < s.maxDepth && !s.breadthFirst {
		n.novelty = s.novelty(n.parent, facts < s.parentFacts)
		s.frontier.push(id, s.growth(n.parent), int(n.novelty), s.progress()*len(s.rules)+int(n.rule))
	}
	s.nodes = append(s.nodes, n)
	return s.visit(id, state)
}

// growth says how far the state at hand has gone beyond the initial ones, in its names or in its numbers.
func (s *search) growth(parent int32) int {
	if parent < 0 {
		s.names = max(s.names, len(s.describer.present))
	}
	growth := max(0, len(s.describer.present)-s.names)
	for _, p := range s.child {
		growth = max(growth, p.growth)
	}
	return growth
}

func insert(set map[uint64]struct{}, key uint64) (fresh bool) {
	n := len(set)
	set[key] = struct{}{}
	return len(set) > n
}

// isNew records a feature. One that is mistaken for another only makes a state seem less novel.
func (s *search) isNew(feature uint64) bool {
	_, known := s.features.Find(feature, func(int) bool { return true })
	if !known {
		s.features.Add(feature)
	}
	return !known
}

// maxPairs is the most facts of a state that a new one is paired with, and maxAlike how far those of one shape
// are counted.
const maxPairs, maxAlike = 64, 4

// novelty records the features of the state at hand, and returns its level. Only what the step has changed can
// be new. A step that adds a copy of a message and no more changes nothing, and goes to the last level.
func (s *search) novelty(parent int32, shrunk bool) int8 {
	s.listFacts()
	novelty, changed := int8(levels-1), shrunk
	for _, f := range s.facts {
		if f.seen == parent && parent >= 0 {
			continue
		}
		changed = true
		if s.isNew(^feature(f, f)) {
			novelty = newFact
		}
		others := s.facts[:min(len(s.facts), maxPairs)]
		for _, g := range others {
			if g != f && s.isNew(feature(f, g)+uint64(s.alike[uint8(g.shape)])) {
				novelty = min(novelty, newPair)
			}
		}
		s.work += len(others) / (2 * factsPerWork)
	}
	if parent >= 0 && changed {
		return min(novelty, max(s.nodes[parent].novelty, newPair)+1)
	}
	return novelty
}

// listFacts lists those of the state at hand, and counts the ones that differ only in their names.
// Without the counts, a third vote would be nothing new beside two.
func (s *search) listFacts() {
	s.facts = s.facts[:0]
	for _, p := range s.child {
		s.facts = append(s.facts, p.facts...)
	}
	s.facts = slices.Compact(s.facts)
	clear(s.alike[:])
	for _, f := range s.facts {
		s.alike[uint8(f.shape)] = min(s.alike[uint8(f.shape)]+1, maxAlike)
	}
}

// trace returns the run that first reached a state.
func (s *search) trace(ctx context.Context, id int32) model.Trace {
	var steps model.Trace
	for ; s.nodes[id].parent >= 0; id = s.nodes[id].parent {
		n := s.nodes[id]
		steps = append(steps, model.Step{Rule: s.rules[n.rule], State: s.states.State(int(n.state))})
	}
	slices.Reverse(steps)
	start := s.starts[s.nodes[id].start]
	trace := slices.Concat(start, steps)
	state := s.state
	s.record(ctx, trace[len(start)-1:])
	s.enter(ctx, state)
	return trace
}
