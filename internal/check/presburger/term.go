// Package presburger holds quantifier-free formulas of linear arithmetic over numbered variables.
//
// Every variable is a natural number, and the constructors use that to decide what they can at once.
// Terms and formulas are immutable, and their integers have no bound.
package presburger

import (
	"cmp"
	"math/big"
	"slices"
)

// A Term is a constant plus multiples of variables and of operations. The zero Term is 0.
type Term struct {
	constant *big.Int
	vars     []multiple[int] // in order, each once
	ops      []multiple[*operation]
}

type multiple[T comparable] struct {
	factor *big.Int // not 0
	of     T
}

// An operation is a part of a Term that is not linear.
type operation struct {
	name string // "ite", "max", "div" or "mod"
	cond Formula
	a, b Term // in div and mod, b is a positive constant
}

// Big returns the constant n, and keeps it.
func Big(n *big.Int) Term { return Term{constant: n} }

// Int returns the constant n.
func Int(n int) Term { return Big(big.NewInt(int64(n))) }

// Var returns variable i.
func Var(i int) Term { return Term{vars: []multiple[int]{{big.NewInt(1), i}}} }

func (o operation) term() Term { return Term{ops: []multiple[*operation]{{big.NewInt(1), &o}}} }

// Constant returns the constant part of t, and whether that is all of it.
func (t Term) Constant() (*big.Int, bool) {
	return cmp.Or(t.constant, new(big.Int)), len(t.vars)+len(t.ops) == 0
}

// Sum adds terms.
func Sum(terms ...Term) Term {
	sum := Term{constant: new(big.Int)}
	for _, t := range terms {
		n, _ := t.Constant()
		sum.constant.Add(sum.constant, n)
		sum.vars = append(sum.vars, t.vars...)
		sum.ops = append(sum.ops, t.ops...)
	}
	slices.SortStableFunc(sum.vars, func(a, b multiple[int]) int { return a.of - b.of })
	sum.vars, sum.ops = collect(sum.vars), collect(sum.ops)
	return sum
}

// collect adds up neighbours that are multiples of one thing, and drops those that come to 0.
func collect[T comparable](parts []multiple[T]) []multiple[T] {
	kept := parts[:0]
	for _, part := range parts {
		if last := len(kept) - 1; last >= 0 && kept[last].of == part.of {
			part.factor, kept = new(big.Int).Add(part.factor, kept[last].factor), kept[:last]
		}
		if part.factor.Sign() != 0 {
			kept = append(kept, part)
		}
	}
	return kept
}

// Minus returns t - u.
func (t Term) Minus(u Term) Term { return Sum(t, u.Negated()) }

// Negated returns -t.
func (t Term) Negated() Term { return t.Times(big.NewInt(-1)) }

// Times returns k t.
func (t Term) Times(k *big.Int) Term {
	return t.mapFactors(func(n *big.Int) *big.Int { return new(big.Int).Mul(n, k) })
}

func (t Term) mapFactors(f func(*big.Int) *big.Int) Term {
	n, _ := t.Constant()
	return Term{f(n), mapFactors(t.vars, f), mapFactors(t.ops, f)}
}

func mapFactors[T comparable](parts []multiple[T], f func(*big.Int) *big.Int) []multiple[T] {
	image := make([]multiple[T], len(parts))
	for i, part := range parts {
		image[i] = multiple[T]{f(part.factor), part.of}
	}
	return collect(image)
}

// Div returns t divided by the positive m, rounded down.
func (t Term) Div(m *big.Int) Term {
	if n, ok := t.Constant(); ok {
		return Big(new(big.Int).Div(n, m))
	}
	return operation{name: "div", a: t, b: Big(m)}.term()
}

// Mod returns what Div leaves, from 0 to m - 1.
func (t Term) Mod(m *big.Int) Term {
	t = t.mapFactors(func(n *big.Int) *big.Int { return new(big.Int).Mod(n, m) })
	if _, ok := t.Constant(); ok {
		return t
	}
	return operation{name: "mod", a: t, b: Big(m)}.term()
}

// Max returns the greater of a and b.
func Max(a, b Term) Term {
	switch {
	case AtMost(a, b).IsTrue():
		return b
	case AtMost(b, a).IsTrue():
		return a
	}
	return operation{name: "max", a: a, b: b}.term()
}

// If returns a where cond holds, and b elsewhere.
func If(cond Formula, a, b Term) Term {
	switch {
	case cond.IsTrue():
		return a
	case cond.IsFalse() || Equal(a, b).IsTrue():
		return b
	}
	return operation{name: "ite", cond: cond, a: a, b: b}.term()
}

// Eval returns the value of t where variable i has values[i].
func (t Term) Eval(values []int) *big.Int {
	n, _ := t.Constant()
	sum, part := new(big.Int).Set(n), new(big.Int)
	for _, v := range t.vars {
		if values[v.of] != 0 {
			sum.Add(sum, part.Mul(v.factor, part.SetInt64(int64(values[v.of]))))
		}
	}
	for _, o := range t.ops {
		sum.Add(sum, part.Mul(o.factor, o.of.eval(values)))
	}
	return sum
}

func (o *operation) eval(values []int) *big.Int {
	a, b := o.a.Eval(values), o.b.Eval(values)
	switch {
	case o.name == "div":
		return a.Div(a, b)
	case o.name == "mod":
		return a.Mod(a, b)
	case o.name == "max" && a.Cmp(b) > 0, o.name == "ite" && o.cond.Holds(values):
		return a
	}
	return b
}

// allSigns reports whether t is linear and no factor has the sign opposite to the given one.
func (t Term) allSigns(sign int) bool {
	isOpposite := func(v multiple[int]) bool { return v.factor.Sign() != sign }
	return len(t.ops) == 0 && !slices.ContainsFunc(t.vars, isOpposite)
}
