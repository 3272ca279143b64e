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

// IsAbsurd reports whether the instance says no more than that the scene cannot be.
func (in *Instance) IsAbsurd() bool { return in.Never && len(in.Given) == 0 }

func (in *Instance) String() string {
	if in.Never && in.Free == nil {
		return Fact{Cond: in.Given, Denied: true}.String()
	}
	return Fact{Cond: in.Condition()}.String()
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

// InState returns an instance of an invariant for each match of its pattern in a state of the scene. A variable that
// the pattern repeats may match different terms, and the instance then supposes that they are equal.
func (s *Scene) InState(claim *model.Claim, state *term.Term) (found []*Instance) {
	if claim.Pattern.Kind() != state.Kind() {
		return nil
	}
	pattern, copies := linear(claim.Pattern, namesOf(Of(claim).allVars()))
	match.Compile(pattern).Each(state, nil, func(values term.Subst) bool {
		in := s.Instance(claim, values)
		for _, copied := range copies {
			first, again := values.Lookup(copied.Value), values.Lookup(copied.Var)
			if !term.Equal(first, again) {
				in.Given = slices.Insert(in.Given, 0, term.Fragment{Form: term.Equals, Left: first, Right: again})
			}
		}
		found = append(found, in)
		return len(found) < maxInstances
	})
	return found
}

// linear gives each later occurrence of a variable a new one, and returns the old one for each of those.
func linear(pattern *term.Term, taken names) (_ *term.Term, copies term.Subst) {
	var seen []*term.Term
	var rename func(*term.Term) *term.Term
	rename = func(t *term.Term) *term.Term {
		switch {
		case t.IsGround():
			return t
		case !t.IsVar():
			return t.MapOperands(rename)
		case term.Index(seen, t) < 0:
			seen = append(seen, t)
			return t
		}
		again := taken.fresh(t.Name(), t.Sort())
		copies = copies.Bind(again, t)
		return again
	}
	return rename(pattern), copies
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
