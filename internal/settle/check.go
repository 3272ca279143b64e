package settle

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"reprove/internal/check/certificate"
	"reprove/internal/diag"
	"reprove/internal/read/input"
	"reprove/internal/read/model"
	"reprove/smt"
)

// Check settles the claims in proof files, folders of them, and the files that they load.
// Faults in the input or the machine are in the report. The error is that of ctx.
func Check(ctx context.Context, paths []string, options Options) (*Report, error) {
	options = options.withDefaults()
	files, faults := input.Files(paths)
	in, loadFaults := input.Load(ctx, options.Shard.pick(files), int(options.Jobs), options.ReadFile)
	faults = append(faults, loadFaults...)
	if len(in.Blocks) == 0 && faults.Err() == nil && options.Shard.Count == 0 {
		none := &diag.Error{Msg: "no proof block in " + strings.Join(paths, ", ")}
		faults = append(faults, none.WithHint("state claims in a .proof file, between `proof NAME of MODULE is` and `endp`"))
	}
	c := newChecker(in, options)
	defer c.pool.close()
	return c.run(ctx, faults, (*blockCheck).run)
}

// A checker holds what the blocks of one input share.
type checker struct {
	options  Options
	input    *input.Input
	pool     *pool
	blocks   []*blockCheck
	outcomes map[*model.Claim]*outcome // has all its keys before any work starts
	skipped  map[*model.Group]bool     // under Options.Only
}

func newChecker(in *input.Input, options Options) *checker {
	c := &checker{options: options, input: in, pool: newPool(options), outcomes: map[*model.Claim]*outcome{}}
	if options.Only != nil {
		c.skipped = c.unneeded(options.Only)
	}
	for _, block := range in.Blocks {
		c.blocks = append(c.blocks, c.newBlockCheck(block))
	}
	return c
}

// blocksPerJob is enough to keep a worker busy while some blocks wait for the lemmas of others.
const blocksPerJob = 8

// run works on several blocks at once, and reports what it found after the faults so far.
// A block waits only for earlier ones, and those have started.
func (c *checker) run(
	ctx context.Context, faults diag.List, work func(*blockCheck, context.Context),
) (*Report, error) {
	var running errgroup.Group
	running.SetLimit(blocksPerJob * int(c.options.Jobs))
	for _, b := range c.blocks {
		running.Go(func() error {
			b.withInstances(ctx, work)
			return nil
		})
	}
	if _ = running.Wait(); ctx.Err() != nil { // each block keeps its own faults
		return nil, context.Cause(ctx)
	}

	r := &Report{Diagnostics: faults, Sources: c.input.Sources, AllowAssumed: c.options.AllowAssumed}
	var steps [][]certificate.Step
	for _, b := range c.blocks {
		found := b.findings()
		r.Diagnostics, steps = append(r.Diagnostics, found.faults...), append(steps, found.steps)
		if found.faults.Err() != nil {
			continue // verdicts on a faulty specification would mean nothing
		}
		verdicts := b.finalVerdicts()
		r.Diagnostics = append(r.Diagnostics, b.doubtsBehind(verdicts)...)
		for _, v := range verdicts {
			r.Verdicts, r.Assumptions = append(r.Verdicts, v), append(r.Assumptions, v.Hypotheses...)
		}
	}
	r.Diagnostics = distinct(r.Diagnostics, func(d *diag.Error) diag.Error { return *d })
	r.Assumptions = union(r.Assumptions, nil)
	if c.options.Certify && r.Diagnostics.Err() == nil {
		r.Certificate = certificate.New(c.input, steps, c.doubts)
	}
	return r, nil
}

// findings are what a job learns beside verdicts.
type findings struct {
	faults     diag.List
	hypotheses []hypothesis
	steps      []certificate.Step
}

// A job is a worker's solver, and a place for what it finds.
type job struct {
	solver *smt.Solver
	*findings
}

// job waits for a worker, and does the work unless ctx has ended by then.
func (c *checker) job(ctx context.Context, name string, found *findings, work func(context.Context, job) error) {
	err := c.pool.run(name, func(solver *smt.Solver) error {
		if ctx.Err() != nil {
			return nil
		}
		return diag.Recover(func() error { return work(ctx, job{solver, found}) })
	})
	found.faults = append(found.faults, diag.From(err)...)
}

// distinct drops each item whose key an earlier one has.
func distinct[T any, K comparable](items []T, key func(T) K) []T {
	seen := map[K]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[key(item)]
		seen[key(item)] = true
		return repeated
	})
}
