package prove

import (
	"context"
	"iter"
	"slices"

	"reprove/checker"
	"reprove/internal/read/model"
	"reprove/internal/search/solve"
	rewriting "reprove/rewrite/term"
)

// stateTypes returns the types that the states of a system might have, from the one that tells most.
func (p *Prover) stateTypes(system int) (types []checker.Type) {
	if sort := p.Flat.Systems[system].Histories; sort != 0 {
		return []checker.Type{{Sort: sort, Value: true}}
	}
	if len(p.System.Inits) == 0 {
		return nil
	}
	kind := p.System.Inits[0].Term.Kind()
	var declared []*rewriting.Sort
	note := func(t *rewriting.Term) {
		if t.Kind() == kind && !t.Sort().IsKind() {
			declared = append(declared, t.Sort())
		}
	}
	for _, init := range p.System.Inits {
		if note(init.Term); init.Term.Kind() != kind {
			return []checker.Type{{Value: true}, {}}
		}
	}
	for _, rule := range p.System.Rules {
		note(rule.Left)
		note(rule.Right)
	}
	if p.System.Reach != nil && p.System.State != nil {
		declared = []*rewriting.Sort{p.System.State}
	}
	var sorts []*rewriting.Sort
	for _, sort := range slices.Backward(kind.Sorts[1:]) {
		holdsAll := !slices.ContainsFunc(declared, func(d *rewriting.Sort) bool { return !d.Leq(sort) })
		if holdsAll && p.holdsParts(sort) && (p.System.Reach == nil || !sort.Leq(p.System.Reach)) {
			sorts = append(sorts, sort)
		}
	}
	if len(sorts) > 2 {
		sorts = []*rewriting.Sort{sorts[0], sorts[len(sorts)-1]}
	}
	for _, sort := range sorts {
		types = appendNew(types, p.ValuesOf(sort))
	}
	if len(sorts) > 0 {
		types = append(types, checker.Type{Sort: p.SortID(sorts[len(sorts)-1])})
	}
	types = append(types, p.ValuesOf(kind.Top()), checker.Type{Sort: p.SortID(kind.Top())})
	return slices.DeleteFunc(types, func(typ checker.Type) bool { return !p.IsInhabited(typ) })
}

// holdsParts reports whether a sort holds the collections of its own terms, as Configuration does and Object does not.
func (p *Prover) holdsParts(sort *rewriting.Sort) bool {
	typ := p.ValuesOf(sort)
	return !slices.ContainsFunc(p.Collections(), func(f *checker.Op) bool {
		part := p.PartType(typ, f)
		part.OrEmpty = 0
		return p.Sort(f.Decls[0].Result) != nil && p.Sort(f.Decls[0].Result).Kind == sort.Kind && p.Sort(part.Sort) != nil &&
			!p.Sort(part.Sort).IsKind() && typ.Literals == 0 && !p.Fits(part, typ)
	})
}

// typedAlone returns the fact that the reachable states have a type, if that needs no invariant.
func (p *Prover) typedAlone(ctx context.Context, key stateKey) *fact {
	found := p.typings.get(key, func() []*fact {
		in := p.newInduction(ctx, key, nil)
		if in.Typing.goal == in.True {
			return []*fact{in.resolve([]*term{in.True})}
		}
		if p.Flat.Systems[key.system].Histories != 0 {
			in.Steps = lemmaSteps
		}
		in.Steps = min(in.Steps, 4*lemmaSteps)
		var premises []*fact
		for rule := Base; rule < in.Rules(); rule++ {
			if in.Show(in.Typing, rule, nil) != nil {
				return nil
			}
			premises = append(premises, in.Typing.shown[rule].fact)
		}
		induction := in.Derive(checker.Induct, []*term{in.Int(in.system), in.before, in.after, in.any}, premises...)
		all := induction.Clause()[1]
		return []*fact{in.resolve([]*term{induction.Clause()[0], all.Arg(0)}, induction, in.parts(all)[0])}
	})
	if found == nil {
		return nil
	}
	return found[0]
}

// start begins an induction. The type of its states is taken from the lemmas, if one of them came with it.
func (p *Prover) start(ctx context.Context, key stateKey, lemmas []*Theorem) *Induction {
	in := p.newInduction(ctx, key, lemmas)
	if known := p.typedAlone(ctx, key); known != nil {
		in.useTyping(known)
		return in
	}
	for _, lemma := range lemmas {
		if lemma.typing != nil && lemma.typing.stateKey == key {
			in.useTyping(lemma.typing.fact)
			break
		}
	}
	return in
}

// Complete tries the goals of a conjecture that are left, and returns the first that fails.
func (in *Induction) Complete(c *Conjecture) *Failure {
	for rule := Base; rule < in.Rules(); rule++ {
		if failure := in.Show(c, rule, nil); failure != nil {
			return failure
		}
	}
	return nil
}

// settle proves as many conjectures as hold together, and withdraws the others. It reports where each of those
// failed, and returns whether the states have their type.
func (in *Induction) settle(report func(*Conjecture, *Failure)) bool {
	for again := true; again; {
		again = false
		if failure := in.Complete(in.Typing); failure != nil {
			report(in.Typing, failure)
			return false
		}
		var failed []*Conjecture
		for _, c := range in.conjectures {
			if c.Withdrawn {
				continue
			}
			if failure := in.Complete(c); failure != nil {
				report(c, failure)
				failed = append(failed, c)
			}
		}
		for _, c := range failed {
			c.Withdrawn, again = true, true
		}
	}
	return true
}

// directly proves an invariant from the lemmas alone, with no induction. The type of the states must be complete.
func (in *Induction) directly(c *Conjecture) (*Theorem, *Failure) {
	violation := in.Not(c.invariant)
	step := &Step{}
	formulas := []*term{in.Not(in.Reach(in.system, in.before)), c.invariant}
	ways, split := in.cases(violation, func(*term) bool { return c.Claim.Target != nil })
	var premises []*fact
	for _, broken := range ways {
		var solver *solve.Solver
		refutation, found, stop := in.refute(attempt{steps: in.Steps, hypotheses: in.hypotheses}, func(s *solve.Solver) {
			solver = s
			s.Suppose(broken)
		})
		if refutation == nil {
			return nil, &Failure{Rule: whole, Model: found, After: in.before, Guard: in.True, Broken: broken, Stop: stop}
		}
		step.note(solver.Used())
		premises = append(premises, refutation)
	}
	holds := in.resolve(formulas, append(premises, split)...)
	t := in.theorem(c, holds, in.Typing.shown[Base].fact)
	t.Needs = step.Lemmas
	t.Account = &Account{Claim: c.Claim, Method: model.Simplify, Goals: []Goal{step.goal(c.Claim, Place{})}}
	return t, nil
}

// Inductions yields an induction for each type that the states of a claim's system might have.
// Where history is one of the claim's variables, that is the state.
func (p *Prover) Inductions(
	ctx context.Context, claim *model.Claim, history *rewriting.Term, lemmas []*Theorem,
) iter.Seq[*Induction] {
	return func(yield func(*Induction) bool) {
		system, ok := p.own, claim.Kind != model.Equation
		if history != nil {
			system, ok = p.Histories(history.Sort())
		}
		if !ok {
			return
		}
		for _, typ := range p.stateTypes(system) {
			in := p.start(ctx, stateKey{system, typ}, lemmas)
			if in.history = history; !yield(in) {
				return
			}
		}
	}
}

// Add adds a conjecture about the same states, or returns nil if the logic cannot state it.
func (in *Induction) Add(claim *model.Claim) *Conjecture {
	s, err := in.prover.state(claim, in.history)
	if err != nil || s.system != in.system {
		return nil
	}
	return in.add(s)
}

// Admits reports whether a state has the type that the induction is to show of all.
func (in *Induction) Admits(state *rewriting.Term, isValue bool) bool {
	sort := in.prover.Sort(in.typ.Sort)
	return (isValue || !in.typ.Value) && (sort == nil || state.HasSort(sort))
}
