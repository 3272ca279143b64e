package reduce_test

import (
	"slices"
	"testing"

	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

const soups = `
	sort S . subsort Nat < S . ops a b c none : -> S . vars X Y : S .
	op __ : S S -> S [assoc comm id: none] . op _;_ : S S -> S [assoc] .
	op box : S -> S . op shut : S -> S [frozen] . op later : S -> S [strat (0)] . `

func TestSteps(t *testing.T) {
	small := func(*term.Statement, *term.Term, term.Subst) []*term.Term { return nil }
	for _, c := range []struct {
		name, rules, state string
		options            reduce.StepOptions
		want               []string
	}{
		{name: "equal elements count once", rules: "rl a => b .", state: "a a box(a)", want: []string{"a b box(a)", "a a box(b)"}},
		{name: "each substitution counts", rules: "rl box(N X) => c .", state: "box(1 2 2)", want: []string{"c", "c"}},
		{name: "each portion of a list counts", rules: "rl a ; b => c .", state: "a ; b ; a ; b", want: []string{"c ; a ; b", "a ; b ; c"}},
		{name: "collapse", rules: "rl a X => b X .", state: "a c", want: []string{"b c", "b c"}},
		{name: "frozen", rules: "rl a => b .", state: "shut(a) ; a", want: []string{"shut(a) ; b"}},
		{name: "lazy", rules: "rl box(N) => N + 1 .", state: "later(box(1)) ; box(1)", want: []string{"later(1 + 1) ; box(1)", "later(box(1)) ; 2"}},
		{name: "the context is reduced", rules: "rl a => b . eq box(b b) = c .", state: "box(box(a b))", want: []string{"box(c)"}},
		{name: "inside numerals", rules: "rl s N => N .", state: "box(2)", want: []string{"box(1)", "box(1)"}},
		{name: "top only", rules: "rl a b => c . rl a X => X .", state: "a b c", options: reduce.StepOptions{TopOnly: true}, want: []string{"b c"}},
		{name: "rewrite conditions", rules: "rl a => 1 . rl a => b . rl b => 2 . crl shut(X) => N if X => N .", state: "shut(a)", want: []string{"1", "2"}},
		{name: "nonexec", rules: "rl a => N [nonexec] .", state: "a"},
		{name: "chosen values", rules: "crl a => I ; J if I > 0 [nonexec] .", state: "a", options: reduce.StepOptions{Choose: small}, want: []string{"1 ; 0", "1 ; 1"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := load(t, soups+c.rules)
			if c.options.Choose != nil {
				c.options.Choose = func(*term.Statement, *term.Term, term.Subst) []*term.Term { return []*term.Term{m.Int(0), m.Int(1)} }
			}
			var got, want []*term.Term
			err := reduce.New(m.Module).NewStepper(m.Rules, c.options).Each(t.Context(), m.Term(c.state), func(step reduce.Step) bool {
				if !step.Subst.Apply(step.Rule.Right).IsGround() {
					t.Errorf("%v leaves a variable out", step.Subst)
				}
				got = append(got, step.State)
				return true
			})
			for _, text := range c.want {
				want = append(want, m.Term(text))
			}
			slices.SortFunc(got, term.Compare)
			if slices.SortFunc(want, term.Compare); err != nil || !slices.EqualFunc(got, want, term.Equal) {
				t.Errorf("got %v, %v; want %v", got, err, want)
			}
		})
	}
}

func TestRulesAndPositionsTakeTurns(t *testing.T) {
	m := load(t, soups+"op p : Nat Nat -> S . rl p(I, J) => p(s I, J) . rl p(I, J) => p(I, s J) . rl box(N) => box(s N) .")
	s := reduce.New(m.Module).NewStepper(m.Rules, reduce.StepOptions{})
	if got, err := s.Rewrite(t.Context(), m.Term("p(0, 0)"), 6); err != nil || !term.Equal(got, m.Term("p(3, 3)")) {
		t.Errorf("rewrite gives %v, %v", got, err)
	}
	if got, err := s.FairRewrite(t.Context(), m.Term("box(0) ; box(0)"), 7, 2); err != nil || !term.Equal(got, m.Term("box(4) ; box(3)")) {
		t.Errorf("frewrite gives %v, %v", got, err)
	}
}
