package report

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"reprove/internal/diag"
	"reprove/internal/settle"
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
