package stage_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
	"reprove/internal/search/stage"
	"reprove/smt"
)

var protocols = flag.Uint64("protocols", 400, "how many random protocols to try")

// Exhaustive analysis goes up to this many agents.
const maxAgents = 7

func randomMultiset(r *rand.Rand, places, size int) petri.Multiset {
	m := make(petri.Multiset, size)
	for i := range m {
		m[i] = r.IntN(places)
	}
	slices.Sort(m)
	return m
}

func total(m petri.Multiset) presburger.Term {
	var sum presburger.Term
	for _, p := range m {
		sum = presburger.Sum(sum, presburger.Var(p))
	}
	return sum
}

func randomAtom(r *rand.Rand, places int) presburger.Formula {
	a, n := total(randomMultiset(r, places, 1+r.IntN(2))), presburger.Int(r.IntN(4))
	switch r.IntN(8) {
	case 0:
		return presburger.Congruent(a, n, big.NewInt(2+r.Int64N(2)))
	case 1:
		return presburger.Less(a, total(randomMultiset(r, places, 1)))
	case 2, 3:
		return presburger.Less(n, a)
	case 4:
		return presburger.AtMost(a, n)
	}
	return presburger.AtMost(a, presburger.Int(0))
}

// randomProblem returns a net of mostly pairwise transitions, some of which can be undone or remove agents.
func randomProblem(r *rand.Rand) *petri.Problem {
	places := 3 + r.IntN(4)
	net := &petri.Net{}
	for p := range places {
		net.Places = append(net.Places, fmt.Sprint("p", p))
	}
	for range 2 + r.IntN(7) {
		size := []int{1, 2, 2, 2, 2, 3}[r.IntN(6)]
		t := petri.Transition{Pre: randomMultiset(r, places, size), Post: randomMultiset(r, places, size-r.IntN(10)/9)}
		net.Transitions = append(net.Transitions, t)
		if len(t.Post) == size && r.IntN(5) == 0 {
			net.Transitions = append(net.Transitions, t.Reversed())
		}
	}
	pre := presburger.And(randomAtom(r, places), randomAtom(r, places), randomAtom(r, places))
	goal := petri.Goal{Pre: pre, Post: randomAtom(r, places)}
	if r.IntN(2) == 0 {
		goal.Post = presburger.Or(goal.Post, randomAtom(r, places))
	}
	return &petri.Problem{Net: net, Goals: []petri.Goal{goal}}
}

// A plainGraph decides a goal from the definitions alone.
type plainGraph struct {
	*petri.Problem
	reached map[string]map[string]petri.Multiset
}

func (g plainGraph) reach(start petri.Multiset) map[string]petri.Multiset {
	if seen := g.reached[g.Format(start)]; seen != nil {
		return seen
	}
	seen := map[string]petri.Multiset{g.Format(start): start}
	for queue := []petri.Multiset{start}; len(queue) > 0; queue = queue[1:] {
		for _, t := range g.Transitions {
			if next := t.Fire(queue[0]); queue[0].Covers(t.Pre) && seen[g.Format(next)] == nil {
				seen[g.Format(next)] = next
				queue = append(queue, next)
			}
		}
	}
	g.reached[g.Format(start)] = seen
	return seen
}

// isBad reports whether a state breaks the goal, and each state that it leads to leads back.
func (g plainGraph) isBad(m petri.Multiset) bool {
	if g.Goals[0].Post.Holds(m.Counts(len(g.Places))) {
		return false
	}
	for _, later := range g.reach(m) {
		if g.reach(later)[g.Format(m)] == nil {
			return false
		}
	}
	return true
}

// smallestFailure returns the fewest agents with which the goal fails, or -1 if it is more than most.
func (g plainGraph) smallestFailure(most int) int {
	starts := []petri.Multiset{{}}
	for size := 0; size <= most; size++ {
		var larger []petri.Multiset
		for _, start := range starts {
			if g.Goals[0].Pre.Holds(start.Counts(len(g.Places))) {
				for _, m := range g.reach(start) {
					if g.isBad(m) {
						return size
					}
				}
			}
			for p := range g.Places {
				if size == 0 || p >= start[size-1] {
					larger = append(larger, start.Plus(petri.Multiset{p}))
				}
			}
		}
		starts = larger
	}
	return -1
}

func (g plainGraph) checkFailure(f *stage.Failure) error {
	state := f.Start.Plus(nil) // not nil, even if empty
	for _, i := range f.Run {
		if !state.Covers(g.Transitions[i].Pre) {
			return errors.New("the run takes a disabled transition")
		}
		state = g.Transitions[i].Fire(state)
	}
	switch {
	case !g.Goals[0].Pre.Holds(f.Start.Counts(len(g.Places))):
		return errors.New("the run is not from a start")
	case len(state) <= maxAgents && (!g.isBad(state) || len(g.reach(state)) != f.Component):
		return errors.New("the run does not end in a bad bottom component")
	case f.Smallest && g.smallestFailure(min(len(f.Start)-1, maxAgents)) >= 0:
		return errors.New("a smaller start fails")
	}
	return nil
}

func newSolver(t *testing.T) *smt.Solver {
	solver := smt.New("z3")
	t.Cleanup(solver.Close)
	return solver
}

func TestRandomProtocolsAgreeWithExhaustiveAnalysis(t *testing.T) {
	solver := newSolver(t)
	proved := uint64(0)
	refuted := uint64(0)
	for seed := range *protocols {
		problem := randomProblem(rand.New(rand.NewPCG(seed, 0)))
		plain := plainGraph{problem, map[string]map[string]petri.Multiset{}}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		result, err := stage.Solve(ctx, solver, problem)
		switch {
		case result.Failure != nil:
			refuted, err = refuted+1, plain.checkFailure(result.Failure)
		case plain.smallestFailure(maxAgents) >= 0:
			err = fmt.Errorf("it fails, but the proof is %v", result.Proof)
		case result.Proof != nil:
			proved, err = proved+1, problem.Check(ctx, solver, result.Proof)
		default:
			t.Logf("seed %d is open: %v, from %s to %s",
				seed, problem.Transitions, problem.Goals[0].Pre.SMT("p"), problem.Goals[0].Post.SMT("p"))
		}
		cancel()
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
	t.Logf("%d proved and %d refuted of %d", proved, refuted, *protocols)
	if proved < *protocols/10 || proved+refuted < *protocols*19/20 {
		t.Error("too few are settled")
	}
}

// The search may be faulty, so a proof of one problem must not pass for a false one that is much like it.
func TestProofsDoNotCarryOverToFalseProblems(t *testing.T) {
	solver, tried := newSolver(t), 0
	for seed := range *protocols {
		r := rand.New(rand.NewPCG(seed, 0))
		problem := randomProblem(r)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		result, _ := stage.Solve(ctx, solver, problem)
		cancel()
		if result.Proof == nil {
			continue
		}
		for range 6 {
			places := len(problem.Places)
			goal := problem.Goals[0]
			transitions := slices.Clone(problem.Transitions)
			switch changed := &transitions[r.IntN(len(transitions))]; r.IntN(4) {
			case 0:
				goal.Pre = randomAtom(r, places)
			case 1:
				changed.Pre = randomMultiset(r, places, len(changed.Pre))
			case 2:
				changed.Post = randomMultiset(r, places, len(changed.Post))
			default:
				transitions = append(transitions, changed.Reversed())
			}
			net := &petri.Net{Places: problem.Places, Transitions: transitions}
			mutant := &petri.Problem{Net: net, Goals: []petri.Goal{goal}}
			tried++
			if mutant.Check(t.Context(), solver, result.Proof) != nil {
				continue
			}
			if size := (plainGraph{mutant, map[string]map[string]petri.Multiset{}}).smallestFailure(5); size >= 0 {
				t.Fatalf("seed %d: the checker passed %v, which fails with %d agents", seed, mutant.Transitions, size)
			}
		}
	}
	if tried == 0 {
		t.Error("there was no proof to try")
	}
}
