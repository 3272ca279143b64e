package script

import (
	"slices"

	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// missingRest warns of a pattern that lists the elements of a multiset, and no rest. The multiset is the
// whole state or, in an invariant, an argument whose size the system leaves open.
func (s *Scope) missingRest(c *model.Claim) *diag.Error {
	if c.Pattern == nil {
		return nil
	}
	for _, f := range s.block.Module.Symbols {
		if !isCollection(f) || !f.Comm {
			continue
		}
		isExact := func(t *term.Term) bool { return t.Kind() == f.Range && len(t.Elements(f)) > 0 && !hasRest(t, f) }
		wrapsExact := func(t *term.Term) bool {
			for i, arg := range t.Args() {
				if g := t.Symbol(); !g.Assoc && !g.Object && isExact(arg) && s.leavesOpen(g, i, f) {
					return true
				}
			}
			return false
		}
		isExactState := !c.Pattern.IsVar() && isExact(c.Pattern) && s.holdsStates(f)
		if isExactState || c.Kind == model.Safety && c.Pattern.Any(wrapsExact) {
			return diag.Warningf(c.Pos, "the pattern of %s matches only a state with exactly these elements", c.Name).
				WithHint("add a variable of sort %s for the rest", f.Decls[0].Result)
		}
	}
	return nil
}

// holdsStates reports whether an initial state or a rule has f on top.
func (s *Scope) holdsStates(f *term.Symbol) bool {
	return slices.ContainsFunc(s.block.Inits, func(init model.Init) bool { return init.Term.Symbol() == f || canHold(init.Term, f) }) ||
		slices.ContainsFunc(s.block.Rules, func(r *term.Statement) bool { return r.Left.Symbol() == f || r.Right.Symbol() == f })
}

// leavesOpen reports whether an init or a rule has any number of elements of f in argument i of g.
func (s *Scope) leavesOpen(g *term.Symbol, i int, f *term.Symbol) bool {
	return slices.ContainsFunc(s.block.Terms(), func(whole *term.Term) bool {
		return whole.Any(func(t *term.Term) bool { return t.Symbol() == g && !t.IsLiteral() && hasRest(t.Args()[i], f) })
	})
}

func hasRest(t *term.Term, f *term.Symbol) bool {
	return slices.ContainsFunc(t.Elements(f), func(e *term.Term) bool { return canHold(e, f) })
}

// canHold reports whether t is a variable that can stand for several elements joined by f.
func canHold(t *term.Term, f *term.Symbol) bool {
	return t.IsVar() && slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Result.Leq(t.Sort()) })
}
