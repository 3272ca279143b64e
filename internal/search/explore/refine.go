package explore

import (
	"fmt"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/internal/search/generate"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A refinement tests the map of a Refines claim on concrete states. It finds a fault only where the
// target cannot have the state or the step, whatever its unbound variables are.
type refinement struct {
	*walker
	claim   *model.Claim
	matches *reduce.Query
	own     *reduce.Stepper
	target  *reduce.Stepper
	pending []reduce.Step // the rules that last asked for a value, with what they had bound
}

func (w *walker) refinement(c *model.Claim) *refinement {
	r := &refinement{walker: w, claim: c, matches: w.Reducer.NewQuery(c.Pattern, nil), own: w.newStepper(w.Rules)}
	r.target = w.Reducer.NewStepper(c.Target.Rules, reduce.StepOptions{
		TopOnly: c.Target.Reach != nil,
		Choose: func(rule *term.Statement, _ *term.Term, bound term.Subst) []*term.Term {
			r.pending = append(r.pending, reduce.Step{Rule: rule, Subst: slices.Clone(bound)})
			return nil
		},
	})
	return r
}

func (r *refinement) judge(state *term.Term, _ model.Step, isInitial bool, run func() model.Trace) *Counterexample {
	var last model.Trace
	_, reason := r.image(state)
	if reason == "" && isInitial {
		reason = r.initialFault(state)
	}
	if reason == "" {
		before := r.state
		r.enter(r.ctx, state)
		// An evaluation that runs away gives no step.
		_ = r.own.Each(r.ctx, state, func(step reduce.Step) bool {
			reason, last = r.fault(state, step.State), model.Trace{stepOf(step)}
			return reason == ""
		})
		r.enter(r.ctx, before)
	}
	if reason == "" {
		return nil
	}
	trace := append(run(), last...)
	if _, err := r.Replay(r.ctx, trace); err != nil {
		return nil
	}
	return &Counterexample{Trace: trace, Reason: reason}
}

// normal returns the normal form of t, or nil if its evaluation runs away.
func (r *refinement) normal(t *term.Term) *term.Term {
	normal, err := r.Reducer.Reduce(r.ctx, t)
	if err != nil {
		return nil
	}
	return normal
}

// rewrites reports whether a condition asks what a term rewrites to. The Reducer would answer by the rules of
// the refining system, and not by those of the target.
func rewrites(rule *term.Statement) bool {
	return rule.Cond.Any(func(f term.Fragment) bool { return f.Form == term.Rewrites })
}

// image returns the one image of a state, or else says why there is none. With neither, it does not know.
func (r *refinement) image(state *term.Term) (image *term.Term, fault string) {
	known := true
	err := r.matches.Each(r.ctx, state, func(match term.Subst) bool {
		next := r.normal(match.Apply(r.claim.Image))
		known = next != nil
		if known && image != nil && !term.Equal(image, next) {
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
	if from == nil || to == nil || term.Equal(from, to) || slices.ContainsFunc(r.claim.Target.Rules, rewrites) {
		return fault
	}
	r.pending = nil
	taken := false
	err := r.target.Successors(r.ctx, from, func(step reduce.Step) bool {
		taken = term.Equal(step.State, to)
		return !taken
	})
	if err != nil || taken || slices.ContainsFunc(r.pending, func(step reduce.Step) bool {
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
		case ground.Binds(bound, t.AppendVars(nil)):
			value := r.normal(bound.Apply(t))
			failed = failed || value == nil
			if failed {
				return t
			}
			holes++
			hole := term.Var(fmt.Sprintf("hole %d", holes), t.Kind().Top())
			bound = bound.Bind(hole, value)
			return hole
		case r.Module.IsConstructor(f) && len(r.Module.EquationsOf(f)) == 0 &&
			(f.Special == "" || f.Special == term.Successor):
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
	test := slices.DeleteFunc(generate.Conjuncts(cond), func(f term.Fragment) bool {
		return f.IsFormula() || len(term.Condition{f}.AppendVars(slices.Clip(vars))) > len(vars)
	})
	subject := term.Var("the state", state.Kind().Top())
	test = slices.Insert(test, 0, term.Fragment{Form: term.Matches, Left: pattern, Right: subject})
	found := false
	err := r.Reducer.Solve(r.ctx, test, bound.Bind(subject, state), func(term.Subst) bool {
		found = true
		return false
	})
	return err != nil || found
}
