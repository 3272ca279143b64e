package report

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"reprove/internal/diag"
	"reprove/internal/read/script"
	"reprove/internal/settle"
)

func TestChanges(t *testing.T) {
	const source = `
		mod M is
		  protecting NAT .
		  sorts Proc Procs Sys .
		  subsort Proc < Procs .
		  ops idle busy : Nat Nat -> Proc [ctor] .
		  op none : -> Procs [ctor] .
		  op __ : Procs Procs -> Procs [ctor assoc comm id: none] .
		  op {_|_} : Nat Procs -> Sys [ctor] .
		endm
		proof P of M is endp`
	blocks, faults := script.Load("m.proof", func(string) ([]byte, error) { return []byte(source), nil })
	if faults.Err() != nil {
		t.Fatal(faults)
	}
	scope := script.NewScope(blocks[0])
	for _, test := range []struct{ before, after, want string }{
		{"{1 | none}", "{1 | none}", ""},
		{"{1 | idle(1, 1)}", "{2 | idle(1, 1)}", "2"},
		{"{1 | idle(1, 5) idle(2, 6)}", "{1 | idle(2, 6) idle(3, 5)}", "3"},
		{"{1 | idle(1, 1) idle(1, 1)}", "{1 | idle(1, 1) busy(1, 1)}", "busy(1, 1)"},
		{"{1 | idle(1, 1)}", "{1 | idle(1, 1) idle(1, 1)}", "idle(1, 1)"},
		{"{1 | idle(1, 1) idle(7, 8)}", "{1 | idle(7, 9)}", "9"},
		{"{1 | idle(1, 1) busy(7, 8)}", "{1 | idle(1, 1)}", ""},
		{"{1 | idle(1, 1)}", "{0 | none}", "0;none"},
	} {
		before, errBefore := scope.Term(test.before)
		after, errAfter := scope.Term(test.after)
		if errBefore != nil || errAfter != nil {
			t.Fatal(errBefore, errAfter)
		}
		var whole strings.Builder
		var changed []string
		for _, piece := range Changes(after, before) {
			if whole.WriteString(piece.Text); piece.Changed {
				changed = append(changed, piece.Text)
			}
		}
		if got := strings.Join(changed, ";"); got != test.want || whole.String() != after.String() {
			t.Errorf("from %s to %s: marked %q in %s, want %q", test.before, test.after, got, &whole, test.want)
		}
	}
}

func TestCaretStandsUnderItsColumn(t *testing.T) {
	long := strings.Repeat("x", quoteReach)
	for _, test := range []struct {
		source string
		column int
		want   string
	}{
		{"\ufeffone two\r\n", 5, "one two\n    ^\n"},
		{"\té\tx", 4, "\té\tx\n\t \t^\n"},
		{"a\x1b[2Jb", 6, "a\ufffd[2Jb\n     ^\n"},
		{"end", 9, "end\n   ^\n"},
		{"a" + long + long + "z", quoteReach + 2, "..." + long + long + "...\n" + strings.Repeat(" ", quoteReach+3) + "^\n"},
	} {
		printed := plain(func(p *Printer) {
			p.Sources = map[string][]byte{"f": []byte(test.source)}
			p.Diagnostics(diag.List{diag.Errorf(diag.Pos{File: "f", Line: 1, Column: test.column}, "fault")})
		})
		if _, got, _ := strings.Cut(printed, ": fault\n"); got != test.want {
			t.Errorf("for %q got\n%s\nwant\n%s", test.source, got, test.want)
		}
	}
}

func TestProgressReachesALogOnlyWhenWorkIsLong(t *testing.T) {
	for duration, want := range map[time.Duration]string{
		time.Second:      "",
		20 * time.Second: "[15s] 1 of 3 claims settled; at mutex, fair\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			var log strings.Builder
			update, stop := ShowProgress(&log)
			update(settle.Progress{Settled: 1, Total: 3, Running: []string{"mutex", "fair"}})
			time.Sleep(duration)
			if stop(); log.String() != want {
				t.Errorf("after %v got %q, want %q", duration, &log, want)
			}
		})
	}
}
