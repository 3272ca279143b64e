package reduce

import (
	"context"
	"errors"
	"fmt"

	"reprove/rewrite/builtin"
	"reprove/rewrite/term"
)

// builtin returns the function that computes f before any equation is tried, or nil.
func (r *Reducer) builtin(f *term.Symbol) builtin.Func {
	if r.Extension != nil {
		if compute := r.Extension(r, f); compute != nil {
			return compute
		}
	}
	compute := r.ownBuiltin(f)
	if compute == nil {
		return builtin.Lookup(f.Special)
	}
	return func(_ context.Context, _ *term.Symbol, args []*term.Term) (*term.Term, error) {
		return compute(args), nil
	}
}

// ownBuiltin returns the function for an operator that needs more than its arguments' values, or nil.
func (r *Reducer) ownBuiltin(f *term.Symbol) func(args []*term.Term) *term.Term {
	switch f.Special {
	case term.Branch:
		return func(args []*term.Term) *term.Term {
			if args[0].Is(term.True) {
				return args[1]
			} else if args[0].Is(term.False) {
				return args[2]
			}
			return nil
		}
	case term.Equality, term.Unequal:
		return func(args []*term.Term) *term.Term {
			return f.Signature.Bool(term.Equal(args[0], args[1]) == (f.Special == term.Equality))
		}
	case term.InitialEquality:
		return func(args []*term.Term) *term.Term { return initialEquality{r, f}.decide(args[0], args[1]) }
	case term.SortTest:
		return func(args []*term.Term) *term.Term { return f.Signature.Bool(args[0].HasSort(f.Tested)) }
	}
	if watch := r.Watch[f]; watch != nil {
		return func(args []*term.Term) *term.Term {
			watch(term.App(f, args...))
			return nil
		}
	}
	if f.Parameter && r.Interpret != nil {
		return func(args []*term.Term) *term.Term {
			call := term.App(f, args...)
			if value := r.Interpret(call); value != nil && !term.Equal(value, call) {
				return value
			}
			return nil
		}
	}
	return nil
}

// compute returns the normal form that op's built-in gives, or nil.
func (r *Reducer) compute(op *operator, args []*term.Term) *term.Term {
	ctx := r.ctx
	if r.Limits.Size > 0 {
		ctx = builtin.Impatient
	}
	value, err := op.builtin(ctx, op.symbol, args)
	if err != nil {
		r.excuse(err, op.symbol, args)
	}
	if value == nil {
		return nil
	}
	r.rewrites++
	words := value.Weight()
	r.weigh(words)
	if words > builtin.MaxBits/64 && value.IsLiteral() && !value.Is(term.Strings) && !value.Is(term.Qids) {
		r.exceed("bits in a number", builtin.MaxBits)
	}
	r.checkContext() // a thousand calls on large numbers may take long
	return r.normalize(value)
}

// excuse stops the computation at a built-in's error, unless its best value will do.
func (r *Reducer) excuse(err error, f *term.Symbol, args []*term.Term) {
	reason, isInexact := errors.AsType[builtin.Inexact](err)
	switch {
	case isInexact && r.Approximate:
	case isInexact:
		panic(abort{&InexactError{Call: term.App(f, args...), Reason: reason}})
	case errors.Is(err, builtin.ErrTooLarge):
		r.exceed("bits in a number", builtin.MaxBits)
	case errors.Is(err, context.Canceled) && r.ctx.Err() == nil:
		r.exceed("steps in one built-in call", builtin.SlowWork)
	default:
		panic(abort{err})
	}
}

// An InexactError says that a computation was stopped at a call whose value in Maude is not known.
// Like a LimitError, it shows nothing about the term.
type InexactError struct {
	Call   *term.Term
	Reason builtin.Inexact
}

func (e *InexactError) Error() string {
	return fmt.Sprintf("cannot compute %s as Maude does: %s", term.Printer{Limit: 100}.Term(e.Call), e.Reason)
}
