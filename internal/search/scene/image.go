package scene

import (
	"reprove/internal/read/model"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// Step returns the most general step of a rule.
func Step(system *model.System, rule *term.Statement) *Scene {
	step := &Scene{Before: rule.Left, After: rule.Right, Facts: holding(rule.Cond)}
	if system.Reach == nil {
		return step.extended(system.Module)
	}
	return step
}

// Image returns what a refinement maps a state to, or nil if its pattern does not match the state as it is written.
func Image(claim *model.Claim, state *term.Term) (image *term.Term) {
	if claim.Pattern.Kind() == state.Kind() {
		match.Compile(claim.Pattern).Each(state, nil, func(values term.Subst) bool {
			image = values.Apply(claim.Image)
			return false
		})
	}
	return image
}
