package population

import (
	"context"
	"errors"
	"slices"

	"reprove/internal/check/petri"
	"reprove/internal/read/model"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// Trace returns a run of the net in the module's terms, or nil if it leaves the kinds of agent that the net has.
func (m *Model) Trace(state petri.Multiset, run []int) model.Trace {
	trace := model.Trace{{State: m.State(state)}}
	for _, i := range run {
		state = m.Transitions[i].Fire(state)
		if slices.Contains(state, len(m.Agents)) {
			return nil
		}
		trace = append(trace, model.Step{Rule: m.Rules[i], State: m.State(state)})
	}
	return trace
}

// Confirm has the engine check that a trace refutes a stabilizes claim, whatever the form of the
// module: it starts as the claim allows, takes real steps, and ends in a state that breaks the
// claim, inside a bottom component of that many states.
func Confirm(
	ctx context.Context, system *model.System, claim *model.Claim, trace model.Trace, component int,
) (err error) {
	defer catch(&err)
	s, steppers := newSpace(ctx, nil, system, claim), map[*term.Statement]*reduce.Stepper{}
	for i, step := range trace[1:] {
		if steppers[step.Rule] == nil {
			steppers[step.Rule] = s.stepper(false, step.Rule)
		}
		isTaken := func(next reduce.Step) bool { return term.Equal(next.State, step.State) }
		if !slices.ContainsFunc(s.steps(steppers[step.Rule], trace[i].State), isTaken) {
			return errors.New("a step of the run is no step of its rule")
		}
	}
	first, last := trace[0].State, trace[len(trace)-1].State
	// The conditions of a protocol are formulas from the outset, so there is nothing to compare them with.
	if claim.Protocol == nil &&
		(!first.Sort().Leq(claim.Pattern.Sort()) || !s.meets(first, claim.Given) || s.meets(last, claim.Then)) {
		return errors.New("the run does not break the claim")
	}
	if !s.isRecurrent(last, component) {
		return errors.New("the run does not end in a bottom component")
	}
	return nil
}

func (s *space) meets(state *term.Term, cond term.Condition) (met bool) {
	must(s.world.Reducer.Solve(s.ctx, cond, term.Subst{{Var: s.claim.Pattern, Value: state}}, func(term.Subst) bool {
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
				returning[from] = true
				queue = append(queue, from)
			}
		}
	}
	return len(states.terms) == size && len(returning) == size
}
