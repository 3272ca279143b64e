// Package ground decides what holds of concrete states and runs, by evaluation alone.
//
// It is trusted: a trace counts only once it has been replayed here. A quantifier is decided by a witness, or
// where a sort or a guard lists all the values that could be one. Otherwise the answer is Unknown.
package ground

import (
	"context"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A World evaluates the states of one system, for one goroutine.
type World struct {
	*model.System
	Reducer *reduce.Reducer

	// Guess, if set, offers more values for a variable whose value would be part of a witness.
	Guess func(v *term.Term) []*term.Term
	// Literal, if set before first use, takes a sort with no ground term for empty, unless it is a parameter's.
	Literal bool
	// Extra, likewise, are operators to take for constructors.
	Extra []*term.Symbol

	constants           []*term.Term // a variable for each of Constants
	helpersUseConstants bool
	valuations          []valuation

	standIns map[*term.Sort]bool
	integers map[*term.Sort]bool
	few      map[*term.Sort][]*term.Term
	queries  map[any]*Query // by claim, init or rule
	steppers map[*term.Statement]*reduce.Stepper
	chosen   term.Subst // what the steppers give to unbound variables
}

// New returns the World of a system.
func New(sys *model.System) *World { return newWorld(sys, reduce.New(sys.Module)) }

func newWorld(sys *model.System, reducer *reduce.Reducer) *World {
	w := &World{System: sys, Reducer: reducer, integers: map[*term.Sort]bool{}, few: map[*term.Sort][]*term.Term{},
		queries: map[any]*Query{}, steppers: map[*term.Statement]*reduce.Stepper{}}
	w.liftConstants()
	return w
}

// Fork returns a World like w for another goroutine, without its Guess.
func (w *World) Fork() *World { return w.Over(w.System) }

// Over is Fork for another system of the same module.
func (w *World) Over(sys *model.System) *World {
	fork := newWorld(sys, w.Reducer.Fork())
	fork.Literal, fork.Extra = w.Literal, w.Extra
	return fork
}

// Unbound returns the variables of cond, and then of rest, that get no value from matching
// pattern, which may be nil, nor from cond's own matching fragments.
func Unbound(pattern *term.Term, cond term.Condition, rest ...*term.Term) []*term.Term {
	var known []*term.Term
	if pattern != nil {
		known = pattern.AppendVars(nil)
	}
	return append(slices.Clip(cond), term.Fragment{Form: term.Named, Terms: rest}).Free(known)
}

func (w *World) query(key any, compile func() *Query) *Query {
	if w.queries[key] == nil {
		w.queries[key] = compile()
	}
	return w.queries[key]
}

// InitQuery asks for the instances of init number i.
func (w *World) InitQuery(i int) *Query {
	init := &w.Inits[i]
	return w.query(init, func() *Query { return w.NewQuery(nil, init.Cond, nil, init.Term) })
}

// Guard asks for the values of a rule's unbound variables that meet its condition, given a match of its left side.
func (w *World) Guard(rule *term.Statement) *Query {
	return w.query(rule, func() *Query { return w.NewQuery(nil, rule.Cond, rule.Left.AppendVars(nil), rule.Right) })
}

// Evidence asks for what a state would show of a claim: a match that breaks a Safety claim, or one of the
// pattern and the condition of any other. For an Equation it asks for values that break it, and takes no state.
func (w *World) Evidence(c *model.Claim) *Query {
	return w.query(c, func() *Query {
		cond := c.Given
		if !c.Never && (c.Kind == model.Safety || c.Kind == model.Equation) {
			cond = append(slices.Clip(cond), term.Fragment{Form: term.Negation, Parts: []term.Condition{c.Then}})
		}
		q := w.NewQuery(c.Pattern, cond, c.For)
		q.undecidable = w.asksForReach(c)
		return q
	})
}

// Shows reports whether a state is Evidence about a claim, with these values of some of its variables.
func (w *World) Shows(ctx context.Context, c *model.Claim, state *term.Term, given term.Subst) (bool, error) {
	truth, _, err := w.Evidence(c).Truth(ctx, state, given)
	return truth == True, err
}

// asksForReach reports whether evaluating a claim may test for the sort Reach. Evaluation cannot
// run the memberships of that sort, so what it finds then is no evidence.
func (w *World) asksForReach(c *model.Claim) bool {
	if w.Reach == nil {
		return false
	}
	within := func(s *term.Sort) bool { return s != nil && s.Leq(w.Reach) }
	asks := func(t *term.Term) bool {
		return t.IsVar() && within(t.Sort()) || t.Is(term.SortTest) && within(t.Symbol().Tested)
	}
	if !slices.ContainsFunc(w.Module.Memberships, func(mb *term.Statement) bool { return within(mb.Sort) }) {
		return false
	}
	cond := slices.Concat(c.Given, c.Then)
	for _, f := range model.Calls(w.Module, c.Terms()...) {
		for _, eq := range w.Module.EquationsOf(f) {
			cond = append(append(cond, eq.Cond...), term.Fragment{Left: eq.Left, Right: eq.Right})
		}
	}
	return cond.Any(func(f term.Fragment) bool { return within(f.Sort) }) ||
		slices.ContainsFunc(cond.AppendTerms(nil), func(t *term.Term) bool { return t.Any(asks) })
}
