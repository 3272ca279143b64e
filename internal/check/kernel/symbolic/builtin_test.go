package symbolic

import (
	"testing"

	"reprove/internal/check/logic"
	"reprove/internal/read/model"
	"reprove/rewrite/builtin"
	"reprove/rewrite/module/moduletest"
	"reprove/rewrite/term"
)

// TestBuiltInsKeepTheirDeclarations checks what evaluation believes of each built-in against the
// built-in itself: a call that counts as a value has one of its sort, and one that counts as stuck has none.
func TestBuiltInsKeepTheirDeclarations(t *testing.T) {
	spec := moduletest.Load(t, "fmod ALL is protecting CONVERSION . protecting QID . endfm")
	system := &model.System{Module: spec.Module}
	s := New(&model.Block{System: system}, system, func(*term.Symbol) bool { return false }).Simplifier()
	var literals []*term.Term
	for _, text := range []string{"0", "1", "2", "300", "-1", "-7", "1/2", "-3/2", "0.0", "-1.5", "Infinity", `""`, `"a"`, `"1 b"`, "'q", "true", "false"} {
		literals = append(literals, spec.Term(text))
	}
	var try func(f *term.Symbol, args []*term.Term)
	try = func(f *term.Symbol, args []*term.Term) {
		if len(args) < f.Arity() {
			for _, literal := range literals {
				if literal.Kind() == f.Domain[len(args)] {
					try(f, append(args, literal))
				}
			}
			return
		}
		call := term.App(f, args...)
		if !s.IsCall(call) {
			return
		}
		result, _ := builtin.Lookup(f.Special)(t.Context(), f, call.Args())
		if s.IsValue(call) && (result == nil || !result.Sort().Leq(call.Sort())) {
			t.Errorf("%v counts as a value of sort %v, but gives %v", call, call.Sort(), result)
		}
		if result != nil && s.computable(call) == logic.False {
			t.Errorf("%v counts as stuck, but gives %v", call, result)
		}
	}
	for _, f := range spec.Symbols {
		if builtin.Lookup(f.Special) != nil {
			try(f, nil)
		}
	}
}
