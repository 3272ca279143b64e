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
		terms = append(terms, group.Ranking...)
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
	terms := appendTerms(appendTerms([]*term.Term{claim.Pattern, claim.Goal, claim.Image}, claim.Given), claim.Then)
	if claim.Target != nil {
		terms = append(terms, SystemTerms(claim.Target)...)
	}
	return slices.DeleteFunc(terms, func(t *term.Term) bool { return t == nil })
}

func appendTerms(terms []*term.Term, cond term.Condition) []*term.Term {
	return cond.AppendTerms(terms)
}

// Exceeds reports whether a claim, or the inits that it depends on, say more than a Formula can: they hold
// a formula, or come to use `has` or a fixed constant.
func Exceeds(system *model.System, claim *model.Claim) bool {
	cond := slices.Concat(claim.Given, claim.Then)
	var inits []model.Init
	if claim.Kind != model.Equation {
		inits = system.Inits
	}
	if claim.Target != nil {
		inits = slices.Concat(inits, claim.Target.Inits)
	}
	terms := ClaimTerms(claim)
	for _, init := range inits {
		cond, terms = append(cond, init.Cond...), append(terms, init.Term)
	}
	return cond.HasFormula() || UsesNewOperators(system, cond.AppendTerms(terms)...)
}

// UsesNewOperators reports whether evaluating the terms may come to `has` or to a fixed constant.
func UsesNewOperators(system *model.System, terms ...*term.Term) bool {
	seen := map[*term.Symbol]bool{}
	isNew := func(t *term.Term) bool {
		f := t.Symbol()
		if f == nil || seen[f] {
			return false
		}
		seen[f] = true
		for _, eq := range system.Module.EquationsOf(f) {
			if !eq.Predefined {
				terms = eq.Cond.AppendTerms(append(terms, eq.Left, eq.Right))
			}
		}
		return f.Special == term.Has || slices.Contains(system.Constants, f)
	}
	for i := 0; i < len(terms); i++ {
		if terms[i].Any(isNew) {
			return true
		}
	}
	return false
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
