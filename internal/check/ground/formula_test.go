package ground_test

import (
	"fmt"
	"strings"
	"testing"

	"reprove/internal/check/ground"
	"reprove/internal/read/script"
)

const votes = `
mod VOTES is
  protecting INT .   protecting SET{Nat} .
  sorts Colour Msg Msgs .
  subsort Msg < Msgs .
  ops red green : -> Colour [ctor] .
  op vote : Nat Colour -> Msg [ctor] .
  op none : -> Msgs [ctor] .
  op __ : Msgs Msgs -> Msgs [ctor assoc comm id: none] .
  op cast : -> Msgs .
  op sent : Msg Msgs -> Bool .
  op odd : Nat -> Bool .
  op stuck : ~> Bool .
  vars M N : Nat .   var I : Int .   var C : Colour .   var Q : Set{Nat} .   var V : Msg .   var R : Msgs .
  eq cast = vote(1, red) vote(2, red) vote(700, green) .
  eq sent(V, V R) = true .
  eq sent(V, R) = false [owise] .
  eq odd(N) = N rem 2 == 1 .
endm
proof P of VOTES is
  define voted(N): has(vote(N, _), cast) .
  op k : -> Nat .
  %s
endp`

// Each formula is true, false, or beyond what trying values can show.
var truths = map[ground.Truth][]string{
	ground.True: {
		"forall C : exists N : has(vote(N, C), cast)",
		"forall N : has(vote(N, red), cast) -> N < 3",
		"forall N : voted(N) -> N > 0",
		"forall N : count(vote(N, _), cast) > 0 -> N =/= 3",
		"forall N C : sent(vote(N, C), cast) -> N < 3 \\/ C = green",
		"forall N : N in (4, 6) -> ~ odd(N)",
		"forall Q : Q subset (1, 2, 3) -> | Q | < 4",
		"forall I : -3 < I /\\ I <= 2 -> I * I < 5",
		"vote(N, red) R := cast -> N < 3",
		"exists N : N + 1 = 48614",
		"~ (forall N : N < 1000)",
		"~ stuck /\\ ~ (not stuck)",
	},
	ground.False: {
		"forall N : voted(N) -> N < 700",
		"exists N : voted(N) /\\ N > 700",
		"exists Q : Q subset (1, 2) /\\ | Q | = 3",
		"exists N : N < 50 /\\ N * N = 50",
		"vote(N, C) R := cast -> C = red",
		"forall N : N =/= 90210",
		"stuck \\/ (not stuck)",
		"k < 12",
		"twice = k",
	},
	ground.Unknown: {
		"forall N : exists M : M > N",
		"exists N : forall M : M <= N * N",
		"forall N : odd(N) \\/ odd(s N)",
		"twice >= k",
	},
}

func TestFormulas(t *testing.T) {
	for want, formulas := range truths {
		for _, formula := range formulas {
			statements := "lemma [it]: " + formula + " ."
			if strings.Contains(formula, "twice") {
				statements = "op twice : -> Nat . eq twice = k + k . " + statements
			}
			source := fmt.Sprintf(votes, statements)
			blocks, faults := script.Load("p.proof", func(string) ([]byte, error) { return []byte(source), nil })
			if faults.Err() != nil {
				t.Fatal(formula, faults)
			}
			broken, _, err := ground.New(blocks[0].System).Evidence(blocks[0].Claims[0]).Truth(t.Context(), nil, nil)
			if -broken != want || err != nil {
				t.Errorf("%s has the truth %d, want %d; %v", formula, -broken, want, err)
			}
		}
	}
}
