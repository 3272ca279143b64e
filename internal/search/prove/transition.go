package prove

import (
	"context"
	"slices"

	"reprove/checker"
	"reprove/internal/search/simplify"
)

// A stateKey is a system with a type for its states.
type stateKey struct {
	system int
	typ    checker.Type
}

// Base is the number that stands for the initial states, beside those of the rules.
const Base = -1

type transitionKey struct {
	stateKey
	rule int
}

// A transition is a rule, or the initial states, written out as cases.
type transition struct {
	step  *term // the formula Step or Initial, with a variable of any type for the state after
	cases []*move
	split *fact // that the step implies one of the cases
}

// A move is one case of a transition.
type move struct {
	formula *term // that the guard holds, and that the state after is the result
	guard   *term
	result  *term
	// typed equals the result, and has the type of states by its form. retyping says so, given that it has that type.
	typed    *term
	retyping *fact
}

// states returns the variables for the states before and after a step, and for any term.
func (w *worker) states(key stateKey) (before, after, any *term) {
	return w.Var(beforeVar, key.typ), w.Var(simplify.ResultVar, key.typ), w.Var(simplify.ResultVar, checker.Type{})
}

func (w *worker) stepFormula(key transitionKey, after *term) *term {
	if key.rule == Base {
		return w.Initial(key.system, after)
	}
	before, _, _ := w.states(key.stateKey)
	return w.Step(key.system, key.rule, before, after)
}

func (p *Prover) transition(ctx context.Context, key transitionKey) *transition {
	return p.transitions.get(key, func() *transition {
		w := p.newWorker(ctx)
		_, _, any := w.states(key.stateKey)
		t := &transition{step: w.stepFormula(key, any)}
		expansion := w.By(checker.Transitions, t.step)
		normal := w.Normal(simplify.After(t.step, expansion))
		implied := w.Derive(checker.Imply, nil, w.Then(expansion, w.Simplify(simplify.After(t.step, expansion))))
		formulas, split := w.cases(normal, func(f *term) bool { return mentionsOutside(f, any) })
		t.split = w.resolve(append(slices.Clone(formulas), w.Not(t.step)), implied, split)
		for _, formula := range formulas {
			t.cases = append(t.cases, w.moveOf(formula, any, key.typ))
		}
		return t
	})
}

// mentionsOutside reports whether a formula speaks of a variable, other than in witnesses and unread formulas.
func mentionsOutside(t, v *term) bool {
	switch t.Form() {
	case checker.Witness, checker.Unread:
		return false
	case checker.Exists:
		return t.Mentions(v)
	}
	return t == v || slices.ContainsFunc(t.Args(), func(arg *term) bool { return arg.Mentions(v) && mentionsOutside(arg, v) })
}

func (w *worker) moveOf(formula, any *term, typ checker.Type) *move {
	m := &move{formula: formula, result: any}
	var guards []*term
	for _, c := range formula.Conjuncts() {
		if at := slices.Index(c.Args(), any); at >= 0 && c.Form() == checker.Equal && m.result == any {
			m.result = c.Arg(1 - at)
		} else {
			guards = append(guards, c)
		}
	}
	m.guard, m.typed = w.And(guards...), m.result
	if w.HasType(m.result, typ) || !typ.Value || m.result == any {
		return m
	}
	typed := w.castParts(m.result, typ)
	goal := w.Implies(w.And(m.guard, w.Is(typ, m.result)), w.Equal(m.result, typed))
	if shown := w.show(goal, attempt{steps: guessSteps}); shown != nil && typed != m.result {
		m.typed, m.retyping = typed, shown
	}
	return m
}

// castParts casts the smallest parts of a term that keep it from having a type by its form.
func (w *worker) castParts(t *term, typ checker.Type) *term {
	f := t.Op()
	switch {
	case w.HasType(t, typ) || !typ.Value:
		return t
	case t.Form() == checker.If:
		return w.If(t.Arg(0), w.castParts(t.Arg(1), typ), w.castParts(t.Arg(2), typ))
	case t.IsRigid() && w.MayHead(typ, f):
		args := slices.Clone(t.Args())
		for i, arg := range args {
			args[i] = w.castParts(arg, w.ArgumentType(typ, f, i))
		}
		return w.Construct(f, args...)
	case (t.Form() == checker.Construct || t.Form() == checker.Call) && f.IsCollection():
		args := slices.Clone(t.Args())
		for i, arg := range args {
			args[i] = w.castParts(arg, w.PartType(typ, f))
		}
		return w.Make(t.Head(), args...)
	}
	return w.Cast(typ, t)
}

// A normalForm is the violation of a statement in the state before a step.
type normalForm struct {
	written, formula *term
	equation         *fact // from the one to the other, or nil
}

type normalKey struct {
	stateKey
	statement *statement
}

func (w *worker) newNormalForm(key normalKey) *normalForm {
	before, _, _ := w.states(key.stateKey)
	n := &normalForm{written: w.violation(key.statement, before)}
	n.formula, n.equation = w.normal(n.written)
	return n
}

// normalForm is shared among workers, for the statements of theorems.
func (p *Prover) normalForm(ctx context.Context, key normalKey) *normalForm {
	return p.normals.get(key, func() *normalForm { return p.newWorker(ctx).newNormalForm(key) })
}
