package report

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"text/tabwriter"

	"reprove/internal/check/markov"
	"reprove/internal/present/outline"
	"reprove/internal/read/model"
	"reprove/internal/search/chance"
	"reprove/internal/settle"
)

// longestFraction is the most characters of an exact value that the text shows.
const longestFraction = 44

// figures prints what a statement about chance came to.
func (p *Printer) figures(v *settle.Verdict) {
	p.printf("\n")
	p.table(func(row func(...string)) {
		for _, f := range v.Chance.Figures {
			figureRows(f, row)
		}
	})
	shown := v.Chance.Shown()
	if shown != nil && shown.Against != nil {
		p.printf("\n  %s:\n", againstTitle(shown))
		p.Steps(shown.Against.Trace)
	}
	if v.Claim.Kind == model.Tests {
		for _, list := range runLists(shown) {
			p.printf("\n  %s:\n", list.title)
			p.table(list.rows)
		}
		p.printf("\n  %s\n", testAdvice(v.Chance.Test))
	}
}

func figureRows(f *chance.Figure, row func(...string)) {
	for _, o := range f.Outcomes {
		row(append(paramCells(f), show(o.Value), decimal(o.Probability), fraction(o.Probability))...)
	}
	if f.Value != nil && f.Theorem == nil {
		row(append(paramCells(f), decimal(f.Value), fraction(f.Value), "fails")...)
	} else if f.Value != nil {
		row(append(paramCells(f), decimal(f.Value), fraction(f.Value))...)
	}
}

func againstTitle(f *chance.Figure) string {
	return fmt.Sprintf("The most likely run against it%s has probability %s",
		atParams(f), decimal(f.Against.Probability))
}

func (p *Printer) table(fill func(row func(cells ...string))) {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fill(func(cells ...string) { fmt.Fprintf(w, "    %s\n", strings.Join(cells, "\t")) })
	_ = w.Flush() // a Builder does not fail
	for line := range strings.Lines(text.String()) {
		p.printf("%s\n", strings.TrimRight(line, " \n"))
	}
}

func paramCells(f *chance.Figure) []string {
	if len(f.Params) == 0 {
		return nil
	}
	return []string{f.Instance.String(), "possibility " + decimal(f.Possibility())}
}

func atParams(f *chance.Figure) string {
	if len(f.Params) == 0 {
		return ""
	}
	return " at " + f.Instance.String()
}

type runList struct {
	title string
	runs  []chance.Run
}

func runLists(f *chance.Figure) []runList {
	lists := []runList{{"The most likely runs" + atParams(f), f.Likely}, {"The most likely failing runs", f.Failing}}
	return slices.DeleteFunc(lists, func(list runList) bool { return len(list.runs) == 0 })
}

// rows gives a heading, and then a row for each run.
func (list runList) rows(row func(...string)) {
	row("probability", "cumulative", "", "decisions", "end state")
	cumulative := new(big.Rat)
	for _, run := range list.runs {
		outcome := "fails"
		if run.Passes {
			outcome = "passes"
		}
		row(decimal(run.Probability), decimal(cumulative.Add(cumulative, run.Probability)), outcome,
			strings.Join(decisions(run), " "), show(run.Trace[len(run.Trace)-1].State))
	}
}

func decisions(run chance.Run) []string {
	return convert(run.Decisions(), func(step model.Step) string { return outline.RuleName(step.Rule) })
}

func testAdvice(t *chance.Test) string {
	if t.Failure.Sign() == 0 {
		return "No run of the model fails, so any failure of the real code is a fault."
	}
	advice := fmt.Sprintf("A run fails with probability %s%s", decimal(t.Failure), atParams(t.At))
	if t.Runs == 0 {
		return advice + ", which is too near 0 or 1 for a statistical test."
	}
	return fmt.Sprintf("%s. Run the real code %d times, and allow %s.\n"+
		"  Code that matches the model fails this test with probability %.6g,\n"+
		"  and code that fails twice as often is caught with probability %.6g.",
		advice, t.Runs, plural(int(t.Allowed), "failure"), t.FalseAlarm, t.Caught)
}

// mostDigits is how many significant digits a decimal has.
const mostDigits = 10

// fewDigits is how many it has where there is little room.
const fewDigits = 4

func decimal(q *big.Rat) string { return rounded(q, mostDigits) }

// rounded prints some digits, after a ~ if they are not exact. It never lets a chance that is nearly 1
// look certain: that gets more digits, or else its distance from 1.
func rounded(q *big.Rat, digits int) string {
	text := new(big.Float).SetPrec(128).SetRat(q).Text('g', digits)
	shown, ok := new(big.Rat).SetString(text)
	switch {
	case ok && shown.Cmp(q) == 0:
		return text
	case text == "1" && q.Cmp(shown) < 0 && digits < mostDigits:
		return rounded(q, digits+1)
	case text == "1" && q.Cmp(shown) < 0:
		return "1 - " + rounded(markov.Fraction(new(big.Int).Sub(q.Denom(), q.Num()), q.Denom()), fewDigits)
	}
	return "~" + text
}

func fraction(q *big.Rat) string {
	const tooLong = "(exact in --json)"
	if q.Denom().BitLen() > 4*longestFraction { // spelling it out could take seconds
		return tooLong
	}
	switch text := q.RatString(); {
	case q.IsInt() && text == decimal(q):
		return ""
	case len(text) > longestFraction:
		return tooLong
	default:
		return text
	}
}
