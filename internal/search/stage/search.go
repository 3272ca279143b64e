package stage

import (
	"context"
	"slices"

	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
	"reprove/smt"
)

// Limits past which a stage counts as stuck.
const (
	maxStages  = 2000
	maxCases   = 64   // of one split
	maxImplied = 3000 // markings that the backward search forbids in one stage
)

// A search builds the stage graph of one goal.
type search struct {
	*oracle
	root  *petri.Stage
	graph Graph
	stuck []*petri.Forbidden // of each stage with no way on
}

func runSearch(ctx context.Context, o *oracle) *search {
	s := &search{oracle: o, root: &petri.Stage{}, graph: Graph{Consensus: o.goal.Consensus}}
	s.settle(ctx, s.root, nil)
	return s
}

func (s *search) isStuck() bool { return s.stuck != nil }

func (s *search) timedOut() bool {
	return slices.ContainsFunc(s.graph.Stages, func(stage Stage) bool { return stage.TimedOut })
}

// An openStage is a stage that is being worked on.
type openStage struct {
	*petri.Stage
	forbidden *petri.Forbidden
	live      []petri.Transition
	producers producers
	speed     Speed
}

func (s *search) openStageOf(stage *petri.Stage, forbidden *petri.Forbidden) *openStage {
	live := forbidden.Live(s.Transitions)
	return &openStage{Stage: stage, forbidden: forbidden, live: live, producers: producersOf(live)}
}

// settle finds the way on from a stage that avoids forbidden, and then from all that follow it.
func (s *search) settle(ctx context.Context, stage *petri.Stage, forbidden *petri.Forbidden) {
	at := s.openStageOf(stage, forbidden.With(stage.Forbidden...))
	timeouts := s.timeouts
	step := s.step(ctx, at)
	number := len(s.graph.Stages)
	described := s.describe(at, step)
	described.TimedOut = step == Stuck && (s.timeouts > timeouts || ctx.Err() != nil)
	s.graph.Stages = append(s.graph.Stages, described)
	forbidden = at.forbidden
	switch step {
	case Stuck:
		s.stuck = append(s.stuck, forbidden)
	case Ranking:
		// Each ranking was checked when it was found, so only the end of ctx is an error.
		if ranked, err := s.Rank(ctx, forbidden, stage.Rankings); err == nil {
			forbidden = ranked
		}
	}
	for _, next := range stage.Next {
		s.graph.Stages[number].Next = append(s.graph.Stages[number].Next, len(s.graph.Stages))
		s.settle(ctx, next, forbidden)
	}
}

// step fills in a stage. Of the ways that work it takes the first, and they are ordered by what
// they cost and by how good a bound on the speed they give.
func (s *search) step(ctx context.Context, at *openStage) Step {
	if ctx.Err() != nil || s.err != nil || len(s.graph.Stages) >= maxStages {
		return Stuck
	}
	// In a large net a query is dear, so it waits until the steps that need none have run out.
	early := len(s.Transitions) <= smallNet
	if early && s.isLast(ctx, at) {
		return Last
	}
	if s.rank(ctx, at) {
		return Ranking
	}
	layer, speed := s.bestLayer(ctx, at)
	switch {
	case layer != nil && speed != Exponential:
	case !early && s.isLast(ctx, at):
		return Last
	case early && s.narrow(ctx, at, s.occupiable(at)):
		return Split
	}
	// What follows takes many queries, so a large net first gets its chance to be refuted.
	thorough := s.exact || len(at.live) <= mediumNet
	if layer == nil && len(at.live) > 0 && thorough {
		layer, speed = s.anyLayer(ctx, at)
	}
	if layer != nil {
		at.Layer = layer
		at.Next = []*petri.Stage{{Forbidden: layer.Disabled(s.Net)}}
		at.speed = speed
		return Layer
	}
	if at.Implied == nil {
		at.Implied, _ = at.producers.ancestors(ctx, at.forbidden.All(), at.forbidden, maxImplied, nil)
		if at.Implied != nil {
			*at = *s.openStageOf(at.Stage, at.forbidden.With(at.Implied...))
			return s.step(ctx, at)
		}
	}
	if !thorough {
		return Stuck
	}
	if s.narrow(ctx, at, minimal(presets(at.live))) || s.split(ctx, at, nil) {
		return Split
	}
	for y := range directions(s.Net, s.goal) {
		if ctx.Err() != nil {
			break
		}
		if layer := s.longLayer(ctx, at, y); layer != nil && s.split(ctx, at, layer) {
			at.speed = Exponential
			return Layer
		}
	}
	return Stuck
}

func (s *search) isLast(ctx context.Context, at *openStage) bool {
	_, status := s.find(ctx, at.forbidden, presburger.Not(s.goal.Post).SMT(petri.Current))
	return status == smt.Unsat
}

func (s *search) rank(ctx context.Context, at *openStage) bool {
	found, dying := rankings(ctx, s.Net, at.forbidden)
	if found == nil {
		return false
	}
	at.Rankings = found
	at.Next = []*petri.Stage{{}}
	at.speed = at.rankingSpeed(ctx, found, dying)
	return true
}

// occupiable returns one agent for each place that is not yet deserted.
func (s *search) occupiable(at *openStage) []petri.Multiset {
	singles := make(region, len(s.Places)).complement().forbidden()
	return filter(singles, func(m petri.Multiset) bool { return !at.forbidden.Contains(m) })
}

// narrow forbids those candidates that no member of the stage covers, if that kills a transition.
func (s *search) narrow(ctx context.Context, at *openStage, candidates []petri.Multiset) bool {
	for at.kills(candidates) {
		next := []*petri.Stage{{Forbidden: candidates}}
		found, status := s.find(ctx, at.forbidden, petri.Outside(next))
		if status == smt.Unsat {
			at.Next = next
			return true
		}
		left := filter(candidates, func(m petri.Multiset) bool { return status == smt.Sat && !fits(m, found.current) })
		if len(left) == len(candidates) {
			break
		}
		candidates = left
	}
	return false
}

func (at *openStage) kills(more []petri.Multiset) bool {
	return len(at.forbidden.With(more...).Live(at.live)) < len(at.live)
}

// split shares the members of a stage among cases, in each of which a further transition is dead.
// With a layer, it looks only at the members that enable none of it.
func (s *search) split(ctx context.Context, at *openStage, layer *petri.Layer) bool {
	var cases []*petri.Stage
	resting := at.forbidden.With(layer.Disabled(s.Net)...)
	for range maxCases {
		m, status := s.find(ctx, resting, petri.Outside(cases))
		if status == smt.Unsat {
			at.Layer, at.Next = layer, cases
			return true
		}
		if status == smt.Unknown {
			break
		}
		forbidden := at.outOfReach(ctx, m.current)
		if forbidden == nil {
			break
		}
		cases = slices.DeleteFunc(cases, func(c *petri.Stage) bool {
			narrower := at.forbidden.With(c.Forbidden...)
			return !slices.ContainsFunc(forbidden, func(m petri.Multiset) bool { return !narrower.Contains(m) })
		})
		cases = append(cases, &petri.Stage{Forbidden: forbidden})
	}
	return false
}

// outOfReach returns markings that a state can never come to cover and that kill a transition, or nil.
func (at *openStage) outOfReach(ctx context.Context, counts []int) []petri.Multiset {
	siphon := emptyIn(counts).largestSiphon(at.live).forbidden()
	if at.kills(siphon) {
		return filter(siphon, func(m petri.Multiset) bool { return !at.forbidden.Contains(m) })
	}
	var forbidden []petri.Multiset
	for _, t := range at.live {
		forbidden = append(forbidden, at.producers.unreachable(ctx, t.Pre, counts, at.forbidden)...)
	}
	return minimal(forbidden)
}
