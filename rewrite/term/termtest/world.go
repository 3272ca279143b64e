// Package termtest draws random terms over every mix of axioms, for property tests.
package termtest

import (
	"strings"

	"pgregory.net/rapid"

	"reprove/rewrite/term"
)

// A World is a signature with subsorts, numerals, free and iter operators, and two binary operators
// with random axioms.
type World struct {
	*term.Signature
	Binary     [2]*term.Symbol
	Identities []*term.Term
	Vars       []*term.Term
}

// NewWorld draws a World.
func NewWorld(t *rapid.T) *World {
	sig, err := term.NewSignature(strings.Fields("Any Full Elt Red Int Nat NzNat Zero"), [][2]string{
		{"Red", "Elt"}, {"Elt", "Full"}, {"Full", "Any"}, {"Zero", "Nat"}, {"NzNat", "Nat"}, {"Nat", "Int"},
	})
	if err != nil {
		t.Fatal(err)
	}
	w := &World{Signature: sig}
	w.declare("a", term.Attributes{}, "Red")
	w.declare("b", term.Attributes{}, "Elt")
	w.declare("hole", term.Attributes{}, "Any")
	w.declare("0", term.Attributes{Special: term.Zero}, "Zero")
	w.declare("s", term.Attributes{Special: term.Successor, Iter: true}, "Nat NzNat")
	w.declare("minus", term.Attributes{Special: term.Minus}, "Int Int")
	w.declare("n", term.Attributes{}, "Int Elt")
	w.declare("tag", term.Attributes{}, "Any Elt")
	w.declare("box", term.Attributes{}, "Any Any Elt", "Red Any Red")
	w.declare("next", term.Attributes{Iter: true}, "Any Full", "Red Elt")
	for i, name := range []string{"f", "g"} {
		axioms := rapid.SampledFrom(strings.Fields("ACU AU AC A ACU AU AL AR C CU CI CUI U L R I UI LI")).Draw(t, name)
		has := func(letters string) bool { return strings.ContainsAny(axioms, letters) }
		attributes := term.Attributes{Assoc: has("A"), Comm: has("C"), Idem: has("I"), LeftID: has("UL"), RightID: has("UR")}
		if has("ULR") {
			attributes.Identity = term.App(w.declare(rapid.SampledFrom([]string{"none", "unit"}).Draw(t, "id"), term.Attributes{}, "Any"))
			if term.Index(w.Identities, attributes.Identity) < 0 {
				w.Identities = append(w.Identities, attributes.Identity)
			}
		}
		w.Binary[i] = w.declare(name, attributes, "Any Any Any", "Full Any Full", "Any Full Full")
	}
	for v := range strings.FieldsSeq("X:Any Y:Any F:Full E:Elt R:Red") {
		name, sort, _ := strings.Cut(v, ":")
		w.Vars = append(w.Vars, term.Var(name, sig.Sort(sort)))
	}
	return w
}

func (w *World) declare(name string, attributes term.Attributes, decls ...string) (f *term.Symbol) {
	for _, decl := range decls {
		var sorts []*term.Sort
		for s := range strings.FieldsSeq(decl) {
			sorts = append(sorts, w.Sort(s))
		}
		f = w.Declare(name, term.Decl{Args: sorts[:len(sorts)-1], Result: sorts[len(sorts)-1]}, attributes)
	}
	return f
}

// App applies the named operator.
func (w *World) App(name string, args ...*term.Term) *term.Term {
	return term.App(w.Named(name)[0], args...)
}

// Term draws a term of at most that many leaves, some of which may be among vars.
func (w *World) Term(t *rapid.T, leaves int, vars []*term.Term) *term.Term {
	if leaves > 1 {
		left := rapid.IntRange(1, leaves-1).Draw(t, "left")
		f := rapid.SampledFrom([]*term.Symbol{w.Binary[0], w.Binary[0], w.Binary[0], w.Binary[1], w.Named("box")[0]}).Draw(t, "top")
		return term.App(f, w.Term(t, left, vars), w.Term(t, leaves-left, vars))
	}
	switch shape := rapid.IntRange(0, 9).Draw(t, "leaf"); {
	case shape == 9:
		return w.App("next", w.Term(t, 1, vars))
	case shape == 8:
		return w.App("n", w.number(t, len(vars) > 0))
	case shape < 6 && len(vars) > 0:
		return rapid.SampledFrom(vars).Draw(t, "variable")
	}
	return rapid.SampledFrom(append([]*term.Term{w.App("a"), w.App("b")}, w.Identities...)).Draw(t, "constant")
}

func (w *World) number(t *rapid.T, open bool) *term.Term {
	if !open {
		return w.Int(rapid.Int64Range(-2, 2).Draw(t, "number"))
	}
	n := term.Var("N", w.Sort("Nat"))
	return rapid.SampledFrom([]*term.Term{n, w.App("s", n), w.App("minus", n), w.App("minus", w.App("s", w.App("s", n)))}).Draw(t, "numeral")
}
