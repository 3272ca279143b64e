package settle_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"reprove/internal/present/report"
	"reprove/internal/settle"
)

var chains = []string{"../../testdata/cases/cloud", "../../testdata/cases/chains"}

func TestReportDoesNotDependOnJobs(t *testing.T) {
	printed := func(jobs uint) string {
		var text strings.Builder
		r, err := settle.Check(t.Context(), chains, settle.Options{Jobs: jobs})
		if err != nil || report.JSON(&text, r) != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	if alone, together := printed(1), printed(8); alone != together {
		t.Errorf("with one job:\n%s\nwith eight:\n%s", alone, together)
	}
}

func TestProgressStaysWithinJobsAndEnds(t *testing.T) {
	var seen []settle.Progress
	r, err := settle.Check(t.Context(), chains[:1], settle.Options{Jobs: 2, Progress: func(p settle.Progress) {
		seen = append(seen, p)
	}})
	if err != nil {
		t.Fatal(err)
	}
	if slices.ContainsFunc(seen, func(p settle.Progress) bool { return len(p.Running) > 2 }) {
		t.Error("more than two jobs ran at once")
	}
	if last := seen[len(seen)-1]; last.Settled != len(r.Verdicts) || last.Total != last.Settled ||
		len(last.Running) > 0 {
		t.Errorf("the last progress is %+v, with %d verdicts", last, len(r.Verdicts))
	}
}

func TestCancelledCheckGivesNoVerdicts(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, err := settle.Check(ctx, chains, settle.Options{Progress: func(p settle.Progress) {
		if p.Settled > 0 {
			cancel()
		}
	}})
	if r != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v and %v", r, err)
	}
}

func TestPanicBecomesAnError(t *testing.T) {
	r, err := settle.Check(t.Context(), []string{"p.proof"},
		settle.Options{ReadFile: func(string) ([]byte, error) { panic("oops") }})
	if err != nil || r.Holds() || r.Diagnostics[0].Msg != "internal error: oops" {
		t.Errorf("got %v and %v", r.Diagnostics, err)
	}
}
