package simplify

import (
	"slices"

	"reprove/checker"
)

// IsMultiplicity reports whether t counts the copies of one element.
func (s *Simplifier) IsMultiplicity(t *term) bool {
	return t.Form() == checker.Fold && len(t.Args()) == 3 && t == s.Multiplicity(t.Op(), t.Arg(1), t.Arg(2))
}

// IsLength reports whether t counts all elements.
func (s *Simplifier) IsLength(t *term) bool {
	return t.Form() == checker.Fold && len(t.Args()) == 2 && t == s.Length(t.Op(), t.Arg(1))
}

// maxRivals bounds the removed elements that a membership is compared with. With more, it is better to count.
const maxRivals = 2

// rivals returns how many of the elements that are taken from a collection may be the one that a membership asks for.
func (s *Simplifier) rivals(has *term) (n int) {
	for m := has.Arg(1); m.Form() == checker.Minus && m.Op().Comm && s.IsElement(m.Op(), m.Arg(1)); m = m.Arg(0) {
		if s.Equal(m.Arg(1), has.Arg(0)) != s.False {
			n++
		}
	}
	return n
}

func (s *Simplifier) has(t *term) *fact {
	if s.rivals(t) > maxRivals && s.Equal(t.Arg(0), t.Arg(1).Arg(1)) != s.False && !t.Op().Merges() {
		return nil
	}
	if proof := either(s.lift(t, 1), s.By(checker.Member, t)); proof != nil {
		return proof
	}
	if m := t.Arg(1); m.Form() == checker.Fold && m.Head().Into == t.Op().ID && m.Head().N == 0 {
		return s.By(checker.Count, t)
	}
	return nil
}

func (s *Simplifier) minus(t *term) *fact {
	return s.By(checker.Remove, t)
}

func (s *Simplifier) fold(t *term) *fact {
	f, source := t.Op(), t.Source()
	if proof := either(s.lift(t, len(t.Args())-1), s.By(checker.FoldOver, t)); changing(proof) != nil {
		return proof
	}
	isSum := t.Head().Into == 0
	switch {
	case s.IsMultiplicity(t):
		if proof := s.By(checker.CountInSet, s.Int(int(f.ID)), t.Arg(1), source); proof != nil {
			return proof
		}
	case isSum && source.Form() == checker.Call && source.Op() == f && source.Type().Value:
		if at := slices.IndexFunc(source.Args(), func(part *term) bool { return s.IsElement(f, part) }); at >= 0 {
			return s.congruence(t, s.By(checker.Insert, source, s.Int(at)))
		}
	case !isSum && source.Form() == checker.Minus && source.Op() == f && s.IsElement(f, source.Arg(1)):
		weight := s.Weigh(t, source.Arg(1))
		if nothing := s.Empty(s.Op(t.Head().Into)); s.Normal(weight) == nothing {
			return s.Derive(checker.Skip, []*term{t}, s.equationOf(weight))
		}
	}
	if s.IsMultiplicity(t) || s.IsLength(t) {
		return nil
	}
	return s.reweigh(t)
}

// equationOf is Simplify, but gives an equation for a normal term too.
func (s *Simplifier) equationOf(t *term) *fact {
	if proof := s.Simplify(t); proof != nil {
		return proof
	}
	return s.Derive(checker.Congruence, []*term{t})
}

// reweigh simplifies the weight of a fold, and makes a parameter of each part of it that the element does not affect.
// Folds that differ only in those parts are then congruent where the parts are equal.
func (s *Simplifier) reweigh(t *term) *fact {
	defer s.Release(s.Mark())
	x := s.Fresh(s.ElementOf(t.Op(), t.Source()))[0]
	written := s.Weigh(t, x)
	weight := s.Normal(written)
	tidy := s.NewFold(t.Head(), x, weight, t.Source())
	if tidy == t {
		return s.pick(t, x, weight)
	}
	if tidy == nil {
		return nil
	}
	back := s.Weigh(tidy, x)
	if s.Normal(back) != weight {
		return nil
	}
	same := s.Then(s.equationOf(written), s.Derive(checker.Symmetry, nil, s.equationOf(back)))
	return s.Derive(checker.Reweigh, []*term{t, tidy, x}, same)
}

// pick makes a multiplicity of a sum that weighs one element only.
func (s *Simplifier) pick(t, x, weight *term) *fact {
	if weight.Form() != checker.If || t.Head().Into != 0 {
		return nil
	}
	atom, _ := weight.Arg(0).Atom()
	for _, test := range atom.Conjuncts() {
		if at := slices.Index(test.Args(), x); at >= 0 && test.Form() == checker.Equal {
			if proof := s.By(checker.Pick, t, x, test.Arg(1-at)); proof != nil {
				return proof
			}
		}
	}
	return either(s.pick(t, x, weight.Arg(1)), s.pick(t, x, weight.Arg(2)))
}

// NewFold returns the fold with a weight that is written in x, in the form that the simplifier leaves as it is.
// It returns nil for a merging fold whose weight may be no value.
func (s *Simplifier) NewFold(h checker.Head, x, weight, source *term) *term {
	f := s.Op(h.Op)
	if h.Into == 0 && weight.Form() == checker.If && weight.Arg(1) == s.Int(1) && weight.Arg(2) == s.Int(0) {
		if test := weight.Arg(0); test.Form() == checker.Equal {
			if at := slices.Index(test.Args(), x); at >= 0 && !test.Arg(1-at).Mentions(x) {
				return s.Multiplicity(f, test.Arg(1-at), source)
			}
		}
	}
	defer s.Release(s.Mark())
	params := s.parameters(weight, []*term{x}, nil)
	types := make([]checker.Type, len(params))
	for i, param := range params {
		types[i] = widened(param, h.Into == 0)
	}
	vars := s.Fresh(types...)
	body := s.Replace(weight, params, vars)
	if h.N == 1 && !s.CanMerge(s.Op(h.Into), body) {
		return nil
	}
	return s.Make(h, slices.Concat([]*term{s.Lambda(append(vars, x), body)}, params, []*term{source})...)
}

// CanMerge reports whether t is known to be a value of the set f.
func (s *Simplifier) CanMerge(f *checker.Op, t *term) bool { return s.Call(f, t, t).Type().Value }

// widened returns a type for a parameter that does not depend on more than the weight can need.
func widened(param *term, isSum bool) checker.Type {
	for _, literals := range []checker.Literals{checker.Booleans, checker.Naturals, checker.Integers, checker.Rationals} {
		if param.IsOnly(literals) && (isSum || literals == checker.Naturals) {
			return checker.LiteralType(literals)
		}
	}
	return param.Type()
}

// parameters adds the largest subterms that mention none of the variables, but for constants.
func (s *Simplifier) parameters(t *term, vars, found []*term) []*term {
	switch {
	case t.Form() == checker.Lambda && t.Mentions(vars...):
		defer s.Release(s.Mark())
		inner := s.Fresh(t.Binds()...)
		return s.parameters(s.Open(t, inner...), slices.Concat(vars, inner), found)
	case t.Form() == checker.Lambda || isConstant(t):
		return found
	case !t.Mentions(vars...) && t.Form() != checker.Construct && t.Form() != checker.Not:
		if !slices.Contains(found, t) {
			found = append(found, t)
		}
		return found
	}
	for _, arg := range t.Args() {
		found = s.parameters(arg, vars, found)
	}
	return found
}

// isConstant reports whether t is made of constructors and literals alone.
func isConstant(t *term) bool {
	if t.Form() != checker.Construct {
		return t.Form() == checker.Literal
	}
	return t.Weight() < 1000 && !slices.ContainsFunc(t.Args(), func(arg *term) bool { return !isConstant(arg) })
}
