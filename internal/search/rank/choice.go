package rank

import (
	"cmp"
	"slices"
)

// This file chooses the next stage of an argument.

// A level says how far the search for a stage goes, and at which score it is content.
type level struct {
	cost  int // of one feature
	parts int // of a sum
	score int
}

var levels = []level{
	{4, 1, 4}, {7, 1, 7}, {5, 2, 10},
	{9, 1, 11}, {8, 2, 16}, {5, 4, 18},
	{8, 3, 24}, {14, 1, 26}, {11, 3, 40},
}

// A choice is the stages that have been found for a tail. The score of one is its price, and more for each weakness.
type choice struct {
	*search
	tail tail

	best  stage // of those after which some rule no longer fires
	score int

	partial []scored // the others, of which each rules out a step that no earlier one does
	left    set      // the edges that those leave
}

type scored struct {
	stage
	score int
}

// What the weaknesses of a stage add to its score.
const (
	costOfRise     = 5 // on some stray edge
	costOfNegative = 3 // likewise
)

// nextStages returns the best stage that stops a rule, or else all that help in part.
func (s *search) nextStages(t tail, levels []level) (stages []stage, stopsRule bool) {
	c := &choice{search: s, tail: t, score: int(infinite), left: t.live}
	c.tryAppeals(0, []*feature{nil})
	for i := 0; i < len(levels) && c.score > levels[max(i-1, 0)].score; i++ {
		l := levels[i]
		features := s.upTo(l.cost)
		tests := testsIn(t, features)
		switch {
		case s.given != nil:
			c.tryGiven()
		case l.parts == 1:
			c.tryRankings(features)
		default:
			c.trySums(features, l.parts)
			c.tryPairs(tests)
		}
		if c.tryAppeals(0, tests); i > 0 {
			c.tryAppeals(1, append([]*feature{nil}, tests...))
		}
		for j := 1; c.best == nil && c.partial == nil && l.parts > 1 && j < min(len(tests), maxPaired); j++ {
			c.tryAppeals(0, tests[:j], tests[j])
		}
	}
	if c.best != nil {
		return []stage{c.best}, true
	}
	slices.SortStableFunc(c.partial, func(a, b scored) int { return cmp.Compare(a.score, b.score) })
	for _, found := range c.partial {
		stages = append(stages, found.stage)
	}
	return stages, false
}

func (c *choice) consider(candidate stage, weakness int) {
	score := candidate.price() + weakness
	if score >= c.score {
		return
	}
	c.spend(len(c.tail.live) / 4)
	after, ok := candidate.apply(c.tail)
	stops := func(edges set) bool { return edges.meets(c.tail.live) && !edges.meets(after.live) }
	stopsRule := slices.ContainsFunc(c.byRule, stops)
	switch {
	case !ok || !stopsRule && c.left.isWithin(after.live) || c.isRefused(candidate.account()):
	case stopsRule:
		c.best, c.score = candidate, score
	default:
		c.partial, c.left = append(c.partial, scored{candidate, score}), c.left.and(after.live)
	}
}

// maxOffset keeps a number that has no lower bound from seeming to have one in a small sample.
const maxOffset = 1

// depth returns how far a feature is below 0 where it falls, on some edges.
func (g *graph) depth(f *feature, edges set) (depth int) {
	if f.isTest {
		return 0
	}
	for i := range f.falls.among(edges) {
		depth = max(depth, -int(f.at(int(g.endpoints[i][0]))))
	}
	return depth
}

func (c *choice) considerRanking(f *feature) {
	r := &ranking{feature: f, offset: c.depth(f, c.tail.live)}
	weakness := 0
	if f.rises.meets(c.tail.astray) {
		weakness += costOfRise
	}
	if c.depth(f, c.tail.astray) > r.offset {
		weakness += costOfNegative
	}
	if r.offset <= maxOffset {
		c.consider(r, weakness)
	}
}

func (c *choice) tryRankings(features []*feature) {
	for _, f := range features {
		if f.cost < c.score && f.falls.meets(c.tail.live) && !f.rises.meets(c.tail.live) {
			c.considerRanking(f)
		}
	}
}

// maxPaired bounds the formulas of which any two are joined.
const maxPaired = 120

// testsIn returns the formulas that hold at an end of some live edge, and of those that are alike the first.
func testsIn(t tail, features []*feature) []*feature {
	return distinct(features, func(f *feature) uint64 {
		if !f.isTest || !f.from.meets(t.live) && !f.to.meets(t.live) {
			return 0
		}
		return mix(mix(f.from.hashAmong(t.live), f.to.hashAmong(t.live)), f.holds.hashAmong(t.alive))
	})
}

// tryPairs looks for a conjunction that never becomes true, or never false.
func (c *choice) tryPairs(tests []*feature) {
	live := c.tail.live
	for i, a := range tests[:min(len(tests), maxPaired)] {
		c.spend(i)
		for _, b := range tests[:i] {
			var rises, falls uint64
			for k := 0; k < len(live) && (rises == 0 || falls == 0); k++ {
				from, to := a.from[k]&b.from[k]&live[k], a.to[k]&b.to[k]&live[k]
				rises, falls = rises|to&^from, falls|from&^to
			}
			if (rises == 0) == (falls == 0) || a.cost+b.cost >= c.score {
				continue
			}
			both := conjunction(a, b)
			if falls == 0 {
				both = c.negation(both)
			}
			c.considerRanking(both)
		}
	}
}

// tryAppeals tries the appeals of one list with each of some formulas in its phase, of which one may be nil.
func (c *choice) tryAppeals(list int, tests []*feature, phase ...*feature) {
	from, to := c.tail.live, c.tail.live
	for _, f := range phase {
		from, to = from.and(f.from), to.and(f.to)
	}
	always := &feature{from: from, to: to}
	for _, f := range tests {
		c.spend(1)
		for _, a := range c.appealsIn(list) {
			switch {
			case !a.mayHelp(from, to, cmp.Or(f, always)):
			case f == nil:
				c.consider(a.in(phase...), 0)
			default:
				c.consider(a.in(append(slices.Clip(phase), f)...), 0)
			}
		}
	}
}

// mayHelp is a quick test on the edges that leave a phase, which is given in two parts.
func (a *appeal) mayHelp(from, to set, f *feature) (helps bool) {
	for k := range from {
		inside := from[k] & f.from[k]
		if inside&a.broken[k] != 0 || inside&a.held[k]&^(to[k]&f.to[k]) != 0 {
			return false
		}
		helps = helps || inside&a.leaving[k] != 0 || to[k]&f.to[k]&a.entering[k] != 0
	}
	return helps
}

func (s *search) appealsIn(list int) []*appeal {
	if s.appeals[list] == nil {
		s.appeals[list] = []*appeal{}
		subjectsOf := [...]func(*promise) []subject{s.vocabulary.subjectsOf, s.vocabulary.holdersOf}[list]
		for _, p := range s.promises {
			for _, subject := range subjectsOf(p) {
				s.appeals[list] = append(s.appeals[list], s.appealsTo(subject)...)
			}
		}
	}
	return s.appeals[list]
}
