package settle

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"reprove/internal/check/certificate"
	"reprove/internal/check/finite"
	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/generate"
	"reprove/rewrite/term"
)

// This file settles claims by running the system: by a counterexample, or by visiting all its states.

// A finding is what running the system has shown of a claim. At most one of its fields is set.
type finding struct {
	counterexample *explore.Counterexample
	lasso          *model.Lasso
	proof          *finite.Proof
}

func (f finding) settles() bool { return f != finding{} }

// suffices reports whether a finding makes the search for lemmas needless.
func (a *attempt) suffices(f finding) bool {
	return f.settles() && (f.proof == nil || !a.options.PreferLemmas)
}

// record gives a claim the result of a finding, and reports whether that settles it.
func (a *attempt) record(claim *model.Claim, f finding) bool {
	switch {
	case f.counterexample != nil:
		a.results[claim] = refutedBy(f.counterexample)
	case f.lasso != nil:
		a.results[claim] = refutedByLasso(claim, f.lasso)
	case f.proof != nil:
		theorem, err := a.theory.Visited(claim, f.proof)
		if err != nil {
			return false
		}
		a.accept(certificate.Step{Visit: true}, theorem)
	}
	return f.settles()
}

func refutedBy(found *explore.Counterexample) *result {
	v := Verdict{Status: Refuted, Trace: found.Trace, Witness: found.Witness, Reason: found.Reason}
	return &result{Verdict: v, world: found.World}
}

// refute searches small instances for a counterexample, and reports whether it found one.
func (a *attempt) refute(ctx context.Context, claim *model.Claim) bool {
	ctx, cancel := mostOf(ctx)
	defer cancel()
	if claim.Kind.IsLiveness() {
		found, _ := a.explorer.FindLasso(ctx, claim, lassoEffort) // out of time, it has found none
		return a.record(claim, finding{lasso: found})
	}
	found, _ := a.explorer.Refute(ctx, claim, explore.Short) // out of time, it has found none
	return a.record(claim, finding{counterexample: found})
}

// fewStates is how many are visited before any lemma is looked for. It takes a few milliseconds.
const fewStates = 2_000

// visitFew settles a Safety claim about a system with few states.
func (in *instance) visitFew(ctx context.Context, claim *model.Claim) (f finding) {
	if claim.Kind == model.Safety {
		f, _ = in.visit(ctx, in.graph.NewVisit(claim), fewStates)
	}
	return f
}

// visit goes on up to that many states, and reports whether more could help.
func (in *instance) visit(ctx context.Context, v *finite.Visit, limit int) (f finding, more bool) {
	trace, proof, err := v.Extend(ctx, limit)
	if trace != nil && err == nil {
		witness := slices.Concat(trace[len(trace)-1].Witness, in.explorer.Fixed(trace[0].Subst))
		f.counterexample = &explore.Counterexample{Trace: trace,
			Witness: distinct(witness, func(b term.Binding) string { return b.Var.String() })}
	}
	f.proof = proof
	return f, err == nil
}

// explore searches for a counterexample with a deep effort. In turns with that it visits all states, if
// they may be finitely many. It changes nothing, so it can run beside a proof, to which it leaves a core
// for as long as that lasts. After one quick round, which finds most bugs, it calls pause.
func (a *attempt) explore(ctx context.Context, claim *model.Claim, proving *atomic.Bool, pause func()) (f finding) {
	if claim.Kind.IsLiveness() {
		pause()
		return a.exploreRuns(ctx, claim)
	}
	hunt, visit := a.explorer.NewHunt(claim), a.graph.NewVisit(claim)
	hunting, visiting := true, claim.Kind == model.Safety
	for effort := explore.Quick; (hunting || visiting) && !f.settles() && ctx.Err() == nil; effort *= 2 {
		if effort == 2*explore.Quick {
			pause()
		}
		if visiting {
			f, visiting = a.visit(ctx, visit, int(effort))
			first, last := visit.Ends()
			visiting = visiting && int(effort) < a.maxStates() && !a.seemsInfinite(ctx, first, last, int(effort))
		}
		if hunting && !f.settles() {
			hunt.Spare = 0
			if proving.Load() {
				hunt.Spare = 1
			}
			f.counterexample, hunting = hunt.Run(ctx, min(effort, explore.Deep))
			hunting = hunting && effort < explore.Deep
		}
	}
	return f
}

// maxStates is about as many as can be visited within the time limit.
func (a *attempt) maxStates() int {
	const statesPerSecond = 125_000
	return min(int(a.options.Timeout.Seconds()*statesPerSecond), finite.MaxStates)
}

// seemsInfinite reports whether many states have led to one that is far larger than anything in the
// specification, in its size or in a number. To go on would most likely waste the rest of the time.
func (in *instance) seemsInfinite(ctx context.Context, first, last *term.Term, states int) bool {
	const muchWork, factor, slack = 100_000, 8, 32
	if last == nil || states*generate.Size(last) < muchWork {
		return false
	}
	written := in.Terms()
	for _, eq := range in.Module.Equations {
		written = eq.Cond.AppendTerms(append(written, eq.Left, eq.Right))
	}
	size, number := measure(append(written, first)...)
	lastSize, lastNumber := measure(in.climb(ctx, last))
	return lastSize > factor*size+slack || lastNumber/factor > number+slack
}

// climb goes on from a state for a while, each time to the largest next one. Where states branch widely, a visit in
// breadth would never come that far.
func (in *instance) climb(ctx context.Context, state *term.Term) *term.Term {
	const steps, branches = 400, 16
	height := func(step model.Step) int64 {
		size, number := measure(step.State)
		return int64(size) + min(number, math.MaxInt32)
	}
	successors := in.explorer.Successors(ctx, branches)
	for range steps {
		next, _ := successors(state) // after an error there are none
		if len(next) == 0 {
			break
		}
		state = slices.MaxFunc(next, func(a, b model.Step) int { return cmp.Compare(height(a), height(b)) }).State
	}
	return state
}

// measure returns the size of the largest of some terms, and the largest number in them.
func measure(terms ...*term.Term) (size int, number int64) {
	for _, t := range terms {
		size = max(size, generate.Size(t))
		for _, part := range generate.Parts(t) {
			if n, ok := part.Int64(); ok {
				number = max(number, n, -n)
			}
		}
	}
	return size, number
}

// headStart is how long a proof has the machine to itself after the first round of exploring. Most are found within it.
const headStart = 40 * time.Millisecond

// race explores beside a search for a proof, and ends each when the other has settled the claim.
// prove reports whether it has. The finding is empty then.
func (a *attempt) race(ctx context.Context, claim *model.Claim, prove func(context.Context) bool) (finding, error) {
	proof, stopProof := context.WithCancel(ctx)
	defer stopProof()
	exploring, stopExploring := mostOf(ctx)
	defer stopExploring()

	var f finding
	var proving atomic.Bool
	proving.Store(true)
	ended, done := make(chan struct{}), make(chan error, 1)
	pause := func() {
		select {
		case <-time.After(headStart):
		case <-ended:
		}
	}
	go func() {
		done <- diag.Recover(func() error {
			f = a.explore(exploring, claim, &proving, pause)
			if a.suffices(f) {
				stopProof()
			}
			return nil
		})
	}()
	proved := prove(proof)
	proving.Store(false)
	if proved {
		stopExploring()
	}
	close(ended)
	err := <-done
	if proved {
		return finding{}, err
	}
	return f, err
}
