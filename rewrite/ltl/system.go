package ltl

import (
	"context"
	"slices"

	"reprove/rewrite/reduce"
	"reprove/rewrite/search"
	"reprove/rewrite/term"
)

// A system is the states that a check has met. It steps each at most once, and asks each at most
// once about an atom.
type system struct {
	ctx       context.Context
	stepper   *search.Stepper
	maxStates int
	satisfies *term.Symbol

	states     search.States
	spans      []span     // by state
	successors []int32    // of all states
	answers    [][]answer // by atom and state

	latest     int // the state whose term is at hand
	latestTerm *term.Term
	rules      [64]*term.Statement // a sample of those that found states
}

// A span is a state's part of system.successors. It is empty until the state is stepped.
type span struct{ start, end uint32 }

type answer uint8

const (
	unasked answer = iota
	yes
	no
)

func newSystem(ctx context.Context, stepper *search.Stepper, maxStates int, satisfies *term.Symbol) *system {
	return &system{ctx: ctx, stepper: stepper, maxStates: maxStates, satisfies: satisfies}
}

func (s *system) add(t *term.Term) int {
	id, fresh := s.states.Add(t)
	if fresh {
		s.spans = append(s.spans, span{})
	}
	return id
}

func (s *system) term(state int) *term.Term {
	if s.latestTerm == nil || s.latest != state {
		s.latest, s.latestTerm = state, s.states.State(state)
	}
	return s.latestTerm
}

// next returns the states one step from a state. One with no step repeats for ever.
func (s *system) next(state int) ([]int32, error) {
	if own := s.spans[state]; own.end > 0 {
		return s.successors[own.start:own.end], nil
	}
	start := len(s.successors)
	err := s.stepper.Successors(s.ctx, s.term(state), func(step search.Step) bool {
		id := s.add(step.State)
		s.successors, s.rules[id%len(s.rules)] = append(s.successors, int32(id)), step.Rule
		return true
	})
	if err != nil {
		return nil, err
	}
	if len(s.spans) > s.maxStates {
		return nil, &reduce.LimitError{Unit: "states", Limit: s.maxStates, AtWork: reduce.MostUsed(s.rules[:])}
	}
	if len(s.successors) == start {
		s.successors = append(s.successors, int32(state))
	}
	// Old states come first, since they may close a loop where new ones lead on for ever.
	slices.Sort(s.successors[start:])
	s.successors = s.successors[:start+len(slices.Compact(s.successors[start:]))]
	s.spans[state] = span{uint32(start), uint32(len(s.successors))}
	return s.successors[start:], nil
}

// holds reports whether `state |= proposition` reduces to true. The proposition is that atom.
func (s *system) holds(state, atom int, proposition *term.Term) (bool, error) {
	if missing := state + 1 - len(s.answers[atom]); missing > 0 {
		s.answers[atom] = append(s.answers[atom], make([]answer, missing)...)
	}
	if s.answers[atom][state] == unasked {
		value, err := s.stepper.Reducer().Apply(s.ctx, s.satisfies, s.term(state), proposition)
		if err != nil {
			return false, err
		}
		s.answers[atom][state] = no
		if value.Is(term.True) {
			s.answers[atom][state] = yes
		}
	}
	return s.answers[atom][state] == yes, nil
}

// transition returns a state with the label of a rule that leads from it to another.
func (s *system) transition(from, to int, hooks map[string]*term.Symbol) (*term.Term, error) {
	state, label := s.term(from), term.App(hooks["deadlock"])
	err := s.stepper.Successors(s.ctx, state, func(step search.Step) bool {
		if id, _ := s.states.Find(step.State); id != to {
			return true
		}
		label = term.App(hooks["unlabeled"])
		if step.Rule.Label != "" {
			label = s.satisfies.Signature.Qid(step.Rule.Label)
		}
		return false
	})
	return term.App(hooks["{_,_}"], state, label), err
}
