package flat

import (
	"reprove/checker"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// This file holds what differs for a module of CafeOBJ.

// NewFree reads the models of a Loose module in which all constructor terms differ, and in which the equations
// that constrain unknown values are definitions. A fact that is proved there has a model.
func NewFree(system *model.System) (*Theory, error) { return read(system, nil, true) }

func (th *Theory) isUnknown(f *term.Symbol) bool {
	if f.Fixed && th.System.Module.EquationsOf(f) == nil {
		return true // a param has the equation of its instance
	}
	return f.Unspecified && (!th.isFree || !f.Builds && th.System.Module.EquationsOf(f) == nil)
}

// Stated returns the claim that an equation holds.
func Stated(eq *term.Statement) *model.Claim {
	return &model.Claim{Kind: model.Equation, Pos: eq.Pos, Given: eq.Cond,
		Then: term.Condition{{Left: eq.Left, Right: eq.Right}}}
}

// addFacts makes an axiom of each fact. A theorem that uses one has its name as a hypothesis.
func (th *Theory) addFacts() {
	th.facts = map[*term.Statement]int{}
	for _, eq := range th.System.Module.Facts {
		if formula, err := th.Formula(Stated(eq)); err == nil {
			th.facts[eq] = len(th.Flat.Axioms)
			th.Flat.Axioms = append(th.Flat.Axioms, checker.Claim{Name: HasModel(eq), Formula: formula})
		}
	}
}

// HasModel names the hypothesis of the proofs that take a fact for an axiom.
func HasModel(fact *term.Statement) string {
	return "some model meets `" + term.Printer{Bare: true}.Statement("eq", fact) + "`"
}

// Fact returns the number of the axiom that states a fact.
func (th *Theory) Fact(eq *term.Statement) (axiom int, ok bool) {
	axiom, ok = th.facts[eq]
	return axiom, ok
}

// TheoryAxioms returns how many of the first axioms come from a theory, and so are no facts.
func (th *Theory) TheoryAxioms() int { return len(th.Flat.Axioms) - len(th.facts) }

// same says that two terms have one value. In a Quotient, nothing is known of two that differ.
func (sc *scope) same(a, b *term.Term) *checker.Expr {
	x, y := sc.term(a), sc.term(b)
	if !a.Sort().Quotient && !b.Sort().Quotient {
		return equal(x, y)
	}
	return sc.orUnknown(equal(x, y), "=", x, y)
}

// hasSort says that the value of a term has a sort.
func (sc *scope) hasSort(t *term.Term, sort *term.Sort) *checker.Expr {
	x := sc.term(t)
	if !t.Sort().Quotient {
		return is(checker.Type{Sort: sc.sorts[sort]}, x)
	}
	return sc.orUnknown(is(checker.Type{Sort: sc.sorts[sort]}, x), ":is "+sort.Name, x)
}

// orUnknown says that a formula holds, or else an unknown relation of some name.
func (sc *scope) orUnknown(formula *checker.Expr, name string, args ...*checker.Expr) *checker.Expr {
	if sc.isFree {
		return formula
	}
	relation := &checker.Expr{Head: checker.Head{Form: checker.Call, Op: sc.opaque}}
	relation.Args = append([]*checker.Expr{literal(checker.Strings, name)}, args...)
	return not(and(not(formula), not(equal(relation, truth(true)))))
}
