// Package stated examines what the equations of a CafeOBJ module say beside defining its operators.
//
// A fact is proved before it is used, or shown to be false, or else it constrains unknown values and is an axiom.
// Nothing here is trusted to prove a claim, but it vouches that the axioms have a model.
package stated

import (
	"context"
	"fmt"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/flat"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/prove"
	"reprove/rewrite/term"
)

// A Report says what has become of the equations.
type Report struct {
	Faults diag.List
	// Modelled are the hypotheses about axioms that need no mention, since a model meets them all.
	Modelled []string
	Doubts   []Doubt
	// Lemmas are the facts that seem to follow from the definitions. Few proofs need them, so they await Prove.
	Lemmas []*term.Statement
	// Explorer runs the system in models that meet all axioms.
	Explorer *explore.Explorer
}

// A Doubt is a hypothesis of each claim that comes to an operator, or with none, of every claim.
type Doubt struct {
	Text     string
	Operator *term.Symbol
}

type examiner struct {
	Report
	*model.System
	ctx    context.Context
	prover *prove.Prover
	axioms []*term.Statement
}

// Examine gives the prover the facts that it may use. Nobody else may use the prover meanwhile.
func Examine(ctx context.Context, system *model.System, claims []*model.Claim, prover *prove.Prover) Report {
	e := &examiner{System: system, ctx: ctx, prover: prover}
	e.Explorer = explore.New(system, claims)
	e.examineSorts(claims)
	e.examineTransitions()
	e.examineOverlaps()
	e.examineFacts()
	if e.Faults.Err() == nil && e.axioms != nil {
		e.findModel(claims)
	}
	return e.Report
}

func (e *examiner) examineFacts() {
	evident := e.prover.Evident(e.ctx, e.Module.Facts)
	var pending []*term.Statement
	for _, eq := range e.Module.Facts {
		if evident[eq] {
			continue
		}
		switch found := e.test(eq); {
		case found.isCertain:
			e.Faults = append(e.Faults, e.falsehood(eq, found))
		case found.fails || eq.Constrains:
			e.axioms = append(e.axioms, eq)
		case e.speaksOfUnknowns(eq) || e.joinsTerms(eq):
			pending = append(pending, eq)
		default:
			e.Lemmas = append(e.Lemmas, eq)
		}
	}
	for _, eq := range Prove(e.ctx, e.prover, pending) {
		if e.speaksOfUnknowns(eq) {
			e.axioms = append(e.axioms, eq)
			continue
		}
		e.doubt(nil, diag.Warningf(eq.Pos, "this equation could not be proved, and may join different values"),
			fmt.Sprintf("the equation at %s holds", eq.Pos))
	}
}

// Prove gives a prover those of some facts that it can prove, and returns the others.
func Prove(ctx context.Context, prover *prove.Prover, facts []*term.Statement) []*term.Statement {
	facts = slices.Clone(facts)
	// One fact may need another that comes after it.
	for before := -1; len(facts) != before; {
		before = len(facts)
		facts = slices.DeleteFunc(facts, func(eq *term.Statement) bool { return prover.ShowFact(ctx, eq) })
	}
	return facts
}

// falsehood is an error where the equation joins terms, since without it an attacker would know less.
func (e *examiner) falsehood(eq *term.Statement, found finding) *diag.Error {
	if e.joinsTerms(eq) && found.left.Is(term.False) {
		sides := found.witness.Apply(eq.Left)
		return diag.Errorf(eq.Pos, "this equation makes the different values %s and %s equal",
			brief(sides.Arg(0)), brief(sides.Arg(1))).
			WithHint("say it with an attribute such as comm, or with a Bool operator of your own in place of _=_")
	}
	return diag.Warningf(eq.Pos, "this equation is false, and is set aside").WithHint("%s", found)
}

// joinsTerms reports whether an equation may say that two constructor terms are equal.
func (e *examiner) joinsTerms(eq *term.Statement) bool {
	isCall := func(t *term.Term) bool { return !t.IsVar() && !e.Module.IsConstructor(t.Symbol()) }
	return eq.Left.Is(term.Equality) && !eq.Right.Is(term.False) && !eq.Nonexec &&
		!eq.Left.Arg(0).Any(isCall) && !eq.Left.Arg(1).Any(isCall)
}

// speaksOfUnknowns reports whether an equation comes to an operator or a value that nothing defines.
func (e *examiner) speaksOfUnknowns(eq *term.Statement) bool {
	m := e.Module
	isUnknown := func(f *term.Symbol) bool { return f.Unspecified }
	terms := eq.Cond.AppendTerms([]*term.Term{eq.Left, eq.Right})
	holdsUnknowns := func(sort *term.Sort) bool {
		return sort.Quotient && eq.Left.Is(term.Equality) || slices.ContainsFunc(m.Constructors(sort), isUnknown)
	}
	return eq.Left.Sort().Quotient || slices.ContainsFunc(model.Calls(m, terms...), isUnknown) ||
		slices.ContainsFunc(model.PartSorts(m, flat.Stated(eq).Vars()), holdsUnknowns)
}

// findModel admits the axioms, and looks for a model of them: first by proof, where all constructor terms differ,
// and for the rest among small finite ones.
func (e *examiner) findModel(claims []*model.Claim) {
	unproved := slices.Clone(e.axioms)
	if logic, err := flat.NewFree(e.System); err == nil {
		free := prove.New(logic)
		evident := free.Evident(e.ctx, unproved)
		unproved = slices.DeleteFunc(unproved, func(eq *term.Statement) bool {
			return evident[eq] || !e.test(eq).fails && free.ShowFact(e.ctx, eq)
		})
	}
	system := e.System
	for _, eq := range unproved {
		axiom := *eq
		axiom.Axiom, axiom.Nonexec = true, true
		system = system.With(&axiom)
	}
	e.Explorer = explore.New(system, claims)
	hasModel := e.Explorer.HasModel(e.ctx)
	for _, eq := range e.axioms {
		e.prover.Admit(e.ctx, eq)
		if hasModel || !slices.Contains(unproved, eq) {
			e.Modelled = append(e.Modelled, flat.HasModel(eq))
			continue
		}
		reason := diag.Warningf(eq.Pos, "found no model of the equations that constrain unknown values").
			WithHint("a proof that uses this one is assumed, and no claim is refuted")
		// CafeOBJ runs all but the nonexec ones. A proof that leaves one out may hold only because nothing meets it.
		switch f := eq.Left.Symbol(); {
		case eq.Nonexec:
			e.Faults = append(e.Faults, reason)
		case f == nil || f.Special != "":
			e.doubt(nil, reason, flat.HasModel(eq))
		default:
			e.doubt(f, reason, flat.HasModel(eq))
		}
	}
}
