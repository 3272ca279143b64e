package ground

import (
	"context"
	"slices"

	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A fixed constant is evaluated as a variable of the same name, to which a trace or a witness gives a value.

// maxValuations is how many Reducers are kept for helpers that use fixed constants.
const maxValuations = 256

func (w *World) liftConstants() {
	for _, f := range w.Constants {
		w.constants = append(w.constants, term.Var(f.Name, f.Decls[0].Result))
	}
	w.helpersUseConstants = w.Constants != nil &&
		slices.ContainsFunc(w.Module.Equations, func(eq *term.Statement) bool {
			return slices.ContainsFunc(eq.Cond.AppendTerms([]*term.Term{eq.Right}), func(t *term.Term) bool {
				return w.Lift(t) != t
			})
		})
}

// Lift returns t with a variable for each fixed constant.
func (w *World) Lift(t *term.Term) *term.Term {
	if w.Constants == nil || t.IsVar() {
		return t
	}
	if i := slices.Index(w.Constants, t.Symbol()); i >= 0 {
		return w.constants[i]
	}
	return t.MapOperands(w.Lift)
}

// Fixed returns the values that s gives to fixed constants.
func (w *World) Fixed(s term.Subst) term.Subst { return Only(s, w.constants) }

// withConstants adds to the variables of a statement the fixed constants that it may use through helpers.
func (w *World) withConstants(vars []*term.Term) []*term.Term {
	if !w.helpersUseConstants {
		return vars
	}
	all := slices.Clone(w.constants)
	for _, v := range vars {
		all = v.AppendVars(all)
	}
	return all
}

// reducerAt returns a Reducer whose helpers know the values that s gives to fixed constants.
func (w *World) reducerAt(s term.Subst) *reduce.Reducer {
	if !w.helpersUseConstants || !Binds(s, w.constants) {
		return w.Reducer
	}
	values := w.Fixed(s)
	same := func(a, b term.Binding) bool { return term.Equal(a.Value, b.Value) }
	for _, known := range w.valuations {
		if slices.EqualFunc(known.values, values, same) {
			return known.reducer
		}
	}
	system := w.System
	for i, b := range values {
		system = system.With(&term.Statement{Left: term.App(w.Constants[i]), Right: b.Value})
	}
	r := reduce.New(system.Module)
	r.Limits, r.Interpret = w.Reducer.Limits, w.Reducer.Interpret
	w.valuations = append(w.valuations[:len(w.valuations)%maxValuations], valuation{values, r})
	return r
}

type valuation struct {
	values  term.Subst
	reducer *reduce.Reducer
}

// Reduce returns the normal form of t under s, which gives values to fixed constants too.
func (w *World) Reduce(ctx context.Context, t *term.Term, s term.Subst) (*term.Term, error) {
	return w.reducerAt(s).Reduce(ctx, s.Apply(w.Lift(t)))
}

// reduce is Reduce, and gives nil after an error.
func (e *evaluation) reduce(t *term.Term, s term.Subst) *term.Term {
	normal, err := e.Reduce(e.ctx, t, s)
	e.fail(err)
	return normal
}
