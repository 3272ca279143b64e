package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/search/scene"
	rewriting "reprove/rewrite/term"
)

// A speller writes terms of the logic in the user's syntax. Its methods give nil for what has no such form.
type speller struct {
	*worker
	names map[*term]*rewriting.Term // of the variables
}

// maxSpelt is the weight above which a formula tells a reader nothing.
const maxSpelt = 60

// fact spells a literal.
func (s speller) fact(literal *term) *scene.Fact {
	atom, positive := literal.Atom()
	if atom.Weight() > maxSpelt {
		return nil
	}
	var left, right *rewriting.Term
	switch atom.Form() {
	case checker.Equal:
		left, right = s.term(atom.Arg(0)), s.term(atom.Arg(1))
		if left != nil && right != nil && s.isPlainer(left, right) {
			left, right = right, left
		}
	case checker.Test:
		if f := s.prover.Symbol(atom.Op()); f != nil && f.Arity() == 0 {
			left, right = s.term(atom.Arg(0)), rewriting.App(f)
		}
	case checker.NonNegative:
		left, right = s.bound(atom.Arg(0)), s.prover.System.Module.Bool(true)
	default:
		left, right, positive = s.term(atom), s.prover.System.Module.Bool(positive), true
	}
	if left == nil || right == nil || left.Kind() != right.Kind() {
		return nil
	}
	return &scene.Fact{Cond: rewriting.Condition{{Form: rewriting.Equals, Left: left, Right: right}}, Denied: !positive}
}

// isPlainer reports whether a term reads better on the right of another.
func (s speller) isPlainer(a, b *rewriting.Term) bool {
	if a.IsGround() != b.IsGround() {
		return a.IsGround()
	}
	if a.Weight() != b.Weight() {
		return a.Weight() < b.Weight()
	}
	return a.String() > b.String()
}

// bound spells that a sum is at least 0, with no negative part on either side.
func (s speller) bound(sum *term) *rewriting.Term {
	l, name := s.LinearOf(sum), "_<=_"
	if l.IsIntegral() && l.Constant.Sign() < 0 {
		l.Constant, name = l.Constant.Add(checker.Int(1)), "_<_"
	}
	more, less := parted(l)
	return s.apply(name, s.sum(less), s.sum(more))
}

// parted returns two sums with no negative part, of which l is the difference.
func parted(l checker.Linear) (more, less checker.Linear) {
	if l.Constant.Sign() > 0 {
		more.Constant = l.Constant
	} else {
		less.Constant = l.Constant.Neg()
	}
	for _, m := range l.Terms {
		if m.Factor.Sign() > 0 {
			more.Terms = append(more.Terms, m)
		} else {
			m.Factor = m.Factor.Neg()
			less.Terms = append(less.Terms, m)
		}
	}
	return more, less
}

func (s speller) sum(l checker.Linear) *rewriting.Term {
	number := func(n checker.Number) *rewriting.Term { return s.prover.System.Module.Rat(n.Rat()) }
	var parts []*rewriting.Term
	for _, m := range l.Terms {
		part := s.term(m.Monomial)
		if m.Factor.Cmp(checker.Int(1)) != 0 {
			part = s.apply("_*_", number(m.Factor), part)
		}
		parts = append(parts, part)
	}
	if parts == nil || l.Constant.Sign() != 0 {
		parts = append(parts, number(l.Constant))
	}
	return s.chain("_+_", parts)
}

func (s speller) chain(name string, parts []*rewriting.Term) *rewriting.Term {
	chain := parts[0]
	for _, part := range parts[1:] {
		chain = s.apply(name, chain, part)
	}
	return chain
}

// apply puts the predefined operator of a name on two terms.
func (s speller) apply(name string, a, b *rewriting.Term) *rewriting.Term {
	if a == nil || b == nil {
		return nil
	}
	for _, f := range s.prover.System.Module.Named(name) {
		if f.Special != "" && slices.Equal(f.Domain, []*rewriting.Kind{a.Kind(), b.Kind()}) {
			return rewriting.AsWritten(f, a, b)
		}
	}
	return nil
}

func (s speller) term(t *term) *rewriting.Term {
	m := s.prover.System.Module
	switch t.Form() {
	case checker.Variable:
		return s.names[t]
	case checker.Literal:
		return literalOf(m, t)
	case checker.Cast:
		return s.term(t.Arg(0))
	case checker.Sum:
		more, less := parted(s.LinearOf(t))
		if less.Terms == nil && less.Constant.Sign() == 0 {
			return s.sum(more)
		}
		return s.apply("_-_", s.sum(more), s.sum(less))
	case checker.Product, checker.Construct, checker.Call:
		return s.application(t)
	}
	return nil
}

func (s speller) application(t *term) *rewriting.Term {
	args := make([]*rewriting.Term, len(t.Args()))
	for i, arg := range t.Args() {
		if args[i] = s.term(arg); args[i] == nil {
			return nil
		}
	}
	if t.Form() == checker.Product {
		return s.chain("_*_", args)
	}
	f := s.prover.Symbol(t.Op())
	if f == nil || len(args) < f.Arity() {
		return nil
	}
	for i, arg := range args {
		if arg.Kind() != f.Domain[min(i, f.Arity()-1)] {
			return nil
		}
	}
	return rewriting.App(f, args...)
}

func literalOf(m *rewriting.Module, t *term) *rewriting.Term {
	if n, ok := t.Number(); ok {
		return m.Rat(n.Rat())
	}
	switch {
	case t.IsOnly(checker.Booleans):
		return m.Bool(t.Text() == "true")
	case t.IsOnly(checker.Strings):
		return m.Text(t.Text())
	case t.IsOnly(checker.Qids):
		return m.Qid(t.Text())
	}
	return nil
}
