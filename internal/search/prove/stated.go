package prove

import (
	"context"
	"slices"

	"reprove/checker"
	"reprove/internal/read/flat"
	"reprove/internal/read/model"
	rewriting "reprove/rewrite/term"
)

// This file proves the equations that a module of CafeOBJ states beside its definitions. What it has proved or
// admitted serves all later proofs, so no other goroutine may use the Prover meanwhile.

// Admit takes a fact for an axiom. The theorems that use it have a hypothesis.
func (p *Prover) Admit(ctx context.Context, eq *rewriting.Statement) {
	if axiom, ok := p.Fact(eq); ok {
		_ = Attempt(ctx, func() { // what is stopped is not used
			w := p.newWorker(ctx)
			p.stated = append(p.stated, w.By(checker.UseAxiom, w.Int(axiom)))
		})
	}
}

// Evident returns those of some equations that are quick to prove from the definitions alone.
func (p *Prover) Evident(ctx context.Context, equations []*rewriting.Statement) map[*rewriting.Statement]bool {
	evident := map[*rewriting.Statement]bool{}
	_ = Attempt(ctx, func() { // what is stopped has shown nothing
		w := p.newWorker(ctx)
		for _, eq := range equations {
			if s, err := p.state(flat.Stated(eq), nil); err == nil {
				_, broken := w.opened(s)
				evident[eq] = isUnconditional(w.show(w.Not(broken), attempt{steps: guessSteps}))
			}
		}
	})
	return evident
}

func isUnconditional(shown *fact) bool { return shown != nil && len(shown.Hypotheses()) == 0 }

// ShowFact proves an equation by induction, and reports whether it has.
func (p *Prover) ShowFact(ctx context.Context, eq *rewriting.Statement) bool {
	outcome := p.Prove(ctx, Task{Claims: []*model.Claim{flat.Stated(eq)}, Method: model.Auto})[0]
	if outcome.Theorem == nil || !isUnconditional(outcome.Theorem.Fact) {
		return false
	}
	p.stated = append(p.stated, outcome.Theorem.Fact)
	return true
}

// ShowAgreement proves the overlapping equations of one recursive function together, by induction along its calls.
func (p *Prover) ShowAgreement(ctx context.Context, equations []*rewriting.Statement) (shown bool) {
	_ = Attempt(ctx, func() { // what is stopped has shown nothing
		w, f := p.newWorker(ctx), p.OpOf(equations[0].Left.Symbol())
		measure := p.definition(ctx, f).measures[f]
		var conjectures []conjecture
		for _, eq := range equations {
			s, err := p.state(flat.Stated(eq), nil)
			if err != nil || measure == nil {
				return
			}
			left, err := s.Reader().Term(eq.Left)
			if err != nil || len(left.Args) != f.Arity() {
				return
			}
			vars, broken := w.opened(s)
			conjectures = append(conjectures, conjecture{vars, w.Not(broken), w.Apply(measure, w.Read(left).Args()...).Args()})
		}
		denials := w.induct(conjectures, attempt{steps: goalSteps / 6, hypotheses: w.axioms()})
		shown = denials != nil && !slices.ContainsFunc(denials, func(d *fact) bool { return !isUnconditional(d) })
		if shown {
			p.stated = append(p.stated, denials...)
		}
	})
	return shown
}

// noteHistories keeps the solver from going back through the states of a CafeOBJ module, which is for an induction.
func (d *definer) noteHistories(f *checker.Op) {
	if !d.IsLoose() || len(f.Cycle()) == 0 || f.Assoc {
		return
	}
	for at, id := range f.Decls[0].Args {
		if _, isHistory := d.Histories(d.Sort(id)); isHistory {
			d.functions[f].Observes = append(d.functions[f].Observes, at)
		}
	}
}
