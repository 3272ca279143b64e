package settle

import (
	"context"
	"slices"

	"reprove/internal/read/model"
	"reprove/internal/search/prove"
)

// unneeded returns the groups that hold none of the chosen claims, nor any of their lemmas.
func (c *checker) unneeded(chosen func(*model.Block, *model.Claim) bool) map[*model.Group]bool {
	unneeded, lemmas := map[*model.Group]bool{}, map[*model.Claim]bool{}
	for _, block := range slices.Backward(c.input.Blocks) {
		for _, group := range slices.Backward(block.Plan) {
			needed := false
			for _, claim := range group.Claims {
				needed = chosen(block, claim) || lemmas[claim] || needed
			}
			unneeded[group] = !needed
			for _, lemma := range group.Lemmas {
				lemmas[lemma] = lemmas[lemma] || needed
			}
		}
		for _, imported := range block.Imported {
			if lemmas[imported.Claim] {
				lemmas[imported.Original] = true
			}
		}
	}
	return unneeded
}

// survey finds out, for each claim that is not proved, which goals of its induction are left.
func (a *attempt) survey(ctx context.Context, claims []*model.Claim) {
	open := slices.DeleteFunc(slices.Clone(claims), func(c *model.Claim) bool { return a.results[c].Status != Open })
	for _, claim := range claims {
		r := a.results[claim]
		prover, unsupported := a.prover()
		if r.lemma != nil || unsupported != nil || a.options.Only != nil && !a.options.Only(a.block.Block, claim) {
			continue
		}
		task := prove.Task{Claims: slices.Concat(open, r.Inferred), Lemmas: proofsOf(a.lemmas),
			Method: a.group.Method, On: a.group.On}
		if r.Status != Open {
			task.Claims = append(task.Claims, claim)
		}
		surveying, cancel := context.WithTimeout(ctx, a.options.Timeout)
		r.Survey, r.Teller = prover.Survey(surveying, task, claim), a.teller(task.Claims)
		cancel()
	}
}
