// Package stage decides whether a population stabilizes, for every number of agents.
//
// It searches for stage graphs (Blondin, Esparza, Helfrich, Kučera and Meyer, 2020), and where it
// gets stuck, for the smallest start that fails. The method is incomplete, as any practical one
// must be. Nothing here is trusted: package petri checks each proof.
package stage

import (
	"cmp"
	"context"
	"math"
	"slices"

	"reprove/prover/kernel/petri"
	"reprove/prover/kernel/presburger"
	"reprove/smt"
)

// A Result has a Proof or a Failure, or neither where the search stuck.
type Result struct {
	Proof   *petri.Proof
	Vacuous bool // there is a Proof, and no goal has a start
	Failure *Failure
	Graphs  []Graph // one for each goal, as far as the search came; none with a Failure
}

// smallNet is the number of transitions up to which the solver handles the whole flow equation with ease.
const smallNet = 100

// Solve settles a problem if it can. With an error, the result holds what was found before it.
func Solve(ctx context.Context, solver *smt.Solver, problem *petri.Problem) (Result, error) {
	// Most wrong protocols fail with a few agents, so a glance at those comes first.
	refuter := newRefuter(problem)
	if failure := refuter.sweep(ctx, math.MaxInt, 20_000+100*len(problem.Transitions)); failure != nil {
		return Result{Failure: failure}, nil
	}
	weights, err := bound(ctx, problem.Net)
	if err != nil {
		return Result{Failure: refuter.sweep(ctx, math.MaxInt, sweepWork)}, cmp.Or(ctx.Err(), err)
	}
	var result Result
	searches := make([]*search, len(problem.Goals))
	proof := &petri.Proof{Bound: weights, Graphs: make([]petri.Graph, len(problem.Goals))}
	for _, exact := range []bool{false, true} {
		if !exact && len(problem.Transitions) <= max(smallNet, 4*len(problem.Places)) {
			continue
		}
		result.Graphs = nil
		for i, goal := range problem.Goals {
			if searches[i] == nil || searches[i].stuck != nil {
				s, root := &search{oracle: newOracle(problem, goal, solver, exact), graph: Graph{Consensus: goal.Consensus}}, &petri.Stage{}
				s.settle(ctx, root, nil)
				searches[i], proof.Graphs[i] = s, petri.Graph{Flow: s.flow, Root: root}
			}
			result.Graphs = append(result.Graphs, searches[i].graph)
		}
		if !slices.ContainsFunc(searches, func(s *search) bool { return s.stuck != nil }) {
			result.Proof, result.Vacuous = proof, !refuter.started && hasNoStart(ctx, solver, problem)
			return result, nil
		}
		if failure := refuter.refute(ctx, searches, exact); failure != nil {
			return Result{Failure: failure}, nil
		}
		for _, s := range searches {
			if err := cmp.Or(ctx.Err(), s.err); err != nil {
				return result, err
			}
		}
	}
	return result, nil
}

func hasNoStart(ctx context.Context, solver *smt.Solver, problem *petri.Problem) bool {
	return !slices.ContainsFunc(problem.Goals, func(goal petri.Goal) bool {
		answer, _ := solver.Check(ctx, presburger.Declare(petri.Start, len(problem.Places))+goal.Pre.Assert(petri.Start))
		return answer.Status != smt.Unsat
	})
}
