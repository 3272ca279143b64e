package infer

import (
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/read/model"
	"reprove/internal/search/tactic"
)

// Chain returns prove lines for theorems and for those of the same induction that they use.
// Each line has the claims that need each other, and uses only earlier ones.
func Chain(theorems ...*kernel.Theorem) (chain []*model.Group) {
	placed := map[*kernel.Theorem]bool{}
	var place func(*kernel.Theorem)
	place = func(t *kernel.Theorem) {
		if placed[t] || t.Claim() == nil {
			return
		}
		cycle := slices.DeleteFunc(closure(t), func(other *kernel.Theorem) bool {
			return other.Claim() == nil || !slices.Contains(closure(other), t)
		})
		link := lineFor(t)
		for _, member := range slices.Backward(cycle) {
			placed[member], link.Claims = true, append(link.Claims, member.Claim())
		}
		for _, member := range cycle {
			for _, sibling := range member.Siblings() {
				place(sibling)
			}
			for _, used := range member.Uses() {
				if !slices.Contains(link.Claims, used) && !slices.Contains(link.Lemmas, used) {
					link.Lemmas = append(link.Lemmas, used)
				}
			}
		}
		chain = append(chain, link)
	}
	for _, t := range theorems {
		place(t)
	}
	return chain
}

// withInferred returns theorems, and the lemmas that were found for them.
func withInferred(theorems []*kernel.Theorem) (all []*kernel.Theorem) {
	for _, t := range theorems {
		for _, lemma := range closure(t) {
			if (lemma == t || lemma.Claim() != nil && lemma.Claim().IsInferred()) && !slices.Contains(all, lemma) {
				all = append(all, lemma)
			}
		}
	}
	return all
}

// closure returns t and the theorems of its induction that it rests on.
func closure(t *kernel.Theorem) []*kernel.Theorem {
	all, seen := []*kernel.Theorem{t}, map[*kernel.Theorem]bool{t: true}
	for i := 0; i < len(all); i++ {
		for _, sibling := range all[i].Siblings() {
			if !seen[sibling] {
				seen[sibling], all = true, append(all, sibling)
			}
		}
	}
	return all
}

// lineFor returns an empty prove line with the method that proved t.
func lineFor(t *kernel.Theorem) *model.Group {
	c, _ := t.Proof()
	if c.Induction().Scheme() != kernel.Structural {
		return &model.Group{Method: model.Induction, Explicit: true}
	}
	if on := tactic.StatedVariables(c); on != nil {
		return &model.Group{Method: model.InductionOn, On: on, Explicit: true}
	}
	return &model.Group{Method: model.Simplify, Explicit: true}
}
