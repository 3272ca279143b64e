package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"reprove/internal/settle"
)

func wantStatus(tb testing.TB, p protocol, want settle.Status) *settle.Verdict {
	tb.Helper()
	read := func(string) ([]byte, error) { return json.Marshal(p) }
	r, err := settle.Check(tb.Context(), []string{"protocol.json"}, settle.Options{ReadFile: read})
	if err != nil || len(r.Verdicts) != 1 {
		tb.Fatal(err, r.Diagnostics)
	}
	if v := r.Verdicts[0]; v.Status != want {
		tb.Fatalf("%s is %s, want %s: %s", p.Title, v.Status, want, v.Reason)
	}
	return r.Verdicts[0]
}

// At the larger size most families have too many transitions for the whole flow equation.
func TestFamiliesAreProved(t *testing.T) {
	for _, family := range families() {
		wantStatus(t, family(3), settle.Proved)
		wantStatus(t, family(21), settle.Proved)
	}
}

func TestAFlockThatCountsOneShortFailsAtJustThatSize(t *testing.T) {
	for _, family := range []func(int) protocol{flockSum, flockTower, logFlock} {
		p := family(30)
		p.Predicate = "C[1] >= 31"
		if v := wantStatus(t, p, settle.Refuted); len(v.Trace[0].State.Args()) != 30 {
			t.Errorf("%s fails from %v", p.Title, v.Trace[0].State)
		}
	}
}

func BenchmarkProof(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(families())) {
		sizes := map[string][]int{"log-flock": {1000, 1_000_003, 1_000_000_007}, "threshold": {5, 10, 20, 50}}[name]
		if sizes == nil {
			sizes = []int{20, 40, 80, 200}
		}
		for _, size := range sizes {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				p := families()[name](size)
				for b.Loop() {
					wantStatus(b, p, settle.Proved)
				}
				b.ReportMetric(float64(len(p.States)), "states")
				b.ReportMetric(float64(len(p.Transitions)), "transitions")
			})
		}
	}
}
