package ground_test

import (
	"fmt"
	"testing"

	"reprove/internal/check/ground"
	"reprove/internal/read/script"
	"reprove/rewrite/term"
)

const choosing = `
mod CHOOSES is
  protecting RAT .  protecting QID .
  sorts Lamp Lamps Side Lucky Path Guest Stranger Sys .
  subsort Lucky < Side .   subsorts Lamp Stranger < Guest .
  ops on off : -> Lamp [ctor] .
  op here : -> Path [ctor] .   op turn : Lamp Path -> Path [ctor] .
  ops heads tails : -> Side [ctor] .   mb heads : Lucky .
  op host : -> Guest [ctor] .
  op _|_ : Lamp Lamp -> Lamps [ctor comm] .
  eq on | on = on | off .
  op <_> : Int -> Sys [ctor] .
  var I : Int .   var X : %s .
  crl < I > => < 0 > if X = X /\ %s [nonexec] .
endm
proof P of CHOOSES is init < 2 > . endp`

func TestChoicesAreAllOrNone(t *testing.T) {
	const none = "none"
	for _, c := range []struct{ sort, cond, want string }{
		{"Lamps", "true", "[on | off off | off]"},
		{"Nat", "X <= I", "[0 1 2]"},
		{"NzNat", "X <= 9 and I + 1 >= X", "[1 2 3]"},
		{"NzInt", "- I <= X /\\ X <= 1", "[-2 -1 1]"},
		{"Nat", "X >= 3 /\\ X <= I", "[]"},
		{"Int", "X <= I", none},
		{"Nat", "X <= I or X == 7", none},
		{"Nat", "X <= I = false", none},
		{"Nat", "2 * X <= 9/2", "[0 1 2]"},
		{"Nat", "X <= 2 ^ 70", none},
		{"Rat", "0 <= X /\\ X <= I", none},
		{"Path", "true", none},
		{"Guest", "true", none},
		{"Lucky", "true", none},
		{"Qid", "true", none},
		{"[Lamp]", "true", none},
	} {
		read := func(string) ([]byte, error) { return fmt.Appendf(nil, choosing, c.sort, c.cond), nil }
		blocks, faults := script.Load("p.proof", read)
		if faults.Err() != nil {
			t.Fatal(faults)
		}
		block := blocks[0]
		rule := block.Rules[0]
		bound := term.Subst{{Var: rule.Left.Args()[0], Value: block.Module.Int(2)}}
		values, err := ground.New(block.System).Choices(t.Context(), rule, rule.Cond[0].Left, bound)
		got := fmt.Sprint(values)
		if values == nil {
			got = none
		}
		if err != nil || got != c.want {
			t.Errorf("%v: got %s, %v", c, got, err)
		}
	}
}
