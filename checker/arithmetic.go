package checker

import (
	"fmt"
	"slices"
	"strings"
)

// Farkas (formula, factor, formula, factor...) gives the clause of the formulas. If they were all false, their
// multiples would add up to a bound that the types of its monomials rule out.
var Farkas = newRule("farkas", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	var formulas []*Term
	var sum Linear // it is at least 0
	strict := false
	for pair := range slices.Chunk(terms, 2) {
		factor, _ := pair[1].Number()
		atom, positive := pair[0].Atom()
		formulas = append(formulas, pair[0])
		if atom.head.Form == Equal && !positive {
			sum.gather(factor, tb.LinearOf(atom.args[0]))
			sum.gather(factor.Neg(), tb.LinearOf(atom.args[1]))
			continue
		}
		require(atom.head.Form == NonNegative && factor.Sign() > 0, "a part is no positive multiple of a bound")
		l := tb.LinearOf(atom.args[0])
		switch {
		case !positive:
			sum.gather(factor, l)
		case l.IsIntegral(): // and so is its constant, in a bound
			sum.gather(factor.Neg(), Linear{l.Constant.Add(Int(1)), l.Terms})
		default:
			sum.gather(factor.Neg(), l)
			strict = true
		}
	}
	excess, bounded := tb.lowerBound(sum.times(Int(-1)))
	require(bounded && (excess.Sign() > 0 || strict && excess.Sign() == 0), "a sum of bounds is not false")
	return clause(formulas...)
})

// Antisymmetry (number, number) says that they are equal, or that one is less.
var Antisymmetry = newRule("antisymmetry", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	a, b := terms[0], terms[1]
	require(areOnly(Rationals, a, b), "a compared term may be no number")
	return clause(tb.Equal(a, b), tb.Less(a, b), tb.Less(b, a))
})

// Bracket (equality of numbers) restates it as two bounds.
var Bracket = newLaw("bracket", func(tb *Table, t *Term) *Term {
	if t.head.Form != Equal || !areOnly(Rationals, t.args...) {
		return nil
	}
	return tb.And(tb.AtLeast(t.args[0], t.args[1]), tb.AtLeast(t.args[1], t.args[0]))
})

// Rearrange (a, b, c, d) restates a = b as c = d, where the differences of these numbers are proportional.
var Rearrange = newRule("rearrange", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	require(areOnly(Rationals, terms...), "a rearranged term may be no number")
	before, after := tb.LinearOf(tb.Sub(terms[0], terms[1])), tb.LinearOf(tb.Sub(terms[2], terms[3]))
	ratio := before.Terms[0].Factor.Div(after.Terms[0].Factor)
	require(tb.SumOf(before.Plus(ratio.Neg(), after)) == tb.Int(0), "two differences are not proportional")
	return equation(tb.Equal(terms[0], terms[1]), tb.Equal(terms[2], terms[3]))
})

// Multiply (number, number) says that their product is not negative, if neither is.
var Multiply = newRule("multiply", func(tb *Table, terms []*Term, _ []*Fact) *Fact {
	a, b, zero := terms[0], terms[1], tb.Int(0)
	return clause(tb.Less(a, zero), tb.Less(b, zero), tb.AtLeast(tb.Mul(a, b), zero))
})

// inClasses says that a number is in one of the classes.
func (tb *Table) inClasses(classes Literals, t *Term) *Term {
	zero := tb.Int(0)
	sign := func(negative, nothing, positive bool) *Term {
		switch {
		case negative && positive:
			return tb.Or(tb.Bool(nothing), tb.Not(tb.Equal(t, zero)))
		case positive && nothing:
			return tb.AtLeast(t, zero)
		case negative && nothing:
			return tb.AtLeast(zero, t)
		}
		return tb.Or(tb.And(tb.Bool(negative), tb.Less(t, zero)), tb.And(tb.Bool(nothing), tb.Equal(t, zero)),
			tb.And(tb.Bool(positive), tb.Less(zero, t)))
	}
	has := func(class Literals) bool { return classes&class != 0 }
	return tb.If(tb.Equal(tb.Floor(t), t),
		sign(has(NegativeIntegers), has(Zero), has(PositiveIntegers)),
		sign(has(NegativeFractions), has(Zero) && has(NegativeFractions|PositiveFractions), has(PositiveFractions)))
}

// AskSolver (formulas) gives their clause, on the word of the table's solver.
var AskSolver = newRule("solver", func(tb *Table, formulas []*Term, _ []*Fact) *Fact {
	query := tb.Query(formulas)
	require(tb.Solver != nil && tb.Solver(query), "the solver does not confirm a leaf")
	fact := clause(formulas...)
	fact.hypothesis = &Hypothesis{BySolver, query, tb.Or(formulas...)}
	return fact
})

// Query returns the SMT-LIB commands which say that some formulas are all false. It keeps only their arithmetic, and
// no name of the user's.
func (tb *Table) Query(formulas []*Term) string {
	var text strings.Builder
	names := map[*Term]string{}
	var write func(*Term) string
	write = func(t *Term) string {
		tb.spend(termWords)
		if n, ok := t.Number(); ok {
			tb.spend(3 * n.words())
			return numeral(n)
		}
		parts := func() string { return strings.Join(mapped(t.args, write), " ") }
		switch form := t.head.Form; {
		case form == Sum:
			sum := []string{write(t.args[0])}
			for pair := range slices.Chunk(t.args[1:], 2) {
				sum = append(sum, fmt.Sprintf("(* %s %s)", write(pair[0]), write(pair[1])))
			}
			return "(+ " + strings.Join(sum, " ") + ")"
		case form == Product:
			return "(* " + parts() + ")"
		case form == Not:
			return "(not " + parts() + ")"
		case form == NonNegative:
			return "(>= " + parts() + " 0)"
		case form == Equal && areOnly(Rationals, t.args...):
			return "(= " + parts() + ")"
		case names[t] == "":
			names[t] = fmt.Sprint("x", len(names))
			text.WriteString(declaration(names[t], t))
		}
		return names[t]
	}
	for _, formula := range formulas {
		assertion := write(tb.Not(formula))
		fmt.Fprintf(&text, "(assert %s)\n", assertion)
	}
	return text.String()
}

func numeral(n Number) string {
	switch {
	case n.Sign() < 0:
		return "(- " + numeral(n.Neg()) + ")"
	case n.IsInt():
		return n.String()
	}
	return fmt.Sprintf("(/ %s %s)", n.Rat().Num(), n.Rat().Denom())
}

func declaration(name string, t *Term) string {
	sort := "Real"
	switch {
	case t.IsOnly(Booleans):
		return fmt.Sprintf("(declare-const %s Bool)\n", name)
	case t.IsOnly(Integers):
		sort = "Int"
	}
	text := fmt.Sprintf("(declare-const %s %s)\n", name, sort)
	if least, ok := LeastOf(t.table.Only(t.typ)); ok {
		text += fmt.Sprintf("(assert (>= %s %s))\n", name, least)
	}
	return text
}
