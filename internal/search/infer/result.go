package infer

import (
	"context"
	"slices"
	"time"

	"reprove/internal/read/model"
	"reprove/internal/search/prove"
)

// conclude makes theorems of the goal and of the lemmas that it needs.
func (r *Session) conclude(result *Result) {
	theorems := r.in.Conclude(r.goal)
	result.Theorem, result.Lemmas = theorems[r.goal], nil
	for _, l := range r.needed() {
		result.Lemmas = append(result.Lemmas, theorems[l.Conjecture])
	}
	r.entitle(result.Lemmas)
}

// The steps that may go into leaving lemmas out: always, and where the task asks for it.
const (
	stepsToShorten      = 400_000
	stepsToShortenFully = 40_000_000
)

// shorten leaves out the lemmas without which the others still make a proof, the costliest first.
func (r *Session) shorten(result *Result) {
	limit := r.in.Spent() + stepsToShorten
	if r.Shorten {
		limit += stepsToShortenFully
	}
	needed := r.needed()
	slices.SortStableFunc(needed, func(a, b *lemma) int { return b.cube.cost - a.cube.cost })
	r.in.MaxCost = prove.MaxCost
	for _, l := range needed {
		kept := r.needed()
		if r.in.Spent() > limit || !slices.Contains(kept, l) {
			continue
		}
		r.in.Steps = min(r.round.steps, limit-r.in.Spent())
		for _, other := range r.lemmas {
			other.Withdrawn = other == l || !slices.Contains(kept, other)
		}
		l.Withdrawn = r.closeAsItIs()
	}
	if len(r.needed()) < len(needed) {
		r.conclude(result)
	}
}

// closeAsItIs reports whether the goal follows with no new lemma.
func (r *Session) closeAsItIs() bool {
	for c, rule := r.next(); c != nil; c, rule = r.next() {
		if r.in.Show(c, rule, nil) != nil {
			return false
		}
	}
	return true
}

// timeToExplain bounds the work that follows a search whose own time may be up.
const timeToExplain = 400 * time.Millisecond

// maxReported bounds the lemmas that a search which has failed hands on.
const maxReported = 12

// explain reports the simplest lemmas that were proved, and a step of the goal that they leave open.
func (r *Session) explain(result *Result) {
	result.Hint = r.hint()
	if r.Brief || !r.in.IsComplete(r.in.Typing) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), timeToExplain)
	defer cancel()
	r.in.SetContext(ctx)
	_ = prove.Attempt(ctx, func() { // what is stopped has less to report
		proved := r.proved()
		if slices.ContainsFunc(r.in.Closure(), r.isOpen) {
			return // even the type of the states rests on what is not proved
		}
		var roots []*prove.Conjecture
		for _, l := range proved[:min(len(proved), maxReported)] {
			roots = append(roots, l.Conjecture)
		}
		theorems := r.in.Conclude(roots...)
		for _, l := range r.lemmas {
			l.Withdrawn = theorems[l.Conjecture] == nil
			if !l.Withdrawn {
				result.Lemmas = append(result.Lemmas, theorems[l.Conjecture])
			}
		}
		r.entitle(result.Lemmas)
		r.in.Steps, r.in.MaxCost = rounds[0].steps, quickCost
		if failure := r.in.Complete(r.goal); failure != nil && failure.Model != nil {
			result.Stuck = &prove.Case{Claim: r.goal.Claim, Place: r.in.Place(failure.Rule), Situation: r.in.Situation(failure)}
		}
	})
}

// proved returns the lemmas whose proofs are complete and do not suppose the goal, the cheapest first.
func (r *Session) proved() (proved []*lemma) {
	for _, l := range r.lemmas {
		l.Withdrawn = l.standing == refuted
	}
	for _, l := range r.lemmas {
		if !l.Withdrawn && !slices.ContainsFunc(r.in.Closure(l.Conjecture), r.isOpen) {
			proved = append(proved, l)
		}
	}
	slices.SortStableFunc(proved, func(a, b *lemma) int { return a.cube.cost - b.cube.cost })
	return proved
}

func (r *Session) isOpen(c *prove.Conjecture) bool { return c == r.goal || !r.in.IsComplete(c) }

// hint returns the chief lemma of the first step of the goal that needs one which is not proved, or nil.
func (r *Session) hint() *model.Claim {
	var proved []*lemma
	if !r.Brief {
		proved = r.proved()
	}
	for rule := range r.in.Rules() {
		step := r.goal.Shown(rule)
		var chief *lemma
		for i := 0; step != nil && i < len(step.Needs); i++ {
			l := r.byGuess[step.Needs[i]]
			if l != nil && l.cube.cost > 0 && !slices.Contains(proved, l) && (chief == nil || chief.isGiven || !l.isGiven && l.cube.cost > chief.cube.cost) {
				chief = l
			}
		}
		if chief != nil {
			r.entitle([]*prove.Theorem{{Claim: chief.Claim}})
			return chief.Claim
		}
	}
	return nil
}
