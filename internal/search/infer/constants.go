package infer

import (
	"slices"

	"reprove/rewrite/term"
)

// Some elements are constants of a system: no rule makes, changes or takes one. Its quorums and the links of its network
// are such. Which of them a step has used leaves no trace, so a lemma can only say that some one meets the guard.

// addChoices adds each guard of a rule that speaks of a constant element, as a formula about some such element.
// So it does for an element that only this rule leaves as it is, where what the rule makes forgets which one that was.
func (v *vocabulary) addChoices(rule *term.Statement) {
	for _, f := range v.world.Conjuncts(rule.Cond) {
		closed := v.forSomeConstant(rule, term.Condition{f})
		if closed[0].Form != term.Exists {
			closed = v.forSomeForgotten(rule, closed)
		}
		if f.Form == term.Equals && closed[0].Form == term.Exists {
			v.addFormula(rule, closed, closed.Free(nil))
		}
	}
}

// forSomeForgotten quantifies the variables of an element that a rule only reads, but for those in what it makes.
// The condition must look at a collection in that element, or at one of the state.
func (v *vocabulary) forSomeForgotten(rule *term.Statement, cond term.Condition) term.Condition {
	before, after := v.elementsOf(rule.Left), v.elementsMadeIn(rule.Right)
	for _, element := range before {
		own := slices.DeleteFunc(element.AppendVars(nil), func(x *term.Term) bool {
			return slices.ContainsFunc(after, func(made *term.Term) bool { return !term.Equal(made, element) && made.Contains(x) })
		})
		isCollection := func(x *term.Term) bool { return v.joinOf(x.Sort()) != nil }
		used := slices.DeleteFunc(cond.Free(nil), func(x *term.Term) bool { return term.Index(own, x) < 0 })
		isPassedOn := len(used) > 0 && len(own) < len(element.AppendVars(nil)) && slices.ContainsFunc(cond.Free(nil), isCollection)
		isUsed := isPassedOn || slices.ContainsFunc(used, isCollection)
		if rest := v.restBeside(element, rule.Left); isUsed && rest != nil && term.Index(after, element) >= 0 && v.canTally(term.Has, rest.Sort()) {
			return quantified(own, append(term.Condition{v.has(element, rest)}, cond...))
		}
	}
	return cond
}

// forSomeConstant quantifies the variables of a condition that a rule takes from constant elements alone.
func (v *vocabulary) forSomeConstant(rule *term.Statement, cond term.Condition) term.Condition {
	elements := v.elementsOf(rule.Left)
	for i, element := range elements {
		others := slices.Concat(elements[:i], elements[i+1:])
		own := slices.DeleteFunc(element.AppendVars(nil), func(x *term.Term) bool {
			return slices.ContainsFunc(others, func(other *term.Term) bool { return other.Contains(x) })
		})
		isUsed := slices.ContainsFunc(cond.Free(nil), func(x *term.Term) bool { return term.Index(own, x) >= 0 })
		if rest := v.restBeside(element, rule.Left); isUsed && rest != nil && v.isConstant(element.Symbol()) && v.canTally(term.Has, rest.Sort()) {
			cond = quantified(own, append(term.Condition{v.has(element, rest)}, cond...))
		}
	}
	return cond
}

// isConstant reports whether each rule keeps the elements with some constructor as they are.
func (v *vocabulary) isConstant(op *term.Symbol) bool {
	of := func(t *term.Term) []*term.Term {
		return slices.DeleteFunc(v.elementsMadeIn(t), func(element *term.Term) bool { return element.Symbol() != op })
	}
	return all(v.world.Rules, func(rule *term.Statement) bool { return slices.EqualFunc(of(rule.Left), of(rule.Right), term.Equal) })
}

// restBeside returns the variable for the other elements of the multiset in which a pattern has one, or nil.
func (v *vocabulary) restBeside(element, pattern *term.Term) (rest *term.Term) {
	pattern.Any(func(t *term.Term) bool {
		if t.IsVar() || !t.Symbol().Assoc || !t.Symbol().Comm || term.Index(t.Args(), element) < 0 {
			return false
		}
		if at := slices.IndexFunc(t.Args(), func(x *term.Term) bool { return x.IsVar() && v.joinOf(x.Sort()) != nil }); at >= 0 {
			rest = t.Arg(at)
		}
		return true
	})
	return rest
}
