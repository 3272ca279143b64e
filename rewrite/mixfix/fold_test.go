package mixfix

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// randomGrammar has prefix operators with a few names on two kinds, beside mixfix ones that use the same words and signs.
func randomGrammar(t *testing.T, r *rand.Rand) *Grammar {
	t.Helper()
	sig, err := term.NewSignature([]string{"A", "h"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	declare := func(name string, arity int) {
		sorts := make([]*term.Sort, arity+1)
		for i := range sorts {
			sorts[i] = sig.Sort([]string{"A", "A", "A", "A", "h"}[r.IntN(5)])
		}
		f := sig.Declare(name, term.Decl{Args: sorts[1:], Result: sorts[0]}, term.Attributes{})
		f.Prec, f.Gather = Defaults(name, f.Decls, false, -1)
	}
	for _, name := range []string{"a", "b", "f", "f", "g", "g", "h"} {
		declare(name, map[string]int{"f": 1 + r.IntN(2), "g": r.IntN(3), "h": 1}[name])
	}
	for _, name := range []string{"_,_", "__", "_(_)", "g_", "(_,_)", "_)(_", "a,_", "_+_", "b"} {
		if r.IntN(5) == 0 {
			declare(name, strings.Count(name, "_"))
		}
	}
	return New(sig)
}

func randomText(r *rand.Rand, depth int) string {
	if depth == 0 {
		return []string{"a", "a", "b", "g", "X", "Y:A"}[r.IntN(6)]
	}
	forms := []string{"#", "f(#)", "f(#, #)", "f(#, #)", "g(#)", "g(#, #)", "h(#)", "(#)", "# #", "# + #", "(#). h (#)"}
	text := forms[r.IntN(len(forms))]
	for strings.Contains(text, "#") {
		text = strings.Replace(text, "#", randomText(r, r.IntN(depth)), 1)
	}
	return text
}

func TestFoldingChangesNoParse(t *testing.T) {
	folded := 0
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		g := randomGrammar(t, r)
		unfolding := New(g.sig)
		unfolding.unbalanced = true
		vars := map[string]*term.Term{"X": term.Var("X", g.sig.Sort("A"))}
		for range 60 {
			text := randomText(r, 3)
			tokens, _ := token.Scan("", []byte(text))
			got, err := g.Term(tokens, vars, nil)
			want, wantErr := unfolding.Term(tokens, vars, nil)
			if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && !term.Equal(got, want) {
				t.Fatalf("seed %d: %s gives %v, %v; want %v, %v", seed, text, got, err, want, wantErr)
			}
			if err == nil && g.newInput(tokens, vars, nil).folded() != nil {
				folded++
			}
		}
	}
	if folded < 500 {
		t.Errorf("only %d texts had a call to fold", folded)
	}
}
