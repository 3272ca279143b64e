package report

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"reprove/internal/diag"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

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
		{"a" + long + long + "z", quoteReach + 2,
			"..." + long + long + "...\n" + strings.Repeat(" ", quoteReach+3) + "^\n"},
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
			stop()
			if log.String() != want {
				t.Errorf("after %v got %q, want %q", duration, &log, want)
			}
		})
	}
}

func TestNoLineIsEndless(t *testing.T) {
	const source = `mod M is sort S . ops a b c : -> S [ctor] . op f : S S -> S [ctor] . rl [r]: b => c . endm
		proof P of M is init a . never [no-c]: c . prove no-c by induction . endp`
	r, err := settle.Check(t.Context(), []string{"p.proof"}, sourced(source))
	if err != nil {
		t.Fatal(err)
	}
	v, endless := r.Verdicts[0], strings.Repeat("é", 1<<20)
	doubled := v.CTI.Before
	for range 60 {
		doubled = term.App(v.Block.Module.Named("f")[0], doubled, doubled)
	}
	v.CTI, v.Reason = nil, endless
	v.Goal = &settle.Goal{Before: doubled, After: doubled, Facts: []string{endless}}
	r.Diagnostics = diag.List{diag.Unplacedf("%s", endless).WithHint("%s", endless)}
	text := func(w io.Writer, r *settle.Report) error {
		NewPrinter(w).Report(r)
		NewPrinter(w).Diagnostics(r.Diagnostics)
		return nil
	}
	for i, format := range []func(io.Writer, *settle.Report) error{text, HTML, JUnit, JSON} {
		var out strings.Builder
		if err := format(&out, r); err != nil || !utf8.ValidString(out.String()) {
			t.Fatalf("format %d: %v, or broken characters", i, err)
		}
		for line := range strings.Lines(out.String()) {
			if limit := []int{longestRead, 20_000, 20_000, longestKept}[i] + 100; len(line) > limit {
				t.Errorf("format %d has a line of %d bytes: %.80s", i, len(line), line)
			}
		}
	}
}
