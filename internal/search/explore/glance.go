package explore

import (
	"context"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/search"
	"reprove/rewrite/term"
)

// glanceWork is what each round spends on signs of life. What it misses only costs a failed proof.
const glanceWork = 1_500

// glance shows look some reachable states, or nil, until it returns false. With each comes a test
// for rules that are known to fire.
func (e *Explorer) glance(ctx context.Context, look func(state *term.Term, fired func(*term.Statement) bool) bool) {
	t := e.tour(ctx)
	for _, state := range t.states {
		if !look(state, t.fired) {
			return
		}
	}
	for _, r := range []round{{1, 0}, {1, 1}, {2, 0}, {2, 1}, {3, 0}, {1, wideBatch}} {
		p := e.pool(r)
		if slices.ContainsFunc(p.roots, func(root model.Step) bool { return bulk(root.State) > glanceWork }) {
			continue // all the steps from so large a state would cost far more than the budget
		}
		fired := func(rule *term.Statement) bool {
			work, fired := p.fired[rule]
			return fired && work <= glanceWork
		}
		for _, state := range p.states(ctx, anyDepth(glanceWork)) {
			if !look(state, fired) {
				return
			}
		}
		if !look(nil, fired) {
			return
		}
	}
}

// A tour goes on only from the first step of each rule. So it reaches the end of a protocol of
// many stages, where a breadth-first search spends its budget on the first few.
type tour struct {
	states []*term.Term
	rules  map[*term.Statement]bool
}

func (t *tour) fired(rule *term.Statement) bool { return t.rules[rule] }

func (e *Explorer) tour(ctx context.Context) *tour {
	if e.toured != nil {
		return e.toured
	}
	t, p := &tour{rules: map[*term.Statement]bool{}}, e.pool(round{1, 0})
	for _, root := range p.roots {
		t.states = append(t.states, root.State)
	}
	stepper := p.chooser.stepper(e.Rules...)
	for i := 0; i < len(t.states) && len(t.rules) < len(e.Rules) && ctx.Err() == nil; i++ {
		work := 0
		// An evaluation that runs away only ends the steps from this state.
		_ = stepper.Successors(unhurried(), t.states[i], func(step search.Step) bool {
			if !t.rules[step.Rule] {
				t.states, t.rules[step.Rule] = append(t.states, step.State), true
			}
			work += 1 + bulk(step.State)/32
			return work < glanceWork
		})
	}
	if ctx.Err() == nil {
		e.toured = t
	}
	return t
}
