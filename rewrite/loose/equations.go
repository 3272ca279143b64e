package loose

import (
	"fmt"
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/term"
)

// sortEquations leaves the definitions in Equations, the stuttering ones first, and moves the rest to Facts.
// A fact that can be run on unknown values is in both, after the definitions.
func (c *classifier) sortEquations() {
	var stuttering, definitions, constraints, behavioural []*term.Statement
	incomplete := map[*term.Symbol]bool{} // some equation that CafeOBJ would run is no definition here
	for _, eq := range c.Equations {
		switch {
		case c.onlyLooksAlike(eq):
			behavioural = append(behavioural, eq)
		case eq.Axiom:
			definitions = append(definitions, eq)
		case eq.Owise && eq.Left.Is(term.Equality) && eq.Right.Is(term.False):
			// That all other terms differ is for their constructors to say.
		case c.isFact(eq):
			c.Facts = append(c.Facts, eq)
			incomplete[eq.Left.Symbol()] = incomplete[eq.Left.Symbol()] || !eq.Nonexec
		case speaksOfUnknowns(eq):
			eq.Constrains, incomplete[eq.Left.Symbol()] = true, true
			c.Facts, constraints = append(c.Facts, eq), append(constraints, eq)
		case leavesSort(eq):
			c.setAside(eq, fmt.Sprintf("its right side is no %s", eq.Left.Sort()))
			c.Misfits, incomplete[eq.Left.Symbol()] = append(c.Misfits, eq), true
		case c.IsTransition(eq.Left.Symbol()) && changesNothing(eq):
			eq.Stutters = true
			stuttering = append(stuttering, eq)
		default:
			definitions = append(definitions, eq)
		}
	}
	definitions = slices.DeleteFunc(definitions, func(eq *term.Statement) bool {
		if eq.Owise && incomplete[eq.Left.Symbol()] {
			c.setAside(eq, "what is otherwise depends on an equation that is no definition")
			return true
		}
		return false
	})
	c.Equations = append(stuttering, definitions...)
	c.addObserved(behavioural)
	c.index()
	for _, f := range c.Symbols {
		f.Unspecified = f.Unspecified || isUsers(f) && !f.Builds && !f.Parameter && !f.Fixed && c.heading[f] == nil
	}
	c.Equations = append(c.Equations, slices.DeleteFunc(constraints, func(eq *term.Statement) bool {
		return eq.Owise || anyInside(eq.Left, func(g *term.Symbol) bool { return g.Unspecified && !g.Builds })
	})...)
}

// speaksOfUnknowns reports whether the left side of an equation has a term that may equal others, as in
// eq valid(low) = true. Beside eq valid(high) = false, that would also say that low is not high.
func speaksOfUnknowns(eq *term.Statement) bool {
	f := eq.Left.Symbol()
	return f.Builds && f.Unspecified || anyInside(eq.Left, func(g *term.Symbol) bool { return g.Unspecified })
}

func (c *classifier) setAside(eq *term.Statement, reason string) {
	c.Doubts = append(c.Doubts, diag.Warningf(eq.Pos, "this equation is set aside, since %s", reason))
}

// isFact reports whether an equation says something of operators that others define.
func (c *classifier) isFact(eq *term.Statement) bool {
	if eq.Nonexec || !isUsers(eq.Left.Symbol()) || permutes(eq) && eq.Right.Len() == eq.Left.Len() {
		return true
	}
	return anyInside(eq.Left, func(g *term.Symbol) bool {
		if isUsers(g) {
			return !g.Builds && c.heading[g] != nil
		}
		return !slices.ContainsFunc(g.Decls, func(d term.Decl) bool { return isLiteral(g, d) })
	})
}

// leavesSort reports whether the right side is a value that the left side cannot have, as in top(empty) = 0
// where top gives an NzNat. From that, anything would follow.
func leavesSort(eq *term.Statement) bool {
	f, want := eq.Right.Symbol(), eq.Left.Sort()
	switch {
	case f == nil || eq.Right.Sort().Leq(want):
		return false
	case eq.Right.IsLiteral() || eq.Right.Is(term.Zero):
		return true
	}
	mayFit := func(d term.Decl) bool { return d.Result.Leq(want) }
	return f.Builds && !f.Unspecified && f.IsFree() && !slices.ContainsFunc(f.Decls, mayFit)
}

// addObserved says of each behavioural equation on states that each observer sees the same on both sides.
func (c *classifier) addObserved(behavioural []*term.Statement) {
	observers := Observers(c.Module)
	var stuttering []*term.Statement
	for _, eq := range behavioural {
		for _, f := range observers {
			seen := observed(eq, f)
			switch {
			case seen == nil:
			case c.isFact(seen):
				c.Facts = append(c.Facts, seen)
			case changesNothing(eq):
				seen.Stutters = true
				stuttering = append(stuttering, seen)
			default:
				c.Equations = append(c.Equations, seen)
			}
		}
	}
	c.Equations = append(stuttering, c.Equations...)
}

// observed returns the equation under an observer, or nil if that takes no single state of its kind.
func observed(eq *term.Statement, f *term.Symbol) *term.Statement {
	if countOf(eq.Left.Kind(), f.Domain) != 1 {
		return nil
	}
	taken := eq.Cond.AppendVars(eq.Right.AppendVars(eq.Left.AppendVars(nil)))
	args := make([]*term.Term, f.Arity())
	for i, sort := range f.Decls[len(f.Decls)-1].Args {
		name := fmt.Sprint("X", i+1)
		for slices.ContainsFunc(taken, func(v *term.Term) bool { return v.Name() == name }) {
			name += "'"
		}
		args[i] = term.Var(name, sort)
	}
	on := func(state *term.Term) *term.Term {
		all := slices.Clone(args)
		all[slices.Index(f.Domain, state.Kind())] = state
		return term.App(f, all...)
	}
	seen := *eq
	seen.Left, seen.Right = on(eq.Left), on(eq.Right)
	return &seen
}
