package obligation

import (
	"reprove/internal/diag"
	"reprove/rewrite/term"
)

// checkRules checks coherence. Rules meet states in normal form, so one whose left side an
// equation would rewrite can never apply, and a proof about it would be a proof about less.
func (c *checker) checkRules() {
	for _, rule := range c.block.Rules {
		for part := range subterms(rule.Left) {
			if !c.evaluates(part) || part.Symbol().Parameter || part.Is(term.Minus) || part.Is(term.Division) {
				continue
			}
			if problem := c.incoherence(rule, part); problem != nil {
				c.add(problem)
				break
			}
		}
	}
}

func (c *checker) incoherence(rule *term.Statement, part *term.Term) *diag.Error {
	const hint = "match a variable there, and compare it in a condition"
	f, budget := part.Symbol(), 200
	switch {
	case c.IsConstructor(f) && !c.alwaysRewrites(part):
		return nil
	case c.IsConstructor(f) || f.Special != "" && !part.Sort().IsKind() && len(c.definitions(f)) == 0 || c.gap(part, 0, &budget) == nil:
		return diag.Errorf(rule.Pos, "this rule is not coherent with the equations: %v is always rewritten, so no state matches its left side", bare(part)).WithHint(hint)
	}
	return diag.Warningf(rule.Pos, "the left side of this rule calls %v, and so matches only where that call is stuck", f).WithHint(hint)
}

// alwaysRewrites reports whether an equation with no condition matches t.
func (c *checker) alwaysRewrites(t *term.Term) bool {
	for _, eq := range c.candidates(t) {
		for _, form := range c.extended(eq) {
			if len(eq.Cond) == 0 && !c.pattern(form.Left).Each(t, nil, func(term.Subst) bool { return false }) {
				return true
			}
		}
	}
	return false
}
