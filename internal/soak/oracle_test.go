package soak

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// The oracle is a module for Maude itself, written from the same random choices as the specification. So it shares
// neither our engine, nor our readers, nor our idea of a constructor. It has rules from start to at(STATE), and
// test(NAME, STATE) or test(NAME) comes to v(NAME) where the claim of that name is false.

// holes turns the templates of count and sum into terms.
var holes = strings.NewReplacer("(_, _#)", "(any-mode, summand)", "_#", "summand", ", _)", ", any-nat)", "count(_,", "count(any-proc,")

// ask adds a statement to the oracle.
func (w *writer) ask(format string, args ...any) {
	fmt.Fprintf(&w.oracle, "  %s .\n", holes.Replace(fmt.Sprintf(format, args...)))
}

var variableName = regexp.MustCompile(`\b[A-Z][1-4]\b`)

func variablesIn(term string) (names []string) {
	for _, name := range variableName.FindAllString(term, -1) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func sortOf(variable string) string {
	for sort, prefix := range prefixes {
		if prefix == variable[:1] {
			return sort
		}
	}
	panic(variable)
}

// choices returns conditions that give each free variable of the statement up to n values in turn.
func (w *writer) choices(n int) (conditions string) {
	if len(w.free) > 4 {
		n = 2
	}
	for i, name := range w.free {
		sort := sortOf(name)
		values := slices.Concat(w.values[sort], map[string][]string{
			"Bool": {"true", "false"}, "Nat": {"0", "1", "2", "3", "4"}, "Int": {"-1", "0", "2", "-3", "1"},
			"Mode": {"a", "c", "b"}, "Proc": {"p(a, 0)", "p(c, 1)", "p(b, 2)", "p(a, 1)"}, "Store": {"void"},
			"Bag": {"none", "p(a, 1) ; p(c, 0)", "p(b, 0)", "p(a, 0) ; p(a, 0)", "p(c, 1) ; p(b, 2)"},
		}[sort])
		conditions += fmt.Sprintf("v(%s) @@ Rest%d:Pool := v(%s) /\\ ", name, i, strings.Join(values[:min(n, len(values))], ") @@ v("))
	}
	return conditions
}

// askOfStates says that a claim is false in a state that has a match which meets a condition.
func (w *writer) askOfStates(name, pattern, condition string) {
	w.ask("ceq test(%s, %s) = v(%s) if %s%s", name, pattern, name, w.choices(4), condition)
}

// fails returns a condition that holds where another has no solution for the given variables.
func (w *writer) fails(name string, given []string, condition string) string {
	sorts, call := "Name", "meets-"+name+"("+name
	for _, variable := range given {
		sorts, call = sorts+" "+sortOf(variable), call+", "+variable
	}
	w.ask("op meets-%s : %s -> Bool .  ceq %s) = true if %s", name, sorts, call, condition)
	return call + ") =/= true"
}

// askWhetherEscaped marks a claim that is meant for all states, where a state has lost its sort and so has no match.
func (w *writer) askWhetherEscaped(name, state string, variables []string) {
	rest := variables
	fill(state, func(sort string) string {
		if sortOf(rest[0]) != sort {
			name = ""
		}
		rest = rest[1:]
		return ""
	})
	if name != "" {
		w.ask("ceq test(escapes(%[1]s), State:[Sys]) = v(escapes(%[1]s)) if not State:[Sys] :: Sys", name)
	}
}

// tallies defines count and sum. Its argument says which two parts make a collection.
const tallies = `  ops any-nat summand : -> Nat .  op any-mode : -> Mode .  op any-proc : -> Proc .
  ops count sum : [Bag] [Bag] -> Int .  op fits : [Bag] [Bag] -> Bool .
  vars T X Y : [Bag] .  vars K L : [Mode] .  var Z : [Nat] .
  ceq count(T, X ; Y) = count(T, X) + count(T, Y) if %[1]s .
  eq count(T, X) = if fits(T, X) == true then 1 else 0 fi [owise] .
  ceq sum(T, X ; Y) = sum(T, X) + sum(T, Y) if %[1]s .
  ceq sum(p(K, summand), p(L, I1)) = I1 if K == any-mode or K == L .
  eq sum(T, X) = 0 [owise] .
  ceq fits(any-proc, X) = true if Y := X /\ %[1]s .
  eq fits(p(K, any-nat), p(K, Z)) = true .
  ceq fits(X, X) = true if Y := X /\ %[1]s .
`

// oracleText ends the module, and has Maude test the claims.
func (w *writer) oracleText() string {
	state, ofStates, ofValues := "[Sys]", "", ""
	if w.bare {
		state = "[Bag]"
	}
	for i := range invariants {
		ofStates += fmt.Sprintf("test(i%[1]d, State:%[2]s) @@ test(escapes(i%[1]d), State:%[2]s) @@ ", i, state)
	}
	for i := range equations {
		ofValues += fmt.Sprintf("test(e%d) @@ ", i)
	}
	text := fmt.Sprintf(`  sorts Root Pool Name .  op start : -> Root .  op at : %[1]s -> Root .
  op v : Universal -> Pool [poly (1)] .  op nothing : -> Pool .  op _@@_ : Pool Pool -> Pool [assoc comm id: nothing] .
  ops i0 i1 i2 i3 e0 e1 : -> Name .  op escapes : Name -> Name .  op test : Name %[1]s -> Pool .  op test : Name -> Pool .
  eq test(Claim:Name, State:%[1]s) = nothing [owise] .  eq test(Claim:Name) = nothing [owise] .
`, state)
	if w.hasTallies() && strings.Contains(w.axioms, "id:") {
		text += fmt.Sprintf(tallies, `X =/= none /\ Y =/= none`)
	} else if w.hasTallies() {
		text += fmt.Sprintf(tallies, "true")
	}
	if w.hasTallies() && w.slip == "negative summand" {
		text += "  eq sum(debt(summand), debt(I1)) = I1 .\n"
	}
	return fmt.Sprintf("%s%sendm\nreduce %snothing .\nsearch [60, 7] start =>* at(State:%s) such that Found:Pool := %snothing .\n",
		text, &w.oracle, ofValues, state, ofStates)
}

func needMaude(t *testing.T) {
	if _, err := exec.LookPath("maude"); err != nil {
		t.Skip("this test needs maude: apt-get install maude")
	}
}

// runMaude returns what Maude prints for a text, its warnings included.
func runMaude(ctx context.Context, text string, limit time.Duration) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	maude := exec.CommandContext(ctx, "maude", "-no-banner", "-no-advise", "-no-wrap", "-no-ansi-color", "-batch")
	maude.Stdin = strings.NewReader("set show command off .\n" + text)
	out, err := maude.CombinedOutput()
	return string(out), err
}

var (
	finding = regexp.MustCompile(`\bv\((\w\d|escapes\(\w\d\))\)`)
	misread = regexp.MustCompile(`no parse|didn't expect|multiple distinct parses|used before it is bound|bad token`)
)

// askMaude returns the claims that Maude finds false, and escapes(NAME) for those that a state escapes.
func (r *trial) askMaude(spec specification) map[string]bool {
	out, err := runMaude(r.Context(), spec.oracle, 5*time.Second)
	if err != nil {
		r.add("Maude did not finish")
	}
	if misread.MatchString(out) {
		r.Errorf("Maude cannot read the oracle:\n%.2000s\n%s\n%s", out, spec.oracle, r.label)
		return nil
	}
	broken := map[string]bool{}
	for _, found := range finding.FindAllStringSubmatch(out, -1) {
		broken[found[1]] = true
	}
	return broken
}
