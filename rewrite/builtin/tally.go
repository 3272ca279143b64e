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
	template, total := args[0], new(big.Int)
	for _, element := range Elements(args[1]) {
		if f.Special == term.Sum {
			addSummands(total, template, element, f.Decls[0].Result)
		} else if fits(template, element) {
			total.Add(total, big.NewInt(1))
		}
	}
	return f.Signature.BigInt(total)
}

func has(f *term.Symbol, args []*term.Term) *term.Term {
	isWanted := func(element *term.Term) bool { return fits(args[0], element) }
	return f.Signature.Bool(slices.ContainsFunc(Elements(args[1]), isWanted))
}

// Elements returns what has, count and sum range over in t: the arguments of a
// collection on top, none for the identity of one, or else t itself. A stuck sum is no collection.
func Elements(t *term.Term) []*term.Term {
	isCollection := func(f *term.Symbol) bool { return f.Assoc && f.Special == "" }
	if t.IsVar() {
		return []*term.Term{t}
	}
	if isCollection(t.Symbol()) {
		return t.Args()
	}
	for _, f := range t.Symbol().Signature.Symbols {
		if isCollection(f) && f.Identity != nil && term.Equal(t, f.Identity) {
			return nil
		}
	}
	return []*term.Term{t}
}

func isSummand(t *term.Term) bool { return t.Is(term.Summand) }

func isHole(t *term.Term) bool { return t.Symbol().IsHole() }

// isPlain reports whether a term with f on top can be taken apart in just one way.
func isPlain(f *term.Symbol) bool {
	return !f.Assoc && !f.Comm && !f.Idem && f.Identity == nil && f.Special == ""
}

// fits reports whether t is a template with any terms in its holes.
func fits(template, t *term.Term) bool {
	switch {
	case isHole(template):
		return true
	case len(template.Args()) == 0:
		return term.Equal(template, t)
	case isPlain(template.Symbol()):
		return template.Symbol() == t.Symbol() && slices.EqualFunc(template.Args(), t.Args(), fits)
	}
	return !eachFit(template, t, func(term.Subst) bool { return false })
}

// addSummands adds to total the integer of the given sort that t has at the Summand of a template, if it fits.
// Where a multiset in t fits in several ways, each element that can take the place counts. Of any other ways, the
// first that has such an integer does.
func addSummands(total *big.Int, template, t *term.Term, numbers *term.Sort) {
	add := func(summand *term.Term) bool {
		n, isInteger := summand.Int()
		if !isInteger || !summand.Sort().Leq(numbers) {
			return false
		}
		total.Add(total, n)
		return true
	}
	f, args := template.Symbol(), template.Args()
	at := slices.IndexFunc(args, func(arg *term.Term) bool { return arg.Any(isSummand) })
	switch {
	case isSummand(template):
		add(t)
	case at < 0: // an equation has taken the Summand away
	case isPlain(f):
		if fits(template, t) {
			addSummands(total, args[at], t.Args()[at], numbers)
		}
	case f.Assoc && f.Comm && f.Identity != nil && !isSummand(args[at]):
		without := func(parts []*term.Term, i int) *term.Term {
			return term.App(f, slices.Delete(slices.Clone(parts), i, i+1)...)
		}
		others, elements := without(args, at), t.Elements(f)
		for i, element := range elements {
			if fits(args[at], element) && fits(others, without(elements, i)) {
				addSummands(total, args[at], element, numbers)
			}
		}
	default:
		eachFit(template, t, func(s term.Subst) bool { return !add(marked(s, term.Summand)) })
	}
}

// eachFit yields what stands in the holes, in each way that t fits a template modulo axioms.
// It returns false as soon as yield does.
func eachFit(template, t *term.Term, yield func(term.Subst) bool) bool {
	holes := 0
	var pattern func(*term.Term) *term.Term
	pattern = func(u *term.Term) *term.Term {
		if !isHole(u) {
			return u.Map(pattern)
		}
		if holes++; u.Is(term.Wildcard) {
			return term.Var(strconv.Itoa(holes), u.Kind().Top())
		}
		return term.Var(markName(u.Symbol().Special), u.Kind().Top())
	}
	compiled := match.Compile(pattern(template))
	var constants term.Subst
	for _, v := range template.AppendVars(nil) {
		constants = constants.Bind(v, v)
	}
	return compiled.Each(t, constants, yield)
}

// markName has a space, and so is the name of no user's variable.
func markName(mark term.Special) string { return "the " + string(mark) }

// marked returns what a fit has at a hole other than a wildcard, or nil.
func marked(fit term.Subst, mark term.Special) *term.Term {
	for _, b := range fit {
		if b.Var.Name() == markName(mark) {
			return b.Value
		}
	}
	return nil
}
