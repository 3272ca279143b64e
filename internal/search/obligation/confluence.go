package obligation

import (
	"context"
	"slices"
	"time"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
	"reprove/rewrite/unify"
)

const (
	maxDoubts      = 12              // undecided pairs of one operator that are searched for a counterexample
	proverPatience = 2 * time.Second // for one pair
)

// A pair is two equations, or two matches of one, that are instantiated to one left side: the peak.
type pair struct{ first, second *term.Statement }

// checkConfluence joins the critical pairs. Arguments are normal forms, so only overlaps at the top
// count, but an equation may overlap itself by matching a multiset in two ways.
//
// The two results of a pair are compared with the help of the very equations under test. That is
// sound by induction along the terminating evaluation: both results come after the peak.
func (c *checker) checkConfluence() {
	for _, f := range c.operators {
		done := map[*term.Statement]bool{}
		for _, eq := range c.definitions(f) {
			if eq.Predefined {
				continue
			}
			for _, other := range c.candidates(eq.Left) {
				if !done[other] && mayDisagree(eq, other) && !c.checkOverlaps(eq, other) {
					return
				}
			}
			done[eq] = true
		}
	}
}

func mayDisagree(eq, other *term.Statement) bool {
	switch {
	case eq.Owise != other.Owise || eq.Right.IsGround() && term.Equal(eq.Right, other.Right) && !eq.Left.Symbol().Assoc:
		return false
	case eq != other:
		return true
	}
	return eq.Left.Any(hasAxioms) ||
		slices.ContainsFunc(eq.Cond, func(fragment term.Fragment) bool {
			return fragment.Form == term.Matches && fragment.Left.Any(hasAxioms)
		})
}

// checkOverlaps reports false once it has found an error.
func (c *checker) checkOverlaps(eq, other *term.Statement) bool {
	for _, first := range c.extended(eq) {
		for _, second := range c.extended(other) {
			first, second := c.fresh(first), c.fresh(second)
			unifiers, complete := unify.Unify(c.ctx, first.Left, second.Left, &c.names)
			for _, u := range unifiers {
				if p := (pair{instance(first, u), instance(second, u)}); !c.joins(p) && !c.settle(p, eq, other) {
					return false
				}
			}
			if !complete {
				c.assumeConfluence(diag.Warningf(eq.Pos, "%v overlaps %v in more ways than can be listed", bare(eq.Left), bare(other.Left)), eq)
			}
		}
	}
	return true
}

func (p pair) given() term.Condition { return slices.Concat(p.first.Cond, p.second.Cond) }

func (c *checker) joins(p pair) bool {
	if term.Equal(p.first.Right, p.second.Right) {
		return true
	}
	return c.hasLogic() && c.valid(origin{p.first.Left, p.first.Owise}, p.given(), c.equal(p.first.Right, p.second.Right))
}

// settle takes a pair that did not join: it looks for a counterexample, and then asks the prover.
// It reports false on an error.
func (c *checker) settle(p pair, eq, other *term.Statement) bool {
	f := eq.Left.Symbol()
	if c.doubts[f] == maxDoubts {
		return true
	}
	for peak := range c.groundCalls(p.first.Left, withLiterals(p.given(), p.first.Right, p.second.Right)) {
		if violation := c.disagreement(peak, eq, other); violation != nil {
			return c.excuseLookup(p, eq, other, violation)
		}
	}
	claim := &model.Claim{Kind: model.Equation, Name: "confluence", Pos: eq.Pos, Given: p.given(),
		Then: term.Condition{{Left: p.first.Right, Right: p.second.Right}}}
	ctx, cancel := context.WithTimeout(c.ctx, proverPatience)
	defer cancel()
	if c.doubts[f] > 0 || c.prove == nil || !c.prove(ctx, claim) {
		c.doubts[f]++
		c.assumeConfluence(diag.Warningf(eq.Pos, "could not decide whether %s agree wherever both apply", theseEquations(eq, other)), eq)
	}
	return true
}

func theseEquations(eq, other *term.Statement) string {
	if eq == other {
		return "two matches of this equation"
	}
	return "this equation and the one at " + other.Pos.String()
}

func (c *checker) assumeConfluence(reason *diag.Error, eq *term.Statement) {
	c.assumeOneResult(reason, "confluence of the equations of %v", eq.Left.Symbol())
}

// disagreement returns an error if the two equations give the ground call two values.
func (c *checker) disagreement(call *term.Term, eq, other *term.Statement) *diag.Error {
	results := c.results(other, call)
	for _, one := range c.results(eq, call) {
		for _, another := range results {
			if term.Equal(one, another) || c.isStuck(one) || c.isStuck(another) {
				continue
			}
			hint := "give them conditions that exclude each other, or mark one [owise]"
			if eq == other {
				hint = "the result must not depend on which match is taken"
			}
			return diag.Errorf(eq.Pos, "the equations are not confluent: %v is both %v and %v, by %s", call, one, another, theseEquations(eq, other)).
				WithHint("%s", hint)
		}
	}
	return nil
}
