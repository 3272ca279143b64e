package population

import (
	"context"
	"errors"
	"slices"

	"reprove/prover/kernel/petri"
	"reprove/prover/model"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// Replay returns a run of the net as a trace, once the engine has confirmed that it refutes the
// claim: it starts as the claim allows, takes real steps, and ends in a state that breaks the
// claim, inside a bottom component of that many states.
func (m *Model) Replay(ctx context.Context, start petri.Multiset, run []int, component int) (trace model.Trace, err error) {
	defer catch(&err)
	s := *m.space
	s.ctx = ctx
	trace = model.Trace{{State: m.State(start)}}
	steppers := map[*term.Statement]*reduce.Stepper{}
	for _, i := range run {
		rule, before := m.Rules[i], trace[len(trace)-1].State
		if start = m.Transitions[i].Fire(start); slices.Contains(start, len(m.Agents)) {
			return nil, m.Overflow
		}
		if steppers[rule] == nil {
			steppers[rule] = s.stepper(false, rule)
		}
		after := m.State(start)
		if !slices.ContainsFunc(s.steps(steppers[rule], before), func(step reduce.Step) bool { return term.Equal(step.State, after) }) {
			return nil, errors.New("a step of the net is no step of its rule")
		}
		trace = append(trace, model.Step{Rule: rule, State: after})
	}
	first, last := trace[0].State, trace[len(trace)-1].State
	// The conditions of a protocol are formulas from the outset, so there is nothing to compare them with.
	if c := s.claim; c.Protocol == nil && (!first.Sort().Leq(c.Pattern.Sort()) || !s.meets(first, c.Given) || s.meets(last, c.Then)) {
		return nil, errors.New("a run of the net does not break the claim")
	}
	if !s.isRecurrent(last, component) {
		return nil, errors.New("a run of the net does not end in a bottom component")
	}
	return trace, nil
}

func (s *space) meets(state *term.Term, cond term.Condition) (met bool) {
	must(s.reducer.Solve(s.ctx, cond, term.Subst{{Var: s.claim.Pattern, Value: state}}, func(term.Subst) bool {
		met = true
		return false
	}))
	return met
}

// isRecurrent reports whether a state leads to just that many, which all lead back to it.
func (s *space) isRecurrent(state *term.Term, size int) bool {
	var states termSet
	states.add(state)
	stepper, sources := s.stepper(false, s.system.Rules...), map[int][]int{}
	for from := 0; from < len(states.terms) && len(states.terms) <= size; from++ {
		for _, step := range s.steps(stepper, states.terms[from]) {
			to := states.add(step.State)
			sources[to] = append(sources[to], from)
		}
	}
	returning := map[int]bool{0: true}
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		for _, from := range sources[queue[0]] {
			if !returning[from] {
				returning[from], queue = true, append(queue, from)
			}
		}
	}
	return len(states.terms) == size && len(returning) == size
}
