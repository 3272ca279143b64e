package settle

import (
	"context"
	"slices"
	"time"

	"reprove/internal/diag"
	"reprove/internal/read/model"
)

// settleGroup gives each claim of the group the worst of its verdicts in the block's instances.
func (b *blockCheck) settleGroup(ctx context.Context, j job, group *model.Group) error {
	j.faults = append(j.faults, b.lemmasLeftOut(group)...)
	start := time.Now()
	attempts := make([]*attempt, len(b.instances))
	for i, in := range b.instances {
		attempts[i] = b.newAttempt(j, in, group)
		if err := attempts[i].settle(ctx); err != nil {
			return err
		}
		j.steps = append(j.steps, attempts[i].steps...)
	}

	for _, claim := range group.Claims {
		o := b.outcomes[claim]
		for _, a := range attempts {
			r := a.results[claim]
			if !r.Holds() && r.Status != Assumed {
				r.Params = a.String()
			}
			o.verdict, o.theorems = worse(o.verdict, &r.Verdict), append(o.theorems, r.lemma)
		}
		o.verdict.Block, o.verdict.Claim = b.Block, claim
		if slices.Contains(o.theorems, nil) {
			o.theorems = nil
		}
		o.verdict.addFigures(attempts)
		o.verdict.addFailure(ctx, attempts)
		o.verdict = new(*o.verdict) // a pointer into the result would keep its lemma too
		o.verdict.Elapsed = time.Since(start) / time.Duration(len(group.Claims))
	}
	b.noteUnusedLemmas(group)
	return nil
}

// worse returns the worse of two verdicts on one claim, or the first, with what either used.
func worse(first, second *Verdict) *Verdict {
	if first == nil {
		return second
	}
	order := []Status{Computed, Proved, Assumed, Open, Refuted}
	if slices.Index(order, second.Status) > slices.Index(order, first.Status) {
		first, second = second, first
	}
	if first.Status == Proved || first.Status == Assumed {
		first.Uses, first.RestsOn = union(first.Uses, second.Uses), union(first.RestsOn, second.RestsOn)
		first.States, first.Queries = first.States+second.States, first.Queries+second.Queries
		first.Hypotheses, first.given = union(first.Hypotheses, second.Hypotheses), union(first.given, second.given)
		first.derived = first.derived && second.derived
	}
	return first
}

func union(a, b []string) []string {
	return distinct(slices.Concat(a, b), func(name string) string { return name })
}

// theorems returns the theorems that those of claims which hold have in one instance.
func (b *blockCheck) theorems(claims []*model.Claim, in *instance) []*lemma {
	var theorems []*lemma
	for _, claim := range claims {
		if o := b.outcomes[claim]; o.theorems != nil {
			theorems = append(theorems, o.theorems[in.index])
		}
	}
	return theorems
}

// lemmasLeftOut warns of each lemma that the user asked for, and that does not hold.
func (b *blockCheck) lemmasLeftOut(group *model.Group) diag.List {
	var warnings diag.List
	for _, lemma := range group.Lemmas {
		v := b.outcomes[lemma].verdict
		switch {
		case v == nil || v.Status != Open && v.Status != Refuted || group.Assume || !isLemma(lemma):
		case group.Explicit:
			warnings = append(warnings, diag.Warningf(group.Pos, "lemma %s is left out, since it is %s", lemma.Name,
				v.Status))
		case slices.ContainsFunc(group.Claims, isLemma):
			warnings = append(warnings, diag.Warningf(lemma.Pos, "%s is left out of later proofs, since it is %s",
				lemma.Name, v.Status))
		}
	}
	return warnings
}

func isLemma(claim *model.Claim) bool {
	return claim.Kind == model.Safety || claim.Kind == model.Equation
}

// noteUnusedLemmas points out the lemmas after `using` that a wholly successful group did without.
func (b *blockCheck) noteUnusedLemmas(group *model.Group) {
	if !group.Explicit {
		return
	}
	var used []string
	for _, claim := range group.Claims {
		if b.outcomes[claim].theorems == nil {
			return
		}
		used = append(used, b.outcomes[claim].verdict.Uses...)
	}
	unused := slices.DeleteFunc(model.Names(group.Lemmas), func(name string) bool {
		return slices.Contains(used, name)
	})
	for _, claim := range group.Claims {
		b.outcomes[claim].verdict.Unused = unused
	}
}
