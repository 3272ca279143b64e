package rank

import (
	"slices"
	"strings"

	rewriting "reprove/rewrite/term"
)

// Bounds on the calls of the user's own functions.
const (
	maxArity = 4
	maxCalls = 8 // of one function, on the state or on one row
)

// calls applies the user's functions that give integers or Bools to some operands. With needed, one must be of those.
func (v *vocabulary) calls(operands, needed []*expr) (found []*expr) {
	for _, f := range v.Module.Symbols {
		equations := v.Module.EquationsOf(f)
		if len(equations) == 0 || equations[0].Predefined || f.Arity() == 0 || f.Arity() > maxArity ||
			!f.IsFree() || v.Module.IsConstructor(f) || v.theory.OpOf(f) == nil {
			continue
		}
		if result := v.typed(&expr{sort: f.Decls[0].Result}); !result.isNumber && !v.isBool(result.sort) {
			continue
		}
		limit := len(found) + maxCalls
		var extend func(args []*expr)
		extend = func(args []*expr) {
			if len(args) == f.Arity() {
				if needed == nil || slices.ContainsFunc(args, func(arg *expr) bool { return slices.Contains(needed, arg) }) {
					found = append(found, v.call(f, args))
				}
				return
			}
			for _, arg := range operands {
				if len(found) < limit && v.takes(f, len(args), arg) && !slices.Contains(args, arg) {
					extend(append(slices.Clip(args), arg))
				}
			}
		}
		extend(nil)
	}
	return found
}

func (v *vocabulary) isBool(sort *rewriting.Sort) bool {
	return v.Module.Special(rewriting.True) != nil && sort == v.Module.Bool(true).Sort()
}

func (v *vocabulary) takes(f *rewriting.Symbol, i int, arg *expr) bool {
	parameter := &expr{sort: f.Decls[0].Args[i], class: v.flow.Argument(f, i)}
	if arg.sort == nil || arg.isTest || v.isCollection(arg) != v.isCollection(parameter) {
		return false
	}
	return arg.sort.Leq(parameter.sort) && (v.areAlike(parameter, arg) || !v.isRuled(f))
}

// isRuled reports whether the rules call a function, and so say which data it is for.
func (v *vocabulary) isRuled(f *rewriting.Symbol) bool { return slices.Contains(v.ruled, f) }

func (v *vocabulary) call(f *rewriting.Symbol, args []*expr) *expr {
	holes := mapped(args, func(arg *expr) *rewriting.Term { return rewriting.Var(arg.operand(), arg.sort) })
	e := over(strings.TrimSpace(printer.Term(rewriting.AsWritten(f, holes...))), costOfCall, args...)
	e.sort, e.class, e.isTest = f.Decls[0].Result, v.flow.Result(f), v.isBool(f.Decls[0].Result)
	if !v.isRuled(f) {
		e.class = nil
	}
	known := map[[maxArity]value]value{}
	e.value = func(at *node, b binding) value {
		var values [maxArity]value
		for i, arg := range args {
			values[i] = arg.value(at, b)
		}
		result, ok := known[values]
		if !ok {
			result = v.evaluate(rewriting.App(f, mapped(values[:len(args)], v.termOf)...), nil)
			known[values] = result
		}
		return result
	}
	e.logic = func(w *writer) *term {
		call := w.Call(w.theory.OpOf(f), mapped(args, w.state)...)
		if e.isTest {
			return w.Equal(call, w.True)
		}
		return w.Cast(w.theory.ValuesOf(e.sort), call)
	}
	v.varying[e] = slices.ContainsFunc(args, func(arg *expr) bool { return v.varying[arg] })
	return v.typed(e)
}

// evaluate returns the integer that a term comes to, 1 for true, and otherwise 0.
func (sp *space) evaluate(t *rewriting.Term, s rewriting.Subst) value {
	sp.spend(1)
	result, err := sp.Reduce(sp.ctx, t, s)
	if err != nil {
		return 0
	}
	if n := sp.valueOf(result); n < firstTerm {
		return n
	}
	return truth(result.Is(rewriting.True))
}
