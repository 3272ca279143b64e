package settle

import (
	"context"
	"slices"

	"reprove/internal/check/finite"
	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/obligation"
	"reprove/rewrite/term"
)

// A hypothesis is a premise of a block's proofs that could be neither shown nor refuted.
type hypothesis struct {
	text    string
	affects func(*model.Claim) bool

	doubt *obligation.Doubt // where it is about the equations; its warning is given only if a verdict needs it
}

// doubtful makes a hypothesis of a doubt. What is derived in the logic needs few of them: that has its own word on
// stuck calls, sorts and the choice among equations, and names each function whose termination it takes on trust.
func (b *blockCheck) doubtful(d obligation.Doubt) hypothesis {
	affects := func(claim *model.Claim) bool {
		v, system := b.outcomes[claim].verdict, b.System
		if claim.Kind == model.Equation || v.derived {
			system = &model.System{Module: b.Module}
		}
		reaches := func() bool { return slices.Contains(model.Reached(system, []*model.Claim{claim}), d.Operator) }
		switch {
		case d.Kind == obligation.Constructor || claim.Kind == model.Stabilizes:
			return true
		case d.Kind == obligation.Termination:
			return v.derived && reaches() || slices.Contains(v.Hypotheses, d.Text)
		case d.Kind == obligation.OneResult || d.Kind == obligation.Keys:
			return !v.derived && !b.unambiguous[claim] && (claim.Chance != nil || reaches())
		}
		return false
	}
	return hypothesis{d.Text, affects, &d}
}

// hasLookups reports whether some function has one result only where keys are unique.
func (b *blockCheck) hasLookups() bool {
	<-b.specified
	return b.ambiguousOperators() != nil
}

func (b *blockCheck) ambiguousOperators() (operators []*term.Symbol) {
	for _, h := range b.specification.hypotheses {
		if d := h.doubt; d != nil && (d.Kind == obligation.OneResult || d.Kind == obligation.Keys) {
			operators = append(operators, d.Operator)
		}
	}
	return operators
}

func everyClaim(*model.Claim) bool { return true }

func only(claim *model.Claim) func(*model.Claim) bool {
	return func(c *model.Claim) bool { return c == claim }
}

// speaksOfAllRuns reports whether a claim would hold of a system with no initial state.
func speaksOfAllRuns(c *model.Claim) bool {
	return c.Kind == model.Safety || c.Kind == model.Refines || c.Kind.IsLiveness()
}

// hypothesesOf returns those of the block that affect a claim which has a verdict.
func (b *blockCheck) hypothesesOf(claim *model.Claim) []hypothesis {
	all := slices.Concat(b.specification.hypotheses, b.audited.hypotheses)
	return slices.DeleteFunc(all, func(h hypothesis) bool { return !h.affects(claim) })
}

func textsOf(hypotheses []hypothesis) (texts []string) {
	for _, h := range hypotheses {
		texts = union(texts, []string{h.text})
	}
	return texts
}

// checkCalls rids the claims that were tried on all states of the hypotheses that some calls have one result,
// by looking at each call that the runs and the claim really make.
func (b *blockCheck) checkCalls(ctx context.Context, _ job) error {
	operators := b.ambiguousOperators()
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
		if v := b.outcomes[imported.Original].verdict; v != nil {
			inherited[imported.Claim.Name] = v.Hypotheses
		}
	}
	for _, group := range b.Plan {
		for _, claim := range group.Claims {
			v := b.outcomes[claim].verdict
			if v == nil {
				continue
			}
			hypotheses := textsOf(b.hypothesesOf(claim))
			for _, name := range slices.Concat(v.Uses, v.given) {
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

// doubtsBehind returns a warning for each doubt that is a hypothesis of one of the final verdicts.
func (b *blockCheck) doubtsBehind(verdicts []*Verdict) (warnings diag.List) {
	for _, h := range b.specification.hypotheses {
		needs := func(v *Verdict) bool { return slices.Contains(v.Hypotheses, h.text) }
		if h.doubt != nil && slices.ContainsFunc(verdicts, needs) {
			warnings = append(warnings, h.doubt.Reason)
		}
	}
	return warnings
}
