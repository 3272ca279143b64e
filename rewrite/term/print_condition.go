package term

import (
	"slices"
	"strings"
)

func (c Condition) String() string { return Printer{}.Condition(c) }

// String returns the token that a Fragment of this form is written with.
func (f Form) String() string {
	return [...]string{Equals: "=", Matches: ":=", HasSort: ":", Rewrites: "=>",
		Negation: "~", Disjunction: `\/`, Implication: "->", Forall: "forall", Exists: "exists", Named: "define"}[f]
}

// Conjunction returns a condition with no formula as Maude shows it, but that T = true is written T.
func (p Printer) Conjunction(c Condition) string {
	fragments := make([]string, len(c))
	for i, fragment := range c {
		fragments[i] = p.fragment(fragment)
	}
	return strings.Join(fragments, ` /\ `)
}

func (p Printer) fragment(f Fragment) string {
	switch {
	case f.Form == HasSort:
		return p.Term(f.Left) + " : " + f.Sort.Name
	case f.IsAssertion():
		return p.print(f.Left, true)
	}
	return p.Pair(f.Left, f.Form.String(), f.Right)
}

// Condition returns c as it is written in a proof block, which is nothing if it is empty.
func (p Printer) Condition(c Condition) string {
	if len(c) == 0 {
		return ""
	}
	return p.whole(c)
}

func (p Printer) whole(c Condition) string { return p.formula(c, anyFormula, true) }

// A level says how tightly a formula must bind to need no brackets.
type level int

const (
	anyFormula level = iota
	disjunctionLevel
	conjunctionLevel
	operandLevel
)

// formula writes c at a level. A quantifier needs brackets unless nothing follows it.
func (p Printer) formula(c Condition, at level, isLast bool) string {
	switch {
	case len(c) == 0:
		return "true"
	case len(c) > 1 && at > conjunctionLevel:
		return "(" + p.whole(c) + ")"
	case len(c) > 1:
		parts := make([]Condition, len(c))
		for i := range c {
			parts[i] = c[i : i+1]
		}
		return p.joined(parts, `/\`, operandLevel, isLast)
	}
	switch f := c[0]; {
	case f.Form == Implication && at > anyFormula, f.Form == Disjunction && at > disjunctionLevel, f.IsQuantifier() &&
		!isLast:
		return "(" + p.whole(c) + ")"
	case f.Form == Implication:
		return p.formula(f.Parts[0], disjunctionLevel, false) + " -> " + p.formula(f.Parts[1], anyFormula, isLast)
	case f.Form == Disjunction && len(f.Parts) == 0:
		return "false"
	case f.Form == Disjunction:
		return p.joined(f.Parts, `\/`, conjunctionLevel, isLast)
	case f.Form == Negation:
		return p.negation(f.Parts[0])
	case f.IsQuantifier():
		f = p.withOwnNames(f)
		return f.Form.String() + " " + p.list(f.Terms, " ", false) + " : " + p.whole(f.Parts[0])
	case f.Form == Named && len(f.Terms) == 0:
		return f.Name
	case f.Form == Named:
		return f.Name + "(" + p.list(f.Terms, ", ", true) + ")"
	case looksLikeFormula(f.Left) || f.Right != nil && looksLikeFormula(f.Right):
		p.Parens = true
		if f.IsAssertion() && f.Left.Symbol().Name != "~_" && isConnective(f.Left) {
			return p.Pair(f.Left, "=", f.Right)
		}
	}
	return p.fragment(c[0])
}

func (p Printer) joined(parts []Condition, word string, at level, isLast bool) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = p.formula(part, at, isLast && i == len(parts)-1)
	}
	return strings.Join(texts, " "+word+" ")
}

// negation brackets all but a call, since `~ X > 5` would also read as a term.
func (p Printer) negation(c Condition) string {
	if len(c) == 1 {
		f := c[0]
		if f.Form == Named || f.IsAssertion() && (f.Left.IsVar() || f.Left.Symbol().Mixfix() == nil) {
			return "~ " + p.whole(c)
		}
	}
	return "~ (" + p.whole(c) + ")"
}

func (p Printer) list(terms []*Term, separator string, kindKnown bool) string {
	texts := make([]string, len(terms))
	for i, t := range terms {
		w := writer{Printer: p}
		texts[i] = string(w.writeAt(t, place{bound: PrefixPrec, kindKnown: kindKnown}))
	}
	return strings.Join(texts, separator)
}

// withOwnNames gives the variables of a quantifier the names that they had before they were renamed apart,
// where that captures nothing.
func (p Printer) withOwnNames(f Fragment) Fragment {
	for _, v := range f.Terms {
		own := Var(v.Name()[:max(strings.LastIndexByte(v.Name(), '\''), 0)], v.Sort())
		declared := p.Vars[own.Name()]
		isRenamed := p.Vars[v.Name()] == nil && declared != nil && Equal(declared, own)
		isUsed := func(t *Term) bool { return t.Contains(own) }
		if isRenamed && !slices.ContainsFunc(Condition{f}.AppendTerms(nil), isUsed) {
			f = Condition{f}.Map(Subst{{v, own}}.Apply)[0]
		}
	}
	return f
}

// looksLikeFormula reports whether the text of t, with no more brackets than it needs, might be read as a formula.
func looksLikeFormula(t *Term) bool {
	return isConnective(t) || slices.ContainsFunc(t.Operands(), looksLikeFormula)
}

func isConnective(t *Term) bool {
	f := t.Symbol()
	if f == nil || !slices.Contains([]string{"~_", `_\/_`, `_/\_`, "_->_"}, f.Name) {
		return false
	}
	truth := f.Signature.Special(True)
	return f.Name == "~_" || truth != nil && truth.Range == f.Range
}
