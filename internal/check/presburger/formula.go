package presburger

import (
	"math/big"
	"slices"
)

// A Formula is a Boolean combination of inequalities, with no negation. The zero Formula is true.
type Formula struct {
	connective connective
	args       []Formula
	term       *Term // of an inequality, which says that it is at most 0
}

type connective uint8

const (
	and connective = iota
	or
	xor // of two
	inequality
)

// Bool returns true or false.
func Bool(b bool) Formula {
	if b {
		return Formula{connective: and}
	}
	return Formula{connective: or}
}

// IsTrue reports whether f is the constant true.
func (f Formula) IsTrue() bool { return f.connective == and && len(f.args) == 0 }

// IsFalse reports whether f is the constant false.
func (f Formula) IsFalse() bool { return f.connective == or && len(f.args) == 0 }

// AtMost returns a <= b.
func AtMost(a, b Term) Formula {
	t := a.Minus(b)
	switch n, _ := t.Constant(); {
	case n.Sign() <= 0 && t.allSigns(-1):
		return Bool(true)
	case n.Sign() > 0 && t.allSigns(+1):
		return Bool(false)
	case len(t.vars) == 0 && len(t.ops) == 1 && t.ops[0].of.isChoiceOfConstants():
		// This undoes Indicator, so that a truth value may pass through a Term and stay plain.
		choice := t.ops[0].of
		under := func(value Term) Formula { return AtMost(Sum(Big(n), value.Times(t.ops[0].factor)), Term{}) }
		return Or(And(choice.cond, under(choice.a)), And(Not(choice.cond), under(choice.b)),
			And(under(choice.a), under(choice.b)))
	}
	return Formula{connective: inequality, term: &t}
}

func (o *operation) isChoiceOfConstants() bool {
	_, a := o.a.Constant()
	_, b := o.b.Constant()
	return o.name == "ite" && a && b
}

// Less returns a < b.
func Less(a, b Term) Formula { return AtMost(Sum(a, Int(1)), b) }

// Equal returns a = b.
func Equal(a, b Term) Formula { return And(AtMost(a, b), AtMost(b, a)) }

// Congruent returns a = b modulo the positive m.
func Congruent(a, b Term, m *big.Int) Formula {
	t := a.Minus(b)
	n, _ := t.Constant()
	return Equal(t.Minus(Big(n)).Mod(m), Big(n).Negated().Mod(m))
}

// Indicator returns 1 where f holds, and 0 elsewhere.
func Indicator(f Formula) Term { return If(f, Int(1), Int(0)) }

// Positive returns t > 0.
func Positive(t Term) Formula { return Less(Term{}, t) }

// And returns the conjunction.
func And(args ...Formula) Formula { return join(and, or, args) }

// Or returns the disjunction.
func Or(args ...Formula) Formula { return join(or, and, args) }

func join(c, dual connective, args []Formula) Formula {
	var flat []Formula
	for _, arg := range args {
		switch {
		case arg.connective == c:
			flat = append(flat, arg.args...)
		case arg.connective == dual && len(arg.args) == 0:
			return arg
		default:
			flat = append(flat, arg)
		}
	}
	if len(flat) == 1 {
		return flat[0]
	}
	return Formula{connective: c, args: flat}
}

// Xor returns the formula that just one of a and b holds.
func Xor(a, b Formula) Formula {
	if b.IsTrue() || b.IsFalse() {
		a, b = b, a
	}
	switch {
	case a.IsTrue():
		return Not(b)
	case a.IsFalse():
		return b
	}
	return Formula{connective: xor, args: []Formula{a, b}}
}

// Not returns the negation.
func Not(f Formula) Formula {
	switch f.connective {
	case inequality:
		return Positive(*f.term)
	case xor:
		return Xor(f.args[0], Not(f.args[1]))
	}
	args := make([]Formula, len(f.args))
	for i, arg := range f.args {
		args[i] = Not(arg)
	}
	if f.connective == and {
		return Or(args...)
	}
	return And(args...)
}

// Holds reports whether f is true where variable i has values[i].
func (f Formula) Holds(values []int) bool {
	switch f.connective {
	case inequality:
		return f.term.Eval(values).Sign() <= 0
	case xor:
		return f.args[0].Holds(values) != f.args[1].Holds(values)
	}
	decisive := f.connective == or
	return slices.ContainsFunc(f.args, func(arg Formula) bool { return arg.Holds(values) == decisive }) == decisive
}

// Zeros returns, for each of the first n variables, whether the form of f shows it to be 0 wherever f holds.
func (f Formula) Zeros(n int) []bool {
	zeros := slices.Repeat([]bool{f.connective == or}, n)
	switch f.connective {
	case inequality:
		if constant, _ := f.term.Constant(); f.term.allSigns(+1) {
			for _, v := range f.term.vars {
				if v.of < n {
					zeros[v.of] = v.factor.CmpAbs(constant) > 0
				}
			}
		}
	case and, or:
		for _, arg := range f.args {
			for i, zero := range arg.Zeros(n) {
				if zero == (f.connective == and) {
					zeros[i] = zero
				}
			}
		}
	}
	return zeros
}

// A Form is a weighted sum of variables that a formula speaks of, perhaps modulo a number.
type Form struct {
	Factors map[int]*big.Int
	Modulus *big.Int // or nil
}

// Forms lists the weighted sums in f.
func (f Formula) Forms() []Form {
	if f.connective == inequality {
		return f.term.forms(nil)
	}
	var forms []Form
	for _, arg := range f.args {
		forms = append(forms, arg.Forms()...)
	}
	return forms
}

func (t Term) forms(modulus *big.Int) []Form {
	var forms []Form
	if len(t.vars) > 0 {
		forms = append(forms, Form{map[int]*big.Int{}, modulus})
		for _, v := range t.vars {
			forms[0].Factors[v.of] = v.factor
		}
	}
	for _, o := range t.ops {
		var inner *big.Int
		if o.of.name == "mod" {
			inner = o.of.b.constant
		}
		forms = slices.Concat(forms, o.of.cond.Forms(), o.of.a.forms(inner), o.of.b.forms(nil))
	}
	return forms
}

// Below reports whether all variables of t are numbered below n.
func (t Term) Below(n int) bool {
	for _, form := range t.forms(nil) {
		for i := range form.Factors {
			if i >= n {
				return false
			}
		}
	}
	return true
}
