package checker

import (
	"math/big"
	"slices"
	"strings"
)

// The built-ins that shape terms.
const (
	successor = "s"
	negation  = "minus"
	division  = "division"
	branch    = "if"
)

// maxExponent bounds the powers that are multiplied out.
const maxExponent = 4096

// Evaluate (call) gives the value of a built-in on arguments that are sure to be literals.
var Evaluate = newLaw("evaluate", func(tb *Table, t *Term) *Term {
	if t.head.Form != Call {
		return nil
	}
	f, args := t.Op(), t.args
	switch {
	case f.Builtin == branch && args[0].IsOnly(Booleans):
		return tb.If(args[0], args[1], args[2])
	case f.Builtin == branch:
		stuck := tb.If(tb.Equal(args[0], tb.False), args[2], tb.Construct(f, args...))
		return tb.If(args[0], args[1], stuck)
	case !t.typ.Value:
		return nil
	case areOnly(Booleans, args...):
		return tb.evaluateConnective(f.Builtin, args)
	case areOnly(Rationals, args...):
		value := tb.evaluateNumber(strings.TrimPrefix(f.Builtin, "number "), args)
		if value != nil && t.IsOnly(Naturals) {
			return tb.Cast(LiteralType(Naturals), value)
		}
		return value
	case every(args, func(arg *Term) bool { return arg.literal != nil }):
		return tb.evaluateString(f.Builtin, args)
	}
	return nil
})

func reduce(args []*Term, combine func(a, b *Term) *Term) *Term {
	result := args[0]
	for _, arg := range args[1:] {
		result = combine(result, arg)
	}
	return result
}

func (tb *Table) evaluateConnective(name string, args []*Term) *Term {
	switch name {
	case "not":
		return tb.Not(args[0])
	case "and":
		return tb.And(args...)
	case "or":
		return tb.Or(args...)
	case "implies":
		return tb.Implies(args[0], args[1])
	case "xor":
		return reduce(args, func(a, b *Term) *Term { return tb.Not(tb.Equal(a, b)) })
	}
	return nil
}

func (tb *Table) evaluateNumber(name string, args []*Term) *Term {
	a, b, zero := args[0], args[len(args)-1], tb.Int(0)
	negated := func(t *Term) *Term { return tb.Scale(Int(-1), t) }
	ceiling := func(t *Term) *Term { return negated(tb.Floor(negated(t))) }
	truncated := func(t *Term) *Term { return tb.If(tb.AtLeast(t, zero), tb.Floor(t), ceiling(t)) }
	divisor, _ := b.Number()
	switch name {
	case successor:
		return tb.Add(a, tb.Int(1))
	case negation:
		return negated(a)
	case "_+_":
		return tb.Add(args...)
	case "_-_":
		return tb.Sub(a, b)
	case "_*_":
		return tb.Mul(args...)
	case "_<_":
		return tb.Less(a, b)
	case "_>_":
		return tb.Less(b, a)
	case "_<=_":
		return tb.AtLeast(b, a)
	case "_>=_":
		return tb.AtLeast(a, b)
	case "sd":
		if tb.AtLeast(b, a) == tb.True {
			return tb.Sub(b, a)
		}
		return tb.If(tb.AtLeast(a, b), tb.Sub(a, b), tb.Sub(b, a))
	case "abs":
		return tb.If(tb.AtLeast(a, zero), a, negated(a))
	case "min":
		return reduce(args, func(a, b *Term) *Term { return tb.If(tb.AtLeast(b, a), a, b) })
	case "max":
		return reduce(args, func(a, b *Term) *Term { return tb.If(tb.AtLeast(a, b), a, b) })
	case "floor":
		return tb.Floor(a)
	case "ceiling":
		return ceiling(a)
	case "trunc":
		return truncated(a)
	case "frac":
		return tb.Sub(a, truncated(a))
	case "_divides_":
		if n, ok := a.Number(); ok {
			return tb.Equal(tb.Mul(a, tb.Floor(tb.Scale(Int(1).Div(n), b))), b)
		}
	case division, "_quo_", "_rem_":
		if divisor.Sign() == 0 {
			return nil
		}
		quotient := tb.Scale(Int(1).Div(divisor), a)
		if name != division {
			quotient = truncated(quotient)
		}
		if name == "_rem_" {
			return tb.Sub(a, tb.Mul(b, quotient))
		}
		return quotient
	case "_^_":
		exponent, isSmall := divisor.Small()
		base, isNumeral := a.Number()
		isCheap := exponent <= 8 || isNumeral && exponent*len(base.String()) <= maxExponent
		if b.literal != nil && isSmall && isCheap {
			return tb.Mul(slices.Repeat([]*Term{a}, exponent)...)
		}
	}
	return tb.evaluateIntegers(name, args)
}

// evaluateIntegers computes the built-ins that have no law but for numerals.
func (tb *Table) evaluateIntegers(name string, args []*Term) *Term {
	compute := map[string]func(z, x, y *big.Int) *big.Int{
		"gcd": func(z, x, y *big.Int) *big.Int { return z.GCD(nil, nil, x, y) },
		"_&_": (*big.Int).And, "_|_": (*big.Int).Or, "_xor_": (*big.Int).Xor,
	}[name]
	if compute == nil || !every(args, func(arg *Term) bool { return arg.literal != nil && arg.IsOnly(Integers) }) {
		return nil
	}
	return reduce(args, func(a, b *Term) *Term {
		return tb.Numeral(fromInt(compute(new(big.Int), a.literal.number.Rat().Num(), b.literal.number.Rat().Num())))
	})
}

func (tb *Table) evaluateString(name string, args []*Term) *Term {
	switch name {
	case "string _+_":
		return tb.Literal(Strings, args[0].Text()+args[1].Text())
	case "string length":
		return tb.Int(len(args[0].Text()))
	}
	return nil
}

// describeBuiltin says what is known of a built-in that cannot be evaluated.
func (tb *Table) describeBuiltin(t *Term) *Term {
	f, args := t.Op(), t.args
	if t.IsOnly(Rationals) && len(args) == 2 {
		return tb.describeNumber(t)
	}
	// Maude defines the connectives and the fractions by equations, which call other built-ins.
	// An equation of the user's for one of those may give any result.
	hasFractions := tb.builtin(division) != nil
	isExtended := slices.ContainsFunc(tb.ops[1:], func(g *Op) bool { return g.Builtin != "" && g.defined })
	if t.typ.Value || f.defined || isExtended && (f.isConnective() || hasFractions) {
		return nil
	}
	var facts []*Term
	for _, d := range f.Decls {
		if tb.isTotal(d) && len(args) == len(d.Args) {
			facts = append(facts, tb.Implies(tb.fitsDecl(d, t), tb.Is(Type{Sort: d.Result}, t)))
		}
	}
	if f.isConnective() || !hasFractions { // with them, 0 * X is 0 even where X is stuck
		facts = append(facts, tb.describeStuck(t))
	}
	return tb.And(facts...)
}

// builtin returns the operator with a built-in meaning, or nil.
func (th *Theory) builtin(name string) *Op {
	for _, f := range th.ops[1:] {
		if f.Builtin == name {
			return f
		}
	}
	return nil
}

func (f *Op) isConnective() bool {
	return slices.Contains([]string{"and", "or", "xor", "not", "implies"}, f.Builtin)
}

// describeStuck says when a built-in has a result although an argument may be stuck, or out of its sort.
func (tb *Table) describeStuck(t *Term) *Term {
	f, args := t.Op(), t.args
	are := func(value *Term) []*Term { return mapped(args, func(arg *Term) *Term { return tb.Equal(arg, value) }) }
	gives := func(value *Term) *Term { return tb.Equal(t, value) }
	truths := tb.least(func(s SortID) bool { return tb.sorts[s].Literals&Booleans == Booleans })
	sorted := tb.allHave(Type{Sort: truths}, args)
	// On terms of sort Bool, the connectives are those of the Boolean algebra that the stuck calls generate.
	connective := func(only *Term, needs, suffices []*Term) *Term {
		return tb.And(tb.Equal(gives(only), tb.And(needs...)), tb.Implies(sorted, tb.Is(Type{Sort: truths}, t)),
			tb.Implies(tb.And(sorted, tb.Or(suffices...)), gives(tb.Not(only))))
	}
	yes, no := are(tb.True), are(tb.False)
	switch f.Builtin {
	case "and":
		return connective(tb.True, yes, no)
	case "or":
		return connective(tb.False, no, yes)
	case "implies":
		return connective(tb.False, []*Term{yes[0], no[1]}, []*Term{no[0], yes[1]})
	case "not":
		return tb.And(connective(tb.True, no, yes), tb.Implies(gives(tb.False), yes[0]))
	case successor, negation, "number _+_", "number _-_", "number _*_", "number sd", "number min", "number max",
		"number _<_", "number _<=_", "number _>_", "number _>=_", "number _quo_", "number _rem_":
		numbers := []*Term{tb.allHave(LiteralType(Rationals), args)}
		if f.Builtin == "number _quo_" || f.Builtin == "number _rem_" {
			numbers = append(numbers, tb.Not(tb.Equal(args[1], tb.Int(0))))
		}
		return tb.Implies(tb.Is(LiteralType(Rationals|Booleans), t), tb.And(numbers...))
	}
	return tb.True
}

// describeNumber states the laws of division and powers, where they are not linear.
func (tb *Table) describeNumber(t *Term) *Term {
	a, b, zero, one := t.args[0], t.args[1], tb.Int(0), tb.Int(1)
	within := func(low, x, high *Term) *Term { return tb.And(tb.AtLeast(x, low), tb.Less(x, high)) }
	switch t.Op().Builtin {
	case division:
		return tb.Equal(tb.Mul(t, b), a)
	case "number _^_":
		lower := tb.Call(t.Op(), a, tb.Cast(LiteralType(Naturals), tb.Sub(b, one)))
		return tb.If(tb.Equal(b, zero), tb.Equal(t, one), tb.Equal(t, tb.Mul(a, lower)))
	case "number _quo_", "number _rem_":
	default:
		return nil
	}
	quotient, remainder := tb.Call(tb.builtin("number _quo_"), a, b), tb.Call(tb.builtin("number _rem_"), a, b)
	size := tb.If(tb.AtLeast(b, zero), b, tb.Scale(Int(-1), b))
	return tb.And(tb.Equal(a, tb.Add(tb.Mul(quotient, b), remainder)),
		tb.If(tb.AtLeast(a, zero), within(zero, remainder, size), within(zero, tb.Scale(Int(-1), remainder), size)),
		tb.Implies(within(zero, a, b), tb.And(tb.Equal(quotient, zero), tb.Equal(remainder, a))),
		tb.Implies(within(b, a, tb.Add(b, b)), tb.And(tb.Equal(quotient, one), tb.Equal(remainder, tb.Sub(a, b)))))
}
