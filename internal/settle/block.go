package settle

import (
	"context"
	"slices"
	"strings"
	"sync"

	"reprove/internal/check/certificate"
	"reprove/internal/check/kernel"
	"reprove/internal/diag"
	"reprove/internal/read/model"
)

// A blockCheck is the work on one block. Each group runs as soon as its lemmas are settled, and
// the specification's own obligations are checked meanwhile.
type blockCheck struct {
	*checker
	*model.Block
	instances []*instance
	loopless  chan struct{} // closed once the equations have shown no loop, on which a proof could not be stopped

	// Each job has findings of its own, so that their order does not depend on timing.
	specification, imports, audited findings
	groups                          []findings

	unambiguous map[*model.Claim]bool // see checkCalls
}

// An outcome is the state of a claim. Its fields may be read once settled is closed.
type outcome struct {
	settled  chan struct{}
	verdict  *Verdict          // nil after an error, or if its group is skipped
	first    *Verdict          // a copy for other blocks to read, since the audit may yet change verdict
	theorems []*kernel.Theorem // one for each instance of the block, or nil if the claim is no lemma
}

func (c *checker) newBlockCheck(block *model.Block) *blockCheck {
	b := &blockCheck{checker: c, Block: block, loopless: make(chan struct{}),
		groups: make([]findings, len(block.Plan))}
	for i, system := range block.Instances() {
		if !block.Module.Loose {
			b.instances = append(b.instances, newInstance(block, i, system))
		}
	}
	for _, claim := range block.AllClaims() {
		c.outcomes[claim] = &outcome{settled: make(chan struct{})}
	}
	c.pool.progress.Total += len(block.Claims)
	return b
}

func (b *blockCheck) run(ctx context.Context) {
	// A faulty specification stops the proofs, which might not end on it.
	proving, stop := context.WithCancel(ctx)
	defer stop()
	var jobs sync.WaitGroup
	specified := make(chan struct{})
	jobs.Go(func() {
		defer close(specified)
		b.job(ctx, "the specification of "+b.Name, &b.specification, b.checkSpecification)
		if b.specification.faults.Err() != nil {
			stop()
		}
	})
	jobs.Go(func() {
		for _, imported := range b.Imported {
			err := diag.Recover(func() error { return b.adopt(imported) })
			b.imports.faults = append(b.imports.faults, diag.From(err)...)
			close(b.outcomes[imported.Claim].settled)
		}
	})
	for i, group := range b.Plan {
		jobs.Go(func() {
			select {
			case <-b.loopless:
			case <-specified:
			}
			b.runGroup(proving, group, &b.groups[i])
			if <-specified; b.options.Settled != nil && proving.Err() == nil && b.groups[i].faults.Err() == nil {
				for _, claim := range group.Claims {
					if v := b.outcomes[claim].verdict; v != nil { // a group that is skipped has none
						b.options.Settled(v.under(b.hypothesesOf(claim)))
					}
				}
			}
		})
	}
	jobs.Wait()
	if b.findings().faults.Err() == nil {
		b.job(ctx, "the verdicts of "+b.Name, &b.audited, b.audit)
	}
	b.instances = nil // their explored states would add up over a large library
}

func (b *blockCheck) runGroup(ctx context.Context, group *model.Group, found *findings) {
	for _, lemma := range slices.Backward(group.Lemmas) { // the last is settled last, so this sleeps once
		<-b.outcomes[lemma].settled
	}
	if !b.skipped[group] {
		b.job(ctx, strings.Join(model.Names(group.Claims), " "), found, func(ctx context.Context, j job) error {
			return b.settleGroup(ctx, j, group)
		})
	}
	b.pool.update(func(progress *Progress) { progress.Settled += len(group.Claims) })
	for _, claim := range group.Claims {
		o := b.outcomes[claim]
		if o.verdict != nil {
			o.first = new(*o.verdict)
		}
		close(o.settled)
	}
}

// adopt makes another block's claim a lemma of this one, if it holds there.
func (b *blockCheck) adopt(imported model.Import) error {
	original, own := b.outcomes[b.input.Original(imported)], b.outcomes[imported.Claim]
	<-original.settled
	own.verdict = original.first
	if original.theorems == nil {
		return nil
	}
	var theorems []*kernel.Theorem
	for _, in := range b.instances {
		theorem, err := certificate.Adopt(in.theory, imported.Claim, original.theorems)
		if err != nil {
			return diag.Warningf(b.Pos, "lemma %s of %s is left out: %v", imported.Claim.Name, imported.From.Name, err)
		}
		theorems = append(theorems, theorem)
	}
	own.theorems = theorems
	return nil
}

// findings puts the findings of all jobs together.
func (b *blockCheck) findings() findings {
	if b.specification.faults.Err() != nil {
		return b.specification // the other jobs were cut short
	}
	var all findings
	for _, found := range slices.Concat([]findings{b.specification, b.imports}, b.groups, []findings{b.audited}) {
		all.faults = append(all.faults, found.faults...)
		all.steps = append(all.steps, found.steps...)
	}
	return all
}
