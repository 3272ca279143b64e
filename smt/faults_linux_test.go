package smt_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"reprove/smt"
)

// fakeSolver puts a shell script named z3 first on the PATH, and returns its folder.
func fakeSolver(t *testing.T, body string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "z3"), []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	return dir
}

func TestFaultySolverGivesNoVerdict(t *testing.T) {
	for _, c := range []struct {
		name, body string
		want       error
	}{
		{"dies", "exit 1", smt.ErrFailed},
		{"dies after its verdict", "echo unsat", smt.ErrFailed},
		{"hangs", "sleep 600", context.DeadlineExceeded},
		{"hangs inside a reply", "echo '(unsat'; sleep 600", context.DeadlineExceeded},
		{"prints garbage", "echo 'un)sat'; sleep 600", smt.ErrFailed},
		{"prints unsat for ever", "yes unsat", smt.ErrFailed},
		{"opens lists for ever", "yes '('", smt.ErrFailed},
		{"prints one endless word", "cat /dev/zero", smt.ErrFailed},
		{"goes on after an error", `echo '(error "a ) here") unsat end-of-reply'; sleep 600`, smt.ErrFailed},
		{"gives too few values", "echo 'sat end-of-reply () end-of-reply'; sleep 600", smt.ErrFailed},
		{"gives up", "echo unknown end-of-reply; sleep 600", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			fakeSolver(t, c.body)
			limit := time.Minute
			if errors.Is(c.want, context.DeadlineExceeded) {
				limit = 100 * time.Millisecond
			}
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			defer cancel()
			s := smt.New("z3")
			defer s.Close()
			if answer, err := s.Check(ctx, contradiction, "x"); answer.Status != smt.Unknown || !errors.Is(err, c.want) {
				t.Errorf("got %v, %v; want unknown, %v", answer.Status, err, c.want)
			}
		})
	}
}

func TestSolverDiesWithItsParent(t *testing.T) {
	const asParent = "SMT_TEST_AS_PARENT"
	if os.Getenv(asParent) != "" {
		_, err := smt.New("z3").Check(t.Context(), contradiction)
		t.Fatal("the fake solver answered:", err)
	}
	dir := fakeSolver(t, `echo $$ > "$0.tmp"; mv "$0.tmp" "$0.pid"; exec sleep 600`)
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), asParent+"=1")
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	var pid []byte
	started := eventually(func() bool {
		pid, _ = os.ReadFile(filepath.Join(dir, "z3.pid"))
		return len(pid) > 0
	})
	if err := parent.Process.Kill(); err != nil || parent.Wait() == nil || !started {
		t.Fatal("the solver did not start, or its parent was not killed:", err)
	}
	if !eventually(func() bool {
		stat, err := os.ReadFile("/proc/" + strings.TrimSpace(string(pid)) + "/stat")
		return err != nil || strings.Contains(string(stat), ") Z ")
	}) {
		t.Error("the solver is still running")
	}
}

func eventually(holds func() bool) bool {
	for range 3000 {
		if holds() {
			return true
		}
		time.Sleep(10 * time.Millisecond)
	}
	return false
}
