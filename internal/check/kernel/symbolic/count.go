package symbolic

import (
	"errors"
	"slices"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// tally spreads count or sum over the items of a collection, and settles it for an element if it can.
func (s *Simplifier) tally(t *term.Term) *term.Term {
	template, items := t.Args()[0], t.Args()[1]
	operators := s.assoc[items.Kind().Index]
	if !s.canTally(t) {
		return nil
	}
	if slices.ContainsFunc(operators, func(f *term.Symbol) bool { return f.Identity != nil && term.Equal(f.Identity, items) }) {
		return s.module.Int(0)
	}
	if f := s.Collection(items); f != nil {
		// Standing alone, a collection of another operator would not count as one element.
		unmixed := func(item *term.Term) bool {
			return all(operators, func(g *term.Symbol) bool { return g == f || s.IsElement(g, item) })
		}
		if !all(items.Args(), unmixed) {
			return nil
		}
		var shares []*term.Term
		for _, item := range items.Args() {
			shares = append(shares, term.App(t.Symbol(), template, item))
		}
		return term.App(s.module.Special(plus), shares...)
	}
	if !s.isSingle(items) || t.Any(logic.IsBound) {
		return nil
	}
	vars, fit, share := s.fitsTemplate(t)
	switch fits := s.decide(logic.Exists(vars, fit)); {
	case fits == logic.False:
		return s.module.Int(0)
	case fits == logic.True && share.IsGround():
		return share
	}
	return nil
}

// canTally reports whether no equation can change the template around a wildcard, and
// only constructors can join the elements.
func (s *Simplifier) canTally(t *term.Term) bool {
	items := t.Args()[1]
	mayChange := func(u *term.Term) bool {
		return u.Any(isWildcard) && (s.IsCall(u) || s.operators[u.Symbol().Index].normaliser != nil)
	}
	return !t.Args()[0].Any(mayChange) &&
		all(s.joins[items.Kind().Index], func(f *term.Symbol) bool {
			return s.IsValue(items) && (f.Identity == nil || slices.ContainsFunc(s.assoc[f.Range.Index], func(g *term.Symbol) bool {
				return g.Identity != nil && term.Equal(f.Identity, g.Identity)
			}))
		})
}

// fitsTemplate says that the one element in a count or sum fits its template, and what it then adds.
func (s *Simplifier) fitsTemplate(t *term.Term) (vars []*term.Term, fit *logic.Formula, share *term.Term) {
	share = s.module.Int(0)
	if t.Is(term.Count) {
		share = s.module.Int(1)
	}
	var open func(*term.Term) *term.Term
	open = func(u *term.Term) *term.Term {
		switch {
		case u.Is(term.Summand) && t.Is(term.Sum):
			vars = append(vars, logic.NewVar(logic.Bound, len(vars), "N", t.Symbol().Decls[0].Result))
			share = term.App(s.module.Special(plus), share, vars[len(vars)-1])
		case isWildcard(u):
			vars = append(vars, logic.NewVar(logic.Bound|logic.Wild, len(vars), "ANY", u.Kind().Top()))
		default:
			return u.Map(open)
		}
		return vars[len(vars)-1]
	}
	fit = logic.Equal(t.Args()[1], open(t.Args()[0]))
	return vars, fit, share
}

// unfoldTally returns the two cases of a count or sum over one element.
func (s *Simplifier) unfoldTally(t *term.Term) ([]*logic.Formula, error) {
	if !s.isSingle(t.Args()[1]) || !s.canTally(t) {
		return nil, errors.New("it is not about one element")
	}
	vars, fit, share := s.fitsTemplate(t)
	return []*logic.Formula{
		logic.Exists(vars, fit, logic.Equal(t, share)),
		logic.And(logic.Exists(vars, fit).Not(), logic.Equal(t, s.module.Int(0))),
	}, nil
}
