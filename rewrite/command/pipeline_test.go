package command

import (
	"fmt"
	"strings"
	"testing"
)

const busy = `fmod BUSY is protecting NAT . sorts S T . ops a o : -> S . op o : -> T . op p : S S -> S .
  op tree : Nat -> S . op big : -> Nat . op fib : Nat -> Nat [memo] . op pile : Nat S -> S . op half : Nat -> Nat .
  var N : Nat . eq tree(0) = a . eq tree(s N) = p(tree(N), tree(N)) . eq big = half(1000) .
  eq fib(0) = 0 . eq fib(1) = 1 . eq fib(s s N) = fib(s N) + fib(N) .
  eq half(s s N) = s half(N) . eq half(0) = 0 . op both : Nat -> Nat . eq both(N) = N + half(big) .
  eq pile(N, X:S) = pile(s N, p(a, X:S)) .
endfm
`

func runOn(t *testing.T, text string, prepare func(*Session)) string {
	t.Helper()
	var out strings.Builder
	s := NewSession(&out, func(err error) { out.WriteString(err.Error() + "\n") })
	defer s.Close()
	prepare(s)
	if err := s.Text(t.Context(), "input", []byte(text)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// The text, the faults and the counts of rewrites are those of each command run alone.
func TestCommandsInARowDoNotAffectEachOther(t *testing.T) {
	commands := []string{
		"reduce both(1) .", "reduce fib(60) .", "reduce tree(13) .", "reduce o .", "reduce nothing .",
		"reduce in NAT : 1 + 1 .", "reduce in BUSY : half(60000) .", "reduce pile(0, a) .", "rewrite both(2) .",
	}
	limit := func(s *Session) { s.Limits.Rewrites, s.Workers = 50_000, 4 }
	var text, want strings.Builder
	for i := range 150 {
		command := commands[i*i%151%len(commands)]
		if !strings.Contains(command, " in ") {
			command = strings.Replace(command, " ", " in BUSY : ", 1)
		}
		fmt.Fprintln(&text, command)
		want.WriteString(runOn(t, busy+strings.Repeat("\n", i)+command, limit))
	}
	if got := runOn(t, busy+text.String(), limit); got != want.String() {
		t.Errorf("got\n%.3000s\nwant\n%.3000s", got, &want)
	}
}

func TestACommandIsNotBlamedForTheMemoryOfAnother(t *testing.T) {
	text := busy + "reduce half(200000) .\nreduce pile(0, a) .\n" + strings.Repeat("reduce half(200000) .\n", 5)
	got := runOn(t, text, func(s *Session) { s.Limits.Memory, s.Workers = 64<<20, 4 })
	if strings.Count(got, "result NzNat: 100000") != 6 || strings.Count(got, "MB of memory") != 1 {
		t.Errorf("got\n%s", got)
	}
}
