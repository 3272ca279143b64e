package settle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reprove/internal/check/finite"
	"reprove/internal/read/model"
	"reprove/internal/search/budget"
	"reprove/internal/search/explore"
	"reprove/internal/search/prove"
	"reprove/internal/search/rank"
	"reprove/rewrite/term"
)

// settleLiveness proves a liveness claim by a ranking, or refutes it by a fair run. Under `auto` it also proves one
// about finitely many states by visiting them.
func (a *attempt) settleLiveness(ctx context.Context, claim *model.Claim) error {
	if a.group.Assume {
		a.refute(ctx, claim)
		return nil
	}
	if few := a.visitRuns(ctx, claim, fewStates); a.suffices(few) && a.record(claim, few) {
		return nil
	}
	if found, _ := a.explorer.FindLasso(ctx, claim, explore.Quick); a.record(claim, finding{lasso: found}) {
		return nil
	}
	var found rank.Result
	_, stop := a.prover()
	explored, fault := a.race(ctx, claim, func(ctx context.Context) bool {
		ranking, cancel := shareOf(ctx, 0.85)
		defer cancel()
		if stop == nil {
			found, stop = a.rank(ranking, claim)
		}
		return found.Theorem != nil
	})
	switch {
	case fault != nil || a.record(claim, explored):
	case found.Theorem == nil:
		a.results[claim] = a.unranked(found, stop)
	case a.acceptProof(ctx, found.Theorem) && a.results[claim].Status != Refuted:
		a.results[claim].Argument = found.Account
	}
	return fault
}

// rank looks for a ranking. A claim that holds without the assumed lemmas should not come to rest on them.
func (a *attempt) rank(ctx context.Context, claim *model.Claim) (rank.Result, error) {
	if solid := slices.DeleteFunc(slices.Clone(a.lemmas), restsOnTrust); len(solid) < len(a.lemmas) {
		first, cancel := shareOf(ctx, 0.4)
		defer cancel()
		if found, _ := rank.Prove(first, a.rankingTask(claim, solid)); found.Theorem != nil {
			return found, nil
		}
	}
	return rank.Prove(ctx, a.rankingTask(claim, a.lemmas))
}

func (a *attempt) rankingTask(claim *model.Claim, lemmas []*lemma) rank.Task {
	task := rank.Task{Task: a.inferenceTask(claim),
		Ranking: a.group.Ranking, RankedState: a.group.RankedState, Helpful: a.group.Helpful}
	task.Lemmas = proofsOf(lemmas)
	for _, l := range lemmas {
		if l.Claim().Kind.IsLiveness() && l.proof() != nil {
			task.Earlier = append(task.Earlier, l.proof())
		}
	}
	for _, stated := range slices.Concat(task.Lemmas, task.Earlier) {
		task.Lemmas = append(task.Lemmas, stated.Support()...)
	}
	task.Lemmas = distinct(task.Lemmas, func(t *prove.Theorem) *prove.Theorem { return t })
	return task
}

// unranked says why no ranking was found, and shows a step that stands in the way.
func (a *attempt) unranked(found rank.Result, stop error) *result {
	v := Verdict{Status: Open, Argument: found.Account}
	o := found.Obstacle
	switch {
	case stop != nil && !errors.Is(stop, budget.ErrTime):
		v.Reason = stop.Error()
	case found.Account != nil && stop != nil:
		v.Reason = "small instances bear out a ranking, but the time ran out before the invariants behind it were found"
	case found.Account != nil:
		v.Reason = "small instances bear out a ranking, but the invariants behind it were not found"
	case o == nil && stop != nil:
		v.Reason = "the time ran out before a ranking was found"
	case o == nil:
		v.Reason = "no ranking was found, and no fair run that breaks it"
	case a.group.Ranking == nil:
		v.Reason = "no fair run was found that breaks it, but no ranking shows that " + namesOf(o.Rules) +
			" cannot go on for ever"
	case o.Rises:
		v.Reason = "a step of " + namesOf([]*term.Statement{o.Rule}) + " raises the ranking"
	default:
		v.Reason = "a step of " + namesOf([]*term.Statement{o.Rule}) + " does not lower the ranking"
	}
	if o != nil {
		v.Goal = &Goal{Rule: o.Rule, Before: o.Before, After: o.After, Facts: o.Facts}
	}
	return &result{Verdict: v}
}

// exploreRuns looks further for a fair run that breaks a claim, and then visits more states.
func (a *attempt) exploreRuns(ctx context.Context, claim *model.Claim) finding {
	if found, _ := a.explorer.FindLasso(ctx, claim, lassoEffort); found != nil { // out of time, it has found none
		return finding{lasso: found}
	}
	return a.visitRuns(ctx, claim, a.maxStates()/2)
}

// visitRuns settles a claim under `auto`, if the system has at most so many states.
func (a *attempt) visitRuns(ctx context.Context, claim *model.Claim, most int) (f finding) {
	if a.group.Method != model.Auto {
		return f
	}
	runs, _ := finite.AllRuns(ctx, a.System, claim) // nil where the initial states are not finitely many
	for limit := fewStates; runs != nil && runs.Exhaustive() && limit <= max(most, fewStates); limit *= 4 {
		f.lasso, f.proof, _ = runs.Extend(ctx, limit) // an error leaves it unsettled
		if first, last := runs.Ends(); f.settles() || ctx.Err() != nil || a.seemsInfinite(ctx, first, last, limit) {
			break
		}
	}
	return f
}

// lassoEffort covers some thousands of states in each small instance.
const lassoEffort = 8 * explore.Short

func refutedByLasso(claim *model.Claim, l *model.Lasso) *result {
	v := Verdict{Status: Refuted, Trace: l.Trace, Witness: l.Witness, Loop: &Loop{Start: l.Loop, From: l.From}}
	ending := "the run stops in a state with no step"
	if !l.IsDeadlock() {
		ending = goingRound(l.Trace[l.Loop+1:])
	}
	v.Reason = ending
	if claim.Kind == model.LeadsTo {
		v.Reason = fmt.Sprintf("%s in vain from step %d on, since %s", whoWaits(claim, l.Witness), l.From, ending)
	}
	return &result{Verdict: v}
}

func whoWaits(claim *model.Claim, witness term.Subst) string {
	var values []string
	for _, v := range claim.For {
		values = append(values, v.Name()+" = "+term.Printer{Bare: true, Limit: 200}.Term(witness.Lookup(v)))
	}
	if values == nil {
		return "the right side is awaited"
	}
	return strings.Join(values, ", ") + " waits"
}

func goingRound(loop model.Trace) string {
	var rules []*term.Statement
	for _, step := range loop {
		rules = append(rules, step.Rule)
	}
	if rules = distinct(rules, ruleName); len(rules) > 1 {
		return namesOf(rules) + " can go round for ever"
	}
	return namesOf(rules) + " can repeat for ever"
}

func ruleName(rule *term.Statement) string {
	if rule.Label == "" {
		return fmt.Sprintf("the rule at line %d", rule.Pos.Line)
	}
	return rule.Label
}

// namesOf lists some rules, and each label once.
func namesOf(rules []*term.Statement) string {
	var names []string
	for _, rule := range distinct(slices.Clone(rules), ruleName) {
		names = append(names, ruleName(rule))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}
