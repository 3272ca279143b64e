package checker

import "slices"

// A system is a System as terms.
type system struct {
	inits, rules []*statement
	whole        bool
	histories    SortID
	held         []*Op // the functions whose stuck calls a state can hold
}

type fairness struct {
	Fairness
	vars [][]*Term
}

func (tb *Table) readSystem(written System) *system {
	s := &system{whole: written.Whole || written.Histories != 0, histories: written.Histories}
	s.inits, s.rules = mapped(written.Inits, tb.readStatement), mapped(written.Rules, tb.readStatement)
	if s.histories != 0 {
		require(len(s.inits)+len(s.rules) == 0, "a system of histories has rules")
		tb.readHistories(s)
	}
	for _, rule := range slices.Concat(s.inits, s.rules) {
		s.held = tb.operatorsIn(s.held, rule.right)
		// Only a match can put a part of what a condition evaluates into the state.
		isMatched := func(v *Term) bool { return rule.left == nil || !rule.left.Mentions(v) }
		for _, cond := range rule.cond {
			if slices.ContainsFunc(cond.Variables(nil), isMatched) {
				s.held = tb.operatorsIn(s.held, cond)
			}
		}
		if rule.Inexact {
			s.held = slices.Clone(tb.ops[1:]) // what is left out may match any term
		}
	}
	s.held = append(s.held, filtered(tb.ops[1:], func(f *Op) bool { return f.Constructor && f.defined })...)
	s.held = filtered(closure(s.held), func(f *Op) bool { return !f.Constructor || f.Unknown })
	return s
}

// readHistories makes an init of each constructor of the sort that takes no state, and a rule of each other one.
// So every value of the sort is reachable.
func (tb *Table) readHistories(s *system) {
	state := tb.Var(0, Type{Sort: s.histories, Value: true})
	generated := !tb.IsOpen(state.typ) && tb.MayBe(state.typ) == 0 && !tb.IsRefined(state.typ)
	require(generated, "a sort has values that are no histories")
	for _, f := range tb.ops[1:] {
		for _, d := range f.Decls {
			if !f.Constructor || !tb.Leq(d.Result, s.histories) {
				continue
			}
			step := &statement{Statement: Statement{Label: f.Name}}
			args := make([]*Term, len(d.Args))
			for i, sort := range d.Args {
				if sort == s.histories && step.left == nil {
					args[i], step.left = state, state
				} else {
					args[i] = tb.Var(i+1, Type{Sort: sort, Value: true})
				}
			}
			step.right = tb.Construct(f, args...)
			step.cond = []*Term{tb.Is(state.typ, step.right)}
			step.vars = args
			if step.left == nil {
				s.inits = append(s.inits, step)
			} else {
				s.rules = append(s.rules, step)
			}
		}
	}
}

func (tb *Table) readFairness(written Fairness) fairness {
	return fairness{written, mapped(written.For, func(vars []*Expr) []*Term { return mapped(vars, tb.Read) })}
}

// Rules returns the number of rules of a system.
func (th *Theory) Rules(system int) int { return len(th.systems[system].rules) }

// HistoryStep returns the constructor that a rule of a system of histories applies.
func (th *Theory) HistoryStep(system, rule int) *Op { return th.systems[system].rules[rule].right.Op() }

// Initial says that a term is an initial state of a system.
func (tb *Table) Initial(system int, state *Term) *Term {
	return tb.Make(Head{Form: Initial, N: int32(system)}, state)
}

// Reach says that a run of a system reaches a term.
func (tb *Table) Reach(system int, state *Term) *Term {
	return tb.Make(Head{Form: Reach, N: int32(system)}, state)
}

// Step says that a rule leads from one state to another.
func (tb *Table) Step(system, rule int, before, after *Term) *Term {
	return tb.Make(Head{Form: Step, N: int32(system), Into: OpID(rule)}, before, after)
}

// Transitions (formula Initial, Step or Fires) writes out what it takes. What the checker cannot say exactly is left
// unread, beside a condition that it implies.
var Transitions = newLaw("transitions", func(tb *Table, t *Term) *Term {
	var cases []*Term
	switch t.head.Form {
	case Initial:
		for _, init := range tb.systems[t.head.N].inits {
			m := tb.match(init, nil, nil)
			m.needs = append(m.needs, tb.Equal(t.args[0], m.result), tb.unreadUnless(!init.Inexact, t))
			cases = append(cases, tb.applies(m))
		}
	case Step:
		s := tb.systems[t.head.N]
		cases = tb.steps(t, s, s.rules[t.head.Into], nil)
	case Fires:
		fair := tb.fairness[t.head.N]
		for i, rule := range fair.Rules {
			require(len(t.args) == 2+len(fair.vars[i]), "a fairness gets the wrong number of values")
			cases = append(cases, tb.steps(t, tb.systems[0], tb.systems[0].rules[rule], fair.vars[i])...)
		}
	default:
		return nil
	}
	return tb.Or(cases...)
})

// steps returns a formula for each place of a rule, that says that it leads from t's first argument to its second,
// while the shown variables equal the others.
func (tb *Table) steps(t *Term, s *system, rule *statement, shown []*Term) (cases []*Term) {
	before, after := t.args[0], t.args[1]
	vars := mapped(rule.vars, tb.Import)
	own := mapped(vars, func(v *Term) *Term { return tb.fresh(v.typ) })
	rename := func(u *Term) *Term { return tb.Replace(tb.Import(u), vars, own) }
	conds := mapped(rule.cond, rename)
	for i, v := range shown {
		require(slices.Contains(vars, tb.Import(v)), "a fairness names a variable that its rule lacks")
		conds = append(conds, tb.Equal(rename(v), t.args[2+i]))
	}
	p := &placer{Table: tb, system: s, bound: own}
	p.left, p.right, p.cond = rename(rule.left), rename(rule.right), tb.And(conds...)
	moves := []move{{before: p.left, after: p.right}}
	if !s.whole {
		moves = p.inside(before.typ, nil, nil)
	}
	for _, m := range moves {
		// Only of a value is it known which stuck calls it holds.
		exact := !m.inexact && !rule.Inexact && (s.whole || before.typ.Value)
		applies := tb.And(tb.Equal(before, m.before), p.cond, tb.And(m.needs...))
		leads := tb.And(applies, tb.Equal(after, m.after), tb.unreadUnless(exact, t))
		cases = append(cases, tb.Exists(p.bound, leads))
	}
	for _, lapse := range p.lapses {
		cases = append(cases, tb.And(tb.Exists(p.bound, lapse), tb.unreadUnless(false, t)))
	}
	return cases
}

// unreadUnless returns what makes a condition that a formula implies also imply the formula.
func (tb *Table) unreadUnless(exact bool, formula *Term) *Term {
	return tb.Or(tb.Bool(exact), tb.Make(Head{Form: Unread}, formula))
}
