package flat

import (
	"slices"
	"strings"

	"reprove/checker"
	"reprove/rewrite/term"
)

// overrides reports whether a user's equation for a built-in may apply where the logic takes the built-in to.
//
// Maude computes on integers, floats and text before it tries any equation. But it defines the connectives and the
// fractions by equations, and tries the user's own first: `eq not P = P` changes `not true`.
func (th *Theory) overrides(eq *term.Statement) bool {
	f, args := eq.Left.Symbol(), eq.Left.Args()
	family, name, _ := strings.Cut(string(f.Special), " ")
	switch term.Special(family) {
	case "", "string", "qid", "float":
		return false
	case term.Not, term.And, term.Or, term.Xor, term.Implies:
		return !slices.ContainsFunc(args, func(arg *term.Term) bool { return !th.mayBe(arg, checker.Booleans) })
	case "number", term.Division:
		dividesByZero := slices.Contains([]string{"", "_quo_", "_rem_"}, name) && args[1].Is(term.Zero)
		isForIntegers := name == "" || len(args) == 1 // as floor(I) = I is
		return !dividesByZero && th.meetsFractions(args, isForIntegers)
	}
	return true
}

// mayBe reports whether a pattern may match a literal of some classes.
func (th *Theory) mayBe(pattern *term.Term, classes checker.Literals) bool {
	if pattern.IsVar() {
		isRefined := slices.ContainsFunc(th.System.Module.Memberships, func(mb *term.Statement) bool {
			return mb.Sort.Leq(pattern.Sort())
		})
		return isRefined || th.Flat.Sorts[th.sorts[pattern.Sort()]-1].Literals&classes != 0
	}
	f := pattern.Symbol()
	return literalOf(pattern) != nil || f.Identity != nil || f.Idem || f.Parameter
}

// meetsFractions reports whether an equation of RAT may match the same arguments as some patterns. Those equations
// take any terms of sort Rat, stuck or not, and most need a fraction among them.
func (th *Theory) meetsFractions(patterns []*term.Term, evenIntegers bool) bool {
	division := th.System.Module.Special(term.Division)
	if division == nil {
		return false
	}
	mayBeRational := func(pattern *term.Term) bool {
		takes := func(d term.Decl) bool { return d.Predefined && pattern.Sort().Leq(d.Result) }
		return th.mayBe(pattern, checker.Rationals) || slices.ContainsFunc(division.Decls, takes)
	}
	mayBeFraction := func(pattern *term.Term) bool {
		isInteger := pattern.IsLiteral() || pattern.Is(term.Zero)
		return pattern.Is(term.Division) || !isInteger && th.mayBe(pattern, checker.Rationals&^checker.Integers)
	}
	return !slices.ContainsFunc(patterns, func(pattern *term.Term) bool { return !mayBeRational(pattern) }) &&
		(evenIntegers || slices.ContainsFunc(patterns, mayBeFraction))
}

// predefinedLiterals has the literals of each sort that a total built-in takes, from Bool, Nat and NzNat to Qid.
var predefinedLiterals = []checker.Literals{
	checker.Booleans, checker.Naturals, checker.PositiveIntegers, checker.Integers, checker.Integers &^ checker.Zero,
	checker.Rationals, checker.Rationals &^ checker.Zero, checker.PositiveIntegers | checker.PositiveFractions,
	checker.Strings, checker.Chars, checker.Qids,
}

// refuseMixedLiterals refuses a subsort such as Qid < Nat or Zero < NzNat, after which 'a + 1 or 1 quo 0 would be a
// call within its declaration, and yet have no value.
func (th *Theory) refuseMixedLiterals() {
	taken := map[checker.Literals]checker.SortID{}
	for _, f := range th.Flat.Ops {
		for _, d := range f.Decls {
			for _, arg := range d.Args {
				s := th.Flat.Sorts[arg-1]
				if !d.Total || taken[s.Literals] == arg {
					continue
				}
				if taken[s.Literals] != 0 || !slices.Contains(predefinedLiterals, s.Literals) {
					refuse("a subsort gives further literals to %s or to one of its subsorts", s.Name)
				}
				taken[s.Literals] = arg
			}
		}
	}
}
