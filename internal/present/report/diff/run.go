package diff

import (
	"slices"

	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A stretch of a run is folded if it repeats up to longestCycle rules, and folding hides leastFolded steps or more.
const (
	longestCycle = 6
	leastFolded  = 5
)

// A Row is a step of a run, or else stands for steps that are left out.
type Row struct {
	Number int // of its first step
	Rule   *term.Statement
	State  *State // nil for steps that are left out

	Skipped int
	Cycle   []*term.Statement // the rules that those steps take again and again, if they do
}

// Rows shows a run, but for the middle of one that has more than ends rows at each end.
func Rows(trace model.Trace, ends int) []Row {
	rows := make([]Row, len(trace))
	for i := range rows {
		rows[i].Number = i
	}
	return withStates(trace, keepEnds(rows, ends))
}

// FoldedRows is Rows with one row for the inside of each stretch that repeats its rules.
// It folds none of the steps that are named, which must be in order.
func FoldedRows(trace model.Trace, ends int, named ...int) []Row {
	var rows []Row
	for i := 0; i < len(trace); {
		end := len(trace)
		if next, _ := slices.BinarySearch(named, i+1); next < len(named) {
			end = named[next]
		}
		period, length := repetition(trace[i:end])
		shown := max(period, 2) // at the start; the end shows one period
		hidden := (length - shown - period) / period * period
		if hidden < max(leastFolded, 2*period) {
			rows = append(rows, Row{Number: i})
			i++
			continue
		}
		for j := range shown {
			rows = append(rows, Row{Number: i + j})
		}
		fold := Row{Number: i + shown, Skipped: hidden}
		for _, step := range trace[fold.Number : fold.Number+period] {
			fold.Cycle = append(fold.Cycle, step.Rule)
		}
		rows = append(rows, fold)
		i += shown + hidden
	}
	return withStates(trace, keepEnds(rows, ends))
}

// repetition returns the longest start of some steps that repeats its rules, and the shortest period of that.
func repetition(steps model.Trace) (period, length int) {
	period = 1
	for p := 1; p <= longestCycle; p++ {
		n := p
		for n < len(steps) && steps[n].Rule == steps[n-p].Rule {
			n++
		}
		if n > length && n > 2*p {
			period, length = p, n
		}
	}
	return period, length
}

func keepEnds(rows []Row, ends int) []Row {
	if len(rows) <= 2*ends+leastFolded {
		return rows
	}
	first, resumed := rows[ends+1].Number, len(rows)-ends
	rows[ends+1] = Row{Number: first, Skipped: rows[resumed].Number - first}
	return append(rows[:ends+2], rows[resumed:]...)
}

func withStates(trace model.Trace, rows []Row) []Row {
	var state *State
	for i, row := range rows {
		if row.Skipped > 0 {
			state = state.Next(trace[row.Number+row.Skipped-1].State) // the next row's marks are of one step
			continue
		}
		state = state.Next(trace[row.Number].State)
		rows[i].Rule, rows[i].State = trace[row.Number].Rule, state
	}
	return rows
}
