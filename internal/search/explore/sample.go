package explore

import (
	"context"
	"math/rand/v2"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/search"
	"reprove/rewrite/term"
)

// A Sample is some reachable states, against which to test guesses.
type Sample struct {
	States []*term.Term
	runs   []func() model.Trace // to each state
	seen   termSet
	e      *Explorer
}

// Sample returns about limit reachable states. Small instances get the most room, since
// a few processes show most of what can happen.
func (e *Explorer) Sample(ctx context.Context, limit int) (*Sample, error) {
	return inTurn(ctx, e, func() *Sample {
		s := &Sample{e: e}
		for _, part := range []struct {
			round
			share int // in hundredths of the room that is left
		}{{round{1, 0}, 6}, {round{1, 1}, 3}, {round{2, 0}, 55}, {round{2, 1}, 15}, {round{3, 0}, 60}, {round{3, 1}, 25},
			{round{4, 0}, 70}, {round{2, wideBatch}, 50}, {round{1, wideBatch}, 50}, {round{1, 0}, 100}} {
			if room := (limit - len(s.States)) * part.share / 100; room > 0 && e.theories.modelled && (part.batch < wideBatch || limit > 1000) {
				p := e.pool(part.round)
				s.take(ctx, p, room, 32*limit, p.trace)
			}
		}
		s.roam(ctx, limit/5)
		return s
	})
}

// roam adds up to room more states from random runs, which go further than breadth-first search.
func (s *Sample) roam(ctx context.Context, room int) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := 0; i < room/20; i++ {
		p, steps := s.e.pool(round{size: 2 + i%2}), 0
		if len(p.roots) == 0 {
			p = s.e.pool(round{size: 1})
		}
		if len(p.roots) == 0 {
			return
		}
		s.e.roam(ctx, func(state *term.Term, run func() model.Trace) model.Trace {
			if steps++; steps%2 == 0 && s.seen.add(state) {
				s.States, s.runs = append(s.States, state), append(s.runs, run)
			}
			if steps == 40 {
				return model.Trace{}
			}
			return nil
		}, p.chooser, p.roots[i%len(p.roots)], random, []float64{1, 3}, 40*40)
	}
}

// take adds the first states of a pool that the sample lacks.
func (s *Sample) take(ctx context.Context, p *pool, room, budget int, trace func(id int) model.Trace) {
	for id, state := range p.states(ctx, anyDepth(budget)) {
		if s.seen.add(state) {
			s.States, s.runs = append(s.States, state), append(s.runs, func() model.Trace { return trace(id) })
			if room--; room == 0 {
				return
			}
		}
	}
}

// Extend adds the last state of a run to the sample, and up to limit in all that follow from it.
func (s *Sample) Extend(ctx context.Context, run model.Trace, limit int) error {
	_, err := inTurn(ctx, s.e, func() any {
		p := s.e.newPool(s.e.chooser(usualSize, false))
		p.graph.AddRoot(run[len(run)-1].State)
		p.roots, p.found = run[len(run)-1:], []int{0}
		s.take(ctx, p, limit, 8*limit, func(id int) model.Trace { return slices.Concat(run[:len(run)-1], p.trace(id)) })
		return nil
	})
	return err
}

// Breach returns a run that goes to one of the states, and then breaks a claim by one step of a rule, or nil.
func (s *Sample) Breach(ctx context.Context, state int, rule *term.Statement, c *model.Claim) (model.Trace, error) {
	return inInstance(ctx, s.e, func() (trace model.Trace) {
		before, accept := s.States[state], s.e.showing(c, nil)
		chooser := s.e.chooser(usualSize, true)
		chooser.hints = slices.DeleteFunc(partsOf(before, nil), func(t *term.Term) bool { return !t.IsLiteral() })
		// An evaluation that runs away gives no step.
		_ = chooser.stepper(rule).Each(ctx, before, func(step search.Step) bool {
			trace = accept(step.State, func() model.Trace {
				return append(s.runs[state](), model.Step{Rule: rule, State: step.State, Subst: only(step.Subst, unbound(rule))})
			})
			return trace == nil
		})
		return trace
	})
}

// Violates reports whether a state of the sample breaks a Safety claim.
func (s *Sample) Violates(ctx context.Context, c *model.Claim) (bool, error) {
	return inTurn(ctx, s.e, func() bool {
		return slices.ContainsFunc(s.States, func(state *term.Term) bool { return s.e.isShown(c, state) || ctx.Err() != nil })
	})
}
