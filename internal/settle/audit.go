package settle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reprove/internal/check/ground"
	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/generate"
	"reprove/rewrite/term"
)

// audit looks at the claims that are settled for ways in which they miss their target. A claim can hold as it is
// typed because its pattern fits no state that matters, or because a sort has no values.
func (b *blockCheck) audit(ctx context.Context, j job) error {
	checks := []func(context.Context, job) error{b.crossCheck, b.checkCalls, b.checkRests, b.checkUndefined,
		b.checkLostSorts, b.checkEmptySorts, b.noteCoverage}
	if b.Module.Loose {
		checks = nil // it has no rules, no stuck calls and no empty sorts
	}
	if b.options.Only == nil {
		checks = append(checks, b.checkVacuity)
	}
	for _, check := range checks {
		own, cancel := context.WithTimeout(ctx, max(b.options.Timeout, DefaultTimeout/4))
		err := check(own, j)
		if cancel(); err != nil || j.faults.Err() != nil {
			return err
		}
	}
	return nil
}

// holding returns the block's claims that have been shown to hold, if only from assumptions.
func (b *blockCheck) holding() []*model.Claim {
	return slices.DeleteFunc(slices.Clone(b.Claims), func(c *model.Claim) bool {
		v := b.outcomes[c].verdict
		return v == nil || !v.Holds() && v.Status != Assumed
	})
}

// crossCheckStates is how many reachable states each proved invariant is tried on. Vacuity needs them anyway.
const crossCheckStates = explore.Glance

func (b *blockCheck) crossCheck(ctx context.Context, j job) error {
	var sample *explore.Sample
	for _, claim := range b.Claims {
		v := b.outcomes[claim].verdict
		if !b.isProved(claim) || claim.Kind != model.Safety || v.States > 0 || len(b.hypothesesOf(claim)) > 0 {
			continue
		}
		if sample == nil {
			sample, _ = b.instances[0].explorer.Sample(ctx, crossCheckStates) // out of time, it has fewer
		}
		if at, _ := sample.Find(ctx, claim); at >= 0 {
			j.faults = append(j.faults, diag.Errorf(claim.Pos,
				"internal error: %s has a proof, but the reachable state %s breaks it",
				claim.Name, brief(sample.States[at])).
				WithHint("this is a bug in reprove; please report it with your input"))
		}
	}
	return nil
}

func brief(t *term.Term) string { return term.Printer{Bare: true, Limit: 300}.Term(t) }

// checkUndefined refuses an operator into a built-in sort that has no equation, if a claim fails once variables
// can stand for its terms. Those are normal forms of the sort, but no proof about numbers or Bools thinks of them.
func (b *blockCheck) checkUndefined(ctx context.Context, j job) error {
	m, builtIn := b.Module, b.Module.BuiltInSorts()
	undefined := slices.DeleteFunc(slices.Clone(m.Symbols), func(f *term.Symbol) bool {
		intoBuiltIn := func(d term.Decl) bool { return !d.Predefined && slices.Contains(builtIn, d.Result) }
		return f.Special != "" || f.Parameter || f.Fixed || m.IsConstructor(f) || m.EquationsOf(f) != nil ||
			!slices.ContainsFunc(f.Decls, intoBuiltIn)
	})
	if len(undefined) == 0 {
		return nil
	}
	world := ground.New(b.instances[0].System)
	world.Extra = undefined
	explorer := explore.In(world, b.Claims)
	for _, claim := range slices.DeleteFunc(b.holding(), func(c *model.Claim) bool { return !isLemma(c) }) {
		found, _ := explorer.Refute(ctx, claim, explore.Quick) // out of time, it has found none
		if found == nil {
			continue
		}
		values := found.Witness
		for _, step := range found.Trace {
			values = slices.Concat(values, step.Subst)
		}
		for _, value := range values {
			for _, part := range generate.Parts(value.Value) {
				if f := part.Symbol(); slices.Contains(undefined, f) {
					j.faults = append(j.faults,
						diag.Errorf(f.Decls[0].Pos,
							"%s has no equation, so %s is a value of the sort %s, and %s fails for %s = %s",
							f, brief(part), part.Sort(), claim.Name, value.Var.Name(), brief(value.Value)).
							WithHint("define it by equations or a param, "+
								"or declare it with ~> if it is to stay stuck"))
					return nil
				}
			}
		}
	}
	return nil
}

// checkEmptySorts finds the claims that hold only if a sort with no ground term has a value, as a proof takes
// it to have.
func (b *blockCheck) checkEmptySorts(ctx context.Context, j job) error {
	for _, claim := range b.holding() {
		empty := b.emptySortsIn(claim)
		fails := func(in *instance) bool { return in.failsWithoutValues(ctx, claim) }
		if empty == nil || !slices.ContainsFunc(b.instances, fails) {
			continue
		}
		text := fmt.Sprintf("the sort %s has a value", strings.Join(empty, " or "))
		j.faults = append(j.faults, diag.Warningf(claim.Pos,
			"%s needs a value of the sort %s, which has no ground term", claim.Name, strings.Join(empty, " or ")).
			WithHint("declare a constructor for it, or make it the sort of a parameter"))
		j.hypotheses = append(j.hypotheses, hypothesis{text: text, affects: only(claim)})
	}
	return nil
}

// emptySortsIn names the sorts with no ground term from which a claim may ask for a value.
func (b *blockCheck) emptySortsIn(claim *model.Claim) (names []string) {
	var vars []*term.Term
	slices.Concat(claim.Given, claim.Then).Any(func(f term.Fragment) bool {
		if f.IsQuantifier() {
			vars = append(vars, f.Terms...)
		}
		return false
	})
	if claim.Kind == model.Reachable {
		for _, t := range slices.Concat(b.Terms(), claim.Terms()) {
			vars = t.AppendVars(vars)
		}
	}
	if vars == nil || claim.Kind != model.Reachable && !isLemma(claim) {
		return nil
	}
	open := model.OpenSorts(b.Module)
	for _, sort := range model.PartSorts(b.Module, vars) {
		if open[sort] && !model.HasValues(b.Module)[sort] {
			names = append(names, sort.Name)
		}
	}
	return names
}

// failsWithoutValues reports whether a claim is found to fail where the sorts with no ground term are empty.
func (in *instance) failsWithoutValues(ctx context.Context, claim *model.Claim) bool {
	world := ground.New(in.System)
	world.Literal = true
	explorer := explore.In(world, []*model.Claim{claim})
	if claim.Kind == model.Reachable {
		trace, _ := explorer.Reach(ctx, claim, explore.Deep) // out of time, it has found none
		return trace == nil
	}
	found, _ := explorer.Refute(ctx, claim, explore.Quick)
	return found != nil
}
