// Package obligation examines the equations of a specification: whether they terminate, are confluent and keep sorts,
// whether its rules can match, and whether its constructors are known.
//
// Each obligation is proved for all values by the prover, or shown to fail on a call that a run makes, or left as a
// doubt. Evaluation is Maude's innermost one, so an equation meets only arguments in normal form. The equations of the
// predefined modules are trusted.
package obligation

import (
	"context"
	"fmt"
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/prove"
	"reprove/rewrite/match"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
	"reprove/rewrite/unify"
)

// A Report holds what Check could not prove.
type Report struct {
	Errors diag.List // violations that matter, and warnings of those that may
	Doubts []Doubt
}

// A Doubt is an obligation that is not proved. It is a hypothesis of the verdicts that need it.
type Doubt struct {
	Kind     Kind
	Operator *term.Symbol
	Text     string      // the hypothesis
	Reason   *diag.Error // a warning that says where
}

// A Kind says what is in doubt about an operator.
type Kind int

// The kinds of Doubt.
const (
	Constructor Kind = iota // that it is none
	Termination
	OneResult // of each call, by whichever equation and match
	Keys      // the same, where it looks an element up by a key that might occur twice
	Sorts     // that its results have the declared sorts
	Law       // that an equation about a built-in changes no result
)

// A Prover returns that of a block's system, once it is needed. After an error, only what is evident is proved.
type Prover func() (*prove.Prover, error)

// Check examines the rules of a block, and the equations that its system and claims can reach.
func Check(ctx context.Context, block *model.Block, prover Prover) Report {
	c := newChecker(ctx, block, prover)
	for _, check := range []func(){
		c.checkLaws, c.checkTermination, c.checkConfluence, c.checkSorts, c.checkRuns, c.checkCoverage, c.checkRules,
	} {
		// Later checks evaluate terms, which is pointless once the equations loop or disagree.
		if c.report.Errors.Err() == nil {
			check()
		}
	}
	return c.report
}

type checker struct {
	*term.Module // the block's, without its laws

	ctx    context.Context
	block  *model.Block
	prover Prover
	report Report

	laws      []*term.Statement // equations that state a fact, and define nothing
	operators []*term.Symbol    // those that can be reached, in a fixed order
	index     index
	suspects  []suspect

	engine     *reduce.Reducer
	names      unify.Names
	patterns   map[*term.Term]*match.Pattern
	extensions map[*term.Statement][]*term.Statement
	explorer   *explore.Explorer
	undecided  map[*term.Symbol]int // how many of its critical pairs
}

func newChecker(ctx context.Context, block *model.Block, prover Prover) *checker {
	m := block.Module
	c := &checker{Module: m, ctx: ctx, block: block, prover: prover,
		undecided: map[*term.Symbol]int{}, index: index{},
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
		c.Module = m.WithEquations(definitions)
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
	for _, t := range c.block.StatedTerms() {
		visit(t)
	}
	for _, f := range c.Symbols {
		isImplicit := f.Special != "" || c.IsConstructor(f) || c.mayBeConstructor(f)
		if isImplicit && slices.ContainsFunc(c.EquationsOf(f), isUsers) {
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

// doubt lists a hypothesis, and the first reason for it.
func (c *checker) doubt(kind Kind, f *term.Symbol, reason *diag.Error, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !slices.ContainsFunc(c.report.Doubts, func(d Doubt) bool { return d.Text == text }) {
		c.report.Doubts = append(c.report.Doubts, Doubt{kind, f, text, reason})
	}
}
