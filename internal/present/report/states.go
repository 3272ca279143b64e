package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"reprove/internal/present/outline"
	"reprove/internal/present/report/diff"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// traceEnds is how many rows are shown at each end of a long trace.
const traceEnds = 25

// stateWidth is where a state is wrapped. In a run with a wider one, each step shows only what it changes.
const stateWidth = 90

// Steps prints a run, and marks what each step changes.
func (p *Printer) Steps(trace model.Trace) { p.steps(trace) }

// steps returns the rows that it has printed.
func (p *Printer) steps(trace model.Trace, named ...int) []diff.Row {
	rows := diff.FoldedRows(trace, traceEnds, named...)
	digits, width := len(fmt.Sprint(len(trace)-1)), 0
	for _, row := range rows {
		width = max(width, utf8.RuneCountInString(outline.RuleName(row.Rule)))
	}
	isWide := slices.ContainsFunc(rows, func(row diff.Row) bool { return row.State != nil && !row.State.Fits(stateWidth) })
	for _, row := range rows {
		label := fmt.Sprintf("%*d  %-*s", digits, row.Number, width, outline.RuleName(row.Rule))
		switch {
		case row.State == nil:
			p.printf("    %*s  ... %s\n", digits, "", skipped(row))
		case isWide && row.Number > 0:
			p.state(label, row.State.Changes())
		default:
			p.state(label, row.State)
		}
	}
	return rows
}

// skipped describes the steps that a row leaves out.
func skipped(row diff.Row) string {
	text := plural(row.Skipped, "more step")
	switch names := convert(row.Cycle, outline.RuleName); len(names) {
	case 0:
		return text + ", which --json lists"
	case 1:
		return text + " by " + names[0]
	default:
		return text + ", by " + outline.Listed(names) + " in turn"
	}
}

// Choices numbers the steps from a state, which is nil before the first, and marks what each changes.
func (p *Printer) Choices(from *diff.State, steps []model.Step) {
	digits, width := len(fmt.Sprint(len(steps))), 0
	for _, step := range steps {
		width = max(width, utf8.RuneCountInString(outline.RuleName(step.Rule)))
	}
	for i, step := range steps {
		next := from.Next(step.State)
		if from != nil && !next.Fits(stateWidth) {
			next = next.Changes()
		}
		p.state(fmt.Sprintf("%*d  %-*s", digits, i+1, width, outline.RuleName(step.Rule)), next)
	}
}

// A labelled state is one side of a step.
type labelled struct {
	Label string
	State *diff.State
}

// sides shows a step. Either state may be nil.
func sides(before, after *term.Term) []labelled {
	switch {
	case before == nil && after == nil:
		return nil
	case before == nil:
		return []labelled{{"state", diff.Show(after)}}
	case after == nil:
		return []labelled{{"before", diff.Show(before)}}
	}
	first := diff.Show(before)
	return []labelled{{"before", first}, {"after", first.Next(after)}}
}

// sides prints the states of a step, further in than a trace by indent.
func (p *Printer) sides(indent string, states []labelled) {
	for _, side := range states {
		p.state(fmt.Sprintf("%s%-6s", indent, side.Label), side.State)
	}
}

func (p *Printer) state(label string, state *diff.State) {
	p.markedState("    "+label+"  ", state, color.FgCyan)
}

// markedState prints a state with its marks, and what has gone from it.
func (p *Printer) markedState(lead string, state *diff.State, tint color.Attribute) {
	margin := strings.Repeat(" ", utf8.RuneCountInString(lead))
	for _, line := range state.Lines(stateWidth) {
		p.markedLine(lead, line, tint)
		lead = margin + "  "
	}
	if state.Removed != nil {
		p.printf("%s%s\n", margin, p.paint("removed: "+removals(state), color.FgRed))
	}
}

// markedLine shows marks in colour, or else on a line below.
func (p *Printer) markedLine(lead string, pieces diff.Line, tint color.Attribute) {
	var line, marks strings.Builder
	for _, piece := range pieces {
		text, mark := piece.Text, " "
		if piece.Marked {
			text, mark = p.paint(text, color.Bold, tint), "^"
		}
		line.WriteString(text)
		marks.WriteString(strings.Repeat(mark, utf8.RuneCountInString(piece.Text)))
	}
	p.printf("%s%s\n", lead, &line)
	if under := strings.TrimRight(marks.String(), " "); under != "" && !p.colour {
		p.printf("%*s%s\n", utf8.RuneCountInString(lead), "", under)
	}
}

func removals(state *diff.State) string { return clip(outline.Listed(state.Removed)) }
