package tactic

import (
	"context"
	"errors"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
	"reprove/smt"
)

// A Task is claims to prove together.
type Task struct {
	Claims []*model.Claim
	Lemmas []*kernel.Theorem
	Method model.Method // Auto is plain induction here; package infer finds lemmas
	On     []*term.Term
	Hints  []model.Hint
}

// An Outcome is a claim's theorem, or why there is none.
type Outcome struct {
	Theorem *kernel.Theorem
	Reason  string
	Open    *OpenGoal
}

// Prove returns an outcome for each claim. Where some fail, the rest are tried again without them.
// Claims stay open if ctx ends. The only error is a solver that is missing.
func (p *Prover) Prove(ctx context.Context, solver *smt.Solver, task Task) ([]Outcome, error) {
	outcomes := make([]Outcome, len(task.Claims))
	// Equations go first, since the invariants of a mixed group may need them.
	for _, overRuns := range []bool{false, true} {
		var places []int
		for i, claim := range task.Claims {
			if overRuns == isOverRuns(claim, task) {
				places = append(places, i)
			}
		}
		for _, scheme := range p.schemes(ctx, overRuns) {
			if len(places) == 0 {
				break
			}
			if err := p.proveBy(ctx, solver, scheme, task, places, outcomes); err != nil {
				return nil, err
			}
			places = slices.DeleteFunc(places, func(i int) bool {
				if t := outcomes[i].Theorem; t != nil {
					task.Lemmas = append(slices.Clip(task.Lemmas), t)
				}
				return outcomes[i].Theorem != nil
			})
		}
	}
	for i, claim := range task.Claims {
		if task.Method == model.Auto && claim.Kind == model.Equation && outcomes[i].Theorem == nil {
			if err := p.guessInduction(ctx, solver, claim, task.Lemmas, &outcomes[i]); err != nil {
				return nil, err
			}
		}
	}
	return outcomes, nil
}

func isOverRuns(claim *model.Claim, task Task) bool {
	return claim.Kind == model.Refines || claim.Kind == model.Safety && (task.Method == model.Auto || task.Method == model.Induction)
}

// schemes returns the principles of induction to try, in order.
func (p *Prover) schemes(ctx context.Context, overRuns bool) []kernel.Scheme {
	switch p.prepare(ctx); {
	case !overRuns:
		return []kernel.Scheme{kernel.Structural}
	case p.theory.MayGetStuck():
		return []kernel.Scheme{kernel.ValueRuns, kernel.Runs}
	}
	return []kernel.Scheme{kernel.Runs}
}

// guessInduction tries structural induction on each variable of a recursive sort in turn, and then on all of them.
func (p *Prover) guessInduction(ctx context.Context, solver *smt.Solver, claim *model.Claim, lemmas []*kernel.Theorem, outcome *Outcome) error {
	vars := slices.DeleteFunc(claim.Then.AppendVars(claim.Given.AppendVars(nil)), func(v *term.Term) bool { return !p.recursive()[v.Sort()] })
	choices := slices.Collect(slices.Chunk(vars, 1))
	if len(vars) > 1 {
		choices = append(choices, vars)
	}
	for _, on := range choices {
		tried, err := p.Prove(ctx, solver, Task{Claims: []*model.Claim{claim}, Lemmas: lemmas, Method: model.InductionOn, On: on})
		if err != nil {
			return err
		}
		if tried[0].Theorem != nil {
			*outcome = tried[0]
			break
		}
	}
	return nil
}

func (p *Prover) proveBy(ctx context.Context, solver *smt.Solver, scheme kernel.Scheme, task Task, places []int, outcomes []Outcome) error {
	attempt, err := p.Start(ctx, solver, scheme, task.Lemmas)
	if err != nil {
		for _, i := range places {
			outcomes[i].Reason = err.Error()
		}
		return nil
	}
	attempt.hints = task.Hints
	conjectures := map[*kernel.Conjecture]*Outcome{}
	for _, i := range places {
		c, err := attempt.Add(task.Claims[i], task.On...)
		if err != nil {
			outcomes[i].Reason = err.Error()
		} else {
			conjectures[c] = &outcomes[i]
		}
	}
	for failed := true; failed; {
		failed = false
		for _, c := range attempt.Conjectures() {
			open := attempt.Refute(c)
			if errors.Is(attempt.Err(), smt.ErrMissing) {
				return attempt.Err()
			}
			if open == nil {
				continue
			}
			failed = true
			attempt.Drop(c)
			// A failure under the weaker scheme says less than the one before it.
			if outcome := conjectures[c]; outcome != nil && outcome.Open == nil {
				outcome.Reason, outcome.Open = attempt.reason(open), p.Describe(open)
			} else if outcome == nil && scheme == kernel.ValueRuns && c.Claim() == nil {
				return nil
			}
		}
	}
	for _, c := range attempt.Conjectures() {
		attempt.Trim(c)
	}
	for c, theorem := range attempt.Conclude() {
		if outcome := conjectures[c]; outcome != nil {
			*outcome = Outcome{Theorem: theorem}
		}
	}
	return nil
}
