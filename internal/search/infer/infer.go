// Package infer finds the lemmas that make an invariant inductive.
//
// Where a step of the induction fails, the solver gives a state before that step. If the invariant is true, no run
// comes to that state, and the cheapest formula that holds of it but of no sampled state says why. Its negation is the
// next lemma. The formulas come from the user's own vocabulary: the elements of a state and how their fields compare,
// whether another element is there or missing, the user's functions and guards, linear relations among counters and
// counts, and whether a quorum can still form.
//
// This is Cubicle's BRAB, with DuoAI's ordered space of formulas in place of subsets of one case. It is not trusted.
package infer

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/prove"
	"reprove/rewrite/term"
)

// A Task is a claim to find lemmas for.
type Task struct {
	Prover   *prove.Prover
	Explorer *explore.Explorer
	Block    *model.Block
	Claim    *model.Claim
	Lemmas   []*prove.Theorem

	// Brief gives up after the first, small round.
	Brief bool
	// Shorten takes the time to leave out each lemma that the proof can do without.
	Shorten bool

	// Progress, if it is set, is told in a few words how far the search has come.
	Progress func(string)
	// Log, if it is set, is told of each counterexample to induction and each guess.
	Log func(string)
}

// A Result is the claim's theorem if one was found, and the lemmas that were proved.
type Result struct {
	Theorem *prove.Theorem
	// Lemmas are those that the theorem rests on. Without a theorem, they are those that were proved on the way.
	Lemmas []*prove.Theorem

	// Stuck is a step of the claim that those lemmas leave open.
	Stuck *prove.Case
	// Hint is a lemma that would close a step of the claim, and that no sampled state breaks.
	Hint *model.Claim
}

// Prove looks for lemmas until it has a proof, or has tried all that it knows, or the time is up.
//
// An early guess can lead a search far astray. So a hard claim gets a rival search with another taste in lemmas.
func Prove(ctx context.Context, task Task) (result Result, stop error) {
	searching, cancel := context.WithCancel(ctx)
	defer cancel()
	var rivals errgroup.Group
	var rival Result
	startRival := sync.OnceFunc(func() {
		quiet := task
		quiet.Progress, quiet.Log = nil, nil
		rivals.Go(func() error {
			return diag.Recover(func() error {
				forward := func(r *Session) { r.patience = 0 }
				if searchKeeping(searching, quiet, &rival, forward); rival.Theorem == nil {
					_, _ = search(searching, quiet, &rival, forward)
				}
				if rival.Theorem != nil {
					cancel()
				}
				return nil
			})
		})
	})
	last, stop := search(searching, task, &result, func(r *Session) {
		if !task.Brief {
			r.onBusy = startRival
		}
	})
	if result.Theorem != nil {
		cancel()
	} else if !task.Brief && stop == nil {
		startRival()
	}
	if fault := rivals.Wait(); fault != nil {
		panic(fault)
	}
	switch {
	case result.Theorem != nil:
		return result, nil
	case rival.Theorem != nil:
		return rival, nil
	case last != nil && last.goal != nil:
		last.explain(&result)
	}
	return result, stop
}

// search tries each induction that suits the claim, and returns the session of the last.
func search(ctx context.Context, task Task, result *Result, prepare func(*Session)) (last *Session, stop error) {
	over := func(explorer *explore.Explorer, history *term.Term) {
		for in := range task.Prover.Inductions(ctx, task.Claim, history, task.Lemmas) {
			r := NewSession(ctx, task, explorer, in, history)
			if r == nil {
				continue
			}
			prepare(r)
			last = r
			goal, effort := in.Add(task.Claim), len(rounds)
			if task.Brief {
				effort = 1
			}
			if goal != nil && r.Prove(goal, effort) {
				if task.Brief {
					result.Hint = r.hint()
				}
				r.conclude(result)
				r.shorten(result)
			}
			if result.Theorem != nil || in.IsComplete(in.Typing) {
				return
			}
		}
	}
	stop = prove.Attempt(ctx, func() {
		if task.Claim.Kind != model.Equation {
			over(task.Explorer, nil)
			return
		}
		for _, v := range task.Claim.Vars() {
			if _, ok := task.Prover.Histories(v.Sort()); !ok || result.Theorem != nil {
				continue
			}
			if histories := task.Explorer.Histories(ctx, v.Sort()); histories != nil {
				over(histories, v)
			}
		}
	})
	return last, stop
}

// Shapes proves what it can of the facts that users take for granted: that keys are unique, and that each attribute
// occurs once. The task's claim only lends its vocabulary.
func Shapes(ctx context.Context, task Task) (theorems []*prove.Theorem) {
	_ = prove.Attempt(ctx, func() { // what is stopped has proved nothing
		for in := range task.Prover.Inductions(ctx, task.Claim, nil, task.Lemmas) {
			if r := NewSession(ctx, task, task.Explorer, in, nil); r != nil && theorems == nil {
				theorems = r.proveShapes()
			}
		}
	})
	return theorems
}

// Typing looks for the lemmas that keep stuck calls out of the states, where no induction shows that without them.
// One such lemma is that a queue is not empty where a rule takes its top. The task's claim only lends its vocabulary.
func Typing(ctx context.Context, task Task) (theorems []*prove.Theorem) {
	const effort = 2
	_ = prove.Attempt(ctx, func() { // what is stopped has proved nothing
		for in := range task.Prover.Inductions(ctx, task.Claim, nil, task.Lemmas) {
			if in.IsComplete(in.Typing) {
				return
			}
			if r := NewSession(ctx, task, task.Explorer, in, nil); r != nil && r.Prove(in.Typing, effort) {
				var result Result
				r.conclude(&result)
				theorems = result.Lemmas
			}
			return // a wider type allows stuck calls
		}
	})
	return theorems
}

func (r *Session) proveShapes() (theorems []*prove.Theorem) {
	r.grow(rounds[0].states)
	r.proposeBorneOut(r.shapes(false), r.shapes(true), r.keys(r.states))
	for _, c := range r.in.Conjectures() {
		if l := r.byGuess[c]; l.standing == candidate && r.Prove(c, 1) {
			theorems = append(theorems, r.in.Conclude(c)[c])
		}
	}
	r.entitle(theorems)
	return theorems
}
