package mixfix_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"reprove/rewrite/term"
)

// randomTerm returns a term of the kind, made of the module's own operators and a few literals.
func randomTerm(r *rand.Rand, m *term.Module, kind *term.Kind, depth int) *term.Term {
	var choices []func() *term.Term
	for _, f := range m.Symbols {
		own := f.Decls[0].Origin == m.Name || f.Special == term.Branch || f.Special == term.Equality || f.Special == term.Not
		if f.Range == kind && own && f.Special != term.SortTest && (depth > 0 || f.Arity() == 0) {
			choices = append(choices, func() *term.Term {
				var args []*term.Term
				for _, k := range f.Domain {
					args = append(args, randomTerm(r, m, k, r.IntN(depth)))
				}
				return term.App(f, args...)
			})
		}
	}
	for _, leaf := range []*term.Term{m.Int(r.Int64N(7) - 3), m.Float(r.NormFloat64()), m.Text("a\"\n"), m.Qid("q"), term.Var("V", kind.Sorts[1])} {
		if leaf != nil && leaf.Kind() == kind {
			choices = append(choices, func() *term.Term { return leaf })
		}
	}
	return choices[r.IntN(len(choices))]()
}

func randomTerms(m *term.Module, count int) []*term.Term {
	r := rand.New(rand.NewPCG(1, 2))
	terms := make([]*term.Term, count)
	for i := range terms {
		terms[i] = randomTerm(r, m, m.Sort([]string{"Expr", "Expr", "Items", "Pair", "Nat", "Bool"}[i%6]).Kind, 6)
	}
	return terms
}

func TestPrintThenParse(t *testing.T) {
	p := load(t, "EXPR")
	for _, original := range randomTerms(p.Module, 2000) {
		for _, printer := range []term.Printer{{}, {Format: true}, {Parens: true}, {Prefix: true}} {
			text := printer.Term(original)
			if again, err := p.read(text); err != nil || !term.Equal(original, again) {
				t.Fatalf("%s reads back as %v, %v", text, again, err)
			}
		}
	}
}

func TestSpans(t *testing.T) {
	p := load(t, "EXPR")
	parsed, _ := p.read("(a + b) * g(E, c)")
	text, spans := term.Printer{Bare: true}.Spans(parsed)
	var got []string
	for _, s := range spans {
		got = append(got, fmt.Sprint(s.Parent, " ", text[s.Start:s.End]))
	}
	if want := []string{"-1 (a + b) * g(E, c)", "0 (a + b)", "1 a", "1 b", "0 g(E, c)", "4 E", "4 c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPrintDeepTerm(t *testing.T) {
	const depth = 1_000_000
	p := load(t, "EXPR")
	deep, _ := p.read("~ a")
	for negate, i := deep.Symbol(), 1; i < depth; i++ {
		deep = term.App(negate, deep)
	}
	if deep.String() != strings.Repeat("~ ", depth)+"a" {
		t.Error("a deep term prints wrongly")
	}
	if got := (term.Printer{Limit: 4}).Term(deep); got != "~ ~ ..." {
		t.Errorf("with a limit: %s", got)
	}
}
