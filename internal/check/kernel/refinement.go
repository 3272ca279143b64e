package kernel

import (
	"errors"

	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// AddRefinement conjectures a Refines claim: each reachable state has one image, that of an initial
// state is initial, and that of the state after a step is at most one step on.
func (in *Induction) AddRefinement(claim *model.Claim) (*Conjecture, error) {
	th := in.theory
	if claim.Kind != model.Refines || in.scheme == Structural || claim.Target.Module != th.System().Module {
		return nil, errors.New("a refinement is proved by induction over runs")
	}
	if logic.Exceeds(th.System(), claim) {
		return nil, ErrExceeds
	}
	sc := &symbolic.Scope{Theory: th.evaluator}
	pattern, image := sc.Pattern(claim.Pattern), sc.Term(claim.Image)
	if sc.Approximate {
		return nil, errors.New("the pattern of the map calls a function")
	}
	// mapped says that a state matches the pattern, and returns its image there.
	mapped := func(g *Goal, state *term.Term) (*logic.Formula, *term.Term) {
		fresh := g.freshenState(sc.Vars, pattern)
		return g.reach(state, fresh.Apply(pattern)), fresh.Apply(image)
	}
	unmapped := func(state *term.Term) *logic.Formula { return logic.Exists(sc.Vars, logic.Equal(state, pattern)).Not() }
	targets := th.TransitionsOf(claim.Target)
	// unmatched says that no init, or with a state before no rule, of the target gives the state after.
	unmatched := func(facts []*logic.Formula, before, after *term.Term) []*logic.Formula {
		for _, t := range targets {
			if t.Approximate || (t.Before == nil) != (before == nil) || t.After.Kind() != after.Kind() {
				continue
			}
			gives := logic.And(logic.Equal(after, t.After), logic.And(t.Cond...))
			if before != nil {
				gives = logic.And(logic.Equal(before, t.Before), gives)
			}
			facts = append(facts, logic.Exists(t.Vars, gives).Not())
		}
		return facts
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
			return unmatched([]*logic.Formula{matches}, nil, start), nil
		}
		matches, to := mapped(g, after)
		matchedBefore, from := mapped(g, g.states[0])
		return unmatched([]*logic.Formula{matches, matchedBefore, logic.Equal(from, to).Not()}, from, to), nil
	})
	return c, nil
}
