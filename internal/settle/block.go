package settle

import (
	"context"
	"slices"
	"strings"
	"sync"

	"reprove/internal/check/theorem"
	"reprove/internal/read/model"
)

// A blockCheck is the work on one block. Each group runs as soon as its lemmas are settled, and
// the specification's own obligations are checked meanwhile.
type blockCheck struct {
	*checker
	*model.Block
	instances []*instance
	specified chan struct{} // closed once the specification's obligations are checked

	// Each job has findings of its own, so that their order does not depend on timing.
	specification, imports, audited findings
	groups                          []findings

	modelled    []string              // see checkStated
	unambiguous map[*model.Claim]bool // see checkCalls
}

// An outcome is the state of a claim. Its fields may be read once settled is closed.
type outcome struct {
	settled  chan struct{}
	verdict  *Verdict // nil after an error, or if its group is skipped
	theorems []*lemma // one for each instance of the block, or nil if the claim is no lemma

	// Blocks that include the claim read this copy, since its own block goes on to change the fields above.
	export struct {
		wanted   bool
		verdict  *Verdict
		theorems []*theorem.Theorem
	}
}

func (c *checker) newBlockCheck(block *model.Block) *blockCheck {
	b := &blockCheck{checker: c, Block: block, specified: make(chan struct{}),
		groups: make([]findings, len(block.Plan))}
	for _, claim := range block.AllClaims() {
		c.outcomes[claim] = &outcome{settled: make(chan struct{})}
	}
	for _, imported := range block.Imported {
		c.outcomes[imported.Original].export.wanted = true
	}
	c.pool.progress.Total += len(block.Claims)
	return b
}

// withInstances does some work on the block, and then lets go of all that only the work needed.
func (b *blockCheck) withInstances(ctx context.Context, work func(*blockCheck, context.Context)) {
	for i, system := range b.Instances() {
		b.instances = append(b.instances, b.newInstance(b.Block, i, system))
	}
	work(b, ctx)
	b.instances = nil
	for _, claim := range b.AllClaims() {
		b.outcomes[claim].theorems = nil
	}
	for _, claim := range b.Claims {
		if v := b.outcomes[claim].verdict; b.options.DropProofs && v != nil && v.Holds() && v.Argument == nil {
			v.Proof, v.Teller = nil, nil
		}
	}
}

func (b *blockCheck) run(ctx context.Context) {
	// A faulty specification stops the proofs, which might not end on it.
	proving, stop := context.WithCancel(ctx)
	defer stop()
	var jobs sync.WaitGroup
	// Proofs may wait for the obligations, so those must have a worker first.
	started := make(chan struct{})
	start := sync.OnceFunc(func() { close(started) })
	jobs.Go(func() {
		defer start()
		defer close(b.specified)
		b.job(ctx, "the specification of "+b.Name, &b.specification, func(ctx context.Context, j job) error {
			start()
			return b.checkSpecification(ctx, j)
		})
		if b.specification.faults.Err() != nil {
			stop()
		}
	})
	if <-started; b.Module.Loose {
		<-b.specified
	}
	jobs.Go(func() { b.adoptAll(proving) })
	for i, group := range b.Plan {
		jobs.Go(func() {
			b.runGroup(proving, group, &b.groups[i])
			if <-b.specified; b.options.Settled != nil && proving.Err() == nil && b.groups[i].faults.Err() == nil {
				for _, claim := range group.Claims {
					if v := b.outcomes[claim].verdict; v != nil { // a group that is skipped has none
						b.options.Settled(v.under(textsOf(b.hypothesesOf(claim))))
					}
				}
			}
		})
	}
	jobs.Wait()
	if b.findings().faults.Err() == nil {
		b.job(ctx, "the verdicts of "+b.Name, &b.audited, b.audit)
	}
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
		if o.verdict != nil && o.export.wanted {
			o.export.verdict, o.export.theorems = new(*o.verdict), theoremsOf(o.theorems)
		}
		close(o.settled)
	}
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
