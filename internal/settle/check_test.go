package settle_test

import (
	"context"
	"errors"
	"fmt"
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

// Both inputs are past the lengths at which the prover changes its method.
func TestLongInputs(t *testing.T) {
	var chain, jobs strings.Builder
	for i := range 100 {
		fmt.Fprintf(&chain, "never [filler%d]: {N, M, A} if N + %[1]d < N . prove filler%[1]d by induction .\n", i)
		if i == 50 {
			chain.WriteString("invariant [middle]: {N, M, A} |= N = 0 . prove middle by induction .\n")
		}
		fmt.Fprintf(&jobs, "job(%d) ", i)
	}
	source := fmt.Sprintf(`mod LONG is protecting NAT . sorts Jobs State . vars N M : Nat . var A : Jobs .
		op job : Nat -> Jobs [ctor] . op __ : Jobs Jobs -> Jobs [ctor assoc comm] . op {_,_,_} : Nat Nat Jobs -> State [ctor] .
		rl {N, M, A} => {N, M + N, A} . endm
		proof LONG of LONG is init {0, 0, %s} . %s
		invariant [last]: {N, M, A} |= M = 0 . prove last by induction .
		never [absent]: {N, M, job(100) A} . prove absent by induction .
		never [present]: {N, M, job(50) A} . prove present by induction . endp`, &jobs, &chain)
	read := func(string) ([]byte, error) { return []byte(source), nil }
	r, err := settle.Check(t.Context(), []string{"long.proof"}, settle.Options{ReadFile: read, DropProofs: true})
	if err != nil || r.Diagnostics.Err() != nil {
		t.Fatal(err, r.Diagnostics)
	}
	last, absent, present := r.Verdicts[101], r.Verdicts[102], r.Verdicts[103]
	if last.Status != settle.Proved || !slices.Equal(last.Uses, []string{"middle"}) || last.Proof != nil {
		t.Errorf("last is %s from %v, with the proof %v", last.Status, last.Uses, last.Proof)
	}
	if absent.Status != settle.Proved || present.Status != settle.Refuted {
		t.Errorf("absent is %s, and present is %s", absent.Status, present.Status)
	}
}

// The file is not among the cases, since the flat theory does not give Maude's axioms to such an operator.
func TestHoleBesideAnIdentityWithoutSortIsAnyTerm(t *testing.T) {
	r, err := settle.Check(t.Context(), []string{"testdata/identity-without-sort.proof"}, settle.Options{})
	if err != nil || len(r.Verdicts) != 2 {
		t.Fatal(err, r.Diagnostics)
	}
	if apart, joined := r.Verdicts[0].Status, r.Verdicts[1].Status; apart != settle.Refuted || joined != settle.Proved {
		t.Errorf("apart is %s and joined is %s, want refuted and proved", apart, joined)
	}
}
