package infer

import (
	"slices"

	"reprove/prover/kernel"
	"reprove/prover/model"
)

// A Link is inferred lemmas that must be proved together, with the claims that their proofs use.
type Link struct {
	Claims []*model.Claim
	Uses   []*model.Claim // other than its own
}

// chainOf orders theorems of one induction, and all that they use, so that each link uses only earlier ones.
func chainOf(theorems ...*kernel.Theorem) (chain []Link) {
	placed := map[*kernel.Theorem]bool{}
	var place func(*kernel.Theorem)
	place = func(t *kernel.Theorem) {
		if placed[t] || t.Claim() == nil {
			return
		}
		cycle := slices.DeleteFunc(closure(t), func(other *kernel.Theorem) bool {
			return other.Claim() == nil || !slices.Contains(closure(other), t)
		})
		var link Link
		for _, member := range slices.Backward(cycle) {
			placed[member], link.Claims = true, append(link.Claims, member.Claim())
		}
		for _, member := range cycle {
			for _, sibling := range member.Siblings() {
				place(sibling)
			}
			for _, used := range member.Uses() {
				if !slices.Contains(link.Claims, used) && !slices.Contains(link.Uses, used) {
					link.Uses = append(link.Uses, used)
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
