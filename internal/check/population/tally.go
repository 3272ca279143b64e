package population

import (
	"fmt"
	"math/big"
	"slices"

	"reprove/internal/check/presburger"
	"reprove/rewrite/term"
)

// tally adds up what each agent gives to a count or a sum.
func (c *census) tally(t *term.Term) presburger.Term {
	template, of := t.Args()[0], t.Args()[1]
	if isOpen(template) || of.Kind() != c.join.Range {
		refuse("%s does not count given agents in the state", show(t))
	}
	template, counts := c.reduce(template), c.crowd(of)
	parts, exact := make([]presburger.Term, len(counts)), true
	for p, agent := range c.agents {
		var share *big.Int
		if agent.IsGround() {
			share, _ = c.value(term.App(t.Symbol(), template, agent)).Constant()
		} else {
			share = c.leastShare(t.Is(term.Sum), template, p)
			exact = exact && t.Is(term.Count)
		}
		parts[p] = counts[p].Times(share)
	}
	if !exact {
		parts = append(parts, c.surplus(fmt.Sprint("sum ", template.Hash(), template), counts))
	}
	return presburger.Sum(parts...)
}

// leastShare returns what each instance of an open agent gives to a count, or at least to a sum.
func (c *census) leastShare(sum bool, template *term.Term, p int) *big.Int {
	if c.isAgent(template) {
		c.named.add(template)
		if c.named.find(template) < c.listed {
			return new(big.Int)
		}
	}
	var summands []*term.Term
	ways := c.fitAgent(c.patternOf(template, &summands), p, way{})
	switch fits := anyOf(ways); {
	case fits.IsFalse():
		return new(big.Int)
	case !fits.IsTrue() || sum && len(ways) > 1:
		refuse("it is not known whether %s fits %s", show(c.agents[p]), show(template))
	case !sum:
		return big.NewInt(1)
	}
	least := new(big.Int)
	for _, v := range summands {
		value := c.value(ways[0].subst.Apply(v))
		n, _ := value.Constant()
		if n.Sign() < 0 || !presburger.AtMost(presburger.Big(n), value).IsTrue() {
			refuse("it is not known what %s adds to a sum", show(c.agents[p]))
		}
		least.Add(least, n)
	}
	return least
}

// isAgent reports whether a normal form is a single value that a start might hold.
func (c *census) isAgent(t *term.Term) bool {
	return !t.Any(func(u *term.Term) bool { return !c.module.IsConstructor(u.Symbol()) }) && len(t.Elements(c.join)) == 1 &&
		slices.ContainsFunc(c.agentSorts(c.claim.Pattern.Sort()), t.Sort().Leq)
}

// patternOf puts variables in the holes of a template, and lists those of the summands.
func (c *census) patternOf(template *term.Term, summands *[]*term.Term) *term.Term {
	if !template.Is(term.Wildcard) && !template.Is(term.Summand) {
		return template.MapOperands(func(t *term.Term) *term.Term { return c.patternOf(t, summands) })
	}
	c.names++
	hole := term.Var(fmt.Sprint(holeMark, c.names), template.Kind().Top())
	if template.Is(term.Summand) {
		*summands = append(*summands, hole)
	}
	return hole
}

// maxSurpluses limits the functions in one condition of which only a lower bound is known.
const maxSurpluses = 16

// surplus returns a variable for how far a function's value on the whole state is above its lower bound.
func (c *census) surplus(function string, counts crowd) presburger.Term {
	if !slices.Contains(c.surpluses, function) {
		c.surpluses = append(c.surpluses, function)
	}
	if len(c.surpluses) > maxSurpluses || &counts[0] != &c.whole[0] {
		refuse(notFinite)
	}
	return presburger.Var(len(c.agents) + slices.Index(c.surpluses, function))
}
