package explore

import (
	"context"
	"fmt"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

const (
	shortDepth  = 12
	spareWork   = 600    // that a short search spends on states beyond shortDepth
	shortenWork = 4_000  // that each later round spends on a shorter trace than one already found
	deepWork    = 60_000 // in each round of a deep search, at least
)

// A Counterexample shows that a claim is false.
type Counterexample struct {
	Trace   model.Trace // nil for an Equation
	Witness term.Subst  // of the variables that no pattern binds
	Reason  string      // of a Refines claim: what is wrong at the end of the trace
}

// Refute looks for a counterexample to a Safety, Equation or Refines claim, and returns nil if it
// finds none. A trace is a shortest one among the states that the search looks at.
func (e *Explorer) Refute(ctx context.Context, c *model.Claim, effort Effort) (*Counterexample, error) {
	return inInstance(ctx, e, func() *Counterexample {
		found := e.refute(ctx, c, effort)
		for other := e; found == nil && effort != Far && effort != Probe && ctx.Err() == nil && other.nextInstance() != nil; {
			other = other.nextInstance()
			found = other.refute(ctx, c, Short)
		}
		return found
	})
}

func (e *Explorer) refute(ctx context.Context, c *model.Claim, effort Effort) *Counterexample {
	switch c.Kind {
	case model.Equation:
		return e.refuteEquation(ctx, c, effort)
	case model.Refines:
		return e.refuteRefinement(ctx, c, effort)
	case model.Safety:
		if trace := e.find(ctx, effort, e.showing(c, nil)); trace != nil {
			return &Counterexample{Trace: trace, Witness: trace[len(trace)-1].Witness}
		}
	}
	return nil
}

// Reach looks for a trace that proves a Reachable claim, in every instance of its module.
func (e *Explorer) Reach(ctx context.Context, c *model.Claim, effort Effort) (model.Trace, error) {
	return inTurn(ctx, e, func() model.Trace {
		return e.find(ctx, effort, e.showing(c, func(trace model.Trace) bool { return e.InEveryInstance(c, trace) == nil }))
	})
}

// A judge looks at a state, and returns a finished trace if the state is what is sought. It may
// ask for the run that led there.
type judge func(state *term.Term, run func() model.Trace) model.Trace

// showing accepts the runs that show a claim, survive their replay, and pass the test, if any.
func (e *Explorer) showing(c *model.Claim, test func(model.Trace) bool) judge {
	return func(state *term.Term, run func() model.Trace) model.Trace {
		witness, shown := e.shows(c, state)
		if !shown {
			return nil
		}
		trace := run()
		trace[len(trace)-1].Witness = witness
		if test != nil && !test(trace) || e.Confirm(unhurried(), c, trace) != nil {
			return nil
		}
		return trace
	}
}

// shows reports whether a state shows a claim, and with which values of its further variables.
func (e *Explorer) shows(c *model.Claim, state *term.Term) (witness term.Subst, shown bool) {
	further := e.furtherOf(c)
	if len(further) == 0 {
		shown, _ = e.Shows(unhurried(), c, state, nil)
		return nil, shown
	}
	var seen termSet
	hints := slices.DeleteFunc(partsOf(state, nil), func(part *term.Term) bool { return !seen.add(part) })
	// An evaluation that runs away shows nothing.
	_ = e.Matches(unhurried(), c, state, func(match term.Subst) bool {
		witness, shown = e.witness(unhurried(), c, match, hints, 6<<(2*min(len(further), 4)))
		return !shown
	})
	return witness, shown
}

func (e *Explorer) isShown(c *model.Claim, state *term.Term) bool {
	_, shown := e.shows(c, state)
	return shown
}

// furtherOf returns the variables of a claim that no match binds, with their values.
func (e *Explorer) furtherOf(c *model.Claim) []unknown {
	unknowns, ok := e.further[c]
	if !ok {
		unknowns = e.unknowns(ground.Further(c), slices.Concat(c.Given, c.Then), nil)
		for i, u := range unknowns {
			if slices.Contains(e.claims, c) {
				unknowns[i].domain = e.generator(usualWidth).domain(u.v.Sort(), e.flow().variable(c, u.v), nil)
			}
		}
		e.further[c] = unknowns
	}
	return unknowns
}

// witness looks for values of a claim's further variables with which a match shows it.
func (e *Explorer) witness(ctx context.Context, c *model.Claim, match term.Subst, hints []*term.Term, budget int) (term.Subst, bool) {
	unknowns := slices.Clone(e.furtherOf(c))
	var further []*term.Term
	for i, u := range unknowns {
		further, unknowns[i].first = append(further, u.v), slices.Concat(hints, e.pivots(c.Then, u.v, match))
	}
	for s := range e.solve(puzzle{unknowns: unknowns, cond: c.Given, given: match, budget: budget}) {
		broken, err := e.Breaks(ctx, c, slices.Concat(match, only(s, further)))
		if err != nil {
			if budget -= runawayCost; budget < 0 || ctx.Err() != nil {
				break
			}
		} else if broken {
			if values, err := e.Values(ctx, further, s); err == nil {
				return values, true
			}
		}
	}
	return nil, false
}

// partsOf adds the subterms of t to parts.
func partsOf(t *term.Term, parts []*term.Term) []*term.Term {
	for _, arg := range t.Operands() {
		parts = partsOf(arg, parts)
	}
	return append(parts, t)
}

func (e *Explorer) refuteEquation(ctx context.Context, c *model.Claim, effort Effort) *Counterexample {
	budget := 3_000
	if effort == Deep {
		budget = deepWork
	}
	witness, found := e.witness(ctx, c, nil, nil, budget)
	if !found {
		witness, found = e.searchHistories(ctx, c, effort)
	}
	if !found {
		return nil
	}
	return &Counterexample{Witness: witness, Reason: e.sidesOf(ctx, c, witness)}
}

// sidesOf says what the two sides of an equation come to with the values that break it.
func (e *Explorer) sidesOf(ctx context.Context, c *model.Claim, witness term.Subst) string {
	if c.Never {
		return "its condition can be met"
	}
	if len(c.Then) != 1 || c.Then[0].Form != term.Equals {
		return "it is false of these values"
	}
	left, err := e.Reducer.Reduce(ctx, witness.Apply(c.Then[0].Left))
	right, other := e.Reducer.Reduce(ctx, witness.Apply(c.Then[0].Right))
	if err != nil || other != nil {
		return "its sides differ"
	}
	bare := term.Printer{Bare: true, Limit: 200}
	return fmt.Sprintf("its left side is %s and its right side is %s", bare.Term(left), bare.Term(right))
}

// find returns the shortest trace that the judge accepts, or nil.
func (e *Explorer) find(ctx context.Context, effort Effort, accept judge) model.Trace {
	switch {
	case effort == Probe:
		return e.probe(ctx, accept)
	case effort == Far && len(e.largeNumbers()) == 0:
		return nil
	case effort == Far:
		return e.wander(ctx, accept)
	}
	var best model.Trace
	scan := func(r round, s scope) {
		if best != nil {
			s = scope{depth: len(best) - 2, budget: min(s.budget, shortenWork)}
		}
		if s.depth < 0 || ctx.Err() != nil {
			return
		}
		p := e.pool(r)
		for id, state := range p.states(ctx, s) {
			if trace := accept(state, func() model.Trace { return p.trace(id) }); trace != nil {
				best = trace
				return
			}
		}
	}
	for _, r := range rounds(usualSize) {
		// Once there is a trace, more processes may give a shorter one, but other data seldom does.
		if best == nil || r.batch <= 1 {
			scan(r, scope{shortDepth, batchNumber(r.batch).budget, spareWork})
		}
	}
	if best != nil || effort == Short {
		return best
	}
	for _, r := range rounds(largeSize) {
		if best == nil {
			scan(r, anyDepth(max(deepWork>>r.batch, batchNumber(r.batch).budget/2)))
		}
	}
	if best != nil {
		return best
	}
	return e.wander(ctx, accept)
}
