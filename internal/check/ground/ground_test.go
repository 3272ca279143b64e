package ground_test

import (
	"slices"
	"strings"
	"testing"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/rewrite/term"
)

const source = `
mod BIDS is
  protecting INT .
  sort Sys .
  op <_> : Int -> Sys [ctor] .
  op stuck : ~> Nat .
  var I : Int .   vars N X : Nat .
  crl [offer]: < I > => < X > if X =/= 7 [nonexec] .
endm
proof P of BIDS is
  init < N > if N =/= 3 .
  never [bad]: < I > if I = N + N /\ N > 2 .
endp`

func TestConfirm(t *testing.T) {
	blocks, faults := script.Load("p.proof", func(string) ([]byte, error) { return []byte(source), nil })
	if faults.Err() != nil {
		t.Fatal(faults)
	}
	block := blocks[0]
	parse := func(text string) *term.Term {
		parsed, err := script.NewScope(block).Term(text)
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	bind := func(v, value string) term.Subst { return term.Subst{{Var: parse(v), Value: parse(value)}} }
	start := func(n string) model.Step { return model.Step{State: parse("< " + n + " >"), Subst: bind("N", n)} }
	offer := func(x string) model.Step {
		return model.Step{Rule: block.Rules[0], State: parse("< " + x + " >"), Subst: bind("X", x),
			Witness: bind("N", "4")}
	}
	with := func(step model.Step, change func(*model.Step)) model.Step {
		change(&step)
		return step
	}
	for _, test := range []struct {
		fault string
		trace model.Trace
	}{
		{"", model.Trace{start("0"), offer("8")}},
		{"is empty", nil},
		{"not an initial state", model.Trace{start("3"), offer("8")}},
		{"no value of", model.Trace{start("-1"), offer("8")}},
		{"does not start", model.Trace{with(start("0"), func(s *model.Step) { s.Init = 1 }), offer("8")}},
		{"does not lead", model.Trace{start("0"), offer("7"), offer("8")}},
		{"no value of", model.Trace{start("0"), offer("stuck"), offer("8")}},
		{"no value of", model.Trace{start("0"), offer("N"), offer("8")}},
		{"has no value", model.Trace{start("0"), with(offer("8"), func(s *model.Step) { s.Subst = nil })}},
		{"no rule of the system", model.Trace{start("0"), with(offer("8"), func(s *model.Step) {
			s.Rule = new(*s.Rule)
		})}},
		{"shows nothing", model.Trace{start("0"), offer("9")}},
	} {
		err := ground.New(block.System).Confirm(t.Context(), block.Claims[0], slices.Clone(test.trace))
		if (err == nil) != (test.fault == "") || err != nil && !strings.Contains(err.Error(), test.fault) {
			t.Errorf("%v: got %v, want %q", test.trace, err, test.fault)
		}
	}
}
