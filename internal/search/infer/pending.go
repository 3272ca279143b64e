package infer

import (
	"slices"

	"reprove/rewrite/term"
)

// Where a network repeats messages, a guard has the receiver ignore the stale ones. What is true of each message in a
// network that does not is then true of those that are still pending.

// addPending adds, for a rule with two elements, the test that the one is there as the other needs it. That is a process
// which meets a guard about a message, or a cell which has the value that a process waits for.
func (v *vocabulary) addPending(rule *term.Statement) {
	before, after := v.elementsOf(rule.Left), v.elementsMadeIn(rule.Right)
	if len(before) != 2 || before[0].Symbol() == before[1].Symbol() {
		return
	}
	for i, needed := range before {
		waiting, join := before[1-i], v.joinOf(needed.Kind().Top())
		own, guards := slices.DeleteFunc(needed.AppendVars(nil), waiting.Contains), v.guardsBetween(rule, waiting, needed)
		isUpdate := func(made *term.Term) bool { return made.Symbol() == needed.Symbol() && !term.Equal(made, needed) }
		isReceiver := len(guards) > 0 && slices.ContainsFunc(after, isUpdate)
		isCell := term.Index(after, needed) >= 0 && len(own) == 0 && slices.ContainsFunc(needed.Args(), (*term.Term).IsGround) && v.isOverwritten(needed)
		if !isReceiver && !isCell || !join.Comm || !v.canTally(term.Has, needed.Sort()) || len(own) == len(needed.AppendVars(nil)) {
			continue
		}
		whole := term.Var("#"+join.Range.String(), join.Decls[0].Result)
		f := &function{cond: quantified(own, append(term.Condition{v.has(needed, whole)}, guards...)), isPending: true}
		free := f.cond.Free(nil)
		for _, x := range slices.DeleteFunc(slices.Clone(free), func(x *term.Term) bool { return x == whole }) {
			p := param{variable: x, class: v.flow.Variable(rule, x)}
			if isReceiver {
				p.places = []place{placeIn(waiting, x)}
			}
			f.params = append(f.params, p)
		}
		f.params = append(f.params, param{variable: whole, class: v.flow.Result(join)})
		if f.query = v.world.NewQuery(nil, f.cond, free); len(f.params) <= maxParams {
			v.functions = append(v.functions, f)
		}
	}
}

// guardsBetween returns the conjuncts of a rule's condition that speak of two elements, and of nothing else.
func (v *vocabulary) guardsBetween(rule *term.Statement, a, b *term.Term) term.Condition {
	return slices.DeleteFunc(v.world.Conjuncts(rule.Cond), func(f term.Fragment) bool {
		vars := term.Condition{f}.Free(nil)
		isLocal := all(vars, func(x *term.Term) bool { return a.Contains(x) || b.Contains(x) })
		return f.Form != term.Equals || !isLocal || all(vars, a.Contains) || !slices.ContainsFunc(vars, a.Contains)
	})
}

// isOverwritten reports whether a rule changes elements with the constructor of one.
func (v *vocabulary) isOverwritten(element *term.Term) bool {
	return slices.ContainsFunc(v.world.Rules, func(rule *term.Statement) bool {
		isLike := func(t *term.Term) bool { return t.Symbol() == element.Symbol() }
		before := slices.DeleteFunc(v.elementsOf(rule.Left), func(t *term.Term) bool { return !isLike(t) })
		return len(before) > 0 && slices.ContainsFunc(v.elementsOf(rule.Right), func(t *term.Term) bool { return isLike(t) && term.Index(before, t) < 0 })
	})
}

// addPendingTest asks that of the fields of one row. Those of a message must be its own, or what it is made from.
func (sig *signature) addPendingTest(f *function, args []*expr) {
	for i, e := range args[:len(args)-1] {
		isHanded := func(at place) bool { return e.at() == at || sig.copies[[2]place{e.at(), at}] }
		if e.slots != args[0].slots || e.column == nil || e.cost > 0 || sig.slots[e.slot()].table.kind == domain || !all(f.params[i].places, isHanded) {
			return
		}
	}
	sig.add(local, predicate{f, args}, args, costOfPending, barred)
}
