package population

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"reprove/prover/kernel/presburger"
	"reprove/rewrite/builtin"
	"reprove/rewrite/term"
)

// A termSet numbers terms in the order they come.
type termSet struct {
	terms  []*term.Term
	byHash map[uint64][]int
}

func (s *termSet) find(t *term.Term) int {
	for _, i := range s.byHash[t.Hash()] {
		if term.Equal(s.terms[i], t) {
			return i
		}
	}
	return -1
}

func (s *termSet) add(t *term.Term) int {
	if i := s.find(t); i >= 0 {
		return i
	}
	if s.byHash == nil {
		s.byHash = map[uint64][]int{}
	}
	s.byHash[t.Hash()], s.terms = append(s.byHash[t.Hash()], len(s.terms)), append(s.terms, t)
	return len(s.terms) - 1
}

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
	attempt(func() {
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

// withNumbers puts n for each variable of a term that can stand for it.
func (s *space) withNumbers(t *term.Term, n int64) *term.Term {
	var numbers term.Subst
	for _, v := range t.AppendVars(nil) {
		if s.isNumeric(v.Kind()) && s.module.Int(n).Sort().Leq(v.Sort()) {
			numbers = numbers.Bind(v, s.module.Int(n))
		}
	}
	return numbers.Apply(t)
}

func isOpen(t *term.Term) bool { return !t.IsGround() }

func groundOnly(terms []*term.Term) []*term.Term {
	return slices.DeleteFunc(slices.Clone(terms), isOpen)
}

// agentSorts returns the sorts of the parts of a multiset of that sort.
func (s *space) agentSorts(whole *term.Sort) []*term.Sort {
	sorts := []*term.Sort{whole}
	for i := 0; i < len(sorts); i++ {
		for _, d := range s.join.Decls {
			for _, part := range d.Args {
				if d.Result.Leq(sorts[i]) && !slices.ContainsFunc(sorts, part.Leq) {
					sorts = append(sorts, part)
				}
			}
		}
	}
	return sorts
}

// normalOnly drops repeats, and the ground terms that no state holds since equations rewrite them.
func (s *space) normalOnly(terms []*term.Term) []*term.Term {
	var set termSet
	for _, t := range terms {
		if isOpen(t) || term.Equal(s.reduce(t), t) {
			set.add(t)
		}
	}
	return set.terms
}

// admitted drops the agents that no start holds. A part of the condition that cannot be read yet
// is left out, which can only admit more, and doubt says why.
func (c *census) admitted() (agents []*term.Term, doubt *Outside) {
	ways := c.naming(c.claim.Pattern)
	for _, fragment := range c.claim.Given {
		parts := []*term.Term{fragment.Left}
		if fragment.Form == term.Equals && fragment.Left.Is(term.And) && fragment.Right.Is(term.True) {
			parts = fragment.Left.Args()
		}
		for _, fragment.Left = range parts {
			known := c.variables
			doubt = cmp.Or(attempt(func() { ways = definite(c.solve(term.Condition{fragment}, ways...), known) }), doubt)
		}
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

// splitAll replaces each variable of the terms by its shapes. It fails if none has any, or they are too many.
func (s *space) splitAll(terms []*term.Term, width int) (finer []*term.Term, ok bool) {
	for _, t := range terms {
		instances := []*term.Term{t}
		for _, v := range t.AppendVars(nil) {
			var next []*term.Term
			for _, shape := range s.shapes(v, width) {
				ok = ok || !shape.IsVar()
				for _, instance := range instances {
					next = append(next, term.Subst{{Var: v, Value: shape}}.Apply(instance))
				}
				if len(finer)+len(next) > MaxKinds+1 {
					return nil, false
				}
			}
			instances = next
		}
		finer = append(finer, instances...)
	}
	return finer, ok && !slices.ContainsFunc(finer, isDeep)
}

// isDeep reports whether splitting has gone on for so long that t must be of a recursive sort.
func isDeep(t *term.Term) bool {
	size := 0
	return t.Any(func(u *term.Term) bool {
		if !u.Is(term.Successor) {
			size++
		}
		return size > 100
	})
}

// shapes returns terms of which each value of v is an instance. The first naturals, as many as
// width, come one by one. Values that have no constructors to split by stay a variable.
func (s *space) shapes(v *term.Term, width int) []*term.Term {
	var shapes []*term.Term
	for _, sort := range v.Kind().Sorts {
		if sort.Leq(v.Sort()) && (sort.IsKind() || len(s.module.Constructors(sort)) == 0) {
			shapes = append(shapes, s.fresh(sort))
		}
	}
	for _, f := range s.module.Constructors(v.Sort()) {
		for _, d := range f.Decls {
			switch {
			case !d.Result.Leq(v.Sort()):
			case f.Special == term.Successor:
				for n := 1; n < width; n++ {
					shapes = append(shapes, s.module.Int(int64(n)))
				}
				shapes = append(shapes, term.Iterate(f, big.NewInt(int64(width)), s.fresh(d.Args[0])))
			case f.Special == term.Minus:
				for _, positive := range s.shapes(s.fresh(s.module.Int(1).Sort()), width) {
					shapes = append(shapes, term.App(f, positive))
				}
			case slices.Contains([]term.Special{term.Division, term.Floats, term.Strings, term.Qids}, f.Special):
				shapes = append(shapes, s.fresh(d.Result))
			default:
				args := make([]*term.Term, len(d.Args))
				for i, sort := range d.Args {
					args[i] = s.fresh(sort)
				}
				shapes = append(shapes, term.App(f, args...))
			}
		}
	}
	return shapes
}

// checkAgent refuses an element that count would not take for one.
func checkAgent(agent *term.Term) {
	if parts := builtin.Elements(agent); len(parts) != 1 {
		refuse("%s is an agent and also a collection", show(agent))
	}
}
