package population

import (
	"errors"
	"fmt"
	"slices"

	"reprove/internal/check/presburger"
	"reprove/rewrite/term"
)

// functions is what an evaluator knows of the user's functions.
type functions struct {
	calls    []string // those that are being unfolded, each without its marking
	unfolded int
	folds    map[string]closedForm
	solving  int // folds whose induction is under way
}

// A closedForm gives the value of a function that recurs over a marking.
type closedForm func(marking) presburger.Term

// Limits on unfolding, for recursion that is not over the state.
const (
	maxCallDepth = 2 * MaxKinds
	maxUnfolded  = 200_000
	maxSolving   = 16
)

// A recurrence ends the unfolding of a call that has come to itself again.
type recurrence struct{ call string }

func (r *recurrence) Error() string { return "recursion in " + r.call }

// A call is a user's function on normalized arguments.
type call struct {
	f       *term.Symbol
	args    []*term.Term
	over    int    // the first argument that is a marking, or -1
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
func (e *evaluator) call(t *term.Term, r reading) presburger.Term {
	f := t.Symbol()
	e.unfolded++
	if !e.isFree(f) || len(e.equations(f)) == 0 {
		refuse("%s is not a function of the numbers of agents", show(t))
	} else if len(e.calls) > maxCallDepth || e.unfolded > maxUnfolded || e.solving > maxSolving {
		refuse("the recursion of %s is not a fold over the state", f)
	}
	k := call{f: f, over: -1, carry: e.accumulator(f), name: fmt.Sprint(f.Index, r), reading: r}
	var counts marking
	for i, arg := range t.Args() {
		k.args = append(k.args, e.normalize(arg))
		if named, ok := e.markingNamed(k.args[i]); ok && k.over < 0 {
			k.over, counts, k.name = i, named, k.name+" _"
		} else if i != k.carry {
			k.name += fmt.Sprintf(" %q", k.args[i])
		}
	}
	if e.folds[k.name] == nil {
		if k.over >= 0 && slices.Contains(e.calls, k.name) {
			must(&recurrence{k.name})
		}
		value, recurs := e.inline(k)
		if !recurs {
			return value
		}
		for i, arg := range k.args {
			if i != k.over && i != k.carry && hasVariables(arg) {
				return e.byCases(k, i)
			}
		}
		e.solveFold(k)
	}
	return presburger.Sum(e.carried(k), e.folds[k.name](counts))
}

// byCases evaluates a call for each of the few values that one of its arguments can have.
func (e *evaluator) byCases(k call, i int) (value presburger.Term) {
	var cases []presburger.Formula
	if arg := k.args[i]; arg.IsVar() && e.isScalar(arg) && !e.isNumeric(arg.Kind()) {
		values, err := e.world.Few(e.ctx, arg.Sort())
		must(err)
		for _, v := range values {
			cases = append(cases, e.equal(v, arg))
			result := e.evaluate(term.App(k.f, k.with(i, v).args...), k.reading)
			value = presburger.If(cases[len(cases)-1], result, value)
		}
	}
	if !e.proves(presburger.Or(cases...)) {
		refuse("%s recurs over the state, and another of its arguments depends on the state too", k.f)
	}
	return value
}

// inline returns the value of the first equation that applies, unless the call recurs.
func (e *evaluator) inline(k call) (value presburger.Term, recurs bool) {
	outer := e.calls
	defer func() { e.calls = outer }()
	e.calls = append(slices.Clip(outer), k.name)
	err := try(func() {
		known := e.variables
		branches := e.branches(k)
		for i, b := range slices.Backward(branches) {
			if b.halves != nil {
				refuse("%s splits a state in two, and does not recur on the parts", k.f)
			}
			checkDefinite(b.value, known)
			if i == len(branches)-1 {
				value = b.value
			}
			value = presburger.If(b.guard, b.value, value)
		}
		if !e.proves(covered(branches)) {
			refuse("the equations of %s do not cover every state", k.f)
		}
		if len(branches) > 1 && !e.proves(agree(branches, presburger.Equal, value)) {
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

// A relation compares two values.
type relation func(a, b presburger.Term) presburger.Formula

// agree says that value stands in a relation to that of each branch that applies.
func agree(branches []branch, relation relation, value presburger.Term) presburger.Formula {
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
func (e *evaluator) branches(k call) (branches []branch) {
	for _, owise := range []bool{false, true} {
		rest := solution{}.provided(presburger.Not(covered(branches)))
		for _, eq := range e.equations(k.f) {
			if eq.Left.Symbol() != k.f {
				refuse("the equation%s can rewrite any call of %s", at(eq.Pos), k.f)
			}
			if eq.Owise == owise {
				branches = append(branches, e.apply(eq, k, rest)...)
			}
		}
	}
	if k.reading == lenient {
		branches = append(branches, branch{guard: presburger.Not(covered(branches))})
	}
	return branches
}

func (e *evaluator) apply(eq *term.Statement, k call, solutions []solution) (branches []branch) {
	args, known, halved := k.args, e.variables, -1
	for i, pattern := range eq.Left.Args() {
		if _, isMarking := e.markingNamed(args[i]); isMarking && halved < 0 && eq.Cond == nil && e.isHalves(pattern) {
			halved = i
			continue
		}
		solutions = e.extend(solutions, func(w solution) []solution { return e.matchNormal(pattern, args[i], w) })
	}
	e.extend(e.solve(eq.Cond, solutions...), func(w solution) []solution {
		b := branch{guard: w.guard}
		if halved >= 0 {
			counts, _ := e.markingNamed(args[halved])
			b.guard = presburger.And(w.guard, presburger.AtMost(presburger.Int(2), counts.size()))
			w = e.halve(eq, eq.Left.Args()[halved].Args(), counts, w)
			b.halves = &w.guard
		}
		e.under(w.guard, func() { b.value = e.evaluate(w.subst.Apply(eq.Right), k.reading) })
		checkDefinite(presburger.Indicator(b.guard), known)
		branches = append(branches, b)
		return nil
	})
	return branches
}

// isHalves reports whether a pattern is two variables that each take any non-empty part of a state.
func (e *evaluator) isHalves(pattern *term.Term) bool {
	parts := pattern.Elements(e.join)
	return len(parts) == 2 && !term.Equal(parts[0], parts[1]) && !slices.ContainsFunc(parts, func(v *term.Term) bool {
		return !e.isRest(v) || e.mayBeEmpty(v.Sort()) || !e.holdsAll(v.Sort(), e.agents)
	})
}

// halve binds two variables to unknown parts that make up a marking.
func (e *evaluator) halve(eq *term.Statement, halves []*term.Term, counts marking, w solution) solution {
	first, second := e.unknownMarking(), slices.Clone(counts)
	facts := []presburger.Formula{w.guard}
	for p := range second {
		facts = append(facts, presburger.AtMost(first[p], second[p]))
		second[p] = second[p].Minus(first[p])
	}
	for i, half := range []marking{first, second} {
		if w.subst.Lookup(halves[i]) != nil {
			refuse("the equation%s repeats %s", at(eq.Pos), show(halves[i]))
		}
		w = e.bindMarking(halves[i], half, w)
		facts = append(facts, presburger.Positive(half.size()))
	}
	return solution{w.subst, presburger.And(facts...)}
}
