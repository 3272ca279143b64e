// Package obligation checks what every proof takes for granted about a specification: that its
// equations terminate, are confluent and keep sorts, that its rules can match, and that its
// constructors are known.
//
// Evaluation is Maude's innermost one, so an equation meets only arguments in normal form. Each
// obligation is either proved for all values, or shown to fail on ground terms that the engine has
// evaluated, or listed as an assumption. The equations of the predefined modules are trusted.
package obligation

import (
	"context"
	"fmt"
	"slices"

	"reprove/internal/check/logic"
	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/rewrite/match"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
	"reprove/rewrite/unify"
)

// A Report holds what Check could not prove.
type Report struct {
	Errors      diag.List // violations, and warnings that say why something is assumed
	Assumptions []string
	Ambiguous   map[string]*term.Symbol // for each assumption that says no more than that this operator has one result
}

// A Prover tries to prove an Equation claim with no induction and no lemmas.
type Prover func(context.Context, *model.Claim) bool

// Check examines the rules of a block, and the equations that its system and claims can reach.
// prove, which may be nil, gets the critical pairs that no cheaper test settles.
// loopless is called once the equations have shown no loop, and others may start to evaluate them.
func Check(ctx context.Context, block *model.Block, prove Prover, loopless func()) Report {
	c := newChecker(ctx, block, prove)
	for _, check := range []func(){
		c.checkLaws, c.checkTermination, c.checkMemberships, loopless,
		c.checkConfluence, c.checkSorts, c.checkParameters, c.checkCoverage, c.checkRules,
	} {
		// Later checks evaluate terms, which is pointless once the equations loop or disagree.
		if c.report.Errors.Err() == nil && ctx.Err() == nil {
			check()
		}
	}
	c.report.Errors = append(c.report.Errors, diag.From(ctx.Err())...)
	return c.report
}

type checker struct {
	*term.Module // the block's, without its laws

	ctx    context.Context
	block  *model.Block
	prove  Prover
	report Report

	laws      []*term.Statement // equations that state a fact, and define nothing
	operators []*term.Symbol    // those that can be reached, in a fixed order
	index     index

	engine     *reduce.Reducer
	names      unify.Names
	patterns   map[*term.Term]*match.Pattern
	extensions map[*term.Statement][]*term.Statement
	explorer   *explore.Explorer
	doubts     map[*term.Symbol]int // how many critical pairs were left undecided
	bounds     bounds
}

func newChecker(ctx context.Context, block *model.Block, prove Prover) *checker {
	m := block.Module
	c := &checker{Module: m, ctx: ctx, block: block, prove: prove,
		doubts: map[*term.Symbol]int{}, index: index{},
		patterns: map[*term.Term]*match.Pattern{}, extensions: map[*term.Statement][]*term.Statement{}}
	var definitions []*term.Statement
	for _, eq := range m.Equations {
		if isLaw(m, eq) {
			c.laws = append(c.laws, eq)
		} else {
			definitions = append(definitions, eq)
		}
	}
	if slices.ContainsFunc(c.laws, func(eq *term.Statement) bool { return !eq.Nonexec }) {
		c.Module = &term.Module{Name: m.Name, Signature: m.Signature, Memberships: m.Memberships, Equations: definitions}
	}
	c.engine = reduce.New(c.Module)
	limit(c.engine)
	c.findOperators()
	return c
}

// findOperators follows the equations from the block's terms. A variable can stand for any
// constructor, marked or not, and the prover may bring in any built-in, so those count as reached.
func (c *checker) findOperators() {
	seen := map[*term.Symbol]bool{}
	reach := func(f *term.Symbol) {
		if !seen[f] {
			seen[f] = true
			c.operators = append(c.operators, f)
		}
	}
	visit := func(t *term.Term) {
		for sub := range subterms(t) {
			if !sub.IsVar() {
				reach(sub.Symbol())
			}
		}
	}
	for _, t := range logic.BlockTerms(c.block) {
		visit(t)
	}
	for _, f := range c.Symbols {
		if slices.ContainsFunc(c.EquationsOf(f), isUsers) && (f.Special != "" || c.IsConstructor(f) || c.mayBeConstructor(f)) {
			reach(f)
		}
	}
	for i := 0; i < len(c.operators); i++ {
		for _, eq := range c.definitions(c.operators[i]) {
			for _, t := range statementTerms(eq) {
				visit(t)
			}
		}
	}
	slices.SortFunc(c.operators, func(f, g *term.Symbol) int { return f.Index - g.Index })
}

// definitions returns the equations of f, but none for a built-in that the user has left alone.
func (c *checker) definitions(f *term.Symbol) []*term.Statement {
	equations := c.EquationsOf(f)
	if f.Special != "" && !slices.ContainsFunc(equations, isUsers) {
		return nil
	}
	return equations
}

func isUsers(eq *term.Statement) bool { return !eq.Predefined }

// userEquations returns the user's equations that can be reached.
func (c *checker) userEquations() []*term.Statement {
	var equations []*term.Statement
	for _, f := range c.operators {
		equations = append(equations, c.definitions(f)...)
	}
	return slices.DeleteFunc(equations, func(eq *term.Statement) bool { return eq.Predefined })
}

func (c *checker) add(problem *diag.Error) { c.report.Errors = append(c.report.Errors, problem) }

// assumeOneResult is assume for the confluence of one operator's equations. The format takes the operator.
func (c *checker) assumeOneResult(reason *diag.Error, format string, f *term.Symbol) {
	if c.report.Ambiguous == nil {
		c.report.Ambiguous = map[string]*term.Symbol{}
	}
	c.report.Ambiguous[fmt.Sprintf(format, f)] = f
	c.assume(reason, format, f)
}

// assume lists an assumption, and the first reason for it.
func (c *checker) assume(reason *diag.Error, format string, args ...any) {
	if assumption := fmt.Sprintf(format, args...); !slices.Contains(c.report.Assumptions, assumption) {
		c.report.Assumptions = append(c.report.Assumptions, assumption)
		c.add(reason)
	}
}
