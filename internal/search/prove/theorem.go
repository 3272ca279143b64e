package prove

import (
	"context"
	"slices"

	"reprove/checker"
	"reprove/internal/read/flat"
	"reprove/internal/read/model"
	"reprove/internal/search/solve"
	rewriting "reprove/rewrite/term"
)

// A Theorem is a claim with the checker's fact that states it.
type Theorem struct {
	Claim *model.Claim
	Fact  *fact
	// Needs are the other theorems that its proof appeals to. Those of one induction may need each other.
	Needs []*Theorem
	// Account is nil for a theorem that is given.
	Account *Account

	statement *statement
	holds     *fact // of an invariant: that the statement's state is unreachable, or has no violation
	typing    *typing
}

func (t *Theorem) seal() {
	t.Fact = t.Fact.Sealed()
	if t.holds != nil {
		t.holds = t.holds.Sealed()
	}
	if t.typing != nil {
		t.typing = &typing{t.typing.stateKey, t.typing.fact.Sealed()}
	}
}

// A statement is what a claim denies, with one variable set apart as the state if the claim is an invariant.
type statement struct {
	claim *model.Claim
	*flat.Violation
	system  int // -1 if it speaks of no state
	state   *checker.Expr
	vars    []*checker.Expr
	history *rewriting.Term // the user's variable for the state, where that is a history
}

// state returns a claim in the logic. Where history is one of its variables, that is the state.
func (p *Prover) state(claim *model.Claim, history *rewriting.Term) (*statement, error) {
	v, err := p.Violation(claim)
	if err != nil {
		return nil, err
	}
	s := &statement{claim: claim, Violation: v, system: p.own, state: v.State, vars: v.Vars}
	if v.State != nil {
		return s, nil
	}
	s.system = -1
	if at := slices.IndexFunc(v.Names, func(name *rewriting.Term) bool { return history != nil && rewriting.Equal(name, history) }); at >= 0 {
		if system, ok := p.Histories(history.Sort()); ok && v.Vars[at].Type.Value {
			s.history = history
			s.system, s.state, s.vars = system, v.Vars[at], slices.Delete(slices.Clone(v.Vars), at, at+1)
		}
	}
	return s, nil
}

func existsExpr(vars []*checker.Expr, body *checker.Expr) *checker.Expr {
	return &checker.Expr{Head: checker.Head{Form: checker.Exists}, Args: append(slices.Clip(vars), body)}
}

// violation says that a statement is false, in a state if it speaks of one.
func (w *worker) violation(s *statement, state *term) *term {
	formula := w.Read(existsExpr(s.vars, s.Body))
	if s.state == nil {
		return formula
	}
	return w.Replace(formula, []*term{w.Read(s.state)}, []*term{state})
}

// opened returns the variables of a statement, its state among them, and what they meet if they break it.
func (w *worker) opened(s *statement) (vars []*term, body *term) {
	conjuncts := []*term{w.Read(s.Body)}
	for _, v := range s.Vars {
		vars, conjuncts = append(vars, w.Read(v)), append(conjuncts, w.Is(v.Type, w.Read(v)))
	}
	return vars, w.And(conjuncts...)
}

// formula returns the closed formula that a statement asserts.
func (w *worker) formula(s *statement) *term {
	if s.State == nil {
		return w.Not(w.Read(s.Formula()))
	}
	state := w.Read(s.State)
	return w.Not(w.Exists([]*term{state}, w.And(w.Reach(s.system, state), w.violation(s, state))))
}

// A lemma is a closed fact about data.
type lemma struct{ fact *fact }

// hypothesis offers a closed fact to solvers.
func (w *worker) hypothesis(given *fact, label any) *solve.Hypothesis {
	given = w.Use(given)
	if len(given.Clause()) != 1 {
		return &solve.Hypothesis{Formula: w.Bool(len(given.Clause()) > 1), Proof: func() *fact { return given }, Label: label}
	}
	return &solve.Hypothesis{Formula: w.Normal(given.Clause()[0]), Proof: func() *fact { return w.Clause(given) }, Label: label}
}

func (w *worker) axioms() (hypotheses []*solve.Hypothesis) {
	for i := range w.prover.TheoryAxioms() {
		hypotheses = append(hypotheses, w.hypothesis(w.By(checker.UseAxiom, w.Int(i)), nil))
	}
	for _, shown := range w.prover.stated {
		hypotheses = append(hypotheses, w.hypothesis(shown, nil))
	}
	return hypotheses
}

// Given returns a theorem that has a claim of the block as its hypothesis, or nil if the logic cannot state that.
func (p *Prover) Given(ctx context.Context, claim *model.Claim) (t *Theorem) {
	i, stated := p.Claims[claim]
	if !stated {
		return nil
	}
	_ = Attempt(ctx, func() { // a claim that is refused is no lemma
		w := p.newWorker(ctx)
		given := &Theorem{Claim: claim, Fact: w.By(checker.Assume, w.Claim(i), w.Literal(checker.Strings, claim.Name))}
		if claim.Kind == model.Safety || claim.Kind == model.Equation {
			given.statement, _ = p.state(claim, nil)
		}
		if s := given.statement; s != nil && s.State != nil {
			state := w.Read(s.State)
			reached, violation := w.Reach(0, state), w.violation(s, state)
			both := w.And(reached, violation)
			denial := w.open(given.Fact, []*term{state}, both)
			given.holds = w.resolve([]*term{w.Not(reached), w.Not(violation)}, w.conjoin(both, reached, violation), denial)
		}
		t = given
	})
	return t
}

// Support returns the inferred lemmas that a theorem needs, however indirectly, but not through a stated claim.
func (t *Theorem) Support() []*Theorem {
	found := []*Theorem{t}
	for i := 0; i < len(found); i++ {
		for _, needed := range found[i].Needs {
			if needed.Claim.IsInferred() {
				found = appendNew(found, needed)
			}
		}
	}
	return found[1:]
}

// Uses returns the stated claims that a theorem or its support appeals to.
func (t *Theorem) Uses() (claims []*model.Claim) {
	for _, own := range append(t.Support(), t) {
		for _, needed := range own.Needs {
			if !needed.Claim.IsInferred() && needed != t {
				claims = appendNew(claims, needed.Claim)
			}
		}
	}
	return claims
}

// showByAnyInduction proves a closed formula outright, or by induction on one of its variables.
func (w *worker) showByAnyInduction(formula *term, lemmas []*lemma, steps int64) *fact {
	a := attempt{steps: steps}
	for _, l := range lemmas {
		a.hypotheses = append(a.hypotheses, w.hypothesis(l.fact, nil))
	}
	atom, positive := formula.Atom()
	if shown := w.show(formula, a); shown != nil || positive || atom.Form() != checker.Exists {
		return shown
	}
	vars := w.parameters(atom.Arg(0).Binds()...)
	goal := w.Not(w.Open(atom.Arg(0), vars...))
	for _, v := range vars {
		if denials := w.induct([]conjecture{{vars: vars, goal: goal, measure: []*term{w.Size(v)}}}, a); denials != nil {
			return denials[0]
		}
	}
	return nil
}
