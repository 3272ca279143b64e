package ground

import (
	"context"
	"fmt"
	"slices"

	"reprove/rewrite/term"
)

// Builds reports whether f builds values: it is a constructor, or a constant of a theory.
func (w *World) Builds(f *term.Symbol) bool {
	return w.Module.IsConstructor(f) || f.Parameter && f.Arity() == 0 && f.Decls[0].Result.Parameter
}

// IsOpen reports whether a sort is any non-empty set: it is a theory's, or has no terms to be built
// from. Variables of such a sort stand in for its elements, different variables for different ones.
func (w *World) IsOpen(sort *term.Sort) bool {
	if w.open == nil {
		w.findOpenSorts()
	}
	return w.open[sort]
}

func (w *World) findOpenSorts() {
	w.open = map[*term.Sort]bool{}
	inhabited, built := map[*term.Sort]bool{}, map[*term.Sort]bool{}
	mark := func(set map[*term.Sort]bool, sort *term.Sort) {
		for _, above := range sort.Kind.Sorts {
			if sort.Leq(above) {
				set[above] = true
			}
		}
	}
	var decls []term.Decl
	for _, f := range w.Module.Symbols {
		if w.Module.IsConstructor(f) {
			decls = append(decls, f.Decls...)
		}
	}
	for _, mb := range w.Module.Memberships {
		decls = append(decls, term.Decl{Result: mb.Sort})
	}
	for _, d := range decls {
		mark(built, d.Result)
	}
	builtIn := w.Module.BuiltInSorts()
	// A sort that is empty only because its parts are becomes inhabited once they are opened.
	for _, opens := range []func(*term.Sort) bool{
		func(s *term.Sort) bool { return s.Parameter },
		func(s *term.Sort) bool { return !inhabited[s] && !built[s] },
		func(s *term.Sort) bool { return !inhabited[s] },
	} {
		for _, kind := range w.Module.Kinds {
			for _, sort := range slices.Backward(kind.Sorts[1:]) {
				if opens(sort) {
					// The elements of a sort below Nat are numbers, for which nothing can stand in.
					w.open[sort] = !slices.ContainsFunc(builtIn, sort.Leq)
					mark(inhabited, sort)
				}
			}
		}
		for before := -1; before != len(decls); {
			before = len(decls)
			decls = slices.DeleteFunc(decls, func(d term.Decl) bool {
				ready := !slices.ContainsFunc(d.Args, func(arg *term.Sort) bool { return !inhabited[arg] })
				if ready {
					mark(inhabited, d.Result)
				}
				return ready
			})
		}
	}
}

// IsConstructed reports whether t is made of constructors, literals and stand-ins alone.
func (w *World) IsConstructed(t *term.Term) bool {
	if t.IsVar() {
		return w.IsOpen(t.Sort())
	}
	return w.Builds(t.Symbol()) && !slices.ContainsFunc(t.Operands(), func(arg *term.Term) bool { return !w.IsConstructed(arg) })
}

// Values returns s cut down to vars, if it gives each of them a value of its sort.
func (w *World) Values(ctx context.Context, vars []*term.Term, s term.Subst) (term.Subst, error) {
	var values term.Subst
	for _, v := range vars {
		value := s.Lookup(v)
		if value == nil {
			return nil, fmt.Errorf("%v has no value", v)
		}
		normal, err := w.Reducer.Reduce(ctx, value)
		if err != nil {
			return nil, err
		}
		if !normal.Sort().Leq(v.Sort()) || !w.IsConstructed(normal) {
			return nil, fmt.Errorf("%v is no value of %v", value, v)
		}
		values = append(values, term.Binding{Var: v, Value: normal})
	}
	return values, nil
}
