package loose

import (
	"slices"

	"reprove/rewrite/term"
)

// markNames counts an unknown operator into an open sort as a constructor, if it is a constant or stands in a pattern,
// as loot does in C among loot(P). Its terms may still equal any others.
func (c *classifier) markNames() {
	inPattern := map[*term.Symbol]bool{}
	for _, eq := range c.Equations {
		anyInside(eq.Left, func(g *term.Symbol) bool {
			inPattern[g] = inPattern[g] || isUsers(eq.Left.Symbol())
			return false
		})
	}
	isClosed := func(d term.Decl) bool { return !d.Result.Open }
	for _, f := range c.Symbols {
		if isUsers(f) && f.Unspecified && (f.Arity() == 0 || inPattern[f]) && !slices.ContainsFunc(f.Decls, isClosed) {
			f.Builds = true
		}
	}
}

// freeByEquations frees the constructors of each kind whose equations say all that a mod! would: that they differ
// from each other, and that equal terms have equal arguments.
func (c *classifier) freeByEquations() {
	for _, kind := range c.Kinds {
		all := slices.DeleteFunc(slices.Clone(c.Symbols), func(f *term.Symbol) bool {
			buildsLiterals := slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return isLiteral(f, d) })
			return f.Range != kind || !f.Builds && !buildsLiterals
		})
		isUnsaid := func(f *term.Symbol) bool {
			mayEqual := func(g *term.Symbol) bool { return g != f && !c.saysDistinct(f, g) }
			mayLieIn := func(s *term.Sort) bool { return s.Open && !f.Decls[0].Result.Leq(s) && !c.saysOutside(f, s) }
			return f.Unspecified &&
				(!c.saysInjective(f) || slices.ContainsFunc(all, mayEqual) || slices.ContainsFunc(kind.Sorts, mayLieIn))
		}
		if !c.isState(kind) && !slices.ContainsFunc(all, isUnsaid) {
			for _, f := range all {
				f.Unspecified = false
			}
		}
	}
}

// unconditional returns the equations of the operators that pass a test, where they have no condition.
func (c *classifier) unconditional(test func(*term.Symbol) bool) []*term.Statement {
	return slices.DeleteFunc(slices.Clone(c.Equations), func(eq *term.Statement) bool {
		return eq.Cond != nil || eq.Owise || eq.Nonexec || eq.Left.IsVar() || !test(eq.Left.Symbol())
	})
}

func isEquality(f *term.Symbol) bool { return f.Special == term.Equality }

// covers reports whether a pattern matches every term that f builds.
func covers(pattern *term.Term, f *term.Symbol) bool {
	if pattern.IsVar() {
		return !slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return !d.Result.Leq(pattern.Sort()) })
	}
	return pattern.Symbol() == f && !pattern.IsLiteral() && IsDefinition(&term.Statement{Left: pattern})
}

// comparesAll reports whether the left side of an equation is a = b, for any a that f builds and any b that g does.
func comparesAll(eq *term.Statement, f, g *term.Symbol) bool {
	a, b := eq.Left.Arg(0), eq.Left.Arg(1)
	return areApart(eq) && (covers(a, f) && covers(b, g) || covers(a, g) && covers(b, f))
}

func (c *classifier) saysDistinct(f, g *term.Symbol) bool {
	return slices.ContainsFunc(c.comparing, func(eq *term.Statement) bool {
		return eq.Right.Is(term.False) && comparesAll(eq, f, g)
	})
}

// saysOutside reports whether an equation says that no value of a sort is one that f builds.
func (c *classifier) saysOutside(f *term.Symbol, sort *term.Sort) bool {
	holdsAll := func(side *term.Term) bool { return side.IsVar() && sort.Leq(side.Sort()) }
	return slices.ContainsFunc(c.comparing, func(eq *term.Statement) bool {
		a, b := eq.Left.Arg(0), eq.Left.Arg(1)
		return eq.Right.Is(term.False) && areApart(eq) && (holdsAll(a) && covers(b, f) || holdsAll(b) && covers(a, f))
	})
}

// areApart reports whether the two terms that an equation compares share no variable.
func areApart(eq *term.Statement) bool {
	return len(eq.Left.AppendVars(nil)) == len(eq.Left.Arg(0).AppendVars(nil))+len(eq.Left.Arg(1).AppendVars(nil))
}

// saysInjective reports whether an equation on _=_, or a selector, tells each argument of a constructor.
func (c *classifier) saysInjective(f *term.Symbol) bool {
	// Where the constructors do not generate the sort, nothing rules out f(f(X)) = X.
	mayCycle := f.Arity() > 0 && (!f.Decls[0].OwnResult || f.Decls[0].Result.Open)
	if mayCycle || !f.IsFree() || len(f.Decls) > 1 || c.heading[f] != nil {
		return false
	}
	for i := range f.Arity() {
		compares := func(eq *term.Statement) bool {
			if eq.Left.Arg(0).IsVar() || eq.Left.Arg(1).IsVar() || !comparesAll(eq, f, f) {
				return false
			}
			a, b := eq.Left.Arg(0).Arg(i), eq.Left.Arg(1).Arg(i)
			return slices.ContainsFunc(eq.Right.Elements(c.Special(term.And)), func(t *term.Term) bool {
				return t.Is(term.Equality) && term.Index(t.Args(), a) >= 0 && term.Index(t.Args(), b) >= 0
			})
		}
		selects := func(eq *term.Statement) bool {
			whole := eq.Left.Arg(0)
			return !whole.IsVar() && covers(whole, f) && term.Equal(eq.Right, whole.Arg(i))
		}
		isUnary := func(g *term.Symbol) bool { return isUsers(g) && g.Arity() == 1 && g.Domain[0] == f.Range }
		if !slices.ContainsFunc(c.comparing, compares) && !slices.ContainsFunc(c.unconditional(isUnary), selects) {
			return false
		}
	}
	return true
}

// freeUncompared frees the transitions, and the other operators whose terms nothing compares. Each value is then
// represented by one or more terms, and their sorts are marked so that no proof takes two of those to differ.
func (c *classifier) freeUncompared() {
	compared := c.comparedSorts()
	var freed []*term.Symbol
	for _, f := range c.Symbols {
		hasLaws := slices.ContainsFunc(c.heading[f], func(eq *term.Statement) bool { return !merges(eq) })
		isCompared := func(s *term.Sort) bool { return compared[s] }
		if c.IsTransition(f) || f.Builds && f.Unspecified && !hasLaws && !slices.ContainsFunc(c.holders(f), isCompared) {
			freed = append(freed, f)
		}
	}
	for _, f := range freed {
		f.Unspecified = false
		for _, sort := range c.holders(f) {
			sort.Quotient = true
		}
	}
}

// holders returns the sorts whose terms may hold one that f builds.
func (c *classifier) holders(f *term.Symbol) (sorts []*term.Sort) {
	add := func(result *term.Sort) {
		for _, above := range result.Kind.Sorts {
			if result.Leq(above) && !slices.Contains(sorts, above) {
				sorts = append(sorts, above)
			}
		}
	}
	for _, d := range f.Decls {
		add(d.Result)
	}
	for i := 0; i < len(sorts); i++ {
		for _, g := range c.Symbols {
			for _, d := range g.Decls {
				if g.Builds && slices.Contains(d.Args, sorts[i]) {
					add(d.Result)
				}
			}
		}
	}
	return sorts
}

// comparedSorts returns the sorts of the terms that an equation compares, tests, or takes for other than a pattern.
func (c *classifier) comparedSorts() map[*term.Sort]bool {
	compared := map[*term.Sort]bool{}
	note := func(terms ...*term.Term) {
		for _, t := range terms {
			compared[t.Sort()] = true
		}
	}
	for _, eq := range c.Equations {
		if eq.Left.Is(term.Equality) && eq.Right.Is(term.False) && eq.Cond == nil {
			continue // freeing makes it true
		}
		if eq.Owise {
			note(eq.Left.Operands()...)
		}
		for _, fragment := range eq.Cond {
			note(term.Condition{fragment}.AppendTerms(nil)...)
		}
		for _, t := range eq.Cond.AppendTerms([]*term.Term{eq.Left, eq.Right}) {
			t.Any(func(u *term.Term) bool {
				if u.Is(term.Equality) || u.Is(term.SortTest) {
					note(u.Operands()...)
				}
				return false
			})
		}
	}
	return compared
}
