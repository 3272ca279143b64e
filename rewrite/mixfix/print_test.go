package mixfix_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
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
		if leaf.Kind() == kind {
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
	if got := (term.Printer{Limit: 4}).Term(deep); got != "~ ~ ~..." {
		t.Errorf("with a limit: %s", got)
	}
}

// askMaude returns what real Maude says to `parse` for each text: a term, "ambiguous" or "no parse".
func askMaude(t *testing.T, texts []string) []string {
	t.Helper()
	if _, err := exec.LookPath("maude"); err != nil {
		t.Skip("maude is not installed")
	}
	script := "select EXPR .\nset print format off .\nset print with aliases off .\n"
	for _, text := range texts {
		script += "parse " + text + " .\nparse 'next .\n"
	}
	cmd := exec.CommandContext(t.Context(), "maude", "-no-banner", "-no-advise", "-no-wrap", "-batch", signatures)
	cmd.Stdin = strings.NewReader(script)
	out, err := cmd.CombinedOutput()
	replies := strings.Split(strings.ReplaceAll(string(out), "Maude> ", ""), "Qid: 'next\n")
	if err != nil || len(replies) != len(texts)+1 {
		t.Fatalf("maude: %v\n%.2000s", err, out)
	}
	for i, reply := range replies {
		_, replies[i], _ = strings.Cut(strings.TrimSpace(reply), ": ")
		if verdict := regexp.MustCompile("ambiguous|no parse").FindString(reply); verdict != "" {
			replies[i] = verdict
		}
	}
	return replies
}

// Printed terms with their parentheses left out make texts with no parse, one and several.
func TestAgreesWithMaude(t *testing.T) {
	p := load(t, "EXPR")
	var texts []string
	for _, original := range randomTerms(p.Module, 1500) {
		// Maude calls these ambiguous even where the parses are equal modulo assoc.
		if text := original.String(); !strings.Contains(text, ";") {
			texts = append(texts, text, regexp.MustCompile(`(^| )\(([^()]*)\)( |$)`).ReplaceAllString(text, "$1$2$3"))
		}
	}
	verdicts := map[string]int{}
	for i, want := range askMaude(t, texts)[:len(texts)] {
		got := "no parse"
		switch written, err := p.AsWritten(scan(texts[i]), p.Vars); {
		case err == nil:
			got = written.String()
		case written != nil:
			got = "ambiguous"
		}
		if verdicts[got]++; got != want {
			t.Errorf("%s\n ours   %s\n Maude's %s", texts[i], got, want)
		}
	}
	if verdicts["ambiguous"] == 0 || verdicts["no parse"] == 0 {
		t.Error("the texts lack a kind of failure")
	}
}
