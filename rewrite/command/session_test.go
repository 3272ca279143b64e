package command

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
)

// run returns what a new session prints for a text, with its faults in their places.
func run(t *testing.T, text string) string {
	t.Helper()
	return runOn(t, text, func(*Session) {})
}

const counter = `mod COUNT is protecting NAT . sort S . op at : Nat -> S . op loop : -> S .
  eq loop = loop .  rl at(N:Nat) => at(s N:Nat) .
  op _&_ : S S -> S .  op twice : Nat S -> S .
  eq twice(0, X:S) = X:S .  eq twice(s N:Nat, X:S) = twice(N:Nat, X:S & X:S) .
endm
`

// A shell gives each line a context of its own, and ends it once the line is done.
func TestSearchOutlivesTheContextThatStartedIt(t *testing.T) {
	var out strings.Builder
	s := NewSession(&out, func(err error) { t.Error(err) })
	defer s.Close()
	for _, line := range []string{counter, "search [1] at(0) =>+ X:S .", "continue 2 .", "show path labels 3 ."} {
		ctx, cancel := context.WithCancel(t.Context())
		err := s.Text(ctx, "line", []byte(line))
		if cancel(); err != nil {
			t.Fatal(err)
		}
	}
	if want := "X:S --> at(3)\n" + strings.Repeat("(unlabeled rule)\n", 3); !strings.HasSuffix(out.String(), want) {
		t.Errorf("got\n%s\nwant it to end in\n%s", &out, want)
	}
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

func TestEndlessCommandsCanBeInterrupted(t *testing.T) {
	for _, endless := range []string{
		"reduce loop .", "rewrite at(0) .", "frewrite at(0) .", "search at(0) =>! X:S .", "search at(0) =>* X:S .",
		"reduce twice(60, at(0)) .", "reduce modExp(3, 2 ^ 900000, 2 ^ 900000 + 1) .",
	} {
		ctx, cancel := context.WithCancel(t.Context())
		atEcho := writerFunc(func(p []byte) (int, error) {
			go cancel()
			return len(p), nil
		})
		s := NewSession(atEcho, func(err error) { t.Error(err) })
		if err := s.Text(ctx, "input", []byte(counter+endless)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s ended with %v", endless, err)
		}
		if err := s.Text(t.Context(), "input", []byte("search [1] at(0) =>1 X:S .")); err != nil {
			t.Errorf("after %s, the session fails with %v", endless, err)
		}
		s.Close()
	}
}

func TestSharedTermsAreComparedByTheirSizeInMemory(t *testing.T) {
	if got := run(t, counter+"reduce twice(60, at(0)) == twice(59, at(0) & at(0)) ."); !strings.HasSuffix(got, "true\n") {
		t.Errorf("got %s", got)
	}
}

func TestAModuleThatWasCutShortIsReadAgain(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	s := NewSession(io.Discard, func(err error) { t.Error(err) })
	if err := s.Text(ended, "input", []byte(counter)); !errors.Is(err, context.Canceled) {
		t.Errorf("ended with %v", err)
	}
	if m, err := s.Loader.DB.Get("COUNT"); err != nil || len(m.Rules) != 1 {
		t.Errorf("got %v", err)
	}
}

func BenchmarkStartUp(b *testing.B) {
	for b.Loop() {
		s := NewSession(io.Discard, func(err error) { b.Error(err) })
		if err := s.Text(b.Context(), "input", []byte(counter+"reduce at(1 + 1) .")); err != nil {
			b.Fatal(err)
		}
	}
}
