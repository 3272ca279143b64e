package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"reprove/internal/present/report/diff"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/rewrite/term"
)

const source = `
	mod M is
	  protecting NAT .
	  sorts Proc Procs Queue Sys .
	  subsort Proc < Procs .
	  subsort Nat < Queue .
	  ops a b c : -> Proc [ctor] .
	  ops idle busy : Nat Nat -> Proc [ctor] .
	  op none : -> Procs [ctor] .
	  op __ : Procs Procs -> Procs [ctor assoc comm id: none] .
	  op nil : -> Queue [ctor] .
	  op _;_ : Queue Queue -> Queue [ctor assoc id: nil] .
	  op {_|_} : Queue Procs -> Sys [ctor] .
	  op pair : Sys Sys -> Sys [ctor] .
	endm
	proof P of M is endp`

func parser(t *testing.T) func(text string) *term.Term {
	blocks, faults := script.Load("m.proof", func(string) ([]byte, error) { return []byte(source), nil })
	if faults.Err() != nil {
		t.Fatal(faults)
	}
	scope := script.NewScope(blocks[0])
	return func(text string) *term.Term {
		parsed, err := scope.Term(text)
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
}

// spell puts «» around marks, and - before each removal.
func spell(s *diff.State) string {
	var text strings.Builder
	for _, piece := range s.Pieces {
		if piece.Marked {
			piece.Text = "«" + piece.Text + "»"
		}
		text.WriteString(piece.Text)
	}
	return strings.Join(append([]string{text.String()}, s.Removed...), " -")
}

func TestEachStepShowsWhatItDid(t *testing.T) {
	parse := parser(t)
	plain := strings.NewReplacer("«", "", "»", "")
	for _, run := range [][]string{
		{"{1 | none}", "{1 | none}", "{«2» | «a»}", "{2 | «none»}"},
		{"{1 | a a a}", "{1 | a a «c»}", "{1 | a «b» c}", "{1 | «c» b c}", "{1 | c b c «a»}", "{1 | c c a} -b"},
		{"{1 | idle(1, 5) idle(2, 6)}", "{1 | idle(«3», 5) idle(2, 6)}", "{1 | idle(3, «6») idle(2, 6)}"},
		{"{1 | idle(1, 1) idle(7, 8)}", "{1 | idle(7, «9»)} -idle(1, 1)", "{1 | idle(7, 9) «a»}"},
		{"{1 | a idle(1, 1) idle(2, 2)}", "{1 | idle(1, 1) «busy(2, 2)»} -a"},
		{"{1 | a b}", "{1 | «none»} -a -b"},
		{"{1 ; 2 ; 3 | a}", "{2 ; 3 ; «1» | a} -1", "{2 ; «4» ; 1 | a}", "{1 | a} -2 -4", "{1 ; «1» | a}"},
	} {
		var state *diff.State
		for _, want := range run {
			text, _, _ := strings.Cut(plain.Replace(want), " -")
			state = state.Next(parse(text))
			if got := spell(state); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestAShownStateIsTheState(t *testing.T) {
	parse := parser(t)
	elements := rapid.SampledFrom([]string{"a", "b", "c", "idle(1, 2)", "idle(2, 1)", "busy(1, 2)"})
	rapid.Check(t, func(t *rapid.T) {
		var state *diff.State
		for _, procs := range rapid.SliceOfN(rapid.SliceOfN(elements, 0, 5), 1, 4).Draw(t, "run") {
			next := parse("{1 | none " + strings.Join(procs, " ") + "}")
			state = state.Next(next)
			if !term.Equal(parse(state.String()), next) {
				t.Fatalf("%v is shown as %v", next, state)
			}
		}
	})
}

func TestPointingTellsCopiesApart(t *testing.T) {
	parse := parser(t)
	state := parse("{1 | a a a idle(1, 2)}")
	procs := state.Args()[1]
	paths := [][]*term.Term{{procs, parse("a")}, {procs, parse("a")}, {procs, parse("idle(1, 2)"), parse("2")}}
	if got, want := spell(diff.Show(state).Pointing(paths)), "{1 | «a» «a» a idle(1, «2»)}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLongStatesStayShort(t *testing.T) {
	parse := parser(t)
	doubled := parse("pair({1 | a}, {1 | a})")
	for range 40 {
		doubled = term.App(doubled.Symbol(), doubled, doubled)
	}
	if shown := diff.Show(doubled).Next(doubled).String(); len(shown) > 5000 {
		t.Errorf("%d bytes are shown", len(shown))
	}
	side := strings.Repeat("1000000 ; ", 500)
	with := func(middle string) *term.Term { return parse("{" + side + middle + " ; " + side + "0 | a}") }
	shown := spell(diff.Show(with("1")).Next(with("2")))
	if len(shown) > 5000 || !strings.Contains(shown, "; «2» ;") {
		t.Errorf("the change is lost in %s", shown)
	}
}

// outline shows a run in which each letter is a rule.
func outline(t *testing.T, letters string, show func(model.Trace, int) []diff.Row) (rows []string) {
	state := parser(t)("{1 | a}")
	trace, rules := model.Trace{{State: state}}, map[rune]*term.Statement{}
	for _, letter := range letters {
		if rules[letter] == nil {
			rules[letter] = &term.Statement{Label: string(letter)}
		}
		trace = append(trace, model.Step{Rule: rules[letter], State: state})
	}
	for _, row := range show(trace, 8) {
		text := fmt.Sprint(row.Number)
		if row.State == nil {
			text += fmt.Sprintf("+%d", row.Skipped)
		}
		for _, rule := range row.Cycle {
			text += rule.Label
		}
		rows = append(rows, text)
	}
	return rows
}

func TestLikeStepsAreFolded(t *testing.T) {
	folded := func(named ...int) func(model.Trace, int) []diff.Row {
		return func(trace model.Trace, ends int) []diff.Row { return diff.FoldedRows(trace, ends, named...) }
	}
	if got := outline(t, strings.Repeat("a", 40), folded(20)); !slices.Contains(got, "20") {
		t.Errorf("a step that is named is folded: %v", got)
	}
	for letters, want := range map[string]string{
		"aaaaaaa":                         "0 1 2 3 4 5 6 7",
		strings.Repeat("a", 40):           "0 1 2 3+37a 40",
		"x" + strings.Repeat("ab", 10):    "0 1 2 3 4+16ab 20 21",
		strings.Repeat("a", 9) + "b":      "0 1 2 3+6a 9 10",
		"abcdefghijklmnopqrstuvwxyzABCDE": "0 1 2 3 4 5 6 7 8 9+15 24 25 26 27 28 29 30 31",
	} {
		if got := outline(t, letters, folded()); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %v, want %s", letters, got, want)
		}
	}
	if got := outline(t, strings.Repeat("a", 12), diff.Rows); len(got) != 13 {
		t.Errorf("Rows folds: %v", got)
	}
}

func TestAWideStateIsWrappedOrCutToItsChanges(t *testing.T) {
	parse := parser(t)
	before := diff.Show(parse("{1 ; 2 | idle(1, 1) idle(2, 2) idle(3, 3) idle(4, 4)}"))
	after := before.Next(parse("{1 ; 2 | idle(1, 1) idle(2, 2) idle(3, 9) idle(4, 4)}"))
	if got, want := spell(after.Changes()), "{1 ; 2 | ... idle(3, «9») ...}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	var lines []string
	for _, line := range after.Lines(25) {
		lines = append(lines, spell(&diff.State{Pieces: line}))
	}
	if want := []string{"{1 ; 2 | idle(1, 1)", "idle(2, 2) idle(3, «9»)", "idle(4, 4)}"}; !slices.Equal(lines, want) {
		t.Errorf("got %q, want %q", lines, want)
	}
}
