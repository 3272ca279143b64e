// Package stage decides whether a population stabilizes, for every number of agents.
//
// It searches for stage graphs (Blondin, Esparza, Helfrich, Kučera and Meyer, 2020), and where it
// gets stuck, for the smallest start that fails. The method is incomplete, as any practical one
// must be. Nothing here is trusted: package petri checks each proof.
package stage

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
	"reprove/smt"
)

// A Result has a Proof or a Failure, or neither where the search stuck.
type Result struct {
	Proof   *petri.Proof
	Vacuous bool // there is a Proof, and no goal has a start
	Failure *Failure
	Graphs  []Graph // one for each goal, as far as the search came; none with a Failure
}

// Numbers of transitions.
const (
	smallNet  = 100  // a query costs little
	mediumNet = 1000 // a stage can afford many queries
)

// Solve settles a problem if it can. With an error, the result holds what was found before it.
func Solve(ctx context.Context, solver *smt.Solver, problem *petri.Problem) (Result, error) {
	// Most wrong protocols fail with a few agents, so those are tried first.
	refuter := newRefuter(problem)
	if failure := refuter.sweep(ctx, math.MaxInt, 20_000+100*len(problem.Transitions)); failure != nil {
		return Result{Failure: failure}, nil
	}
	weights, err := bound(ctx, problem.Net)
	if err != nil {
		return Result{Failure: refuter.sweep(ctx, math.MaxInt, sweepWork)}, cmp.Or(ctx.Err(), err)
	}
	searches := make([]*search, len(problem.Goals))
	for _, exact := range []bool{false, true} {
		for i, goal := range problem.Goals {
			if searches[i] == nil || searches[i].isStuck() {
				searches[i] = runSearch(ctx, newOracle(ctx, problem, goal, solver, exact))
			}
		}
		if !slices.ContainsFunc(searches, (*search).isStuck) {
			proof := &petri.Proof{Bound: weights}
			for _, s := range searches {
				proof.Graphs = append(proof.Graphs, petri.Graph{Flow: s.flow, Root: s.root})
			}
			vacuous := !refuter.started && hasNoStart(ctx, solver, problem)
			return Result{Proof: proof, Vacuous: vacuous, Graphs: graphsOf(searches)}, nil
		}
		// Where the whole flow equation is large, a failure is far cheaper to find without it.
		if exact || len(problem.Transitions) > max(smallNet, 4*len(problem.Places)) {
			if failure := refuter.refute(ctx, searches, exact); failure != nil {
				return Result{Failure: failure}, nil
			}
		}
		for _, s := range searches {
			if err := cmp.Or(ctx.Err(), s.err); err != nil {
				return Result{Graphs: graphsOf(searches)}, err
			}
		}
	}
	if slices.ContainsFunc(searches, (*search).timedOut) {
		return Result{Graphs: graphsOf(searches)}, ErrQueryTimeout
	}
	return Result{Graphs: graphsOf(searches)}, nil
}

// ErrQueryTimeout says that the search stuck for want of an answer, though it had time left for other steps.
var ErrQueryTimeout = errors.New("a query to the solver timed out, so a longer --timeout may give a stage graph")

func graphsOf(searches []*search) (graphs []Graph) {
	for _, s := range searches {
		graphs = append(graphs, s.graph)
	}
	return graphs
}

func hasNoStart(ctx context.Context, solver *smt.Solver, problem *petri.Problem) bool {
	return !slices.ContainsFunc(problem.Goals, func(goal petri.Goal) bool {
		script := presburger.Declare(petri.Start, len(problem.Places)) + goal.Pre.Assert(petri.Start)
		answer, _ := solver.Check(ctx, script)
		return answer.Status != smt.Unsat
	})
}
