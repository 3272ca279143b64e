package script

import (
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/term"
)

// checkFixedNotMatched refuses a param or a fixed constant in the pattern of a statement. States hold its value
// and never its name, so such a pattern matches nothing.
func (e *elaborator) checkFixedNotMatched() {
	if e.Params == nil && e.Constants == nil {
		return
	}
	check := func(pos diag.Pos, cond term.Condition, patterns ...*term.Term) {
		for _, pattern := range appendPatterns(slices.Clone(patterns), cond) {
			if constant := firstFixed(pattern); constant != nil {
				e.report(diag.Errorf(pos,
					"a pattern holds constructors and variables, but %s stands for another value", constant).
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
