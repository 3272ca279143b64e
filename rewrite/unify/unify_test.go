package unify

import (
	"context"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reprove/rewrite/term"
	"reprove/rewrite/term/termtest"
)

// A world is a signature with one binary operator of the axioms under test, a second collapsing
// one, subsorts, an overloaded constructor and numerals.
type world struct {
	*term.Signature
	vars []*term.Term
}

func newWorld(t testing.TB, axioms string) *world {
	sig, err := term.NewSignature(strings.Fields("Bag Full Elt Red Nat NzNat Zero"),
		[][2]string{{"Red", "Elt"}, {"Elt", "Full"}, {"Full", "Bag"}, {"Zero", "Nat"}, {"NzNat", "Nat"}})
	if err != nil {
		t.Fatal(err)
	}
	declare := func(name, sorts string, attributes term.Attributes) *term.Symbol {
		var all []*term.Sort
		for s := range strings.FieldsSeq(sorts) {
			all = append(all, sig.Sort(s))
		}
		return sig.Declare(name, term.Decl{Args: all[:len(all)-1], Result: all[len(all)-1]}, attributes)
	}
	free := term.Attributes{}
	none := term.App(declare("none", "Bag", free))
	declare("a", "Red", free)
	declare("b", "Elt", free)
	declare("0", "Zero", term.Attributes{Special: term.Zero})
	declare("s_", "Nat NzNat", term.Attributes{Special: term.Successor})
	declare("n", "Nat Elt", free)
	declare("box", "Bag Elt", free)
	declare("box", "Red Red", free)
	has := func(letter string) bool { return strings.Contains(axioms, letter) }
	join := term.Attributes{Assoc: has("A"), Comm: has("C"), LeftID: has("U") || has("L"), RightID: has("U")}
	if join.LeftID {
		join.Identity = none
	}
	for _, sorts := range []string{"Bag Bag Bag", "Full Bag Full", "Bag Full Full"} {
		declare("join", sorts, join)
	}
	unit := term.App(declare("unit", "Bag", free))
	declare("pair", "Bag Bag Bag", term.Attributes{Comm: true, LeftID: true, RightID: true, Identity: unit})
	w := &world{Signature: sig}
	for v := range strings.FieldsSeq("X:Bag Y:Bag F:Full E:Elt R:Red N:Nat") {
		name, sort, _ := strings.Cut(v, ":")
		w.vars = append(w.vars, term.Var(name, sig.Sort(sort)))
	}
	return w
}

func (w *world) app(name string, args ...*term.Term) *term.Term {
	return term.App(w.Named(name)[0], args...)
}

// word joins variables and constants.
func (w *world) word(text string) *term.Term {
	var args []*term.Term
	for name := range strings.FieldsSeq(text) {
		if i := slices.IndexFunc(w.vars, func(v *term.Term) bool { return v.Name() == name }); i >= 0 {
			args = append(args, w.vars[i])
		} else {
			args = append(args, w.app(name))
		}
	}
	return w.app("join", args...)
}

func (w *world) draw(t *rapid.T, depth int) *term.Term {
	switch choice := rapid.IntRange(0, 9).Draw(t, "shape"); {
	case depth > 0 && choice < 5:
		return w.app("join", w.draw(t, depth-1), w.draw(t, depth-1))
	case depth > 0 && choice == 5:
		return w.app("box", w.draw(t, depth-1))
	case depth > 0 && choice == 6:
		return w.app("pair", w.draw(t, 0), w.draw(t, 0))
	}
	number := w.vars[5]
	leaves := append(slices.Clone(w.vars[:5]), w.app("a"), w.app("b"), w.app("none"),
		w.app("n", number), w.app("n", w.app("s_", number)), w.app("n", w.Int(1)))
	return rapid.SampledFrom(leaves).Draw(t, "leaf")
}

func (w *world) values() []*term.Term {
	a, b := w.app("a"), w.app("b")
	return []*term.Term{w.Int(0), w.Int(1), a, b, w.app("none"), w.app("unit"), w.app("box", a), w.app("n", w.Int(1)),
		w.app("join", a, a), w.app("join", a, b), w.app("join", b, a), w.app("pair", a, b)}
}

// groundings visits the ways to give vars values of their sorts, until visit returns true.
func groundings(vars, values []*term.Term, s term.Subst, visit func(term.Subst) bool) bool {
	if len(vars) == 0 {
		return visit(s)
	}
	return slices.ContainsFunc(values, func(value *term.Term) bool {
		return value.Sort().Leq(vars[0].Sort()) && groundings(vars[1:], values, s.Bind(vars[0], value), visit)
	})
}

// generalises reports whether some instance of the unifier is the solution. The values are closed
// under taking parts, so they hold all that a fresh variable can stand for.
func generalises(unifier, rest, given term.Subst, values []*term.Term) bool {
	if len(rest) == 0 {
		return true
	}
	image := given.Apply(unifier.Apply(rest[0].Var))
	return groundings(image.AppendVars(nil), values, given, func(s term.Subst) bool {
		return term.Equal(s.Apply(image), rest[0].Value) && generalises(unifier, rest[1:], s, values)
	})
}

func TestSoundAndCompleteAgainstEnumeration(t *testing.T) {
	for _, axioms := range []string{"free", "C", "U", "L", "CU", "A", "AU", "AC", "ACU"} {
		w := newWorld(t, axioms)
		values := w.values()
		property := func(t *rapid.T) {
			left, right := w.draw(t, 2), w.draw(t, 2)
			unifiers, complete := Unify(context.Background(), left, right, new(Names))
			for _, u := range unifiers {
				sorted := !slices.ContainsFunc(u, func(b term.Binding) bool { return !b.Value.Sort().Leq(b.Var.Sort()) })
				if !sorted || !term.Equal(u.Apply(left), u.Apply(right)) {
					t.Fatalf("%v does not unify %v and %v", u, left, right)
				}
			}
			if !complete {
				if axioms != "A" && axioms != "AU" {
					t.Fatalf("gave up on %v and %v", left, right)
				}
				return
			}
			groundings(right.AppendVars(left.AppendVars(nil)), values, nil, func(s term.Subst) bool {
				if term.Equal(s.Apply(left), s.Apply(right)) &&
					!slices.ContainsFunc(unifiers, func(u term.Subst) bool { return generalises(u, s, nil, values) }) {
					t.Fatalf("%v unifies %v and %v, but is no instance of %v", s, left, right, unifiers)
				}
				return false
			})
		}
		t.Run(axioms, func(t *testing.T) { termtest.Check(t, 300, property) })
	}
}

func TestNumberOfUnifiers(t *testing.T) {
	for _, c := range []struct {
		axioms, left, right string
		want                int
		complete            bool
	}{
		{"ACU", "E X", "R Y", 2, true},
		{"ACU", "a X", "b Y", 1, true},
		{"ACU", "X X a", "Y Y", 0, true},
		{"ACU", "a X", "E", 1, true},
		{"AC", "X X", "a a b b", 1, true},
		{"AU", "X E Y", "a b a b a b a b a b", 10, true},
		{"AU", "a X", "X a", maxSplits + 1, false},
	} {
		w := newWorld(t, c.axioms)
		got, complete := Unify(t.Context(), w.word(c.left), w.word(c.right), new(Names))
		if len(got) != c.want || complete != c.complete {
			t.Errorf("%s =? %s modulo %s: got %v, complete %v", c.left, c.right, c.axioms, got, complete)
		}
	}
}
