package rank

import (
	"slices"

	"reprove/checker"
	"reprove/internal/check/ground"
	rewriting "reprove/rewrite/term"
)

// givenRank is one term of the user's ranking: its least value over the matches of a pattern, or of the left side.
func (v *vocabulary) givenRank(rank, pattern *rewriting.Term) *expr {
	var cond rewriting.Condition
	if pattern == nil {
		pattern, cond = v.claim.Pattern, v.claim.Given
	}
	if pattern == nil {
		pattern = rewriting.Var("STATE", v.root.pattern((*field).name).Kind().Top())
	}
	shared, isTest := v.claim.For, rank.Sort().Kind == v.Module.Bool(true).Sort().Kind
	matches := v.newSide(pattern, cond, shared)
	e := &expr{text: printer.Term(rank), isNumber: true}
	e.value = func(at *node, _ binding) value {
		least, given := infinite, ground.Only(at.subst, slices.Concat(shared, v.constants))
		matches.each(at.state, given, func(s rewriting.Subst) bool {
			least = min(least, max(v.evaluate(rank, slices.Concat(s, given)), 0))
			return true
		})
		return least
	}
	e.least = func(w *writer) ([]*term, *term, *term) {
		vars, about, stated := w.matches(pattern, cond, shared, w.rigid[:len(shared)], rank)
		if isTest {
			return vars, about, w.If(w.Equal(stated[0], w.True), w.Int(1), w.Int(0))
		}
		number := w.natural(w.Cast(checker.LiteralType(checker.Integers), stated[0]))
		return vars, about, w.Cast(checker.LiteralType(checker.Naturals), number)
	}
	return e
}

func (c *choice) tryGiven() {
	for _, f := range c.given {
		if f.rises.meets(c.tail.live) || f.falls.meets(c.tail.live) {
			c.tryRankings([]*feature{f})
			return
		}
	}
}
