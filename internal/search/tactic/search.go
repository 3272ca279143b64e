package tactic

import (
	"context"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
	"reprove/smt"
)

// How many steps the search may try.
const (
	goalBudget     = 20000
	hastyBudget    = 2000
	plainBudget    = 200 // of a first try without laws
	lawBudget      = 600
	totalityBudget = 600
	runawayCost    = 600 // of a step whose simplification does not end
)

const maxPlainSize = 80 // of a call

// A search refutes one goal.
type search struct {
	*Prover
	ctx       context.Context
	solver    *smt.Solver // may be nil
	sources   []*source
	budget    int
	hasty     bool
	plain     bool     // give up as soon as the goal looks hard
	lawless   bool     // derive nothing about functions
	counting  bool     // this is the proof of a law about counts, which may use all other laws
	inducting bool     // this is itself an induction on a function
	proving   []lawKey // the laws that this search is part of proving

	// done holds what has been tried on the way to the current case, and trail the order of that.
	done  map[uint64]bool
	trail []uint64

	open *kernel.Goal
	err  error
}

// allowance is what is left, on the way to one case, of the moves that could go on for ever.
type allowance struct{ pairs, rounds, splits, laws, unrollings int }

var fullAllowance = allowance{pairs: 40, rounds: 24, splits: 60, laws: 20, unrollings: 2}

// A planned step is taken before the search chooses any.
type planned func(*kernel.Goal) kernel.Step

// run returns a refutation of g, or leaves the case that stays open in s.open.
func (s *search) run(g *kernel.Goal, plan ...planned) *kernel.Refutation {
	if s.done == nil {
		s.done = map[uint64]bool{}
	}
	if evident := g.Evident(); evident != nil {
		return evident
	}
	left := fullAllowance
	if s.plain {
		left.unrollings++ // they are all that it has
	}
	return s.follow(g, plan, left)
}

// tryPlainly makes short searches with the equations and hypotheses alone, and then with the
// lemmas. Most steps of a structural induction need no more, and more can lead far astray.
func (s *search) tryPlainly(g *kernel.Goal, plan ...planned) *kernel.Refutation {
	hypotheses := those(s.sources, func(source *source) bool { return source.lemma == nil })
	for _, sources := range slices.CompactFunc([][]*source{hypotheses, s.sources}, slices.Equal) {
		plain := &search{Prover: s.Prover, ctx: s.ctx, solver: s.solver, sources: sources, budget: min(s.budget, plainBudget), lawless: true, plain: true}
		if refutation := plain.run(g, plan...); refutation != nil {
			return refutation
		}
	}
	return nil
}

// follow takes each planned step that fits, in all the cases that the earlier ones leave.
func (s *search) follow(g *kernel.Goal, plan []planned, left allowance) *kernel.Refutation {
	for ; len(plan) > 0; plan = plan[1:] {
		if inference := s.take(g, plan[0](g)); inference != nil {
			return s.close(inference, plan[1:], left)
		}
	}
	return s.refute(g, left)
}

func (s *search) take(g *kernel.Goal, step kernel.Step) *kernel.Inference {
	if step.Rule == "" || s.budget < -runawayCost || s.ctx.Err() != nil {
		return nil
	}
	s.budget--
	inference, _ := g.Take(step) // a step that does not fit is only a move less
	if inference != nil && slices.ContainsFunc(inference.Cases(), (*kernel.Goal).Runaway) {
		s.budget -= runawayCost
		return nil
	}
	return inference
}

func (s *search) close(inference *kernel.Inference, plan []planned, left allowance) *kernel.Refutation {
	cases := inference.Cases()
	refutations := make([]*kernel.Refutation, len(cases))
	for i, g := range cases {
		mark := len(s.trail)
		if refutations[i] = s.follow(g, plan, left); refutations[i] == nil {
			return nil
		}
		for _, key := range s.trail[mark:] {
			delete(s.done, key)
		}
		s.trail = s.trail[:mark]
	}
	return inference.Close(refutations...)
}

// mark notes that something has been tried on the way to this case, and reports whether it is new.
func (s *search) mark(key uint64) bool {
	if s.done[key] {
		return false
	}
	s.done[key], s.trail = true, append(s.trail, key)
	return true
}

// nextTurn returns what to mark for one more use of a move, if it has had fewer than most on the way to this case.
func (s *search) nextTurn(move uint64, most int) (key uint64, ok bool) {
	for turn := range uint64(most) {
		if key = move*0x9e3779b97f4a7c15 + turn; !s.done[key] {
			return key, true
		}
	}
	return 0, false
}

// A node is a goal with what the moves need to know of it.
type node struct {
	*kernel.Goal
	*symbolic.Simplifier
	facts   []*logic.Formula
	states  []*term.Term
	calls   []*term.Term // of the facts, inner ones first, and then of the states
	inFacts int
}

func newNode(g *kernel.Goal) *node {
	return &node{Goal: g, Simplifier: g.Simplifier(), facts: g.Facts(), states: g.States(), inFacts: -1}
}

// allCalls returns the calls that the goal evaluates, outside binders and the branches of conditionals.
func (n *node) allCalls() []*term.Term {
	if n.inFacts < 0 {
		for _, fact := range n.facts {
			for _, t := range fact.Terms() {
				n.collect(t)
			}
		}
		n.inFacts = len(n.calls)
		for _, state := range n.states {
			n.collect(state)
		}
	}
	return n.calls
}

func (n *node) collect(t *term.Term) {
	args := t.Args()
	if t.Is(term.Branch) {
		args = args[:1]
	}
	for _, arg := range args {
		n.collect(arg)
	}
	if n.IsCall(t) && term.Index(n.calls, t) < 0 && !t.Any(logic.IsBound) {
		n.calls = append(n.calls, t)
	}
}

// refute makes the first move that applies. Cheap moves and those that do not branch come first.
func (s *search) refute(g *kernel.Goal, left allowance) *kernel.Refutation {
	if s.open = g; s.budget <= 0 || s.ctx.Err() != nil {
		return nil
	}
	n := newNode(g)
	if s.plain && slices.ContainsFunc(n.allCalls(), func(call *term.Term) bool { return size(call) > maxPlainSize }) {
		return nil
	}
	if inference := s.take(g, linearConflict(n.Theory, n.facts)); inference != nil && len(inference.Cases()) == 0 {
		return inference.Close()
	}
	if inference := s.take(g, pairing(n)); inference != nil && left.pairs > 0 {
		left.pairs--
		return s.close(inference, nil, left)
	}
	if plan := s.instances(n); plan != nil && left.rounds > 0 {
		left.rounds--
		return s.follow(g, plan, left)
	}
	moves := s.splits(n, left)
	split, ok := s.choose(n, moves, urgent)
	if !ok || len(split.inference.Cases()) > 1 {
		if plan := s.lawInstances(n, left); plan != nil {
			left.laws--
			return s.follow(g, plan, left)
		}
	}
	if !ok && isBeyondLinear(n) {
		if refutation := s.solve(g); refutation != nil || s.plain {
			return refutation
		}
	}
	if !ok {
		split, ok = s.choose(n, moves, likely)
	}
	if !ok {
		if refutation := s.lastResort(n, left); refutation != nil {
			return refutation
		}
		split, ok = s.choose(n, moves, unlikely)
	}
	if s.open = g; !ok {
		return nil
	}
	if s.mark(split.key); split.unrolls {
		left.unrollings, left.rounds = left.unrollings-1, fullAllowance.rounds
	}
	left.splits--
	refutation := s.close(split.inference, nil, left)
	if split.unrolls && refutation == nil {
		s.open = g // it reads better than a case that has been unrolled in vain
	}
	return refutation
}

// lastResort tries induction on the helper functions, and the solver on what linear reasoning has left.
func (s *search) lastResort(n *node, left allowance) *kernel.Refutation {
	if left.unrollings == fullAllowance.unrollings {
		if refutation := s.byInduction(n); refutation != nil {
			return refutation
		}
	}
	if s.hasty || s.plain || isBeyondLinear(n) || !mayNeedSolver(n) {
		return nil
	}
	return s.solve(n.Goal)
}

func (s *search) solve(g *kernel.Goal) *kernel.Refutation {
	if s.solver == nil || s.err != nil {
		return nil
	}
	s.budget -= solverCost
	patience := solverPatience
	if s.plain {
		patience /= 20
	}
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	refutation, err := g.Solve(ctx, s.solver)
	s.err = err
	return refutation
}
