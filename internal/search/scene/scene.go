// Package scene writes out the ways in which a goal of a proof could fail, in the terms of the user's module.
//
// It serves explanations alone. The prover finds its own cases, so nothing here is trusted.
package scene

import (
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A Scene is a supposed counterexample to a claim. Its variables stand for any values that meet its facts.
type Scene struct {
	Before, After *term.Term // nil where there is no such state
	Facts         []Fact

	// In an induction on data, Form gives the variable one constructor, and Smaller has the parts of its own kind.
	Form    *term.Binding
	Smaller []*term.Term

	observe func(call *term.Term) *term.Term // after a step of a history
}

// A Fact is a condition that holds in a scene, or with Denied set, one that does not.
type Fact struct {
	Cond   term.Condition
	Denied bool
}

// Condition returns what the fact says.
func (f Fact) Condition() term.Condition {
	if f.Denied {
		return term.Condition{{Form: term.Negation, Parts: []term.Condition{f.Cond}}}
	}
	return f.Cond
}

// opposites holds the word for the denial of each comparison.
var opposites = map[string]string{
	"_<_": ">=", "_<=_": ">", "_>_": "<=", "_>=_": "<", "_==_": "=/=", "_=/=_": "=", "_=_": "=/=",
}

// longestFact bounds the text of each term, since shared parts can make it enormous.
const longestFact = 2000

func (f Fact) String() string {
	p, first := term.Printer{Bare: true, Limit: longestFact}, f.Cond[0]
	switch {
	case !f.Denied || len(f.Cond) > 1 || first.IsFormula():
	case first.IsAssertion() && isComparison(first.Left):
		sides := first.Left.Operands()
		return p.Pair(sides[0], opposites[first.Left.Symbol().Name], sides[1])
	case first.IsAssertion():
		return p.Pair(first.Left, "=/=", first.Right)
	case first.Form == term.Equals:
		return p.Pair(first.Left, "=/=", first.Right)
	case first.Form == term.Matches:
		return p.Pair(first.Right, "does not match", first.Left)
	}
	return p.Condition(f.Condition())
}

func isComparison(t *term.Term) bool {
	return !t.IsVar() && t.Symbol().Special != "" && opposites[t.Symbol().Name] != ""
}

// holding returns a fact for each conjunct.
func holding(cond term.Condition) (facts []Fact) {
	for i := range cond {
		if cond[i].Form == term.Negation && len(cond[i].Parts[0]) == 1 && !cond[i].Parts[0].HasFormula() {
			facts = append(facts, Fact{Cond: cond[i].Parts[0], Denied: true})
		} else {
			facts = append(facts, Fact{Cond: cond[i : i+1]})
		}
	}
	return facts
}

// denial returns facts which say that a condition fails, taken apart as far as that makes no cases.
func denial(cond term.Condition) (facts []Fact) {
	if len(cond) != 1 {
		return []Fact{{cond, true}}
	}
	switch f := cond[0]; f.Form {
	case term.Implication:
		return append(holding(f.Parts[0]), denial(f.Parts[1])...)
	case term.Forall:
		return denial(f.Parts[0])
	case term.Negation:
		return holding(f.Parts[0])
	case term.Disjunction:
		for _, part := range f.Parts {
			facts = append(facts, denial(part)...)
		}
		return facts
	}
	return []Fact{{cond, true}}
}

// breach returns the facts under which a match of a claim's pattern breaks the claim.
func breach(claim *model.Claim) []Fact {
	if claim.Never || len(claim.Then) == 0 {
		return holding(claim.Given)
	}
	return append(holding(claim.Given), denial(claim.Then)...)
}

// Of returns the scene in which a claim fails, with no step and no cases.
func Of(claim *model.Claim) *Scene { return &Scene{After: claim.Pattern, Facts: breach(claim)} }

// mapped returns a scene with a function applied to each of its terms.
func (s *Scene) mapped(f func(*term.Term) *term.Term) *Scene {
	image := &Scene{}
	if s.Before != nil {
		image.Before = f(s.Before)
	}
	if s.After != nil {
		image.After = f(s.After)
	}
	if s.Form != nil {
		image.Form = &term.Binding{Var: s.Form.Var, Value: f(s.Form.Value)}
	}
	for _, part := range s.Smaller {
		image.Smaller = append(image.Smaller, f(part))
	}
	for _, fact := range s.Facts {
		image.Facts = append(image.Facts, Fact{fact.Cond.Map(f), fact.Denied})
	}
	return image
}

// allVars returns the variables of a scene, quantified ones too.
func (s *Scene) allVars() (vars []*term.Term) {
	s.mapped(func(t *term.Term) *term.Term {
		vars = t.AppendVars(vars)
		return t
	})
	return vars
}

// Vars returns the variables of the states, and of the facts that hold and are no formulas.
func (s *Scene) Vars() (vars []*term.Term) {
	for _, t := range []*term.Term{s.Before, s.After} {
		if t != nil {
			vars = t.AppendVars(vars)
		}
	}
	if s.Form != nil {
		vars = s.Form.Value.AppendVars(vars)
	}
	for _, fact := range s.Facts {
		if !fact.Denied && !fact.Cond.HasFormula() {
			vars = fact.Cond.AppendVars(vars)
		}
	}
	for _, fact := range s.Facts {
		vars = append(vars, fact.Cond.Free(slices.Clone(vars))...)
	}
	return vars
}

// Forms returns a scene for each constructor that a variable of an equation can have on top. It returns nil for a
// multiset or an integer, where an induction goes by size alone.
func Forms(m *term.Module, claim *model.Claim, v *term.Term, declared map[string]*term.Term) (scenes []*Scene) {
	for _, f := range m.Constructors(v.Sort()) {
		if f.Comm || f.Assoc || f.Special != "" && !f.IsIter() {
			return nil
		}
		scenes = append(scenes, Form(claim, v, f, declared))
	}
	if zero := m.Int(0); zero != nil && Fits(zero, v.Sort()) && len(scenes) == 1 {
		scenes = slices.Insert(scenes, 0, withForm(claim, v, zero))
	}
	return scenes
}

// Form returns the scene in which an equation fails where a variable has a constructor on top.
func Form(claim *model.Claim, v *term.Term, f *term.Symbol, declared map[string]*term.Term) *Scene {
	taken := namesOf(Of(claim).allVars())
	decl := f.Decls[max(0, slices.IndexFunc(f.Decls, func(d term.Decl) bool { return d.Result.Leq(v.Sort()) }))]
	var args, smaller []*term.Term
	for _, sort := range decl.Args {
		if sort.Kind != v.Kind() || !sort.Leq(v.Sort()) && !v.Sort().Leq(sort) {
			args = append(args, taken.declare(sort, declared))
			continue
		}
		args = append(args, taken.fresh(v.Name(), sort))
		smaller = append(smaller, args[len(args)-1])
	}
	s := withForm(claim, v, term.App(f, args...))
	s.Smaller = smaller
	return s
}

// Fits reports whether a term of any kind has a sort.
func Fits(t *term.Term, sort *term.Sort) bool { return t.Kind() == sort.Kind && t.HasSort(sort) }

func withForm(claim *model.Claim, v, value *term.Term) *Scene {
	s := Of(claim).mapped(term.Subst{{Var: v, Value: value}}.Apply)
	s.Form = &term.Binding{Var: v, Value: value}
	return s
}
