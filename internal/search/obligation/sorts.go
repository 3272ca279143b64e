package obligation

import (
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/term"
	"reprove/rewrite/unify"
)

// checkSorts proves that each equation's right side has every sort that its left side can have.
func (c *checker) checkSorts() {
	for _, eq := range c.userEquations() {
		c.checkSort(eq, eq.Left.Sort())
		var lower []*term.Sort
		for _, d := range eq.Left.Symbol().Decls {
			if eq.Left.Sort().Leq(d.Result) || slices.Contains(lower, d.Result) {
				continue
			}
			lower = append(lower, d.Result)
			unifiers, _ := unify.Unify(c.ctx, c.names.Fresh(d.Result), eq.Left, &c.names)
			for _, u := range unifiers {
				c.checkSort(instance(eq, u), d.Result)
			}
		}
	}
}

func (c *checker) checkSort(eq *term.Statement, sort *term.Sort) {
	f, fits := eq.Left.Symbol(), term.Condition{{Form: term.HasSort, Left: eq.Right, Sort: sort}}
	if eq.Right.Sort().Leq(sort) || c.valid(origin{eq.Left, eq.Owise}, eq.Cond, fits) {
		return
	}
	reason := diag.Warningf(eq.Pos, "could not show that the right side of this equation has the sort %v", sort)
search:
	for call := range c.groundCalls(eq.Left, withLiterals(eq.Cond, eq.Right)) {
		if violation := c.widening(call); violation != nil {
			reason = violation
			c.add(violation) // proofs go by the sorts that the equations really give
			break
		}
		for _, result := range c.results(eq, call) {
			if result.Sort().IsKind() && call.Sort().Leq(sort) {
				reason = diag.Warningf(eq.Pos, "%v has the sort %v, but its result %v has no sort", call, sort, result).
					WithHint("declare %v with ~> if it is partial", f)
				c.add(reason)
				break search
			}
		}
	}
	c.doubt(Sorts, f, reason, "sort-decreasingness of the equations of %v", f)
}

// widening returns a warning if the result of a ground call has only a larger sort than the call.
func (c *checker) widening(call *term.Term) *diag.Error {
	for _, eq := range c.candidates(call) {
		for _, result := range c.results(eq, call) {
			if !result.Sort().Leq(call.Sort()) && !result.Sort().IsKind() {
				return diag.Warningf(eq.Pos,
					"this equation is not sort-decreasing: %v has the sort %v, but its result %v is only of sort %v",
					call, call.Sort(), result, result.Sort()).
					WithHint("declare %v with a larger result sort, or add a condition", call.Symbol())
			}
		}
	}
	return nil
}
