package settle

import (
	"slices"

	"reprove/internal/read/model"
)

// A hypothesis is a premise of a block's proofs that could be neither shown nor refuted.
type hypothesis struct {
	text    string
	affects func(*model.Claim) bool
}

func everyClaim(*model.Claim) bool { return true }

// speaksOfAllRuns reports whether a claim would hold of a system with no initial state.
func speaksOfAllRuns(c *model.Claim) bool {
	return c.Kind == model.Safety || c.Kind == model.Refines || c.Kind.IsLiveness()
}

// hypothesesOf returns those of the block's specification that affect a claim.
func (b *blockCheck) hypothesesOf(claim *model.Claim) (texts []string) {
	for _, h := range b.specification.hypotheses {
		if h.affects(claim) && !slices.Contains(texts, h.text) {
			texts = append(texts, h.text)
		}
	}
	return texts
}

// finalVerdicts gives each verdict its hypotheses and those of the lemmas that it used, and returns the
// verdicts in the order of the claims. All work must have ended, and earlier blocks must have had their turn.
func (b *blockCheck) finalVerdicts() (verdicts []*Verdict) {
	inherited := map[string][]string{}
	for _, imported := range b.Imported {
		if v := b.outcomes[b.input.Original(imported)].verdict; v != nil {
			inherited[imported.Claim.Name] = v.Hypotheses
		}
	}
	for _, group := range b.Plan {
		for _, claim := range group.Claims {
			v := b.outcomes[claim].verdict
			if v == nil {
				continue
			}
			hypotheses := b.hypothesesOf(claim)
			for _, name := range v.Uses {
				hypotheses = union(hypotheses, inherited[name])
			}
			*v = v.under(hypotheses)
			inherited[claim.Name] = v.Hypotheses
		}
	}
	for _, claim := range b.Claims {
		if v := b.outcomes[claim].verdict; v != nil {
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}
