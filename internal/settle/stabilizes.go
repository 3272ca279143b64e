package settle

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"reprove/internal/check/certificate"
	"reprove/internal/check/population"
	"reprove/internal/check/theorem"
	"reprove/internal/read/model"
	"reprove/internal/search/stage"
	"reprove/smt"
)

// The kinds of agent that a net is given where it cannot have them all.
const (
	fewKinds  = 16
	someKinds = 64
)

// stabilize settles a stabilizes claim by stage graphs. The block's invariants come in only if it stays open without.
func (a *attempt) stabilize(ctx context.Context, claim *model.Claim) error {
	// A solver's models depend on what it was asked before, and the graph that is found depends on those.
	a.solver.Close()
	invariants := slices.DeleteFunc(theoremsOf(a.lemmas), func(lemma *theorem.Theorem) bool {
		return lemma.Claim().Kind != model.Safety
	})
	share := 0.9
	if len(invariants) > 0 {
		share = 0.5
	}
	alone, cancel := shareOf(ctx, share)
	defer cancel()
	err := a.stabilizeWith(alone, claim, nil)
	if r := a.results[claim]; err == nil && r.Status == Open && r.Stages == nil && claim.Protocol == nil {
		a.refuteOutside(ctx, claim)
	}
	if err == nil && len(invariants) > 0 && a.results[claim].Status == Open {
		err = a.stabilizeWith(ctx, claim, invariants)
	}
	return err
}

func (a *attempt) stabilizeWith(ctx context.Context, claim *model.Claim, invariants []*theorem.Theorem) error {
	err := a.searchStages(ctx, claim, population.MaxKinds, invariants)
	if outside, ok := errors.AsType[*population.Outside](err); ok && outside.TooLarge {
		// These starts may yet come to few kinds of agent. If not, the first reason is the one to give.
		for _, kinds := range []int{fewKinds, someKinds} {
			err := a.searchStages(ctx, claim, kinds, invariants)
			if errors.Is(err, smt.ErrMissing) || a.results[claim].Status != Open {
				return err
			}
			a.results[claim].Stages = nil
		}
	}
	switch {
	case errors.Is(err, smt.ErrMissing):
		return err
	case errors.Is(err, context.DeadlineExceeded):
		a.results[claim].Reason = "the time ran out"
	case err != nil:
		a.results[claim].Reason = err.Error()
	}
	return nil
}

// searchStages reads the claim as a net with up to that many kinds of agent, and records what the search makes of it.
func (a *attempt) searchStages(
	ctx context.Context, claim *model.Claim, kinds int, invariants []*theorem.Theorem,
) error {
	step := certificate.Step{Stages: &certificate.Stages{Kinds: kinds}}
	for _, lemma := range invariants {
		step.Stages.Invariants = append(step.Stages.Invariants, lemma.Claim().Name)
	}
	record := func(script string) { step.Scripts = append(step.Scripts, script) }
	defer func() { a.solver.Record = nil }()

	a.solver.Record = record
	read, err := step.Stages.Read(ctx, a.theory, a.solver, claim, invariants)
	if err != nil {
		return err
	}
	net := read.Model()
	if invariants != nil && net.Uses == nil {
		return nil
	}

	a.solver.Record = nil
	searching, cancel := mostOf(ctx)
	defer cancel()
	found, err := stage.Solve(searching, a.solver, net.Problem)
	switch unbounded, _ := errors.AsType[*stage.UnboundedError](err); {
	case found.Failure != nil:
		return a.refuteInNet(ctx, claim, net, found.Failure)
	case unbounded != nil:
		return fmt.Errorf("%s can add agents without end, so a run need not come to a bottom component",
			population.Describe(net.Rules[unbounded.Transition]))
	case found.Proof == nil:
		a.results[claim] = &result{Verdict: Verdict{Status: Open, Stages: found.Graphs,
			Reason: "the search for a stage graph stuck, and no input was found to fail"}}
		return err
	}

	a.solver.Record, step.Stages.Proof = record, found.Proof
	theorem, err := read.Conclude(ctx, a.solver, found.Proof)
	if err != nil {
		return err
	}
	a.accept(step, theorem)
	r := a.results[claim]
	r.Stages, r.Vacuous = found.Graphs, found.Vacuous
	if r.Vacuous {
		r.Reason = "no input meets its condition"
	}
	return nil
}

// refuteOutside looks for a start that fails where no net stands for the whole claim. If it finds none, the
// claim keeps its reason.
func (a *attempt) refuteOutside(ctx context.Context, claim *model.Claim) {
	if net, err := population.Narrow(ctx, a.solver, a.theory.System(), claim, someKinds); err == nil {
		searching, cancel := shareOf(ctx, 0.5)
		defer cancel()
		if found, _ := stage.Solve(searching, a.solver, net.Problem); found.Failure != nil {
			found.Failure.Smallest = false // other kinds of agent may fail sooner
			_ = a.refuteInNet(ctx, claim, net, found.Failure)
		}
	}
	if a.results[claim].Status == Open {
		trace, component, _ := a.explorer.FindBadComponent(ctx, claim)
		_ = a.refuteByRun(ctx, claim, trace, component, stage.Ending(component))
	}
}

func (a *attempt) refuteInNet(ctx context.Context, claim *model.Claim, net *population.Model, f *stage.Failure) error {
	return a.refuteByRun(ctx, claim, net.Trace(f.Start, f.Run), f.Component, f.Describe(net.Problem))
}

// refuteByRun records a trace into a bottom component, if there is one and the engine confirms it.
func (a *attempt) refuteByRun(
	ctx context.Context, claim *model.Claim, trace model.Trace, component int, reason string,
) error {
	if trace == nil {
		return nil
	}
	if err := population.Confirm(ctx, a.theory.System(), claim, trace, component); err != nil {
		return err
	}
	a.results[claim] = &result{Verdict: Verdict{Status: Refuted, Trace: trace, Reason: reason}}
	return nil
}
