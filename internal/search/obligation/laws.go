package obligation

import (
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/term"
)

// isLaw reports whether a user's equation states a fact and defines nothing: it is nonexec, or it
// speaks of a built-in on values that are built in.
func isLaw(m *term.Module, eq *term.Statement) bool {
	f := eq.Left.Symbol()
	if eq.Predefined || eq.Nonexec && eq.Axiom {
		return false
	}
	if eq.Nonexec || f == nil {
		return true
	}
	isOwn := func(arg *term.Term) bool {
		return !arg.IsVar() && arg.Symbol().Special == "" && m.IsConstructor(arg.Symbol())
	}
	return f.Special != "" && (f.Poly || !slices.ContainsFunc(eq.Left.Args(), isOwn))
}

// checkLaws checks the laws against the other equations. No proof uses a law, so one that Maude
// does not execute matters only if it is plainly false.
func (c *checker) checkLaws() {
	for _, law := range c.laws {
		if c.valid(origin{}, law.Cond, equality(law.Left, law.Right)) {
			continue
		}
		if problem := c.refuteLaw(law); problem != nil {
			c.add(problem)
		} else if !law.Nonexec {
			reason := diag.Warningf(law.Pos, "could not show that this equation follows from the others")
			c.doubt(Law, law.Left.Symbol(), reason, "the equation %v = %v changes no result", bare(law.Left), bare(law.Right))
		}
	}
}

func (c *checker) refuteLaw(law *term.Statement) *diag.Error {
	vars := law.Right.AppendVars(law.Cond.AppendVars(law.Left.AppendVars(nil)))
	for s := range c.groundings(vars, withLiterals(law.Cond, law.Left, law.Right)) {
		left, right := c.evaluate(s.Apply(law.Left)), c.evaluate(s.Apply(law.Right))
		if left != nil && right != nil && !term.Equal(left, right) && !c.isStuck(left) && !c.isStuck(right) {
			problem := diag.Errorf(law.Pos, "this equation makes %v equal to %v%s", left, right, where(s))
			problem.Warning = law.Nonexec && (!isTruthValue(law.Left) || !isTruthValue(law.Right))
			return problem
		}
	}
	return nil
}

func where(s term.Subst) (text string) {
	separator := " where "
	for _, b := range s {
		text, separator = text+separator+b.Var.Name()+" is "+b.Value.String(), ", "
	}
	return text
}
