package population

import (
	"fmt"
	"math/big"
	"slices"

	"reprove/internal/check/presburger"
	"reprove/rewrite/term"
)

// tally adds up what each agent gives to a count or a sum.
func (e *evaluator) tally(t *term.Term) presburger.Term {
	template, of := t.Args()[0], t.Args()[1]
	if hasVariables(template) || of.Kind() != e.join.Range {
		refuse("%s does not count given agents in the state", show(t))
	}
	template, counts := e.reduce(template), e.marking(of)
	parts, exact := make([]presburger.Term, len(counts)), true
	for p, agent := range e.agents {
		var share *big.Int
		if agent.IsGround() {
			share, _ = e.value(term.App(t.Symbol(), template, agent)).Constant()
		} else if minus := e.module.Int(-1); minus != nil && minus.Sort().Leq(t.Sort()) {
			refuse("%s may add up negative numbers of agents of many kinds", show(t))
		} else {
			share = e.leastShare(t.Is(term.Sum), template, p)
			exact = exact && t.Is(term.Count)
		}
		parts[p] = counts[p].Times(share)
	}
	if !exact {
		parts = append(parts, e.slack(fmt.Sprint("sum ", template.Hash(), template), counts))
	}
	return presburger.Sum(parts...)
}

// leastShare returns what each instance of an agent with variables gives to a count, or at least to a sum.
func (e *evaluator) leastShare(sum bool, template *term.Term, p int) *big.Int {
	if e.isAgent(template) {
		e.named.add(template)
		if e.named.find(template) < e.listed {
			return new(big.Int)
		}
	}
	var summands []*term.Term
	solutions := e.matchAgent(e.patternOf(template, &summands), p, solution{})
	switch fits := anyOf(solutions); {
	case fits.IsFalse():
		return new(big.Int)
	case !fits.IsTrue() || sum && len(solutions) > 1:
		refuse("it is not known whether %s fits %s", show(e.agents[p]), show(template))
	case !sum:
		return big.NewInt(1)
	}
	least := new(big.Int)
	for _, v := range summands {
		value := e.value(solutions[0].subst.Apply(v))
		n, _ := value.Constant()
		if n.Sign() < 0 || !presburger.AtMost(presburger.Big(n), value).IsTrue() {
			refuse("it is not known what %s adds to a sum", show(e.agents[p]))
		}
		least.Add(least, n)
	}
	return least
}

// isAgent reports whether a normal form is a single value that a start might hold.
func (e *evaluator) isAgent(t *term.Term) bool {
	isDefined := func(u *term.Term) bool { return !e.module.IsConstructor(u.Symbol()) }
	return !t.Any(isDefined) && len(t.Elements(e.join)) == 1 &&
		slices.ContainsFunc(e.agentSorts(e.claim.Pattern.Sort()), t.Sort().Leq)
}

// patternOf puts variables in the holes of a template, and lists those of the summands.
func (e *evaluator) patternOf(template *term.Term, summands *[]*term.Term) *term.Term {
	if !template.Is(term.Wildcard) && !template.Is(term.Summand) {
		return template.MapOperands(func(t *term.Term) *term.Term { return e.patternOf(t, summands) })
	}
	e.names++
	hole := term.Var(fmt.Sprint(holeMark, e.names), template.Kind().Top())
	if template.Is(term.Summand) {
		*summands = append(*summands, hole)
	}
	return hole
}

// maxSlacks limits the functions in one condition of which only a lower bound is known.
const maxSlacks = 16

// slack returns a variable for how far a function's value on the whole state is above its lower bound.
func (e *evaluator) slack(function string, counts marking) presburger.Term {
	if !slices.Contains(e.slacks, function) {
		e.slacks = append(e.slacks, function)
	}
	if len(e.slacks) > maxSlacks || &counts[0] != &e.whole[0] {
		refuse(notFinite)
	}
	return presburger.Var(len(e.agents) + slices.Index(e.slacks, function))
}
