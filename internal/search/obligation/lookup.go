package obligation

import (
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/rewrite/term"
)

const lookupStates = 2000

// excuseLookup reports a violation of confluence, and returns false, unless it is that of a look-up
// such as status(I, < I, S > P) = S on a collection with one key twice. Systems keep their keys
// distinct, so that is an assumption, and an error only where a state or an equation claim has a repeat.
func (c *checker) excuseLookup(p pair, eq, other *term.Statement, violation *diag.Error) bool {
	overAllValues := slices.ContainsFunc(c.block.Claims, func(claim *model.Claim) bool { return claim.Kind == model.Equation })
	if place := keyedArgument(eq.Left); place >= 0 && keyedArgument(other.Left) == place && !overAllValues && repeatsKey(p, eq.Left, place) {
		reached := c.reachedDisagreement(p, place, eq, other)
		if reached == nil {
			violation.Warning = true
			c.assumeOneResult(violation.WithHint("this is harmless as long as no two elements have the same key"),
				"%v is never applied to two elements with the same key", eq.Left.Symbol())
			return true
		}
		violation = reached
	}
	c.add(violation)
	return false
}

// keyedArgument returns the argument that is a collection in which the call picks an element by a
// constant or by another argument, or -1.
func keyedArgument(call *term.Term) int {
	if !hasPlaces(call.Symbol()) {
		return -1
	}
	for i, arg := range call.Args() {
		others := slices.Concat(call.Args()[:i], call.Args()[i+1:])
		isKey := func(t *term.Term) bool {
			return t.IsGround() || slices.ContainsFunc(others, func(other *term.Term) bool { return other.Contains(t) })
		}
		if arg.Any(func(t *term.Term) bool {
			return !t.IsVar() && t.Symbol().Assoc && slices.ContainsFunc(t.Args(), func(element *term.Term) bool { return below(element, isKey) })
		}) {
			return i
		}
	}
	return -1
}

// repeatsKey reports whether the peak's collection has more elements than the pattern names.
func repeatsKey(p pair, pattern *term.Term, place int) bool {
	elements := func(call *term.Term) (n int) {
		for t := range subterms(call.Args()[place]) {
			if !t.IsVar() && t.Symbol().Assoc {
				n += len(t.Args())
			}
		}
		return n
	}
	return elements(p.first.Left) > elements(pattern)
}

// reachedDisagreement looks for a violation on a collection from a reachable state.
func (c *checker) reachedDisagreement(p pair, place int, eq, other *term.Statement) *diag.Error {
	sample, err := explore.New(c.block.System, c.block.Claims).Sample(c.ctx, lookupStates)
	if err != nil {
		return nil
	}
	peak := p.first.Left
	collection := peak.Args()[place]
	var violation *diag.Error
	for _, state := range sample.States {
		for part := range subterms(state) {
			if part.Kind() == collection.Kind() && !c.pattern(collection).Each(part, nil, func(s term.Subst) bool {
				for call := range c.groundCalls(s.Apply(peak), p.given().Map(s.Apply)) {
					violation = c.disagreement(call, eq, other)
					break
				}
				return violation == nil
			}) {
				return violation.WithHint("the state %v is reachable", state)
			}
		}
	}
	return nil
}
