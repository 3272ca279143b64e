package soak

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/internal/search/tactic"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A walker follows one concrete counterexample through random steps of the kernel.
type walker struct {
	*trial
	*rand.Rand
	// pin says that a goal's terms are those of the counterexample.
	pin func(*kernel.Goal) *logic.Formula
}

// TestCounterexamplesSurvive checks the kernel's one promise step by step: some case keeps the
// counterexample. A whole proof would hide a lost case behind any other that stays open.
func TestCounterexamplesSurvive(t *testing.T) {
	counts := eachRandomBlock(t, func(r *trial, seed uint64) {
		theory := kernel.New(r.Block, r.System)
		prover := tactic.New(theory)
		w := &walker{trial: r, Rand: rand.New(rand.NewPCG(seed, 1))}
		for _, claim := range r.Claims {
			scheme := map[model.Kind]kernel.Scheme{model.Safety: kernel.Runs, model.Equation: kernel.Structural}[claim.Kind]
			attempt, err := prover.Start(r.ctx, r.solver, scheme, nil)
			if err != nil {
				continue
			}
			switch c, err := attempt.Add(claim); {
			case err != nil:
			case claim.Kind == model.Equation:
				w.followValues(c)
			default:
				w.followStep(c)
			}
		}
	})
	if *specs >= 100 && counts["steps"] < counts["specifications"] {
		t.Errorf("only %d steps were taken", counts["steps"])
	}
}

func (w *walker) followValues(c *kernel.Conjecture) {
	witnesses := w.search.witnesses(w.ctx, c.Claim())
	for range min(len(witnesses), 3) {
		values := witnesses[w.IntN(len(witnesses))]
		g, names := c.Goal(0)
		w.pin = func(g *kernel.Goal) *logic.Formula {
			var each []*logic.Formula
			for _, b := range values {
				each = append(each, logic.Equal(g.Resolve(names.Lookup(b.Var)), b.Value))
			}
			return logic.And(each...)
		}
		w.follow([]*kernel.Goal{g}, fmt.Sprint(c.Claim().Name, " at ", values))
	}
}

// followStep follows a real step into a state that breaks the claim.
func (w *walker) followStep(c *kernel.Conjecture) {
	states := w.search.sample.States
	stepper := w.search.Reducer.NewStepper(w.Rules, reduce.StepOptions{TopOnly: w.Reach != nil,
		Choose: func(_ *term.Statement, v *term.Term, _ term.Subst) []*term.Term { return w.search.values(w.ctx, v) }})
	for range min(len(states), 3) {
		before := states[w.IntN(len(states))]
		var steps []reduce.Step
		err := stepper.Successors(w.ctx, before, func(step reduce.Step) bool {
			steps = append(steps, step)
			return len(steps) < 20
		})
		steps = slices.DeleteFunc(steps, func(step reduce.Step) bool { return !w.search.breaks(w.ctx, c.Claim(), step.State) })
		if err != nil || len(steps) == 0 {
			continue
		}
		step := steps[w.IntN(len(steps))]
		w.pin = func(g *kernel.Goal) *logic.Formula {
			return logic.And(logic.Equal(g.States()[0], before), logic.Equal(g.States()[1], step.State))
		}
		var goals []*kernel.Goal
		for i := range c.Goals() {
			if g, _ := c.Goal(i); g.Rule == step.Rule && g.Evident() == nil {
				goals = append(goals, g)
			}
		}
		w.follow(goals, fmt.Sprint(c.Claim().Name, " from ", before, " to ", step.State))
	}
}

// follow takes steps in all the goals that may still hold the counterexample.
func (w *walker) follow(goals []*kernel.Goal, story string) {
	w.add("counterexamples")
	for range 8 {
		if goals = slices.DeleteFunc(goals, w.excludes); len(goals) == 0 {
			w.wrong("no case keeps the counterexample to %s", story)
			return
		}
		i := w.IntN(len(goals))
		step := w.step(goals[i])
		if inference, err := goals[i].Take(step); err == nil {
			w.add("steps")
			story += fmt.Sprintf("\nthen %s %d %d %v", step.Rule, step.Fact, step.Item, step.Term)
			goals = slices.Replace(goals, i, i+1, inference.Cases()...)
		}
	}
	if !slices.ContainsFunc(goals, func(g *kernel.Goal) bool { return !w.excludes(g) && !w.solves(g) }) {
		w.wrong("the solver loses the counterexample to %s", story)
	}
}

// pinned returns the cases of g in which the pin may hold.
func (w *walker) pinned(g *kernel.Goal) []*kernel.Goal {
	if g.Evident() != nil {
		return nil
	}
	pin := w.pin(g)
	inference, err := g.Take(kernel.Step{Rule: kernel.Cut, Formula: pin})
	if err != nil {
		return []*kernel.Goal{g}
	}
	// The cut has a case for the pin and then one for its opposite, unless they are absurd.
	cases := inference.Cases()
	if len(cases) == 1 && cases[0].Simplifier().Formula(w.pin(cases[0])) == logic.False {
		return nil
	}
	return cases[:min(len(cases), 1)]
}

// excludes reports whether the kernel can show that g does not hold the counterexample.
func (w *walker) excludes(g *kernel.Goal) bool {
	goals := w.pinned(g)
	for budget := 12; budget > 0 && len(goals) > 0; budget-- {
		if inference, err := goals[0].Take(w.step(goals[0])); err == nil {
			goals = slices.Replace(goals, 0, 1, inference.Cases()...)
		}
	}
	return len(goals) == 0
}

// solves reports whether the solver refutes g, which it is asked only now and then.
func (w *walker) solves(g *kernel.Goal) bool {
	if w.IntN(8) > 0 {
		return false
	}
	refutation, _ := g.Solve(w.ctx, w.solver)
	return refutation != nil
}

// step picks one of the splits that the goal's facts and terms allow.
func (w *walker) step(g *kernel.Goal) kernel.Step {
	s := g.Simplifier()
	steps := []kernel.Step{{}}
	visit := func(t *term.Term) bool {
		if s.IsCall(t) {
			steps = append(steps, kernel.Step{Rule: kernel.Unfold, Term: t}, kernel.Step{Rule: kernel.Unfold, Term: t})
		}
		if (t.IsVar() || s.IsCall(t)) && w.IntN(2) == 0 {
			steps = append(steps, kernel.Step{Rule: kernel.Cases, Term: t})
		}
		return false
	}
	for i, fact := range g.Facts() {
		if f, left, right := s.Sides(fact); f != nil {
			pair := kernel.Step{Rule: kernel.Pair, Fact: i, Item: w.IntN(len(left) + len(right))}
			steps = append(steps, pair, pair, pair, pair)
		} else if fact.IsClause() && fact.Vars == nil {
			split := kernel.Step{Rule: kernel.Split, Fact: i, Item: w.IntN(len(fact.Body))}
			steps = append(steps, split, split)
		}
		fact.Any(visit)
	}
	return steps[w.IntN(len(steps))]
}
