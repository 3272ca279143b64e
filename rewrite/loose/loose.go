// Package loose gives a flat module of CafeOBJ its meaning: which sorts are states, which operators build
// values, which sorts are open, and which equations only state facts.
//
// Equations are axioms, so in doubt it says less: a sort is open, terms need not differ, an equation awaits its proof.
package loose

import (
	"slices"

	"reprove/rewrite/term"
)

// Classify completes a Loose module that has all its equations. Nobody may have asked for its constructors yet.
func Classify(m *term.Module) {
	c := &classifier{Module: m}
	for _, eq := range m.Equations {
		mapTerms(eq, plainConnectives)
	}
	c.index()
	m.States = c.findStates()
	c.index() // now without the behavioural equations on states
	c.markConstructors()
	c.comparing = c.unconditional(isEquality)
	c.markOpenSorts()
	c.markNames()
	c.freeByEquations()
	c.freeUncompared()
	c.sortEquations()
	normalizer := NewNormalizer(m)
	for _, eq := range slices.Concat(m.Equations, m.Facts) {
		mapTerms(eq, normalizer.comparisons)
	}
}

// A classifier holds what the steps of Classify share.
type classifier struct {
	*term.Module
	heading map[*term.Symbol][]*term.Statement // the equations that can be run, by the operator on top

	comparing []*term.Statement // those of _=_ that have no condition
}

func (c *classifier) index() {
	c.heading = map[*term.Symbol][]*term.Statement{}
	for _, eq := range c.Equations {
		if f := eq.Left.Symbol(); f != nil && !eq.Nonexec && !c.onlyLooksAlike(eq) {
			c.heading[f] = append(c.heading[f], eq)
		}
	}
}

// onlyLooksAlike reports whether an equation is a beq on states. On data, a beq is an eq.
func (c *classifier) onlyLooksAlike(eq *term.Statement) bool {
	return eq.Behavioural && c.isState(eq.Left.Kind())
}

func mapTerms(eq *term.Statement, f func(*term.Term) *term.Term) {
	eq.Left, eq.Right = f(eq.Left), f(eq.Right)
	if eq.Cond != nil {
		eq.Cond = eq.Cond.Map(f)
	}
}

// isUsers reports whether f is an operator with no built-in meaning.
func isUsers(f *term.Symbol) bool { return f != nil && f.Special == "" && !f.Poly }

func (c *classifier) sorts() (sorts []*term.Sort) {
	for _, kind := range c.Kinds {
		sorts = append(sorts, kind.Sorts[1:]...)
	}
	return sorts
}

// IsDefinition reports whether an equation has no condition, and a variable of its own for each whole argument.
func IsDefinition(eq *term.Statement) bool {
	f, args := eq.Left.Symbol(), eq.Left.Args()
	if f == nil || eq.Cond != nil || eq.Owise || len(args) != f.Arity() || len(eq.Left.AppendVars(nil)) != len(args) {
		return false
	}
	for i, arg := range args {
		escapes := func(d term.Decl) bool { return !d.Args[i].Leq(arg.Sort()) }
		if !arg.IsVar() || slices.ContainsFunc(f.Decls, escapes) {
			return false
		}
	}
	return true
}

// Callees returns the operators that some equations call, at any depth.
func Callees(from []*term.Statement, equationsOf func(*term.Symbol) []*term.Statement) map[*term.Symbol]bool {
	called := map[*term.Symbol]bool{}
	for pending := slices.Clone(from); len(pending) > 0; pending = pending[1:] {
		for _, t := range pending[0].Cond.AppendTerms([]*term.Term{pending[0].Right}) {
			t.Any(func(u *term.Term) bool {
				if f := u.Symbol(); f != nil && !called[f] {
					called[f] = true
					pending = append(pending, equationsOf(f)...)
				}
				return false
			})
		}
	}
	return called
}
