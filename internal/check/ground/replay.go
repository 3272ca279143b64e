package ground

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// Replay checks that a trace is a run of the system, and returns its last state.
func (w *World) Replay(ctx context.Context, trace model.Trace) (*term.Term, error) {
	if len(trace) == 0 {
		return nil, errors.New("the trace is empty")
	}
	state, err := w.start(ctx, trace[0])
	for i := 1; i < len(trace) && err == nil; i++ {
		state, err = w.Take(ctx, state, trace[i])
	}
	return state, err
}

// Confirm checks that a trace is a run whose last state Shows the claim.
func (w *World) Confirm(ctx context.Context, c *model.Claim, trace model.Trace) error {
	state, err := w.Replay(ctx, trace)
	if err != nil {
		return err
	}
	given := slices.Concat(w.Fixed(trace[0].Subst), trace[len(trace)-1].Witness)
	if shown, err := w.showsWith(ctx, c, state, given); shown || err != nil {
		return err
	}
	return fmt.Errorf("the trace ends in %v, which shows nothing of %s", state, c.Name)
}

// showsWith is Shows for a witness that is not known to hold values.
func (w *World) showsWith(ctx context.Context, c *model.Claim, state *term.Term, witness term.Subst) (bool, error) {
	vars := slices.DeleteFunc(slices.Clone(w.Evidence(c).Quantified()), func(v *term.Term) bool {
		return witness.Lookup(v) == nil
	})
	values, err := w.Values(ctx, vars, witness)
	if err != nil {
		return false, err
	}
	return w.Shows(ctx, c, state, values)
}

func (w *World) start(ctx context.Context, step model.Step) (*term.Term, error) {
	if step.Rule != nil || step.Init < 0 || step.Init >= len(w.Inits) {
		return nil, errors.New("the trace does not start from an init")
	}
	init, query := w.Inits[step.Init], w.InitQuery(step.Init)
	values, err := w.Values(ctx, query.Further, step.Subst)
	if err != nil {
		return nil, err
	}
	var state *term.Term
	var inner error
	found := false
	_, err = query.Each(ctx, nil, values, func(s term.Subst) bool {
		state, inner = w.Reduce(ctx, init.Term, s)
		found = inner == nil && term.Equal(state, step.State)
		return !found && inner == nil
	})
	err = errors.Join(err, inner)
	if err == nil && !found {
		err = fmt.Errorf("%v is not an initial state", step.State)
	}
	return state, err
}

// Take checks that a step can be taken from a normal form, and returns the state that it gives.
func (w *World) Take(ctx context.Context, from *term.Term, step model.Step) (to *term.Term, err error) {
	rule := step.Rule
	if !slices.Contains(w.Rules, rule) {
		return nil, fmt.Errorf("the step to %v takes no rule of the system", step.State)
	}
	w.chosen, err = w.Values(ctx, Unbound(rule.Left, rule.Cond, rule.Right), step.Subst)
	if err != nil {
		return nil, err
	}
	if w.steppers[rule] == nil {
		w.steppers[rule] = w.Reducer.NewStepper([]*term.Statement{rule}, reduce.StepOptions{
			TopOnly: w.Reach != nil,
			Choose: func(_ *term.Statement, v *term.Term, _ term.Subst) []*term.Term {
				return []*term.Term{w.chosen.Lookup(v)}
			},
		})
	}
	err = w.steppers[rule].Successors(ctx, from, func(next reduce.Step) bool {
		if term.Equal(next.State, step.State) {
			to = next.State
		}
		return to == nil
	})
	if err == nil && to == nil {
		err = fmt.Errorf("the rule at %v does not lead from %v to %v", rule.Pos, from, step.State)
	}
	return to, err
}

// InEveryInstance checks that a confirmed trace does not depend on what the open sorts and the
// theories' operators stand for: it needs one element of each such sort, and no such operator.
func (w *World) InEveryInstance(c *model.Claim, trace model.Trace) error {
	init := w.Inits[trace[0].Init]
	used := []*term.Statement{{Left: init.Term, Cond: init.Cond}, {Left: c.Pattern, Cond: c.Given}}
	var elements []*term.Term
	for _, step := range trace {
		if step.Rule != nil {
			used = append(used, step.Rule)
		}
		for _, b := range slices.Concat(step.Subst, step.Witness) {
			elements, used = b.Value.AppendVars(elements), append(used, &term.Statement{Left: b.Value})
		}
	}
	for i, element := range elements {
		sort := element.Sort()
		if slices.ContainsFunc(elements[:i], func(other *term.Term) bool { return other.Kind() == sort.Kind }) ||
			slices.ContainsFunc(sort.Kind.Sorts, func(s *term.Sort) bool { return s != sort && s.Leq(sort) }) {
			return fmt.Errorf("the trace depends on which elements %v has", sort)
		}
	}
	if f := w.theoryOperator(append(used, w.Module.Memberships...)); f != nil {
		return fmt.Errorf("the trace depends on what %v stands for", f)
	}
	return nil
}

// theoryOperator returns an operator of a theory that evaluating the statements may call, or nil.
func (w *World) theoryOperator(statements []*term.Statement) (found *term.Symbol) {
	seen := map[*term.Symbol]bool{}
	visit := func(t *term.Term) bool {
		if f := t.Symbol(); f != nil && !seen[f] {
			seen[f], statements = true, append(statements, w.Module.EquationsOf(f)...)
			if f.Parameter {
				found = f
			}
		}
		return false
	}
	for i := 0; i < len(statements); i++ {
		s := statements[i]
		for _, t := range append(term.Condition{{Left: s.Left, Right: s.Right}}, s.Cond...).AppendTerms(nil) {
			t.Any(visit)
		}
	}
	return found
}
