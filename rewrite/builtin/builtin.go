// Package builtin computes the predefined operators on literals.
//
// Each function gives Maude's result, and leaves a call stuck exactly where Maude does.
// Operators that need more than their arguments' values, such as if_then_else_fi and _==_,
// belong to package reduce.
package builtin

import (
	"strings"

	"reprove/rewrite/term"
)

// A Func returns the value of f on args, which are in normal form, or nil if the call is stuck.
// An assoc operator combines the literals among its arguments and keeps the others.
// A Func neither changes args nor keeps it.
type Func func(f *term.Symbol, args []*term.Term) *term.Term

// Lookup returns the function with that meaning, or nil if the meaning computes nothing here.
func Lookup(s term.Special) Func {
	switch s {
	case term.Not, term.And, term.Or, term.Xor, term.Implies:
		return connective
	case term.Minus:
		return number("-_")
	case term.Division:
		return number("_/_")
	case term.Count, term.Sum:
		return tally
	}
	switch family, name, _ := strings.Cut(string(s), " "); family {
	case "number":
		return number(name)
	case "float":
		return float(name)
	case "string":
		return text(name)
	case "qid":
		return qid(name)
	case "conversion":
		return conversion(name)
	}
	return nil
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
func comparison(name string, compare func(a, b *term.Term) (int, bool)) Func {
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
