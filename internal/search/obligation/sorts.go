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
	if eq.Right.Sort().Leq(sort) || c.fits(eq.Right, sort, slices.Concat(c.owiseGuard(eq), eq.Cond)) {
		return
	}
	reason := diag.Warningf(eq.Pos, "could not show that the right side of this equation has the sort %v", sort)
	for call := range c.groundCalls(eq.Left, withLiterals(eq.Cond, eq.Right)) {
		for _, result := range c.results(eq, call) {
			switch {
			case result.Sort().Leq(sort) || !call.Sort().Leq(sort):
			case result.Sort().IsKind():
				reason = diag.Warningf(eq.Pos, "%v has the sort %v, but its result %v has no sort", call, sort, result).
					WithHint("declare %v with ~> if it is partial", call.Symbol())
			default:
				c.add(diag.Errorf(eq.Pos, "this equation is not sort-decreasing: %v has the sort %v, but its result %v is only of sort %v", call, sort, result, result.Sort()).
					WithHint("declare %v with a larger result sort, or add a condition", call.Symbol()))
				return
			}
		}
	}
	c.assume(reason, "sort-decreasingness of the equations of %v", eq.Left.Symbol())
}

// fits reports whether the value of t has the sort wherever the guard is met.
func (c *checker) fits(t *term.Term, sort *term.Sort, guard term.Condition) bool {
	if t.Sort().Leq(sort) || slices.ContainsFunc(guard, func(fragment term.Fragment) bool { return tests(fragment, t, sort) }) {
		return true
	}
	if c.isInteger(t) && !t.Sort().IsKind() && c.hasSign(t, sort, guard) {
		return true
	}
	args := t.Args()
	if t.Is(term.Branch) {
		return c.fits(args[1], sort, slices.Concat(guard, c.branchGuard(t, 1))) && c.fits(args[2], sort, slices.Concat(guard, c.branchGuard(t, 2)))
	}
	if len(args) == 0 {
		return false
	}
	if f := t.Symbol(); f.Assoc {
		args = []*term.Term{args[0], term.App(f, args[1:]...)}
	}
	return slices.ContainsFunc(t.Symbol().Decls, func(d term.Decl) bool {
		return d.Result.Leq(sort) && slices.EqualFunc(args, d.Args, func(arg *term.Term, s *term.Sort) bool { return c.fits(arg, s, guard) })
	})
}

// tests reports whether the fragment holds only where t has the sort.
func tests(fragment term.Fragment, t *term.Term, sort *term.Sort) bool {
	switch left := fragment.Left; {
	case fragment.Form == term.HasSort:
		return term.Equal(left, t) && fragment.Sort.Leq(sort)
	case left.Is(term.SortTest) && fragment.Right.Is(term.True):
		return term.Equal(left.Args()[0], t) && left.Symbol().Tested.Leq(sort)
	}
	return term.Equal(fragment.Right, t) && fragment.Left.Sort().Leq(sort)
}

// hasSign reports whether the guard leaves the integer t only signs that the sort has.
func (c *checker) hasSign(t *term.Term, sort *term.Sort, guard term.Condition) bool {
	a := &arithmetic{checker: c}
	a.given(guard)
	x, one := a.value(t), constant(1)
	for i, signed := range []formula{atLeast(constant(-1), x), same(x, nil), atLeast(x, one)} {
		if n := c.Int(int64(i - 1)); n != nil && !n.Sort().Leq(sort) && !a.refutes(signed) {
			return false
		}
	}
	return true
}

// checkParameters lists where a view could make a parameter's elements terms of the module's own
// constructors, which proofs take them to differ from.
func (c *checker) checkParameters() {
	for _, kind := range c.Kinds {
		for _, parameter := range kind.Sorts {
			if !parameter.Parameter {
				continue
			}
			for _, f := range c.Constructors(kind.Top()) {
				for _, d := range f.Decls {
					if f.Special == "" && !d.Generic && !parameter.Leq(d.Result) {
						c.assume(diag.Warningf(d.Pos, "a view could map %v to %v, and so make %v one of its elements", parameter, d.Result, f).
							WithHint("put the elements inside a constructor, in place of a subsort"), "no view maps %v to %v", parameter, d.Result)
					}
				}
			}
		}
	}
}
