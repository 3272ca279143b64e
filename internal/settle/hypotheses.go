package settle

import (
	"context"
	"slices"

	"reprove/internal/check/finite"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A hypothesis is a premise of a block's proofs that could be neither shown nor refuted.
type hypothesis struct {
	text    string
	affects func(*model.Claim) bool

	ambiguous *term.Symbol // where it only says that each call of this operator has one result
}

func everyClaim(*model.Claim) bool { return true }

func only(claim *model.Claim) func(*model.Claim) bool {
	return func(c *model.Claim) bool { return c == claim }
}

// speaksOfAllRuns reports whether a claim would hold of a system with no initial state.
func speaksOfAllRuns(c *model.Claim) bool {
	return c.Kind == model.Safety || c.Kind == model.Refines || c.Kind.IsLiveness()
}

// hypothesesOf returns those of the block that affect a claim.
func (b *blockCheck) hypothesesOf(claim *model.Claim) (texts []string) {
	for _, h := range slices.Concat(b.specification.hypotheses, b.audited.hypotheses) {
		isShown := h.ambiguous != nil && b.unambiguous[claim]
		if h.affects(claim) && !isShown && !slices.Contains(texts, h.text) {
			texts = append(texts, h.text)
		}
	}
	return texts
}

// checkCalls rids the claims that were tried on all states of the hypotheses that some calls have one result,
// by looking at each call that the runs and the claim really make.
func (b *blockCheck) checkCalls(ctx context.Context, _ job) error {
	var operators []*term.Symbol
	for _, h := range b.specification.hypotheses {
		if h.ambiguous != nil {
			operators = append(operators, h.ambiguous)
		}
	}
	b.unambiguous = map[*model.Claim]bool{}
	for _, claim := range b.holding() {
		if v := b.outcomes[claim].verdict; operators != nil && v.States > 0 && v.Uses == nil {
			b.unambiguous[claim] = !slices.ContainsFunc(b.instances, func(in *instance) bool {
				return finite.CheckCalls(ctx, in.System, claim, operators) != nil
			})
		}
	}
	return nil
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
