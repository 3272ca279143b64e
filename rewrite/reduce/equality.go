package reduce

import (
	"math/big"
	"slices"

	"reprove/rewrite/term"
)

// initialEquality computes _.=._, which takes an equation with variables apart as far as the
// operators that no equation changes allow.
type initialEquality struct {
	*Reducer
	equals *term.Symbol
}

// isRigid reports whether t keeps its top operator, whatever its variables stand for.
func (e initialEquality) isRigid(t *term.Term) bool {
	f := t.Symbol()
	return f != nil && f.Identity == nil && !f.Idem && len(e.operator(f).equations) == 0 && f.Special == ""
}

// isFixed is isRigid, but a term with no variables has no instance that could change.
func (e initialEquality) isFixed(t *term.Term) bool { return t.IsGround() || e.isRigid(t) }

// differ reports whether two unequal terms are plainly so in every instance.
func (e initialEquality) differ(s, t *term.Term) bool {
	return s.IsGround() && t.IsGround() || e.isFixed(s) && e.isFixed(t) && s.Symbol() != t.Symbol()
}

// decide returns a truth value, simpler equations, or nil.
func (e initialEquality) decide(s, t *term.Term) *term.Term {
	holdsOther := func(s, t *term.Term) bool { return e.isRigid(s) && term.Index(s.Operands(), t) >= 0 }
	f := s.Symbol()
	switch {
	case term.Equal(s, t):
		return e.module.Bool(true)
	case e.differ(s, t) || holdsOther(s, t) || holdsOther(t, s):
		return e.module.Bool(false)
	case !e.isRigid(s) || f != t.Symbol():
		return nil
	case f.IsIter():
		m, _ := s.Power()
		n, _ := t.Power()
		least := slices.MinFunc([]*big.Int{m, n}, (*big.Int).Cmp)
		return e.equation(s.Strip(least), t.Strip(least))
	case f.Assoc && f.Comm:
		return e.multisets(f, s.Args(), t.Args())
	case f.Assoc:
		return e.lists(f, s.Args(), t.Args())
	case f.Comm:
		return e.pairs(s.Args(), t.Args())
	}
	return e.pairwise(s.Args(), t.Args())
}

func (e initialEquality) equation(s, t *term.Term) *term.Term {
	return term.App(e.module.Symbol(e.equals.Name, []*term.Kind{s.Kind(), s.Kind()}, e.equals.Range), s, t)
}

func (e initialEquality) pairwise(ss, ts []*term.Term) *term.Term {
	equations := make([]*term.Term, len(ss))
	for i := range ss {
		equations[i] = e.equation(ss[i], ts[i])
	}
	return term.App(e.module.Special(term.And), equations...)
}

func (e initialEquality) pairs(ss, ts []*term.Term) *term.Term {
	if ss, ts := cancel(ss, ts); len(ss) == 1 {
		return e.equation(ss[0], ts[0])
	}
	return term.App(e.module.Special(term.Or), e.pairwise(ss, ts), e.pairwise(ss, []*term.Term{ts[1], ts[0]}))
}

func (e initialEquality) multisets(f *term.Symbol, ss, ts []*term.Term) *term.Term {
	left, right := cancel(ss, ts)
	switch {
	case e.cannotCover(left, right) || e.cannotCover(right, left):
		return e.module.Bool(false)
	case len(left) == len(ss):
		return nil
	}
	return e.equation(term.App(f, left...), term.App(f, right...))
}

// lists pairs the fixed elements at both ends.
func (e initialEquality) lists(f *term.Symbol, ss, ts []*term.Term) *term.Term {
	var lefts, rights []*term.Term
	canPair := func(s, t *term.Term) bool { return term.Equal(s, t) || e.isFixed(s) && e.isFixed(t) }
	for len(ss) > 0 && len(ts) > 0 && canPair(ss[0], ts[0]) {
		lefts, rights, ss, ts = append(lefts, ss[0]), append(rights, ts[0]), ss[1:], ts[1:]
	}
	for m, n := len(ss)-1, len(ts)-1; m >= 0 && n >= 0 && canPair(ss[m], ts[n]); m, n = m-1, n-1 {
		lefts, rights, ss, ts = append(lefts, ss[m]), append(rights, ts[n]), ss[:m], ts[:n]
	}
	switch left, right := cancel(ss, ts); {
	case e.cannotCover(left, right) || e.cannotCover(right, left):
		return e.module.Bool(false)
	case lefts == nil:
		return nil
	case len(ss) > 0:
		lefts, rights = append(lefts, term.App(f, ss...)), append(rights, term.App(f, ts...))
	}
	return e.pairwise(lefts, rights)
}

// cancel takes the common elements out of two multisets.
func cancel(ss, ts []*term.Term) (left, right []*term.Term) {
	right = slices.Clone(ts)
	for _, s := range ss {
		if i := term.Index(right, s); i >= 0 {
			right = slices.Delete(right, i, i+1)
		} else {
			left = append(left, s)
		}
	}
	return left, right
}

// cannotCover reports whether the elements ss are all fixed, and too few or of the wrong operators for ts.
func (e initialEquality) cannotCover(ss, ts []*term.Term) bool {
	spare := map[*term.Symbol]int{}
	for _, s := range ss {
		if !e.isFixed(s) {
			return false
		}
		spare[s.Symbol()]++
	}
	for _, t := range ts {
		if e.isFixed(t) {
			spare[t.Symbol()]--
		}
		if spare[t.Symbol()] < 0 {
			return true
		}
	}
	return len(ts) > len(ss)
}
