package kernel

import (
	"errors"
	"slices"

	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A Scheme is a principle of induction.
type Scheme string

// The schemes.
const (
	// Structural lets each conjecture assume all of them for smaller values of some variables, in
	// lexicographic order. With no such variable, it is no induction at all.
	Structural Scheme = "structural"
	// Runs is induction over reachability. Calls may be stuck wherever the equations allow it.
	Runs Scheme = "runs"
	// ValueRuns is Runs with one more conjecture: that no reachable state holds a stuck call.
	ValueRuns Scheme = "value-runs"
)

// An Induction is conjectures that are proved together. It serves one goroutine.
type Induction struct {
	theory      *Theory
	scheme      Scheme
	conjectures []*Conjecture
}

// A Conjecture is a statement under proof, and a hypothesis for all of its Induction.
type Conjecture struct {
	induction   *Induction
	claim       *model.Claim
	assertion   *Assertion // nil where it is no hypothesis
	on          []*term.Term
	obligations []*obligation
}

// An Origin says where a goal comes from.
type Origin struct {
	Init    *model.Init     // of a base case
	Rule    *term.Statement // of a step
	Purpose string          // what is to be shown, where that is not simply the claim
}

// An obligation is one goal that a proof must refute.
type obligation struct {
	origin     Origin
	theory     *Theory
	conjecture *Conjecture
	presumed   []*term.Symbol
	// build gives a new goal its states, and returns its facts and the values of the user's variables.
	build      func(*Goal) ([]*logic.Formula, term.Subst)
	root       identity
	refutation *Refutation
}

// Induction starts a proof. Under ValueRuns, its first conjecture is the one about stuck calls.
func (th *Theory) Induction(scheme Scheme) (*Induction, error) {
	in := &Induction{theory: th, scheme: scheme}
	if th.Unsupported() != nil || scheme == Structural {
		return in, th.Unsupported()
	}
	if scheme != Runs && scheme != ValueRuns {
		return nil, errors.New("unknown scheme")
	}
	if scheme == Runs {
		return in, th.StepsInStuck()
	}
	in.add(&Conjecture{}).forRuns("that no call gets stuck", func(_ *Goal, after *term.Term) ([]*logic.Formula, term.Subst) {
		return []*logic.Formula{logic.Value(after, after.Kind().Top()).Not()}, nil
	})
	return in, nil
}

// Scheme returns the principle of the induction.
func (in *Induction) Scheme() Scheme { return in.scheme }

// Conjectures returns the conjectures in the order of their coming.
func (in *Induction) Conjectures() []*Conjecture { return slices.Clone(in.conjectures) }

func (in *Induction) add(c *Conjecture) *Conjecture {
	c.induction, in.conjectures = in, append(in.conjectures, c)
	return c
}

// Add conjectures an assertion. Under Structural, on may name some of its variables.
func (in *Induction) Add(a *Assertion, on ...*term.Term) (*Conjecture, error) {
	structural := in.scheme == Structural
	isUnfit := func(v *term.Term) bool { return !structural || v == nil || term.Index(a.vars, v) < 0 }
	if a.theory != in.theory || slices.ContainsFunc(on, isUnfit) || !structural && a.pattern == nil {
		return nil, errors.New("the claim does not fit this kind of induction")
	}
	c := in.add(&Conjecture{claim: a.claim, assertion: a, on: slices.Clone(on)})
	violation := func(g *Goal, after *term.Term) ([]*logic.Formula, term.Subst) {
		fresh := g.freshenState(a.vars, a.pattern)
		facts := logic.And(a.body...).Map(fresh.Apply)
		for _, v := range c.on {
			g.measure = append(g.measure, fresh.Apply(v))
		}
		if a.pattern != nil {
			facts = logic.And(g.reach(after, fresh.Apply(a.pattern)), facts)
		}
		return []*logic.Formula{facts}, compose(a.names, fresh)
	}
	if structural {
		c.oblige(Origin{}, func(g *Goal) ([]*logic.Formula, term.Subst) { return violation(g, nil) })
	} else {
		c.forRuns("", violation)
	}
	return c, nil
}

// forRuns obliges c to refute that an initial state, or the state after a step, is bad.
func (c *Conjecture) forRuns(purpose string, bad func(*Goal, *term.Term) ([]*logic.Formula, term.Subst)) {
	for _, t := range c.induction.theory.Transitions() {
		c.oblige(Origin{t.Init, t.Rule, purpose}, func(g *Goal) ([]*logic.Formula, term.Subst) {
			fresh := g.freshenState(t.Vars, t.Before)
			facts := []*logic.Formula{logic.And(t.Cond...).Map(fresh.Apply)}
			if t.Before != nil {
				facts = append(facts, g.reach(nil, fresh.Apply(t.Before)))
			}
			more, names := bad(g, fresh.Apply(t.After))
			return append(more, facts...), append(names, compose(t.Names, fresh)...)
		})
	}
}

func (c *Conjecture) oblige(origin Origin, build func(*Goal) ([]*logic.Formula, term.Subst)) {
	c.obligations = append(c.obligations, &obligation{origin: origin, theory: c.induction.theory, conjecture: c, build: build})
}

// freshenState is freshen, but a variable that matches part of a reachable state is only
// wild if such a part may hold a stuck call.
func (g *Goal) freshenState(vars []*term.Term, pattern *term.Term) term.Subst {
	fresh := g.known.Freshen(vars)
	for i, b := range fresh {
		matched := pattern != nil && pattern.Contains(b.Var)
		if matched && logic.IsWild(b.Value) && (g.conjecture.induction.scheme == ValueRuns || !g.theory.MayHoldStuck(b.Var.Sort())) {
			fresh[i].Value = logic.Tamed(b.Value)
		}
	}
	return fresh
}

// reach notes that a state which matches a pattern is reachable. It may be given as a term too.
func (g *Goal) reach(state, pattern *term.Term) *logic.Formula {
	if g.states = append(g.states, pattern); state == nil {
		return logic.Normal(pattern)
	}
	return logic.And(logic.Equal(pattern, state), logic.Normal(pattern))
}

func compose(first, second term.Subst) term.Subst {
	both := make(term.Subst, len(first))
	for i, b := range first {
		both[i] = term.Binding{Var: b.Var, Value: second.Apply(b.Value)}
	}
	return both
}

// Induction returns the induction that c is part of.
func (c *Conjecture) Induction() *Induction { return c.induction }

// Claim returns the claim that c stands for, or nil.
func (c *Conjecture) Claim() *model.Claim { return c.claim }

// Assertion returns c as a formula, or nil where it cannot serve as a hypothesis.
func (c *Conjecture) Assertion() *Assertion { return c.assertion }

// On returns the variables of a structural induction.
func (c *Conjecture) On() []*term.Term { return slices.Clone(c.on) }

// Goals returns how many goals must be refuted.
func (c *Conjecture) Goals() int { return len(c.obligations) }

// Goal returns goal i, and the terms that stand in it for the variables of the claim, then of the rule.
func (c *Conjecture) Goal(i int) (*Goal, term.Subst) { return c.obligations[i].goal() }

func (o *obligation) goal() (*Goal, term.Subst) {
	g := &Goal{Origin: o.origin, id: &o.root, obligation: o, known: o.theory.NewCase(o.presumed)}
	facts, names := o.build(g)
	g.assume(-1, facts...)
	return g, names
}

// Settle records a refutation of goal i, in place of any earlier one. It reports whether r is that.
func (c *Conjecture) Settle(i int, r *Refutation) bool { return c.obligations[i].settle(r) }

func (o *obligation) settle(r *Refutation) bool {
	if o.refutation = nil; r != nil && r.goal == &o.root {
		o.refutation = r
	}
	return o.refutation != nil
}

// Refutation returns what Settle has recorded for goal i, or nil.
func (c *Conjecture) Refutation(i int) *Refutation { return c.obligations[i].refutation }

// Conclude returns a theorem for each conjecture whose goals are all settled, if that is also
// so of every hypothesis that it rests on. For the others it returns nil.
func (in *Induction) Conclude() map[*Conjecture]*Theorem {
	theorems, needs := map[*Conjecture]*Theorem{}, map[*Conjecture][]*Conjecture{}
	for _, c := range in.conjectures {
		if slices.ContainsFunc(c.obligations, func(o *obligation) bool { return o.refutation == nil }) {
			continue
		}
		var lemmas []*Theorem
		var refutations []*Refutation
		if in.scheme == ValueRuns {
			needs[c] = []*Conjecture{in.conjectures[0]}
		}
		for _, o := range c.obligations {
			refutations = append(refutations, o.refutation)
			o.refutation.Walk(func(r *Refutation) {
				lemmas, needs[c] = union(lemmas, r.step.Lemma), union(needs[c], r.step.Hypothesis)
			})
		}
		t := in.theory.theorem(c.claim, lemmas...)
		t.assertion, t.conjecture, t.refutations, theorems[c] = c.assertion, c, refutations, t
	}
	for changed := true; changed; {
		changed = false
		for _, c := range in.conjectures {
			for _, needed := range needs[c] {
				switch t, other := theorems[c], theorems[needed]; {
				case t == nil || needed == c:
				case other == nil:
					delete(theorems, c)
					changed = true
				default:
					known := len(t.assumed)
					t.uses, t.assumed, t.siblings = union(t.uses, needed.claim), union(t.assumed, other.assumed...), union(t.siblings, other)
					changed = changed || len(t.assumed) > known
				}
			}
		}
	}
	return theorems
}
