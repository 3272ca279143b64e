// Package ground decides what holds of concrete states and runs, by evaluation alone.
//
// It is trusted: a trace counts only once it has been replayed here. It searches for nothing, so
// every value that no match determines comes from the caller, and is checked.
package ground

import (
	"context"
	"slices"

	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A World evaluates the states of one system, for one goroutine.
type World struct {
	*model.System
	Reducer *reduce.Reducer

	standIns map[*term.Sort]bool
	few      map[*term.Sort][]*term.Term
	queries  map[*model.Claim]*reduce.Query
	steppers map[*term.Statement]*reduce.Stepper
	chosen   term.Subst // what the steppers give to unbound variables
}

// New returns the World of a system.
func New(sys *model.System) *World {
	return &World{System: sys, Reducer: reduce.New(sys.Module), few: map[*term.Sort][]*term.Term{},
		queries: map[*model.Claim]*reduce.Query{}, steppers: map[*term.Statement]*reduce.Stepper{}}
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

// Further returns the variables of a claim that no match binds.
func Further(c *model.Claim) []*term.Term { return Unbound(c.Pattern, slices.Concat(c.Given, c.Then)) }

// Shows reports whether a state is evidence about a claim: a match that a Reachable claim asks for,
// or one that breaks a Safety claim. An Equation takes no state. The witness binds Further(c).
func (w *World) Shows(ctx context.Context, c *model.Claim, state *term.Term, witness term.Subst) (bool, error) {
	shown := false
	var inner error
	try := func(match term.Subst) bool {
		shown, inner = w.Breaks(ctx, c, slices.Concat(match, witness))
		return !shown && inner == nil
	}
	if c.Pattern == nil {
		try(nil)
	} else if err := w.Matches(ctx, c, state, try); err != nil {
		return false, err
	}
	return shown, inner
}

// Matches yields each match of a claim's pattern on a state.
func (w *World) Matches(ctx context.Context, c *model.Claim, state *term.Term, yield func(term.Subst) bool) error {
	if state.Kind() != c.Pattern.Kind() {
		return nil
	}
	if w.queries[c] == nil {
		w.queries[c] = w.Reducer.NewQuery(c.Pattern, nil)
	}
	return w.queries[c].Each(ctx, state, yield)
}

// Breaks is Shows for one match of the pattern, which s holds together with the witness.
func (w *World) Breaks(ctx context.Context, c *model.Claim, s term.Subst) (bool, error) {
	broken := false
	var inner error
	err := w.Reducer.Solve(ctx, c.Given, s, func(s term.Subst) bool {
		if broken = true; !c.Never && c.Kind != model.Reachable {
			inner = w.Reducer.Solve(ctx, c.Then, s, func(term.Subst) bool {
				broken = false
				return false
			})
			broken = broken && inner == nil
		}
		return !broken && inner == nil
	})
	if err != nil {
		return false, err
	}
	return broken && !w.asksForReach(c), inner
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
	for _, f := range slices.Concat(logic.Calls(w.Module, logic.ClaimTerms(c)...)...) {
		for _, eq := range w.Module.EquationsOf(f) {
			cond = append(append(cond, eq.Cond...), term.Fragment{Left: eq.Left, Right: eq.Right})
		}
	}
	return slices.ContainsFunc(cond, func(f term.Fragment) bool {
		return within(f.Sort) || f.Left.Any(asks) || f.Right != nil && f.Right.Any(asks)
	})
}
