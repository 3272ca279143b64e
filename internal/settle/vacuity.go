package settle

import (
	"context"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// suspectShare is the share of the time that the lemmas for one suspicion may take.
const suspectShare = 0.2

// checkVacuity flags proved claims whose situation never arises, and rules that can never fire.
// Small instances clear nearly all of them. A suspicion that is left counts only if it is proved.
func (b *blockCheck) checkVacuity(ctx context.Context, j job) error {
	p, explorer := b.newSideProver(j), b.instances[0].explorer
	ofRuns := false
	for _, claim := range b.Claims {
		if !b.isProved(claim) {
			continue
		}
		ofRuns = ofRuns || claim.Kind == model.Safety || claim.Kind.IsLiveness()
		suspects, _ := explorer.Unseen(ctx, claim) // out of time, it suspects nothing
		i := slices.IndexFunc(suspects, func(never *model.Claim) bool { return p.proves(ctx, never, suspectShare) })
		if i >= 0 {
			v := b.outcomes[claim].verdict
			v.Vacuous, v.Reason = true, absence(claim, suspects[i])
		}
	}
	if !ofRuns {
		return nil
	}
	unfired, _ := explorer.Unfired(ctx)
	// Where rules that the sample has missed can fire after all, the system is merely deep.
	const maxDeepRules = 3
	for _, u := range unfired {
		if p.refutations() >= maxDeepRules {
			break
		}
		if u.Never != nil && !u.Rule.Predefined && p.proves(ctx, u.Never, suspectShare) {
			name := strings.TrimSpace("rule " + u.Rule.Label)
			j.faults = append(j.faults, diag.Warningf(u.Rule.Pos, "%s can never fire from the initial states of %s",
				name, b.Name))
		}
	}
	return nil
}

// absence says what never arises.
func absence(claim, never *model.Claim) string {
	switch {
	case never.Pattern == nil:
		return "no values meet its condition"
	case never.Given != nil:
		return "no reachable state that matches its pattern meets " +
			term.Printer{Bare: true, Limit: 200}.Condition(never.Given)
	}
	return "no reachable state matches " + inWordsOf(claim, never.Pattern)
}

// inWordsOf prints a pattern with the variables of claim, as far as it has them of the right sorts.
func inWordsOf(claim *model.Claim, pattern *term.Term) string {
	spare := claim.Pattern.AppendVars(nil)
	var renaming term.Subst
	for _, v := range pattern.AppendVars(nil) {
		name := term.Var("_", v.Sort())
		if i := slices.IndexFunc(spare, func(own *term.Term) bool { return own.Sort() == v.Sort() }); i >= 0 {
			name = spare[i]
			spare = slices.Delete(spare, i, i+1)
		}
		renaming = renaming.Bind(v, name)
	}
	return term.Printer{Bare: true}.Term(renaming.Apply(pattern))
}

func (b *blockCheck) isProved(claim *model.Claim) bool {
	v := b.outcomes[claim].verdict
	return v != nil && v.Status == Proved
}
