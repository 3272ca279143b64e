package mixfix_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"reprove/internal/diag"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/module"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

const signatures = "testdata/syntax.maude"

// A parser reads text in one module.
type parser struct {
	*term.Module
	*mixfix.Grammar
}

func load(t testing.TB, name string) parser {
	t.Helper()
	return loadFrom(t, signatures, name)
}

func loadFrom(t testing.TB, path, name string) parser {
	t.Helper()
	db := module.NewDatabase()
	for item := range (&module.Loader{DB: db}).File(path) {
		if fault, ok := item.(*syntax.Fault); ok {
			t.Fatal(fault.Err)
		}
	}
	m, err := db.Get(name)
	if err != nil {
		t.Fatal(err)
	}
	return parser{m, mixfix.New(m.Signature)}
}

func scan(text string) []token.Token {
	tokens, _ := token.Scan("", []byte(text))
	return tokens
}

func (p parser) read(text string) (*term.Term, error) { return p.Term(scan(text), p.Vars, nil) }

// checkTable compares what result gives for the left of each ==> in a file with the right.
func checkTable(t *testing.T, path string, result func(p parser, text string) string) {
	t.Helper()
	table, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var p parser
	for line := range strings.Lines(string(table)) {
		if name, ok := strings.CutPrefix(line, "== "); ok {
			p = load(t, strings.TrimSpace(name))
		} else if text, want, ok := strings.Cut(line, " ==> "); ok && line[0] != '#' {
			if got := result(p, text); got != strings.TrimSpace(want) {
				t.Errorf("%s\n got  %s\n want %s", text, got, strings.TrimSpace(want))
			}
		}
	}
}

func TestTerms(t *testing.T) {
	checkTable(t, "testdata/terms.txt", func(p parser, text string) string {
		parsed, err := p.read(text)
		if err != nil {
			return err.Error()
		}
		return term.Printer{Prefix: true}.Term(parsed)
	})
}

func TestFaults(t *testing.T) {
	checkTable(t, "testdata/faults.txt", func(p parser, text string) string {
		_, err := p.Statement(scan(text), p.Vars, "=", true)
		if err == nil {
			return "no error"
		}
		fault := diag.From(err)[0]
		return strings.TrimSuffix(fmt.Sprintf("%d: %s; %s", fault.Pos.Column, fault.Msg, fault.Hint), "; ")
	})
}

func TestStatementsSplitWhereTheyParse(t *testing.T) {
	p := load(t, "EXPR")
	for _, c := range []struct{ keyword, separator, body string }{
		{"eq", "=", `E = if E == a then b else c fi if if N < M then true else false fi /\ a ? b : c : Expr`},
		{"rl", "=>", `a => b if E + E' := c /\ E => b /\ N = 1`},
		{"mb", ":", `a ? b : c : Expr if x y : Item`},
	} {
		s, err := p.Statement(scan(c.body), p.Vars, c.separator, true)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := (term.Printer{Vars: p.Vars}).Statement(c.keyword, s), "c"+c.keyword+" "+c.body+" ."; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if _, err := p.Parse(scan("a => b"), nil, mixfix.Form{mixfix.Cond}); err == nil {
		t.Error("a rewrite fragment was accepted outside a rule")
	}
}

func TestAmbiguityCarriesAParse(t *testing.T) {
	parsed, err := load(t, "EXPR").read("g(a, a then b then c)")
	if _, ok := errors.AsType[*mixfix.Ambiguity](err); !ok || parsed == nil || parsed.Symbol().Name != "g" {
		t.Errorf("got %v, %v", parsed, err)
	}
}

// longTerms have n elements or levels. The parser's limit on effort fails any that is not linear.
func longTerms(n int) map[string]string {
	return map[string]string{
		"multiset":     strings.Repeat("< 1, a + b > x ", n/2),
		"list":         strings.Repeat("x ; ", n) + "y",
		"left":         strings.Repeat("a + ", n) + "b",
		"right":        strings.Repeat("top >> ", n) + "bottom",
		"mixed":        strings.Repeat("a * b ^ c + ", n) + "a",
		"conjunction":  strings.Repeat("N < M and ", n) + "true",
		"prefix":       "h(" + strings.Repeat("a, ", n) + "b)",
		"names":        distinctVariables(n),
		"parentheses":  strings.Repeat("(", n) + "a" + strings.Repeat(")", n),
		"calls":        strings.Repeat("g(a, ", n) + "b" + strings.Repeat(")", n),
		"unary":        strings.Repeat("~ ", n) + "a",
		"nested assoc": strings.Repeat("x (", n) + "y" + strings.Repeat(")", n),
		"conditionals": strings.Repeat("if true then a else ", n/4) + "b" + strings.Repeat(" fi", n/4),
	}
}

func TestLongTerms(t *testing.T) {
	p := load(t, "EXPR")
	for name, text := range longTerms(10_000) {
		parsed, err := p.read(text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if name == "list" || name == "prefix" || name == "nested assoc" {
			if got := len(parsed.Args()); got != 10_001 {
				t.Errorf("%s has %d arguments", name, got)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	p := load(t, "EXPR")
	for text, want := range map[string]string{
		strings.Repeat("~ ", mixfix.MaxDepth+2) + "a": "nested deeper than the limit",
		strings.Repeat("a then ", 2000) + "a":         "too many ways",
		strings.Repeat("x ", mixfix.MaxTokens+1):      "more tokens than the limit",
		strings.Repeat("9", term.MaxDigits+1):         "too long for a number",
	} {
		if _, err := p.read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %.200v, want %s", text, err, want)
		}
	}
}

func BenchmarkLongTerms(b *testing.B) {
	p := load(b, "EXPR")
	for _, n := range []int{1000, 10_000} {
		for _, name := range []string{"multiset", "list", "right", "calls"} {
			tokens := scan(longTerms(n)[name])
			b.Run(fmt.Sprint(name, n), func(b *testing.B) {
				for b.Loop() {
					if _, err := p.Term(tokens, p.Vars, nil); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// Any text gets a term or an error with a place, and a term reads back from its prefix form.
func FuzzTerm(f *testing.F) {
	for _, text := range []string{"a + b * c", "< 1, f^2(E) > x ; y", "(orange).Fruit", "X:[Item,Items]", `"a" + 1.5 / -1/2`, "h(a, b, c) :: Expr"} {
		f.Add(text)
	}
	p := load(f, "EXPR")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := p.read(text)
		if err != nil {
			if diag.From(err)[0].Pos.Line == 0 && len(scan(text)) > 0 {
				t.Fatalf("%v has no place", err)
			}
			return
		}
		printed := term.Printer{Prefix: true, Parens: true}.Term(parsed)
		if again, err := p.read(printed); err != nil || !term.Equal(parsed, again) {
			t.Fatalf("%s reads back as %v, %v", printed, again, err)
		}
	})
}

func distinctVariables(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "V%d:Item ", i)
	}
	return text.String()
}
