package model

import (
	"slices"

	"reprove/rewrite/term"
)

// Terms returns the terms of a system's inits and rules.
func (s *System) Terms() []*term.Term {
	var terms []*term.Term
	for _, init := range s.Inits {
		terms = init.Cond.AppendTerms(append(terms, init.Term))
	}
	for _, rule := range s.Rules {
		terms = rule.Cond.AppendTerms(append(terms, rule.Left, rule.Right))
	}
	return terms
}

// Terms returns the terms of a claim, and of the system that it refines.
func (c *Claim) Terms() []*term.Term {
	terms := c.Then.AppendTerms(c.Given.AppendTerms([]*term.Term{c.Pattern, c.Goal, c.Image}))
	if c.Target != nil {
		terms = append(terms, c.Target.Terms()...)
	}
	return slices.DeleteFunc(terms, func(t *term.Term) bool { return t == nil })
}

// Reached returns the operators that a system and its claims can come to apply: all constructors, those in their
// terms, and those that the equations and memberships of any of these apply in turn.
func Reached(system *System, claims []*Claim) (found []*term.Symbol) {
	m := system.Module
	seen := make([]bool, len(m.Symbols))
	add := func(f *term.Symbol) {
		if f != nil && !seen[f.Index] {
			seen[f.Index], found = true, append(found, f)
		}
	}
	addAll := func(terms []*term.Term) {
		for _, t := range terms {
			t.Any(func(u *term.Term) bool {
				add(u.Symbol())
				return false
			})
		}
	}
	addAll(system.Terms())
	for _, claim := range claims {
		addAll(claim.Terms())
	}
	for _, mb := range m.Memberships {
		addAll(mb.Cond.AppendTerms(nil))
	}
	for _, f := range m.Symbols {
		if m.IsConstructor(f) {
			add(f)
		}
	}
	for i := 0; i < len(found); i++ {
		for _, eq := range m.EquationsOf(found[i]) {
			addAll(eq.Cond.AppendTerms([]*term.Term{eq.Right}))
		}
	}
	return found
}

// StatedTerms returns the terms of a block's system, claims, weights and manual steps.
func (b *Block) StatedTerms() []*term.Term {
	terms := b.Terms()
	for _, claim := range b.AllClaims() {
		terms = append(terms, claim.Terms()...)
	}
	for _, group := range b.Plan {
		terms = append(terms, group.Ranking...)
		for _, hint := range group.Hints {
			terms = hint.If.AppendTerms(append(terms, hint.Cases, hint.Unfold))
			for _, binding := range hint.With {
				terms = append(terms, binding.Value)
			}
		}
	}
	for _, s := range slices.Concat(b.Rules, b.Module.Memberships) {
		terms = s.Cond.AppendTerms(append(terms, b.Weights[s]))
	}
	return slices.DeleteFunc(terms, func(t *term.Term) bool { return t == nil })
}

// Calls returns the operators that evaluating the terms may come to apply, each once.
func Calls(m *term.Module, terms ...*term.Term) (found []*term.Symbol) {
	seen := map[*term.Symbol]bool{}
	terms = slices.Clip(terms)
	for i := 0; i < len(terms); i++ {
		terms[i].Any(func(t *term.Term) bool {
			if f := t.Symbol(); f != nil && !seen[f] {
				seen[f], found = true, append(found, f)
				for _, eq := range m.EquationsOf(f) {
					terms = eq.Cond.AppendTerms(append(terms, eq.Right))
				}
			}
			return false
		})
	}
	return found
}
