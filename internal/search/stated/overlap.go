package stated

import (
	"slices"

	"reprove/internal/diag"
	"reprove/rewrite/term"
)

// examineOverlaps looks at the definitions that others may contradict. Proofs know only that a call has the result
// of one equation that applies, until all of them are shown to hold.
func (e *examiner) examineOverlaps() {
	m := e.Module
	for _, f := range m.Symbols {
		definitions := slices.DeleteFunc(slices.Clone(m.EquationsOf(f)), func(eq *term.Statement) bool {
			return eq.Predefined || eq.Owise || eq.Constrains || f.Assoc && f.Builds
		})
		contested := slices.DeleteFunc(slices.Clone(definitions), func(eq *term.Statement) bool {
			return !e.isContested(eq, definitions)
		})
		if len(contested) == 0 {
			continue
		}
		evident := e.prover.Evident(e.ctx, contested)
		contested = slices.DeleteFunc(contested, func(eq *term.Statement) bool { return evident[eq] })
		contested = slices.DeleteFunc(contested, e.reportStuttering)
		if len(contested) > 0 && !e.reportConflict(contested) {
			e.prover.ShowAgreement(e.ctx, definitions)
		}
	}
}

// reportStuttering warns of an equation that tells of a change where a transition may have no effect, and reports
// whether it is one. Like CafeOBJ, proofs take the transition to have none there.
func (e *examiner) reportStuttering(eq *term.Statement) bool {
	if !e.mayStutter(eq) {
		return false
	}
	const text = "this equation %s where its transition has no effect, and is set aside there"
	warning := diag.Warningf(eq.Pos, text, "may be false").WithHint("give it the condition under which the transition has an effect")
	if found := e.test(eq); found.isCertain {
		warning = diag.Warningf(eq.Pos, text, "is false").WithHint("%s", found)
	}
	e.Faults = append(e.Faults, warning)
	return true
}

// reportConflict warns of the first of some equations that a call does not obey, and reports whether there is one.
func (e *examiner) reportConflict(equations []*term.Statement) bool {
	return slices.ContainsFunc(equations, func(eq *term.Statement) bool {
		const text = "another equation or match gives another result, so proofs allow for either"
		found := e.test(eq)
		if found.isCertain {
			e.Faults = append(e.Faults, diag.Warningf(eq.Pos, text).WithHint("%s", found))
		}
		return found.isCertain
	})
}

// isContested reports whether a call that an equation applies to may get its result in another way.
func (e *examiner) isContested(eq *term.Statement, definitions []*term.Statement) bool {
	matchesVariously := func(t *term.Term) bool { return !t.IsVar() && t.Symbol().Comm && !t.IsGround() }
	isRival := func(other *term.Statement) bool { return other != eq && mayUnify(eq.Left, other.Left) }
	return eq.Left.Any(matchesVariously) || slices.ContainsFunc(definitions, isRival) || e.mayStutter(eq)
}

// mayStutter reports whether an equation tells of a change by a transition that may be just where that has no effect.
func (e *examiner) mayStutter(eq *term.Statement) bool {
	for i, step := range eq.Left.Args() {
		if step.IsVar() || !e.Module.IsTransition(step.Symbol()) {
			continue
		}
		for _, stutter := range e.Module.EquationsOf(step.Symbol()) {
			unchanged := slices.Clone(eq.Left.Args())
			unchanged[i] = stutter.Right
			isFrame := term.Equal(eq.Right, term.App(eq.Left.Symbol(), unchanged...))
			if !term.Equal(step, stutter.Left) || !isFrame && !excludes(stutter.Cond, eq.Cond) {
				return true
			}
		}
	}
	return false
}

// excludes reports whether one condition is `not C`, and the other C.
func excludes(negated, plain term.Condition) bool {
	if len(negated) != 1 || len(plain) != 1 || !negated[0].Left.Is(term.Not) {
		return false
	}
	return term.Equal(negated[0].Left.Arg(0), plain[0].Left) && term.Equal(negated[0].Right, plain[0].Right)
}

// mayUnify is false only of patterns that no term matches both of.
func mayUnify(a, b *term.Term) bool {
	hasLaws := func(t *term.Term) bool { return t.IsVar() || !t.Symbol().IsFree() || t.Symbol().Special != "" }
	if hasLaws(a) || hasLaws(b) {
		return !a.IsGround() || !b.IsGround() || term.Equal(a, b)
	}
	return a.Symbol() == b.Symbol() && slices.EqualFunc(a.Args(), b.Args(), mayUnify)
}
