package logic

import (
	"slices"

	"reprove/internal/graph/scc"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// Calls returns the operators with equations that evaluating the terms may come to apply.
// Those that may call each other form a group, and a group comes after the groups that it calls.
func Calls(m *term.Module, terms ...*term.Term) [][]*term.Symbol {
	return scc.Components(called(m, terms), func(f *term.Symbol) []*term.Symbol {
		return called(m, EquationTerms(m.EquationsOf(f)))
	})
}

// called returns the operators with equations in the terms, once for each use.
func called(m *term.Module, terms []*term.Term) (symbols []*term.Symbol) {
	for _, t := range terms {
		t.Any(func(u *term.Term) bool {
			if f := u.Symbol(); f != nil && f.Special == "" && m.EquationsOf(f) != nil {
				symbols = append(symbols, f)
			}
			return false
		})
	}
	return symbols
}

// EquationTerms returns the terms that applying the equations evaluates.
func EquationTerms(equations []*term.Statement) (terms []*term.Term) {
	for _, eq := range equations {
		terms = appendTerms(append(terms, eq.Right), eq.Cond)
	}
	return terms
}

// BlockTerms returns the terms of a block's system, claims and manual steps.
func BlockTerms(b *model.Block) []*term.Term {
	terms := SystemTerms(b.System)
	for _, claim := range b.AllClaims() {
		terms = append(terms, ClaimTerms(claim)...)
	}
	for _, group := range b.Plan {
		for _, hint := range group.Hints {
			terms = appendTerms(append(terms, hint.Cases, hint.Unfold), hint.If)
			for _, binding := range hint.With {
				terms = append(terms, binding.Value)
			}
		}
	}
	for _, s := range slices.Concat(b.Rules, b.Module.Memberships) {
		terms = appendTerms(append(terms, b.Weights[s]), s.Cond)
	}
	return slices.DeleteFunc(terms, func(t *term.Term) bool { return t == nil })
}

// SystemTerms returns the terms of a system's inits and rules.
func SystemTerms(system *model.System) []*term.Term {
	var terms []*term.Term
	for _, init := range system.Inits {
		terms = appendTerms(append(terms, init.Term), init.Cond)
	}
	for _, rule := range system.Rules {
		terms = appendTerms(append(terms, rule.Left, rule.Right), rule.Cond)
	}
	return terms
}

// ClaimTerms returns the terms of a claim, and of the system that it refines.
func ClaimTerms(claim *model.Claim) []*term.Term {
	terms := appendTerms(appendTerms([]*term.Term{claim.Pattern, claim.Image}, claim.Given), claim.Then)
	if claim.Target != nil {
		terms = append(terms, SystemTerms(claim.Target)...)
	}
	return slices.DeleteFunc(terms, func(t *term.Term) bool { return t == nil })
}

func appendTerms(terms []*term.Term, cond term.Condition) []*term.Term {
	for _, fragment := range cond {
		if terms = append(terms, fragment.Left); fragment.Right != nil {
			terms = append(terms, fragment.Right)
		}
	}
	return terms
}

// Terms returns the terms of f, but not their subterms.
func (f *Formula) Terms() []*term.Term {
	var terms []*term.Term
	for _, t := range [2]*term.Term{f.Left, f.Right} {
		if t != nil {
			terms = append(terms, t)
		}
	}
	for _, conjunct := range f.Body {
		terms = append(terms, conjunct.Terms()...)
	}
	return terms
}
