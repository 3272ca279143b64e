package shell

import (
	"context"
	"errors"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/settle"
	"reprove/rewrite/interrupt"
)

// check checks the draft, and prints its diagnostics.
func (sh *Shell) check(ctx context.Context, options settle.Options) (*settle.Report, error) {
	options.ReadFile = sh.draft.read
	paths := []string{sh.draft.path}
	result, err := interrupt.After(ctx, interrupt.Brief, func() (*settle.Report, error) {
		return settle.Check(ctx, paths, options)
	})
	if err != nil {
		return nil, err
	}
	sh.complain(result.Diagnostics, sh.draft)
	if result.Diagnostics.Err() != nil {
		return nil, errReported
	}
	return result, nil
}

func (sh *Shell) checkAll(ctx context.Context, _ string) error {
	if err := sh.needBlock(); err != nil {
		return err
	}
	result, err := sh.check(ctx, sh.Options)
	if err == nil {
		sh.print.Report(result)
	}
	return err
}

func (sh *Shell) needClaim() error {
	if sh.draft == nil || sh.draft.claim == nil {
		return refusal("no claim is open", "`open CLAIM` picks one")
	}
	return nil
}

// attempt checks the group of the open claim and some more claims, and reports on those alone.
func (sh *Shell) attempt(ctx context.Context, more ...string) (*settle.Report, error) {
	if err := sh.needClaim(); err != nil {
		return nil, err
	}
	d, options := sh.draft, sh.Options
	names := append(more, model.Names(d.block.GroupOf(d.claim).Claims)...)
	options.Survey = true
	options.Only = func(block *model.Block, claim *model.Claim) bool {
		return block.Pos == d.block.Pos && slices.Contains(names, claim.Name)
	}
	result, err := sh.check(ctx, options)
	if err == nil {
		result.Verdicts = slices.DeleteFunc(result.Verdicts, func(v *settle.Verdict) bool {
			return !options.Only(v.Block, v.Claim)
		})
	}
	return result, err
}

// progress shows how the group of the open claim stands, and the goals that are left.
func (sh *Shell) progress(ctx context.Context, more ...string) error {
	result, err := sh.attempt(ctx, more...)
	if err != nil {
		return err
	}
	sh.printf("%s\n", script.NewScope(sh.draft.block).ProveLine(sh.draft.block.GroupOf(sh.draft.claim)))
	sh.print.Statuses(result.Verdicts)
	for _, v := range result.Verdicts {
		sh.print.Unfinished(v)
	}
	return nil
}

func (sh *Shell) open(ctx context.Context, name string) error {
	if err := sh.needBlock(); err != nil {
		return err
	}
	old := sh.draft
	d := &draft{file: old.file, text: old.text, blocks: old.blocks, undone: old}
	for _, block := range slices.Concat([]*model.Block{old.block}, old.blocks) {
		for _, claim := range block.Claims {
			if d.claim == nil && (name == claim.Name || name == block.Name+"."+claim.Name) {
				d.block, d.claim = block, claim
			}
		}
	}
	if d.claim == nil || !d.block.Holds(d.claim.Pos) {
		return diag.Unplacedf("%s states no claim %s", d.path, name).Suggest(name, d.claimNames())
	}
	sh.draft, sh.suggestion = d, nil
	sh.printf("%s\n", d.claim.Text)
	// Inference would give the proof away.
	if group := *d.block.GroupOf(d.claim); group.Method == model.Auto && !group.Assume && takesTactics(d.claim) {
		group.Method = model.Induction
		if d.claim.Kind == model.Equation {
			group.Method = model.Simplify
		}
		if err := sh.regroup(&group, old); err != nil {
			return err
		}
	}
	return sh.progress(ctx)
}

func takesTactics(claim *model.Claim) bool {
	return claim.Kind == model.Safety || claim.Kind == model.Equation || claim.Kind == model.Refines
}

func (sh *Shell) leave(context.Context, string) error {
	if sh.draft != nil {
		left := *sh.draft
		left.claim = nil
		sh.draft = &left
	}
	return nil
}

func (sh *Shell) goals(ctx context.Context, _ string) error {
	result, err := sh.attempt(ctx)
	if err == nil {
		for _, v := range result.Verdicts {
			sh.print.Goals(v)
		}
		for _, v := range result.Verdicts {
			sh.print.Unfinished(v)
		}
	}
	return err
}

func (sh *Shell) explain(ctx context.Context, _ string) error {
	result, err := sh.attempt(ctx)
	if err == nil {
		isOther := func(v *settle.Verdict) bool { return v.Claim.Name != sh.draft.claim.Name }
		sh.print.Explain(slices.DeleteFunc(result.Verdicts, isOther)...)
	}
	return err
}

// hint is about the first claim of the group that fails by itself, and not only with another.
func (sh *Shell) hint(ctx context.Context, _ string) error {
	result, err := sh.attempt(ctx)
	if err != nil {
		return err
	}
	failing := slices.DeleteFunc(result.Verdicts, func(v *settle.Verdict) bool {
		return v.Status != settle.Open && v.Status != settle.Refuted
	})
	if len(failing) == 0 {
		return errors.New("no goal is left")
	}
	failsAlone := func(v *settle.Verdict) bool { return v.Survey == nil || !v.Survey.IsComplete() }
	v := failing[max(0, slices.IndexFunc(failing, failsAlone))]
	sh.print.Verdict(v)
	sh.suggestion = v.Suggestion
	if v.Suggestion != nil {
		v.Suggestion.Text = script.NewScope(v.Block).Statement(v.Suggestion)
		sh.printf("\n`take` adds that lemma.\n")
	}
	return nil
}
