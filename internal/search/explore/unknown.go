package explore

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/loose"
	"reprove/rewrite/term"
)

// This file is about the unknown values of a module of CafeOBJ.

// Witnesses yields values that break an Equation, one for each model in which some are found.
func (e *Explorer) Witnesses(ctx context.Context, c *model.Claim, effort Effort) iter.Seq2[*ground.World, term.Subst] {
	return func(yield func(*ground.World, term.Subst) bool) {
		for _, sp := range e.spaces(ctx) {
			found := e.NewHunt(c).tryValues(ctx, sp, int(effort)/workPerValue)
			if found != nil && !yield(sp.idle.Fork(), found.Witness) {
				return
			}
		}
	}
}

// IsCertain reports whether the values that break an Equation in one model do so in all.
func IsCertain(ctx context.Context, w *ground.World, c *model.Claim, witness term.Subst) bool {
	return w.IsCertain(ctx, witness, slices.Concat(c.Given, c.Then))
}

// choicesOf says which unknown values a witness depends on.
func choicesOf(ctx context.Context, w *ground.World, c *model.Claim, witness term.Subst) string {
	const most = 6
	if !w.Module.Loose || IsCertain(ctx, w, c, witness) {
		return ""
	}
	bare := term.Printer{Bare: true, Limit: 200}
	var texts []string
	for _, choice := range w.Chosen(ctx, witness, slices.Concat(c.Given, c.Then)) {
		if !loose.IsComparison(choice.Call.Symbol()) {
			texts = append(texts, fmt.Sprintf("%s is %s", bare.Term(choice.Call), bare.Term(choice.Value)))
		}
	}
	switch {
	case texts == nil:
		return ", in the model where different terms are different values"
	case len(texts) > most:
		texts = append(texts[:most], fmt.Sprintf("%d more calls have chosen values", len(texts)-most))
	}
	return ", in a model where " + strings.Join(texts, " and ")
}
