package builtin

import (
	"math/big"
	"slices"
	"strconv"

	"reprove/rewrite/match"
	"reprove/rewrite/term"
)

// tally computes count and sum. As for ==, a variable is a constant of its own, so it can stand in for a value.
func tally(f *term.Symbol, args []*term.Term) *term.Term {
	template, collection := args[0], args[1]
	count, sum := int64(0), new(big.Int)
	for _, element := range Elements(collection) {
		if summand, ok := fit(template, element, f.Decls[0].Result); ok {
			count++
			if summand != nil {
				sum.Add(sum, summand)
			}
		}
	}
	if f.Special == term.Sum {
		return f.Signature.BigInt(sum)
	}
	return f.Signature.Int(count)
}

func has(f *term.Symbol, args []*term.Term) *term.Term {
	return f.Signature.Bool(slices.ContainsFunc(Elements(args[1]), func(element *term.Term) bool {
		_, fits := fit(args[0], element, nil)
		return fits
	}))
}

// Elements returns what has, count and sum range over in t: the arguments of an
// assoc operator on top, none for such an operator's identity, or else t itself.
func Elements(t *term.Term) []*term.Term {
	if t.IsVar() {
		return []*term.Term{t}
	}
	if t.Symbol().Assoc {
		return t.Args()
	}
	for _, f := range t.Symbol().Signature.Symbols {
		if f.Assoc && f.Identity != nil && term.Equal(t, f.Identity) {
			return nil
		}
	}
	return []*term.Term{t}
}

// fit reports whether t fits a template, whose Summands stand for integers of the given sort. It also
// returns the total of those, or nil if there is none. Where axioms allow several
// ways to fit, the first counts.
func fit(template, t *term.Term, numbers *term.Sort) (summand *big.Int, ok bool) {
	switch f := template.Symbol(); {
	case template.Is(term.Wildcard):
		return nil, true
	case template.Is(term.Summand):
		if summand, ok = t.Int(); ok && t.Sort().Leq(numbers) {
			return summand, true
		}
		return nil, false
	case len(template.Args()) == 0:
		return nil, term.Equal(template, t)
	case f.Assoc || f.Comm || f.Idem || f.Identity != nil || f.Special != "":
		return fitModuloAxioms(template, t, numbers)
	case f != t.Symbol():
		return nil, false
	}
	for i, arg := range template.Args() {
		part, ok := fit(arg, t.Args()[i], numbers)
		if !ok {
			return nil, false
		}
		summand = plus(summand, part)
	}
	return summand, true
}

func fitModuloAxioms(template, t *term.Term, numbers *term.Sort) (summand *big.Int, ok bool) {
	var holes term.Subst // from each variable of the pattern to the constant that it replaces
	var pattern func(*term.Term) *term.Term
	pattern = func(u *term.Term) *term.Term {
		if !u.Is(term.Wildcard) && !u.Is(term.Summand) {
			return u.Map(pattern)
		}
		v := term.Var(strconv.Itoa(len(holes)), u.Kind().Top())
		holes = append(holes, term.Binding{Var: v, Value: u})
		return v
	}
	compiled := match.Compile(pattern(template))
	var constants term.Subst
	for _, v := range template.AppendVars(nil) {
		constants = constants.Bind(v, v)
	}
	exhausted := compiled.Each(t, constants, func(s term.Subst) bool {
		summand = nil
		for _, hole := range holes {
			part, fits := fit(hole.Value, s.Lookup(hole.Var), numbers)
			if !fits {
				return true
			}
			summand = plus(summand, part)
		}
		return false
	})
	return summand, !exhausted
}

// plus adds two numbers, of which either may be missing.
func plus(x, y *big.Int) *big.Int {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	return new(big.Int).Add(x, y)
}
