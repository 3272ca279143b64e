package stage

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
	"reprove/smt"
)

// Limits on the search for a failing start.
const (
	maxSwept  = 12 // agents in the starts that are all tried
	sweepWork = 2 << 20

	maxSuspect     = 5000 // agents in a start that the solver points to
	maxSuspects    = 48   // such starts for one goal
	suspectTries   = 3    // orders of steps from one of them
	maxSuspectWork = 24 << 20
)

// A refuter looks for the smallest start from which a goal fails.
type refuter struct {
	*petri.Problem
	enabling petri.Index
	cleared  int  // no start with fewer agents fails
	started  bool // a sweep has met a start
}

func newRefuter(problem *petri.Problem) *refuter {
	r := &refuter{Problem: problem}
	for i, t := range problem.Transitions {
		r.enabling.Add(t.Pre, i)
	}
	return r
}

func (r *refuter) explorer(goal int, work *budget) *explorer {
	post := r.Goals[goal].Post
	return &explorer{Net: r.Net, budget: work, enabling: &r.enabling, post: post, numbers: map[string]int{}}
}

// sweep tries every start with fewer agents than below, from the smallest on, until its work is done.
func (r *refuter) sweep(ctx context.Context, below, work int) *Failure {
	left := &budget{ctx, work}
	for ; r.cleared < min(below, maxSwept+1); r.cleared++ {
		for i, goal := range r.Goals {
			e := r.explorer(i, left)
			for start := range multisets(goal.Pre.Zeros(len(r.Places)), r.cleared) {
				if left.spend(8+len(r.Places)/8) && goal.Pre.Holds(start.Counts(len(r.Places))) {
					r.started = true
					if failure := e.fail(start); failure != nil {
						failure.Goal, failure.Smallest = i, true
						return failure
					}
				}
				if left.spent() {
					return nil
				}
			}
		}
	}
	return nil
}

// multisets yields each way to put that many agents outside a region.
func multisets(outside region, size int) iter.Seq[petri.Multiset] {
	return func(yield func(petri.Multiset) bool) {
		var extend func(m petri.Multiset, from int) bool
		extend = func(m petri.Multiset, from int) bool {
			if len(m) == size {
				return yield(m)
			}
			for p := from; p < len(outside); p++ {
				if !outside[p] && !extend(m.Plus(petri.Multiset{p}), p) {
					return false
				}
			}
			return true
		}
		extend(nil, 0)
	}
}

// follow tries the starts that the stuck stages of a goal point to, from the smallest on, and
// with fewer agents than below. Every failing start is among them, so sure reports that it has
// ruled out all that are smaller than the one it returns.
func (r *refuter) follow(ctx context.Context, goal int, s *search, below int) (failure *Failure, sure bool) {
	stages := make([]string, len(s.stuck))
	for i, forbidden := range s.stuck {
		stages[i] = petri.Avoids(forbidden.All())
	}
	suspect := []string{presburger.Apply("or", stages), presburger.Not(s.goal.Post).SMT(petri.Current)}
	least, sure, unsettled := r.cleared, true, 0
	// A coarse flow raises many false alarms, and the exact one comes next.
	for tried := 1; len(stages) > 0 && unsettled < 2 && (tried <= 3 || s.exact && tried <= maxSuspects); tried++ {
		counts, status := s.smallestStart(ctx, suspect, least, min(below-1, maxSuspect))
		if status != smt.Sat {
			return nil, sure && status == smt.Unsat
		}
		start := multisetOf(counts)
		failure, settled := r.try(ctx, goal, start)
		if failure != nil {
			return failure, sure
		}
		least = len(start)
		if !settled {
			unsettled++
		}
		suspect = append(suspect, presburger.Not(exactly(counts)).SMT(petri.Start))
		// Small starts may all be false alarms, so move on to larger ones ever faster.
		if !settled || tried%4 == 0 && tried > 8 {
			least, sure = least+1+least*tried/maxSuspects, false
		}
	}
	return nil, len(stages) == 0
}

// try explores one start. It is settled if that gives a failure or shows that there is none.
func (r *refuter) try(ctx context.Context, goal int, start petri.Multiset) (failure *Failure, settled bool) {
	for seed := range uint64(suspectTries) {
		work := &budget{ctx, min(4<<20+3*len(start)*len(start)*len(start), maxSuspectWork)}
		e := r.explorer(goal, work)
		if seed > 0 {
			e.shuffle = rand.New(rand.NewPCG(seed, seed))
		}
		failure = e.fail(start)
		if failure != nil {
			failure.Goal = goal
			return failure, true
		}
		if !work.spent() {
			return nil, true
		}
	}
	return nil, false
}

// smallestStart returns the start of a member that meets all conditions, with the fewest agents from least to most.
func (o *oracle) smallestStart(
	ctx context.Context, conditions []string, least, most int,
) (best []int, status smt.Status) {
	size := presburger.Apply("+", names(petri.Start, len(o.Places)))
	status = smt.Unsat
	// Solvers tend to give a small start at once, so the second query tests whether it is the smallest.
	for round, limit := 0, most; least <= most; round++ {
		within := fmt.Sprintf("(and %s (<= %d %s %d))", presburger.Apply("and", conditions), least, size, limit)
		switch m, answer := o.find(ctx, nil, within); answer {
		case smt.Unknown:
			return nil, answer
		case smt.Unsat:
			least = limit + 1
		case smt.Sat:
			best, status, most = m.start, answer, min(limit, len(multisetOf(m.start)))-1
		}
		limit = most
		if round > 0 {
			limit = (least + most) / 2
		}
	}
	return best, status
}

func multisetOf(counts []int) petri.Multiset {
	var m petri.Multiset
	for p, n := range counts {
		m = append(m, slices.Repeat([]int{p}, min(n, maxSuspect))...)
	}
	return m
}

func exactly(counts []int) presburger.Formula {
	equal := make([]presburger.Formula, len(counts))
	for p, n := range counts {
		equal[p] = presburger.Equal(presburger.Var(p), presburger.Int(n))
	}
	return presburger.And(equal...)
}

// refute returns the smallest failure that it can find, or nil. Unless it is to be thorough, it
// spends much time only on making a failure smaller.
func (r *refuter) refute(ctx context.Context, searches []*search, thorough bool) *Failure {
	if failure := r.sweep(ctx, math.MaxInt, sweepWork); failure != nil {
		return failure
	}
	best, sure := r.sample(ctx), true
	below := func() int {
		if best == nil {
			return math.MaxInt
		}
		return len(best.Start)
	}
	for goal, s := range searches {
		failure, least := r.follow(ctx, goal, s, below())
		best, sure = cmp.Or(failure, best), sure && least
	}
	if !sure && (thorough || best != nil) {
		best = cmp.Or(r.sweep(ctx, below(), 16*sweepWork), best)
	}
	if best != nil {
		best.Smallest = sure || r.cleared >= below()
	}
	return best
}
