package explore

import (
	"context"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// The work that is spent on leaving steps out of a trace, at most on searching its instance again for a
// shorter one, and in each small instance on a breadth-first search for one.
const prunedWork, retryWork, breadthWork = 100_000, 100_000, 3_000

// shorten returns a counterexample that is no longer than the one that a member has found.
func (h *Hunt) shorten(ctx context.Context, m *member, best *Counterexample) *Counterexample {
	p := &pruner{walker: m.search.walker, judge: h.judge(m.search.walker), left: prunedWork}
	best = p.prune(ctx, best)
	// search reports how much work it took to find a shorter one, or all that it was given.
	search := func(in instance, breadthFirst bool, work int) int {
		fresh, found := &member{instance: in, space: m.space}, &finding{}
		fresh.begin = func(ctx context.Context, _ *member) *search {
			s := h.newSearch(m.space.newWalker(ctx, in, m.space.Rules), m.space.Rules, found)
			s.maxDepth, s.breadthFirst = int32(len(best.Trace))-2, breadthFirst
			return s
		}
		if len(best.Trace) > 1 {
			fresh.advance(ctx, work)
		}
		if found.Counterexample == nil || len(found.Trace) >= len(best.Trace) {
			return work
		}
		best = p.prune(ctx, found.Counterexample)
		return fresh.search.work + 1
	}
	for left := min(4*m.search.work, retryWork); left > breadthWork; {
		left -= search(m.instance, false, left)
	}
	for _, in := range instances {
		if in == m.instance || !in.large && in.size <= 4 && (!in.varied || in.size <= 2) {
			search(in, true, breadthWork)
		}
	}
	return best
}

// A pruner leaves out the steps that a counterexample does not need.
type pruner struct {
	*walker
	judge    judge
	left     int
	steppers map[*term.Statement]*reduce.Stepper
}

func (p *pruner) prune(ctx context.Context, best *Counterexample) *Counterexample {
	p.steppers = map[*term.Statement]*reduce.Stepper{}
	steps := p.retrace(ctx, best.Trace)
	try := func(leftOut func(i int) bool) {
		shorter, taken := p.replay(ctx, best.Trace[0], steps, leftOut)
		if shorter != nil && len(shorter.Trace) < len(best.Trace) {
			best, steps = shorter, taken
		}
	}
	for _, rule := range p.Rules {
		if p.left > 0 && slices.ContainsFunc(steps, func(step reduce.Step) bool { return step.Rule == rule }) {
			try(func(i int) bool { return steps[i].Rule == rule })
		}
	}
	for before := 0; before != len(steps); {
		before = len(steps)
		for at := len(steps) - 1; at >= 0 && p.left > 0 && ctx.Err() == nil; at = min(at, len(steps)) - 1 {
			try(func(i int) bool { return i == at })
		}
	}
	return best
}

// retrace returns the steps of a trace with the values of all their variables.
func (p *pruner) retrace(ctx context.Context, trace model.Trace) (steps []reduce.Step) {
	for i, step := range trace[1:] {
		like := reduce.Step{Rule: step.Rule, Subst: step.Subst, State: step.State}
		if found := p.nearest(ctx, trace[i].State, like); found.Rule != nil {
			like = found
		}
		steps = append(steps, like)
	}
	return steps
}

// replay takes the steps that are not left out, each as nearly as it can, up to the first counterexample.
func (p *pruner) replay(
	ctx context.Context, first model.Step, steps []reduce.Step, leftOut func(int) bool,
) (*Counterexample, []reduce.Step) {
	first.Witness = nil
	trace := model.Trace{first}
	var taken []reduce.Step
	for i, like := range steps {
		if leftOut(i) || p.left < 0 {
			continue
		}
		step := p.nearest(ctx, trace[len(trace)-1].State, like)
		if step.Rule == nil {
			continue
		}
		trace, taken = append(trace, stepOf(step)), append(taken, step)
		run := func() model.Trace { return slices.Clone(trace) }
		if found := p.judge(step.State, first, false, run); found != nil {
			return found, taken
		}
	}
	return nil, nil
}

// nearest returns the step from a state by the rule of another, with as many of its values as there can be.
// Its Rule is nil if there is none.
func (p *pruner) nearest(ctx context.Context, state *term.Term, like reduce.Step) (best reduce.Step) {
	if p.steppers[like.Rule] == nil {
		p.steppers[like.Rule] = p.newStepper([]*term.Statement{like.Rule})
	}
	p.enter(ctx, state)
	p.hints = like.Subst
	defer func() { p.hints = nil }()
	most := -1
	p.left--
	// An evaluation that runs away gives no step.
	_ = p.steppers[like.Rule].Each(ctx, state, func(step reduce.Step) bool {
		p.left--
		same := 0
		for _, b := range step.Subst {
			if value := like.Subst.Lookup(b.Var); value != nil && term.Equal(value, b.Value) {
				same++
			}
		}
		exact := term.Equal(step.State, like.State)
		if same > most || exact {
			best, most = step, same
			best.Subst = slices.Clone(step.Subst)
		}
		return !exact
	})
	return best
}
