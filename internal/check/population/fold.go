package population

import (
	"maps"
	"math/big"
	"slices"

	"reprove/internal/check/presburger"
	"reprove/rewrite/term"
)

// solveFold finds a closed form for a function that recurs over a marking.
//
// It guesses from the values on single agents. A guess is right if, with it in place of each
// recursive call, some equation always applies and all that apply give the guess again. That is
// an induction on the equations, which terminate.
func (e *evaluator) solveFold(k call) {
	f, name := k.f, k.name
	if k.carry >= 0 {
		k = k.with(k.carry, e.module.Int(0))
	}
	guesses := e.guesses(k)
	k = k.with(k.over, e.nameMarking(f.Domain[k.over].Top(), e.whole))
	if k.carry >= 0 {
		k = k.with(k.carry, e.nameScalar(f.Range.Top(), e.unknown()))
	}

	for _, guess := range guesses {
		if e.confirms(k, guess, presburger.Equal, guess(e.whole)) {
			return
		}
	}
	// What an agent with variables adds may vary. A lower bound can still show that no start holds it.
	for _, guess := range guesses {
		above := func(counts marking) presburger.Term { return presburger.Sum(guess(counts), e.unknown()) }
		if slices.ContainsFunc(e.agents, hasVariables) && e.isNumeric(f.Range) &&
			e.confirms(k, above, presburger.AtMost, guess(e.whole)) {
			e.folds[name] = func(counts marking) presburger.Term {
				return presburger.Sum(guess(counts), e.slack(name, counts))
			}
			return
		}
	}
	refuse("%s is not a sum, maximum, minimum, remainder, conjunction or disjunction over the agents of every state", f)
}

// accumulator returns the argument of a numeric function to which its recursion over the state adds, or -1.
func (e *evaluator) accumulator(f *term.Symbol) int {
	for _, eq := range e.equations(f) {
		isJoin := func(t *term.Term) bool { return t.Symbol() == e.join }
		if eq.Left.Symbol() != f || !e.isNumeric(f.Range) || !slices.ContainsFunc(eq.Left.Args(), isJoin) {
			continue
		}
		for i, v := range eq.Left.Args() {
			addsTo := func(t *term.Term) bool {
				return t.Symbol() == f && (t.Args()[i].Is(term.Successor) || t.Args()[i].Is("number _+_")) &&
					t.Args()[i].Contains(v)
			}
			if v.IsVar() && term.Index(eq.Cond.AppendVars(nil), v) < 0 && eq.Right.Any(addsTo) {
				return i
			}
		}
	}
	return -1
}

// carried returns what a call has accumulated, which comes on top of its closed form.
func (e *evaluator) carried(k call) presburger.Term {
	if k.carry < 0 {
		return presburger.Int(0)
	}
	return e.natural(e.value(k.args[k.carry]), term.App(k.f, k.args...))
}

// confirms takes the step of the induction. If that fails, it forgets all that it found under the hypothesis.
func (e *evaluator) confirms(k call, hypothesis closedForm, relation relation, value presburger.Term) (holds bool) {
	path, outer := e.path, e.functions
	defer func() {
		e.path, e.calls, e.solving = path, outer.calls, outer.solving
		if !holds {
			e.folds = outer.folds
		}
	}()
	e.path = e.anyState()
	e.calls = nil
	e.folds = maps.Clone(e.folds)
	e.solving = e.solving + 1
	e.folds[k.name] = hypothesis
	branches := e.branches(k)
	return e.proves(covered(branches)) && e.proves(agree(branches, relation, presburger.Sum(e.carried(k), value)))
}

// guesses returns the closed forms that fit the values of a function on no agent and on one.
func (e *evaluator) guesses(k call) []closedForm {
	on := func(state *term.Term) (n *big.Int) {
		n, _ = e.encode(e.reduce(term.App(k.f, k.with(k.over, state).args...)), k.reading).Constant()
		return n
	}
	shares, base := make([]*big.Int, len(e.agents)), new(big.Int)
	for p, agent := range e.agents {
		shares[p] = on(e.withNumbers(agent, 0))
	}
	lowest, highest := base, base
	if e.join.Identity != nil && attempt(func() { base = on(e.join.Identity) }) == nil {
		lowest, highest = base, base
	} else if len(shares) > 0 {
		lowest = slices.MinFunc(shares, (*big.Int).Cmp)
		highest = slices.MaxFunc(shares, (*big.Int).Cmp)
	}
	sum := summing(base, shares)
	most := extreme(lowest, shares, +1)
	least := extreme(highest, shares, -1)
	remainder := func(m *big.Int) closedForm {
		return func(counts marking) presburger.Term { return sum(counts).Mod(m) }
	}
	if k.f.Range == e.module.Bool(true).Kind() {
		if base.Sign() > 0 {
			most, least = least, most
		}
		return []closedForm{most, least, remainder(big.NewInt(2))}
	}
	guesses := []closedForm{sum, most, least}
	for _, eq := range e.equations(k.f) {
		if eq.Right.Is("number _rem_") && eq.Right.Args()[1].IsGround() {
			if m, ok := e.reduce(eq.Right.Args()[1]).Int(); ok && m.Sign() > 0 {
				guesses = append(guesses, remainder(m))
			}
		}
	}
	return guesses
}

// summing adds to base what each agent's share has more than base.
func summing(base *big.Int, shares []*big.Int) closedForm {
	return func(counts marking) presburger.Term {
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
	return func(counts marking) presburger.Term {
		value := presburger.Big(base)
		for _, level := range levels {
			var holders marking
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
