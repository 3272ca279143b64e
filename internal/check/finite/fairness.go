package finite

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A Guess offers values for a variable that a rule leaves unbound in a state, where they cannot all be listed.
type Guess func(ctx context.Context, state *term.Term, rule *term.Statement, v *term.Term,
	bound term.Subst) []*term.Term

// An action is what a run can be unfair to: a fairness line of the claim, with values for its variables.
type action struct {
	line   int
	values string // or anyValues
}

// anyValues stands for all the values that could not be listed. No step takes such an action.
const anyValues = "\x00"

// An observer finds out which steps and actions a state has, and whether it meets the sides of a liveness claim.
type observer struct {
	*ground.World
	claim       *model.Claim
	left, right *ground.Query // nil for Terminates
	shared      []*term.Term  // the variables that keep their values from left to right
	stepper     *reduce.Stepper
	guess       Guess
	values      term.Table

	// Of the state at hand.
	ctx      context.Context
	state    *term.Term
	unlisted []reduce.Step // the rules that asked for a value and got only guesses, with what they had bound
}

func newObserver(w *ground.World, c *model.Claim, guess Guess) *observer {
	o := &observer{World: w, claim: c, guess: guess}
	if c.Kind == model.LeadsTo {
		o.right = w.NewQuery(c.Goal, c.Then, c.For)
		o.shared = slices.Clone(c.For)
		for _, constant := range o.right.Further {
			o.shared = constant.AppendVars(o.shared)
		}
		o.left = w.NewQuery(c.Pattern, c.Given, o.shared)
	}
	options := reduce.StepOptions{TopOnly: w.Reach != nil}
	if slices.ContainsFunc(w.Rules, isNonexec) {
		options.Choose = o.choose
	}
	o.stepper = w.Reducer.NewStepper(w.Rules, options)
	return o
}

func (o *observer) choose(rule *term.Statement, v *term.Term, bound term.Subst) []*term.Term {
	if values, err := o.Choices(o.ctx, rule, v, bound); values != nil && err == nil {
		return values
	}
	o.unlisted = append(o.unlisted, reduce.Step{Rule: rule, Subst: slices.Clone(bound)})
	if o.guess == nil {
		return nil
	}
	return o.guess(o.ctx, o.state, rule, v, bound)
}

// steps yields the steps of a state, and returns the actions that it may have. Without exact it may have more steps.
func (o *observer) steps(
	ctx context.Context, state *term.Term, yield func(reduce.Step, []action),
) (enabled []action, exact bool, err error) {
	o.ctx, o.state, o.unlisted = ctx, state, o.unlisted[:0]
	err = o.stepper.Each(ctx, state, func(step reduce.Step) bool {
		taken := o.actionsOf(step)
		enabled = append(enabled, taken...)
		yield(step, taken)
		return true
	})
	for _, step := range o.unlisted {
		enabled = append(enabled, o.actionsOf(step)...)
	}
	return enabled, len(o.unlisted) == 0, err
}

func (o *observer) actionsOf(step reduce.Step) (actions []action) {
	for i, line := range o.claim.Fairness {
		if line.Label != step.Rule.Label {
			continue
		}
		if values := valuesOf(line, step.Subst); len(values) < len(line.For) {
			actions = append(actions, action{i, anyValues})
		} else {
			actions = append(actions, action{i, keyOf(&o.values, values)})
		}
	}
	return actions
}

func valuesOf(line model.Fairness, s term.Subst) (values term.Subst) {
	for _, name := range line.For {
		if i := slices.IndexFunc(s, func(b term.Binding) bool { return b.Var.Name() == name }); i >= 0 {
			values = append(values, s[i])
		}
	}
	return values
}

// mayHave reports whether a state with these actions may have another.
func mayHave(enabled []action, a action) bool {
	return slices.Contains(enabled, a) || slices.Contains(enabled, action{a.line, anyValues})
}

// Confirm checks that a lasso is a fair run of the system, and that it breaks a liveness claim.
func Confirm(ctx context.Context, w *ground.World, c *model.Claim, l *model.Lasso) error {
	if _, err := w.Replay(ctx, l.Trace); err != nil {
		return err
	}
	last := len(l.Trace) - 1
	if !stepsAreExact(w.System) || l.From < 0 || l.From > l.Loop || l.Loop > last ||
		!term.Equal(l.Trace[l.Loop].State, l.Trace[last].State) {
		return errors.New("the run does not come back to a state")
	}
	o := newObserver(w, c, nil)
	if c.Kind == model.Terminates && l.IsDeadlock() {
		return errors.New("the run ends")
	}
	if c.Kind == model.LeadsTo {
		if err := o.confirmSides(ctx, l); err != nil {
			return err
		}
	}
	if !l.IsDeadlock() {
		return o.confirmFair(ctx, l.Trace[l.Loop:])
	}
	moves := false
	_, exact, err := o.steps(ctx, l.Trace[last].State, func(reduce.Step, []action) { moves = true })
	if err == nil && (moves || !exact) {
		err = errors.New("the last state may have a step")
	}
	return err
}

func (o *observer) confirmSides(ctx context.Context, l *model.Lasso) error {
	given := slices.Concat(o.Fixed(l.Trace[0].Subst), l.Witness)
	if !ground.Binds(given, o.shared) {
		return errors.New("a variable has no value")
	}
	if truth, _, err := o.left.Truth(ctx, l.Trace[l.From].State, given); truth != ground.True {
		return errors.Join(fmt.Errorf("the left side does not hold at step %d", l.From), err)
	}
	for i := l.From; i < len(l.Trace); i++ {
		if truth, _, err := o.right.Truth(ctx, l.Trace[i].State, given); truth != ground.False {
			return errors.Join(fmt.Errorf("the right side may hold at step %d", i), err)
		}
	}
	return nil
}

// confirmFair checks the steps of a loop, which starts and ends in the same state.
func (o *observer) confirmFair(ctx context.Context, loop model.Trace) error {
	var taken []action
	enabled := make([][]action, len(loop)-1)
	for i, step := range loop[1:] {
		// Of the ways to take this step, the trace names one by its values.
		o.guess = func(_ context.Context, _ *term.Term, rule *term.Statement, v *term.Term,
			_ term.Subst) []*term.Term {
			if value := step.Subst.Lookup(v); value != nil && rule == step.Rule {
				return []*term.Term{value}
			}
			return nil
		}
		var own []action
		var err error
		enabled[i], _, err = o.steps(ctx, loop[i].State, func(candidate reduce.Step, actions []action) {
			differs := func(b term.Binding) bool {
				return candidate.Subst.Lookup(b.Var) == nil || !term.Equal(candidate.Subst.Lookup(b.Var), b.Value)
			}
			if candidate.Rule == step.Rule && term.Equal(candidate.State, step.State) &&
				!slices.ContainsFunc(step.Subst, differs) {
				own = actions
			}
		})
		if err != nil {
			return err
		}
		taken = append(taken, own...)
	}
	for _, a := range slices.Concat(enabled...) {
		line := o.claim.Fairness[a.line]
		isExcused := !line.Strong && slices.ContainsFunc(enabled, func(actions []action) bool {
			return !mayHave(actions, a)
		})
		if !slices.Contains(taken, a) && !isExcused {
			return fmt.Errorf("the loop may be unfair to %s", line.Label)
		}
	}
	return nil
}
