package population

import (
	"errors"
	"fmt"
	"slices"

	"reprove/internal/check/presburger"
	"reprove/rewrite/term"
)

// functions is what a census knows of the user's functions.
type functions struct {
	calls    []string // those that are being unfolded, each without its crowd
	unfolded int
	folds    map[string]closedForm
	solving  int // folds whose induction is under way
}

// A closedForm gives the value of a function that recurs over a crowd.
type closedForm func(crowd) presburger.Term

// Limits on unfolding, for recursion that is not over the state.
const (
	maxCallDepth = 2 * MaxKinds
	maxUnfolded  = 200_000
	maxSolving   = 16
)

// A recurrence ends the unfolding of a call that has come to itself again.
type recurrence struct{ call string }

func (r *recurrence) Error() string { return "recursion in " + r.call }

// A call is a user's function on settled arguments.
type call struct {
	f       *term.Symbol
	args    []*term.Term
	over    int    // the first argument that is a crowd, or -1
	carry   int    // the argument that the function accumulates a sum in, or -1
	name    string // tells it from calls that differ in more than those two
	reading reading
}

// with returns the same call with another value for one argument.
func (k call) with(i int, arg *term.Term) call {
	k.args = slices.Clone(k.args)
	k.args[i] = arg
	return k
}

// call evaluates a user's function by its equations.
func (c *census) call(t *term.Term, r reading) presburger.Term {
	f := t.Symbol()
	if c.unfolded++; !c.isFree(f) || len(c.equations(f)) == 0 {
		refuse("%s is not a function of the numbers of agents", show(t))
	} else if len(c.calls) > maxCallDepth || c.unfolded > maxUnfolded || c.solving > maxSolving {
		refuse("the recursion of %s is not a fold over the state", f)
	}
	k := call{f: f, over: -1, carry: c.accumulator(f), name: fmt.Sprint(f.Index, r), reading: r}
	var counts crowd
	for i, arg := range t.Args() {
		k.args = append(k.args, c.settle(arg))
		if named, ok := c.crowdNamed(k.args[i]); ok && k.over < 0 {
			k.over, counts, k.name = i, named, k.name+" _"
		} else if i != k.carry {
			k.name += fmt.Sprintf(" %q", k.args[i])
		}
	}
	if c.folds[k.name] == nil {
		if k.over >= 0 && slices.Contains(c.calls, k.name) {
			must(&recurrence{k.name})
		}
		value, recurs := c.inline(k)
		if !recurs {
			return value
		}
		for i, arg := range k.args {
			if i != k.over && i != k.carry && isOpen(arg) {
				return c.byCases(k, i)
			}
		}
		c.solveFold(k)
	}
	return presburger.Sum(c.carried(k), c.folds[k.name](counts))
}

// byCases evaluates a call for each of the few values that one of its arguments can have.
func (c *census) byCases(k call, i int) (value presburger.Term) {
	var cases []presburger.Formula
	if arg := k.args[i]; arg.IsVar() && c.isScalar(arg) && !c.isNumeric(arg.Kind()) {
		values, err := c.world.Few(c.ctx, arg.Sort())
		must(err)
		for _, v := range values {
			cases = append(cases, c.equal(v, arg))
			value = presburger.If(cases[len(cases)-1], c.evaluate(term.App(k.f, k.with(i, v).args...), k.reading), value)
		}
	}
	if !c.proves(presburger.Or(cases...)) {
		refuse("%s recurs over the state, and another of its arguments depends on the state too", k.f)
	}
	return value
}

// inline returns the value of the first equation that applies, unless the call recurs.
func (c *census) inline(k call) (value presburger.Term, recurs bool) {
	outer := c.calls
	defer func() { c.calls = outer }()
	c.calls = append(slices.Clip(outer), k.name)
	err := try(func() {
		known := c.variables
		branches := c.branches(k)
		for i, b := range slices.Backward(branches) {
			if b.halves != nil {
				refuse("%s splits a state in two, and does not recur on the parts", k.f)
			}
			if checkDefinite(b.value, known); i == len(branches)-1 {
				value = b.value
			}
			value = presburger.If(b.guard, b.value, value)
		}
		if !c.proves(covered(branches)) {
			refuse("the equations of %s do not cover every state", k.f)
		}
		if len(branches) > 1 && !c.proves(agree(branches, presburger.Equal, value)) {
			refuse("the equations of %s give one state several values", k.f)
		}
	})
	if r, ok := errors.AsType[*recurrence](err); ok && r.call == k.name {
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

// agree says that value stands in a relation to that of each branch that applies.
func agree(branches []branch, relation func(a, b presburger.Term) presburger.Formula, value presburger.Term) presburger.Formula {
	var all []presburger.Formula
	for _, b := range branches {
		applies := b.guard
		if b.halves != nil {
			applies = *b.halves
		}
		all = append(all, presburger.Or(presburger.Not(applies), relation(value, b.value)))
	}
	return presburger.And(all...)
}

// branches lists the ways in which equations apply to a call, owise ones last.
func (c *census) branches(k call) (branches []branch) {
	for _, owise := range []bool{false, true} {
		rest := way{}.provided(presburger.Not(covered(branches)))
		for _, eq := range c.equations(k.f) {
			if eq.Left.Symbol() != k.f {
				refuse("the equation%s can rewrite any call of %s", at(eq.Pos), k.f)
			}
			if eq.Owise == owise {
				branches = append(branches, c.apply(eq, k, rest)...)
			}
		}
	}
	if k.reading == lenient {
		branches = append(branches, branch{guard: presburger.Not(covered(branches))})
	}
	return branches
}

func (c *census) apply(eq *term.Statement, k call, ways []way) (branches []branch) {
	args, known, halved := k.args, c.variables, -1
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
			b.guard = presburger.And(w.guard, presburger.AtMost(presburger.Int(2), counts.size()))
			w = c.halve(eq, eq.Left.Args()[halved].Args(), counts, w)
			b.halves = &w.guard
		}
		c.under(w.guard, func() { b.value = c.evaluate(w.subst.Apply(eq.Right), k.reading) })
		checkDefinite(presburger.Indicator(b.guard), known)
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

// halve binds two variables to unknown parts that make up a crowd.
func (c *census) halve(eq *term.Statement, halves []*term.Term, counts crowd, w way) way {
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
	return way{w.subst, presburger.And(facts...)}
}
