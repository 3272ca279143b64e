package loose

import (
	"slices"

	"reprove/rewrite/term"
)

func isMarked(f *term.Symbol) bool {
	return slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Ctor })
}

// markConstructors sets Builds and Unspecified.
func (c *classifier) markConstructors() {
	for _, f := range c.Symbols {
		switch {
		case f.Special != "" || f.Parameter || f.Fixed:
		case f.Poly:
			f.Unspecified = true // _==_ and _=/=_
		case c.isState(f.Range):
			f.Builds = !c.isDerived(f)
			f.Unspecified = f.Builds
		case isMarked(f) && !addsToBuiltIn(f) || c.buildsUnmarked(f):
			f.Builds, f.Unspecified = true, !c.isFree(f)
		default:
			f.Unspecified = c.heading[f] == nil
		}
	}
}

// addsToBuiltIn reports whether a user's operator gives only truth values or numbers. No mark makes new ones.
func addsToBuiltIn(f *term.Symbol) bool {
	return !slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Predefined || !d.Result.Predefined })
}

// isOwn reports whether a mod! makes a declaration, into a sort of its own.
func isOwn(d term.Decl) bool { return d.Tight && d.OwnResult }

// buildsUnmarked reports whether a mod! gives one of its sorts an operator that no equation defines.
// Laws such as put(X,put(X,S)) = put(X,S) leave its terms as values, so they define nothing. Nor does an equation
// for a constant whose condition may never hold.
func (c *classifier) buildsUnmarked(f *term.Symbol) bool {
	isConnective := f.Decls[0].Predefined && f.Range == c.Special(term.True).Range
	if isConnective || !slices.ContainsFunc(f.Decls, isOwn) {
		return false
	}
	return !slices.ContainsFunc(c.heading[f], func(eq *term.Statement) bool {
		isLaw := merges(eq) || permutes(eq) || isIdentityLaw(eq) || c.callsInside(eq) || eq.Cond != nil && (changesNothing(eq) || f.Arity() == 0)
		return !isLaw
	})
}

// isIdentityLaw reports whether an equation only says that some constant changes nothing, as nil L = L does.
func isIdentityLaw(eq *term.Statement) bool {
	return changesNothing(eq) && slices.ContainsFunc(eq.Left.Args(), (*term.Term).IsGround)
}

// callsInside reports whether an argument of the left side holds an unmarked operator that has equations.
func (c *classifier) callsInside(eq *term.Statement) bool {
	return anyInside(eq.Left, func(g *term.Symbol) bool { return !isMarked(g) && c.heading[g] != nil && !g.Assoc })
}

func anyInside(t *term.Term, test func(*term.Symbol) bool) bool {
	return slices.ContainsFunc(t.Operands(), func(arg *term.Term) bool {
		return arg.Any(func(u *term.Term) bool { return !u.IsVar() && test(u.Symbol()) })
	})
}

// permutes reports whether the sides of an equation have the same operator and arguments.
func permutes(eq *term.Statement) bool {
	isNew := func(arg *term.Term) bool { return term.Index(eq.Left.Args(), arg) < 0 }
	return eq.Right.Symbol() == eq.Left.Symbol() && !slices.ContainsFunc(eq.Right.Args(), isNew)
}

// isFree reports whether the terms of a constructor differ from all others, as far as its attributes let them.
// An equation with a call inside is a fact, which is proved and so changes nothing.
func (c *classifier) isFree(f *term.Symbol) bool {
	for _, d := range f.Decls {
		// With priK : Prin -> Key {constr} and priK : PubKey -> Key, the second builds nothing new.
		isOther := func(e term.Decl) bool { return e.Ctor && !slices.EqualFunc(e.Args, d.Args, overlap) }
		if !d.Tight && !d.Predefined || !d.Ctor && slices.ContainsFunc(f.Decls, isOther) {
			return false
		}
	}
	return !slices.ContainsFunc(c.heading[f], func(eq *term.Statement) bool {
		return !merges(eq) && (!isMarked(f) || !c.callsInside(eq))
	})
}

func overlap(s, t *term.Sort) bool { return s.Meets(t) != nil }

// merges reports whether an equation is X X = X or X X REST = X REST, which makes a multiset a set.
func merges(eq *term.Statement) bool {
	f, left := eq.Left.Symbol(), eq.Left.Args()
	if !f.Assoc || !f.Comm || eq.Cond != nil || eq.Owise || len(left) > 3 {
		return false
	}
	vars := eq.Left.AppendVars(nil)
	if len(vars) != len(left)-1 || slices.ContainsFunc(left, func(arg *term.Term) bool { return !arg.IsVar() }) {
		return false
	}
	if len(vars) == 1 {
		return term.Equal(eq.Right, vars[0])
	}
	return term.Equal(eq.Right, term.App(f, vars...))
}
