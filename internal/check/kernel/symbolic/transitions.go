package symbolic

import (
	"slices"

	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A Transition is a rule on whole states, or with no state before, an init.
type Transition struct {
	Init *model.Init
	Rule *term.Statement
	move
	Vars  []*term.Term
	Names term.Subst
	Cond  []*logic.Formula
}

// A move is a term before and after a step inside it.
type move struct {
	Before, After *term.Term
	Approximate   bool // not every instance is a step
}

// Transitions returns the transitions of the theory's own system.
func (th *Theory) Transitions() []Transition { return slices.Clone(th.transitions()) }

// TransitionsOf returns transitions that cover the initial states and steps of a system.
//
// A rule is placed in each context of constructors where it can apply. Contexts are first built
// from the declared sorts. If some step might then leave its sort, they are built from kinds.
func (th *Theory) TransitionsOf(system *model.System) []Transition {
	if transitions, sorted := th.place(system, true); sorted {
		return transitions
	}
	transitions, _ := th.place(system, false)
	return transitions
}

func (th *Theory) place(system *model.System, bySort bool) (transitions []Transition, sorted bool) {
	s := th.Simplifier()
	sorted = true
	var tops []*term.Sort
	for i, init := range system.Inits {
		sc := &Scope{Theory: th}
		if init.Cond.HasFormula() {
			continue // the theory is unsupported
		}
		cond, state := sc.Condition(init.Cond), sc.Term(init.Term)
		transitions = append(transitions, Transition{&system.Inits[i], nil, move{After: state, Approximate: sc.Approximate}, sc.Vars, sc.Names, cond})
		sorted = sorted && !s.sortOf(state).IsKind()
		for _, sort := range state.Kind().Sorts {
			if bySort != sort.IsKind() && !slices.ContainsFunc(tops, sort.Leq) {
				tops = append(tops, sort)
			}
		}
	}
	for _, rule := range system.Rules {
		p := &placer{Scope: &Scope{Theory: th}, bySort: bySort, sorted: true}
		if p.left = p.Pattern(rule.Left); system.Reach != nil && !p.Approximate {
			// A premise is evaluated before its sort is looked at.
			p.left, p.Approximate = th.Evaluated(p.left), !term.Equal(th.Evaluated(p.left), p.left)
		}
		cond := p.Condition(rule.Cond)
		p.right = p.Term(rule.Right)
		moves := []move{{Before: p.left, After: p.right}}
		if system.Reach == nil {
			moves = nil
			for _, top := range tops {
				moves = append(moves, p.inside(top, nil, nil)...)
			}
		}
		for _, m := range moves {
			m.Approximate = m.Approximate || p.Approximate || p.left.IsVar() && system.Reach == nil
			transitions = append(transitions, Transition{nil, rule, m, p.Vars, p.Names, cond})
		}
		sorted = sorted && p.sorted
	}
	return transitions, sorted
}

// A placer finds the contexts of one rule.
type placer struct {
	*Scope
	left, right *term.Term
	bySort      bool
	sorted      bool // every move so far keeps the sort of its place
}

type place struct {
	sort  *term.Sort
	outer *term.Symbol
}

// inside returns the moves within a term of some sort, which has not outer on top.
// Where contexts nest without end, it goes once around and then lets the subterm change freely.
func (p *placer) inside(sort *term.Sort, outer *term.Symbol, path []place) []move {
	if !p.bySort {
		sort = sort.Kind.Top()
	}
	if !p.occursIn(sort, map[*term.Sort]bool{}) {
		return nil
	}
	if slices.Contains(path, place{sort, outer}) {
		after := p.some(sort)
		if !p.MayHoldStuck(sort) {
			after = p.bind(logic.Bound, "", sort)
		}
		return []move{{Before: p.some(sort), After: after, Approximate: true}}
	}
	path = append(slices.Clip(path), place{sort, outer})
	var moves []move
	if p.fitsAt(sort) {
		moves = append(moves, p.here(sort))
	}
	p.sorted = p.sorted && !p.isRefined(sort)
	for _, f := range p.module.Constructors(sort) {
		switch {
		case f == outer:
		case f.Assoc && f.Frozen == nil && f.LeftID && f.RightID && (!p.bySort || sort.Leq(p.PartSort(f))):
			return p.among(f, sort, path) // a lone element is a collection too
		case f.Assoc:
			moves = append(moves, p.among(f, sort, path)...)
		default:
			moves = append(moves, p.under(f, sort, path)...)
		}
	}
	return moves
}

func (p *placer) here(sort *term.Sort) move {
	tamed := term.Subst{}
	for _, v := range p.left.AppendVars(nil) {
		if !p.MayHoldStuck(v.Sort()) {
			tamed = tamed.Bind(v, logic.Tamed(v))
		}
	}
	p.sorted = p.sorted && p.Simplifier().sortOf(tamed.Apply(p.right)).Leq(sort)
	return move{Before: p.left, After: p.right}
}

// under returns the moves within the arguments of a constructor that is not assoc.
func (p *placer) under(f *term.Symbol, sort *term.Sort, path []place) (moves []move) {
	decls := widestDecls(f, sort)
	if !p.bySort {
		decls = decls[:1]
	}
	for _, d := range decls {
		for i, argSort := range d.Args {
			if f.IsFrozen(i) && !f.IsIter() { // a rule on f itself applies inside a tower, frozen or not
				continue
			}
			for _, m := range p.inside(argSort, nil, path) {
				args := make([]*term.Term, len(d.Args))
				for j := range args {
					args[j] = p.some(d.Args[j])
				}
				m.Approximate = m.Approximate || f.IsFrozen(i)
				moves = append(moves, p.wrap(f, args[:i], m, args[i+1:]))
			}
		}
	}
	return moves
}

// among returns the moves of one element or segment of a list or multiset.
func (p *placer) among(f *term.Symbol, sort *term.Sort, path []place) (moves []move) {
	part := p.PartSort(f)
	p.sorted = p.sorted && part.Leq(sort) && !part.IsKind()
	var inner []move
	if f.Frozen == nil || slices.Contains(f.Frozen, false) {
		inner = p.inside(part, f, path)
	} else if p.left.Symbol() == f || p.collapses(p.left) {
		inner = []move{p.here(part)}
	}
	before, after := []*term.Term{p.some(part)}, []*term.Term{p.some(part)}
	for _, m := range inner {
		m.Approximate = m.Approximate || f.Frozen != nil
		if !f.Comm {
			moves = append(moves, p.wrap(f, before, m, after))
		}
		if f.Comm || !f.LeftID {
			moves = append(moves, p.wrap(f, nil, m, after))
		}
		if !f.Comm && !f.RightID {
			moves = append(moves, p.wrap(f, before, m, nil))
		}
	}
	return moves
}

func (p *placer) wrap(f *term.Symbol, before []*term.Term, m move, after []*term.Term) move {
	around := func(t *term.Term) *term.Term { return term.App(f, slices.Concat(before, []*term.Term{t}, after)...) }
	// The identity is no argument of f, nor is a second copy under idem, so no rule applies to it there.
	m.Approximate = m.Approximate || f.Idem || f.Identity != nil && m.Before.Kind() == f.Range && p.Simplifier().equal(m.Before, f.Identity) != logic.False
	m.Before, m.After = around(m.Before), p.NormalForm(around(m.After))
	return m
}

// some returns a new variable for a part of the state.
func (p *placer) some(sort *term.Sort) *term.Term {
	if !p.bySort {
		sort = sort.Kind.Top()
	}
	return p.bind(logic.Bound|logic.Wild, "", sort)
}

// fitsAt reports whether the rule might match a term of that sort.
func (p *placer) fitsAt(sort *term.Sort) bool {
	return p.left.Kind() == sort.Kind &&
		(p.Approximate || p.collapses(p.left) || p.isRefined(sort) || widestDecls(p.left.Symbol(), sort) != nil)
}

// occursIn reports whether the rule might match a term of that sort or one of its subterms.
func (p *placer) occursIn(sort *term.Sort, seen map[*term.Sort]bool) bool {
	if !p.bySort || p.isRefined(sort) {
		sort = sort.Kind.Top()
	}
	if seen[sort] || p.fitsAt(sort) {
		return !seen[sort]
	}
	seen[sort] = true
	for _, f := range p.module.Constructors(sort) {
		if f.Arity() == 0 {
			continue
		}
		for _, d := range widestDecls(f, sort) {
			if slices.ContainsFunc(d.Args, func(arg *term.Sort) bool { return p.occursIn(arg, seen) }) {
				return true
			}
		}
	}
	return false
}
