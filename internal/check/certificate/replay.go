package certificate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"reprove/checker"
	"reprove/internal/check/finite"
	"reprove/internal/check/markov"
	"reprove/internal/check/theorem"
	"reprove/internal/read/input"
	"reprove/internal/read/model"
	"reprove/smt"
)

// Verified is what a certificate proves.
type Verified struct {
	// Theorems has those of each claim that has one in every instance of its block.
	Theorems map[*model.Claim][]*theorem.Theorem
	// Uses is the certificate's own word on which claims each proof appeals to.
	Uses map[*model.Claim][]string
}

// Replay takes the certificate's steps for each block of in, with a time limit for each claim.
func (c *Certificate) Replay(
	ctx context.Context, in *input.Input, solver *smt.Solver, limit time.Duration,
) (*Verified, error) {
	r := &replayer{Certificate: c, input: in, solver: solver, limit: limit,
		verified: &Verified{map[*model.Claim][]*theorem.Theorem{}, map[*model.Claim][]string{}}}
	if len(in.Blocks) == 0 {
		return nil, errNoBlock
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
	verified *Verified
}

// A derivation is the theorems so far in one instance of a block.
type derivation struct {
	block    *model.Block
	theory   *theorem.Theory
	theorems []*theorem.Theorem
	proofs   *theorem.Proofs
	chain    *markov.Chain // made on first need
}

func (r *replayer) block(ctx context.Context, block *model.Block, candidates []Block) error {
	fingerprint := r.input.Fingerprint(block)
	at := slices.IndexFunc(candidates, func(b Block) bool { return b.Fingerprint == fingerprint })
	if at < 0 {
		return otherThan(block)
	}

	var instances []*derivation
	for _, instance := range block.Instances() {
		d := &derivation{block: block, theory: theorem.New(block, instance.System)}
		for _, imported := range block.Imported {
			// A lemma that cannot be adopted fails the step that needs it.
			originals := r.verified.Theorems[imported.Original]
			if adopted, err := d.theory.Adopt(imported.Claim, originals); err == nil {
				d.theorems = append(d.theorems, adopted)
			}
		}
		instances = append(instances, d)
	}
	for _, stored := range candidates[at].Derivations {
		if stored.Instance < 0 || stored.Instance >= len(instances) {
			return fmt.Errorf("%s has no instance %d", block.Name, stored.Instance)
		}
		if err := r.derivation(ctx, instances[stored.Instance], stored); err != nil {
			return fmt.Errorf("%s, in %s: %w", block.Name, stored.File, err)
		}
	}
	for _, step := range candidates[at].Steps {
		if step.Instance < 0 || step.Instance >= len(instances) {
			return fmt.Errorf("%s has no instance %d", block.Name, step.Instance)
		}
		if err := r.step(ctx, instances[step.Instance], step); err != nil {
			return fmt.Errorf("%s, proof of %s: %w", block.Name, step.Claim, err)
		}
	}

	for _, claim := range block.Claims {
		var theorems []*theorem.Theorem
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
			r.verified.Theorems[claim] = theorems
		}
	}
	return nil
}

// derivation has the checker take the steps in a file.
func (r *replayer) derivation(ctx context.Context, d *derivation, stored Derivation) error {
	read, err := checker.ReadDerivation(r.contents[stored.File])
	if err != nil {
		return err
	}
	return r.asking(stored.Queries, func() (err error) {
		var failure error
		d.proofs, err = d.theory.Replay(read, func(query string) bool {
			ctx, cancel := context.WithTimeout(ctx, r.limit)
			defer cancel()
			answer, err := r.solver.Check(ctx, query)
			failure = cmp.Or(failure, err)
			return err == nil && answer.Status == smt.Unsat
		})
		return cmp.Or(failure, err)
	})
}

func (r *replayer) step(ctx context.Context, d *derivation, step Step) error {
	ctx, cancel := context.WithTimeout(ctx, r.limit)
	defer cancel()
	claim := model.Find(d.block.AllClaims(), step.Claim)
	if claim == nil {
		return errors.New("there is no such claim")
	}
	r.verified.Uses[claim] = append(r.verified.Uses[claim], step.Uses...)
	return r.asking(step.Queries, func() error {
		derived, err := d.derive(ctx, r.solver, step, claim)
		if err == nil {
			d.theorems = append(d.theorems, derived)
		}
		return err
	})
}

// asking does some work, which must ask the solver exactly the queries in some files.
func (r *replayer) asking(queries []string, work func() error) error {
	asked, stored := map[string]bool{}, map[string]bool{}
	r.solver.Record = func(script string) { asked[smt.Standalone(script)] = true }
	defer func() { r.solver.Record = nil }()
	for _, name := range queries {
		stored[string(r.contents[name])] = true
	}
	err := work()
	if err == nil && !maps.Equal(asked, stored) {
		err = errors.New("its stored queries are not those that its steps lead to")
	}
	return err
}

func (d *derivation) derive(
	ctx context.Context, solver *smt.Solver, step Step, claim *model.Claim,
) (*theorem.Theorem, error) {
	switch {
	case step.Derived:
		return d.proofs.Theorem(claim, d.theorems)
	case step.Assume:
		return d.theory.Assume(claim), nil
	case step.Visit:
		proof, err := finite.Prove(ctx, d.theory.System(), claim)
		if err != nil {
			return nil, err
		}
		return d.theory.Visited(claim, proof)
	case step.Chance != nil:
		return d.measure(ctx, claim, step.Chance, step.Runs)
	case step.Stages != nil:
		return step.Stages.check(ctx, d, solver, claim)
	case step.Trace != nil:
		return step.Trace.check(ctx, d.theory, claim)
	}
	return nil, errors.New("it is of no known kind")
}

func otherThan(block *model.Block) error {
	return fmt.Errorf("it was made for another specification or other claims than those of %s, at %s",
		block.Name, block.Pos)
}

// Covers returns an error unless each block of in is among those that a certificate carries.
func Covers(carried, in *input.Input) error {
	if len(in.Blocks) == 0 {
		return errNoBlock
	}
	for _, block := range in.Blocks {
		fingerprint := in.Fingerprint(block)
		if !slices.ContainsFunc(carried.Blocks, func(b *model.Block) bool { return carried.Fingerprint(b) == fingerprint }) {
			return rejected(otherThan(block))
		}
	}
	return nil
}

var errNoBlock = errors.New("there is no proof block to verify")
