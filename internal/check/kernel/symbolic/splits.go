package symbolic

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// Each By function returns formulas of which one holds wherever the facts do.
// Their arguments come from tactics and certificates, so they are checked.

var errMisfit = errors.New("the step does not fit the goal")

// ByTruth splits on whether f holds.
func (s *Simplifier) ByTruth(f *logic.Formula) ([]*logic.Formula, error) {
	if f == nil || !s.Admits(f) {
		return nil, errMisfit
	}
	return []*logic.Formula{f, f.Not()}, nil
}

// ByDisjunct splits a fact that is a disjunction: the chosen disjunct holds, or another does.
func ByDisjunct(fact *logic.Formula, chosen int) ([]*logic.Formula, error) {
	if !fact.IsClause() || fact.Vars != nil || chosen < 0 || chosen >= len(fact.Body) {
		return nil, errMisfit
	}
	others := logic.And(without(fact.Body, chosen)...)
	return []*logic.Formula{fact.Body[chosen].Not(), logic.And(fact.Body[chosen], others.Not())}, nil
}

// ByShape splits a value by the Shapes of its sort.
func (s *Simplifier) ByShape(t *term.Term) (cases []*logic.Formula, err error) {
	if !s.admitsValue(t) || !s.IsValue(t) {
		return nil, errMisfit
	}
	shapes, err := s.Shapes(t.Sort())
	for _, shape := range shapes {
		cases = append(cases, logic.Exists(shape.AppendVars(nil), logic.Equal(t, shape)))
	}
	return cases, err
}

// ByEquation splits a call by the equation that applies to it.
func (s *Simplifier) ByEquation(call *term.Term) ([]*logic.Formula, error) {
	if !s.admitsValue(call) {
		return nil, errMisfit
	}
	return s.unfold(call)
}

// ByPlace splits a fact that equates collections by the place of one item on the other side.
// Items are counted through the left side and then the right.
func (s *Simplifier) ByPlace(fact *logic.Formula, item int) ([]*logic.Formula, error) {
	f, left, right := s.Sides(fact)
	if item < 0 || item >= len(left)+len(right) {
		return nil, errMisfit
	}
	if item >= len(left) {
		left, right, item = right, left, item-len(left)
	}
	if f.Comm && !s.IsElement(f, left[item]) {
		return nil, errMisfit
	}
	return s.pairings(f, left, right, item), nil
}

// Sides returns the items on the two sides of an equality of collections, or a nil symbol.
func (th *Theory) Sides(fact *logic.Formula) (f *term.Symbol, left, right []*term.Term) {
	if !fact.Is(logic.FormEqual) {
		return nil, nil, nil
	}
	if f = cmp.Or(th.Collection(fact.Right), th.Collection(fact.Left)); f == nil {
		return nil, nil, nil
	}
	if left, right = fact.Left.Elements(f), fact.Right.Elements(f); len(left) == 0 || len(right) == 0 {
		return nil, nil, nil
	}
	return f, left, right
}

// Instantiate returns what a universal clause says where some of its variables have these values.
func (s *Simplifier) Instantiate(clause *logic.Formula, values term.Subst) (*logic.Formula, error) {
	vars := slices.Clone(clause.Vars)
	var body []*logic.Formula
	for _, b := range values {
		i := term.Index(vars, b.Var)
		if i < 0 || !s.admitsValue(b.Value) || b.Value.Kind() != b.Var.Kind() {
			return nil, errMisfit
		}
		vars, body = slices.Delete(vars, i, i+1), append(body, s.fitting(b.Value, b.Var)...)
	}
	for _, conjunct := range clause.Body {
		body = append(body, conjunct.Map(values.Apply))
	}
	return logic.Exists(vars, body...).Not(), nil
}

// Combination returns the one case in which the facts' sums, each times its factor, add up to at least 0.
func (s *Simplifier) Combination(factors []*big.Int) ([]*logic.Formula, error) {
	if len(factors) > len(s.facts) {
		return nil, errMisfit
	}
	total := logic.Constant(0)
	for i, factor := range factors {
		if factor == nil {
			continue
		}
		fact := s.facts[i]
		if fact.Sum == nil || fact.Negated || factor.Sign() < 0 && fact.Form != logic.FormEqual {
			return nil, fmt.Errorf("fact %d cannot be multiplied by %v", i, factor)
		}
		total = total.Plus(fact.Sum.Times(factor))
	}
	return []*logic.Formula{s.nonNegative(total)}, nil
}

// admitsValue reports whether a step may bring in t as a normal form.
func (s *Simplifier) admitsValue(t *term.Term) bool {
	return t != nil && !hasLooseWildcard(t) && s.admitsTerm(t, true, nil)
}

// Admits reports whether a step may bring in f. Its free variables must be older than s.next,
// so that later ones are new, and no two of its binders may share a number.
func (s *Simplifier) Admits(f *logic.Formula) bool {
	var numbers []int
	var admits func(*logic.Formula, []*term.Term) bool
	admits = func(f *logic.Formula, bound []*term.Term) bool {
		for _, v := range f.Vars {
			if !v.IsVar() || f.Form != logic.FormExists {
				return false
			}
			number, ok := logic.Number(v)
			if !ok || !logic.IsBound(v) || slices.Contains(numbers, number) {
				return false
			}
			numbers, bound = append(numbers, number), append(slices.Clip(bound), v)
		}
		admitted := func(t *term.Term) bool { return t != nil && !hasLooseWildcard(t) && s.admitsTerm(t, false, bound) }
		switch f.Form {
		case logic.FormExists:
			return all(f.Body, func(conjunct *logic.Formula) bool { return admits(conjunct, bound) })
		case logic.FormEqual, logic.FormSmaller:
			return admitted(f.Left) && admitted(f.Right) && (f.Form == logic.FormSmaller || f.Left.Kind() == f.Right.Kind())
		case logic.FormAtMost:
			return admitted(f.Left) && admitted(f.Right)
		case logic.FormSorted, logic.FormValue:
			return admitted(f.Left) && f.Sort != nil && f.Sort.Kind == f.Left.Kind()
		case logic.FormNormal:
			return admitted(f.Left)
		}
		return false
	}
	return admits(f, nil)
}

// admitsTerm demands normal forms as the arguments of calls, since equations speak of no others.
// It keeps out the functions that are presumed total, since that holds of smaller calls only.
func (s *Simplifier) admitsTerm(t *term.Term, normal bool, bound []*term.Term) bool {
	if t.IsVar() {
		number, ok := logic.Number(t)
		return ok && (term.Index(bound, t) >= 0 || !logic.IsBound(t) && number < s.next && (s.nonEmpty[t.Sort()] || s.speaksOf(t)))
	}
	f, args := t.Symbol(), t.Args()
	if inner := s.Normalised(t); inner != nil && s.constructs(inner) {
		f, args = inner.Symbol(), inner.Args()
	}
	if f.Signature != s.module.Signature || s.IsCall(t) && slices.Contains(s.presumed, f) || s.IsUnchecked(t) ||
		normal && !hasLooseWildcard(t) && s.normal(t) != logic.True {
		return false
	}
	return all(args, func(arg *term.Term) bool { return s.admitsTerm(arg, s.tidied && s.IsCall(t), bound) })
}

// speaksOf reports whether a variable is in use, and so has a value even if its sort may be empty.
func (s *Simplifier) speaksOf(v *term.Term) bool {
	return slices.ContainsFunc(s.facts, func(fact *logic.Formula) bool { return fact.Contains(v) }) ||
		slices.ContainsFunc(s.terms, func(t *term.Term) bool { return t != nil && t.Contains(v) })
}

// hasLooseWildcard reports whether t has a wildcard outside any template, where it would pass for a value.
func hasLooseWildcard(t *term.Term) bool {
	args := t.Args()
	if t.Is(term.Count) || t.Is(term.Sum) {
		args = args[1:]
	}
	return isWildcard(t) || slices.ContainsFunc(args, hasLooseWildcard)
}

// Failures returns, for functions that may call each other, the ways in which a call on values
// could give no value of its declared sort, given that the calls in their equations do give one.
func (th *Theory) Failures(functions []*term.Symbol) (failures []*logic.Formula, err error) {
	s := &Simplifier{Theory: th, presumed: functions}
	for _, f := range functions {
		if f.Signature != th.module.Signature || f.Special != "" {
			return nil, errMisfit
		}
		for _, d := range f.Decls {
			args := make([]*term.Term, len(d.Args))
			for i, sort := range d.Args {
				args[i] = logic.NewVar(logic.Free, -1-i, "", sort)
			}
			call := term.App(f, args...)
			outcomes, err := s.outcomes(call)
			if err != nil {
				return nil, err
			}
			for _, o := range outcomes {
				failure := logic.Truth(!th.constructs(call))
				if o.result != nil {
					failure = logic.Value(o.result, d.Result).Not()
				}
				failures = append(failures, o.with(failure))
			}
		}
	}
	return failures, th.unsupported
}
