package script

import (
	"slices"
	"strings"

	"reprove/internal/check/logic"
	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// This file refuses a specification that Maude runs, but hardly as its author means it.

func (e *elaborator) checkDoubts() {
	e.checkFixedNotMatched()
	if !e.Module.Loose { // where such a call is an unknown value
		e.checkUndefinedOperators()
	}
}

// checkFixedNotMatched refuses a param or a fixed constant in the pattern of a statement. States hold its value
// and never its name, so such a pattern matches nothing.
func (e *elaborator) checkFixedNotMatched() {
	if e.Params == nil && e.Constants == nil {
		return
	}
	check := func(pos diag.Pos, cond term.Condition, patterns ...*term.Term) {
		for _, pattern := range appendPatterns(slices.Clone(patterns), cond) {
			if constant := firstFixed(pattern); constant != nil {
				e.report(diag.Errorf(pos, "a pattern holds constructors and variables, but %s stands for another value", constant).
					WithHint("put a variable in its place, and say in the condition that it equals %s", constant))
				return
			}
		}
	}
	for _, s := range slices.Concat(e.Module.Equations, e.Module.Memberships) {
		if !s.Nonexec {
			check(s.Pos, s.Cond, s.Left.Operands()...)
		}
	}
	for _, rule := range e.Rules {
		check(rule.Pos, rule.Cond, rule.Left)
	}
	for _, init := range e.Inits {
		check(init.Pos, init.Cond)
	}
}

// appendPatterns adds what the := of a condition match against.
func appendPatterns(patterns []*term.Term, cond term.Condition) []*term.Term {
	cond.Any(func(f term.Fragment) bool {
		if f.Form == term.Matches {
			patterns = append(patterns, f.Left)
		}
		return false
	})
	return patterns
}

func firstFixed(t *term.Term) *term.Term {
	if !t.IsVar() && t.Symbol().Fixed {
		return t
	}
	for _, operand := range t.Operands() {
		if constant := firstFixed(operand); constant != nil {
			return constant
		}
	}
	return nil
}

// checkUndefinedOperators refuses an operator into a built-in sort that has no equation. Its terms are normal
// forms of that sort, which no proof about numbers or truth values would think of.
func (e *elaborator) checkUndefinedOperators() {
	m := e.Module
	builtIn := m.BuiltInSorts()
	for _, f := range m.Symbols {
		if f.Special != "" || f.Parameter || f.Fixed || m.IsConstructor(f) || m.EquationsOf(f) != nil {
			continue
		}
		i := slices.IndexFunc(f.Decls, func(d term.Decl) bool { return !d.Predefined && slices.Contains(builtIn, d.Result) })
		if i < 0 || !e.mentions(f) && !e.canChoose(f, f.Decls[i].Result) {
			continue
		}
		hint := "define it by equations, or declare it with ~> if it is to stay stuck"
		if f.Arity() == 0 {
			hint = "give it a value by an equation or a param; for any value, use a variable of the state"
		}
		e.report(diag.Errorf(f.Decls[i].Pos, "%s has no equation, so it would be a new value of the sort %s", f, f.Decls[i].Result).
			WithHint("%s", hint))
	}
}

// canChoose reports whether a variable that takes any value could take a term of f. A constant that serves
// as a weight is a param of other blocks, and no value.
func (e *elaborator) canChoose(f *term.Symbol, sort *term.Sort) bool {
	vars := chosenVars(e.System)
	for _, c := range e.Claims {
		if c.Kind == model.Equation {
			vars = append(vars, c.Vars()...)
		}
	}
	weighs := func(rule *term.Statement) bool { return strings.Contains(rule.Metadata, f.Name) }
	return !slices.ContainsFunc(e.Rules, weighs) && slices.ContainsFunc(partSorts(e.Module, vars), sort.Leq)
}

// mentions reports whether the block's terms or the equations that they call hold f.
func (e *elaborator) mentions(f *term.Symbol) bool {
	terms := logic.BlockTerms(e.Block)
	for _, g := range slices.Concat(logic.Calls(e.Module, terms...)...) {
		for _, eq := range e.Module.EquationsOf(g) {
			terms = eq.Cond.AppendTerms(append(terms, eq.Left, eq.Right))
		}
	}
	for _, eq := range e.Module.Equations {
		if g := eq.Left.Symbol(); g != nil && !eq.Predefined && !eq.Nonexec && g.Special != "" {
			terms = append(terms, eq.Left, eq.Right) // as in: eq N < infinity = true
		}
	}
	return slices.ContainsFunc(terms, func(t *term.Term) bool { return holds(t, f) })
}

func holds(t *term.Term, f *term.Symbol) bool {
	return t.Symbol() == f || slices.ContainsFunc(t.Operands(), func(operand *term.Term) bool { return holds(operand, f) })
}
