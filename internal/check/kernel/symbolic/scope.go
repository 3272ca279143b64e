package symbolic

import (
	"slices"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// A Scope turns the terms and conditions of one statement into those of formulas.
type Scope struct {
	*Theory
	Names term.Subst // from the user's variables to bound ones
	Vars  []*term.Term
	// Approximate is set once a formula may hold where Maude's own test fails.
	// Such a formula may be assumed, but its opposite may not.
	Approximate bool
}

func (sc *Scope) bind(class logic.Class, name string, sort *term.Sort) *term.Term {
	sc.Vars = append(sc.Vars, logic.NewVar(class, len(sc.Vars), name, sort))
	return sc.Vars[len(sc.Vars)-1]
}

func (sc *Scope) rename(t *term.Term, class logic.Class) *term.Term {
	for _, v := range t.AppendVars(nil) {
		if sc.Names.Lookup(v) == nil {
			sc.Names = append(sc.Names, term.Binding{Var: v, Value: sc.bind(class, v.Name(), v.Sort())})
		}
	}
	return sc.Names.Apply(t)
}

// Term translates a term that is evaluated. A variable that is new here takes every value.
func (sc *Scope) Term(t *term.Term) *term.Term { return sc.rename(sc.Evaluated(t), logic.Bound) }

// Pattern translates a term that is matched. A variable that is new here takes whatever it finds.
func (sc *Scope) Pattern(t *term.Term) *term.Term {
	t = sc.rename(t, logic.Bound|logic.Wild)
	if sc.IsPattern(t) {
		return t
	}
	sc.Approximate = true
	return sc.Evaluated(t)
}

// Translate returns a user's condition as a formula, given what some of its variables stand for.
// The others are bound, and it says that they have values.
func (th *Theory) Translate(cond term.Condition, names term.Subst) *logic.Formula {
	sc := &Scope{Theory: th, Names: slices.Clip(names)}
	body := sc.Condition(cond)
	return logic.Exists(sc.Vars, body...)
}

// Condition translates a condition into its conjuncts.
func (sc *Scope) Condition(cond term.Condition) []*logic.Formula {
	var conjuncts []*logic.Formula
	for _, fragment := range cond {
		switch fragment.Form {
		case term.Equals:
			conjuncts = append(conjuncts, logic.Equal(sc.Term(fragment.Left), sc.Term(fragment.Right)))
		case term.Matches:
			conjuncts = append(conjuncts, logic.Equal(sc.Term(fragment.Right), sc.Pattern(fragment.Left)))
		case term.HasSort:
			conjuncts = append(conjuncts, logic.Sorted(sc.Term(fragment.Left), fragment.Sort))
		case term.Rewrites:
			sc.Approximate = true
			sc.rename(fragment.Right, logic.Bound|logic.Wild)
		}
	}
	return conjuncts
}
