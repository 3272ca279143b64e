// Package population reads a stabilizes claim about a Maude module as a problem on a Petri net.
//
// A state is a multiset, and each kind of agent that can occur in it becomes a place. Each way to
// apply a rule to such agents becomes a transition, and conditions become formulas on the numbers
// of agents. The reading is exact, or it fails with an Outside error that says what is in the way.
package population

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"reprove/internal/check/ground"
	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/match"
	"reprove/rewrite/term"
	"reprove/smt"
)

// A Model is a problem, with the terms that its places and transitions stand for.
type Model struct {
	model.Protocol
	Rules []*term.Statement // by transition
	Uses  []*model.Claim    // the invariants that make up Problem.Invariant

	// Overflows is set where the rules make more kinds of agent than were allowed. The net then
	// has one more place, for all further kinds, and the goal demands that it stays empty.
	Overflows bool
}

// Outside says why a claim is not in the class that can be read as a net.
type Outside struct {
	Reason   string
	TooLarge bool // a net with fewer kinds of agent, which overflows, may still be read
}

func (e *Outside) Error() string { return e.Reason }

// MaxKinds is the most kinds of agent that a net is given.
const MaxKinds = 512

// Extract reads a stabilizes claim, with up to that many kinds of agent.
// Past those the net overflows, and past MaxKinds it is refused.
// The invariants must hold in all reachable states of the system. They serve if each start is initial.
func Extract(
	ctx context.Context, solver *smt.Solver, system *model.System, claim *model.Claim,
	kinds int, invariants []*model.Claim,
) (m *Model, err error) {
	defer catch(&err)
	if claim.Protocol != nil {
		return &Model{Protocol: *claim.Protocol, Rules: system.Rules}, nil
	}
	checkSupport(system, claim)
	s := newSpace(ctx, solver, system, claim)
	s.findJoin()
	initialAgents, refusal := s.initialAgents()
	if refusal != nil {
		return nil, refusal
	}
	return s.read(initialAgents, kinds, invariants), nil
}

// Narrow is Extract for only those starts that hold the simplest kinds of agent.
// Its model can refute the claim, and never prove it.
func Narrow(
	ctx context.Context, solver *smt.Solver, system *model.System, claim *model.Claim, kinds int,
) (m *Model, err error) {
	defer catch(&err)
	checkSupport(system, claim)
	s := newSpace(ctx, solver, system, claim)
	s.findJoin()
	initialAgents, refusal := s.initialAgents()
	if refusal == nil {
		refuse("the starts hold few kinds of agent already")
	}
	return s.read(s.simplest(initialAgents, kinds/2), kinds, nil), nil
}

// read returns the net that the initial agents lead to, with the claim as its goal.
func (s *space) read(initialAgents []*term.Term, kinds int, invariants []*model.Claim) *Model {
	claim := s.claim
	for _, v := range claim.Then.AppendVars(nil) {
		if !term.Equal(v, claim.Pattern) && term.Index(claim.Given.AppendVars(nil), v) >= 0 {
			refuse("%s is on both sides of ~>, and the condition after it can speak only of the current state", show(v))
		}
	}
	if kinds >= MaxKinds {
		s.net(initialAgents, MaxKinds, 2) // if the kinds are endless, meetings of the newest mostly show it at once
	}
	m := s.net(initialAgents, min(kinds, MaxKinds), math.MaxInt)

	first, now := s.evaluator(initialAgents), s.evaluator(m.Agents)
	pre := []presburger.Formula{first.holds(claim.Pattern, claim.Given)}
	if !s.mayBeEmpty(claim.Pattern.Sort()) {
		pre = append(pre, presburger.Positive(first.whole.size()))
	}
	for p := len(initialAgents); p < len(m.Places); p++ {
		pre = append(pre, presburger.AtMost(presburger.Var(p), presburger.Int(0)))
	}
	goal := petri.Goal{Pre: presburger.And(pre...), Post: now.holds(claim.Pattern, claim.Then)}
	if len(invariants) > 0 && first.allInitial(goal.Pre, len(m.Places)) {
		m.Invariant, m.Uses = now.invariant(invariants)
	}
	if m.Overflows {
		// Nothing takes from that place. So if it is empty in the end, the run was one of the system.
		overflown := presburger.Positive(presburger.Var(len(m.Agents)))
		goal.Post = presburger.And(goal.Post, presburger.Not(overflown))
		m.Invariant = presburger.Or(overflown, m.Invariant)
	}
	m.Goals = []petri.Goal{goal}
	return m
}

// An abort carries an error out of the deep recursion of a reading, to the nearest catch.
type abort struct{ err error }

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case abort:
		*err = r.err
	default:
		panic(r)
	}
}

func must(err error) {
	if err != nil {
		panic(abort{err})
	}
}

func refuse(format string, args ...any) { must(&Outside{Reason: fmt.Sprintf(format, args...)}) }

func try(f func()) (err error) {
	defer catch(&err)
	f()
	return nil
}

// attempt runs f, and returns what it refused. Any other error goes on up.
func attempt(f func()) *Outside {
	err := try(f)
	refusal, refused := errors.AsType[*Outside](err)
	if !refused {
		must(err)
	}
	return refusal
}

// A space is the multisets that one claim speaks of.
type space struct {
	ctx    context.Context
	solver *smt.Solver
	system *model.System
	claim  *model.Claim
	module *term.Module
	world  *ground.World
	join   *term.Symbol
	names  int // of the variables made so far

	// named are agents that the claim counts one by one. The first few, which are listed, have had
	// places of their own, so no agent with variables stands for them.
	named  termSet
	listed int
}

func newSpace(ctx context.Context, solver *smt.Solver, system *model.System, claim *model.Claim) *space {
	return &space{ctx: ctx, solver: solver, system: system, claim: claim,
		module: system.Module, world: ground.New(system)}
}

// findJoin finds the constructor of multisets, and checks that nothing but rules acts on them.
func (s *space) findJoin() {
	m, system, claim := s.module, s.system, s.claim
	if claim.Kind != model.Stabilizes || !claim.Pattern.IsVar() {
		refuse("%s is not a stabilizes claim", claim.Name)
	}
	joins := slices.DeleteFunc(m.Constructors(claim.Pattern.Sort()), func(f *term.Symbol) bool { return !f.Assoc })
	switch {
	case system.Reach != nil:
		refuse("the system is defined by the sort %s, and not by rules", system.Reach)
	case len(m.Memberships) > 0:
		refuse("the membership%s can make a sort depend on the whole state", at(m.Memberships[0].Pos))
	case hasParameter(m):
		refuse("the module has a parameter, so its kinds of agent are not fixed")
	case len(joins) != 1 || !joins[0].Comm:
		refuse("a state of sort %s is not a multiset, built by one assoc comm constructor", claim.Pattern.Sort())
	}
	s.join = joins[0]
	if s.join.Idem || s.join.Frozen != nil || s.join.Strat != nil {
		refuse("the multiset constructor %s is idem or frozen, or has a strategy", s.join)
	}
	equations := s.equations(s.join)
	if s.join.Identity != nil {
		equations = append(equations, s.equations(s.join.Identity.Symbol())...)
	}
	if len(equations) > 0 {
		refuse("the equation%s rewrites the multiset itself, so agents do not act by rules alone", at(equations[0].Pos))
	}
}

func hasParameter(m *term.Module) bool {
	return slices.ContainsFunc(m.Symbols, func(f *term.Symbol) bool { return f.Parameter }) ||
		slices.ContainsFunc(m.Kinds, func(k *term.Kind) bool {
			return slices.ContainsFunc(k.Sorts, func(s *term.Sort) bool { return s.Parameter })
		})
}

// equations returns those that can apply to a term with f on top.
func (s *space) equations(f *term.Symbol) []*term.Statement {
	var found []*term.Statement
	for _, eq := range s.module.Equations {
		if !eq.Nonexec && eq.Left.Kind() == f.Range && match.MayHead(eq.Left, f, nil) {
			found = append(found, eq)
		}
	}
	return found
}

func (s *space) reduce(t *term.Term) *term.Term {
	normal, err := s.world.Reducer.Reduce(s.ctx, t)
	must(err)
	return normal
}

// fresh returns a variable that no user can write.
func (s *space) fresh(sort *term.Sort) *term.Term {
	s.names++
	return term.Var(fmt.Sprint(freshMark, s.names), sort)
}

// These start the names of the variables that stand for values, and for the holes of a template.
const (
	freshMark = " "
	holeMark  = "_ "
)

func isFresh(t *term.Term) bool { return t.IsVar() && strings.HasPrefix(t.Name(), freshMark) }

func (s *space) mayBeEmpty(sort *term.Sort) bool {
	return s.join.Identity != nil && s.join.Identity.Sort().Leq(sort)
}

// isRest reports whether t is a variable that can stand for several agents.
func (s *space) isRest(t *term.Term) bool {
	isJoined := func(d term.Decl) bool { return d.Result.Leq(t.Sort()) }
	return t.IsVar() && t.Kind() == s.join.Range && (t.Sort().IsKind() || slices.ContainsFunc(s.join.Decls, isJoined))
}

// holdsAll reports whether every non-empty multiset of the agents has that sort.
func (s *space) holdsAll(sort *term.Sort, agents []*term.Term) bool {
	return s.join.ResultSort(sort, sort).Leq(sort) &&
		!slices.ContainsFunc(agents, func(a *term.Term) bool { return !a.Sort().Leq(sort) })
}

// elements splits a pattern into parts that match one agent each, and variables for the rest.
func (s *space) elements(pattern *term.Term) (singles, rests []*term.Term) {
	for _, e := range pattern.Elements(s.join) {
		switch {
		case s.isRest(e):
			rests = append(rests, e)
		case e.IsVar() && s.mayBeEmpty(e.Sort()),
			!e.IsVar() && !e.IsGround() && (e.Symbol().Identity != nil || e.Symbol().Idem):
			refuse("%s need not stand for just one agent", show(e))
		default:
			singles = append(singles, e)
		}
	}
	return singles, rests
}

// show prints a term for a message. A variable that this package made stands for any value of its sort.
func show(t *term.Term) string { return term.Printer{Bare: true, Limit: 200}.Term(anonymous(t)) }

func anonymous(t *term.Term) *term.Term {
	switch _, base := t.Power(); {
	case isFresh(base):
		return term.Var("<"+base.Sort().Name+">", base.Sort())
	case t.IsVar() && strings.HasPrefix(t.Name(), holeMark):
		return term.Var("_", t.Sort())
	case t.IsVar() || t.IsGround():
		return t
	}
	return t.MapOperands(anonymous)
}

func at(pos diag.Pos) string { return fmt.Sprintf(" at %s:%d", filepath.Base(pos.File), pos.Line) }

// Describe names a rule for a message.
func Describe(rule *term.Statement) string {
	if rule.Label == "" {
		return "the rule" + at(rule.Pos)
	}
	return "the rule " + rule.Label + at(rule.Pos)
}
