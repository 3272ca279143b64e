package checker

import "slices"

// Instantiate (existential formula, values...) says that the formula holds if the values have their types and meet it.
var Instantiate = newRule("instantiate", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	formula, values := terms[0], terms[1:]
	require(formula.head.Form == Exists, "a formula is not existential")
	formulas := []*Term{formula, tb.Not(tb.Open(formula.args[0], values...))}
	for i, typ := range formula.args[0].Binds() {
		formulas = append(formulas, tb.Not(tb.Is(typ, values[i])))
	}
	return clause(formulas...)
})

// Witnesses returns the terms that meet an existential formula, if any do.
func (tb *Table) Witnesses(formula *Term) []*Term {
	require(formula.head.Form == Exists, "a witness is asked of a formula that is not existential")
	witnesses := make([]*Term, len(formula.args[0].args)-1)
	for i := range witnesses {
		witnesses[i] = tb.Make(Head{Form: Witness, N: int32(i)}, formula.args[0])
	}
	return witnesses
}

// Skolemize (existential formula) says that its witnesses meet it, if it holds.
var Skolemize = newRule("skolemize", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	witnesses := tb.Witnesses(terms[0])
	return clause(tb.Not(terms[0]), tb.formula(tb.Open(terms[0].args[0], witnesses...)))
})

// Generalize (variables; clause) says that a clause holds for all values of the variables.
var Generalize = newRule("generalize", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	return clause(tb.Forall(terms[0].Args(), tb.Or(premises[0].formulas()...)))
})

// Bind (variables; equation) puts a quantifier before both sides of an equation between formulas.
var Bind = newRule("bind", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	from, to := premises[0].sides()
	return equation(tb.Exists(terms[0].Args(), from), tb.Exists(terms[0].Args(), to))
})

// newQuantifierLaw makes a rule whose first two terms are the variables and the body of an existential formula.
func newQuantifierLaw(name string, image func(tb *Table, vars, conjuncts, more []*Term) *Term) *Rule {
	return newRule(name, func(tb *Table, terms []*Term, _ []*Fact) *Fact {
		vars, body := terms[0].Args(), tb.formula(terms[1])
		requireVariables(vars)
		if to := image(tb, vars, slices.Clone(body.Conjuncts()), terms[2:]); to != nil {
			return equation(tb.Exists(vars, body), to)
		}
		return nil
	})
}

// Eliminate (variables, body, a value for each) replaces each variable that the body equates with its value.
// A value may be cast to the variable's type. A variable that is its own value stays.
var Eliminate = newQuantifierLaw("eliminate", func(tb *Table, vars, conjuncts, more []*Term) *Term {
	values := more[0].Args()
	var kept, gone, guards []*Term
	for i, v := range vars {
		value := values[i]
		if value == v {
			kept = append(kept, v)
			continue
		}
		if value.head == (Head{Form: Cast, Type: v.typ}) && !slices.Contains(conjuncts, tb.Equal(v, value)) {
			value = value.args[0]
		}
		at := slices.Index(conjuncts, tb.Equal(v, value))
		require(at >= 0, "the body does not equate a variable with its value")
		conjuncts, gone, guards = without(conjuncts, at), append(gone, v), append(guards, tb.Is(v.typ, value))
	}
	// In exists X : X = f(X), no X can be left free.
	require(!more[0].Mentions(gone...), "a value mentions a variable that is replaced")
	return tb.Exists(kept, tb.And(append(guards, tb.Replace(tb.And(conjuncts...), vars, values))...))
})

// Narrow (variables, body, new variables) puts a variable of values in place of each one that is sure to be a value.
// A variable that is its own new one stays.
var Narrow = newQuantifierLaw("narrow", func(tb *Table, vars, conjuncts, more []*Term) *Term {
	narrowed, body := more[0].Args(), tb.And(conjuncts...)
	requireVariables(narrowed)
	for i, v := range vars {
		if narrowed[i] != v {
			typ, ok := tb.NarrowType(v, conjuncts)
			require(ok && narrowed[i].typ == typ, "a variable is not sure to be a value")
			require(!body.Mentions(narrowed[i]), "a narrowed variable is not new")
		}
	}
	return tb.Exists(narrowed, tb.Replace(body, vars, narrowed))
})

// NarrowType returns the values in the type of a variable, if the conjuncts match it against a part of a value.
func (tb *Table) NarrowType(v *Term, conjuncts []*Term) (Type, bool) {
	typ := v.typ
	typ.Value = true
	typ = tb.Canonical(typ)
	return typ, tb.IsInhabited(typ) && slices.ContainsFunc(conjuncts, func(c *Term) bool {
		switch c.head.Form {
		case Equal:
			return c.args[0].typ.Value && isPart(v, c.args[1]) || c.args[1].typ.Value && isPart(v, c.args[0])
		case Has:
			return c.args[1].typ.Value && isPart(v, c.args[0])
		case Is:
			return c.head.Type.Value && isPart(v, c.args[0])
		}
		return false
	})
}

// isPart reports whether v is a value whenever the pattern is.
func isPart(v, pattern *Term) (found bool) {
	pattern.walk(func(t *Term) bool {
		found = found || t == v
		// Under any other operator, v might be an identity that is no value, and vanish.
		return t.IsRigid() || t.isCollection() || t.head.Form == Construct && t.Op().Builtin == successor
	})
	return found
}

// Unnest (variables, body, number, new variables) merges the quantifier of that conjunct with the outer one.
var Unnest = newQuantifierLaw("unnest", func(tb *Table, vars, conjuncts, more []*Term) *Term {
	at, inner := small(more[0]), more[1].Args()
	nested := conjuncts[at]
	require(nested.head.Form == Exists, "a conjunct is not existential")
	require(slices.Equal(nested.args[0].Binds(), mapped(inner, (*Term).Type)), "new variables have other types")
	require(!tb.And(conjuncts...).Mentions(inner...), "an unnested variable is not new")
	requireVariables(slices.Concat(vars, inner))
	conjuncts[at] = tb.Open(nested.args[0], inner...)
	return tb.Exists(slices.Concat(vars, inner), tb.And(conjuncts...))
})

// Nest (variables, body, some of them) gives those variables a quantifier over just the conjuncts that mention them.
var Nest = newQuantifierLaw("nest", func(tb *Table, vars, conjuncts, more []*Term) *Term {
	innerVars := filtered(vars, func(v *Term) bool { return slices.Contains(more[0].Args(), v) })
	outerVars := filtered(vars, func(v *Term) bool { return !slices.Contains(innerVars, v) })
	inside := filtered(conjuncts, func(c *Term) bool { return c.Mentions(innerVars...) })
	outside := filtered(conjuncts, func(c *Term) bool { return !c.Mentions(innerVars...) })
	return tb.Exists(outerVars, tb.And(append(outside, tb.Exists(innerVars, tb.And(inside...)))...))
})

// Distribute (variables, body, number) makes a case of each disjunct of that conjunct.
var Distribute = newQuantifierLaw("distribute", func(tb *Table, vars, conjuncts, more []*Term) *Term {
	at := small(more[0])
	var cases []*Term
	for _, negated := range tb.Not(conjuncts[at]).Conjuncts() {
		conjuncts[at] = tb.Not(negated)
		cases = append(cases, tb.Exists(vars, tb.And(conjuncts...)))
	}
	return tb.Or(cases...)
})

// Minimal (Lambdas...) is well-founded induction. Each Lambda gives a tuple of a formula and of integers, its measure.
// If one of the formulas has a solution, then one has a solution such that none has any of a smaller measure.
var Minimal = newRule("minimal", func(tb *Table, lambdas []*Term, _ []*Fact) *Fact {
	var solvable []*Term
	for _, lambda := range lambdas {
		vars, formula, _ := tb.measured(lambda)
		solvable = append(solvable, tb.Exists(vars, formula))
	}
	return clause(append(tb.LeastCounterexamples(lambdas), tb.Not(tb.Or(solvable...)))...)
})

func (tb *Table) measured(lambda *Term) (vars []*Term, formula *Term, measure []*Term) {
	vars = mapped(lambda.Binds(), tb.fresh)
	body := tb.Open(lambda, vars...)
	require(body.head.Form == Tuple, "a Lambda gives no tuple")
	return vars, body.args[0], body.args[1:]
}

// LeastCounterexamples says, for each Lambda of Minimal, that it has a solution than which none has a smaller one.
func (tb *Table) LeastCounterexamples(lambdas []*Term) []*Term {
	return mapped(lambdas, func(lambda *Term) *Term {
		vars, formula, measure := tb.measured(lambda)
		conjuncts := []*Term{formula}
		for _, other := range lambdas {
			otherVars, otherFormula, otherMeasure := tb.measured(other)
			smaller := tb.Exists(otherVars, tb.And(tb.Below(otherMeasure, measure), otherFormula))
			conjuncts = append(conjuncts, tb.Not(smaller))
		}
		return tb.Exists(vars, tb.And(conjuncts...))
	})
}

// Below compares two lists of integers lexicographically. It is well-founded, since the one that falls must not be
// negative before it does.
func (tb *Table) Below(lower, higher []*Term) *Term {
	require(len(lower) == len(higher), "two measures differ in length")
	below := tb.False
	for i := range slices.Backward(lower) {
		a, b := tb.Floor(lower[i]), tb.Floor(higher[i])
		below = tb.Or(tb.And(tb.AtLeast(b, tb.Int(0)), tb.Less(a, b)), tb.And(tb.AtLeast(b, a), below))
	}
	return below
}
