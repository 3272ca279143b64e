// Package search explores the states that rules reach.
//
// A Graph numbers states in the order that a breadth-first search by one goroutine would find
// them, however many goroutines do the work, so its answers are the same from run to run.
package search

import (
	"context"

	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A Stepper applies rules to states, one step at a time.
type Stepper = reduce.Stepper

// Options say where a Stepper applies rules, and what their unbound variables stand for.
type Options = reduce.StepOptions

// A Step is one application of a rule.
type Step = reduce.Step

// NewStepper returns a Stepper for some rules on r's module.
func NewStepper(r *reduce.Reducer, rules []*term.Statement, options Options) *Stepper {
	return r.NewStepper(rules, options)
}

// An Arrow says which states a search looks at.
type Arrow int

// The arrows of Maude's search command.
const (
	AnySteps  Arrow = iota // =>*
	OneStep                // =>1
	OneOrMore              // =>+
	Final                  // =>!
	Branching              // =>#
)

// A Query asks for the states that Start reaches and that match Pattern under Cond.
type Query struct {
	Start    *term.Term
	Arrow    Arrow
	Pattern  *term.Term
	Cond     term.Condition
	MaxDepth int // negative for none
}

// A Solution is one match of one state.
type Solution struct {
	State int
	Subst term.Subst
}

// Search explores an empty graph from the query's start, and yields solutions, nearest first, until
// yield returns false.
func (g *Graph) Search(ctx context.Context, q Query, yield func(Solution) bool) error {
	r := g.stepper.Reducer()
	start, err := r.Reduce(ctx, q.Start)
	if err != nil {
		return err
	}
	goal, wanted := r.NewQuery(q.Pattern, q.Cond), true
	var failure error
	test := func(id int, state *term.Term) bool {
		failure = goal.Each(ctx, state, func(s term.Subst) bool {
			wanted = yield(Solution{id, s})
			return wanted
		})
		return wanted && failure == nil
	}
	root, _ := g.AddRoot(start)
	visitor, depth := Visitor{State: test}, q.MaxDepth
	switch q.Arrow {
	case AnySteps:
		if !test(root, start) {
			return failure
		}
	case OneStep, OneOrMore:
		if q.Arrow == OneStep {
			depth = 1
		}
		returned := false
		visitor.Arc = func(_, to int, _ *term.Statement) bool {
			if to != root || returned {
				return true
			}
			returned = true
			return test(root, start)
		}
	case Branching:
		if depth >= 0 {
			depth++
		}
		visitor = branches(func(id int) bool { return test(id, g.State(id)) })
	case Final:
		if depth >= 0 {
			depth++ // only its steps can tell whether a state at the bound is final
		}
		visitor = Visitor{Final: func(id int) bool { return test(id, g.State(id)) }}
	}
	if err := g.Explore(ctx, depth, visitor); err != nil {
		return err
	}
	return failure
}

// branches returns a Visitor that hears once of each state with two different successors.
func branches(found func(id int) bool) Visitor {
	current, first, told := -1, 0, false
	return Visitor{Arc: func(from, to int, _ *term.Statement) bool {
		if from != current {
			current, first, told = from, to, false
		}
		if told || to == first {
			return true
		}
		told = true
		return found(from)
	}}
}
