package kernel

import (
	"errors"

	"reprove/prover/logic"
	"reprove/prover/model"
	"reprove/rewrite/term"
)

// AddRefinement conjectures a Refines claim: each reachable state has one image, that of an initial
// state is initial, and that of the state after a step is at most one step on.
func (in *Induction) AddRefinement(claim *model.Claim) (*Conjecture, error) {
	th := in.theory
	if claim.Kind != model.Refines || in.scheme == Structural || claim.Target.Module != th.module {
		return nil, errors.New("a refinement is proved by induction over runs")
	}
	sc := &scope{Theory: th}
	pattern, image := sc.pattern(claim.Pattern), sc.term(claim.Image)
	if sc.approximate {
		return nil, errors.New("the pattern of the map calls a function")
	}
	// mapped says that a state matches the pattern, and returns its image there.
	mapped := func(g *Goal, state *term.Term) (*logic.Formula, *term.Term) {
		fresh := g.freshenState(sc.vars, pattern)
		return g.reach(state, fresh.Apply(pattern)), fresh.Apply(image)
	}
	unmapped := func(state *term.Term) *logic.Formula { return logic.Exists(sc.vars, logic.Equal(state, pattern)).Not() }
	targets := th.transitionsOf(claim.Target)
	// unmatched says that no init, or with a state before no rule, of the target gives the state after.
	unmatched := func(facts []*logic.Formula, before, after *term.Term) ([]*logic.Formula, term.Subst) {
		for _, t := range targets {
			if t.approximate || (t.before == nil) != (before == nil) || t.after.Kind() != after.Kind() {
				continue
			}
			gives := logic.And(logic.Equal(after, t.after), logic.And(t.cond...))
			if before != nil {
				gives = logic.And(logic.Equal(before, t.before), gives)
			}
			facts = append(facts, logic.Exists(t.vars, gives).Not())
		}
		return facts, nil
	}

	c := in.add(&Conjecture{claim: claim})
	c.forRuns("that each state has an image", func(g *Goal, after *term.Term) ([]*logic.Formula, term.Subst) {
		if g.Rule == nil {
			return []*logic.Formula{unmapped(after)}, nil
		}
		matches, _ := mapped(g, g.states[0])
		return []*logic.Formula{matches, unmapped(after)}, nil
	})
	c.oblige(Origin{Purpose: "that no state has two images"}, func(g *Goal) ([]*logic.Formula, term.Subst) {
		matches, one := mapped(g, nil)
		matchesAgain, other := mapped(g, g.states[0])
		return []*logic.Formula{matches, matchesAgain, logic.Equal(one, other).Not()}, nil
	})
	c.forRuns("that the image follows", func(g *Goal, after *term.Term) ([]*logic.Formula, term.Subst) {
		if g.Rule == nil {
			matches, start := mapped(g, after)
			return unmatched([]*logic.Formula{matches}, nil, start)
		}
		matches, to := mapped(g, after)
		matchedBefore, from := mapped(g, g.states[0])
		return unmatched([]*logic.Formula{matches, matchedBefore, logic.Equal(from, to).Not()}, from, to)
	})
	return c, nil
}
