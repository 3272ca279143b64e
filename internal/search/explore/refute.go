package explore

import (
	"context"
	"fmt"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// An Effort is an amount of work. A unit is about one step of a small system.
type Effort int

// The usual efforts.
const (
	Quick Effort = 10_000    // some hundredths of a second
	Short Effort = 150_000   // some tenths
	Deep  Effort = 5_000_000 // some seconds
)

// A Counterexample shows that a claim is false.
type Counterexample struct {
	Trace   model.Trace // nil for an Equation
	Witness term.Subst  // of the variables that no pattern binds, and of the fixed constants
	Reason  string      // what is wrong, of an Equation or a Refines claim

	World *ground.World // the model in which an Equation fails
}

// A Hunt is the search for a counterexample to one claim, for one goroutine. It goes on from where it stopped.
type Hunt struct {
	// Spare is how many cores it leaves to other work.
	Spare int
	// AsFound saves the time to shorten a trace that nobody is likely to read.
	AsFound bool

	explorer *Explorer
	claim    *model.Claim
	accepts  func(*ground.World, model.Trace) bool // a test beside the replay, or nil
	spaces   []*space

	portfolio *portfolio
	findings  map[*member]*finding
	histories []*Hunt // of an Equation, one for each variable that is a history
	tried     Effort  // on its plain values
}

// A finding is what a search has found, if anything.
type finding struct{ *Counterexample }

// NewHunt prepares the search for a counterexample to a Safety, Equation or Refines claim.
func (e *Explorer) NewHunt(c *model.Claim) *Hunt { return &Hunt{explorer: e, claim: c} }

// Refute runs a new Hunt.
func (e *Explorer) Refute(ctx context.Context, c *model.Claim, effort Effort) (*Counterexample, error) {
	found, _ := e.NewHunt(c).Run(ctx, effort)
	return found, ctx.Err()
}

// Reach looks for a trace that proves a Reachable claim, in every instance of its module.
func (e *Explorer) Reach(ctx context.Context, c *model.Claim, effort Effort) (model.Trace, error) {
	h := &Hunt{explorer: e, claim: c, spaces: []*space{e.plain}}
	h.accepts = func(w *ground.World, trace model.Trace) bool { return w.InEveryInstance(c, trace) == nil }
	if found, _ := h.Run(ctx, effort); found != nil {
		return found.Trace, nil
	}
	return nil, ctx.Err()
}

// Run goes on until it has made that effort in all, or ctx ends. It returns a counterexample, or else nil
// and whether more effort could find one. A trace ends where the claim first fails.
func (h *Hunt) Run(ctx context.Context, effort Effort) (found *Counterexample, more bool) {
	if h.spaces == nil {
		h.spaces = h.explorer.spaces(ctx)
	}
	if h.claim.Kind == model.Equation {
		return h.runOnValues(ctx, effort)
	}
	if h.portfolio == nil {
		h.portfolio, h.findings = newPortfolio(h.spaces, h.begin), map[*member]*finding{}
		for _, m := range h.portfolio.members {
			h.findings[m] = &finding{}
		}
	}
	h.portfolio.spare = h.Spare
	hasFound := func(m *member) bool { return h.findings[m].Counterexample != nil }
	for more = true; more && h.portfolio.work < int(effort) && ctx.Err() == nil; {
		more = h.portfolio.round(ctx, hasFound)
		if i := slices.IndexFunc(h.portfolio.members, hasFound); i >= 0 {
			m := h.portfolio.members[i]
			if h.AsFound {
				return h.findings[m].Counterexample, false
			}
			return h.shorten(ctx, m, h.findings[m].Counterexample), false
		}
	}
	return nil, more
}

func (h *Hunt) begin(ctx context.Context, m *member) *search {
	return h.newSearch(m.space.newWalker(ctx, m.instance, m.space.Rules), m.space.Rules, h.findings[m])
}

// newSearch returns a search that ends at the first counterexample, which it puts into found.
func (h *Hunt) newSearch(w *walker, rules []*term.Statement, found *finding) *search {
	s, judge := newSearch(w, rules, h.claim), h.judge(w)
	s.visit = func(id int32, state *term.Term) bool {
		start := s.starts[s.nodes[id].start]
		isInitial := len(start) == 1 && s.nodes[id].parent < 0
		found.Counterexample = judge(state, start[0], isInitial, func() model.Trace { return s.trace(s.ctx, id) })
		return found.Counterexample == nil
	}
	return s
}

// A judge looks at a state of a run that began with first, and returns a counterexample if the state gives
// one that survives its replay. Only then does it ask for the run.
type judge func(state *term.Term, first model.Step, isInitial bool, run func() model.Trace) *Counterexample

func (h *Hunt) judge(w *walker) judge {
	if h.claim.Kind == model.Refines {
		return w.refinement(h.claim).judge
	}
	return func(state *term.Term, first model.Step, _ bool, run func() model.Trace) *Counterexample {
		w.judged = sight{state: state}
		// An error leaves it unknown.
		truth, witness, _ := w.Evidence(h.claim).Truth(w.ctx, state, w.Fixed(first.Subst))
		if truth != ground.True {
			return nil
		}
		trace := run()
		trace[len(trace)-1].Witness = witness
		if h.accepts != nil && !h.accepts(w.World, trace) || w.Confirm(w.ctx, h.claim, trace) != nil {
			return nil
		}
		for _, b := range w.Fixed(first.Subst) {
			if witness.Lookup(b.Var) == nil {
				witness = witness.Bind(b.Var, b.Value)
			}
		}
		return &Counterexample{Trace: trace, Witness: witness}
	}
}

// Follow looks for a counterexample to a Safety claim that goes on from some runs, by the given rules or with nil
// by any. It is for one who knows where to look, so its variables take many values.
func (e *Explorer) Follow(
	ctx context.Context, c *model.Claim, runs []model.Trace, rules []*term.Statement, effort Effort,
) (*Counterexample, error) {
	spaces := e.spaces(ctx)
	if len(spaces) == 0 || len(runs) == 0 {
		return nil, ctx.Err()
	}
	if rules == nil {
		rules = e.Rules
	}
	w, found := spaces[0].newWalker(ctx, instance{size: 3, varied: true}, rules), &finding{}
	if s := e.NewHunt(c).newSearch(w, rules, found); s.start(ctx, runs...) {
		s.run(ctx, int(effort))
	}
	return found.Counterexample, ctx.Err()
}

// workPerValue is the work that it takes to try one value for a variable of an Equation.
const workPerValue = 50

// runOnValues is Run for an Equation.
func (h *Hunt) runOnValues(ctx context.Context, effort Effort) (found *Counterexample, more bool) {
	c := h.claim
	for _, sp := range h.spaces {
		if found == nil && effort > h.tried {
			found = h.tryValues(ctx, sp, max(int(effort)/workPerValue, 300))
		}
	}
	if h.tried == 0 {
		for _, v := range ground.Unbound(nil, slices.Concat(c.Given, c.Then)) {
			if histories := h.explorer.Histories(ctx, v.Sort()); histories != nil {
				h.histories = append(h.histories, histories.NewHunt(AboutStates(c, v)))
			}
		}
	}
	h.tried = max(h.tried, effort)
	for _, inner := range h.histories {
		if found != nil {
			break
		}
		inner.Spare = h.Spare
		if run, _ := inner.Run(ctx, effort/Effort(len(h.histories))); run != nil {
			witness := slices.Concat(term.Subst{{Var: inner.claim.Pattern, Value: run.Trace[len(run.Trace)-1].State}},
				run.Witness)
			w := inner.spaces[0].idle.Fork()
			found = &Counterexample{Witness: witness, Reason: sidesOf(ctx, w, c, witness), World: w}
		}
	}
	return found, found == nil
}

// tryValues goes through the simplest values of the free variables that meet the premise of an Equation.
func (h *Hunt) tryValues(ctx context.Context, sp *space, budget int) (found *Counterexample) {
	c := h.claim
	w := sp.newWalker(ctx, instance{size: 3}, nil)
	w.Guess = nil // it would wait for the lock
	sp.do(ctx, func() {
		query := w.Evidence(c)
		vars, premise := openQuestion(c, query.Further)
		var owner any
		if slices.Contains(h.explorer.claims, c) {
			owner = c
		}
		for s := range sp.Solutions(ctx, owner, vars, premise, 0, budget) {
			given, err := w.Values(ctx, vars, s)
			if err != nil {
				continue
			}
			// The last number is left to the query, which knows where comparisons change their answer.
			for _, given := range []term.Subst{given, given[:max(len(given)-1, 0)]} {
				// An error leaves it unknown.
				if truth, witness, _ := query.Truth(ctx, nil, given); truth == ground.True {
					found = &Counterexample{Witness: witness, Reason: sidesOf(ctx, w.World, c, witness), World: w.Fork()}
					return
				}
				budget--
				if len(vars) == 0 || budget < 0 || !isNumber(vars[len(vars)-1]) {
					break
				}
			}
		}
	})
	return found
}

func isNumber(v *term.Term) bool {
	return slices.ContainsFunc(v.Kind().Sorts, func(s *term.Sort) bool { return s.Name == "Zero" })
}

// openQuestion returns the variables that a counterexample to an Equation gives values to, and what they must meet.
func openQuestion(c *model.Claim, free []*term.Term) (vars []*term.Term, premise term.Condition) {
	vars, premise = free, c.Given
	for then := c.Then; len(then) == 1 && then[0].IsFormula(); then = then[0].Parts[len(then[0].Parts)-1] {
		switch f := then[0]; f.Form {
		case term.Forall:
			vars = slices.Concat(vars, f.Terms)
		case term.Implication:
			premise = slices.Concat(premise, f.Parts[0])
		case term.Named:
		default:
			return vars, premise
		}
	}
	return vars, premise
}

// sidesOf says what the two sides of an equation come to with the values that break it.
func sidesOf(ctx context.Context, w *ground.World, c *model.Claim, witness term.Subst) string {
	if c.Never {
		return "its condition can be met"
	}
	if len(c.Then) != 1 || c.Then[0].Form != term.Equals {
		return ""
	}
	left, err := w.Reduce(ctx, c.Then[0].Left, witness)
	right, other := w.Reduce(ctx, c.Then[0].Right, witness)
	if err != nil || other != nil {
		return "its sides differ"
	}
	bare := term.Printer{Bare: true, Limit: 200}
	return fmt.Sprintf("its left side is %s and its right side is %s", bare.Term(left), bare.Term(right)) +
		choicesOf(ctx, w, c, witness)
}
