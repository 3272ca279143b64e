package main

import (
	"testing"

	"reprove/internal/settle"
)

func TestEveryGeneratedInputIsProved(t *testing.T) {
	for _, f := range families() {
		t.Run(f.input, func(t *testing.T) {
			dir := t.TempDir()
			if err := f.generate(f.smallest, dir); err != nil {
				t.Fatal(err)
			}
			report, err := settle.Check(t.Context(), []string{dir}, settle.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if !report.Holds() || len(report.Verdicts) == 0 {
				t.Errorf("not proved: %v", report.Diagnostics)
			}
		})
	}
}
