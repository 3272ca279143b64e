// Package flat states a block's module, systems and claims in the checker's logic.
//
// It is part of the reading of the source, and so is trusted: the checker proves what this package says was claimed.
package flat

import (
	"fmt"
	"slices"

	"reprove/checker"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A Theory is one instance of a block, as the checker sees it. Goroutines may share it.
type Theory struct {
	*checker.Theory
	Flat   *checker.Flat
	System *model.System

	// Keeping is the last system of the theory, unless it is nil. No claim speaks of it: it is there for proofs to use.
	Keeping *model.Keeping

	// Claims gives the place in Flat.Claims of each claim that the logic can state.
	Claims map[*model.Claim]int

	sorts     map[*term.Sort]checker.SortID
	ops       []checker.OpID // by Symbol.Index
	sortOf    []*term.Sort   // by SortID
	symbolOf  []*term.Symbol // by OpID
	opaque    checker.OpID   // stands for a value of which nothing is known but what it depends on
	targets   map[*model.Claim]int
	histories map[*term.Sort]int
	fairness  []model.Fairness
	isFree    bool                    // see NewFree
	facts     map[*term.Statement]int // the place of each in Flat.Axioms
}

// New reads a system and the claims about it. The error says why no proof can speak of them.
func New(system *model.System, claims []*model.Claim) (*Theory, error) {
	return read(system, claims, false)
}

func read(system *model.System, claims []*model.Claim, isFree bool) (th *Theory, err error) {
	defer catch(&err)
	th = &Theory{
		Flat: &checker.Flat{Loose: system.Module.Loose}, System: system, Claims: map[*model.Claim]int{},
		targets: map[*model.Claim]int{}, histories: map[*term.Sort]int{}, isFree: isFree,
	}
	th.declareSorts()
	th.declareOps(claims)
	th.refuseMixedLiterals()
	th.addStatements()
	th.addFacts()
	th.addSystem(system)
	for _, claim := range claims {
		th.addSystemsOf(claim)
	}
	if th.Keeping = system.Keeping(); th.Keeping != nil {
		th.addSystem(th.Keeping.System)
	}
	for _, claim := range claims {
		if formula, err := th.Formula(claim); err == nil {
			th.Claims[claim] = len(th.Flat.Claims)
			th.Flat.Claims = append(th.Flat.Claims, checker.Claim{Name: claim.Name, Formula: formula})
		}
	}
	if th.Theory, err = checker.NewTheory(th.Flat); err != nil {
		return nil, fmt.Errorf("%w, which proofs do not support", err)
	}
	return th, nil
}

// An unsupported is what a panic in this package carries.
type unsupported struct{ error }

func refuse(format string, args ...any) {
	panic(unsupported{fmt.Errorf(format+", which proofs do not support", args...)})
}

func catch(err *error) {
	switch failure := recover().(type) {
	case nil:
	case unsupported:
		*err = failure.error
	default:
		panic(failure)
	}
}

// SortID returns the number of a sort.
func (th *Theory) SortID(s *term.Sort) checker.SortID { return th.sorts[s] }

// ValuesOf returns the type of the values of a sort.
func (th *Theory) ValuesOf(s *term.Sort) checker.Type {
	return th.Canonical(checker.Type{Sort: th.sorts[s], Value: true})
}

// Sort returns the sort with a number, or nil for one of the checker's own.
func (th *Theory) Sort(id checker.SortID) *term.Sort {
	if int(id) >= len(th.sortOf) {
		return nil
	}
	return th.sortOf[id]
}

// OpOf returns the operator of a symbol, or nil where the logic says that in another way.
func (th *Theory) OpOf(f *term.Symbol) *checker.Op { return th.Op(th.ops[f.Index]) }

// Symbol returns the symbol of an operator, or nil for one of the checker's own.
func (th *Theory) Symbol(f *checker.Op) *term.Symbol {
	if int(f.ID) >= len(th.symbolOf) {
		return nil
	}
	return th.symbolOf[f.ID]
}

func (th *Theory) addStatements() {
	m := th.System.Module
	for _, eq := range m.Equations {
		f := eq.Left.Symbol()
		switch {
		case eq.Axiom:
			th.addAxiom(eq, term.Fragment{Form: term.Equals, Left: eq.Left, Right: eq.Right})
		case eq.Nonexec || eq.Constrains && !th.isFree:
		case f != nil && f.Special != "" && slices.ContainsFunc(eq.Cond, th.neverHolds):
			// The idiom `ceq true = false if a = b` says that two constants differ, which they do already.
		case f == nil || th.ops[f.Index] == 0 || eq.Left.IsLiteral():
			refuse("the equation at %v changes a predefined value or test", eq.Pos)
		case eq.Predefined && (f.Special != "" || isConnective(f)) || f.IsLazy():
			// The laws of a built-in say what its equations do, and no claim reaches any other lazy operator.
		case th.overrides(eq):
			refuse("the equation at %v may change what %s computes", eq.Pos, f)
		default:
			th.Flat.Equations = append(th.Flat.Equations, th.statement(eq))
		}
	}
	for _, mb := range m.Memberships {
		// The memberships of Reach are the system. As ways into a sort, Maude cannot run them.
		defining := th.System.Reach != nil && mb.Sort.Leq(th.System.Reach)
		switch {
		case mb.Axiom:
			th.addAxiom(mb, term.Fragment{Form: term.HasSort, Left: mb.Left, Sort: mb.Sort})
		case defining:
			left := th.newScope().pattern(mb.Left)
			stated := checker.Statement{Left: left, Sort: th.sorts[mb.Sort], Inexact: true}
			th.Flat.Memberships = append(th.Flat.Memberships, stated)
		case !mb.Nonexec:
			th.Flat.Memberships = append(th.Flat.Memberships, th.statement(mb))
		}
	}
}

// neverHolds reports whether a condition equates two different constants that no equation rewrites.
func (th *Theory) neverHolds(c term.Fragment) bool {
	isFixed := func(t *term.Term) bool {
		f := t.Symbol()
		rewrites := func(eq *term.Statement) bool { return eq.Left.Symbol() == f || eq.Left.IsVar() }
		return f != nil && len(t.Args()) == 0 && !t.IsLiteral() && !f.Parameter && f.Special == "" &&
			!slices.ContainsFunc(th.System.Module.Equations, rewrites)
	}
	return c.Form == term.Equals && isFixed(c.Left) && isFixed(c.Right) && c.Left.Symbol() != c.Right.Symbol()
}

func (th *Theory) addAxiom(s *term.Statement, conclusion term.Fragment) {
	claim := &model.Claim{Kind: model.Equation, Given: s.Cond, Then: term.Condition{conclusion}}
	if formula, err := th.Formula(claim); err == nil {
		name := fmt.Sprintf("axiom %d of %s", len(th.Flat.Axioms)+1, s.Origin)
		th.Flat.Axioms = append(th.Flat.Axioms, checker.Claim{Name: name, Formula: formula})
	}
}

func (th *Theory) statement(s *term.Statement) checker.Statement {
	return th.newScope().statement(s)
}

func (sc *scope) statement(s *term.Statement) checker.Statement {
	stated := checker.Statement{Label: s.Label, Owise: s.Owise, Sort: sc.sorts[s.Sort]}
	if s.Left != nil {
		stated.Left = sc.pattern(s.Left)
	}
	for _, fragment := range s.Cond {
		if fragment.Form == term.Rewrites {
			sc.term(fragment.Left)
			sc.pattern(fragment.Right)
			stated.Inexact = true
			continue
		}
		stated.Cond = append(stated.Cond, sc.fragment(fragment))
	}
	if s.Right != nil {
		stated.Right = sc.term(s.Right)
	}
	return stated
}

func (th *Theory) addSystem(system *model.System) int {
	stated := checker.System{Whole: system.Reach != nil}
	for _, init := range system.Inits {
		stated.Inits = append(stated.Inits, th.statement(&term.Statement{Cond: init.Cond, Right: init.Term}))
	}
	for _, rule := range system.Rules {
		if system.Reach != nil {
			stated.Rules = append(stated.Rules, th.premised(rule))
		} else {
			stated.Rules = append(stated.Rules, th.statement(rule))
		}
	}
	th.Flat.Systems = append(th.Flat.Systems, stated)
	return len(th.Flat.Systems) - 1
}

// premised states a step of Reach. Its premise is no pattern: it is evaluated, and its variables are values.
func (th *Theory) premised(rule *term.Statement) checker.Statement {
	m := th.System.Module
	evaluates := rule.Left.Any(func(t *term.Term) bool {
		return !t.IsVar() && !t.IsLiteral() && (!m.IsConstructor(t.Symbol()) || m.EquationsOf(t.Symbol()) != nil)
	})
	sc := th.newScope()
	if !evaluates {
		return sc.statement(rule)
	}
	premise := sc.term(rule.Left)
	stated := sc.statement(&term.Statement{Label: rule.Label, Cond: rule.Cond, Right: rule.Right})
	stated.Left = premise
	return stated
}

// addSystemsOf adds what a claim speaks of beside the block's own system.
func (th *Theory) addSystemsOf(claim *model.Claim) {
	if claim.Target != nil {
		th.targets[claim] = th.addSystem(claim.Target)
	}
	for _, fair := range claim.Fairness {
		if !slices.ContainsFunc(th.fairness, fair.Equal) {
			th.addFairness(fair)
		}
	}
	if claim.Kind != model.Equation {
		return
	}
	for _, v := range claim.Vars() {
		if _, known := th.histories[v.Sort()]; !known && IsHistory(th.System.Module, v.Sort()) {
			th.histories[v.Sort()] = len(th.Flat.Systems)
			th.Flat.Systems = append(th.Flat.Systems, checker.System{Histories: th.sorts[v.Sort()]})
		}
	}
}

// Histories returns the number of the system whose states are the values of a sort, if there is one.
func (th *Theory) Histories(s *term.Sort) (int, bool) {
	system, ok := th.histories[s]
	return system, ok
}

// IsHistory reports whether the values of a sort are the runs of an observational specification: each constructor
// takes at most one, and several do.
func IsHistory(m *term.Module, s *term.Sort) bool {
	if s.IsKind() || s.Parameter || slices.ContainsFunc(s.Kind.Sorts[1:], func(other *term.Sort) bool { return other != s }) {
		return false
	}
	steps, starts := 0, 0
	for _, f := range m.Constructors(s) {
		states := 0
		for _, kind := range f.Domain {
			if kind == s.Kind {
				states++
			}
		}
		if states > 1 || !f.IsFree() || f.Special != "" {
			return false
		}
		steps, starts = steps+states, starts+1-states
	}
	return starts > 0 && steps > 1
}

func (th *Theory) addFairness(fair model.Fairness) {
	stated := checker.Fairness{Strong: fair.Strong}
	for i, rule := range th.System.Rules {
		if rule.Label != fair.Label {
			continue
		}
		sc := th.newScope()
		sc.statement(rule)
		var vars []*checker.Expr
		for _, name := range fair.For {
			at := slices.IndexFunc(sc.vars, func(v variable) bool { return v.source != nil && v.source.Name() == name })
			vars = append(vars, sc.vars[at].expr)
		}
		stated.Rules, stated.For = append(stated.Rules, i), append(stated.For, vars)
	}
	th.fairness, th.Flat.Fairness = append(th.fairness, fair), append(th.Flat.Fairness, stated)
}

// Fairness returns the number of a fairness of one of the claims.
func (th *Theory) Fairness(fair model.Fairness) int { return slices.IndexFunc(th.fairness, fair.Equal) }
