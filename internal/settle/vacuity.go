package settle

import (
	"context"
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/search/explore"
	"reprove/internal/search/infer"
	"reprove/rewrite/term"
)

// checkVacuity flags proved claims whose situation never arises, and rules that can never fire.
// Small instances clear nearly all of them. A suspicion that is left counts only if it is proved.
func (b *blockCheck) checkVacuity(ctx context.Context, j job) error {
	if !slices.ContainsFunc(b.Claims, b.isProvedSafety) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, b.options.Timeout)
	defer cancel()
	a := &absence{blockCheck: b, job: j, known: map[string]bool{}}
	explorer := b.instances[0].explorer

	for _, claim := range b.Claims {
		if !b.isProvedSafety(claim) {
			continue
		}
		suspects, _ := explorer.Unseen(ctx, claim) // out of time, it suspects nothing
		if i := slices.IndexFunc(suspects, func(never *model.Claim) bool { return a.proved(ctx, never) }); i >= 0 {
			v := b.outcomes[claim].verdict
			v.Vacuous, v.Reason = true, "no reachable state matches "+inWordsOf(claim, suspects[i].Pattern)
		}
	}

	unfired, _ := explorer.Unfired(ctx)
	for _, u := range unfired {
		if u.Never != nil && !u.Rule.Predefined && a.proved(ctx, u.Never) {
			name := strings.TrimSpace("rule " + u.Rule.Label)
			j.faults = append(j.faults, diag.Warningf(u.Rule.Pos, "%s can never fire from the initial states of %s", name, b.Name))
		}
	}
	return a.err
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

func (b *blockCheck) isProvedSafety(claim *model.Claim) bool {
	return claim.Kind == model.Safety && b.outcomes[claim].verdict.Status == Proved
}

// An absence proves `never` claims from the theorems of a block.
type absence struct {
	*blockCheck
	job    job
	known  map[string]bool // by statement
	misses int
	err    error
}

// maxMisses ends the attempts in a block whose suspicions keep coming to nothing. Each costs a search for lemmas.
const maxMisses = 24

// proved reports whether a brief attempt proves never in every instance.
func (a *absence) proved(ctx context.Context, never *model.Claim) bool {
	statement := script.NewScope(a.Block).Statement(never)
	if proved, known := a.known[statement]; known || a.misses == maxMisses {
		return proved
	}
	group := &model.Group{Claims: []*model.Claim{never}, Lemmas: a.AllClaims()}
	a.known[statement] = !slices.ContainsFunc(a.instances, func(in *instance) bool {
		attempt := a.newAttempt(a.job, in, group).aside(never, model.Auto)
		attempt.lemmas = slices.DeleteFunc(attempt.lemmas, restsOnTrust)
		open, err := attempt.applyMethod(ctx, group.Claims, attempt.lemmas)
		// A suspect that a long run refutes, or that is merely hard, must not hold up the others.
		if err == nil && len(open) > 0 && !attempt.refute(ctx, never, explore.Far) {
			ctx, cancel := shareOf(ctx, 0.2)
			defer cancel()
			task := attempt.inferenceTask(never)
			task.Brief = true
			var found infer.Result
			if found, err = infer.Prove(ctx, task); found.Theorem != nil {
				open = nil
			}
		}
		if err != nil {
			a.err = err
		}
		return err != nil || len(open) > 0
	})
	if !a.known[statement] {
		a.misses++
	}
	return a.known[statement]
}
