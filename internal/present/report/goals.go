package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"reprove/internal/present/outline"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

// Goals prints a line for each goal of a claim, with what closes it.
func (p *Printer) Goals(v *settle.Verdict) {
	p.printf("%s is %s\n", v.Claim.Name, p.status(v.Status))
	proof, _ := outline.NewBook(v.Block).Proofs(v)
	if proof == nil {
		return
	}
	p.table(func(row func(...string)) {
		for _, part := range proof.Parts {
			closing := marks()[part.Closing].Meaning
			if part.Closing == outline.ByLemma {
				closing = "using " + strings.Join(part.Uses, " ")
			}
			row(cmp.Or(partTitle(part), "All values"), closing)
		}
	})
}

// Unfinished prints what keeps a claim from being proved: its open goals, or else its evidence.
func (p *Printer) Unfinished(v *settle.Verdict) {
	if v.Status == settle.Open && v.Survey != nil {
		proof, _ := outline.NewBook(v.Block).Proofs(v)
		open := proof.OpenParts()
		if len(open) == 0 {
			p.printf("\n%s waits only for the claims that it uses: %s\n", v.Claim.Name, strings.Join(proof.Uses, " "))
			return
		}
		p.printf("\n%s\n", p.paint(fmt.Sprintf("%s has %s:", v.Claim.Name, plural(len(open), "open goal")), color.Bold))
		for _, part := range open {
			p.part(part)
		}
	} else if hasEvidence(v) {
		p.printf("\n")
		p.Verdict(v)
	}
}

// OpenRules returns the rules with a case that a survey left open. A base case has a nil rule.
func OpenRules(v *settle.Verdict) []*term.Statement {
	if v.Survey == nil {
		return nil
	}
	proof, _ := outline.NewBook(v.Block).Proofs(v)
	return slices.Compact(convert(proof.OpenParts(), func(part *outline.Part) *term.Statement { return part.Rule }))
}
