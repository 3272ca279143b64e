package obligation

import (
	"slices"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/term"
)

// A call is a dependency pair: where left matches and the guard is met, callee is evaluated.
type call struct {
	equation     *term.Statement
	left, callee *term.Term
	guard        term.Condition

	facts   *arithmetic
	changes map[[2]*measure]change
}

// checkTermination proves that no chain of calls goes on for ever, first between operators and,
// where that fails, between their single equations.
func (c *checker) checkTermination() {
	var edges []edge
	for _, f := range c.operators {
		for _, eq := range c.definitions(f) {
			c.checkEvaluationOrder(eq)
			for _, k := range c.callsOf(eq) {
				edges = append(edges, edge{f, k.callee.Symbol(), k})
			}
		}
	}
	for _, cycle := range cycles(edges) {
		if !slices.ContainsFunc(cycle, edge.isUsers) {
			continue
		}
		d := c.newDescent(cycle)
		if d.endless(cycle) == nil {
			continue
		}
		if left := d.endless(c.betweenEquations(cycle)); left != nil && !c.findLoop(left) {
			c.assumeTermination(left)
		}
	}
}

// checkEvaluationOrder lists the equations that do not fit innermost evaluation by their top operator.
func (c *checker) checkEvaluationOrder(eq *term.Statement) {
	f := eq.Left.Symbol()
	if eq.Predefined {
		return
	}
	for i, arg := range eq.Left.Args() {
		top := slices.Index(f.Strat, 0)
		if lazy := top >= 0 && !slices.Contains(f.Strat[:top], min(i+1, f.Arity())); lazy && !arg.IsVar() {
			c.assume(diag.Warningf(eq.Pos, "this equation looks into an argument that the strategy of %v leaves unevaluated", f),
				"termination and confluence of the equations of %v", f)
		}
	}
	if f.Identity == nil {
		return
	}
	vanishes := func(arg *term.Term) bool { return arg.IsVar() && f.Identity.Sort().Leq(arg.Sort()) }
	lasting := slices.DeleteFunc(slices.Clone(eq.Left.Args()), vanishes)
	callsFunction := eq.Right.Any(func(t *term.Term) bool { return c.evaluates(t) && t.Symbol().Special == "" && t.Symbol() != f })
	if len(lasting) == 0 || len(lasting) == 1 && (lasting[0].IsVar() || c.evaluates(lasting[0]) || callsFunction) {
		c.assume(diag.Warningf(eq.Pos, "through the identity %v, this equation also matches terms without %v", f.Identity, f),
			"termination and confluence of the equations of %v", f)
	}
}

// callsOf returns the calls that applying eq makes, in its condition and on its right.
func (c *checker) callsOf(eq *term.Statement) (calls []*call) {
	var visit func(t *term.Term, guard term.Condition)
	visit = func(t *term.Term, guard term.Condition) {
		if t.IsVar() || below(eq.Left, func(sub *term.Term) bool { return term.Equal(sub, t) }) {
			return
		}
		if len(c.definitions(t.Symbol())) > 0 {
			calls = append(calls, &call{equation: eq, left: eq.Left, callee: t, guard: guard})
		}
		for i, arg := range t.Args() {
			visit(arg, slices.Concat(guard, c.branchGuard(t, i)))
		}
	}
	guard := c.owiseGuard(eq)
	for _, fragment := range eq.Cond {
		if fragment.Form != term.Matches {
			visit(fragment.Left, guard)
		}
		if fragment.Right != nil {
			visit(fragment.Right, guard)
		}
		guard = append(slices.Clip(guard), fragment)
	}
	visit(eq.Right, guard)
	// What an equation leaves of a collection is matched again. A function just takes its next argument.
	if f := eq.Left.Symbol(); f.Assoc && c.IsConstructor(f) {
		wide := c.extended(eq)[0]
		calls = append(calls, &call{equation: eq, left: wide.Left, callee: wide.Right, guard: guard})
	}
	return slices.DeleteFunc(calls, func(k *call) bool { return k.callee.IsVar() })
}

// branchGuard returns what is known where argument i of t is evaluated at all.
func (c *checker) branchGuard(t *term.Term, i int) term.Condition {
	f, when := t.Symbol(), i == 1
	switch predefined := f.Decls[0].Origin == "EXT-BOOL"; {
	case i > 0 && (t.Is(term.Branch) || predefined && f.Name == "_and-then_"):
	case i > 0 && predefined && f.Name == "_or-else_":
		when = false
	default:
		return nil
	}
	return term.Condition{{Left: t.Args()[0], Right: c.Bool(when)}}
}

// owiseGuard says, as far as a condition can, that no ordinary equation applies in place of eq.
func (c *checker) owiseGuard(eq *term.Statement) term.Condition {
	if !eq.Owise {
		return nil
	}
	return c.noneApplies(eq.Left)
}

// betweenEquations leads each call only to the equations that may apply to it.
func (c *checker) betweenEquations(edges []edge) (refined []edge) {
	for _, e := range edges {
		targets := c.definitions(e.callee.Symbol())
		if hasPlaces(e.callee.Symbol()) {
			targets = c.candidates(e.callee.Map(c.shape))
		}
		for _, eq := range targets {
			if c.mayApply(eq, e.callee) {
				refined = append(refined, edge{e.equation, eq, e.call})
			}
		}
	}
	return refined
}

func (c *checker) assumeTermination(edges []edge) {
	var names []string
	for _, e := range edges {
		if name := e.left.Symbol().Name; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	k := edges[max(0, slices.IndexFunc(edges, edge.isUsers))]
	c.assume(diag.Warningf(k.equation.Pos, "found no measure that falls from %v to %v", bare(k.equation.Left), bare(k.callee)),
		"termination of the equations of %s", strings.Join(names, ", "))
}
