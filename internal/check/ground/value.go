package ground

import (
	"context"
	"fmt"
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// Builds reports whether f builds values: it is a constructor, or a constant of a theory.
func (w *World) Builds(f *term.Symbol) bool {
	return w.Module.IsConstructor(f) || f.Parameter && f.Arity() == 0 && f.Decls[0].Result.Parameter ||
		slices.Contains(w.Extra, f)
}

// HasStandIns reports whether variables of a sort stand in for its elements, different variables for
// different ones. That is so for an open sort, unless it has those of a subsort, or its elements are built in.
func (w *World) HasStandIns(sort *term.Sort) bool {
	if w.standIns == nil {
		open, builtIn := model.OpenSorts(w.Module), w.Module.BuiltInSorts()
		w.standIns = map[*term.Sort]bool{}
		for s := range open {
			inherits := !s.Parameter && slices.ContainsFunc(s.Kind.Sorts, func(sub *term.Sort) bool {
				return sub != s && sub.Leq(s) && open[sub]
			})
			w.standIns[s] = open[s] && !inherits && (s.Parameter || !w.Literal) && !slices.ContainsFunc(builtIn, s.Leq)
		}
	}
	return w.standIns[sort]
}

// IsConstructed reports whether t is made of constructors, literals and stand-ins alone.
func (w *World) IsConstructed(t *term.Term) bool {
	if t.IsVar() {
		return w.HasStandIns(t.Sort())
	}
	return w.Builds(t.Symbol()) && !slices.ContainsFunc(t.Operands(), func(arg *term.Term) bool {
		return !w.IsConstructed(arg)
	})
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
