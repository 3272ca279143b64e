package certificate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"reprove/internal/check/finite"
	"reprove/internal/check/kernel"
	"reprove/internal/check/markov"
	"reprove/internal/read/input"
	"reprove/internal/read/model"
	"reprove/smt"
)

// Replay takes the certificate's steps for each block of in, with a time limit for each claim.
// It returns the theorems of each claim that has one in every instance of its block.
func (c *Certificate) Replay(
	ctx context.Context, in *input.Input, solver *smt.Solver, limit time.Duration,
) (map[*model.Claim][]*kernel.Theorem, error) {
	r := &replayer{Certificate: c, input: in, solver: solver, limit: limit,
		verified: map[*model.Claim][]*kernel.Theorem{}}
	if len(in.Blocks) == 0 {
		return nil, errors.New("there is no proof block to verify")
	}
	for i, block := range in.Blocks {
		// Two blocks can differ in their proofs alone, so the one in the same place comes first.
		err := r.block(ctx, block, slices.Concat(c.Blocks[min(i, len(c.Blocks)):], c.Blocks))
		switch {
		case errors.Is(err, smt.ErrMissing):
			return nil, err
		case errors.Is(err, smt.ErrFailed), errors.Is(err, context.DeadlineExceeded):
			return nil, fmt.Errorf("the certificate could not be checked: %w", err)
		case err != nil:
			return nil, rejected(err)
		}
	}
	return r.verified, nil
}

type replayer struct {
	*Certificate
	input    *input.Input
	solver   *smt.Solver
	limit    time.Duration
	verified map[*model.Claim][]*kernel.Theorem
}

// A derivation is the theorems so far in one instance of a block.
type derivation struct {
	block    *model.Block
	theory   *kernel.Theory
	theorems []*kernel.Theorem
	chain    *markov.Chain // made on first need
}

func (r *replayer) block(ctx context.Context, block *model.Block, candidates []Block) error {
	fingerprint := r.input.Fingerprint(block)
	at := slices.IndexFunc(candidates, func(b Block) bool { return b.Fingerprint == fingerprint })
	if at < 0 {
		return fmt.Errorf("it was made for another specification or other claims than those of %s, at %s", block.Name,
			block.Pos)
	}

	var instances []*derivation
	for _, instance := range block.Instances() {
		d := &derivation{block: block, theory: kernel.New(block, instance.System)}
		for _, imported := range block.Imported {
			// A lemma that cannot be adopted fails the step that needs it.
			if theorem, err := Adopt(d.theory, imported.Claim, r.verified[r.input.Original(imported)]); err == nil {
				d.theorems = append(d.theorems, theorem)
			}
		}
		instances = append(instances, d)
	}
	for _, step := range candidates[at].Steps {
		if step.Instance < 0 || step.Instance >= len(instances) {
			return fmt.Errorf("%s has no instance %d", block.Name, step.Instance)
		}
		if err := r.step(ctx, instances[step.Instance], step); err != nil {
			return fmt.Errorf("%s, proof of %s: %w", block.Name, strings.Join(step.Claims, " "), err)
		}
	}

	for _, claim := range block.Claims {
		var theorems []*kernel.Theorem
		for _, d := range instances {
			// The last counts, since a claim that was settled may be assumed as well.
			for _, theorem := range slices.Backward(d.theorems) {
				if theorem.Claim() == claim {
					theorems = append(theorems, theorem)
					break
				}
			}
		}
		if len(theorems) == len(instances) {
			r.verified[claim] = theorems
		}
	}
	return nil
}

// step takes one step, which must ask the solver exactly the queries that are stored with it.
func (r *replayer) step(ctx context.Context, d *derivation, step Step) error {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(len(step.Claims))*r.limit)
	defer cancel()
	asked, stored := map[string]bool{}, map[string]bool{}
	r.solver.Record = func(script string) { asked[smt.Standalone(script)] = true }
	defer func() { r.solver.Record = nil }()
	for _, name := range step.Queries {
		stored[string(r.contents[name])] = true
	}

	theorems, err := d.derive(ctx, r.solver, step)
	if err == nil && !maps.Equal(asked, stored) {
		err = errors.New("its stored queries are not those that its steps lead to")
	}
	d.theorems = append(d.theorems, theorems...)
	return err
}

func (d *derivation) derive(ctx context.Context, solver *smt.Solver, step Step) ([]*kernel.Theorem, error) {
	var claims []*model.Claim
	for _, name := range step.Claims {
		at := slices.IndexFunc(d.block.Claims, func(claim *model.Claim) bool { return claim.Name == name })
		if at < 0 {
			return nil, fmt.Errorf("there is no claim %s", name)
		}
		claims = append(claims, d.block.Claims[at])
	}
	switch {
	case step.Proof != nil:
		return step.Proof.Check(ctx, d.theory, solver, claims, d.theorems)
	case len(claims) != 1:
		return nil, errors.New("such a step is for one claim")
	case step.Assume:
		return []*kernel.Theorem{d.theory.Assume(claims[0])}, nil
	case step.Visit:
		proof, err := finite.Prove(ctx, d.theory.System(), claims[0])
		if err != nil {
			return nil, err
		}
		return single(d.theory.Visited(claims[0], proof))
	case step.Chance != nil:
		return single(d.measure(ctx, claims[0], step.Chance, step.Runs))
	case step.Stages != nil:
		return single(step.Stages.check(ctx, d, solver, claims[0]))
	case step.Trace != nil:
		return single(step.Trace.Check(ctx, d.theory, claims[0]))
	}
	return nil, errors.New("it is of no known kind")
}

func single(theorem *kernel.Theorem, err error) ([]*kernel.Theorem, error) {
	return []*kernel.Theorem{theorem}, err
}

// Adopt restates in theory a claim of another block, from whichever of its theorems there,
// one for each instance, is about the same system.
func Adopt(
	theory *kernel.Theory, claim *model.Claim, theorems []*kernel.Theorem,
) (adopted *kernel.Theorem, err error) {
	err = errors.New("it is not proved")
	for _, theorem := range theorems {
		if adopted, err = theory.Adopt(claim, theorem); err == nil {
			break
		}
	}
	return adopted, err
}
