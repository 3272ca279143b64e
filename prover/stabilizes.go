package prover

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"reprove/prover/certificate"
	"reprove/prover/kernel"
	"reprove/prover/kernel/population"
	"reprove/prover/model"
	"reprove/prover/stage"
	"reprove/smt"
)

// stabilize settles a stabilizes claim by stage graphs. The block's invariants come in only if it stays open without.
func (a *attempt) stabilize(ctx context.Context, claim *model.Claim) error {
	invariants := slices.DeleteFunc(slices.Clone(a.lemmas), func(lemma *kernel.Theorem) bool {
		return lemma.Claim().Kind != model.Safety || lemma.Claim().Pos.Line == 0
	})
	share := 1.0
	if len(invariants) > 0 {
		share = 0.5
	}
	alone, cancel := shareOf(ctx, share)
	defer cancel()
	err := a.stabilizeWith(alone, claim, nil)
	if err == nil && len(invariants) > 0 && a.results[claim].Status == Open {
		err = a.stabilizeWith(ctx, claim, invariants)
	}
	return err
}

func (a *attempt) stabilizeWith(ctx context.Context, claim *model.Claim, invariants []*kernel.Theorem) error {
	overflow, err := a.searchStages(ctx, claim, population.MaxKinds, invariants)
	// Where the rules can make ever new kinds of agent, these starts may yet come to few of them.
	for _, kinds := range []int{16, 64} {
		if overflow != nil && err == nil && a.results[claim].Status == Open {
			_, err = a.searchStages(ctx, claim, kinds, invariants)
		}
	}
	r := a.results[claim]
	switch {
	case errors.Is(err, smt.ErrMissing):
		return err
	case r.Status != Open:
	case overflow != nil:
		r.Reason, r.Stages = overflow.Reason, nil
	case errors.Is(err, context.DeadlineExceeded):
		r.Reason = "the time ran out"
	case err != nil:
		r.Reason = err.Error()
	}
	return nil
}

// searchStages reads the claim as a net with up to that many kinds of agent, and records what the search makes of it.
func (a *attempt) searchStages(ctx context.Context, claim *model.Claim, kinds int, invariants []*kernel.Theorem) (overflow *population.Outside, err error) {
	step := certificate.Step{Stages: &certificate.Stages{Kinds: kinds}}
	for _, lemma := range invariants {
		step.Stages.Invariants = append(step.Stages.Invariants, lemma.Claim().Name)
	}
	record := func(script string) { step.Scripts = append(step.Scripts, script) }
	defer func() { a.solver.Record = nil }()

	a.solver.Record = record
	read, err := step.Stages.Read(ctx, a.theory, a.solver, claim, invariants)
	if err != nil {
		return nil, err
	}
	net := read.Model()
	if net.Overflow != nil && kinds == population.MaxKinds || invariants != nil && net.Uses == nil {
		return net.Overflow, nil
	}

	a.solver.Record = nil
	searching, cancel := mostOf(ctx)
	defer cancel()
	found, err := stage.Solve(searching, a.solver, net.Problem)
	switch unbounded, _ := errors.AsType[*stage.UnboundedError](err); {
	case found.Failure != nil:
		return nil, a.refuteByRun(ctx, claim, net, found.Failure)
	case unbounded != nil:
		return nil, fmt.Errorf("%s can add agents without end, so a run need not come to a bottom component", population.Describe(net.Rules[unbounded.Transition]))
	case found.Proof == nil:
		a.results[claim] = &result{Verdict: Verdict{Status: Open, Stages: found.Graphs, Reason: "the search for a stage graph stuck, and no input was found to fail"}}
		return nil, err
	}

	a.solver.Record, step.Stages.Proof = record, found.Proof
	theorem, err := read.Conclude(ctx, a.solver, found.Proof)
	if err != nil {
		return nil, err
	}
	a.accept(step, theorem)
	r := a.results[claim]
	if r.Stages, r.Vacuous = found.Graphs, found.Vacuous; r.Vacuous {
		r.Reason = "no input meets its condition"
	}
	return nil, nil
}

func (a *attempt) refuteByRun(ctx context.Context, claim *model.Claim, net *population.Model, failure *stage.Failure) error {
	trace, err := net.Replay(ctx, failure.Start, failure.Run, failure.Component)
	if _, overflows := errors.AsType[*population.Outside](err); overflows {
		return nil // the run leaves the kinds of agent that the net has, so it shows nothing
	} else if err != nil {
		return err
	}
	a.results[claim] = &result{Verdict: Verdict{Status: Refuted, Trace: trace, Reason: failure.Describe(net.Problem)}}
	return nil
}
