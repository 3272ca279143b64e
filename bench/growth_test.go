package main

import (
	"testing"

	"reprove/prover"
)

func TestEveryGeneratedInputIsProved(t *testing.T) {
	for _, f := range families() {
		t.Run(f.input, func(t *testing.T) {
			dir := t.TempDir()
			if err := f.generate(f.smallest, dir); err != nil {
				t.Fatal(err)
			}
			report, err := prover.Check(t.Context(), []string{dir}, prover.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if !report.Holds() || len(report.Verdicts) == 0 {
				t.Errorf("not proved: %v", report.Diagnostics)
			}
		})
	}
}
