package mixfix_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"reprove/rewrite/term"
)

// askMaude returns what real Maude says to `parse` for each text: a term, "ambiguous" or "no parse".
func askMaude(t *testing.T, path, name string, texts []string) []string {
	t.Helper()
	if _, err := exec.LookPath("maude"); err != nil {
		t.Skip("maude is not installed")
	}
	script := "select " + name + " .\nset print format off .\nset print with aliases off .\n"
	for _, text := range texts {
		script += "parse " + text + " .\nparse NEXT:Bool .\n"
	}
	cmd := exec.CommandContext(t.Context(), "maude", "-no-banner", "-no-advise", "-no-wrap", "-batch", path)
	cmd.Stdin = strings.NewReader(script)
	out, err := cmd.CombinedOutput()
	replies := strings.Split(string(out), "Bool: NEXT:Bool\n")
	if err != nil || len(replies) != len(texts)+1 {
		t.Fatalf("maude: %v\n%.2000s", err, out)
	}
	failure := regexp.MustCompile("ambiguous|no parse")
	for i, reply := range replies {
		_, replies[i], _ = strings.Cut(strings.TrimSpace(reply), ": ")
		if verdict := failure.FindString(reply); verdict != "" {
			replies[i] = verdict
		}
	}
	return replies[:len(texts)]
}

// compareWithMaude has both parse the terms, printed in full and with their innermost parentheses
// left out. That makes texts with no parse, one and several, which it counts.
func compareWithMaude(t *testing.T, path string, p parser, terms []*term.Term, verdicts map[string]int) {
	t.Helper()
	var texts []string
	innermost := regexp.MustCompile(`(^| )\(([^()]*)\)( |$)`)
	for _, original := range terms {
		// Maude calls a chain of _;_ ambiguous, though its parses are equal modulo assoc.
		if text := original.String(); !strings.Contains(text, ";") {
			texts = append(texts, text, innermost.ReplaceAllString(text, "$1$2$3"))
		}
	}
	for i, want := range askMaude(t, path, p.Name, texts) {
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
}

func TestAgreesWithMaude(t *testing.T) {
	p, verdicts := load(t, "EXPR"), map[string]int{}
	compareWithMaude(t, signatures, p, randomTerms(p.Module, 1500), verdicts)
	for seed := range uint64(12) {
		r, path := rand.New(rand.NewPCG(seed, 0)), filepath.Join(t.TempDir(), "random.maude")
		text := randomModule(r)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		p := loadFrom(t, path, "RANDOM")
		terms := make([]*term.Term, 150)
		for i := range terms {
			terms[i] = randomTerm(r, p.Module, p.Sort([]string{"A", "C"}[i%2]).Kind, 5)
		}
		if compareWithMaude(t, path, p, terms, verdicts); t.Failed() {
			t.Fatal(text)
		}
	}
	if verdicts["ambiguous"] == 0 || verdicts["no parse"] == 0 {
		t.Error("the texts lack a kind of failure")
	}
}

// randomModule has operators that share tokens, with random sorts, and often a random prec or gather.
func randomModule(r *rand.Rand) string {
	pick := func(words ...string) string { return words[r.IntN(len(words))] }
	text := "fmod RANDOM is sorts A B C . subsort B < A . ops a o : -> A . op b : -> B . ops c o : -> C .\n"
	for name := range strings.FieldsSeq("_+_ _-_ -_ _! __ _,_ <_,_> <_> _<_ _[_] [_]_ _?_:_ _:_ do__ if_then_ _&__") {
		if r.IntN(3) == 0 {
			continue
		}
		var args, gather string
		for range strings.Count(name, "_") {
			args, gather = args+pick(" A", " A", " B", " C"), gather+pick(" e", " E", " E", " &")
		}
		attributes := pick("", "", " prec 0", " prec 20", " prec 41", " prec 100") + pick("", "", " gather ("+gather+")")
		text += fmt.Sprintf("op %s :%s -> %s [ctor%s] .\n", name, args, pick("A", "A", "B", "C"), attributes)
	}
	return text + "op f : A A -> A .\nendfm\n"
}
