package infer

import (
	"cmp"
	"context"
	"math"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/tactic"
)

// A round is one attempt, with its budget.
type round struct {
	guesses int
	strain  int            // of all its guesses together
	breadth breadth        // of the relations that it starts with
	then    explore.Effort // with which to look for a trace, if it is in vain
}

// Relations can lead a search astray as well as end it, so the rounds take turns.
var rounds = []round{
	{100, 8, likely, explore.Quick},
	{100, 40, plausible, explore.Quick},
	{200, 80, likely, explore.Quick},
	{200, 120, possible, explore.Quick},
}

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
		found, _ := task.Explorer.Refute(ctx, task.Claim, effort) // out of time, it has found none
		if found != nil {
			result = Result{Counterexample: found}
		}
		return found != nil
	}
	for _, budget := range rounds {
		if !s.grow(sampleSize(s.guesses)) {
			break
		}
		if s.breaks(task.Claim) && (task.Brief || refuted(explore.Short)) {
			return result, nil
		}
		r, err := newRun(ctx, task, task.Prover.Scheme(ctx))
		if err != nil {
			break // plain induction has said why
		}
		for _, g := range slices.Concat(s.relations(budget.breadth), s.lastingGuards(r.attempt)) {
			r.add(g)
		}
		b := &backward{run: r, sample: s, strain: budget.strain}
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
		if result.Theorem != nil || task.Brief {
			break
		}
		if refuted(budget.then) {
			break
		}
		s.guesses = max(s.guesses, budget.strain)
	}
	s.christen(result.Lemmas(task.Claim), task)
	return result, nil
}

// A backward search guesses that the state before an open step, made as general as the sample allows, is unreachable.
type backward struct {
	*run
	sample *sample
	trace  model.Trace // that breaks the goal
	strain int         // that is left
}

// deadEnd is the strain of a guess that can be neither proved nor refuted.
const deadEnd = 4

// farAfter is the number of guesses after which it is worth asking whether a long run breaks the
// claim. Backward search would get there too, but at one guess for each step.
const farAfter = 8

func (b *backward) strengthen(c *kernel.Conjecture, leaf *tactic.Leaf) bool {
	claim := c.Claim()
	g, witness := b.guess(leaf)
	if g != nil {
		if b.strain -= b.sample.strain(g); b.strain < 0 {
			return false
		}
		b.add(g)
		if b.sample.guesses++; !b.Brief {
			b.lookFurther()
		}
		return b.trace == nil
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
	} else {
		b.strain -= deadEnd
	}
	return b.strain >= 0
}

// guess generalises an open case, as it is without the relations and with them. They may make
// a cheaper guess do, but they also clutter the case with counts.
func (b *backward) guess(leaf *tactic.Leaf) (best *guess, witness int) {
	for witness = -1; leaf != nil && leaf.Rule != nil; leaf = leaf.Fuller {
		if leaf.Exhausted {
			continue
		}
		limit := math.MaxInt
		if best != nil && b.sample.strain(best) == 0 {
			limit = best.cost
		}
		g, like := b.sample.generalise(leaf, b.barred, limit)
		if witness = max(witness, like); g != nil && (best == nil || cmp.Or(b.sample.strain(g)-b.sample.strain(best), g.cost-best.cost) <= 0) {
			best = g
		}
	}
	return best, witness
}

// lookFurther visits more states, once the guesses so far have earned that.
func (b *backward) lookFurther() {
	s := b.sample
	// While the sample is seldom wrong, it serves for longer.
	doubt := s.guesses
	if len(s.breaches) < 3 {
		doubt /= 3
	}
	if size := sampleSize(doubt); size > s.limit && s.grow(size) {
		b.dropBroken()
	}
	if s.guesses == farAfter {
		if found, _ := b.Explorer.Refute(b.ctx, b.Claim, explore.Quick); found != nil { // out of time, it has found none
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
