package infer

import (
	"slices"

	"reprove/rewrite/term"
)

// isIdleAt reports whether rules change a field, but neither the claim nor any other field ever depends on it. Such a
// field is outside the claim's cone of influence. Much is true of it, and little of that helps.
func (v *vocabulary) isIdleAt(at place) bool {
	// readsOnlyItself reports whether a pattern has there a variable that nothing else has.
	readsOnlyItself := func(pattern *term.Term, others []*term.Term) bool {
		var seen []*term.Term
		return !pattern.Any(func(t *term.Term) bool {
			if t.Symbol() != at.op {
				return false
			}
			x := t.Arg(at.index)
			isShared := term.Index(seen, x) >= 0
			seen = append(seen, x)
			return !x.IsVar() || isShared || occurrencesBeside(at, x, append(others, pattern)) > 0
		})
	}
	if !v.isChanged[at] || v.claim.Pattern == nil || v.claim.Kind.IsLiveness() {
		return false
	}
	written := v.claim.Given.AppendTerms(v.claim.Then.AppendTerms(nil))
	looksInside := func(t *term.Term) bool { return t.Any(func(x *term.Term) bool { return v.mayHold(x, at.op) }) }
	if !readsOnlyItself(v.claim.Pattern, written) || !all(written, func(t *term.Term) bool { return !looksInside(t) }) {
		return false
	}
	return all(v.world.Rules, func(rule *term.Statement) bool {
		guards := rule.Cond.AppendTerms(nil)
		isBlind := all(guards, func(t *term.Term) bool { return !looksInside(t) }) && !rule.Right.Any(func(t *term.Term) bool {
			return !t.IsVar() && !t.IsLiteral() && !v.module.IsConstructor(t.Symbol()) && looksInside(t)
		})
		return term.Equal(rule.Left, rule.Right) || isBlind && readsOnlyItself(rule.Left, append(guards, rule.Right))
	})
}

// mayHold reports whether a term is a variable whose values may have some constructor within them.
func (v *vocabulary) mayHold(x *term.Term, op *term.Symbol) bool {
	return x.IsVar() && (x.Kind() == op.Range || !v.hasAtoms(x.Sort()) && v.joinOf(x.Sort()) != nil)
}

// occurrencesBeside counts those of a variable in some terms, but for the ones within a field.
func occurrencesBeside(at place, x *term.Term, terms []*term.Term) (n int) {
	for _, t := range terms {
		if term.Equal(t, x) {
			n++
		}
		for i, arg := range t.Args() {
			if (place{t.Symbol(), i}) != at {
				n += occurrencesBeside(at, x, []*term.Term{arg})
			}
		}
	}
	return n
}

// noteRanks notes the classes whose numbers a statement puts in order, other than by a bound that never changes.
func (v *vocabulary) noteRanks(owner any, pattern *term.Term, written []*term.Term) {
	isBound := func(t *term.Term) bool {
		return all(t.AppendVars(nil), func(x *term.Term) bool {
			at := placeIn(pattern, x)
			return at.op != nil && at.op == pattern.Symbol() && v.module.IsConstructor(at.op) && !v.isChanged[at]
		})
	}
	orders := []term.Special{"number _<_", "number _<=_", "number _>_", "number _>=_", "number max", "number min"}
	for _, t := range written {
		t.Any(func(u *term.Term) bool {
			if slices.ContainsFunc(orders, u.Is) && !slices.ContainsFunc(u.Args(), isBound) {
				for _, x := range u.AppendVars(nil) {
					v.ranked[v.flow.Variable(owner, x)] = true
				}
			}
			return false
		})
	}
}

// costOfRanking is for a lemma that puts two numbers in order, where rules only keep each below a fixed bound. Such
// numbers are names, and a small sample bears out much about their order by chance.
func (v *vocabulary) costOfRanking(a, b *expr) int {
	isName := func(e *expr) bool {
		return e.column != nil && e.column.function == nil && !e.isGlobal() && !v.ranked[e.class] && !v.running[e.class]
	}
	isField := func(e *expr) bool { return e.column != nil && e.isGlobal() && len(e.column.inputs) == 0 }
	if v.isPosition(a) && v.isPosition(b) || v.history == nil && (isName(a) && !isField(b) || isName(b) && !isField(a)) {
		return 2 * costOfAside
	}
	return 0
}
