package outline

import (
	"fmt"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
	"reprove/internal/search/tactic"
	"reprove/rewrite/term"
)

// casesTold is how many cases of one goal are put in words. The rest are counted.
const casesTold = 40

// A teller puts one goal of a conjecture in words.
type teller struct {
	*Book
	conjecture *kernel.Conjecture
	part       *Part
	budget     int
}

// tell returns the ways in which a goal might have a counterexample, each with its argument.
func (t *teller) tell(goal *kernel.Goal, names term.Subst, refutation *kernel.Refutation, open *tactic.OpenGoal) (cases []*Case) {
	if refutation == nil {
		t.part.Closing = Open
		return []*Case{{Before: open.Before, After: open.After, Facts: open.Facts, Open: true}}
	}
	if refutation.Step().Rule == kernel.Evident {
		return nil
	}
	seen := map[uint64]bool{}
	for _, placed := range grow(goal, refutation).placements() {
		if seen[shape(placed.goal)] {
			continue
		}
		seen[shape(placed.goal)] = true
		t.weigh(placed)
		w := t.wording()
		w.NameAfter(placed.goal, names)
		c := &Case{}
		if states := placed.goal.States(); goal.Rule != nil && len(states) > 1 {
			c.Before, c.After = w.Term(states[0]), w.Term(states[1])
		} else if len(states) > 0 {
			c.After = w.Term(states[0])
		}
		c.Facts = news(w, nil, placed.goal)
		cases = append(cases, t.argue(c, placed, w))
	}
	return cases
}

// weigh notes in the part what a tree appeals to.
func (t *teller) weigh(at *tree) {
	step, closing := at.step, Impossible
	switch {
	case step.Hypothesis == t.conjecture:
		closing = ByHypothesis
	case step.Hypothesis != nil || step.Lemma != nil && step.Lemma.Claim() != nil:
		closing, t.part.Uses = ByLemma, appendNew(t.part.Uses, t.nameOf(step))
	case step.Lemma != nil:
		closing = ByReasoning
		if !isAxiom(step.Lemma) {
			t.part.Uses = appendNew(t.part.Uses, t.nameOf(step))
		}
	case step.Rule == kernel.Solver:
		closing = BySolver
	case step.Rule != kernel.Pair && len(at.cases) == 0:
		closing = ByReasoning
	}
	if step.Lemma != nil && (step.Lemma.Claim() == nil || step.Lemma.Claim().IsInferred()) {
		t.pending = append(t.pending, step.Lemma)
	}
	t.part.Closing = max(t.part.Closing, closing)
	for _, c := range at.cases {
		t.weigh(c)
	}
}

// argue gives a case the sentences for each step up to the first that splits it or closes it.
func (t *teller) argue(c *Case, at *tree, w *tactic.Wording) *Case {
	if t.budget--; t.budget < 0 && at.size > 1 {
		c.Argument = append(c.Argument, say(fmt.Sprintf("It takes %d more steps, which are not shown.", at.size)))
		return c
	}
	for ; len(at.cases) == 1; at = at.cases[0] {
		c.Argument = append(c.Argument, t.deduction(at, w)...)
	}
	if len(at.cases) == 0 {
		c.Argument = append(c.Argument, t.ending(at, w))
		return c
	}
	c.Argument = append(c.Argument, t.splitting(at, w))
	for _, below := range at.cases {
		own := w.Fork()
		c.Cases = append(c.Cases, t.argue(&Case{Given: say(listed(news(own, at.goal, below.goal), " and "))}, below, own))
	}
	return c
}

// news returns what a goal knows and an earlier one, if there is one, did not.
func news(w *tactic.Wording, earlier, goal *kernel.Goal) (learnt []string) {
	var known []*logic.Formula
	if earlier != nil {
		for _, v := range freeVariables(earlier) {
			if value := goal.Resolve(v); !term.Equal(value, v) {
				learnt = append(learnt, show(w, v)+" = "+show(w, value))
			}
		}
		for _, fact := range earlier.Facts() {
			known = append(known, fact, fact.Map(goal.Resolve))
		}
	}
	for _, fact := range goal.Facts() {
		if !fact.Is(logic.FormNormal) && !slices.ContainsFunc(known, fact.Same) {
			learnt = append(learnt, w.Formula(fact))
		}
	}
	return learnt
}

func freeVariables(g *kernel.Goal) (vars []*term.Term) {
	for _, state := range g.States() {
		vars = state.AppendVars(vars)
	}
	for _, t := range logic.And(g.Facts()...).Terms() {
		vars = t.AppendVars(vars)
	}
	return slices.DeleteFunc(vars, logic.IsBound)
}

// shape is the same for goals that differ only in the names of their variables.
func shape(g *kernel.Goal) uint64 {
	var numbered term.Subst
	for i, v := range freeVariables(g) {
		numbered = numbered.Bind(v, logic.NewVar(logic.ClassOf(v), i, "", v.Sort()))
	}
	whole := g.Facts()
	for _, state := range g.States() {
		whole = append(whole, logic.Normal(state))
	}
	return logic.And(whole...).Map(numbered.Apply).Hash()
}

func show(w *tactic.Wording, t *term.Term) string { return term.Printer{Bare: true}.Term(w.Term(t)) }
