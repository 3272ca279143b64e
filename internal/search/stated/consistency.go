package stated

import (
	"fmt"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/prove"
	"reprove/rewrite/loose"
	"reprove/rewrite/term"
)

// Equations that have no model make every claim true. Proofs take for granted that a call has its declared sort, and
// that the equations of a transition come to an end. This file checks both.

func (e *examiner) examineSorts(claims []*model.Claim) {
	for _, eq := range e.Module.Misfits { // each has its warning already
		if f := eq.Left.Symbol(); loose.IsObservation(e.Module, eq) || e.areAbout(claims, f) {
			e.Doubts = append(e.Doubts, Doubt{keepsSort(f), f})
		}
	}
	for _, eq := range e.Module.Equations {
		if eq.Predefined || eq.Left.IsVar() || eq.Nonexec {
			continue
		}
		for _, s := range narrowings(eq.Left) {
			left, right := s.Apply(eq.Left), s.Apply(eq.Right)
			if !right.Sort().Leq(left.Sort()) {
				e.examineSort(eq, eq.Cond.Map(s.Apply), right, left.Sort())
			}
		}
	}
}

// areAbout reports whether some claims call an operator other than through a transition. There, a call that is set
// aside is an unknown value like top(empty), which no run is meant to use.
func (e *examiner) areAbout(claims []*model.Claim, f *term.Symbol) bool {
	var stated []*term.Statement
	for _, c := range claims {
		stated = append(stated, &term.Statement{Right: e.Module.Bool(true), Cond: slices.Concat(c.Given, c.Then)})
	}
	definitions := func(g *term.Symbol) []*term.Statement {
		return slices.DeleteFunc(slices.Clone(e.Module.EquationsOf(g)), func(eq *term.Statement) bool { return loose.IsObservation(e.Module, eq) })
	}
	return loose.Callees(stated, definitions)[f]
}

// narrowings returns the substitutions that fit the variables of a call to each declaration, and the empty one.
func narrowings(call *term.Term) []term.Subst {
	all := []term.Subst{nil}
	for _, d := range call.Symbol().Decls {
		var s term.Subst
		for i, arg := range call.Args() {
			if sort := d.Args[min(i, len(d.Args)-1)]; arg.IsVar() && s.Lookup(arg) == nil && sort != arg.Sort() && sort.Leq(arg.Sort()) {
				s = s.Bind(arg, term.Var(arg.Name(), sort))
			}
		}
		if s != nil && !call.Sort().Leq(d.Result) {
			all = append(all, s)
		}
	}
	return all
}

func (e *examiner) examineSort(eq *term.Statement, cond term.Condition, right *term.Term, sort *term.Sort) {
	fits := &model.Claim{Kind: model.Equation, Given: cond, Then: term.Condition{{Form: term.HasSort, Left: right, Sort: sort}}}
	if e.prover.Holds(e.ctx, fits) {
		return
	}
	f := eq.Left.Symbol()
	reason := diag.Warningf(eq.Pos, "could not show that the right side of this equation has the sort %v", sort)
	for w, witness := range e.Explorer.Witnesses(e.ctx, fits, explore.Quick) {
		if value, err := w.Reduce(e.ctx, right, witness); err == nil {
			reason = diag.Warningf(eq.Pos, "this equation can give %s, which is no %v", brief(value), sort)
		}
		break
	}
	e.doubt(f, reason.WithHint("declare %v with a larger result sort, or add a condition", f), keepsSort(f))
}

func keepsSort(f *term.Symbol) string {
	return fmt.Sprintf("the results of %v have their declared sort", f)
}

func (e *examiner) examineTransitions() {
	m := e.Module
	for _, f := range m.Symbols {
		if m.IsTransition(f) && loose.Callees(m.EquationsOf(f), m.EquationsOf)[f] && !e.prover.Terminates(e.ctx, f) {
			reason := diag.Warningf(m.EquationsOf(f)[0].Pos, "%v is defined by itself, and its equations may never end", f).
				WithHint("to say that a transition has no effect, write ceq %v(...) = S if CONDITION", f)
			e.doubt(nil, reason, prove.Termination(f.Name))
		}
	}
}

func (e *examiner) doubt(f *term.Symbol, reason *diag.Error, text string) {
	if !slices.ContainsFunc(e.Doubts, func(d Doubt) bool { return d.Text == text }) {
		e.Doubts, e.Faults = append(e.Doubts, Doubt{text, f}), append(e.Faults, reason)
	}
}
