package shell

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/internal/present/annotate"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
)

// change rewrites the prove line of the open claim.
func (sh *Shell) change(tactic func(*draft, *model.Group) error) error {
	if err := sh.needClaim(); err != nil {
		return err
	}
	d := sh.draft
	if !takesTactics(d.claim) {
		return fmt.Errorf("%s has a method of its own, and takes no tactics", d.claim.Name)
	}
	group := *d.block.GroupOf(d.claim)
	group.Assume = false
	if err := tactic(d, &group); err != nil {
		return err
	}
	return sh.regroup(&group, d)
}

// apply is change, and then shows the goals that are left.
func (sh *Shell) apply(ctx context.Context, tactic func(*draft, *model.Group) error) error {
	if err := sh.change(tactic); err != nil {
		return err
	}
	return sh.progress(ctx)
}

func (sh *Shell) induction(ctx context.Context, argument string) error {
	return sh.apply(ctx, func(d *draft, g *model.Group) error {
		g.Method, g.On = model.Induction, nil
		for name := range strings.FieldsSeq(strings.TrimPrefix(argument, "on ")) {
			vars := slices.Concat(d.claim.Given, d.claim.Then).AppendVars(nil)
			v, err := script.NewScope(d.block).Term(name, vars...)
			if err != nil || !v.IsVar() {
				return fmt.Errorf("%s is no variable of %s", name, d.claim.Name)
			}
			g.Method = model.InductionOn
			g.On = append(g.On, v)
		}
		return nil
	})
}

func (sh *Shell) simplify(ctx context.Context, _ string) error {
	return sh.apply(ctx, func(_ *draft, g *model.Group) error {
		g.Method = model.Simplify
		return nil
	})
}

func (sh *Shell) manualStep(ctx context.Context, _ string) error {
	return sh.apply(ctx, func(d *draft, g *model.Group) error {
		hints, err := script.NewScope(d.block).Hints(sh.input, g.Claims, g.Lemmas)
		g.Hints = slices.Concat(g.Hints, hints)
		return err
	})
}

func (sh *Shell) using(ctx context.Context, names string) error {
	return sh.apply(ctx, func(d *draft, g *model.Group) (err error) {
		g.Lemmas, err = d.lookUp(d.block.AllClaims(), names)
		g.Explicit = names != ""
		return err
	})
}

func (sh *Shell) together(ctx context.Context, names string) error {
	return sh.apply(ctx, joining(strings.TrimPrefix(names, "with ")))
}

// joining is the tactic that brings claims into a group, with the lemmas that they name.
func joining(names string) func(*draft, *model.Group) error {
	return func(d *draft, g *model.Group) error {
		claims, err := d.lookUp(d.block.Claims, names)
		for _, claim := range claims {
			g.Claims = appendNew(g.Claims, claim)
			if d.block.GroupOf(claim).Explicit {
				g.Lemmas = appendNew(g.Lemmas, d.block.GroupOf(claim).Lemmas...)
			}
		}
		g.Lemmas = without(g.Lemmas, g.Claims)
		return err
	}
}

// without returns a new list of the claims that are not among others.
func without(claims, others []*model.Claim) []*model.Claim {
	return slices.DeleteFunc(slices.Clone(claims), func(c *model.Claim) bool { return slices.Contains(others, c) })
}

func appendNew(claims []*model.Claim, more ...*model.Claim) []*model.Claim {
	return slices.Concat(claims, without(more, claims))
}

func (d *draft) lookUp(claims []*model.Claim, names string) ([]*model.Claim, error) {
	for name := range strings.FieldsSeq(names) {
		if model.Find(claims, name) == nil {
			return nil, diag.Unplacedf("no claim %s in proof %s", name, d.block.Name).Suggest(name, model.Names(claims))
		}
	}
	return among(claims, strings.Fields(names)), nil
}

func (sh *Shell) take(ctx context.Context, _ string) error {
	old, lemma := sh.draft, sh.suggestion
	if lemma == nil || old.claim == nil {
		return refusal("no lemma has been suggested", "ask for a `hint` first")
	}
	if err := sh.accept(old.edited(old.insertion(lemma.Text))); err != nil {
		return err
	}
	if err := sh.change(joining(lemma.Name)); err != nil {
		sh.draft = old
		return err
	}
	sh.draft.undone = old
	return sh.progress(ctx)
}

// auto leaves the draft as it was unless it proves the group, since each later step would wait for it again.
func (sh *Shell) auto(ctx context.Context, _ string) error {
	old := sh.draft
	err := sh.change(func(_ *draft, g *model.Group) error {
		g.Method = model.Auto
		return nil
	})
	if err != nil {
		return err
	}
	tried := sh.draft
	result, err := sh.attempt(ctx)
	sh.draft = old
	if err != nil {
		return err
	}
	if !result.Holds() {
		sh.print.Report(result)
		return nil
	}
	next, faults := tried.edited(annotate.Edits(result, tried.path)...)
	next.undone = old
	if err := sh.accept(next, faults); err != nil {
		return err
	}
	added := next.claimsSince(old)
	for _, claim := range added {
		sh.printf("%s\n", claim.Text)
	}
	return sh.progress(ctx, model.Names(added)...)
}
