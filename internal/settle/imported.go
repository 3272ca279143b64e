package settle

import (
	"context"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// adoptAll makes lemmas of the claims that the block includes from others.
func (b *blockCheck) adoptAll(ctx context.Context) {
	for _, imported := range b.Imported {
		err := diag.Recover(func() error { return b.adopt(imported) })
		b.imports.faults = append(b.imports.faults, diag.From(err)...)
		if !b.options.Certify {
			close(b.outcomes[imported.Claim].settled)
		}
	}
	if !b.options.Certify || b.Imported == nil {
		return
	}
	b.job(ctx, "the lemmas of "+b.Name, &b.imports, b.deriveImported)
	for _, imported := range b.Imported {
		close(b.outcomes[imported.Claim].settled)
	}
}

// adopt makes another block's claim a lemma of this one, if it holds there.
func (b *blockCheck) adopt(imported model.Import) error {
	original, own := b.outcomes[imported.Original], b.outcomes[imported.Claim]
	<-original.settled
	own.verdict = original.export.verdict
	if original.export.theorems == nil {
		return nil
	}
	var lemmas []*lemma
	for _, in := range b.instances {
		adopted, err := in.theory.Adopt(imported.Claim, original.export.theorems)
		if err != nil {
			return diag.Warningf(b.Pos, "lemma %s of %s is left out: %v", imported.Claim.Name, imported.From.Name, err)
		}
		lemmas = append(lemmas, in.given(adopted))
	}
	own.theorems = lemmas
	return nil
}

// deriveImported proves the included lemmas once more, in this block's own theory. Its derivation in a certificate then
// stands by itself. A lemma for which that fails stays a hypothesis there, which the other block meets.
func (b *blockCheck) deriveImported(ctx context.Context, j job) error {
	for _, group := range b.importedPlan() {
		for _, in := range b.instances {
			a := b.newAttempt(j, in, group)
			if err := a.settle(ctx); err != nil {
				return err
			}
			for _, step := range a.steps {
				claim := model.Find(group.Claims, step.Claim)
				if r := a.results[claim]; step.Derived && r.Status == Proved {
					b.outcomes[claim].theorems[in.index], j.steps = r.lemma, append(j.steps, step)
				}
			}
		}
	}
	return nil
}

// importedPlan returns the groups by which the included lemmas were derived, in this block's terms.
func (b *blockCheck) importedPlan() (plan []*model.Group) {
	byOriginal := map[*model.Group]*model.Group{}
	for _, imported := range b.Imported {
		o, original := b.outcomes[imported.Claim], imported.From.GroupOf(imported.Original)
		if o.theorems == nil || o.verdict.Status != Proved || !o.verdict.derived || original == nil {
			continue
		}
		if byOriginal[original] == nil {
			byOriginal[original] = &model.Group{Method: original.Method}
		}
		group := byOriginal[original]
		group.Claims = append(group.Claims, imported.Claim)
		for _, v := range imported.Claim.Vars() {
			isNamed := func(on *term.Term) bool { return on.Name() == v.Name() }
			if slices.ContainsFunc(original.On, isNamed) && !slices.ContainsFunc(group.On, isNamed) {
				group.On = append(group.On, v)
			}
		}
	}
	var earlier []*model.Claim
	for _, imported := range b.Imported {
		if byOriginal[imported.From.GroupOf(imported.Original)] == nil {
			earlier = append(earlier, imported.Claim)
		}
	}
	for _, imported := range b.Imported {
		for _, original := range imported.From.Plan {
			if group := byOriginal[original]; group != nil && !slices.Contains(plan, group) {
				group.Lemmas, plan = slices.Clip(earlier), append(plan, group)
				earlier = append(earlier, group.Claims...)
			}
		}
	}
	return plan
}
