package outline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"reprove/internal/settle"
)

func (c *Case) walk(visit func(*Case)) {
	visit(c)
	for _, below := range c.Cases {
		below.walk(visit)
	}
}

// TestEveryCaseIsTold outlines whole developments, and checks that each outline agrees with its verdict.
func TestEveryCaseIsTold(t *testing.T) {
	const dir = "../../../testdata/cases/"
	paths := []string{"../../../proofs/cloud/cloud.proof", "../../../proofs/voucher/issue.proof",
		"../../../examples/qlock.proof", "../../../examples/reverse.proof", "../../../examples/insertion-sort.proof",
		"../../../examples/ticket.cafe", dir + "infer/ticket.proof", dir + "cloud/no-lock.proof", dir + "standard/raft-election.proof"}
	report, err := settle.Check(t.Context(), paths, settle.Options{Survey: true})
	if err != nil || report.Diagnostics.Err() != nil {
		t.Fatal(err, report.Diagnostics)
	}
	internalName := regexp.MustCompile(`#:\d|\?\d|id#`)
	cases, untold := 0, 0
	sources := map[Source]bool{}
	for _, v := range report.Verdicts {
		own, support := NewBook(v.Block).Proofs(v)
		if own == nil {
			continue
		}
		if own.Proved != (v.Status == settle.Proved) || own.Proved != (len(own.OpenParts()) == 0) {
			t.Errorf("%s is %s, but has %d open parts", own.Name, v.Status, len(own.OpenParts()))
		}
		for _, proof := range append(support, own) {
			sources[proof.Source] = true
			for _, name := range proof.Uses {
				told := slices.ContainsFunc(append(support, own), func(p *Proof) bool { return p.Name == name })
				if !told && !slices.Contains(v.Uses, name) {
					t.Errorf("%s appeals to %s, which is neither told nor a lemma of its verdict", proof.Name, name)
				}
			}
			for _, part := range proof.Parts {
				part.Case().walk(func(c *Case) {
					text := fmt.Sprint(c.Lead, c.Before, c.After, c.Facts, c.Argument)
					cases++
					if strings.Contains(text, longerArgument) {
						untold++
					}
					if !c.Open && c.Argument == nil || internalName.MatchString(text) {
						t.Errorf("%s has the case %s", proof.Name, text)
					}
				})
			}
		}
	}
	if untold > cases/50 {
		t.Errorf("%d of %d cases have no short argument", untold, cases)
	}
	if len(sources) != 2 {
		t.Errorf("the proofs were only of %v", sources)
	}
}
