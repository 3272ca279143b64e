package infer

import (
	"context"
	"slices"

	"reprove/prover/explore"
	"reprove/prover/kernel"
	"reprove/prover/model"
	"reprove/prover/tactic"
)

// A round is one attempt, with its budget.
type round struct {
	guesses  int
	thorough bool // guess inequalities, remainders and relations by mode too
}

var rounds = []round{{60, false}, {150, true}, {1000, true}}

// sampleSize returns how many states a search deserves after so many guesses.
// Most end after a few, which a small sample serves as well.
func sampleSize(guesses int) int {
	switch {
	case guesses < 12:
		return 400
	case guesses < 60:
		return 4000
	case guesses < 400:
		return 16000
	}
	return 48000
}

// proveOfStates looks for the lemmas of a claim about the runs of a system of rules.
func proveOfStates(ctx context.Context, task Task) (result Result, err error) {
	s := newSample(ctx, task)
	refuted := func(effort explore.Effort) bool {
		if found, _ := task.Explorer.Refute(ctx, task.Claim, effort); found != nil { // out of time, it has found none
			result = Result{Counterexample: found}
		}
		return result.Counterexample != nil
	}
	for i, budget := range rounds {
		if !s.grow(sampleSize(s.guesses)) {
			break
		}
		if s.breaks(task.Claim) && (task.Brief || refuted(explore.Deep)) {
			return result, nil
		}
		r, err := newRun(ctx, task, task.Prover.Scheme())
		if err != nil {
			break // plain induction has said why
		}
		for _, g := range slices.Concat(s.relations(budget.thorough), s.lastingGuards(r.attempt)) {
			r.add(g)
		}
		b := &backward{run: r, sample: s}
		if err := r.search(budget.guesses, b.strengthen); err != nil {
			return result, err
		}
		if b.trace != nil {
			result = Result{Counterexample: &explore.Counterexample{Trace: b.trace, Witness: b.trace[len(b.trace)-1].Witness}}
			refuted(explore.Short) // for a shortest trace
			return result, nil
		}
		if latest := r.result(); latest.Theorem != nil || len(latest.Chain) >= len(result.Chain) {
			result = latest
		}
		s.guesses = max(s.guesses, budget.guesses/3)
		// After a round in vain, the claim may well be false further out than the sample goes.
		if result.Theorem != nil || task.Brief || i == 0 && refuted(explore.Short) || i == 1 && refuted(explore.Deep) {
			break
		}
	}
	s.christen(result.Lemmas(task.Claim), task)
	return result, nil
}

// A backward search guesses that the state before an open step, made as general as the sample allows, is unreachable.
type backward struct {
	*run
	sample *sample
	trace  model.Trace // that breaks the goal
}

// farAfter is the number of guesses after which it is worth asking whether a long run breaks the
// claim. Backward search would get there too, but at one guess for each step.
const farAfter = 8

func (b *backward) strengthen(c *kernel.Conjecture, leaf *tactic.Leaf) bool {
	claim, witness := c.Claim(), -1
	if leaf.Rule != nil && !leaf.Exhausted {
		var g *guess
		if g, witness = b.sample.generalise(leaf, b.barred); g != nil {
			b.add(g)
			if b.sample.guesses++; !b.Brief {
				b.lookFurther()
			}
			return b.trace == nil
		}
	}
	if claim == nil {
		return false
	}
	trace := b.sample.breach(claim, b.Prover.Describe(leaf), witness)
	if c == b.goal {
		b.trace = trace
		return false
	}
	if b.drop(c); trace != nil {
		b.dropBroken()
	}
	return true
}

// lookFurther visits more states, once the guesses so far have earned that.
func (b *backward) lookFurther() {
	s := b.sample
	if size := sampleSize(s.guesses); size > s.limit && s.grow(size) {
		b.dropBroken()
	}
	if s.guesses == farAfter {
		if found, _ := b.Explorer.Refute(b.ctx, b.Claim, explore.Far); found != nil { // out of time, it has found none
			b.trace = found.Trace
		}
	}
}

// dropBroken drops the guesses that the sample has come to refute.
func (b *backward) dropBroken() {
	for _, c := range b.attempt.Conjectures() {
		if g := b.guesses[c]; g != nil && b.sample.witness(g.outline, g.literals) >= 0 {
			b.drop(c)
		}
	}
}
