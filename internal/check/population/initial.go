package population

import (
	"cmp"
	"fmt"
	"slices"

	"reprove/internal/check/presburger"
	"reprove/rewrite/term"
)

// initialAgents returns the kinds of agent that a start can hold. With a refusal, some of them still have variables.
//
// It begins with a variable for each sort of agent. It drops the terms that the claim's first
// condition rules out, whatever their variables stand for, and splits the others by constructors.
func (s *space) initialAgents() (agents []*term.Term, refusal *Outside) {
	for _, sort := range s.agentSorts(s.claim.Pattern.Sort()) {
		agents = append(agents, s.shapes(s.fresh(sort), 1)...)
	}
	agents = slices.DeleteFunc(agents, func(a *term.Term) bool {
		return a.Symbol() == s.join || s.join.Identity != nil && term.Equal(a, s.join.Identity)
	})
	for width := 1; ; {
		agents = s.normalOnly(agents)
		if !slices.ContainsFunc(agents, hasVariables) {
			return agents, nil
		}
		var doubt *Outside
		agents, doubt = s.evaluator(agents).admitted()
		if !slices.ContainsFunc(agents, hasVariables) {
			return agents, nil
		}
		if s.listed < len(s.named.terms) && len(s.named.terms) <= MaxKinds {
			agents = append(agents, s.named.terms[s.listed:]...)
			s.listed = len(s.named.terms)
			continue
		}
		finer, ok := s.splitAll(agents, width)
		if !ok || doubt != nil && width >= readableWidth && !s.canRead(agents) {
			return agents, cmp.Or(doubt, tooMany(agents[slices.IndexFunc(agents, hasVariables)]))
		} else if i := slices.IndexFunc(agents, func(a *term.Term) bool { return s.admitsLarge(a, agents) }); i >= 0 {
			return agents, tooMany(agents[i])
		}
		agents, width = finer, min(2*width, MaxKinds)
	}
}

// admitted drops the agents that no start holds. A part of the condition that cannot be read yet
// is left out, which can only admit more, and doubt says why.
func (e *evaluator) admitted() (agents []*term.Term, doubt *Outside) {
	solutions := e.bindState(e.claim.Pattern)
	for _, fragment := range e.world.Conjuncts(e.claim.Given) {
		known := e.variables
		refusal := attempt(func() { solutions = definite(e.solve(term.Condition{fragment}, solutions...), known) })
		doubt = cmp.Or(refusal, doubt)
	}
	pre := anyOf(solutions)
	absent := pre.Zeros(len(e.agents))
	for p, agent := range e.agents {
		occurs := presburger.And(pre, presburger.Positive(e.whole[p]))
		if !absent[p] && (agent.IsGround() || !e.proves(presburger.Not(occurs))) {
			agents = append(agents, agent)
		}
	}
	return agents, doubt
}

// readableWidth is the width of splitting from which a condition must be readable at least on the ground agents.
const readableWidth = 8

func (s *space) canRead(agents []*term.Term) bool {
	return attempt(func() { s.evaluator(groundOnly(agents)).holds(s.claim.Pattern, s.claim.Given) }) == nil
}

func tooMany(agent *term.Term) *Outside {
	const reason = "the condition before ~> admits %s with too many values: a start may have up to %d kinds of agent"
	return &Outside{Reason: fmt.Sprintf(reason, show(agent), MaxKinds)}
}

// admitsLarge reports whether some start holds an agent with numbers that splitting would never come to.
func (s *space) admitsLarge(agent *term.Term, others []*term.Term) (admits bool) {
	large := s.withNumbers(agent, MaxKinds+1)
	if agent.IsGround() || hasVariables(large) || s.named.find(large) >= 0 || !term.Equal(s.reduce(large), large) {
		return false
	}
	e := s.evaluator(append([]*term.Term{large}, groundOnly(others)...))
	_ = attempt(func() {
		occurs := presburger.And(e.holds(s.claim.Pattern, s.claim.Given), presburger.Positive(e.whole[0]))
		admits = !e.proves(presburger.Not(occurs))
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
