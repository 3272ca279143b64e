package infer

import (
	"slices"

	"reprove/rewrite/term"
)

// Where a network repeats messages, a guard has the receiver ignore the stale ones. What is true of each message in a
// network that does not is then true of those that are still pending.

// addPending adds the test that the process is there that a rule changes on a message, and that it meets a guard.
func (v *vocabulary) addPending(rule *term.Statement) {
	before, after := v.elementsOf(rule.Left), v.elementsMadeIn(rule.Right)
	if len(before) != 2 || before[0].Symbol() == before[1].Symbol() {
		return
	}
	for i, process := range before {
		isUpdate := func(made *term.Term) bool { return made.Symbol() == process.Symbol() && !term.Equal(made, process) }
		message, join := before[1-i], v.joinOf(process.Kind().Top())
		if !slices.ContainsFunc(after, isUpdate) || !join.Comm || !v.canTally(term.Has, process.Sort()) {
			continue
		}
		own := slices.DeleteFunc(process.AppendVars(nil), message.Contains)
		guards := slices.DeleteFunc(v.world.Conjuncts(rule.Cond), func(f term.Fragment) bool {
			vars := term.Condition{f}.Free(nil)
			isLocal := all(vars, func(x *term.Term) bool { return message.Contains(x) || process.Contains(x) })
			return f.Form != term.Equals || !isLocal || all(vars, message.Contains) || !slices.ContainsFunc(vars, message.Contains)
		})
		whole := term.Var("#"+join.Range.String(), join.Decls[0].Result)
		cond := quantified(own, append(term.Condition{v.has(process, whole)}, guards...))
		fields := slices.DeleteFunc(message.AppendVars(nil), func(x *term.Term) bool { return term.Index(cond.Free(nil), x) < 0 })
		if len(guards) == 0 || len(fields) >= maxParams || len(own) == len(process.AppendVars(nil)) {
			continue
		}
		f := &function{cond: cond, query: v.world.NewQuery(nil, cond, append(slices.Clip(fields), whole)), isPending: true}
		for _, x := range fields {
			f.params = append(f.params, param{x, v.flow.Variable(rule, x), []place{placeIn(message, x)}})
		}
		f.params = append(f.params, param{variable: whole, class: v.flow.Result(join)})
		v.functions = append(v.functions, f)
	}
}

// addPendingTest asks that of the fields of one row.
func (sig *signature) addPendingTest(f *function, args []*expr) {
	fields := args[:len(args)-1]
	isBeside := func(e *expr) bool {
		return e.slots == fields[0].slots && e.column != nil && e.cost == 0 && sig.slots[e.slot()].table.kind == members
	}
	isHanded := func(i int) bool {
		at := f.params[i].places[0]
		return fields[i].at() == at || sig.copies[[2]place{fields[i].at(), at}]
	}
	for i := range fields {
		if !isBeside(fields[i]) || !isHanded(i) {
			return
		}
	}
	sig.add(local, predicate{f, args}, args, costOfPending, barred)
}
