package prove

import (
	"context"
	"slices"

	"reprove/checker"
	"reprove/internal/read/flat"
	"reprove/internal/read/model"
	"reprove/rewrite/loose"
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

// ShowFact proves an equation, by induction on one variable if need be, and reports whether it has.
func (p *Prover) ShowFact(ctx context.Context, eq *rewriting.Statement) bool {
	claim := flat.Stated(eq)
	var tasks []Task
	for _, v := range claim.Vars() {
		isRecursive := func(f *rewriting.Symbol) bool { return slices.Contains(f.Domain, f.Range) }
		if slices.ContainsFunc(p.System.Module.Constructors(v.Sort()), isRecursive) {
			tasks = append(tasks, Task{Method: model.InductionOn, On: []*rewriting.Term{v}})
		}
	}
	for _, task := range append(tasks, Task{Method: model.Simplify}) {
		task.Claims = []*model.Claim{claim}
		if shown := p.Prove(ctx, task)[0].Theorem; shown != nil && isUnconditional(shown.Fact) {
			p.stated = append(p.stated, shown.Fact)
			return true
		}
	}
	return false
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
			conjectures = append(conjectures, conjecture{vars: vars, goal: w.Not(broken), measure: w.Apply(measure, w.Read(left).Args()...).Args()})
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
		_, isHistory := d.Histories(d.Sort(id))
		inspects := func(eq *rewriting.Statement) bool { return !eq.Left.Arg(at).IsVar() }
		switch known := d.functions[f]; {
		case !isHistory:
		case slices.ContainsFunc(d.System.Module.EquationsOf(d.Symbol(f)), inspects):
			known.Observes = append(known.Observes, at)
		case f.Equations() == 1 && known.Structural && !d.callsItself(f):
			known.Abbreviates = true
		}
	}
}

// callsItself reports whether a function comes back to itself other than through an observer.
func (d *definer) callsItself(f *checker.Op) bool {
	m := d.System.Module
	own := func(g *rewriting.Symbol) []*rewriting.Statement {
		return slices.DeleteFunc(slices.Clone(m.EquationsOf(g)), func(eq *rewriting.Statement) bool {
			return loose.IsObservation(m, eq) || m.IsTransition(g)
		})
	}
	return loose.Callees(own(d.Symbol(f)), own)[d.Symbol(f)]
}

// Fork returns a Prover that knows the same facts, and may learn more without p's doing so.
func (p *Prover) Fork() *Prover {
	return &Prover{Theory: p.Theory, Solver: p.Solver, stated: slices.Clip(p.stated)}
}
