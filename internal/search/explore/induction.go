package explore

import (
	"context"
	"iter"
	"slices"

	"reprove/internal/read/model"
	"reprove/internal/search/generate"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A Case is one that an induction left open: a symbolic state, and what is known of its variables.
type Case struct {
	Claim *model.Claim
	Rule  *term.Statement // of a step
	State *term.Term      // before the step, or the initial one
	Cond  term.Condition  // only a guide

	Hypotheses []*model.Claim // the claims that hold before the step, beside Claim
	Lemmas     []*model.Claim // those that hold after it too
}

// How many values are tried for the variables of a Case, and how many instances of a base case are tested.
const caseValues, initialInstances = 1_500, 24

// Concretize looks for a real step that is an instance of the case, and returns nil if it finds none.
func (e *Explorer) Concretize(ctx context.Context, c Case) (cti *model.CTI, err error) {
	spaces := e.spaces(ctx)
	if len(spaces) == 0 {
		return nil, ctx.Err()
	}
	w := spaces[0].newWalker(ctx, instance{size: 2}, []*term.Statement{c.Rule})
	holds := func(state *term.Term, claims ...*model.Claim) bool {
		return !slices.ContainsFunc(claims, func(claim *model.Claim) bool {
			shown, _ := w.Shows(ctx, claim, state, nil) // an evaluation that runs away shows nothing
			return shown
		})
	}
	breaks := func(_, after *term.Term) bool { return !holds(after, c.Claim) }
	if c.Claim.Kind == model.Refines {
		r := w.refinement(c.Claim)
		breaks = func(before, after *term.Term) bool { return r.fault(before, after) != "" }
	}
	isSafety := func(claim *model.Claim) bool { return claim.Kind == model.Safety }
	lemmas := filter(c.Lemmas, isSafety)
	hypotheses := filter(slices.Concat([]*model.Claim{c.Claim}, c.Hypotheses, lemmas), isSafety)
	stepsFrom := func(s term.Subst) (found bool) {
		before, err := w.Reduce(ctx, c.State, s)
		if w.enter(ctx, before); err != nil || !holds(before, hypotheses...) {
			return false
		}
		w.hints = s
		// An evaluation that runs away gives no step.
		_ = w.each(ctx, before, func(step reduce.Step) bool {
			found = breaks(before, step.State) && holds(step.State, lemmas...)
			if found {
				cti = &model.CTI{Rule: c.Rule, Before: before, After: step.State}
			}
			return !found
		})
		return found
	}
	for s := range spaces[0].instancesOf(ctx, c) {
		if stepsFrom(s) {
			dropBystanders(e.Module, s, stepsFrom)
			break
		}
	}
	return cti, ctx.Err()
}

func filter(claims []*model.Claim, keep func(*model.Claim) bool) []*model.Claim {
	return slices.DeleteFunc(slices.Clone(claims), func(c *model.Claim) bool { return !keep(c) })
}

// dropBystanders empties each collection in s that the rest can do without, since it would only distract a reader.
func dropBystanders(m *term.Module, s term.Subst, serves func(term.Subst) bool) {
	for i, b := range s {
		for _, op := range m.Symbols {
			if empty := op.Identity; empty != nil && empty.Sort().Leq(b.Var.Sort()) && !term.Equal(empty, s[i].Value) {
				fewer := slices.Clone(s)
				fewer[i].Value = empty
				if serves(fewer) {
					s = fewer
				}
			}
		}
	}
}

// instancesOf yields small values for the variables of a case: first those that meet its condition, then any.
func (sp *space) instancesOf(ctx context.Context, c Case) iter.Seq[term.Subst] {
	return func(yield func(term.Subst) bool) {
		for _, guide := range []term.Condition{generate.Conjuncts(c.Cond), nil} {
			// Variables that few others constrain are settled early, where a wrong value costs least.
			slices.SortStableFunc(guide, func(a, b term.Fragment) int {
				return len(term.Condition{a}.AppendVars(nil)) - len(term.Condition{b}.AppendVars(nil))
			})
			next, stop := iter.Pull(sp.Solutions(ctx, nil, c.State.AppendVars(guide.AppendVars(nil)), guide, 0,
				caseValues))
			defer stop()
			for {
				var s term.Subst
				ok := false
				if sp.do(ctx, func() { s, ok = next() }); !ok {
					break
				}
				if !yield(s) {
					return
				}
			}
		}
	}
}

// BreakInitially looks for an initial state that breaks the claim of a base case, and returns nil if it finds none.
func (e *Explorer) BreakInitially(ctx context.Context, c Case) (*Counterexample, error) {
	spaces := e.spaces(ctx)
	if len(spaces) == 0 {
		return nil, ctx.Err()
	}
	sp := spaces[0]
	w := sp.newWalker(ctx, instance{size: 2}, nil)
	judge := e.NewHunt(c.Claim).judge(w)
	try := func(first model.Step) *Counterexample {
		return judge(first.State, first, true, func() model.Trace { return model.Trace{first} })
	}
	tried := 0
	for s := range sp.instancesOf(ctx, c) {
		tried++
		if tried > initialInstances {
			break
		}
		if state, err := w.Reduce(ctx, c.State, s); err == nil {
			if run, _ := e.AsInitial(ctx, state); run != nil && try(run[0]) != nil { // out of time, it is not initial
				return try(run[0]), nil
			}
		}
	}
	// The case may need more processes than its instances have.
	for size := 1; size <= 3*generate.MaxSize && ctx.Err() == nil; size++ {
		roots, _ := e.Roots(ctx, size, 12) // out of time, there are none
		for _, first := range roots {
			if found := try(first); found != nil {
				return found, nil
			}
		}
	}
	return nil, ctx.Err()
}
