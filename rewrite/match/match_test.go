package match

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"reprove/rewrite/term"
	"reprove/rewrite/term/termtest"
)

var one = big.NewInt(1)

// problem draws a pattern, and a subject that is often built around an instance of it.
func problem(t *rapid.T, w *termtest.World) (pattern, subject *term.Term) {
	vars := rapid.SliceOfN(rapid.SampledFrom(w.Vars), 1, 3).Draw(t, "vars")
	pattern = w.Term(t, rapid.IntRange(1, 4).Draw(t, "size"), vars)
	constants := w.Vars[:rapid.IntRange(0, 1).Draw(t, "constants")]
	if rapid.IntRange(0, 3).Draw(t, "unrelated") == 3 {
		return pattern, w.Term(t, rapid.IntRange(1, 5).Draw(t, "size"), constants)
	}
	s := term.Subst{{Var: term.Var("N", w.Sort("Nat")), Value: w.Int(1)}}
	for _, v := range vars {
		s = s.Bind(v, w.Term(t, rapid.IntRange(1, 2).Draw(t, "size"), constants))
	}
	if subject = s.Apply(pattern); rapid.Bool().Draw(t, "grown") {
		subject = term.App(w.Binary[0], subject, w.Term(t, 1, nil))
	}
	if len(subject.Args()) > 6 {
		t.Skip("too large for the reference")
	}
	return pattern, subject
}

func show(s term.Subst) string {
	var bindings []string
	for _, b := range s {
		bindings = append(bindings, fmt.Sprintf("%s=%v", b.Var.Name(), b.Value))
	}
	slices.Sort(bindings)
	return fmt.Sprint(bindings)
}

func agree(t *rapid.T, pattern, subject *term.Term, got, want []string) {
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Fatalf("%v <=? %v\ngot  %v\nwant %v", pattern, subject, got, want)
	}
}

func TestEachAgreesWithReference(t *testing.T) {
	termtest.Check(t, 3000, func(t *rapid.T) {
		w := termtest.NewWorld(t)
		pattern, subject := problem(t, w)
		var given term.Subst
		if rapid.IntRange(0, 3).Draw(t, "given") == 3 {
			given = given.Bind(w.Vars[0], w.Term(t, rapid.IntRange(1, 2).Draw(t, "size"), nil))
		}
		var got, want []string
		Compile(pattern).Each(subject, given, func(s term.Subst) bool {
			got = append(got, show(s))
			return true
		})
		for _, s := range reference(pattern, subject, given, w) {
			want = append(want, show(s))
		}
		agree(t, pattern, subject, got, want)
	})
}

func TestEachPortionAgreesWithReference(t *testing.T) {
	termtest.Check(t, 3000, func(t *rapid.T) {
		w := termtest.NewWorld(t)
		pattern, subject := problem(t, w)
		if f := subject.Symbol(); !Extends(f) || f.HasLeftID() != f.HasRightID() {
			return // the reference's portions leave out absorbed identities
		}
		var got, want []string
		Compile(pattern).EachPortion(subject, nil, func(s term.Subst, replace func(*term.Term) *term.Term) bool {
			got = append(got, fmt.Sprint(show(s), replace(w.App("hole"))))
			return true
		})
		for _, p := range portions(subject) {
			for _, s := range reference(pattern, p.matched, nil, w) {
				want = append(want, fmt.Sprint(show(s), p.replace(w.App("hole"))))
			}
		}
		agree(t, pattern, subject, got, want)
	})
}

func TestNetAgreesWithPatterns(t *testing.T) {
	termtest.Check(t, 3000, func(t *rapid.T) {
		w := termtest.NewWorld(t)
		draw := func(vars []*term.Term) *term.Term {
			return w.App("box", w.Term(t, rapid.IntRange(1, 2).Draw(t, "size"), vars), w.Term(t, 1, vars))
		}
		patterns := make([]*term.Term, 8)
		for i := range patterns {
			patterns[i] = draw(w.Vars)
		}
		net := NewNet(w.Named("box")[0], Arguments, patterns, nil, func(_ int, c *Compiler, _ *Extension) Step {
			c.Solve()
			return nil
		})
		for range 8 {
			subject := draw(nil)
			want := slices.IndexFunc(patterns, func(p *term.Term) bool {
				return !Compile(p).Each(subject, nil, func(term.Subst) bool { return false })
			})
			got := -1
			if first := net.First(&Frame{Terms: slices.Clone(subject.Args())}); first != nil {
				got = first.Index
			}
			if got != want {
				t.Fatalf("the first of %v to match %v is %d, not %d", patterns, subject, want, got)
			}
		}
	})
}

// A few messages among many objects are matched by way of the messages' keys.
func TestLargeMultisets(t *testing.T) {
	termtest.Check(t, 200, func(t *rapid.T) {
		w := termtest.NewWorld(t)
		f, key, x, y := w.Binary[0], w.Vars[3], w.Vars[0], w.Vars[1]
		if !f.Assoc || !f.Comm {
			return
		}
		var elements []*term.Term
		for n := range rapid.Int64Range(1, 150).Draw(t, "objects") {
			elements = append(elements, w.App("box", w.App("n", w.Int(n/2)), w.Term(t, 1, nil)))
		}
		for range rapid.IntRange(0, 4).Draw(t, "messages") {
			elements = append(elements, w.App("tag", w.App("n", w.Int(rapid.Int64Range(0, 9).Draw(t, "to")))))
		}
		var got, want []string
		pattern, subject := term.App(f, w.App("box", key, w.App("a")), w.App("tag", key), y), term.App(f, append(elements, x)...)
		Compile(pattern).Each(subject, nil, func(s term.Subst) bool {
			if got = append(got, s.Lookup(key).String()); !term.Equal(s.Apply(pattern), subject) {
				t.Fatalf("%v is no match", s)
			}
			return true
		})
		for n := range int64(10) {
			to := w.App("n", w.Int(n))
			if term.Index(elements, w.App("tag", to)) >= 0 && term.Index(elements, w.App("box", to, w.App("a"))) >= 0 {
				want = append(want, to.String())
			}
		}
		agree(t, pattern, subject, got, want)
	})
}
