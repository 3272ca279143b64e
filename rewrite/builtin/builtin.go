// Package builtin computes the predefined operators on literals.
//
// Each function gives Maude's result, and leaves a call stuck exactly where Maude does, or else
// says that it cannot. Operators that need more than their arguments' values, such as
// if_then_else_fi and _==_, belong to package reduce.
package builtin

import (
	"context"
	"errors"
	"strings"

	"reprove/rewrite/term"
)

// A Func returns the value of f on args, which are in normal form, or nil if the call is stuck.
// An assoc operator combines the literals among its arguments and keeps the others.
// A Func neither changes args nor keeps it.
//
// The error is ErrTooLarge, an Inexact, or that of ctx. Only a slow call looks at ctx.
type Func func(ctx context.Context, f *term.Symbol, args []*term.Term) (*term.Term, error)

// MaxBits bounds a number. It is about ten million digits.
const MaxBits = 1 << 25

// ErrTooLarge says that a value would have more than MaxBits.
var ErrTooLarge = errors.New("the number is too large")

// An Inexact says why the result that comes with it may not be Maude's. That result, a value or
// nil, is the best at hand. It may be shown, but it is evidence for nothing.
type Inexact string

func (reason Inexact) Error() string { return string(reason) }

// Lookup returns the function with that meaning, or nil if the meaning computes nothing here.
func Lookup(s term.Special) Func {
	switch s {
	case term.Not, term.And, term.Or, term.Xor, term.Implies:
		return total(connective)
	case term.Minus:
		return number("-_")
	case term.Division:
		return number("_/_")
	case term.Has:
		return total(has)
	case term.Reaches:
		return total(reaches)
	case term.Count, term.Sum:
		return total(tally)
	}
	switch family, name, _ := strings.Cut(string(s), " "); family {
	case "number":
		return number(name)
	case "float":
		return float(name)
	case "string":
		return total(text(name))
	case "qid":
		return total(qid(name))
	case "conversion":
		return conversion(name)
	case "ltl":
		return func(context.Context, *term.Symbol, []*term.Term) (*term.Term, error) {
			return nil, Inexact("the model checker works only in `reprove run`")
		}
	}
	return nil
}

// Impatient is a context under which a slow call fails at once, with context.Canceled.
var Impatient = func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}()

// Quick returns the value of a call if that is exact and takes only a moment, and otherwise nil.
// So nil does not show that the call is stuck.
func Quick(f *term.Symbol, args []*term.Term) *term.Term {
	compute := Lookup(f.Special)
	if compute == nil {
		return nil
	}
	value, err := compute(Impatient, f, args)
	if err != nil {
		return nil
	}
	return value
}

// A plain function is a Func that is always quick and exact.
type plain func(f *term.Symbol, args []*term.Term) *term.Term

func total(compute plain) Func {
	if compute == nil {
		return nil
	}
	return func(_ context.Context, f *term.Symbol, args []*term.Term) (*term.Term, error) {
		return compute(f, args), nil
	}
}

// connective computes on true and false alone. The equations of BOOL-OPS do the rest.
func connective(f *term.Symbol, args []*term.Term) *term.Term {
	trues := 0
	for _, arg := range args {
		if arg.Is(term.True) {
			trues++
		} else if !arg.Is(term.False) {
			return nil
		}
	}
	switch f.Special {
	case term.Not:
		return f.Signature.Bool(trues == 0)
	case term.And:
		return f.Signature.Bool(trues == len(args))
	case term.Or:
		return f.Signature.Bool(trues > 0)
	case term.Xor:
		return f.Signature.Bool(trues%2 == 1)
	}
	return f.Signature.Bool(args[0].Is(term.False) || args[1].Is(term.True))
}

// comparison returns the order relation of that name, or nil. compare fails on other than literals.
func comparison(name string, compare func(a, b *term.Term) (int, bool)) plain {
	if name != "_<_" && name != "_<=_" && name != "_>_" && name != "_>=_" {
		return nil
	}
	less, equal, greater := strings.Contains(name, "<"), strings.Contains(name, "="), strings.Contains(name, ">")
	return func(f *term.Symbol, args []*term.Term) *term.Term {
		c, ok := compare(args[0], args[1])
		if !ok {
			return nil
		}
		return f.Signature.Bool(c < 0 && less || c == 0 && equal || c > 0 && greater)
	}
}
