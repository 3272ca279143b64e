package diagnose_test

import (
	"strings"
	"testing"

	"reprove/internal/check/ground"
	"reprove/internal/present/report/diff"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/search/diagnose"
	"reprove/rewrite/term"
)

const source = `
	mod M is
	  protecting NAT .
	  sorts Mode Proc Procs Sys .
	  subsort Proc < Procs .
	  ops idle busy : -> Mode [ctor] .
	  op p : Nat Mode -> Proc [ctor] .
	  op none : -> Procs [ctor] .
	  op __ : Procs Procs -> Procs [ctor assoc comm id: none] .
	  op {_,_|_} : Nat Nat Procs -> Sys [ctor] .
	  op even : Nat -> Bool .
	  op small : Nat ~> Bool .
	  vars X Y I J : Nat .  var M : Mode .  vars PS QS : Procs .  var S : Sys .
	  eq even(X) = X rem 2 == 0 .
	  eq small(0) = true .
	  rl [up]: {X, Y | PS} => {s X, Y | PS} .
	endm
	proof P of M is
	  init {0, 0 | none} .
	  define below(X, Y): X < Y .
	  CLAIM .
	endp`

// load returns the block with one claim, and a parser of its terms.
func load(t *testing.T, claim string) (*model.Block, func(string) *term.Term) {
	text := strings.Replace(source, "CLAIM", claim, 1)
	blocks, faults := script.Load("m.proof", func(string) ([]byte, error) { return []byte(text), nil })
	if faults.Err() != nil {
		t.Fatal(faults)
	}
	return blocks[0], func(text string) *term.Term {
		parsed, err := script.NewScope(blocks[0]).Term(text)
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
}

// Each state is written as it is to be shown, with «» around the offending parts.
func TestTheFailingPartIsNamedAndMarked(t *testing.T) {
	const all = "invariant [c]: {X, Y | PS} |= "
	for _, c := range []struct{ claim, state, want string }{
		{all + "X = Y", "{«1»,«0» | none}", "X = Y fails: X = 1 but Y = 0"},
		{all + `Y = 0 /\ 2 * X <= 2`, "{«2»,0 | none}", "2 * X <= 2 fails: 2 * X = 4"},
		{all + "even(Y) and even(X)", "{«3»,0 | none}", "even(X) fails: X = 3"},
		{all + "X > 0 implies Y > 0", "{«3»,«0» | none}", "X > 0 holds, but Y > 0 fails: Y = 0"},
		{all + "X > 5 or Y == 1", "{«3»,«0» | none}", "X > 5 fails: X = 3; and Y == 1 fails: Y = 0"},
		{all + "not even(X)", "{«2»,0 | none}", "not even(X) fails: X = 2"},
		{all + "X =/= Y", "{«2»,«2» | none}", "X =/= Y fails: X = 2, Y = 2"},
		{all + "if X == 0 then true else Y > 0 fi", "{«2»,«0» | none}", "X == 0 is false, and Y > 0 fails: Y = 0"},
		{all + "small(X)", "{«2»,0 | none}", "small(X) fails: it comes to small(2), which is neither true nor false"},
		{all + "count(p(_, busy), PS) <= 1", "{0,0 | «p(1, busy)» p(2, idle) «p(3, busy)»}",
			"count(p(_, busy), PS) <= 1 fails: count(p(_, busy), PS) = 2"},
		{all + "p(X, busy) QS := PS", "{1,0 | «p(1, idle)»}", "p(X, busy) QS := PS fails: PS = p(1, idle), X = 1"},
		{"invariant [c]: {X, Y | p(I, busy) PS} |= I = X", "{«1»,0 | p(1, busy) p(«2», busy)}",
			"I = X fails: I = 2 but X = 1"},

		{all + `X = 1 \/ Y = 1`, "{«2»,«0» | none}", "X = 1 fails: X = 2; and Y = 1 fails: Y = 0"},
		{all + "below(Y, X)", "{«1»,«2» | none}", "below(Y, X) fails, since Y < X fails: Y = 2 but X = 1"},
		{all + "~ has(p(_, busy), PS)", "{0,0 | «p(1, busy)» p(2, idle)}",
			"~ has(p(_, busy), PS) fails: PS = p(1, busy) p(2, idle)"},
		{all + "forall I : has(p(I, busy), PS) -> I <= X", "{«1»,0 | p(1, busy) «p(2, busy)»}",
			"for I = 2, has(p(I, busy), PS) holds, but I <= X fails: I = 2 but X = 1"},
		{all + "p(I, busy) QS := PS -> I <= X", "{«1»,0 | p(1, busy) «p(2, busy)»}",
			"for I = 2, p(I, busy) QS := PS holds, but I <= X fails: I = 2 but X = 1"},
		{all + "exists I : has(p(I, busy), PS)", "{0,0 | p(1, idle)}",
			"exists I : has(p(I, busy), PS) fails: there is no such value"},

		{"never [c]: {X, Y | p(I, busy) p(J, busy) PS}", "{0,0 | «p(1, busy)» «p(1, busy)» p(2, idle)}",
			"the forbidden pattern matches"},
		{"never [c]: {X, X | PS}", "{«2»,«2» | p(1, idle)}", "the forbidden pattern matches"},
		{"never [c]: {X, 0 | PS} if X > 1", "{«2»,«0» | p(1, idle)}",
			"the forbidden pattern matches, and X > 1 holds: X = 2"},
		{"never [c]: {X, Y | p(I, M) p(I, idle) PS}", "{0,0 | «p(1, idle)» «p(1, busy)» p(2, idle)}",
			"the forbidden pattern matches"},
	} {
		block, parse := load(t, c.claim)
		state := parse(strings.NewReplacer("«", "", "»", "").Replace(c.state))
		failure := diagnose.State(t.Context(), ground.New(block.System), block.Claims[0], state, nil)
		if failure == nil {
			t.Errorf("%s: no failure", c.claim)
			continue
		}
		var shown strings.Builder
		for _, piece := range diff.Show(state).Pointing(failure.Blamed).Pieces {
			if piece.Marked {
				piece.Text = "«" + piece.Text + "»"
			}
			shown.WriteString(piece.Text)
		}
		if failure.Text != c.want || shown.String() != c.state {
			t.Errorf("%s:\n got %s in %s\nwant %s in %s", c.claim, failure.Text, &shown, c.want, c.state)
		}
	}
}

func TestAStateThatMeetsTheClaimHasNoFailure(t *testing.T) {
	block, parse := load(t, "invariant [c]: {X, Y | PS} |= X = Y")
	failure := diagnose.State(t.Context(), ground.New(block.System), block.Claims[0], parse("{1, 1 | none}"), nil)
	if failure != nil {
		t.Error(failure)
	}
}

func TestATraceEndsWhereTheClaimFirstFails(t *testing.T) {
	block, parse := load(t, "never [c]: {X, Y | PS} if X > 1")
	trace := model.Trace{{State: parse("{0, 0 | none}")}}
	for _, x := range []string{"1", "2", "3", "4"} {
		trace = append(trace, model.Step{Rule: block.Rules[0], State: parse("{" + x + ", 0 | none}")})
	}
	if got := diagnose.Earliest(t.Context(), ground.New(block.System), block.Claims[0], trace); len(got) != 3 {
		t.Errorf("it has %d states", len(got))
	}
}
