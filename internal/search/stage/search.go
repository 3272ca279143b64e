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
	maxImplied = 3000 // bars that the backward search adds to one stage
)

// A search builds the stage graph of one goal.
type search struct {
	*oracle
	root  *petri.Stage
	graph Graph
	stuck []*petri.Bars // of each stage with no way on
}

func runSearch(ctx context.Context, o *oracle) *search {
	s := &search{oracle: o, root: &petri.Stage{}, graph: Graph{Consensus: o.goal.Consensus}}
	s.settle(ctx, s.root, nil)
	return s
}

func (s *search) isStuck() bool { return s.stuck != nil }

// A site is a stage that is being worked on.
type site struct {
	*petri.Stage
	bars    *petri.Bars
	live    []petri.Transition
	feeders feeders
	speed   Speed
}

func (s *search) siteOf(stage *petri.Stage, bars *petri.Bars) *site {
	live := bars.Live(s.Transitions)
	return &site{Stage: stage, bars: bars, live: live, feeders: feedersOf(live)}
}

// settle finds the way on from a stage that avoids bars, and then from all that follow it.
func (s *search) settle(ctx context.Context, stage *petri.Stage, bars *petri.Bars) {
	at := s.siteOf(stage, bars.With(stage.Bars...))
	step := s.step(ctx, at)
	number := len(s.graph.Stages)
	s.graph.Stages = append(s.graph.Stages, s.describe(at, step))
	switch bars = at.bars; step {
	case Stuck:
		s.stuck = append(s.stuck, bars)
	case Ranking:
		bars, _ = s.Rank(bars, stage.Rankings) // each ranking was checked when it was found
	}
	for _, next := range stage.Next {
		s.graph.Stages[number].Next = append(s.graph.Stages[number].Next, len(s.graph.Stages))
		s.settle(ctx, next, bars)
	}
}

// step fills in a stage. Of the ways that work it takes the first, and they are ordered by what
// they cost and by how good a bound on the speed they give.
func (s *search) step(ctx context.Context, at *site) Step {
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
		at.Layer, at.Next, at.speed = layer, []*petri.Stage{{Bars: layer.Disabled(s.Net)}}, speed
		return Layer
	}
	if at.Implied == nil {
		if at.Implied, _ = at.feeders.ancestors(at.bars.All(), at.bars, maxImplied, nil); at.Implied != nil {
			*at = *s.siteOf(at.Stage, at.bars.With(at.Implied...))
			return s.step(ctx, at)
		}
	}
	if !thorough {
		return Stuck
	}
	if s.narrow(ctx, at, minimal(pres(at.live))) || s.split(ctx, at, nil) {
		return Split
	}
	for y := range directions(s.Net, s.goal) {
		if layer := s.longLayer(at, y); layer != nil && s.split(ctx, at, layer) {
			at.speed = Exponential
			return Layer
		}
	}
	return Stuck
}

func (s *search) isLast(ctx context.Context, at *site) bool {
	_, status := s.find(ctx, at.bars, presburger.Not(s.goal.Post).SMT(petri.Current))
	return status == smt.Unsat
}

func (s *search) rank(ctx context.Context, at *site) bool {
	found, dying := rankings(ctx, s.Net, at.bars)
	if found == nil {
		return false
	}
	at.Rankings, at.Next, at.speed = found, []*petri.Stage{{}}, at.rankingSpeed(found, dying)
	return true
}

// occupiable returns one agent for each place that is not yet deserted.
func (s *search) occupiable(at *site) []petri.Multiset {
	return filter(make(region, len(s.Places)).complement().bars(), func(m petri.Multiset) bool { return !at.bars.Exclude(m) })
}

// narrow bars those candidates that no member of the stage covers, if that kills a transition.
func (s *search) narrow(ctx context.Context, at *site, candidates []petri.Multiset) bool {
	for at.kills(candidates) {
		next := []*petri.Stage{{Bars: candidates}}
		m, status := s.find(ctx, at.bars, petri.Outside(next))
		if status == smt.Unsat {
			at.Next = next
			return true
		}
		left := filter(candidates, func(bar petri.Multiset) bool { return status == smt.Sat && !fits(bar, m.current) })
		if len(left) == len(candidates) {
			break
		}
		candidates = left
	}
	return false
}

func (at *site) kills(more []petri.Multiset) bool {
	return len(at.bars.With(more...).Live(at.live)) < len(at.live)
}

// split shares the members of a stage among cases, in each of which a further transition is dead.
// With a layer, it looks only at the members that enable none of it.
func (s *search) split(ctx context.Context, at *site, layer *petri.Layer) bool {
	var cases []*petri.Stage
	resting := at.bars.With(layer.Disabled(s.Net)...)
	for range maxCases {
		m, status := s.find(ctx, resting, petri.Outside(cases))
		if status == smt.Unsat {
			at.Layer, at.Next = layer, cases
			return true
		}
		if status == smt.Unknown {
			break
		}
		bars := at.outOfReach(m.current)
		if bars == nil {
			break
		}
		cases = slices.DeleteFunc(cases, func(c *petri.Stage) bool {
			narrower := at.bars.With(c.Bars...)
			return !slices.ContainsFunc(bars, func(m petri.Multiset) bool { return !narrower.Exclude(m) })
		})
		cases = append(cases, &petri.Stage{Bars: bars})
	}
	return false
}

// outOfReach returns bars that a state can never come to cover and that kill a transition, or nil.
func (at *site) outOfReach(counts []int) []petri.Multiset {
	siphon := emptyIn(counts).largestSiphon(at.live).bars()
	if at.kills(siphon) {
		return filter(siphon, func(m petri.Multiset) bool { return !at.bars.Exclude(m) })
	}
	var bars []petri.Multiset
	for _, t := range at.live {
		bars = append(bars, at.feeders.unreachable(t.Pre, counts, at.bars)...)
	}
	return minimal(bars)
}
