package tactic

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
	"reprove/smt"
)

// An Attempt is an induction under way, whose conjectures may come and go. It serves one goroutine.
type Attempt struct {
	// Hasty leaves out the costly last resorts, for a caller to whom most goals are expected to fail.
	Hasty bool

	prover      *Prover
	ctx         context.Context
	solver      *smt.Solver
	induction   *kernel.Induction
	lemmas      []*source
	hypotheses  []*source
	conjectures []*kernel.Conjecture
	hints       []model.Hint
	err         error
}

// A Leaf is a case that could not be refuted.
type Leaf struct {
	*kernel.Goal
	Conjecture *kernel.Conjecture
	Names      term.Subst // what stood for the user's variables at the start
	Exhausted  bool       // the budget ran out, so the case may well be refutable
	Fuller     *Leaf      // what stays open when the reserved conjectures are used too, if there are any
}

// Implies reports whether simplification and linear reasoning show that a formula holds in the case.
func (leaf *Leaf) Implies(f *logic.Formula) bool {
	n := newNode(leaf.Goal)
	switch f = n.Formula(f); {
	case f.Sum == nil:
		return f == logic.True
	case f.Form == logic.FormAtMost:
		return !f.Negated && n.excludes(f.Sum.Below())
	case f.Negated:
		return n.excludes(f.Sum) || n.excludes(f.Sum.Neg())
	}
	return n.excludes(f.Sum.Below()) && n.excludes(f.Sum.Neg().Below())
}

func (p *Prover) prepare(ctx context.Context) {
	p.ready.do(ctx, func() { p.examine(ctx, logic.SystemTerms(p.theory.System())...) })
}

// Scheme returns the principle of induction over runs that suits the theory best.
func (p *Prover) Scheme(ctx context.Context) kernel.Scheme { return p.schemes(ctx, true)[0] }

// Start begins an induction in which the lemmas may be used.
func (p *Prover) Start(ctx context.Context, solver *smt.Solver, scheme kernel.Scheme, lemmas []*kernel.Theorem) (*Attempt, error) {
	p.prepare(ctx)
	induction, err := p.theory.Induction(scheme)
	if err != nil {
		return nil, err
	}
	a := &Attempt{prover: p, ctx: ctx, solver: solver, induction: induction, conjectures: induction.Conjectures()}
	for _, lemma := range slices.Concat(lemmas, p.theory.Axioms()) {
		if lemma.Assertion() != nil {
			a.lemmas = append(a.lemmas, p.lemmaSource(ctx, lemma))
		}
	}
	return a, nil
}

// Add conjectures a claim. In a structural induction, it goes by those of on that it has.
func (a *Attempt) Add(claim *model.Claim, on ...*term.Term) (*kernel.Conjecture, error) {
	a.prover.examine(a.ctx, logic.ClaimTerms(claim)...)
	if claim.Kind == model.Refines {
		c, err := a.induction.AddRefinement(claim)
		if err == nil {
			a.conjectures = append(a.conjectures, c)
		}
		return c, err
	}
	assertion, err := a.prover.theory.Assert(claim)
	if err != nil {
		return nil, err
	}
	var measure []*term.Term
	for _, v := range on {
		if own := assertion.Names().Lookup(v); own != nil && a.induction.Scheme() == kernel.Structural {
			measure = append(measure, own)
		}
	}
	c, err := a.induction.Add(assertion, measure...)
	if err == nil {
		a.conjectures, a.hypotheses = append(a.conjectures, c), append(a.hypotheses, a.prover.sourceOf(a.ctx, nil, c))
	}
	return c, err
}

// IsKnown reports whether a conjecture only repeats one of the lemmas.
func (a *Attempt) IsKnown(c *kernel.Conjecture) bool {
	own := a.prover.sourceOf(a.ctx, nil, c).key
	return slices.ContainsFunc(a.lemmas, func(lemma *source) bool { return lemma.key == own })
}

// Reserve keeps a conjecture for the goals that the others leave open. That suits one which applies in every state.
func (a *Attempt) Reserve(c *kernel.Conjecture) {
	a.hypotheses[slices.IndexFunc(a.hypotheses, func(s *source) bool { return s.hypothesis == c })].reserved = true
}

// Conjectures returns those that have not been dropped.
func (a *Attempt) Conjectures() []*kernel.Conjecture { return slices.Clone(a.conjectures) }

// Drop gives up a conjecture, and reopens the goals whose refutations used it.
func (a *Attempt) Drop(dropped *kernel.Conjecture) {
	a.conjectures = slices.DeleteFunc(a.conjectures, func(c *kernel.Conjecture) bool { return c == dropped })
	a.hypotheses = slices.DeleteFunc(a.hypotheses, func(s *source) bool { return s.hypothesis == dropped })
	for _, c := range a.conjectures {
		for i := range c.Goals() {
			if (&source{hypothesis: dropped}).roleIn(c.Refutation(i)) != unused {
				c.Settle(i, nil)
			}
		}
	}
}

// Refute works on the goals of c that are not settled yet. It returns the first case that stays open, or nil.
func (a *Attempt) Refute(c *kernel.Conjecture) *Leaf {
	all, budget := a.sourcesFor(c), goalBudget
	usual := those(all, func(s *source) bool { return !s.reserved || s.hypothesis == c })
	if a.Hasty {
		budget = hastyBudget
	}
	for i := range c.Goals() {
		if c.Refutation(i) != nil {
			continue
		}
		refutation, leaf := a.refute(c, i, usual, a.Hasty, budget)
		if refutation == nil && len(usual) < len(all) {
			refutation, leaf.Fuller = a.refute(c, i, all, a.Hasty, budget)
		}
		if !c.Settle(i, refutation) {
			return leaf
		}
	}
	return nil
}

// sourcesFor puts c's own hypothesis first, as it closes most cases, and then the latest lemmas.
func (a *Attempt) sourcesFor(c *kernel.Conjecture) []*source {
	sources := slices.Concat(a.hypotheses, a.lemmas)
	slices.Reverse(sources[len(a.hypotheses):])
	if own := slices.IndexFunc(sources, func(s *source) bool { return s.hypothesis == c }); own > 0 {
		first := sources[own]
		sources = slices.Insert(slices.Delete(sources, own, own+1), 0, first)
	}
	return sources
}

func (a *Attempt) refute(c *kernel.Conjecture, i int, sources []*source, hasty bool, budget int) (*kernel.Refutation, *Leaf) {
	g, names := c.Goal(i)
	if evident := g.Evident(); evident != nil {
		return evident, nil
	}
	// An initial state seldom needs other invariants, and those about counts can hide what it does need.
	isPlain := func(s *source) bool { return s.lemma == nil || s.pattern == nil }
	if g.Init != nil && a.hints == nil && len(those(sources, isPlain)) < len(sources) {
		if refutation, _ := a.refute(c, i, those(sources, isPlain), hasty, min(budget, hastyBudget)); refutation != nil {
			return refutation, nil
		}
	}
	s := &search{Prover: a.prover, ctx: a.ctx, solver: a.solver, sources: sources, budget: budget, hasty: hasty}
	plan := s.manualSteps(a.hints, g.Origin, names)
	for _, v := range slices.Backward(StatedVariables(c)) {
		on := names.Lookup(v)
		plan = slices.Insert(plan, 0, func(g *kernel.Goal) kernel.Step { return kernel.Step{Rule: kernel.Cases, Term: g.Resolve(on)} })
	}
	if a.induction.Scheme() == kernel.Structural && !a.Hasty && a.hints == nil {
		if refutation := s.tryPlainly(g, plan...); refutation != nil {
			return refutation, nil
		}
	}
	refutation := s.run(g, plan...)
	if s.err != nil && !errors.Is(a.err, smt.ErrMissing) {
		a.err = s.err
	}
	return refutation, &Leaf{Goal: s.open, Conjecture: c, Names: names, Exhausted: s.budget <= 0}
}

// StatedVariables returns the claim's names for the variables of a structural induction.
func StatedVariables(c *kernel.Conjecture) (stated []*term.Term) {
	for _, v := range c.On() {
		for _, b := range c.Assertion().Names() {
			if term.Equal(b.Value, v) {
				stated = append(stated, b.Var)
			}
		}
	}
	return stated
}

// Conclude returns the theorems of the conjectures that are proved.
func (a *Attempt) Conclude() map[*kernel.Conjecture]*kernel.Theorem { return a.induction.Conclude() }

// Err returns the last failure of the solver, if there was one.
func (a *Attempt) Err() error { return a.err }

// reason says in a sentence why a case is open.
func (a *Attempt) reason(leaf *Leaf) string {
	where := "it could not be shown in every case"
	switch {
	case a.ctx.Err() != nil:
		return "the time ran out"
	case leaf.Init != nil:
		where = "it could not be shown of the initial states"
	case leaf.Rule != nil && leaf.Rule.Label != "":
		where = fmt.Sprintf("it could not be shown that the rule %s keeps it", leaf.Rule.Label)
	case leaf.Rule != nil:
		where = fmt.Sprintf("it could not be shown that the rule on line %d keeps it", leaf.Rule.Pos.Line)
	}
	if leaf.Purpose != "" {
		where += ", in showing " + leaf.Purpose
	}
	if leaf.Rule != nil && a.prover.goesDeep(leaf.Rule) {
		where += "; that rule applies at any depth, which induction cannot follow, so write it on the whole state or use an assoc list"
	}
	if leaf.Exhausted {
		where += "; the search for cases reached its limit"
	}
	if a.err != nil {
		where += "; " + a.err.Error()
	}
	return where
}
