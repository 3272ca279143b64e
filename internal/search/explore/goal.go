package explore

import (
	"context"
	"iter"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/search"
	"reprove/rewrite/term"
)

// A Goal is a step case that induction left open.
type Goal struct {
	Claim  *model.Claim
	Rule   *term.Statement
	Before *term.Term     // the symbolic state before the step
	Cond   term.Condition // what is known of its variables; only a guide
	Values term.Subst     // values to try first, such as a solver's

	Hypotheses []*model.Claim // the claims that hold before the step, beside Claim
	Lemmas     []*model.Claim // those that hold after it too
}

// Concretize looks for a real step that is an instance of the goal, and returns nil if it finds none.
func (e *Explorer) Concretize(ctx context.Context, g Goal) (*model.CTI, error) {
	return inInstance(ctx, e, func() (cti *model.CTI) {
		holds := func(state *term.Term, claims []*model.Claim) bool {
			return !slices.ContainsFunc(claims, func(c *model.Claim) bool { return c.Kind == model.Safety && e.isShown(c, state) })
		}
		hypotheses := slices.Concat([]*model.Claim{g.Claim}, g.Hypotheses, g.Lemmas)
		stepFrom := func(before *term.Term, s term.Subst) (found bool) {
			if before == nil || !holds(before, hypotheses) {
				return false
			}
			// An evaluation that runs away gives no step.
			_ = e.guided(s).stepper(g.Rule).Successors(ctx, before, func(step search.Step) bool {
				if found = e.breaks(g.Claim, before, step.State) && holds(step.State, g.Lemmas); found {
					cti = &model.CTI{Rule: g.Rule, Before: before, After: step.State}
				}
				return !found
			})
			return found
		}
		for before, s := range e.instantiate(ctx, g.Before, g.Cond, g.Values) {
			if stepFrom(before, s) {
				e.dropBystanders(s, func(fewer term.Subst) bool { return stepFrom(e.normal(fewer.Apply(g.Before)), fewer) })
				break
			}
		}
		return cti
	})
}

// dropBystanders empties each collection in s that the rest can do without, since it would only distract a reader.
func (e *Explorer) dropBystanders(s term.Subst, serves func(term.Subst) bool) {
	for i, b := range s {
		for _, op := range e.Module.Symbols {
			if empty := op.Identity; empty != nil && empty.Sort().Leq(b.Var.Sort()) && !term.Equal(empty, s[i].Value) {
				fewer := slices.Clone(s)
				if fewer[i].Value = empty; serves(fewer) {
					s = fewer
				}
			}
		}
	}
}

func (e *Explorer) breaks(c *model.Claim, before, after *term.Term) bool {
	if c.Kind == model.Refines {
		return e.refinement(c).fault(before, after) != ""
	}
	return e.isShown(c, after)
}

// guided returns a chooser that tries the values of s first.
func (e *Explorer) guided(s term.Subst) *chooser {
	c := e.chooser(2, false)
	for _, b := range s {
		if term.Index(c.hints, b.Value) < 0 {
			c.hints = append(c.hints, b.Value)
		}
	}
	return c
}

// instantiate yields small instances of t in normal form: first those that meet cond, then any.
func (e *Explorer) instantiate(ctx context.Context, t *term.Term, cond term.Condition, hints term.Subst) iter.Seq2[*term.Term, term.Subst] {
	const budget = 1_500
	return func(yield func(*term.Term, term.Subst) bool) {
		for _, guide := range []term.Condition{cond, nil} {
			// Variables that few others constrain are settled early, where a wrong value costs least.
			guide = conjuncts(guide)
			slices.SortStableFunc(guide, func(a, b term.Fragment) int {
				return len(term.Condition{a}.AppendVars(nil)) - len(term.Condition{b}.AppendVars(nil))
			})
			unknowns := e.unknowns(t.AppendVars(guide.AppendVars(nil)), guide, hints)
			for s := range e.solve(puzzle{unknowns: unknowns, cond: guide, budget: budget}) {
				if state := e.normal(s.Apply(t)); ctx.Err() != nil || state != nil && !yield(state, s) {
					return
				}
			}
		}
	}
}

// A Path is a symbolic run that ends in a state that breaks a claim.
type Path struct {
	Claim  *model.Claim
	Start  *term.Term     // a symbolic initial state, or a pattern that one may match
	Cond   term.Condition // what is known of the variables; only a guide
	Values term.Subst     // values to try first
	Rules  []*term.Statement
}

// Follow looks for a trace along the path, and returns nil if it finds none.
func (e *Explorer) Follow(ctx context.Context, p Path) (model.Trace, error) {
	return inInstance(ctx, e, func() model.Trace {
		f := &follower{ctx: ctx, accept: e.showing(p.Claim, nil), rules: p.Rules, budget: 50_000 + 50*len(p.Rules)}
		for first, s := range e.starts(ctx, p) {
			if trace := f.from(first, e.guided(s)); trace != nil || f.budget < 0 {
				return trace
			}
		}
		return nil
	})
}

// starts yields initial states from which the path may run, with values to guide it.
func (e *Explorer) starts(ctx context.Context, p Path) iter.Seq2[model.Step, term.Subst] {
	const maxInstances, maxSize = 24, 3 * largeSize
	return func(yield func(model.Step, term.Subst) bool) {
		tried := 0
		for state, s := range e.instantiate(ctx, p.Start, p.Cond, p.Values) {
			if first, ok := e.asInitial(state); ok && !yield(first, s) {
				return
			}
			if tried++; tried == maxInstances {
				break
			}
		}
		// An init that a function builds cannot be matched, so its instances are tried in turn.
		start := &model.Claim{Pattern: p.Start, Never: true}
		for size := 1; size <= maxSize && ctx.Err() == nil; size++ {
			for _, root := range e.roots(size, batchNumber(1)) {
				if e.isShown(start, root.State) && !yield(root.Step, p.Values) {
					return
				}
			}
		}
	}
}

// asInitial returns a state as the first step of a trace, if it matches an init.
func (e *Explorer) asInitial(state *term.Term) (first model.Step, found bool) {
	for i, init := range e.Inits {
		if init.Term.Kind() != state.Kind() {
			continue
		}
		vars := ground.Unbound(nil, init.Cond, init.Term)
		// A match that runs away is no match.
		_ = e.Reducer.Match(unhurried(), init.Term, nil, state, func(match term.Subst) bool {
			for s := range e.solve(puzzle{unknowns: e.unknowns(vars, init.Cond, nil), cond: init.Cond, given: match, budget: 200}) {
				first, found = model.Step{State: state, Init: i, Subst: only(s, vars)}, true
				break
			}
			return !found
		})
		if found {
			break
		}
	}
	return first, found
}

// A follower searches depth first among the runs that take given rules in order.
type follower struct {
	ctx    context.Context
	accept judge
	rules  []*term.Statement
	budget int
}

func (f *follower) from(first model.Step, c *chooser) model.Trace {
	steppers, seen := map[*term.Statement]*search.Stepper{}, make([]termSet, len(f.rules))
	var extend func(run model.Trace) model.Trace
	extend = func(run model.Trace) model.Trace {
		depth, state := len(run)-1, run[len(run)-1].State
		if trace := f.accept(state, func() model.Trace { return c.record(run) }); trace != nil || depth == len(f.rules) {
			return trace
		}
		rule := f.rules[depth]
		if steppers[rule] == nil {
			steppers[rule] = c.stepper(rule)
		}
		var next []*term.Term
		if steppers[rule].Successors(f.ctx, state, func(step search.Step) bool {
			if f.budget--; seen[depth].add(step.State) {
				next = append(next, step.State)
			}
			return f.budget > 0
		}) != nil {
			return nil
		}
		for _, state := range next {
			if trace := extend(append(run, model.Step{Rule: rule, State: state})); trace != nil || f.budget < 0 {
				return trace
			}
		}
		return nil
	}
	return extend(model.Trace{first})
}
