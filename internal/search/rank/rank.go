// Package rank proves liveness claims for systems of every size.
//
// It supposes a fair run that waits for ever, and rules out its steps a few at a time: by a number that never rises
// and so at last stops falling, or by a fair rule that would be put off for ever. Each such stage is found on a sample
// of the runs, among the counts, sums, distances and places that the states suggest. What the stages take for granted
// of all reachable states is then proved, with the lemmas that package infer finds. Where that fails, the stage that
// is to blame is refused, and the search goes on without it.
//
// The order of the stages is that of a lexicographic ranking (Alias, Darte, Feautrier and Gonnord, 2010), and the
// phases are those of Manna and Pnueli's rule WELL. Nothing here is trusted.
package rank

import (
	"context"
	"fmt"
	"slices"

	"reprove/checker"
	"reprove/internal/read/model"
	"reprove/internal/search/infer"
	"reprove/internal/search/prove"
	rewriting "reprove/rewrite/term"
)

// A Task is a liveness claim to prove.
type Task struct {
	infer.Task
	Earlier []*prove.Theorem // liveness claims that may serve as lemmas

	// Where the user gives a ranking, these are as in a model.Group.
	Ranking     []*rewriting.Term
	RankedState *rewriting.Term
	Helpful     []string
}

// A Result is a theorem with its account, or else how far the search came.
type Result struct {
	Theorem *prove.Theorem
	Account *Account // without a theorem: an argument that the sample bears out, but that could not be proved

	Obstacle *Obstacle // to that argument, or else to any
}

// A prover tries arguments for one claim. The invariants and goals that it has proved serve all of them.
type prover struct {
	Task
	*Result
	space     *space
	induction *prove.Induction
	session   *infer.Session
	demands   map[checker.Obligation]*prove.Conjecture
	failures  map[checker.Obligation]int // the greatest effort that was not enough
}

// Prove looks for an argument until it has a proof, or has tried all that it knows, or the time is up.
func Prove(ctx context.Context, task Task) (result Result, stop error) {
	stop = prove.Attempt(ctx, func() {
		for in := range task.Prover.Inductions(ctx, task.Claim, nil, task.Lemmas) {
			session := infer.NewSession(ctx, task.Task, task.Explorer, in, nil)
			if session == nil {
				continue
			}
			p := &prover{
				Task: task, Result: &result, space: newSpace(ctx, task, in.Spend), induction: in, session: session,
				demands: map[checker.Obligation]*prove.Conjecture{}, failures: map[checker.Obligation]int{},
			}
			if p.run(); result.Theorem != nil || result.Account == nil || in.IsComplete(in.Typing) {
				return
			}
		}
	})
	return result, stop
}

// A round is the size of a sample, and how hard the arguments that it bears out are tried.
type round struct {
	states, nodes int
	arguments     int
}

var rounds = []round{{300, 400, 2}, {1200, 1500, 4}, {3000, 4000, 4}, {6000, 8000, 3}}

func (p *prover) run() {
	for i, round := range rounds {
		sample, found := p.space.sample(round.states), false
		choices := p.frozenChoices()
		searches := make([]*search, len(choices))
		for left, effort := round.arguments, 0; effort < len(efforts) && left > 0; effort++ {
			for j, frozen := range choices {
				if searches[j] == nil {
					searches[j] = newSearch(p.Task, newGraph(p.space, p.Claim, frozen, sample, round.nodes), frozen, p.livenessLemmas())
				}
				for ; left > 0; left-- {
					a := searches[j].find(effort)
					if a == nil {
						break
					}
					if p.try(a, i+1, !found) {
						left = 0
					}
					if found = true; p.Theorem != nil {
						return
					}
				}
			}
		}
		if !found {
			p.Account, p.Obstacle = nil, searches[0].obstacle(p.Helpful)
			return // a larger sample bears out no more
		}
	}
}
func (p *prover) try(a *argument, effort int, isFirst bool) (isLast bool) {
	if isFirst {
		p.Account, p.Obstacle = a.account(), nil
	}
	p.tell("tries", *a.account())
	failed := p.prove(a, effort)
	if failed == nil {
		return true
	}
	if isFirst {
		p.Obstacle = p.obstacleTo(failed)
	}
	p.tell("refuses", failed.blame, failed.fault)
	for _, name := range failed.blame {
		a.refused[name] = true
	}
	return failed.blame == nil
}

// prove returns the goal of an argument that fails, or nil once it has the theorem.
func (p *prover) prove(a *argument, effort int) *goal {
	// A rule that the sample shows to have stopped is proved to, which saves its goals in all later stages.
	shortcuts := slices.Repeat([]bool{true}, len(a.Rules))
	for {
		proof := p.newProof(a, shortcuts)
		failed := proof.attempt(effort)
		if failed == nil {
			*p.Result = Result{Theorem: p.induction.Live(proof.Starvation), Account: a.account()}
		}
		if failed == nil || !failed.isShortcut {
			return failed
		}
		p.tell("does without", failed.Step)
		shortcuts[failed.Step.Head().Into] = false
	}
}

// frozenChoices returns no variables, and then those that the left side binds inside an element of a collection.
// With those, an argument can follow one process, or compare with the ticket that it had.
func (p *prover) frozenChoices() [][]*rewriting.Term {
	var frozen []*rewriting.Term
	var visit func(t *rewriting.Term, isInside bool)
	visit = func(t *rewriting.Term, isInside bool) {
		isKnown := rewriting.Index(slices.Concat(p.Claim.For, frozen), t) >= 0
		if t.IsVar() && isInside && !isKnown && p.space.joinOf(t.Sort()) == nil && !t.IsAdded() && !t.Sort().IsKind() {
			frozen = append(frozen, t)
		}
		for _, arg := range t.Operands() {
			visit(arg, isInside || t.Symbol().Assoc)
		}
	}
	if p.Claim.Pattern != nil && p.Ranking == nil {
		visit(p.Claim.Pattern, false)
	}
	if frozen == nil {
		return [][]*rewriting.Term{nil}
	}
	return [][]*rewriting.Term{nil, frozen}
}

// livenessLemmas returns the earlier claims that need no more fairness than the claim has.
func (p *prover) livenessLemmas() []*prove.Theorem {
	isLacking := func(fair model.Fairness) bool { return !slices.ContainsFunc(p.Claim.Fairness, fair.Equal) }
	return slices.DeleteFunc(slices.Clone(p.Earlier), func(t *prove.Theorem) bool {
		return slices.ContainsFunc(t.Claim.Fairness, isLacking)
	})
}

func (p *prover) tell(what ...any) {
	if p.Progress != nil {
		p.Progress(fmt.Sprintln(what...))
	}
}
