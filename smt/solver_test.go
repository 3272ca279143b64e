package smt_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"reprove/smt"
)

const (
	contradiction = "(declare-const x Int) (assert (< x x))"
	// Neither solver can tell that no cube is the sum of two others.
	endless = `(declare-const x Int) (declare-const y Int) (declare-const z Int)
		(assert (and (> x 0) (> y 0) (= (+ (* x x x) (* y y y)) (* z z z))))`
)

func eachSolver(t *testing.T, test func(*testing.T, *smt.Solver)) {
	for _, name := range []string{"z3", "cvc5"} {
		t.Run(name, func(t *testing.T) {
			s := smt.New(name)
			defer s.Close()
			if err := s.Start(); errors.Is(err, smt.ErrMissing) {
				t.Skip(err)
			}
			test(t, s)
		})
	}
}

func wantStatus(t *testing.T, s *smt.Solver, script string, want smt.Status) {
	t.Helper()
	if answer, err := s.Check(t.Context(), script); err != nil || answer.Status != want {
		t.Fatalf("%s: got %v, %v; want %v", script, answer.Status, err, want)
	}
}

func TestQueriesDoNotSeeEachOther(t *testing.T) {
	eachSolver(t, func(t *testing.T, s *smt.Solver) {
		wantStatus(t, s, contradiction, smt.Unsat)
		wantStatus(t, s, "(declare-const x Bool) (assert x)", smt.Sat)
		wantStatus(t, s, "(declare-const x Int) (assert (> (mod x 3) 2))", smt.Unsat)
	})
}

func TestValues(t *testing.T) {
	eachSolver(t, func(t *testing.T, s *smt.Solver) {
		huge := new(big.Int).Lsh(big.NewInt(-1), 70)
		script := fmt.Sprintf("(declare-fun f (Int) Int) (assert (= (f 1) %s))", smt.Int(huge))
		answer, err := s.Check(t.Context(), script, "(f 1)", "(< (f 1) 0)")
		if err != nil {
			t.Fatal(err)
		}
		if n, ok := answer.Values[0].Int(); !ok || n.Cmp(huge) != 0 {
			t.Errorf("f(1) is %v, want %v", answer.Values[0], huge)
		}
		if negative, ok := answer.Values[1].Bool(); !ok || !negative {
			t.Errorf("f(1) < 0 is %v", answer.Values[1])
		}
	})
}

func TestErrorVoidsTheAnswer(t *testing.T) {
	eachSolver(t, func(t *testing.T, s *smt.Solver) {
		// So many errors fill the solver's output before it has read its input.
		for _, faults := range []int{1, 50_000} {
			answer, err := s.Check(t.Context(), strings.Repeat("(assert undeclared)\n", faults)+contradiction)
			if !errors.Is(err, smt.ErrFailed) || answer.Status != smt.Unknown {
				t.Fatalf("got %v, %v", answer.Status, err)
			}
			wantStatus(t, s, contradiction, smt.Unsat)
		}
	})
}

func TestTimeoutThenRestart(t *testing.T) {
	eachSolver(t, func(t *testing.T, s *smt.Solver) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		answer, err := s.Check(ctx, endless)
		if answer.Status != smt.Unknown || err != nil && !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("got %v, %v", answer.Status, err)
		}
		wantStatus(t, s, contradiction, smt.Unsat)
	})
}

func TestRecordedQueryStandsAlone(t *testing.T) {
	eachSolver(t, func(t *testing.T, s *smt.Solver) {
		var recorded string
		s.Record = func(script string) { recorded = smt.Standalone(script) }
		wantStatus(t, s, contradiction, smt.Unsat)
		file := t.TempDir() + "/query.smt2"
		if err := os.WriteFile(file, []byte(recorded), 0o600); err != nil {
			t.Fatal(err)
		}
		if out, err := exec.Command(s.Name(), file).CombinedOutput(); err != nil || strings.TrimSpace(string(out)) != "unsat" {
			t.Errorf("got %q, %v", out, err)
		}
	})
}

func TestMissingSolverSaysHowToInstall(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := smt.New("z3").Check(t.Context(), contradiction)
	if !errors.Is(err, smt.ErrMissing) || !strings.Contains(err.Error(), "install it with") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		s := smt.New("z3")
		if _, err := s.Check(b.Context(), contradiction); err != nil {
			b.Fatal(err)
		}
		s.Close()
	}
}

func BenchmarkQuery(b *testing.B) {
	s := smt.New("z3")
	defer s.Close()
	for b.Loop() {
		if _, err := s.Check(b.Context(), contradiction); err != nil {
			b.Fatal(err)
		}
	}
}
