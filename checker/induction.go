package checker

import "slices"

// Induct is induction over the runs of a system. Its terms are the number of the system, variables for a state before
// and after a step, which have one type, a variable for any term, and then invariants about the first variable.
//
// Its facts are, for the type and then for each invariant, that the initial states have it and that each rule keeps it.
// They may suppose that the states are reachable, and that the state before has the type and meets all invariants.
// It concludes that each reachable term has the type and meets them.
var Induct = newRule("induct", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	system, before, after, any, invariants := small(terms[0]), terms[1], terms[2], terms[3], terms[4:]
	requireVariables(terms[1:4])
	require(before.typ == after.typ && any.typ == Type{}, "the states of an induction have the wrong types")
	require(!tb.Tuple(invariants...).Mentions(after, any), "an invariant speaks of another state")
	supposed := map[*Term]bool{tb.Not(tb.Reach(system, before)): true}
	for _, invariant := range invariants {
		supposed[tb.Not(invariant)] = true
	}
	preserves := func(state, goal *Term) {
		unreached := tb.Not(tb.Reach(system, state))
		require(premises[0].establishes(tb.Not(tb.Initial(system, state)), unreached, goal), "a start is not shown")
		for rule, premise := range premises[1 : 1+tb.Rules(system)] {
			allowed := []*Term{tb.Not(tb.Step(system, rule, before, state)), unreached, goal}
			isAllowed := func(formula *Term) bool { return supposed[formula] || slices.Contains(allowed, formula) }
			require(goal == tb.True || every(premise.formulas(), isAllowed), "a step is not shown")
		}
		premises = premises[1+tb.Rules(system):]
	}
	conclusions := []*Term{tb.Is(before.typ, any)}
	preserves(any, conclusions[0])
	for _, invariant := range invariants {
		at := func(state *Term) *Term { return tb.formula(tb.Replace(invariant, []*Term{before}, []*Term{state})) }
		preserves(after, at(after))
		conclusions = append(conclusions, at(tb.Cast(before.typ, any)))
	}
	return clause(tb.Not(tb.Reach(system, any)), tb.Make(Head{Form: All}, conclusions...))
})

// Generated (number of a system of histories, term) says that the term is reachable, if it is a value of their sort.
var Generated = newRule("generated", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	system, t := small(terms[0]), terms[1]
	sort := tb.systems[system].histories
	require(sort != 0, "a system is not one of histories")
	return clause(tb.Not(tb.Is(Type{Sort: sort, Value: true}, t)), tb.Reach(system, t))
})

// Run (formula Initial or Step) says that its last state is reachable, if any state before it is.
var Run = newRule("run", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	t, system := terms[0], int(terms[0].head.N)
	if t.head.Form == Initial {
		return clause(tb.Not(t), tb.Reach(system, t.args[0]))
	}
	require(t.head.Form == Step, "a formula is no step")
	return clause(tb.Not(t), tb.Not(tb.Reach(system, t.args[0])), tb.Reach(system, t.args[1]))
})
