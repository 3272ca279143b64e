package infer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/search/tactic"
	"reprove/rewrite/term"
	"reprove/smt"
)

// A run is one round of guessing. Every guess is a hypothesis at once, but is proved only when the goal comes to need it.
type run struct {
	Task
	ctx     context.Context
	attempt *tactic.Attempt
	on      []*term.Term // the variable of a structural induction
	goal    *kernel.Conjecture
	guesses map[*kernel.Conjecture]*guess
	barred  map[uint64]bool // guesses that stand or have fallen
	settled map[*kernel.Conjecture]bool
	left    int // guesses
}

func newRun(ctx context.Context, task Task, scheme kernel.Scheme, on ...*term.Term) (*run, error) {
	attempt, err := task.Prover.Start(ctx, task.Solver, scheme, withInferred(task.Lemmas))
	if err != nil {
		return nil, err
	}
	attempt.Hasty = true
	r := &run{Task: task, ctx: ctx, attempt: attempt, on: on, guesses: map[*kernel.Conjecture]*guess{},
		barred: map[uint64]bool{}, settled: map[*kernel.Conjecture]bool{}}
	r.goal, err = attempt.Add(task.Claim, on...)
	return r, err
}

func (r *run) add(g *guess) {
	r.barred[g.key()] = true
	if c, err := r.attempt.Add(g.claim, r.on...); err == nil && r.attempt.IsKnown(c) {
		r.attempt.Drop(c)
	} else if err == nil {
		if r.guesses[c] = g; g.fitted {
			r.attempt.Reserve(c)
		}
	}
	r.left--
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

// A strengthener closes an open case of c with a new guess, or else gives up c. It reports whether the goal still stands.
type strengthener func(c *kernel.Conjecture, leaf *tactic.Leaf) bool

// search goes on until all that the goal needs is settled, or there is no hope of that.
// The only error is a solver that is missing.
func (r *run) search(guesses int, strengthen strengthener) error {
	r.left = guesses
	for hope := true; hope && r.ctx.Err() == nil && r.left > 0; {
		needed := r.needed()
		i := slices.IndexFunc(needed, func(c *kernel.Conjecture) bool { return !r.settled[c] })
		if i < 0 {
			r.shorten()
			break
		}
		if leaf := r.attempt.Refute(needed[i]); leaf != nil {
			hope = strengthen(needed[i], leaf)
		} else {
			r.attempt.Trim(needed[i])
			r.settled[needed[i]] = true
		}
	}
	if err := r.attempt.Err(); errors.Is(err, smt.ErrMissing) {
		return err
	}
	return nil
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
		result.Open = r.Prover.Describe(cmp.Or(leaf.Fuller, leaf))
	}
	return result
}
