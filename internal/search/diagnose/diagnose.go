// Package diagnose says what is wrong with a state that breaks a claim: which part of the claim
// fails, with which values, and where in the state those are.
//
// It explains a verdict that stands already, so nothing here is trusted.
package diagnose

import (
	"context"
	"slices"
	"strings"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A diagnosis is the work on one state.
type diagnosis struct {
	*ground.World
	ctx    context.Context
	claim  *model.Claim
	latest term.Subst // the values at the deepest part of the claim that was looked at
	blame
}

// State returns how a state breaks a claim, or nil if that cannot be told. An equation takes no state.
// The witness has the values that were found for variables which no match binds.
func State(ctx context.Context, w *ground.World, c *model.Claim, state *term.Term, witness term.Subst) *model.Failure {
	d := &diagnosis{World: w, ctx: ctx, claim: c}
	failure := &model.Failure{}
	switch c.Kind {
	case model.Stabilizes:
		d.latest = term.Subst{{Var: c.Pattern, Value: state}}
		failure.Text = d.whyNot(c.Then, d.latest)
	case model.Safety, model.Equation:
		values, found := d.first(w.Evidence(c), state, witness)
		if !found {
			return nil
		}
		d.latest = values
		failure.Text = d.whyBroken(values)
	}
	if failure.Text == "" || ctx.Err() != nil {
		return nil
	}
	if state != nil {
		failure.Blamed = d.locate(state)
	}
	return failure
}

func (d *diagnosis) whyBroken(s term.Subst) string {
	c := d.claim
	if !c.Never {
		return d.whyNot(c.Then, s)
	}
	vars := c.Given.AppendVars(nil)
	d.blameCondition(c.Given)
	var facts []string
	if c.Pattern != nil {
		facts = append(facts, "the forbidden pattern matches")
	}
	if c.Given != nil {
		facts = append(facts, showCondition(c.Given)+" holds"+detail(d.values(s, vars...), ", "))
	}
	return strings.Join(facts, ", and ")
}

// Protocol returns how a run of a protocol that is given as a net ends wrongly, or nil.
func Protocol(p *model.Protocol, trace model.Trace) *model.Failure {
	counts := func(state *term.Term) []int {
		counts := make([]int, len(p.Places))
		for _, agent := range state.Elements(p.Join) {
			counts[term.Index(p.Agents, agent)]++
		}
		return counts
	}
	last := trace[len(trace)-1].State
	first, final := counts(trace[0].State), counts(last)
	for _, goal := range p.Goals {
		if goal.Consensus == nil || !goal.Pre.Holds(first) || goal.Post.Holds(final) {
			continue
		}
		failure, excluded := &model.Failure{}, goal.Post.Zeros(len(p.Places))
		var names []string
		for _, agent := range last.Elements(p.Join) {
			if place := term.Index(p.Agents, agent); excluded[place] {
				failure.Blamed = append(failure.Blamed, []*term.Term{agent})
				names = append(names, p.Places[place])
			}
		}
		failure.Text = "some agents give the wrong answer: " + strings.Join(slices.Compact(names), ", ")
		return failure
	}
	return nil
}

// Earliest returns the start of a trace, up to the first state that breaks a Safety claim.
func Earliest(ctx context.Context, w *ground.World, c *model.Claim, trace model.Trace) model.Trace {
	fixed := w.Fixed(trace[0].Subst)
	for i, step := range trace[:len(trace)-1] {
		truth, witness, _ := w.Evidence(c).Truth(ctx, step.State, fixed) // in doubt, the trace goes on
		if truth == ground.True {
			shorter := slices.Clone(trace[:i+1])
			shorter[i].Witness = witness
			if w.Confirm(ctx, c, shorter) == nil {
				return shorter
			}
		}
		if ctx.Err() != nil {
			break
		}
	}
	return trace
}

// first returns a solution of a query. One whose evaluation fails has none.
func (d *diagnosis) first(q *ground.Query, state *term.Term, given term.Subst) (solution term.Subst, found bool) {
	_, _ = q.Each(d.ctx, state, given, func(s term.Subst) bool {
		solution, found = slices.Clone(s), true
		return false
	})
	return solution, found
}

// solve extends s to meet a condition.
func (d *diagnosis) solve(cond term.Condition, s term.Subst) (term.Subst, bool) {
	known := make([]*term.Term, len(s))
	for i, b := range s {
		known[i] = b.Var
	}
	return d.first(d.NewQuery(nil, cond, known), nil, s)
}
