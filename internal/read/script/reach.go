package script

import (
	"fmt"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// reach names the sort of the reachable states.
const reach = "Reach"

// A clause is one way into Reach: the conclusion is in it if the condition holds and the premise, if any, is in it.
type clause struct {
	*term.Statement // a membership
	premise         *term.Term
}

// reachSystem reads the least set closed under the clauses of a sort as initial states and rules.
func reachSystem(m *term.Module, sort *term.Sort) (*model.System, diag.List) {
	var clauses []clause
	var faults diag.List
	for _, mb := range reachMemberships(m, sort) {
		premises, rest := splitPremises(sort, mb.Cond, mb.Cond.AppendVars(mb.Left.AppendVars(nil)))
		if len(premises) > 1 {
			faults = append(faults, manyPremises(mb.Pos, "way into Reach"))
			continue
		}
		guarded := *mb
		guarded.Cond = rest
		c := clause{Statement: &guarded}
		if len(premises) == 1 {
			c.premise = premises[0]
		}
		clauses = append(clauses, c)
	}
	system := &model.System{Module: m, Reach: sort, State: stateSort(sort, clauses)}
	for _, c := range clauses {
		if c.premise == nil {
			system.Inits = append(system.Inits, model.Init{Term: c.Left, Cond: c.Cond, Pos: c.Pos})
		} else {
			system.Rules = append(system.Rules, c.rule(system))
		}
	}
	return system, faults
}

func manyPremises(pos diag.Pos, what string) *diag.Error {
	return diag.Errorf(pos, "this %s has more than one Reach premise, which is not supported", what).
		WithHint("each variable of sort Reach is a premise, and so is each T : Reach")
}

// reachMemberships returns all that puts a term into the sort, as memberships.
func reachMemberships(m *term.Module, sort *term.Sort) []*term.Statement {
	var all []*term.Statement
	for _, mb := range m.Memberships {
		if mb.Sort.Leq(sort) {
			all = append(all, mb)
		}
	}
	for _, f := range m.Symbols {
		for _, d := range f.Decls {
			if d.Result.Leq(sort) && !f.Poly && f.Special == "" {
				args := make([]*term.Term, len(d.Args))
				for i, s := range d.Args {
					args[i] = term.Var(fmt.Sprintf("X%d", i+1), s)
				}
				all = append(all, &term.Statement{Left: term.App(f, args...), Label: f.Name, Pos: d.Pos, Origin: d.Origin})
			}
		}
	}
	// The values of these subsorts have no operators of the user's to stand for them.
	for _, s := range sort.Kind.Sorts {
		if s.Leq(sort) && (s.Parameter || hasBuiltInValues(m, s) || len(m.Constructors(s)) == 0 && s != sort && !hasMembership(m, s)) {
			all = append(all, &term.Statement{Left: term.Var("X", s), Pos: m.Pos})
		}
	}
	return all
}

func hasBuiltInValues(m *term.Module, s *term.Sort) bool {
	return slices.ContainsFunc(m.Constructors(s), func(f *term.Symbol) bool {
		return f.Special != "" && slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Result == s })
	})
}

func hasMembership(m *term.Module, s *term.Sort) bool {
	return slices.ContainsFunc(m.Memberships, func(mb *term.Statement) bool { return mb.Sort.Leq(s) })
}

// splitPremises returns the distinct terms that must be in Reach, and the other fragments of cond.
// Those of vars that have the sort are premises too. The sort is nil where the system has rules.
func splitPremises(sort *term.Sort, cond term.Condition, vars []*term.Term) (premises []*term.Term, rest term.Condition) {
	for _, v := range vars {
		if v.Sort() == sort {
			premises = append(premises, v)
		}
	}
	for _, fragment := range cond {
		if fragment.Form != term.HasSort || fragment.Sort.Name != reach {
			rest = append(rest, fragment)
		} else if term.Index(premises, fragment.Left) < 0 {
			premises = append(premises, fragment.Left)
		}
	}
	return premises, rest
}

// stateSort returns the least sort above Reach that declarations alone give to every state. A variable
// of sort Reach becomes one of that sort, since the engine cannot run the memberships that would lower a state's.
func stateSort(sort *term.Sort, clauses []clause) *term.Sort {
	for _, candidate := range slices.Backward(sort.Kind.Sorts) {
		escapes := func(c clause) bool {
			return !lifting(c.premise, sort, candidate, nil).Apply(c.Left).Sort().Leq(candidate)
		}
		if sort.Leq(candidate) && !slices.ContainsFunc(clauses, escapes) {
			return candidate
		}
	}
	return sort.Kind.Top()
}

// lifting takes a premise that is a variable of sort Reach to a greater sort, apart from the other variables.
func lifting(premise *term.Term, sort, to *term.Sort, others []*term.Term) term.Subst {
	if premise == nil || !premise.IsVar() || premise.Sort() != sort || sort == to {
		return nil
	}
	return term.Subst{{Var: premise, Value: freshVar(premise.Name(), to, others)}}
}

func freshVar(name string, sort *term.Sort, taken []*term.Term) *term.Term {
	for term.Index(taken, term.Var(name, sort)) >= 0 {
		name += "'"
	}
	return term.Var(name, sort)
}

func (c clause) rule(system *model.System) *term.Statement {
	vars := c.Cond.AppendVars(c.Left.AppendVars(c.premise.AppendVars(nil)))
	lift := lifting(c.premise, system.Reach, system.State, vars)
	rule := *c.Statement
	rule.Left, rule.Right, rule.Cond = lift.Apply(c.premise), lift.Apply(c.Left), c.Cond.Map(lift.Apply)
	rule.Sort, rule.Nonexec = nil, true
	if firstCall(system.Module, rule.Left) != nil {
		state := freshVar("STATE", system.State, vars)
		rule.Left, rule.Cond = state, append(rule.Cond, term.Fragment{Left: state, Right: rule.Left})
	}
	return &rule
}

// takePremise turns an equation with a Reach premise into the safety claim that it is.
func (s *Scope) takePremise(c *model.Claim) error {
	premises, rest := splitPremises(s.block.Reach, c.Given, c.Vars())
	switch {
	case len(premises) == 0:
		return nil
	case len(premises) > 1:
		return manyPremises(c.Pos, "claim")
	case s.stateKind() != nil && premises[0].Kind() != s.stateKind():
		return diag.Errorf(c.Pos, "%s is said to be reachable, but has kind %s, and states have kind %s",
			s.text(premises[0]), premises[0].Kind(), s.stateKind())
	}
	c.Kind, c.Pattern, c.Given = model.Safety, premises[0], rest
	return nil
}

// liftPremise checks that a claim about the states of a Reach system has no premise but its pattern.
func (s *Scope) liftPremise(c *model.Claim) error {
	if s.block.Reach == nil || c.Pattern == nil {
		return nil
	}
	premises, _ := splitPremises(s.block.Reach, slices.Concat(c.Given, c.Then), c.Vars())
	isOther := func(premise *term.Term) bool {
		return !term.Equal(premise, c.Pattern) && (c.Goal == nil || !term.Equal(premise, c.Goal))
	}
	if slices.ContainsFunc(premises, isOther) {
		return manyPremises(c.Pos, "claim")
	}
	_, c.Given = splitPremises(nil, c.Given, nil)
	_, c.Then = splitPremises(nil, c.Then, nil)
	if c.Then == nil && !c.Never && (c.Kind == model.Safety || c.Kind == model.Stabilizes) {
		truth := s.block.Module.Bool(true)
		c.Then = term.Condition{{Left: truth, Right: truth}}
	}
	lift := lifting(c.Pattern, s.block.Reach, s.block.State, c.Vars())
	c.Pattern, c.Given, c.Then = lift.Apply(c.Pattern), c.Given.Map(lift.Apply), c.Then.Map(lift.Apply)
	if c.Image != nil {
		c.Image = lift.Apply(c.Image)
	}
	if c.Goal != nil {
		c.Goal, c.For = lift.Apply(c.Goal), mapTerms(c.For, lift.Apply)
		lift = lifting(c.Goal, s.block.Reach, s.block.State, c.Vars())
		c.Goal, c.Then = lift.Apply(c.Goal), c.Then.Map(lift.Apply)
	}
	return nil
}

// retireReach drops the memberships that became inits and rules, unless something else asks about
// their sorts. To find the sort of a state, the engine would run them backward, perhaps for ever.
func (e *elaborator) retireReach() {
	if e.Reach == nil {
		return
	}
	within := func(s *term.Sort) bool { return s != nil && s.Leq(e.Reach) }
	asks := func(cond term.Condition, terms ...*term.Term) bool {
		if cond.Any(func(f term.Fragment) bool { return within(f.Sort) }) {
			return true
		}
		return slices.ContainsFunc(cond.AppendTerms(terms), func(t *term.Term) bool {
			return t != nil && t.Any(func(u *term.Term) bool {
				return u.IsVar() && within(u.Sort()) || !u.IsVar() && within(u.Symbol().Tested)
			})
		})
	}
	others := slices.DeleteFunc(slices.Clone(e.Module.Memberships), func(mb *term.Statement) bool { return within(mb.Sort) })
	statementAsks := func(s *term.Statement) bool { return asks(s.Cond, s.Left, s.Right) }
	equationAsks := func(s *term.Statement) bool { return !s.Nonexec && statementAsks(s) }
	initAsks := func(init model.Init) bool { return asks(init.Cond, init.Term) }
	claimAsks := func(c *model.Claim) bool {
		return c.Target != nil || asks(slices.Concat(c.Given, c.Then), c.Pattern, c.Goal, c.Image)
	}
	takesReach := func(f *term.Symbol) bool {
		return !f.Poly && f.Special == "" && slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return slices.ContainsFunc(d.Args, within) })
	}
	givesOnlySort := func(mb *term.Statement) bool { return within(mb.Sort) && mb.Left.Sort().IsKind() }
	needed := slices.ContainsFunc(slices.Concat(others, e.Rules), statementAsks) ||
		slices.ContainsFunc(e.Module.Equations, equationAsks) ||
		slices.ContainsFunc(e.Inits, initAsks) ||
		slices.ContainsFunc(e.AllClaims(), claimAsks) ||
		slices.ContainsFunc(e.Module.Symbols, takesReach) ||
		slices.ContainsFunc(e.Module.Memberships, givesOnlySort)
	if !needed {
		e.Module.Memberships = others
	}
}
