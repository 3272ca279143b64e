package tactic

import (
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// foldLaws uses the laws that let a call go on where its equations cannot.
func (s *search) foldLaws(n *node, call *term.Term, use lawUser) {
	if !s.recurses(call) || isTally(call) {
		return
	}
	f, args := call.Symbol(), slices.Clone(call.Args())
	at := s.recursionArgument(f)
	if at < 0 || len(args) != f.Arity() {
		return
	}
	if s.skipped(f) != nil {
		// The law leaves a fact about the call on two parts of the multiset, which must not be parted again.
		parted := len(args[at].Args()) > 1 && s.done[uint64(f.Index)] && slices.ContainsFunc(n.facts, func(fact *logic.Formula) bool {
			return fact.Is(logic.FormEqual) && term.Equal(fact.Left, call) && !n.IsCall(fact.Right)
		})
		if !parted {
			s.mark(uint64(f.Index))
			use(lawKey{kind: skips, function: f}, func() []guess { return s.guessSkips(f, at) }, args...)
		}
		return
	}
	if g := n.Collection(args[at]); g != nil {
		items := args[at].Args()
		parts := []*term.Term{items[0], term.App(g, items[1:]...)}
		if s.hasOwise(f) {
			parts = append(parts, args[at])
		}
		use(lawKey{kind: distributes, function: f, shape: uint64(g.Index)}, func() []guess { return s.guessDistribution(f, g, at) },
			append(slices.Delete(args, at, at+1), parts...)...)
	}
}

// guessDistribution guesses that f(A B) is f(A) and f(B), joined by one of the usual operators.
func (s *search) guessDistribution(f, g *term.Symbol, at int) (guesses []guess) {
	names := &namer{}
	args := widestArguments(names, f)
	whole, a, b := args[at], names.variable(args[at].Sort()), names.variable(args[at].Sort())
	on := func(t *term.Term) *term.Term {
		changed := slices.Clone(args)
		changed[at] = t
		return term.App(f, changed...)
	}
	for _, join := range s.module.Symbols {
		usual := slices.Contains([]term.Special{term.And, term.Or, "number _+_", "number max"}, join.Special)
		if !join.Assoc || join.Range != f.Range || !usual && !s.module.IsConstructor(join) {
			continue
		}
		orders := []*term.Term{term.App(join, on(a), on(b)), term.App(join, on(b), on(a))}
		for _, joined := range slices.CompactFunc(orders, term.Equal) {
			if joined.Sort().IsKind() {
				continue
			}
			vars, both := append(slices.Delete(slices.Clone(args), at, at+1), a, b), s.theory.Evaluated(term.App(g, a, b))
			if joined = s.theory.Evaluated(joined); s.hasOwise(f) {
				// The equations pick their elements from anywhere, so the induction must follow them.
				violation := logic.Exists(append(vars, whole), logic.Equal(whole, both), logic.Equal(on(whole), joined).Not())
				guesses = append(guesses, guess{violation, whole, kernel.Step{Rule: kernel.Unfold, Term: on(whole)}})
			} else {
				guesses = append(guesses, guess{logic.Exists(vars, logic.Equal(on(both), joined).Not()), a, kernel.Step{Rule: kernel.Cases, Term: a}})
			}
		}
	}
	return guesses
}

// skipped returns the equation of a function that drops all elements of some form from a multiset
// with repeats, and otherwise stops: f(x REST) = f(REST), and an owise equation. Insertion in a map is one.
func (p *Prover) skipped(f *term.Symbol) *symbolic.Equation {
	equations, at := p.theory.Equations(f), p.recursionArgument(f)
	if at < 0 || len(equations) != 2 || equations[0].Owise == equations[1].Owise {
		return nil
	}
	eq := equations[slices.IndexFunc(equations, func(eq *symbolic.Equation) bool { return !eq.Owise })]
	pattern := eq.Left.Args()[at]
	g := p.theory.Collection(pattern)
	if g == nil || !g.Comm || g.Identity == nil || p.theory.Equations(g) != nil || len(pattern.Args()) != 2 || eq.Right.Symbol() != f || !eq.Right.Args()[at].IsVar() {
		return nil
	}
	return eq
}

// guessSkips guesses that the multiset is what f drops and what it keeps, and that only the latter matters.
func (s *search) guessSkips(f *term.Symbol, at int) []guess {
	names, eq := &namer{}, s.skipped(f)
	args := widestArguments(names, f)
	g := eq.Left.Args()[at].Symbol()
	sorts := slices.IndexFunc(g.Range.Sorts, func(sort *term.Sort) bool {
		return sort.Leq(args[at].Sort()) && s.theory.Simplifier().IsElement(g, logic.NewVar(logic.Bound, 0, "", sort))
	})
	if sorts < 0 {
		return nil
	}
	dropped, kept, element := names.variable(args[at].Sort()), names.variable(args[at].Sort()), names.variable(g.Range.Sorts[sorts])
	with := func(t *term.Term) []*term.Term {
		changed := slices.Clone(args)
		changed[at] = t
		return changed
	}
	applies := func(t *term.Term) *logic.Formula {
		point := s.pointOf(names, eq, with(t), at)
		return logic.Exists(point.vars, point.where)
	}
	whole, others := s.holding(names, g, element)
	law := logic.Exists([]*term.Term{dropped, kept},
		logic.Equal(args[at], term.App(g, dropped, kept)),
		applies(kept).Not(),
		logic.Exists(append(others, element), logic.Equal(dropped, whole), applies(element).Not()).Not(),
		logic.Equal(term.App(f, args...), s.pointOf(names, s.theory.Equations(f)[1-slices.Index(s.theory.Equations(f), eq)], with(kept), at).result))
	violation := &logic.Formula{Vars: args, Body: []*logic.Formula{law.Not()}}
	return []guess{{violation, args[at], kernel.Step{Rule: kernel.Unfold, Term: term.App(f, args...)}}}
}

// recursionArgument returns the first argument that a recursive equation of f takes apart, or -1.
func (p *Prover) recursionArgument(f *term.Symbol) int {
	for _, eq := range p.theory.Equations(f) {
		if len(eq.Left.Args()) != f.Arity() {
			return -1
		}
	}
	for _, eq := range p.theory.Equations(f) {
		at := -1
		eq.Right.Any(func(t *term.Term) bool {
			if t.Symbol() == f && len(t.Args()) == f.Arity() {
				for i, pattern := range eq.Left.Args() {
					if at < 0 && !pattern.IsVar() && !term.Equal(pattern, t.Args()[i]) {
						at = i
					}
				}
			}
			return at >= 0
		})
		if at >= 0 {
			return at
		}
	}
	return -1
}

func isTally(t *term.Term) bool { return t.Is(term.Count) || t.Is(term.Sum) }

// replaceCalls puts a value in place of each call of f. For nil it puts some ground term.
func replaceCalls(t *term.Term, f *term.Symbol, value *term.Term) *term.Term {
	if t.Symbol() != f {
		return t.Map(func(arg *term.Term) *term.Term { return replaceCalls(arg, f, value) })
	}
	if value == nil {
		return term.Var("", t.Sort())
	}
	return value
}
