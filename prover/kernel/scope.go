package kernel

import (
	"slices"

	"reprove/prover/logic"
	"reprove/rewrite/term"
)

// A scope turns the terms and conditions of one statement into those of formulas.
type scope struct {
	*Theory
	names term.Subst // from the user's variables to bound ones
	vars  []*term.Term
	// approximate is set once a formula may hold where Maude's own test fails.
	// Such a formula may be assumed, but its opposite may not.
	approximate bool
}

func (sc *scope) bind(class logic.Class, name string, sort *term.Sort) *term.Term {
	sc.vars = append(sc.vars, logic.NewVar(class, len(sc.vars), name, sort))
	return sc.vars[len(sc.vars)-1]
}

func (sc *scope) rename(t *term.Term, class logic.Class) *term.Term {
	for _, v := range t.AppendVars(nil) {
		if sc.names.Lookup(v) == nil {
			sc.names = append(sc.names, term.Binding{Var: v, Value: sc.bind(class, v.Name(), v.Sort())})
		}
	}
	return sc.names.Apply(t)
}

// term translates a term that is evaluated. A variable that is new here takes every value.
func (sc *scope) term(t *term.Term) *term.Term { return sc.rename(sc.Evaluated(t), logic.Bound) }

// pattern translates a term that is matched. A variable that is new here takes whatever it finds.
func (sc *scope) pattern(t *term.Term) *term.Term {
	t = sc.rename(t, logic.Bound|logic.Wild)
	if sc.isPattern(t) {
		return t
	}
	sc.approximate = true
	return sc.Evaluated(t)
}

// Translate returns a user's condition as a formula, given what some of its variables stand for.
// The others are bound, and it says that they have values.
func (th *Theory) Translate(cond term.Condition, names term.Subst) *logic.Formula {
	sc := &scope{Theory: th, names: slices.Clip(names)}
	body := sc.condition(cond)
	return logic.Exists(sc.vars, body...)
}

func (sc *scope) condition(cond term.Condition) []*logic.Formula {
	var conjuncts []*logic.Formula
	for _, fragment := range cond {
		switch fragment.Form {
		case term.Equals:
			conjuncts = append(conjuncts, logic.Equal(sc.term(fragment.Left), sc.term(fragment.Right)))
		case term.Matches:
			conjuncts = append(conjuncts, logic.Equal(sc.term(fragment.Right), sc.pattern(fragment.Left)))
		case term.HasSort:
			conjuncts = append(conjuncts, logic.Sorted(sc.term(fragment.Left), fragment.Sort))
		case term.Rewrites:
			sc.approximate = true
			sc.rename(fragment.Right, logic.Bound|logic.Wild)
		}
	}
	return conjuncts
}
