package tactic

import (
	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// halves returns the pattern A B of a function that cuts a collection anywhere, as in
// f(A B) = f(A) f(B), or nil, and which argument that is. Such a function is followed one element at a time.
func (p *Prover) halves(f *term.Symbol) (*term.Term, int) {
	at := p.recursionArgument(f)
	if at < 0 {
		return nil, at
	}
	for _, eq := range p.theory.Equations(f) {
		pattern := eq.Left.Args()[at]
		isPart := func(t *term.Term) bool { return t.IsVar() && !p.theory.Simplifier().IsElement(pattern.Symbol(), t) }
		if p.theory.Collection(pattern) != nil && len(pattern.Args()) == 2 && isPart(pattern.Args()[0]) && isPart(pattern.Args()[1]) {
			return pattern, at
		}
	}
	return nil, at
}

// splitsOfHalves makes the parts of a collection empty or not, after which that equation applies.
func (s *search) splitsOfHalves(n *node, whole, halves *term.Term) (moves []split) {
	g := halves.Symbol()
	items := whole.Elements(g)
	if len(items) == 1 && !n.IsElement(g, whole) {
		return []split{{step: kernel.Step{Rule: kernel.Cases, Term: whole}, rank: unlikely, key: whole.Hash(), unrolls: true}}
	}
	half := halves.Args()[1].Sort()
	for _, item := range items {
		switch fits := cut(logic.Sorted(item, half)); {
		case n.IsElement(g, item):
		case item.Sort().Leq(half) && g.Identity != nil:
			moves = append(moves, cut(logic.Equal(item, g.Identity)))
		case s.done[fits.key]:
			moves = append(moves, split{step: kernel.Step{Rule: kernel.Cases, Term: item}, rank: urgent, key: item.Hash()})
		default:
			moves = append(moves, fits)
		}
	}
	return moves
}
