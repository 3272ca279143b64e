package tactic

import (
	"slices"

	"reprove/internal/check/kernel"
)

// Uses returns the other conjectures that the settled goals of c appeal to.
func (a *Attempt) Uses(c *kernel.Conjecture) (used []*kernel.Conjecture) {
	for i := range c.Goals() {
		if refutation := c.Refutation(i); refutation != nil {
			refutation.Walk(func(r *kernel.Refutation) {
				if other := r.Step().Hypothesis; other != nil && other != c && !slices.Contains(used, other) {
					used = append(used, other)
				}
			})
		}
	}
	return used
}

// A role is what a source does in a refutation.
type role int

const (
	unused role = iota
	helps       // or else the search brought it in for nothing
	closes      // an instance of it refutes some case
)

func (s *source) roleIn(refutation *kernel.Refutation) (most role) {
	if refutation == nil {
		return unused
	}
	refutation.Walk(func(r *kernel.Refutation) {
		if step := r.Step(); step.Rule == kernel.Instantiate && step.Lemma == s.lemma && step.Hypothesis == s.hypothesis {
			if most = max(most, helps); len(r.Cases()) == 0 {
				most = closes
			}
		}
	})
	return most
}

// Trim proves c's goals again without each lemma that the search may have brought in for nothing.
func (a *Attempt) Trim(c *kernel.Conjecture) {
	sources, kept := a.sourcesUsedBy(c), map[*source]bool{}
	for _, s := range sources {
		kept[s] = s.hypothesis == c
		for i := 0; i < c.Goals() && !kept[s]; i++ {
			kept[s] = s.roleIn(c.Refutation(i)) == closes
		}
	}
	for i := range c.Goals() {
		isDoubtful := func(s *source) bool { return !kept[s] && s.roleIn(c.Refutation(i)) != unused }
		doubtful := those(sources, isDoubtful)
		if len(doubtful) > 1 && a.redo(c, i, those(sources, func(s *source) bool { return kept[s] })) {
			continue
		}
		for _, doubted := range doubtful {
			kept[doubted] = isDoubtful(doubted) &&
				!a.redo(c, i, those(sources, func(s *source) bool { return s != doubted && (kept[s] || isDoubtful(s)) }))
		}
	}
}

// sourcesUsedBy returns c's own hypothesis, and the sources that its refutations instantiate.
func (a *Attempt) sourcesUsedBy(c *kernel.Conjecture) []*source {
	lemmas, hypotheses := map[*kernel.Theorem]bool{}, map[*kernel.Conjecture]bool{c: true}
	for i := range c.Goals() {
		if refutation := c.Refutation(i); refutation != nil {
			refutation.Walk(func(r *kernel.Refutation) { lemmas[r.Step().Lemma], hypotheses[r.Step().Hypothesis] = true, true })
		}
	}
	return slices.DeleteFunc(a.sourcesFor(c), func(s *source) bool {
		return s.lemma != nil && !lemmas[s.lemma] || s.hypothesis != nil && !hypotheses[s.hypothesis]
	})
}

// Spare proves the other conjectures without one, and drops it. It reports whether it could.
func (a *Attempt) Spare(spared *kernel.Conjecture) bool {
	// The goals that it closes come first, as they are the likeliest to need it.
	for _, least := range []role{closes, helps} {
		for _, c := range a.conjectures {
			for i := 0; i < c.Goals() && c != spared; i++ {
				if (&source{hypothesis: spared}).roleIn(c.Refutation(i)) >= least &&
					!a.redo(c, i, those(a.sourcesFor(c), func(s *source) bool { return s.hypothesis != spared })) {
					return false
				}
			}
		}
	}
	a.Drop(spared)
	return true
}

// redo refutes a settled goal again from other sources, and reports whether it could.
// A proof that is much longer is not worth the lemma that it saves.
func (a *Attempt) redo(c *kernel.Conjecture, goal int, sources []*source) bool {
	budget := 30
	c.Refutation(goal).Walk(func(*kernel.Refutation) { budget += 3 })
	refutation, _ := a.refute(c, goal, sources, true, budget)
	return refutation != nil && c.Settle(goal, refutation)
}

func those(sources []*source, wanted func(*source) bool) []*source {
	return slices.DeleteFunc(slices.Clone(sources), func(s *source) bool { return !wanted(s) })
}
