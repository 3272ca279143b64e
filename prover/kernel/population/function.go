package population

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"reprove/prover/kernel/presburger"
	"reprove/rewrite/term"
)

// functions is what a census knows of the user's functions.
type functions struct {
	calls    []string // those that are being unfolded, each without its crowd
	unfolded int
	folds    map[string]closedForm
}

// A closedForm gives the value of a function that recurs over a crowd.
type closedForm func(crowd) presburger.Term

// Limits on unfolding, for recursion that is not over the state.
const (
	maxCallDepth = 2 * MaxKinds
	maxUnfolded  = 200_000
)

// A recurrence ends the unfolding of a call that has come to itself again.
type recurrence struct{ call string }

func (r *recurrence) Error() string { return "recursion in " + r.call }

// call evaluates a user's function by its equations.
func (c *census) call(t *term.Term) presburger.Term {
	f := t.Symbol()
	if c.unfolded++; !c.isFree(f) || len(c.equations(f)) == 0 {
		refuse("%s is not a function of the numbers of agents", show(t))
	} else if len(c.calls) > maxCallDepth || c.unfolded > maxUnfolded {
		refuse("the recursion of %s is not a fold over the state", f)
	}
	args, name, over := make([]*term.Term, f.Arity()), fmt.Sprint(f.Index), -1
	var counts crowd
	for i, arg := range t.Args() {
		args[i] = c.settle(arg)
		if named, ok := c.crowdNamed(args[i]); ok && over < 0 {
			over, counts, name = i, named, name+" _"
		} else {
			name += fmt.Sprintf(" %q", args[i])
		}
	}
	if over >= 0 && c.folds[name] == nil && slices.Contains(c.calls, name) {
		must(&recurrence{name})
	}
	if c.folds[name] == nil {
		value, recurs := c.inline(f, args, name)
		if !recurs {
			return value
		}
		c.solveFold(f, args, over, name)
	}
	return c.folds[name](counts)
}

// inline returns the value of the first equation that applies, unless the call recurs.
func (c *census) inline(f *term.Symbol, args []*term.Term, name string) (value presburger.Term, recurs bool) {
	outer := c.calls
	defer func() { c.calls = outer }()
	c.calls = append(slices.Clip(outer), name)
	err := try(func() {
		branches := c.branches(f, args)
		for i, b := range slices.Backward(branches) {
			if b.halves != nil {
				refuse("%s splits a state in two, and does not recur on the parts", f)
			}
			if i == len(branches)-1 {
				value = b.value
			}
			value = presburger.If(b.guard, b.value, value)
		}
		if !c.proves(covered(branches)) {
			refuse("the equations of %s do not cover every state", f)
		}
		if len(branches) > 1 && !c.proves(agree(branches, value)) {
			refuse("the equations of %s give one state several values", f)
		}
	})
	if r, ok := errors.AsType[*recurrence](err); ok && r.call == name {
		return value, true
	}
	must(err)
	return value, false
}

// A branch is one way in which an equation applies to a call.
type branch struct {
	guard presburger.Formula
	value presburger.Term
	// halves, in an equation such as f(A B) = f(A) + f(B), relates the unknown A and B to the state.
	halves *presburger.Formula
}

func covered(branches []branch) presburger.Formula {
	guards := make([]presburger.Formula, len(branches))
	for i, b := range branches {
		guards[i] = b.guard
	}
	return presburger.Or(guards...)
}

func agree(branches []branch, value presburger.Term) presburger.Formula {
	var all []presburger.Formula
	for _, b := range branches {
		applies := b.guard
		if b.halves != nil {
			applies = *b.halves
		}
		all = append(all, presburger.Or(presburger.Not(applies), presburger.Equal(b.value, value)))
	}
	return presburger.And(all...)
}

// branches lists the ways in which equations apply to a call on settled arguments, owise ones last.
func (c *census) branches(f *term.Symbol, args []*term.Term) (branches []branch) {
	for _, owise := range []bool{false, true} {
		rest := way{}.provided(presburger.Not(covered(branches)))
		for _, eq := range c.equations(f) {
			if eq.Left.Symbol() != f {
				refuse("the equation%s can rewrite any call of %s", at(eq.Pos), f)
			}
			if eq.Owise == owise {
				branches = append(branches, c.apply(eq, args, rest)...)
			}
		}
	}
	return branches
}

func (c *census) apply(eq *term.Statement, args []*term.Term, ways []way) (branches []branch) {
	known, halved := c.variables, -1
	for i, pattern := range eq.Left.Args() {
		if _, isCrowd := c.crowdNamed(args[i]); isCrowd && halved < 0 && eq.Cond == nil && c.isHalves(pattern) {
			halved = i
			continue
		}
		ways = c.extend(ways, func(w way) []way { return c.fitSettled(pattern, args[i], w) })
	}
	c.extend(c.solve(eq.Cond, ways...), func(w way) []way {
		b := branch{guard: w.guard}
		if halved >= 0 {
			counts, _ := c.crowdNamed(args[halved])
			b = c.halve(eq, eq.Left.Args()[halved].Args(), counts, w)
		} else {
			b.value = c.value(w.subst.Apply(eq.Right))
			c.checkDefinite(b.value, known)
		}
		c.checkDefinite(presburger.Indicator(b.guard), known)
		branches = append(branches, b)
		return nil
	})
	return branches
}

// isHalves reports whether a pattern is two variables that each take any non-empty part of a state.
func (c *census) isHalves(pattern *term.Term) bool {
	parts := pattern.Elements(c.join)
	return len(parts) == 2 && !term.Equal(parts[0], parts[1]) && !slices.ContainsFunc(parts, func(v *term.Term) bool {
		return !c.isRest(v) || c.mayBeEmpty(v.Sort()) || !c.holdsAll(v.Sort(), c.agents)
	})
}

func (c *census) halve(eq *term.Statement, halves []*term.Term, counts crowd, w way) branch {
	b := branch{guard: presburger.And(w.guard, presburger.AtMost(presburger.Int(2), counts.size()))}
	first, second := c.unknownCrowd(), slices.Clone(counts)
	facts := []presburger.Formula{w.guard}
	for p := range second {
		second[p], facts = second[p].Minus(first[p]), append(facts, presburger.AtMost(first[p], second[p]))
	}
	for i, half := range []crowd{first, second} {
		if w.subst.Lookup(halves[i]) != nil {
			refuse("the equation%s repeats %s", at(eq.Pos), show(halves[i]))
		}
		w, facts = c.bindCrowd(halves[i], half, w), append(facts, presburger.Positive(half.size()))
	}
	b.halves = new(presburger.And(facts...))
	c.under(*b.halves, func() { b.value = c.value(w.subst.Apply(eq.Right)) })
	return b
}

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

	path, calls, folds := c.path, c.calls, c.folds
	defer func() { c.path, c.calls = path, calls }()
	c.path, c.calls = c.anyState(), nil
	right := false
	defer func() {
		if !right {
			c.folds = folds // drop all that was found under a guess
		}
	}()
	for _, guess := range guesses {
		c.folds = maps.Clone(folds)
		c.folds[name] = guess
		branches := c.branches(f, args)
		if !c.proves(covered(branches)) {
			continue
		}
		if right = c.proves(agree(branches, guess(c.whole))); right {
			return
		}
	}
	refuse("%s is not a sum, maximum, minimum, remainder, conjunction or disjunction over the agents of every state", f)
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
