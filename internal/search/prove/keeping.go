package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/read/model"
	"reprove/internal/search/solve"
)

// ForKeeping returns a prover for the theory's Keeping, or nil if it has none.
func (p *Prover) ForKeeping() *Prover {
	if p.Keeping == nil || p.own != 0 {
		return nil
	}
	view := *p.Theory
	view.System = p.Keeping.System
	return &Prover{Theory: &view, Solver: p.Solver, own: len(p.Flat.Systems) - 1}
}

// A simulation shows that each reachable state, with some more elements, is reachable in the system that keeps them.
type simulation struct {
	*Induction
	keeping int // that system
	join    *checker.Op
	extra   *term // a variable for those elements
}

// Transfer proves a claim from its theorem for the Keeping. The type of the states must be complete.
// It returns nil if the rules or the claim can tell that elements have been kept.
func (in *Induction) Transfer(kept *Theorem) *Theorem {
	s := &simulation{Induction: in, keeping: kept.statement.system, join: in.prover.OpOf(in.prover.Keeping.Join)}
	in.Conclude()
	s.extra = in.Var(sampleVar, in.PartType(s.elementsOf(in.before).Type(), s.join))
	if !in.typ.Value || kept.typing.typ != in.typ {
		return nil
	}
	premises := slices.Repeat([]*fact{in.typed}, 1+in.Rules())
	for rule := Base; rule < in.Rules(); rule++ {
		if premises = append(premises, s.follows(rule)); premises[len(premises)-1] == nil {
			return nil
		}
	}
	induction := in.Derive(checker.Induct, []*term{in.Int(in.system), in.before, in.after, in.any, s.invariant(in.before)}, premises...)
	unreached, all := induction.Clause()[0], induction.Clause()[1]
	simulated := in.substitute(in.resolve([]*term{unreached, all.Arg(1)}, induction, in.parts(all)[1]), in.any, in.before)

	own, _ := in.prover.state(kept.Claim, nil)
	larger := s.with(in.before, in.Witnesses(s.invariant(in.before))[0])
	broken, stillBroken := in.violation(own, in.before), in.violation(kept.statement, larger)
	grows, _, _ := in.refute(attempt{steps: in.Steps}, func(solver *solve.Solver) {
		solver.Suppose(broken)
		solver.Suppose(in.Not(stillBroken))
	})
	if grows == nil {
		return nil
	}
	holds := in.resolve([]*term{in.Not(in.Reach(in.system, in.before)), in.Not(broken)},
		simulated, in.By(checker.Skolemize, s.invariant(in.before)), in.substitute(kept.holds, in.Read(kept.statement.state), larger), grows)
	t := &Theorem{Claim: kept.Claim, statement: own, typing: &typing{in.stateKey, in.typed}, Account: &Account{Claim: kept.Claim, Method: model.Auto, Kept: kept}}
	in.finish(t, holds, in.typed)
	return t
}

// elementsOf returns the multiset of a state in which elements are kept.
func (s *simulation) elementsOf(state *term) *term {
	if field := s.prover.Keeping.Field; field >= 0 {
		return s.Select(s.Constructors(s.typ)[0], field, state)
	}
	return state
}

// with returns a state with more elements.
func (s *simulation) with(state, extra *term) *term {
	elements, field := s.Construct(s.join, s.elementsOf(state), extra), s.prover.Keeping.Field
	if field < 0 {
		return elements
	}
	f := s.Constructors(s.typ)[0]
	args := make([]*term, f.Arity())
	for i := range args {
		args[i] = s.Select(f, i, state)
	}
	return s.Construct(f, slices.Replace(args, field, field+1, elements)...)
}

func (s *simulation) invariant(state *term) *term {
	return s.Exists([]*term{s.extra}, s.Reach(s.keeping, s.with(state, s.extra)))
}

// follows shows that the other system can start likewise, or take the same step.
func (s *simulation) follows(rule int) *fact {
	r, taken := s.stepOf(&Conjecture{state: s.after}, rule)
	moves, split := s.movesTo(r, s.after)
	goal, known := s.invariant(s.after), s.invariant(s.before)
	formulas := []*term{s.Not(taken), goal, s.Not(known)}
	extra, premises := s.Witnesses(known)[0], []*fact{s.By(checker.Skolemize, known)}
	if rule == Base {
		formulas, extra, premises = formulas[:2], s.Empty(s.join), nil
	}
	var denials []*fact
	for _, m := range moves {
		more := s.Construct(s.join, append(s.keptBy(rule, m), extra)...)
		step := s.Step(s.keeping, max(rule, 0), s.with(s.before, extra), s.with(s.after, more))
		if rule == Base {
			step = s.Initial(s.keeping, s.with(s.after, more))
		}
		shown := s.takes(m, step)
		if shown == nil {
			return nil
		}
		own := append(slices.Clone(premises), shown, s.By(checker.Run, step), s.Derive(checker.Instantiate, []*term{goal, more}))
		denials = append(denials, s.resolve(append(slices.Clone(formulas), s.Not(m.formula)), own...))
	}
	return s.resolve(formulas, append(denials, split)...)
}

// keptBy returns the element that a move takes and the other system keeps, if there is one.
func (s *simulation) keptBy(rule int, m *ownMove) []*term {
	if rule == Base || s.prover.Keeping.Kept[rule] == nil {
		return nil
	}
	kept := s.prover.Keeping.Kept[rule]
	for _, c := range m.guard.Conjuncts() {
		if c.Form() == checker.Has && (kept.IsVar() || c.Arg(0).Op() == s.prover.OpOf(kept.Symbol())) && s.HasType(c.Arg(0), s.extra.Type()) {
			return c.Args()[:1:1]
		}
	}
	return nil
}

// takes shows that a move implies a step to the state after it, with more elements.
func (s *simulation) takes(m *ownMove, step *term) *fact {
	written, rewriting := s.rewritten(s.Not(step), s.after, m.typed)
	shown, _, _ := s.refute(attempt{steps: s.Steps}, func(solver *solve.Solver) {
		solver.Suppose(m.guard)
		solver.Suppose(written)
		solver.Suppose(s.Equal(m.result, m.typed))
		// The rule is the same, and so are the values of its variables.
		if applies, values := s.Not(s.Normal(written)), witnessesIn(m.formula); applies.Form() == checker.Exists &&
			slices.EqualFunc(values, applies.Arg(0).Binds(), s.HasType) {
			solver.Prefer(applies, values)
		}
	})
	same, _, _ := s.refute(attempt{steps: guessSteps}, func(solver *solve.Solver) {
		solver.Suppose(m.formula)
		solver.Suppose(m.equality)
		solver.Suppose(s.Not(s.Equal(m.result, m.typed)))
	})
	if shown == nil || same == nil {
		return nil
	}
	return s.resolve([]*term{s.Not(m.formula), step}, m.guarded, m.reached, same, rewriting, shown)
}

// witnessesIn returns those of a formula, in the order of their variables.
func witnessesIn(formula *term) (witnesses []*term) {
	anyPart(formula, func(t *term) bool {
		if t.Form() == checker.Witness {
			witnesses = append(witnesses, t)
		}
		return false
	})
	slices.SortStableFunc(witnesses, func(a, b *term) int { return int(a.Head().N - b.Head().N) })
	return witnesses
}
