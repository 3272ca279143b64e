package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/graph/scc"
)

// A typing says that each reachable state has a type.
type typing struct {
	stateKey
	fact *fact // about the variable for any term
}

// IsComplete reports whether all goals of a conjecture are proved.
func (in *Induction) IsComplete(c *Conjecture) bool {
	for rule := Base; rule < in.Rules(); rule++ {
		if c.Shown(rule) == nil {
			return false
		}
	}
	return true
}

// Needs returns the other conjectures that the proved goals of one suppose.
func (in *Induction) Needs(c *Conjecture) (needs []*Conjecture) {
	for rule := Base; rule < in.Rules(); rule++ {
		if step := c.Shown(rule); step != nil {
			needs = appendNew(needs, step.Needs...)
		}
	}
	return slices.DeleteFunc(needs, func(needed *Conjecture) bool { return needed == c })
}

// Closure returns some conjectures and all that they need, however indirectly, the type of the states included.
func (in *Induction) Closure(roots ...*Conjecture) []*Conjecture {
	found := appendNew(slices.Clone(roots), in.Typing)
	for i := 0; i < len(found); i++ {
		found = appendNew(found, in.Needs(found[i])...)
	}
	return found
}

// useTyping takes the type of the states from a fact that has been shown before.
func (in *Induction) useTyping(known *fact) {
	for rule := Base; rule < in.Rules(); rule++ {
		in.Typing.shown[rule] = &Step{fact: known}
	}
}

// Conclude returns a theorem for each of some conjectures, and for those that they need. All must be complete.
func (in *Induction) Conclude(roots ...*Conjecture) map[*Conjecture]*Theorem {
	theorems := map[*Conjecture]*Theorem{}
	invariants := map[*Conjecture]*fact{} // that the state before is unreachable, or meets it
	needs := func(c *Conjecture) []*Conjecture { return appendNew(in.Needs(c), in.Typing) }
	var typed *fact
	for _, component := range scc.Components(in.Closure(roots...), needs) {
		members := slices.DeleteFunc(slices.Clone(component), func(c *Conjecture) bool { return c == in.Typing })
		terms := []*term{in.Int(in.system), in.before, in.after, in.any}
		var premises []*fact
		for _, c := range append([]*Conjecture{in.Typing}, members...) {
			for rule := Base; rule < in.Rules(); rule++ {
				if c == in.Typing && typed != nil {
					premises = append(premises, typed)
				} else {
					premises = append(premises, in.discharge(c.shown[rule], invariants))
				}
			}
			if c != in.Typing {
				terms = append(terms, c.invariant)
			}
		}
		induction := in.Derive(checker.Induct, terms, premises...)
		all := induction.Clause()[1]
		unreached := induction.Clause()[0]
		part := func(i int) *fact {
			return in.resolve([]*term{unreached, all.Arg(i)}, induction, in.By(checker.Connective, all, in.Int(i)))
		}
		if typed == nil {
			typed = part(0)
		}
		for i, c := range members {
			invariants[c] = in.substitute(part(i+1), in.any, in.before)
			theorems[c] = in.theorem(c, invariants[c], typed)
		}
	}
	in.typed = typed
	for c, t := range theorems {
		t.Account = in.account(c)
		for _, from := range []*Conjecture{c, in.Typing} {
			for rule := Base; rule < in.Rules(); rule++ {
				t.Needs = appendNew(t.Needs, from.shown[rule].Lemmas...)
				for _, needed := range from.shown[rule].Needs {
					t.Needs = appendNew(t.Needs, theorems[needed])
				}
			}
		}
		t.Needs = slices.DeleteFunc(t.Needs, func(needed *Theorem) bool { return needed == t })
	}
	return theorems
}

// discharge takes the conjectures that are already proved out of the suppositions of a step.
func (in *Induction) discharge(step *Step, invariants map[*Conjecture]*fact) *fact {
	var premises []*fact
	var dropped []*term
	for _, needed := range step.Needs {
		if holds := invariants[needed]; holds != nil {
			premises, dropped = append(premises, holds), append(dropped, in.Not(needed.invariant))
		}
	}
	if premises == nil {
		return step.fact
	}
	formulas := appendNew(without(in.Use(step.fact), dropped...), in.Not(in.Reach(in.system, in.before)))
	return in.resolve(formulas, append(premises, step.fact)...)
}

// theorem states a conjecture as its claim has it, from its normal form in a reachable state of the type.
func (in *Induction) theorem(c *Conjecture, invariant, typed *fact) *Theorem {
	t := &Theorem{Claim: c.Claim, statement: c.statement, typing: &typing{in.stateKey, typed}}
	written := in.Import(c.normal.written)
	var normalised *fact
	if c.normal.equation != nil {
		normalised = in.Derive(checker.Imply, nil, c.normal.equation)
	}
	holds := in.resolve([]*term{in.Not(in.Reach(in.system, in.before)), in.Not(written)}, normalised, invariant)
	in.finish(t, holds, typed)
	return t
}

// finish gives a theorem its facts, from the one that a reachable state of the type has no violation.
func (in *Induction) finish(t *Theorem, holds, typed *fact) {
	s := t.statement
	state := in.Read(s.state)
	if s.State == nil {
		in.finishHistory(t, in.substitute(holds, in.before, state), state)
		return
	}
	// Each reachable term equals its cast to the type.
	cast := in.Cast(in.typ, state)
	reached, violation := in.Reach(in.system, state), in.violation(s, state)
	premises := []*fact{in.substitute(typed, in.any, state)}
	if cast != state {
		described := in.By(checker.Describe, cast)
		_, reachedCast := in.rewritten(reached, state, cast)
		_, violatedCast := in.rewritten(violation, state, cast)
		atom, _ := described.Clause()[0].Atom()
		premises = append(premises, described, in.whole(atom), reachedCast, violatedCast)
	}
	premises = append(premises, in.substitute(holds, in.before, cast))
	t.holds = in.resolve([]*term{in.Not(reached), in.Not(violation)}, premises...)
	t.Fact = in.resolve([]*term{in.formula(s)}, in.Derive(checker.Generalize, []*term{in.Tuple(state)}, t.holds))
}

// finishHistory is finish where each value of the state's sort is reachable.
func (in *Induction) finishHistory(t *Theorem, holds *fact, state *term) {
	s := t.statement
	t.holds = holds
	vars, body := in.opened(s)
	others := slices.DeleteFunc(slices.Clone(vars), func(v *term) bool { return v == state })
	denial := in.resolve([]*term{in.Not(in.violation(s, state))}, in.By(checker.Generated, in.Int(in.system), state), holds)
	t.Fact = in.resolve([]*term{in.formula(s)}, in.Derive(checker.Generalize, []*term{in.Tuple(vars...)}, in.open(denial, others, body)))
}
