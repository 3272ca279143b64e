package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"reprove/internal/present/outline"
	"reprove/internal/read/model"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

// Report prints a line for each claim, then the evidence for each that needs attention, then the
// assumptions and the totals. It leaves the diagnostics to Diagnostics.
func (p *Printer) Report(r *settle.Report) {
	for _, verdicts := range byBlock(r.Verdicts) {
		block := verdicts[0].Block
		p.printf("%s (%s)\n", p.paint("proof "+block.Name, color.Bold), block.Pos.File)
		for _, note := range notesOn(block) {
			p.printf("  %s\n", p.paint(note, color.Faint))
		}
		p.Statuses(verdicts)
		for _, limit := range coverage(verdicts) {
			p.printf("  %s\n", p.paint("This covers only "+clip(limit)+".", color.Faint))
		}
		for _, v := range verdicts {
			if hasEvidence(v) {
				p.printf("\n")
				p.Verdict(v)
			}
		}
		p.printf("\n")
	}
	if len(r.Assumptions) > 0 {
		p.printf("%s\n  %s\n\n", p.paint("Assumed, since it could not be decided:", color.FgYellow),
			clip(strings.Join(r.Assumptions, "\n  ")))
	}
	if len(r.Verdicts) > 0 || r.Holds() {
		p.printf("%s\n", p.Totals(r.Verdicts))
	}
}

// Statuses prints a line for each verdict.
func (p *Printer) Statuses(verdicts []*settle.Verdict) {
	for _, v := range verdicts {
		p.printf("  %s %s%s\n", p.paint(fmt.Sprintf("%-8s", v.Status), tintOf(v.Status)), v.Claim.Name, p.remarks(v))
	}
}

// byBlock cuts verdicts into runs that share a block.
func byBlock(verdicts []*settle.Verdict) [][]*settle.Verdict {
	var runs [][]*settle.Verdict
	for i, v := range verdicts {
		if i == 0 || v.Block != verdicts[i-1].Block {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], v)
	}
	return runs
}

// remarks is the rest of a claim's line.
func (p *Printer) remarks(v *settle.Verdict) string {
	if remarks := Remarks(v); remarks != "" {
		return p.paint("  ("+remarks+")", color.Faint)
	}
	return ""
}

// Remarks says in brief what a verdict rests on.
func Remarks(v *settle.Verdict) string {
	var remarks []string
	addNames := func(intro string, names []string, except ...string) {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(except, name) })
		if len(names) > 0 {
			remarks = append(remarks, intro+" "+strings.Join(names, " "))
		}
	}
	addNames("using", v.Uses, v.RestsOn...)
	addNames("assuming", v.RestsOn, v.Claim.Name)
	if v.Hypotheses != nil {
		remarks = append(remarks, "on "+plural(len(v.Hypotheses), "undecided premise"))
	}
	if v.Queries > 0 {
		remarks = append(remarks, plural(v.Queries, "step")+" on the solver's word")
	}
	if v.States > 0 {
		remarks = append(remarks, "by visiting "+allStates(v))
	}
	if v.Claim.Kind == model.LeadsTo && (v.Holds() || v.Status == settle.Assumed) {
		remarks = append(remarks, forWhom(v.Claim))
	}
	if n := len(v.Inferred); n > 0 {
		remarks = append(remarks, "with "+plural(n, "inferred lemma"))
	}
	addNames("not used directly:", v.Unused)
	if v.Vacuous {
		remarks = append(remarks, "vacuous")
	}
	return strings.Join(remarks, "; ")
}

func allStates(v *settle.Verdict) string {
	if v.States == 1 {
		return "its one state"
	}
	return "all " + plural(v.States, "state")
}

// forWhom says whether a leadsto is about each or about someone, since a forgotten `for` turns one into the other.
func forWhom(c *model.Claim) string {
	if c.For == nil {
		return "for someone: its sides share no variable"
	}
	return "for each " + outline.Listed(convert(c.For, (*term.Term).Name))
}

// coverage says what some of the verdicts of a block are limited to.
func coverage(verdicts []*settle.Verdict) (limits []string) {
	for _, v := range verdicts {
		if v.Covers != "" && !slices.Contains(limits, v.Covers) {
			limits = append(limits, v.Covers)
		}
	}
	return limits
}

// A total is how many claims have a status.
type total struct {
	Status settle.Status
	Count  int
}

func totalsOf(verdicts []*settle.Verdict) (totals []total) {
	counts := map[settle.Status]int{}
	for _, v := range verdicts {
		counts[v.Status]++
	}
	order := []settle.Status{settle.Proved, settle.Computed, settle.Assumed, settle.Open, settle.Refuted}
	for _, status := range order {
		if counts[status] > 0 {
			totals = append(totals, total{status, counts[status]})
		}
	}
	return totals
}

// Totals counts the verdicts of each status.
func (p *Printer) Totals(verdicts []*settle.Verdict) string {
	var totals []string
	for _, t := range totalsOf(verdicts) {
		totals = append(totals, fmt.Sprintf("%d %s", t.Count, p.status(t.Status)))
	}
	if totals == nil {
		return "no claims"
	}
	return strings.Join(totals, ", ")
}

func (p *Printer) status(status settle.Status) string { return p.paint(string(status), tintOf(status)) }

func tintOf(status settle.Status) color.Attribute {
	switch status {
	case settle.Refuted:
		return color.FgRed
	case settle.Open, settle.Assumed:
		return color.FgYellow
	}
	return color.FgGreen
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
