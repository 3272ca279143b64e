package population

import (
	"cmp"
	"fmt"
	"slices"

	"reprove/internal/check/presburger"
	"reprove/rewrite/term"
)

// starters returns the kinds of agent that a start can hold. With a refusal, some of them still have variables.
//
// It begins with a variable for each sort of agent. It drops the terms that the claim's first
// condition rules out, whatever their variables stand for, and splits the others by constructors.
func (s *space) starters() (agents []*term.Term, refusal *Outside) {
	for _, sort := range s.agentSorts(s.claim.Pattern.Sort()) {
		agents = append(agents, s.shapes(s.fresh(sort), 1)...)
	}
	agents = slices.DeleteFunc(agents, func(a *term.Term) bool {
		return a.Symbol() == s.join || s.join.Identity != nil && term.Equal(a, s.join.Identity)
	})
	for width := 1; ; {
		agents = s.normalOnly(agents)
		if !slices.ContainsFunc(agents, isOpen) {
			return agents, nil
		}
		var doubt *Outside
		if agents, doubt = s.census(agents).admitted(); !slices.ContainsFunc(agents, isOpen) {
			return agents, nil
		}
		if s.listed < len(s.named.terms) && len(s.named.terms) <= MaxKinds {
			agents, s.listed = append(agents, s.named.terms[s.listed:]...), len(s.named.terms)
			continue
		}
		finer, ok := s.splitAll(agents, width)
		if !ok || doubt != nil && width >= patience && !s.canRead(agents) {
			return agents, cmp.Or(doubt, tooMany(agents[slices.IndexFunc(agents, isOpen)]))
		} else if i := slices.IndexFunc(agents, func(a *term.Term) bool { return s.admitsLarge(a, agents) }); i >= 0 {
			return agents, tooMany(agents[i])
		}
		agents, width = finer, min(2*width, MaxKinds)
	}
}

// admitted drops the agents that no start holds. A part of the condition that cannot be read yet
// is left out, which can only admit more, and doubt says why.
func (c *census) admitted() (agents []*term.Term, doubt *Outside) {
	ways := c.naming(c.claim.Pattern)
	for _, fragment := range c.world.Conjuncts(c.claim.Given) {
		known := c.variables
		doubt = cmp.Or(attempt(func() { ways = definite(c.solve(term.Condition{fragment}, ways...), known) }), doubt)
	}
	pre := anyOf(ways)
	absent := pre.Zeros(len(c.agents))
	for p, agent := range c.agents {
		if !absent[p] && (agent.IsGround() || !c.proves(presburger.Not(presburger.And(pre, presburger.Positive(c.whole[p]))))) {
			agents = append(agents, agent)
		}
	}
	return agents, doubt
}

// patience is the width of splitting from which a condition must be readable at least on the ground agents.
const patience = 8

func (s *space) canRead(agents []*term.Term) bool {
	return attempt(func() { s.census(groundOnly(agents)).holds(s.claim.Pattern, s.claim.Given) }) == nil
}

func tooMany(agent *term.Term) *Outside {
	const reason = "the condition before ~> admits %s with too many values: a start may have up to %d kinds of agent"
	return &Outside{Reason: fmt.Sprintf(reason, show(agent), MaxKinds)}
}

// admitsLarge reports whether some start holds an agent with numbers that splitting would never come to.
func (s *space) admitsLarge(agent *term.Term, others []*term.Term) (admits bool) {
	large := s.withNumbers(agent, MaxKinds+1)
	if agent.IsGround() || isOpen(large) || s.named.find(large) >= 0 || !term.Equal(s.reduce(large), large) {
		return false
	}
	c := s.census(append([]*term.Term{large}, groundOnly(others)...))
	_ = attempt(func() {
		admits = !c.proves(presburger.Not(presburger.And(c.holds(s.claim.Pattern, s.claim.Given), presburger.Positive(c.whole[0]))))
	})
	return admits
}

// simplest returns the first few ground instances of some agents.
func (s *space) simplest(agents []*term.Term, few int) []*term.Term {
	for _, width := range []int{1, 2, 4} {
		if finer, ok := s.splitAll(agents, width); ok {
			agents = finer
		}
	}
	agents = s.normalOnly(groundOnly(agents))
	return agents[:min(few, len(agents))]
}
