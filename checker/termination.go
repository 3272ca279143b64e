package checker

import "slices"

// Cycle returns the operators that f calls and that call f, however indirectly. Where there are none, f terminates.
// An operator with memberships counts as called wherever a term of it is built.
func (f *Op) Cycle() []*Op { return f.cycle() }

func (f *Op) findCycle() []*Op {
	cycle := filtered(closure(f.calls), func(g *Op) bool { return slices.Contains(closure(g.calls), f) })
	slices.SortFunc(cycle, func(a, b *Op) int { return int(a.ID - b.ID) })
	return cycle
}

// Terminating says that f comes to a result on all arguments of some types, if the functions that it calls outside
// its cycle do.
func (tb *Table) Terminating(f *Op, domain []Type) *Term {
	vars := make([]*Term, len(domain))
	for i, typ := range domain {
		vars[i] = tb.Var(i, typ)
	}
	return tb.Make(Head{Form: Terminates, Op: f.ID}, tb.Lambda(vars, tb.True))
}

// requireTermination guards each use of a recursive definition. Without it, f(N) = f(N) + 1 would prove 0 = 1.
func (tb *Table) requireTermination(f *Op, args []*Term, premises []*Fact) {
	if len(f.Cycle()) == 0 {
		return
	}
	require(len(premises) == 1 && len(premises[0].formulas()) == 1, "a recursive definition needs its termination")
	shown := premises[0].clause[0]
	require(shown.head == Head{Form: Terminates, Op: f.ID}, "the termination of another operator is given")
	require(slices.EqualFunc(args, shown.args[0].Binds(), tb.HasType), "a call is not known to terminate")
}

// A RecursiveCall is one place where evaluating an operator leads to one of its cycle.
type RecursiveCall struct {
	Caller, Callee *Op
	From, To       []*Term // their arguments
	Guard          *Term   // what is known when the call is made
}

// RecursiveCalls returns all calls within the cycle of f. Their variables are numbered as in the flat theory.
func (tb *Table) RecursiveCalls(f *Op) (calls []RecursiveCall) {
	cycle := f.Cycle()
	isInCycle := func(g *Op) bool { return slices.Contains(cycle, g) }
	for _, caller := range cycle {
		for _, s := range slices.Concat(caller.equations, caller.memberships) {
			from := mapped(s.left.args, tb.Import)
			var visit func(t, guard *Term)
			visit = func(t, guard *Term) {
				if (t.head.Form == Call || t.head.Form == Construct) && isInCycle(t.Op()) {
					calls = append(calls, RecursiveCall{caller, t.Op(), from, t.args, guard})
				}
				if t.head.Form == Lambda {
					require(!slices.ContainsFunc(tb.operatorsIn(nil, t), isInCycle), "a template is recursive")
				}
				for i, arg := range t.Args() {
					visit(arg, tb.And(guard, tb.evaluatedIf(t, i)))
				}
			}
			guard := tb.True
			if s.Owise {
				ordinary := filtered(caller.equations, func(eq *statement) bool { return !eq.Owise })
				guard = tb.Not(tb.someApplies(tb.matchAll(ordinary, from)))
			}
			for _, cond := range mapped(s.cond, tb.Import) {
				visit(cond, guard)
				guard = tb.And(guard, cond)
			}
			if s.right != nil {
				visit(tb.Import(s.right), guard)
			}
		}
	}
	return calls
}

// evaluatedIf returns what holds whenever argument i of t is evaluated. Where its test is stuck, Maude evaluates both
// branches of an if_then_else_fi.
func (tb *Table) evaluatedIf(t *Term, i int) *Term {
	switch {
	case i > 0 && t.head.Form == If:
		return tb.Equal(t.args[0], tb.Bool(i == 1))
	case i > 0 && t.head.Form == Call && t.Op().Builtin == branch:
		return tb.Not(tb.Equal(t.args[0], tb.Bool(i == 2)))
	}
	return tb.True
}

// DescentGoals returns a formula for each recursive call: it stays in the domain, and its measure is smaller.
// There is a Lambda for each operator of the cycle, whose variables give the domain and whose tuple the measure.
func (tb *Table) DescentGoals(f *Op, measures []*Term) (goals []*Term) {
	cycle := f.Cycle()
	measure := func(g *Op, args []*Term) (inDomain *Term, values []*Term) {
		lambda := measures[slices.Index(cycle, g)]
		values = tb.Open(lambda, args...).Args()
		var typed []*Term
		for i, typ := range lambda.Binds() {
			typed = append(typed, tb.Is(typ, args[i]))
		}
		return tb.And(typed...), values
	}
	for _, call := range tb.RecursiveCalls(f) {
		orders := [][]*Term{call.From}
		if call.Caller.Comm {
			orders = append(orders, []*Term{call.From[1], call.From[0]})
		}
		for _, from := range orders {
			callerInDomain, higher := measure(call.Caller, from)
			calleeInDomain, lower := measure(call.Callee, call.To)
			goal := tb.Implies(tb.And(callerInDomain, call.Guard), tb.And(calleeInDomain, tb.Below(lower, higher)))
			goals = append(goals, tb.closed(goal))
		}
	}
	return goals
}

// Terminate (number of an operator, measures...; their DescentGoals) says that all operators of its cycle terminate.
var Terminate = newRule("terminate", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	f, measures := tb.ops[small(terms[0])], terms[1:]
	for _, lambda := range measures {
		require(lambda.free == 0 && lambda.body().head.Form == Tuple, "a measure is no closed tuple")
	}
	for i, goal := range tb.DescentGoals(f, measures) {
		require(premises[i].establishes(goal), "a call is not shown to descend")
	}
	var conclusions []*Term
	for i, g := range f.Cycle() {
		domain := measures[i].Binds()
		// An argument with g on top would be flattened into the call, and the patterns would see more arguments.
		plain := !g.Assoc || every(domain, func(typ Type) bool { return !tb.MayHead(typ, g) })
		require(plain && (!g.Comm || domain[0] == domain[1]), "a domain does not suit the axioms of its operator")
		conclusions = append(conclusions, tb.Terminating(g, domain))
	}
	return clause(tb.Make(Head{Form: All}, conclusions...))
})
