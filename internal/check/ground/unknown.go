package ground

import (
	"context"
	"slices"

	"reprove/rewrite/builtin"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// This file tells what depends on the unknown values of a module of CafeOBJ.

// IsCertain reports whether some terms have their values under s in every model. It evaluates them as CafeOBJ does,
// where what no equation decides stays as it is.
func (w *World) IsCertain(ctx context.Context, s term.Subst, cond term.Condition) bool {
	r := reduce.New(w.Module)
	r.Limits = w.Reducer.Limits
	r.Extension = func(_ *reduce.Reducer, f *term.Symbol) builtin.Func {
		if f.Special != term.Equality {
			return nil
		}
		return func(_ context.Context, _ *term.Symbol, args []*term.Term) (*term.Term, error) {
			if same := term.Equal(args[0], args[1]); same || w.areApart(args[0], args[1]) {
				return f.Signature.Bool(same), nil
			}
			return nil, nil
		}
	}
	return !slices.ContainsFunc(cond, func(f term.Fragment) bool {
		if f.Form != term.Equals {
			return true
		}
		sides := term.App(w.Module.Instance(term.Equality, f.Left.Kind()), f.Left, f.Right)
		truth, err := r.Reduce(ctx, s.Apply(sides))
		return err != nil || !truth.Is(term.True) && !truth.Is(term.False)
	})
}

// areApart reports whether two different normal forms are different values in every model.
func (w *World) areApart(a, b *term.Term) bool {
	isOpen := func(t *term.Term) bool {
		return t.Sort().Quotient || !t.IsVar() && (t.Symbol().Unspecified || !w.Builds(t.Symbol()))
	}
	return !a.Any(isOpen) && !b.Any(isOpen)
}

// A Choice is the value that a model gives to a call which no equation covers.
type Choice struct{ Call, Value *term.Term }

// Chosen returns the choices that evaluating a condition under s comes to.
func (w *World) Chosen(ctx context.Context, s term.Subst, cond term.Condition) (choices []Choice) {
	r := reduce.New(w.Module)
	r.Limits = w.Reducer.Limits
	r.Interpret = func(call *term.Term) *term.Term {
		value := w.Reducer.Interpret(call)
		if value != nil && !slices.ContainsFunc(choices, func(c Choice) bool { return term.Equal(c.Call, call) }) {
			choices = append(choices, Choice{call, value})
		}
		return value
	}
	for _, t := range cond.AppendTerms(nil) {
		_, _ = r.Reduce(ctx, s.Apply(t)) // what runs away has made its choices so far
	}
	return choices
}
