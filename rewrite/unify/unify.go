// Package unify solves equations between terms modulo assoc, comm and id, with subsorts.
//
// Every unifier that it returns is valid, and it says when there may be others. It applies no
// equations, and knows the sorts that declarations give but not those of memberships.
package unify

import (
	"context"
	"iter"
	"math/big"
	"slices"
	"strconv"

	"reprove/rewrite/term"
)

const (
	maxSplits = 6       // of repeated list variables, on one branch
	maxSteps  = 200_000 // of one search
)

// Names makes variables that differ from each other and from a user's. The zero value is ready to use.
type Names struct{ count int }

// Fresh returns a new variable.
func (n *Names) Fresh(sort *term.Sort) *term.Term {
	n.count++
	return term.Var("#:"+strconv.Itoa(n.count), sort)
}

// Unify returns unifiers of s and t modulo axioms, in a fixed order. They need not be minimal.
//
// Multisets reduce to linear Diophantine equations (Stickel, 1981), which is complete. Lists use
// Plotkin's splitting, cut off after maxSplits, since a X =? X a already has infinitely many most
// general unifiers. complete is false if a branch was cut, ctx ended, or the terms need idem or a
// one-sided identity of a list. The unifiers are still valid then, but a case split on them proves nothing.
func Unify(ctx context.Context, s, t *term.Term, names *Names) (unifiers []term.Subst, complete bool) {
	if s.Kind() != t.Kind() {
		return nil, true
	}
	u := search{ctx: ctx, names: names, vars: t.AppendVars(s.AppendVars(nil)), complete: true}
	u.solve(branch{}.equate(s, t))
	return u.unifiers, u.complete
}

type search struct {
	ctx      context.Context
	names    *Names
	vars     []*term.Term
	steps    int
	unifiers []term.Subst
	complete bool
}

// A goal asks that left equal right or, where sort is set, that it have that sort.
type goal struct {
	left, right *term.Term
	sort        *term.Sort
	next        *goal
}

// A branch is a stack of goals and the bindings so far. Its methods leave it as it is.
type branch struct {
	goals  *goal
	bound  term.Subst
	splits int
}

func (b branch) equate(s, t *term.Term) branch {
	b.goals = &goal{left: s, right: t, next: b.goals}
	return b
}

func (b branch) restrict(t *term.Term, sort *term.Sort) branch {
	b.goals = &goal{left: t, sort: sort, next: b.goals}
	return b
}

func (b branch) bind(v, value *term.Term) branch {
	binding := term.Subst{{Var: v, Value: value}}
	bound := make(term.Subst, len(b.bound), len(b.bound)+1)
	for i, old := range b.bound {
		bound[i] = term.Binding{Var: old.Var, Value: binding.Apply(old.Value)}
	}
	b.bound = append(bound, binding...)
	return b.restrict(value, v.Sort())
}

// spend counts a step, and reports whether the search may go on.
func (u *search) spend() bool {
	if u.steps++; u.steps%1024 == 0 && u.ctx.Err() != nil {
		u.steps = maxSteps
	}
	u.complete = u.complete && u.steps < maxSteps
	return u.steps < maxSteps
}

func (u *search) solve(b branch) {
	g := b.goals
	switch {
	case !u.spend():
	case g == nil:
		u.record(b.bound)
	case g.sort != nil:
		b.goals = g.next
		u.lower(b, b.bound.Apply(g.left), g.sort)
	default:
		b.goals = g.next
		u.equal(b, b.bound.Apply(g.left), b.bound.Apply(g.right))
	}
}

func (u *search) record(bound term.Subst) {
	var unifier term.Subst
	for _, v := range u.vars {
		if value := bound.Lookup(v); value != nil {
			unifier = append(unifier, term.Binding{Var: v, Value: value})
		}
	}
	u.unifiers = append(u.unifiers, unifier)
}

func (u *search) equal(b branch, s, t *term.Term) {
	if t.IsVar() && (!s.IsVar() || s.Sort().Leq(t.Sort())) {
		s, t = t, s
	}
	switch {
	case term.Equal(s, t):
		u.solve(b)
	case s.IsGround() && t.IsGround():
	case s.IsVar() && !t.Contains(s):
		u.solve(b.bind(s, t))
	case s.IsVar():
		// Only a compound identity can hold the term in which it vanishes.
		u.complete = u.complete && !t.Any(hasCompoundIdentity)
		u.collapse(b, t, s)
	case s.Symbol() != t.Symbol():
		u.collapse(b, s, t)
		u.collapse(b, t, s)
	default:
		u.decompose(b, s, t)
	}
}

func hasCompoundIdentity(t *term.Term) bool {
	return !t.IsVar() && t.Symbol().Identity != nil && t.Symbol().Identity.Symbol().Arity() > 0
}

// decompose solves s = t where both have one operator on top.
func (u *search) decompose(b branch, s, t *term.Term) {
	f, left, right := s.Symbol(), arguments(s), arguments(t)
	u.admit(f)
	switch {
	case f.Assoc && f.Comm:
		u.multiset(b, f, left, right)
	case f.Assoc:
		u.list(b, f, left, right)
	default:
		straight := b
		for i := range slices.Backward(left) {
			straight = straight.equate(left[i], right[i])
		}
		u.solve(straight)
		if f.Comm {
			u.solve(b.equate(left[1], right[0]).equate(left[0], right[1]))
		}
		u.collapse(b, s, t)
		u.collapse(b, t, s)
	}
}

// admit notes that the search is incomplete if f has axioms that it does not handle.
func (u *search) admit(f *term.Symbol) {
	u.complete = u.complete && !f.Idem && (!f.Assoc || f.Identity == nil || hasUnit(f))
}

// hasUnit reports whether f has an identity on both sides.
func hasUnit(f *term.Symbol) bool { return f.LeftID && f.RightID || f.Comm && f.Identity != nil }

// arguments sees a numeral as the operator that spells it: 3 is s 2.
func arguments(t *term.Term) []*term.Term {
	q, isNumber := t.Rat()
	if !isNumber {
		return t.Args()
	}
	sig := t.Symbol().Signature
	switch {
	case !q.IsInt():
		return []*term.Term{sig.BigInt(q.Num()), sig.BigInt(q.Denom())}
	case q.Sign() < 0:
		return []*term.Term{sig.BigInt(new(big.Int).Neg(q.Num()))}
	}
	return []*term.Term{sig.BigInt(new(big.Int).Sub(q.Num(), big.NewInt(1)))}
}

// collapse solves s = t in the ways that make all but one argument of s an identity.
func (u *search) collapse(b branch, s, t *term.Term) {
	for rest, survivor := range u.collapses(b, s) {
		u.solve(rest.equate(survivor, t))
		if hasUnit(s.Symbol()) && term.Equal(t, s.Symbol().Identity) {
			return // every argument vanishes, whichever is said to survive
		}
	}
}

// collapses yields each argument that t can collapse to, with the goals that make the others vanish.
func (u *search) collapses(b branch, t *term.Term) iter.Seq2[branch, *term.Term] {
	return func(yield func(branch, *term.Term) bool) {
		if t.IsGround() {
			return
		}
		f, args := t.Symbol(), t.Args()
		u.admit(f)
		for i, survivor := range args {
			if survives := hasUnit(f) || f.LeftID && i == len(args)-1 || f.RightID && i == 0; !survives {
				continue
			}
			rest := b
			for j, arg := range args {
				if j != i {
					rest = rest.equate(arg, f.Identity)
				}
			}
			if !yield(rest, survivor) {
				return
			}
		}
	}
}
