package population

import (
	"maps"
	"math/big"
	"slices"

	"reprove/prover/kernel/presburger"
	"reprove/rewrite/term"
)

// solveFold finds a closed form for a function that recurs over its argument number over.
//
// It guesses from the values on single agents. A guess is right if, with it in place of each
// recursive call, some equation always applies and all that apply give the guess again. That is
// an induction on the equations, which terminate.
func (c *census) solveFold(f *term.Symbol, args []*term.Term, over int, name string) {
	args = slices.Clone(args)
	if args[over] = c.join.Identity; slices.ContainsFunc(slices.Concat(args[:over], args[over+1:]), isOpen) {
		refuse("%s recurs over the state, and another of its arguments depends on the state too", f)
	}
	guesses := c.guesses(f, args, over)
	args[over] = c.nameCrowd(f.Domain[over].Top(), c.whole)

	for _, guess := range guesses {
		if c.confirms(f, args, name, guess, presburger.Equal, guess(c.whole)) {
			return
		}
	}
	// What an agent with variables adds may vary. A lower bound can still show that no start holds it.
	for _, guess := range guesses {
		above := func(counts crowd) presburger.Term { return presburger.Sum(guess(counts), c.unknown()) }
		if slices.ContainsFunc(c.agents, isOpen) && c.isNumeric(f.Range) && c.confirms(f, args, name, above, presburger.AtMost, guess(c.whole)) {
			c.folds[name] = func(counts crowd) presburger.Term { return presburger.Sum(guess(counts), c.surplus(name, counts)) }
			return
		}
	}
	refuse("%s is not a sum, maximum, minimum, remainder, conjunction or disjunction over the agents of every state", f)
}

// confirms takes the step of the induction. If that fails, it forgets all that it found under the hypothesis.
func (c *census) confirms(f *term.Symbol, args []*term.Term, name string, hypothesis closedForm,
	relation func(a, b presburger.Term) presburger.Formula, value presburger.Term,
) (holds bool) {
	path, calls, folds := c.path, c.calls, c.folds
	defer func() {
		if c.path, c.calls = path, calls; !holds {
			c.folds = folds
		}
	}()
	c.path, c.calls, c.folds = c.anyState(), nil, maps.Clone(folds)
	c.folds[name] = hypothesis
	branches := c.branches(f, args)
	return c.proves(covered(branches)) && c.proves(agree(branches, relation, value))
}

// guesses returns the closed forms that fit the values of a function on no agent and on one.
func (c *census) guesses(f *term.Symbol, args []*term.Term, over int) []closedForm {
	on := func(state *term.Term) (n *big.Int) {
		call := slices.Clone(args)
		call[over] = state
		n, _ = c.encode(c.reduce(term.App(f, call...))).Constant()
		return n
	}
	shares, base := make([]*big.Int, len(c.agents)), new(big.Int)
	for p, agent := range c.agents {
		var least term.Subst
		for _, v := range agent.AppendVars(nil) {
			if c.isNumeric(v.Kind()) {
				least = least.Bind(v, c.module.Int(0))
			}
		}
		shares[p] = on(least.Apply(agent))
	}
	lowest, highest := base, base
	if c.join.Identity != nil && attempt(func() { base = on(c.join.Identity) }) == nil {
		lowest, highest = base, base
	} else if len(shares) > 0 {
		lowest, highest = slices.MinFunc(shares, (*big.Int).Cmp), slices.MaxFunc(shares, (*big.Int).Cmp)
	}
	sum, most, least := summing(base, shares), extreme(lowest, shares, +1), extreme(highest, shares, -1)
	remainder := func(m *big.Int) closedForm { return func(counts crowd) presburger.Term { return sum(counts).Mod(m) } }
	if f.Range == c.module.Bool(true).Kind() {
		if base.Sign() > 0 {
			most, least = least, most
		}
		return []closedForm{most, least, remainder(big.NewInt(2))}
	}
	guesses := []closedForm{sum, most, least}
	for _, eq := range c.equations(f) {
		if eq.Right.Is("number _rem_") && eq.Right.Args()[1].IsGround() {
			if m, ok := c.reduce(eq.Right.Args()[1]).Int(); ok && m.Sign() > 0 {
				guesses = append(guesses, remainder(m))
			}
		}
	}
	return guesses
}

// summing adds to base what each agent's share has more than base.
func summing(base *big.Int, shares []*big.Int) closedForm {
	return func(counts crowd) presburger.Term {
		parts := []presburger.Term{presburger.Big(base)}
		for p, share := range shares {
			parts = append(parts, counts[p].Times(new(big.Int).Sub(share, base)))
		}
		return presburger.Sum(parts...)
	}
}

// extreme gives the greatest of base and the shares of the agents present, or with sign -1 the least.
func extreme(base *big.Int, shares []*big.Int, sign int) closedForm {
	levels := slices.SortedFunc(slices.Values(shares), func(a, b *big.Int) int { return sign * a.Cmp(b) })
	levels = slices.CompactFunc(levels, func(a, b *big.Int) bool { return a.Cmp(b) == 0 })
	return func(counts crowd) presburger.Term {
		value := presburger.Big(base)
		for _, level := range levels {
			var holders crowd
			for p, share := range shares {
				if share.Cmp(level) == 0 && sign*level.Cmp(base) > 0 {
					holders = append(holders, counts[p])
				}
			}
			value = presburger.If(presburger.Positive(holders.size()), presburger.Big(level), value)
		}
		return value
	}
}
