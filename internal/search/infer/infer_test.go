package infer_test

import (
	"slices"
	"testing"

	"reprove/internal/check/kernel"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/search/tactic"
	"reprove/internal/settle"
)

func goalOf(t *testing.T, name string, jobs uint) *settle.Verdict {
	t.Helper()
	report, err := settle.Check(t.Context(), []string{"../../../testdata/cases/infer/" + name + ".proof"}, settle.Options{Jobs: jobs})
	if err != nil || !report.Holds() {
		t.Fatalf("%s is not proved: %v %v", name, err, report)
	}
	return report.Verdicts[len(report.Verdicts)-1]
}

func statements(v *settle.Verdict) (lines []string) {
	for _, lemma := range v.Inferred {
		lines = append(lines, script.NewScope(v.Block).Statement(lemma))
	}
	return lines
}

func TestChainsAreShortAndRepeat(t *testing.T) {
	for name, most := range map[string]int{"cloud": 6, "mesi": 2, "semaphore": 1, "ticket": 6, "lock-server": 9, "dijkstra": 6} {
		alone := statements(goalOf(t, name, 1))
		if len(alone) == 0 || len(alone) > most {
			t.Errorf("%s: want 1 to %d lemmas, got %q", name, most, alone)
		}
		if parallel := statements(goalOf(t, name, 4)); !slices.Equal(alone, parallel) {
			t.Errorf("%s: one job finds %q, and four find %q", name, alone, parallel)
		}
	}
}

func TestNoLemmaCanBeLeftOut(t *testing.T) {
	for _, name := range []string{"cloud", "readers-writers", "lock-server", "two-phase-commit"} {
		goal := goalOf(t, name, 1)
		proves := func(lemmas []*model.Claim) bool {
			task := tactic.Task{Claims: append([]*model.Claim{goal.Claim}, lemmas...), Method: model.Induction}
			outcomes, err := tactic.New(kernel.New(goal.Block, goal.Block.System)).Prove(t.Context(), nil, task)
			return err == nil && outcomes[0].Theorem != nil
		}
		if !proves(goal.Inferred) {
			t.Errorf("%s: the chain is not inductive", name)
		}
		for i, lemma := range goal.Inferred {
			if proves(slices.Delete(slices.Clone(goal.Inferred), i, i+1)) {
				t.Errorf("%s: %s is not needed", name, lemma.Name)
			}
		}
	}
}
