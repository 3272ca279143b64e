package population

import (
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// checkSupport refuses a module that would break what the evaluation of counts takes for granted.
func checkSupport(system *model.System, claim *model.Claim) {
	m := system.Module
	if m.Loose {
		unsupported("the equations have CafeOBJ's meaning")
	}
	if hasFormula(system, claim) {
		unsupported("the claim holds a formula, has or a fixed constant")
	}
	for _, f := range m.Symbols {
		examine(m, f)
	}
	for _, mb := range m.Memberships {
		isData := mb.Left.IsVar() || mb.Left.IsLiteral() || m.IsConstructor(mb.Left.Symbol())
		for _, sort := range m.BuiltInSorts() {
			if mb.Sort.Leq(sort) && !mb.Left.Sort().Leq(sort) && isData {
				unsupported("the membership at %v adds values to the predefined sort %s", mb.Pos, sort)
			}
		}
	}
}

func unsupported(format string, args ...any) {
	refuse(format+", which stage graphs do not support", args...)
}

// hasFormula reports whether a claim says more than a plain condition can.
func hasFormula(system *model.System, claim *model.Claim) bool {
	isNew := func(f *term.Symbol) bool {
		return f.Special == term.Has || f.Special == term.Reaches || slices.Contains(system.Constants, f)
	}
	return claim.Given.HasFormula() || claim.Then.HasFormula() ||
		slices.ContainsFunc(model.Calls(system.Module, claim.Terms()...), isNew)
}

func examine(m *term.Module, f *term.Symbol) {
	isConstructor := m.IsConstructor(f)
	intoBuiltIn := f.Special == "" && slices.ContainsFunc(f.Decls, func(d term.Decl) bool {
		return isNumberOrBool(m, d.Result)
	})
	markedByUser := slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return d.Ctor && !d.Predefined })
	// That `ceq true = false if C` never applies is an obligation of the specification.
	isChanged := f.Special != term.True && f.Special != term.False &&
		slices.ContainsFunc(m.EquationsOf(f), func(eq *term.Statement) bool { return !eq.Predefined })
	evaluates := func(t *term.Term) bool {
		return !t.IsLiteral() && (!m.IsConstructor(t.Symbol()) || m.EquationsOf(t.Symbol()) != nil)
	}
	switch {
	case isConstructor && intoBuiltIn:
		unsupported("the constructor %s adds values to Bool or the integers", f)
	case markedByUser && f.Special != "" && f.Special != term.Successor:
		unsupported("the predefined operator %s is declared as a constructor", f)
	case isChanged && f.Special != "" && (isConstructor || f.Poly):
		unsupported("an equation changes the predefined operator %s", f)
	case f.IsLazy() && !f.Decls[0].Predefined:
		unsupported("the operator %s has a lazy evaluation strategy", f)
	case isConstructor && f.Identity != nil && f.Identity.Any(evaluates):
		unsupported("the identity of %s can be evaluated further", f)
	case slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return collapsesUpward(f, d) }):
		unsupported("a term of %s can collapse to one that lacks its sort", f)
	case f.Special != "" && !f.Poly && slices.ContainsFunc(f.Decls, func(d term.Decl) bool { return promisesMore(f, d) }):
		unsupported("a declaration gives the results of the predefined operator %s a narrower sort", f)
	}
}

// isNumberOrBool reports whether a sort lies within Bool or the numbers.
func isNumberOrBool(m *term.Module, sort *term.Sort) bool {
	isOfKind := func(s term.Special) bool { return m.Special(s) != nil && m.Special(s).Range == sort.Kind }
	return (isOfKind(term.True) || isOfKind(term.Zero)) && slices.ContainsFunc(m.BuiltInSorts(), sort.Leq)
}

// collapsesUpward reports whether an axiom of f can leave an argument that is not of the declared result sort.
func collapsesUpward(f *term.Symbol, d term.Decl) bool {
	escapes := func(sort *term.Sort) bool { return !sort.Leq(d.Result) }
	vanishes := func(i int) bool { return f.Identity.Sort().Leq(d.Args[i]) && escapes(d.Args[1-i]) }
	return (f.LeftID || f.Comm && f.RightID) && vanishes(0) || (f.RightID || f.Comm && f.LeftID) && vanishes(1) ||
		f.Idem && slices.ContainsFunc(d.Args[0].Meets(d.Args[1]), escapes)
}

// promisesMore reports whether a user's declaration of a built-in claims a sort that its own results may lack.
func promisesMore(f *term.Symbol, d term.Decl) bool {
	if d.Predefined {
		return false
	}
	own := &term.Symbol{Range: f.Range, Attributes: f.Attributes, Decls: predefinedDecls(f)}
	return slices.ContainsFunc(own.Decls, func(e term.Decl) bool {
		var common []*term.Sort
		for i, arg := range d.Args {
			meets := arg.Meets(e.Args[i])
			if len(meets) != 1 {
				return len(meets) > 1
			}
			common = append(common, meets[0])
		}
		return !own.ResultSort(common...).Leq(d.Result)
	})
}

func predefinedDecls(f *term.Symbol) []term.Decl {
	return slices.DeleteFunc(slices.Clone(f.Decls), func(d term.Decl) bool { return !d.Predefined })
}
