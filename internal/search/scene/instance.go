package scene

import (
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// maxInstances bounds the instances of one claim in one scene.
const maxInstances = 40

// An Instance is what a claim says of some terms of a scene.
type Instance struct {
	With        term.Subst // for the claim's own variables
	Given, Then term.Condition
	Never       bool
	Free        []*term.Term // it holds for all values of these
}

// Condition returns the instance as a formula.
func (in *Instance) Condition() term.Condition {
	cond := in.Then
	switch {
	case in.Never:
		cond = term.Condition{{Form: term.Negation, Parts: []term.Condition{in.Given}}}
	case len(in.Given) > 0:
		cond = term.Condition{{Form: term.Implication, Parts: []term.Condition{in.Given, in.Then}}}
	}
	if in.Free != nil {
		cond = term.Condition{{Form: term.Forall, Terms: in.Free, Parts: []term.Condition{cond}}}
	}
	return cond
}

// Instance puts terms of the scene for some variables of a claim, and keeps the others apart from the scene's.
func (s *Scene) Instance(claim *model.Claim, with term.Subst) *Instance {
	taken, values := namesOf(s.allVars()), slices.Clone(with)
	for _, v := range Of(claim).allVars() {
		if values.Lookup(v) == nil {
			values = values.Bind(v, taken.fresh(v.Name(), v.Sort()))
		}
	}
	in := &Instance{With: with, Given: claim.Given.Map(values.Apply), Then: claim.Then.Map(values.Apply)}
	in.Never, in.Free = claim.Never, slices.Concat(in.Given, in.Then).Free(s.Vars())
	return in
}

// InState returns an instance of an invariant for each match of its pattern in a state of the scene.
func (s *Scene) InState(claim *model.Claim, state *term.Term) (found []*Instance) {
	if claim.Pattern.Kind() != state.Kind() {
		return nil
	}
	match.Compile(claim.Pattern).Each(state, nil, func(values term.Subst) bool {
		found = append(found, s.Instance(claim, values))
		return len(found) < maxInstances
	})
	return found
}

// AtTerms returns instances of an equation that extend some values: where one of its sides is among the given terms,
// and else at the variables of the scene.
func (s *Scene) AtTerms(claim *model.Claim, given term.Subst, terms []*term.Term) (found []*Instance) {
	var partial []term.Subst
	for _, side := range claim.Then.AppendTerms(nil) {
		if side == nil || side.IsVar() || side.IsGround() {
			continue
		}
		pattern := match.Compile(side)
		for _, t := range terms {
			if t.Kind() == side.Kind() {
				pattern.Each(t, given, func(values term.Subst) bool {
					partial = append(partial, values)
					return len(partial) < maxInstances
				})
			}
		}
	}
	partial = append(partial, given)
	for _, v := range slices.Concat(claim.Given, claim.Then).Free(nil) {
		partial = s.extend(partial, v)
	}
	for _, values := range partial {
		found = append(found, s.Instance(claim, values))
	}
	return found
}

// extend gives a variable each of the scene's as its value, where it has none yet.
func (s *Scene) extend(partial []term.Subst, v *term.Term) (longer []term.Subst) {
	for _, values := range partial {
		if values.Lookup(v) != nil {
			longer = append(longer, values)
			continue
		}
		for _, own := range s.Vars() {
			if Fits(own, v.Sort()) {
				longer = append(longer, values.Bind(v, own))
			}
		}
	}
	return longer[:min(len(longer), maxInstances)]
}
