package prove

import (
	"slices"

	"reprove/checker"
)

// A chase is the guess that a test follows links through a collection, from a node until it comes to one where it stops.
// Its closed form speaks of the sets of nodes that no link leaves, as reaches does.
type chase struct {
	*definer
	w        *worker
	call     *term
	step     checker.RecursiveCall
	node, in int // the places of those two arguments
}

// recognizeChase reports whether it has found a closed form for a call on variables.
func (d *definer) recognizeChase(w *worker, call *term) bool {
	steps := w.RecursiveCalls(call.Op())
	if len(steps) != 1 || !w.Normal(call).IsOnly(checker.Booleans) || d.IsLoose() {
		return false
	}
	var varying []int
	for at := range call.Args() {
		if d.varies(w, call.Op(), at) {
			varying = append(varying, at)
		}
	}
	for i := 0; i < 2 && len(varying) == 2; i++ {
		c := &chase{definer: d, w: w, call: call, step: steps[0], node: varying[i], in: varying[1-i]}
		isHeld := func(join *checker.Op) bool { return join.Comm && w.MayHead(call.Arg(c.in).Type(), join) }
		if slices.ContainsFunc(w.Collections(), isHeld) && c.step.From[c.node].Form() == checker.Variable && c.isLinked() {
			return c.prove(w.True) || c.prove(w.False)
		}
	}
	return false
}

// isLinked reports whether the next node comes out of the collection.
func (c *chase) isLinked() bool {
	next, pattern := c.step.To[c.node], c.step.From[c.in]
	return next.Mentions(pattern.Variables(nil)...) && pattern.Mentions(c.step.From[c.node]) == (pattern.Form() != checker.Variable)
}

func (c *chase) nodeVar(i int) *term {
	return c.w.Var(parameterVar+len(c.call.Args())+i, c.call.Arg(c.node).Type())
}

func (c *chase) argumentsAt(node *term) []*term {
	return slices.Replace(slices.Clone(c.call.Args()), c.node, c.node+1, node)
}

// link says that the call on one node can go on to another.
func (c *chase) link(from, to *term) *term {
	w := c.w
	conjuncts := []*term{c.step.Guard, w.Equal(to, c.step.To[c.node])}
	for i, arg := range c.argumentsAt(from) {
		conjuncts = append(conjuncts, w.Equal(c.step.From[i], arg))
	}
	return w.Normal(w.Exists(w.Tuple(c.step.Guard, w.Tuple(c.step.From...)).Variables(nil), w.And(conjuncts...)))
}

// stops says that the call on a node has a result, though the call that it goes on to has the other. It may be nil.
func (c *chase) stops(node, result *term) *term {
	w := c.w
	formula, _ := w.unfold(w.Call(c.call.Op(), c.argumentsAt(node)...), result)
	if formula == nil {
		return nil
	}
	formula = w.Normal(w.withCalls(formula, c.call.Op(), w.Not(result)))
	// Mostly it stops at a node whether or not that has a link.
	linked := w.Normal(w.Exists([]*term{c.nodeVar(1)}, c.link(node, c.nodeVar(1))))
	if with := w.supposing(linked, formula); with == w.supposing(w.Not(linked), formula) {
		return with
	}
	return formula
}

// withCalls puts a term in place of each call of a function in a formula.
func (w *worker) withCalls(t *term, f *checker.Op, value *term) *term {
	switch {
	case t.Form() == checker.Call && t.Op() == f:
		return value
	case t.Form() == checker.Exists:
		defer w.Release(w.Mark())
		vars := w.Fresh(t.Arg(0).Binds()...)
		return w.Exists(vars, w.withCalls(w.Open(t.Arg(0), vars...), f, value))
	case len(t.Args()) == 0:
		return t
	}
	args := make([]*term, len(t.Args()))
	for i, arg := range t.Args() {
		args[i] = w.withCalls(arg, f, value)
	}
	return w.Make(t.Head(), args...)
}

// prove shows that the call has a result only if links lead to a node where it stops with that. The converse holds
// unless a node has two links, of which the call takes either.
func (c *chase) prove(result *term) bool {
	w, x, y, z := c.w, c.nodeVar(0), c.nodeVar(1), c.nodeVar(2)
	stops := c.stops(x, result)
	if stops == nil || stops == w.False {
		return false
	}
	set := w.Var(sampleVar, checker.Type{})
	has := func(node *term) *term { return w.Has(w.IntegerBags(), 1, node, set) }
	leaves := w.Exists([]*term{x, y}, w.And(c.link(x, y), has(x), w.Not(has(y))))
	avoids := w.Exists([]*term{set}, w.And(has(c.call.Arg(c.node)), w.Not(leaves), w.Not(w.Exists([]*term{x}, w.And(has(x), stops)))))
	forks := w.Exists([]*term{x, y, z}, w.And(c.link(x, y), c.link(x, z), w.Not(w.Equal(y, z))))
	gives := w.Equal(c.call, result)
	var facts []*fact
	for _, law := range []*term{w.Or(w.Not(gives), w.Not(avoids)), w.Or(gives, avoids, forks)} {
		guess := conjecture{vars: c.call.Args(), goal: law, measure: c.measureAt(w, c.call.Op(), c.call.Args())}
		shown := c.byRecursion(w, []conjecture{guess}, 5*guessSteps)
		if shown == nil {
			return false
		}
		facts = append(facts, shown...)
	}
	r := recursion{definer: c.definer, w: w, vars: c.call.Args(), call: c.call}
	return r.closeUnless(forks, w.Equal(w.Not(avoids), result), facts...)
}
