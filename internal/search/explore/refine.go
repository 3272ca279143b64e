package explore

import (
	"context"
	"fmt"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/search"
	"reprove/rewrite/term"
)

// A refinement tests the map of a Refines claim on concrete states. It finds a fault only where the
// target cannot have the state or the step, whatever its unbound variables are.
type refinement struct {
	*Explorer
	claim   *model.Claim
	target  *search.Stepper
	pending []search.Step // the rules that last asked for a value, with what they had bound
}

func (e *Explorer) refinement(c *model.Claim) *refinement {
	r := &refinement{Explorer: e, claim: c}
	r.target = search.NewStepper(e.Reducer, c.Target.Rules, search.Options{
		TopOnly: c.Target.Reach != nil,
		Choose: func(rule *term.Statement, _ *term.Term, bound term.Subst) []*term.Term {
			r.pending = append(r.pending, search.Step{Rule: rule, Subst: slices.Clone(bound)})
			return nil
		},
	})
	return r
}

func (e *Explorer) refuteRefinement(ctx context.Context, c *model.Claim, effort Effort) *Counterexample {
	r, own := e.refinement(c), e.chooser(2, false)
	steps := own.stepper(e.Rules...)
	reasons := map[*term.Term]string{} // by the last state of a trace
	trace := e.find(ctx, effort, func(state *term.Term, run func() model.Trace) model.Trace {
		var last []model.Step
		_, reason := r.image(state)
		if reason == "" && e.isRoot(state) {
			if reason = r.initialFault(state); reason != "" && len(run()) > 1 {
				reason = ""
			}
		}
		if reason == "" {
			// An evaluation that runs away gives no step.
			_ = steps.Each(unhurried(), state, func(step search.Step) bool {
				reason, last = r.fault(state, step.State), []model.Step{{Rule: step.Rule, State: step.State, Subst: only(step.Subst, unbound(step.Rule))}}
				return reason == ""
			})
		}
		if reason == "" {
			return nil
		}
		trace := append(run(), last...)
		if _, err := e.Replay(unhurried(), trace); err != nil {
			return nil
		}
		reasons[trace[len(trace)-1].State] = reason
		return trace
	})
	if trace == nil {
		return nil
	}
	return &Counterexample{Trace: trace, Reason: reasons[trace[len(trace)-1].State]}
}

// isRoot reports whether some round starts from a state.
func (e *Explorer) isRoot(state *term.Term) bool {
	_, ok := e.rootStates[state.Hash()]
	return ok
}

// image returns the one image of a state, or else says why there is none. With neither, it does not know.
func (r *refinement) image(state *term.Term) (image *term.Term, fault string) {
	known := true
	err := r.Matches(unhurried(), r.claim, state, func(match term.Subst) bool {
		next := r.normal(match.Apply(r.claim.Image))
		if known = next != nil; known && image != nil && !term.Equal(image, next) {
			fault = fmt.Sprintf("the last state has two images, %v and %v", image, next)
		}
		image = next
		return known && fault == ""
	})
	switch {
	case err != nil || !known:
		return nil, ""
	case fault != "":
		return nil, fault
	case image == nil:
		return nil, "the last state has no image, since it does not match the pattern"
	}
	return image, ""
}

func (r *refinement) initialFault(state *term.Term) string {
	image, _ := r.image(state)
	if image == nil || slices.ContainsFunc(r.claim.Target.Inits, func(init model.Init) bool {
		return r.mayGive(init.Term, init.Cond, nil, image)
	}) {
		return ""
	}
	return fmt.Sprintf("the image of this initial state, %v, is not initial", image)
}

// fault says what is wrong with a step, or returns "".
func (r *refinement) fault(before, after *term.Term) string {
	from, _ := r.image(before)
	to, fault := r.image(after)
	if from == nil || to == nil || term.Equal(from, to) {
		return fault
	}
	r.pending = nil
	taken := false
	err := r.target.Successors(unhurried(), from, func(step search.Step) bool {
		taken = term.Equal(step.State, to)
		return !taken
	})
	if err != nil || taken || slices.ContainsFunc(r.pending, func(step search.Step) bool {
		atTop := term.Equal(step.Subst.Apply(step.Rule.Left), from)
		return !atTop || r.mayGive(step.Rule.Right, step.Rule.Cond, step.Subst, to)
	}) {
		return ""
	}
	return fmt.Sprintf("the last step takes the image from %v to %v, which no rule of the other system does", from, to)
}

// mayGive reports whether some instance of t that extends bound and meets cond may reduce to
// state. It errs towards yes: a part that equations could change matches anything.
func (r *refinement) mayGive(t *term.Term, cond term.Condition, bound term.Subst, state *term.Term) bool {
	holes, failed := 0, false
	var outline func(t *term.Term) *term.Term
	outline = func(t *term.Term) *term.Term {
		f := t.Symbol()
		switch {
		case t.IsVar():
			return t
		case binds(bound, t.AppendVars(nil)):
			value := r.normal(bound.Apply(t))
			if failed = failed || value == nil; failed {
				return t
			}
			holes++
			hole := term.Var(fmt.Sprintf("hole %d", holes), t.Kind().Top())
			bound = bound.Bind(hole, value)
			return hole
		case r.Module.IsConstructor(f) && len(r.Module.EquationsOf(f)) == 0 && (f.Special == "" || f.Special == term.Successor):
			return t.Map(outline)
		}
		holes++
		return term.Var(fmt.Sprintf("hole %d", holes), t.Kind().Top())
	}
	pattern := outline(t)
	if failed || pattern.Kind() != state.Kind() {
		return failed
	}
	var vars []*term.Term
	for _, b := range bound {
		vars = append(vars, b.Var)
	}
	vars = pattern.AppendVars(vars)
	test := slices.DeleteFunc(conjuncts(cond), func(f term.Fragment) bool {
		return slices.ContainsFunc(term.Condition{f}.AppendVars(nil), func(v *term.Term) bool { return term.Index(vars, v) < 0 })
	})
	subject := term.Var("the state", state.Kind().Top())
	found, err := r.solutions(slices.Insert(test, 0, term.Fragment{Form: term.Matches, Left: pattern, Right: subject}), bound.Bind(subject, state), 1)
	return err != nil || len(found) > 0
}
