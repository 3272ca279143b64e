package infer

import (
	"context"
	"slices"

	"reprove/prover/explore"
	"reprove/prover/kernel"
	"reprove/prover/model"
	"reprove/prover/tactic"
)

// A run is one round of guessing. Every guess is a hypothesis at once, but is proved only when the goal comes to need it.
type run struct {
	Task
	ctx     context.Context
	sample  *sample
	attempt *tactic.Attempt
	goal    *kernel.Conjecture
	guesses map[*kernel.Conjecture]*guess
	barred  map[uint64]bool // guesses that stand or have fallen
	settled map[*kernel.Conjecture]bool
	left    int // guesses
	trace   model.Trace
}

func newRun(ctx context.Context, task Task, s *sample, budget round) (*run, error) {
	attempt, err := task.Prover.Start(ctx, task.Solver, task.Prover.Scheme(), withInferred(task.Lemmas))
	if err != nil {
		return nil, err
	}
	attempt.Hasty = true
	r := &run{Task: task, ctx: ctx, sample: s, attempt: attempt, guesses: map[*kernel.Conjecture]*guess{},
		barred: map[uint64]bool{}, settled: map[*kernel.Conjecture]bool{}}
	if r.goal, err = attempt.Add(task.Claim); err != nil {
		return nil, err
	}
	for _, g := range slices.Concat(s.relations(budget.thorough), s.lastingGuards(attempt)) {
		r.add(g)
	}
	r.left = budget.guesses
	return r, nil
}

func (r *run) add(g *guess) {
	r.barred[g.key()] = true
	if c, err := r.attempt.Add(g.claim); err == nil {
		r.guesses[c] = g
	}
	if r.left--; r.Progress != nil {
		r.Progress(len(r.guesses))
	}
}

// needed returns the goal and the guesses that it rests on so far, the nearest first.
func (r *run) needed() []*kernel.Conjecture {
	needed := []*kernel.Conjecture{r.goal}
	if first := r.attempt.Conjectures()[0]; first != r.goal {
		needed = append(needed, first) // that the scheme brought along
	}
	for i := 0; i < len(needed); i++ {
		for _, used := range r.attempt.Uses(needed[i]) {
			if !slices.Contains(needed, used) {
				needed = append(needed, used)
			}
		}
	}
	return needed
}

// search goes on until all that the goal needs is settled, or there is no hope of that.
func (r *run) search() {
	for r.ctx.Err() == nil && r.trace == nil && r.left > 0 {
		needed := r.needed()
		i := slices.IndexFunc(needed, func(c *kernel.Conjecture) bool { return !r.settled[c] })
		if i < 0 {
			r.shorten()
			return
		}
		switch c, leaf := needed[i], r.attempt.Refute(needed[i]); {
		case leaf == nil:
			r.attempt.Trim(c)
			r.settled[c] = true
		case !r.strengthen(c, leaf):
			return
		}
	}
}

// farAfter is the number of guesses after which it is worth asking whether a long run breaks the
// claim. Backward search would get there too, but at one guess for each step.
const farAfter = 8

// strengthen closes an open case of c with a new guess, or else gives up c. It reports whether the goal still stands.
func (r *run) strengthen(c *kernel.Conjecture, leaf *tactic.Leaf) bool {
	claim, witness := c.Claim(), -1
	if leaf.Rule != nil && !leaf.Exhausted {
		var g *guess
		if g, witness = r.sample.generalise(leaf, r.barred); g != nil {
			r.add(g)
			if r.sample.guesses++; sampleSize(r.sample.guesses) > r.sample.limit && !r.Brief && r.sample.grow(sampleSize(r.sample.guesses)) {
				r.dropBroken()
			}
			if r.sample.guesses == farAfter && !r.Brief {
				if found, _ := r.Explorer.Refute(r.ctx, r.Claim, explore.Far); found != nil { // out of time, it has found none
					r.trace = found.Trace
				}
			}
			return true
		}
	}
	if claim == nil {
		return false
	}
	trace := r.sample.breach(claim, r.Prover.Describe(leaf), witness)
	if c == r.goal {
		r.trace = trace
		return false
	}
	if r.drop(c); trace != nil {
		r.dropBroken()
	}
	return true
}

// dropBroken drops the guesses that the sample has come to refute.
func (r *run) dropBroken() {
	for _, c := range r.attempt.Conjectures() {
		if g := r.guesses[c]; g != nil && r.sample.witness(g.outline, g.literals) >= 0 {
			r.drop(c)
		}
	}
}

func (r *run) drop(c *kernel.Conjecture) {
	for _, user := range r.attempt.Conjectures() {
		if slices.Contains(r.attempt.Uses(user), c) {
			r.settled[user] = false
		}
	}
	r.attempt.Drop(c)
}

// shorten leaves out each lemma that the others can do without, the most special first.
func (r *run) shorten() {
	keepOnly := func(needed []*kernel.Conjecture) {
		for _, c := range r.attempt.Conjectures() {
			if !slices.Contains(needed, c) {
				r.attempt.Drop(c)
			}
		}
	}
	keepOnly(r.needed())
	lemmas := slices.DeleteFunc(r.attempt.Conjectures(), func(c *kernel.Conjecture) bool { return r.guesses[c] == nil })
	slices.SortStableFunc(lemmas, func(a, b *kernel.Conjecture) int { return r.guesses[b].cost - r.guesses[a].cost })
	for _, c := range lemmas {
		if slices.Contains(r.attempt.Conjectures(), c) && r.attempt.Spare(c) {
			keepOnly(r.needed())
		}
	}
}

func (r *run) result() Result {
	theorems := r.attempt.Conclude()
	if t := theorems[r.goal]; t != nil {
		return Result{Theorem: t, Chain: Chain(t)}
	}
	var proved []*kernel.Theorem
	for _, c := range r.attempt.Conjectures() {
		if theorems[c] != nil && r.guesses[c] != nil {
			proved = append(proved, theorems[c])
		} else if r.guesses[c] != nil {
			r.attempt.Drop(c)
		}
	}
	result := Result{Chain: Chain(proved...)}
	if leaf := r.attempt.Refute(r.goal); leaf != nil && r.ctx.Err() == nil {
		result.Open = r.Prover.Describe(leaf)
	}
	return result
}
