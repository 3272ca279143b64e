package report

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"reprove/internal/present/outline"
	"reprove/internal/present/report/diff"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

func hasEvidence(v *settle.Verdict) bool {
	return v.Status == settle.Refuted || v.Status == settle.Open || v.Vacuous ||
		v.Trace != nil || v.Chance != nil || v.Stages != nil
}

// Verdict prints a claim's place and status, its statement, and the evidence.
func (p *Printer) Verdict(v *settle.Verdict) {
	p.printf("%s ", p.paint(v.Claim.Pos.String()+":", color.Bold))
	p.Headline(v)
	p.printf("\n  %s\n", clip(v.Claim.Text))
	p.Evidence(v)
}

// Headline prints a claim's status and the reason for it, and leaves the line open.
func (p *Printer) Headline(v *settle.Verdict) {
	p.printf("%s is %s", v.Claim.Name, p.status(v.Status))
	if v.Vacuous {
		p.printf(", but %s", p.paint("vacuous", color.FgYellow))
	}
	if v.Params != "" {
		p.printf(" at %s", v.Params)
	}
	if v.Reason != "" {
		p.printf(": %s", clip(v.Reason))
	}
}

// Evidence prints what stands behind a verdict, each part after an empty line.
func (p *Printer) Evidence(v *settle.Verdict) {
	if v.Hypotheses != nil {
		p.printf("\n  It rests on what could not be decided:\n    %s\n", clip(strings.Join(v.Hypotheses, "\n    ")))
	}
	var run []diff.Row
	if v.Trace != nil {
		p.printf("\n  %s:\n", traceTitle(v))
		run = p.steps(v.Trace, namedSteps(v)...)
	}
	if v.Loop != nil {
		p.printf("\n  %s\n", loopNote(v))
	}
	if v.Chance != nil {
		p.figures(v)
	}
	p.stages(v.Stages)
	p.history(v)
	if values := failsFor(v); values != nil {
		p.printf("\n")
		p.prose("  ", values)
	}
	p.failure(newFailureView(v, run))
	if v.Status == settle.Refuted {
		p.printf("\n  %s\n", noLemmaHelps)
	}
	if v.Status == settle.Open && len(v.Inferred) > 0 {
		p.printf("\n  These lemmas were proved on the way:\n")
		for _, lemma := range v.Inferred {
			p.printf("    %s\n", Statement(v.Block, lemma))
		}
	}
	if v.CTI != nil {
		p.cti(v.CTI)
	} else if v.Goal != nil {
		p.goal(v.Goal)
	}
	if advice := advice(v); advice != "" {
		p.printf("\n")
		p.prose("  ", outline.Sentence{{Text: p.paint("hint:", color.FgCyan) + " " + advice}})
	}
	if v.Suggestion != nil {
		p.printf("    %s\n", Statement(v.Block, v.Suggestion))
	}
}

// namedSteps returns the numbers of the steps that the account of a loop refers to, in order.
func namedSteps(v *settle.Verdict) []int {
	if v.Loop == nil {
		return nil
	}
	return []int{min(v.Loop.From, v.Loop.Start), max(v.Loop.From, v.Loop.Start)}
}

func traceTitle(v *settle.Verdict) string {
	outcome := "breaks it"
	if v.Claim.Kind == model.Reachable && v.Status != settle.Refuted && v.Status != settle.Open {
		outcome = "gets there"
	} else if v.Status == settle.Open {
		outcome = "escapes it"
	}
	if steps := len(v.Trace) - 1; steps > 0 {
		return fmt.Sprintf("A run of %s %s", plural(steps, "step"), outcome)
	}
	return "An initial state " + outcome
}

func loopNote(v *settle.Verdict) string {
	last := len(v.Trace) - 1
	if v.Loop.Start == last {
		return fmt.Sprintf("State %d has no step, so the run stays there.", last)
	}
	note := fmt.Sprintf("State %d is state %d again, so the steps between them repeat for ever.", last, v.Loop.Start)
	if v.Claim.Fairness != nil {
		note += " That run is fair."
	}
	return note
}

func (p *Printer) cti(cti *model.CTI) {
	p.printf("\n  Counterexample to induction: %s breaks it, from a state that meets every hypothesis.\n",
		p.rule(cti.Rule))
	p.sides("", sides(cti.Before, cti.After))
}

func (p *Printer) goal(goal *settle.Goal) {
	p.printf("\n  %s:\n", goalTitle(goal, p.rule))
	p.sides("", sides(goal.Before, goal.After))
	p.facts("    ", goal.Facts)
	for _, hypothesis := range goal.Hypotheses {
		p.printf("  The induction hypothesis is %s.\n", clip(hypothesis))
	}
}

func (p *Printer) facts(indent string, facts []string) {
	lead := "where"
	for _, fact := range facts {
		p.printf("%s%-6s  %s\n", indent, lead, clip(fact))
		lead = "and"
	}
}

func (p *Printer) rule(rule *term.Statement) string {
	if rule.Label == "" {
		return fmt.Sprintf("the rule at %s:%d", rule.Pos.File, rule.Pos.Line)
	}
	return fmt.Sprintf("rule %s (%s:%d)", p.paint(rule.Label, color.Bold), rule.Pos.File, rule.Pos.Line)
}

func bindings(values term.Subst) string {
	spell := func(b term.Binding) string { return b.Var.Name() + " = " + show(b.Value) }
	return strings.Join(convert(values, spell), ", ")
}

// Statement prints a claim so that it can be pasted into block.
func Statement(block *model.Block, claim *model.Claim) string {
	return script.NewScope(block).Statement(claim)
}
