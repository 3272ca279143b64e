package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
	"reprove/smt"
)

// Check takes the steps of the proof, and returns a theorem for each claim, in order.
func (p *Proof) Check(ctx context.Context, theory *kernel.Theory, solver *smt.Solver, claims []*model.Claim, lemmas []*kernel.Theorem) ([]*kernel.Theorem, error) {
	c := &checker{ctx: ctx, theory: theory, module: theory.System().Module, solver: solver, claims: slices.Clone(claims), lemmas: lemmas}
	// A lemma that was inferred for an earlier claim may have been proved together with it.
	for _, lemma := range lemmas {
		if lemma.Claim() != nil {
			c.claims = append(c.claims, lemma.Claim())
		}
	}
	for _, totality := range p.Totalities {
		c.totality(totality)
	}
	for _, induction := range p.Inductions {
		if c.err == nil {
			c.induction(induction)
		}
	}
	proved := slices.Concat(c.theorems...)
	theorems := make([]*kernel.Theorem, len(claims))
	for i, claim := range claims {
		j := slices.IndexFunc(proved, func(t *kernel.Theorem) bool { return t.Claim() == claim })
		if j < 0 {
			return nil, cmp.Or(c.err, fmt.Errorf("it holds no proof of %s", claim.Name))
		}
		theorems[i] = proved[j]
	}
	return theorems, c.err
}

type checker struct {
	ctx    context.Context
	theory *kernel.Theory
	module *term.Module
	solver *smt.Solver
	claims []*model.Claim
	lemmas []*kernel.Theorem

	theorems   [][]*kernel.Theorem // of the inductions so far
	hypotheses []*kernel.Conjecture
	err        error // the first fault
}

func (c *checker) fail(err error) { c.err = cmp.Or(c.err, err) }

func (c *checker) totality(totality Totality) {
	var functions []*term.Symbol
	for _, i := range totality.Functions {
		functions = append(functions, at(c, c.module.Symbols, i))
	}
	goals := totality.Goals
	if !c.theory.ProveTotal(functions, func(g *kernel.Goal) *kernel.Refutation {
		if len(goals) == 0 {
			return nil
		}
		step := goals[0]
		goals = goals[1:]
		return c.refute(g, step)
	}) {
		c.fail(fmt.Errorf("it does not show that %v give values", functions))
	}
}

func (c *checker) induction(written Induction) {
	induction, err := c.theory.Induction(written.Scheme)
	if err != nil {
		c.fail(err)
		return
	}
	for _, conjecture := range written.Conjectures {
		c.fail(c.add(induction, conjecture))
	}
	if c.hypotheses = induction.Conjectures(); c.err != nil || len(c.hypotheses) != len(written.Conjectures) {
		c.fail(errors.New("an induction lacks a conjecture"))
		return
	}
	for i, conjecture := range c.hypotheses {
		for j, step := range written.Conjectures[i].Goals[:min(conjecture.Goals(), len(written.Conjectures[i].Goals))] {
			g, _ := conjecture.Goal(j)
			conjecture.Settle(j, c.refute(g, step))
		}
	}
	concluded := induction.Conclude()
	var theorems []*kernel.Theorem
	for i, conjecture := range c.hypotheses {
		if concluded[conjecture] == nil {
			c.fail(fmt.Errorf("a case of %s is left open", cmp.Or(written.Conjectures[i].Claim, "a derived lemma")))
			return
		}
		theorems = append(theorems, concluded[conjecture])
	}
	c.theorems = append(c.theorems, theorems)
}

func (c *checker) add(induction *kernel.Induction, written Conjecture) (err error) {
	var assertion *kernel.Assertion
	i := slices.IndexFunc(c.claims, func(claim *model.Claim) bool { return claim.Name == written.Claim })
	pattern, violation := c.term(written.Pattern), c.formula(written.Violation)
	var on []*term.Term
	for _, v := range written.On {
		on = append(on, c.term(v))
	}
	switch {
	case c.err != nil || written.Claim == "" && violation == nil:
		return nil
	case violation != nil:
		assertion, err = c.theory.Propose(pattern, violation)
	case i < 0:
		return fmt.Errorf("it speaks of the unknown claim %s", written.Claim)
	case c.claims[i].Kind == model.Refines:
		_, err = induction.AddRefinement(c.claims[i])
		return err
	default:
		assertion, err = c.theory.Assert(c.claims[i])
	}
	if err == nil {
		_, err = induction.Add(assertion, on...)
	}
	return err
}

func (c *checker) refute(g *kernel.Goal, written *Step) *kernel.Refutation {
	if c.fail(c.ctx.Err()); written == nil || c.err != nil {
		return g.Evident()
	}
	if written.Rule == kernel.Solver {
		refutation, err := g.Solve(c.ctx, c.solver)
		c.fail(err)
		return refutation
	}
	step := kernel.Step{Rule: written.Rule, Fact: written.Fact, Item: written.Item, Formula: c.formula(written.Formula),
		Term: c.term(written.Term), State: written.State, Values: c.values(written.Values), Factors: written.Factors}
	if written.Source != nil {
		c.source(*written.Source, &step)
	}
	if c.err != nil {
		return nil
	}
	inference, err := g.Take(step)
	if err != nil || len(inference.Cases()) != len(written.Cases) {
		c.fail(err)
		return nil
	}
	refutations := make([]*kernel.Refutation, len(written.Cases))
	for i, below := range inference.Cases() {
		refutations[i] = c.refute(below, written.Cases[i])
	}
	return inference.Close(refutations...)
}

func (c *checker) source(source Source, step *kernel.Step) {
	within := func(place, count int) bool { return place > 0 && place <= count }
	named := slices.IndexFunc(c.lemmas, func(t *kernel.Theorem) bool { return t.Claim() != nil && t.Claim().Name == source.Lemma })
	switch {
	case named >= 0:
		step.Lemma = c.lemmas[named]
	case within(source.Axiom, len(c.theory.Axioms())):
		step.Lemma = c.theory.Axioms()[source.Axiom-1]
	case source.Induction == len(c.theorems)+1 && within(source.Conjecture, len(c.hypotheses)):
		step.Hypothesis = c.hypotheses[source.Conjecture-1]
	case within(source.Induction, len(c.theorems)) && within(source.Conjecture, len(c.theorems[source.Induction-1])):
		step.Lemma = c.theorems[source.Induction-1][source.Conjecture-1]
	default:
		c.fail(fmt.Errorf("it uses a lemma %s that is not at hand", source.Lemma))
	}
}
