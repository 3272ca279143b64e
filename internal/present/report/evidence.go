package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

// traceEnds is how many steps are shown at each end of a long trace.
const traceEnds = 25

func hasEvidence(v *settle.Verdict) bool {
	return v.Status == settle.Refuted || v.Status == settle.Open || v.Vacuous || v.Trace != nil || v.Chance != nil || v.Stages != nil
}

// Verdict prints a claim's place and status, its statement, and the evidence.
func (p *Printer) Verdict(v *settle.Verdict) {
	p.printf("%s ", p.paint(v.Claim.Pos.String()+":", color.Bold))
	p.Headline(v)
	p.printf("\n  %s\n", v.Claim.Text)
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
		p.printf(": %s", v.Reason)
	}
}

// Evidence prints what stands behind a verdict, each part after an empty line.
func (p *Printer) Evidence(v *settle.Verdict) {
	if v.Hypotheses != nil {
		p.printf("\n  It rests on what could not be decided:\n    %s\n", strings.Join(v.Hypotheses, "\n    "))
	}
	if v.Trace != nil {
		p.printf("\n  %s:\n", traceTitle(v))
		p.Steps(v.Trace)
	}
	if v.Chance != nil {
		p.figures(v)
	}
	p.stages(v.Stages)
	if len(v.Witness) > 0 {
		p.printf("\n  It fails for %s.\n", bindings(v.Witness))
	}
	if v.Status == settle.Open && len(v.Inferred) > 0 {
		p.printf("\n  These lemmas were proved on the way:\n")
		for _, lemma := range v.Inferred {
			p.printf("    %s\n", statement(v.Block, lemma))
		}
	}
	if v.CTI != nil {
		p.cti(v.CTI)
	} else if v.Goal != nil {
		p.goal(v.Goal)
	}
	if v.Suggestion != nil {
		p.printf("\n  %s if no such state is reachable, add a lemma that says so, such as\n    %s\n",
			p.paint("hint:", color.FgCyan), statement(v.Block, v.Suggestion))
	}
}

func traceTitle(v *settle.Verdict) string {
	outcome := "breaks it"
	if v.Claim.Kind == model.Reachable && v.Status != settle.Refuted && v.Status != settle.Open {
		outcome = "gets there"
	}
	if steps := len(v.Trace) - 1; steps > 0 {
		return fmt.Sprintf("A run of %s %s", plural(steps, "step"), outcome)
	}
	return "An initial state " + outcome
}

// Steps prints a run, and marks what each step changes.
func (p *Printer) Steps(trace model.Trace) {
	steps := len(trace) - 1
	labels, width := make([]string, len(trace)), 0
	for i, step := range trace {
		labels[i] = fmt.Sprintf("%*d  %s", len(fmt.Sprint(steps)), i, RuleName(step.Rule))
		width = max(width, utf8.RuneCountInString(labels[i]))
	}
	var previous *term.Term
	for i, step := range trace {
		if i <= traceEnds || i > steps-traceEnds {
			p.state(fmt.Sprintf("%-*s", width, labels[i]), step.State, previous)
		} else if i == traceEnds+1 {
			p.printf("    ... %s more, which --json lists\n", plural(steps-2*traceEnds, "step"))
		}
		previous = step.State
	}
}

func (p *Printer) cti(cti *model.CTI) {
	p.printf("\n  Counterexample to induction: %s breaks it, from a state that meets every hypothesis.\n", p.rule(cti.Rule))
	p.state("before", cti.Before, cti.After)
	p.state("after ", cti.After, cti.Before)
}

func (p *Printer) goal(goal *settle.Goal) {
	if goal.Rule != nil {
		p.printf("\n  This case of %s could not be ruled out:\n", p.rule(goal.Rule))
	} else {
		p.printf("\n  This case could not be ruled out:\n")
	}
	if goal.Before != nil {
		p.printf("    before  %s\n", show(goal.Before))
	}
	if goal.After != nil {
		p.printf("    after   %s\n", show(goal.After))
	}
	p.facts("    ", goal.Facts)
}

func (p *Printer) facts(indent string, facts []string) {
	lead := "where"
	for _, fact := range facts {
		p.printf("%s%-6s  %s\n", indent, lead, fact)
		lead = "and"
	}
}

// state prints a labelled state, and marks where it differs from other: in colour, or else on a line below.
func (p *Printer) state(label string, state, other *term.Term) {
	line := "    " + label + "  "
	marks := strings.Repeat(" ", utf8.RuneCountInString(line))
	for _, piece := range Changes(state, other) {
		text, mark := piece.Text, " "
		if piece.Changed {
			text, mark = p.paint(text, color.Bold, color.FgCyan), "^"
		}
		line += text
		marks += strings.Repeat(mark, utf8.RuneCountInString(piece.Text))
	}
	p.printf("%s\n", line)
	if marks = strings.TrimRight(marks, " "); marks != "" && !p.colour {
		p.printf("%s\n", marks)
	}
}

func (p *Printer) rule(rule *term.Statement) string {
	if rule.Label == "" {
		return fmt.Sprintf("the rule at %s:%d", rule.Pos.File, rule.Pos.Line)
	}
	return fmt.Sprintf("rule %s (%s:%d)", p.paint(rule.Label, color.Bold), rule.Pos.File, rule.Pos.Line)
}

// RuleName names the rule of a step: by its label, else by its line, and "init" where there is none.
func RuleName(rule *term.Statement) string {
	switch {
	case rule == nil:
		return "init"
	case rule.Label == "":
		return fmt.Sprintf("line %d", rule.Pos.Line)
	}
	return rule.Label
}

func bindings(values term.Subst) string {
	return strings.Join(convert(values, func(b term.Binding) string { return b.Var.Name() + " = " + show(b.Value) }), ", ")
}

// bare leaves out the sorts of variables, which in evidence are names that the prover made up.
func bare() term.Printer { return term.Printer{Bare: true} }

// show prints a term of the evidence, or nothing for nil.
func show(t *term.Term) string {
	if t == nil {
		return ""
	}
	return bare().Term(t)
}

// statement prints a claim so that it can be pasted into block.
func statement(block *model.Block, claim *model.Claim) string {
	return script.NewScope(block).Statement(claim)
}
