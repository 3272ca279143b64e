package obligation

import (
	"slices"

	"reprove/internal/diag"
	"reprove/internal/graph/scc"
	"reprove/internal/search/prove"
	"reprove/rewrite/term"
)

// A call is a dependency pair: where left matches and the guard is met, callee is evaluated.
type call struct {
	equation     *term.Statement
	left, callee *term.Term
	guard        term.Condition
}

// checkTermination asks the prover for a measure that falls in each cycle of calls. Without one, it looks for a loop.
func (c *checker) checkTermination() {
	calls := map[*term.Symbol][]*call{}
	callees := func(f *term.Symbol) (called []*term.Symbol) {
		for _, eq := range c.definitions(f) {
			calls[f] = append(calls[f], c.callsOf(eq)...)
		}
		for _, k := range calls[f] {
			called = append(called, k.callee.Symbol())
		}
		return called
	}
	for _, cycle := range scc.Components(c.operators, callees) {
		var within []*call
		for _, f := range cycle {
			within = append(within, calls[f]...)
		}
		within = slices.DeleteFunc(within, func(k *call) bool { return !slices.Contains(cycle, k.callee.Symbol()) })
		own := slices.IndexFunc(within, func(k *call) bool { return isUsers(k.equation) })
		if own < 0 || c.terminates(cycle, within) || c.findLoop(within) {
			continue
		}
		k := within[own]
		reason := diag.Warningf(k.equation.Pos, "found no measure that falls from %v to %v",
			bare(k.equation.Left), bare(k.callee))
		for _, f := range cycle {
			c.doubt(Termination, f, reason, "%s", prove.Termination(f.Name))
		}
	}
}

func (c *checker) terminates(cycle []*term.Symbol, calls []*call) bool {
	if !slices.ContainsFunc(calls, func(k *call) bool { return !c.dropsElements(k) }) {
		return true
	}
	prover, err := c.prover()
	return err == nil && !slices.ContainsFunc(cycle, func(f *term.Symbol) bool { return !prover.Terminates(c.ctx, f) })
}

// dropsElements reports whether a call leaves a collection with fewer elements, as E E = E does.
func (c *checker) dropsElements(k *call) bool {
	f := k.left.Symbol()
	mayBeMany := func(t *term.Term) bool {
		return t.IsVar() && slices.Contains(c.Constructors(t.Sort()), f) || t.IsVar() && t.Sort().IsKind() ||
			!t.IsVar() && c.evaluates(t) && t.Symbol().Special == "" || t.Is(term.Branch)
	}
	if !f.Assoc || !c.IsConstructor(f) || k.callee.Symbol() != f {
		return false
	}
	left := slices.Clone(k.left.Args())
	added := 0
	for _, part := range k.callee.Args() {
		if at := term.Index(left, part); at >= 0 {
			left = slices.Delete(left, at, at+1)
		} else if added++; mayBeMany(part) {
			return false
		}
	}
	mayBeNone := func(t *term.Term) bool { return f.Identity != nil && f.Identity.Sort().Leq(t.Sort()) && t.IsVar() }
	return added < len(slices.DeleteFunc(left, mayBeNone))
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
