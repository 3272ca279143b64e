package command

import (
	"bytes"
	"context"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"reprove/rewrite/mixfix"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// patience bounds one run of either program.
const patience = time.Minute

// askMaude returns what Debian's maude prints for a text.
func askMaude(t *testing.T, text string) string {
	t.Helper()
	if _, err := exec.LookPath("maude"); err != nil {
		t.Skip("these tests need maude: apt-get install maude")
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	maude := exec.CommandContext(ctx, "maude", "-no-banner", "-no-advise", "-no-wrap", "-no-ansi-color", "-batch")
	maude.Stdin = strings.NewReader(text)
	out, err := maude.Output()
	if err != nil {
		t.Fatalf("Maude ended with %v on\n%s", err, text)
	}
	return withSortedKinds(string(out))
}

var kindName = regexp.MustCompile(`\[[A-Z][\w$,{}<=]*\]`)

// withSortedKinds puts the sorts in each name of a kind in order, since that order is free.
func withSortedKinds(output string) string {
	return kindName.ReplaceAllStringFunc(output, func(name string) string {
		sorts := strings.Split(name[1:len(name)-1], ",")
		slices.Sort(sorts)
		return "[" + strings.Join(sorts, ",") + "]"
	})
}

// agree requires the same answers to a text from Maude and from a Session.
func agree(t *testing.T, text string) {
	t.Helper()
	text = "set print format off .\n" + text
	agreeWith(t, text, askMaude(t, text))
}

// agreeWith requires a Session to give the answers that Maude has printed.
func agreeWith(t *testing.T, text, theirs string) {
	t.Helper()
	var ours, faults bytes.Buffer
	s := NewSession(&ours, func(err error) { faults.WriteString(err.Error() + "\n") })
	defer s.Close()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	if err := s.Text(ctx, "input", []byte(text)); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	want, got := answers(s, theirs), answers(s, withSortedKinds(ours.String()))
	if len(want) == 0 || len(want) != len(got) {
		t.Fatalf("Maude has %d answers, and we have %d, to\n%s\n%s", len(want), len(got), text, &faults)
	}
	for i := range want {
		if !slices.Equal(want[i].facts, got[i].facts) {
			t.Errorf("%s\nMaude: %q\nours:  %q", want[i].echo, want[i].facts, got[i].facts)
		}
	}
	if definitions, _, _ := strings.Cut(text, "\nred"); t.Failed() {
		t.Logf("after\n%s", definitions)
	}
}

// An answer is what one command printed, without all that depends on the order in which things are tried.
type answer struct {
	echo  string
	facts []string
}

var (
	echoLine    = regexp.MustCompile(`^(\w+) (\[\d)?(?:[^\]]*\] )??in (\S+) :`)
	termLine    = regexp.MustCompile(`^(result \S+:|state \d+, \S+:|\S+ -->|Matched portion =) (.*)`)
	resultSort  = regexp.MustCompile(`\nresult [^:]+:`)
	lassoResult = regexp.MustCompile(`^(counterexample|model|witness)\(`)
	parseLine   = regexp.MustCompile(`^[A-Z\[]\S*: `)
)

func answers(s *Session, output string) (all []answer) {
	for _, block := range strings.Split(output, "==========================================\n")[1:] {
		if strings.HasPrefix(block, "frewrite") || strings.HasPrefix(block, "erewrite") {
			block = resultSort.ReplaceAllString(block, "\nresult Any:") // Maude may not have calculated it
		}
		lines := strings.Split(block, "\n")
		echo := echoLine.FindStringSubmatch(lines[0])
		m, _ := s.Loader.DB.Get(echo[3])
		facts, solutions := readFacts(m, lines[1:])
		if bounded := echo[2] != ""; bounded && len(solutions) > 0 {
			clear(solutions) // which ones come first is free, so only their number counts
		}
		slices.Sort(solutions)
		all = append(all, answer{lines[0], append(facts, solutions...)})
	}
	return all
}

func readFacts(m *term.Module, lines []string) (facts, solutions []string) {
	var bindings [][]string
	for i, line := range lines {
		switch parts := termLine.FindStringSubmatch(line); {
		case strings.HasPrefix(line, "Solution "), strings.HasPrefix(line, "Matcher "):
			bindings = append(bindings, nil)
		case parts != nil && strings.HasSuffix(parts[1], ":"):
			facts = append(facts, parts[1]+" "+canonical(m, parts[2]))
		case parts != nil:
			last := &bindings[len(bindings)-1]
			*last = append(*last, parts[1]+" "+canonical(m, parts[2]))
		case strings.HasPrefix(line, "No "):
			facts = append(facts, line)
		case strings.HasPrefix(line, "states: ") && strings.HasPrefix(lines[i-1], "No "):
			facts = append(facts, strings.Fields(line)[1]+" states")
		case parseLine.MatchString(line):
			facts = append(facts, strings.ReplaceAll(line, " ", ""))
		}
	}
	for _, solution := range bindings {
		slices.Sort(solution)
		solutions = append(solutions, strings.Join(solution, "; "))
	}
	return facts, solutions
}

// canonical prints a term again, so that terms equal modulo axioms read the same.
func canonical(m *term.Module, text string) string {
	if witness := lassoResult.FindString(text); witness != "" {
		return witness // any will do, and the tests of package ltl replay ours
	}
	tokens, err := token.Scan("answer", []byte(text))
	if err != nil {
		return text
	}
	t, _ := mixfix.New(m.Signature).Term(tokens, m.Vars, nil)
	if t == nil {
		return text
	}
	return term.Printer{Vars: m.Vars}.Term(t)
}
