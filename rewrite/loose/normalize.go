package loose

import (
	"slices"

	"reprove/rewrite/term"
)

// A Normalizer says the terms of a classified module with the built-ins that Maude's terms have too.
// It is for one goroutine.
type Normalizer struct {
	m         *term.Module
	specified map[*term.Sort]bool
}

// NewNormalizer returns the Normalizer of a module.
func NewNormalizer(m *term.Module) *Normalizer { return &Normalizer{m, map[*term.Sort]bool{}} }

// Term returns t with and-also, or-else and iff replaced, and with _==_ and _=/=_ where they are equality.
func (n *Normalizer) Term(t *term.Term) *term.Term { return n.comparisons(plainConnectives(t)) }

func plainConnectives(t *term.Term) *term.Term {
	if t.IsVar() || t.IsLiteral() {
		return t
	}
	t = t.MapOperands(plainConnectives)
	if t.IsVar() || !t.Symbol().Decls[0].Predefined {
		return t
	}
	f := t.Symbol()
	sig := f.Signature
	switch {
	case f.Name == "_and-also_":
		return term.App(sig.Special(term.And), t.Args()...)
	case f.Name == "_or-else_":
		return term.App(sig.Special(term.Or), t.Args()...)
	case f.Name == "_iff_":
		return term.App(sig.Instance(term.Equality, f.Range), t.Args()...)
	case f.Special == term.Successor && t.Sort().IsKind() && sig.Special(term.Minus) != nil:
		// CafeOBJ's s_ takes any integer.
		n, base := t.Power()
		return term.App(sig.Special("number _+_"), base, sig.BigInt(n))
	}
	return t
}

// IsComparison reports whether f is _==_ or _=/=_. A classified module has them only where they mean nothing.
func IsComparison(f *term.Symbol) bool { return f != nil && f.Poly && f.Special == "" }

// comparisons makes _==_ equality between fully specified values. Elsewhere CafeOBJ calls two names different,
// though they may stand for one value, so nothing is to be concluded.
func (n *Normalizer) comparisons(t *term.Term) *term.Term {
	if t.IsVar() || t.IsLiteral() {
		return t
	}
	t = t.MapOperands(n.comparisons)
	f := t.Symbol()
	if !IsComparison(f) || !n.isSpecified(t.Arg(0).Sort()) || !n.isSpecified(t.Arg(1).Sort()) {
		return t
	}
	equal := term.App(n.m.Instance(term.Equality, f.Domain[0]), t.Args()...)
	if f.Name == "_==_" {
		return equal
	}
	return term.App(n.m.Special(term.Not), equal)
}

// isSpecified reports whether each value of a sort is built of constructors whose terms all differ.
func (n *Normalizer) isSpecified(sort *term.Sort) bool {
	if _, known := n.specified[sort]; !known {
		n.specified[sort] = !slices.ContainsFunc(n.parts(sort), n.isVague)
	}
	return n.specified[sort]
}

func (n *Normalizer) isVague(sort *term.Sort) bool {
	return sort.IsKind() || sort.Open || sort.Parameter || sort.Quotient || n.hasUnknownConstructor(sort)
}

func (n *Normalizer) hasUnknownConstructor(sort *term.Sort) bool {
	return slices.ContainsFunc(n.m.Symbols, func(f *term.Symbol) bool {
		gives := func(d term.Decl) bool { return d.Result == sort }
		return f.Builds && f.Unspecified && slices.ContainsFunc(f.Decls, gives)
	})
}

// parts returns the sorts that the values of a sort, and their parts, may have.
func (n *Normalizer) parts(sort *term.Sort) []*term.Sort {
	parts := below(sort)
	for i := 0; i < len(parts); i++ {
		for _, f := range n.m.Symbols {
			for _, d := range f.Decls {
				if !f.Builds || d.Result != parts[i] {
					continue
				}
				for _, arg := range d.Args {
					known := func(s *term.Sort) bool { return slices.Contains(parts, s) }
					parts = append(parts, slices.DeleteFunc(below(arg), known)...)
				}
			}
		}
	}
	return parts
}
