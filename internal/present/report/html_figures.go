package report

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"reprove/internal/check/markov"
	"reprove/internal/present/report/figure"
	"reprove/internal/read/model"
	"reprove/internal/search/chance"
	"reprove/internal/search/stage"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

// A page shows this much of the figures of one claim. JSON has them all.
const (
	maxPlots     = 12
	maxSeries    = 6
	maxTableRows = 500
)

// A table is rows of text. The rows past maxTableRows are only counted.
type table struct {
	Title string
	Head  []string
	Rows  [][]string
	More  int
}

func (t *table) add(cells ...string) {
	if len(t.Rows) < maxTableRows {
		t.Rows = append(t.Rows, cells)
	} else {
		t.More++
	}
}

type stageView struct {
	Title   string
	Diagram *figure.Diagram
	Table   *table
}

func newStageView(g stage.Graph) stageView {
	view := stageView{Title: graphTitle(g), Table: &table{Head: []string{"stage", "dead transitions", "deserted states", "then"}}}
	nodes := make([]figure.Node, min(len(g.Stages), maxTableRows))
	for i, s := range g.Stages {
		view.Table.add(stageName(i), deadNames(s), someNames(s.Deserted), (&Printer{}).step(g, s))
		if i >= len(nodes) {
			continue
		}
		node := &nodes[i]
		node.Label, node.Note, node.Class = stageName(i), fmt.Sprintf("%s, %v", s.Step, s.Speed), "plain"
		if s.Step == stage.Stuck {
			node.Note, node.Class = string(s.Step), string(settle.Open)
		} else if s.Next == nil {
			node.Note, node.Class = ending(g, s), string(settle.Proved)
		}
		for _, next := range s.Next {
			if next < len(nodes) {
				nodes[next].From = append(nodes[next].From, i)
			}
		}
	}
	view.Diagram = figure.Layered(nodes)
	return view
}

type chanceView struct {
	Plots        []plotView
	Values       *table
	Runs         []*table
	AgainstTitle string
	Against      model.Trace
	Advice       string
}

type plotView struct {
	*figure.Plot
	Title  string
	Legend []string // a name for each line, if there are several
}

func newChanceView(v *settle.Verdict) *chanceView {
	if v.Chance == nil {
		return nil
	}
	view, values := &chanceView{}, &table{Head: []string{"value", "exactly", ""}}
	if v.Claim.Kind == model.Distribution {
		values.Head = []string{show(v.Claim.Image), "probability", "exactly"}
	}
	if len(v.Block.Params) > 0 {
		values.Head = append([]string{"params", ""}, values.Head...)
	}
	for _, f := range v.Chance.Figures {
		figureRows(f, values.add)
		if f.Outcomes != nil && len(view.Plots) < maxPlots {
			view.Plots = append(view.Plots, distributionPlot(v.Claim, f))
		}
	}
	for i, param := range v.Block.Params {
		if len(param.Values) > 1 && v.Claim.Kind != model.Distribution {
			view.Plots = append(view.Plots, paramPlot(v, i))
		}
	}
	view.Values = values

	shown := v.Chance.Shown()
	if shown != nil && shown.Against != nil {
		view.AgainstTitle, view.Against = againstTitle(shown), shown.Against.Trace
	}
	if v.Claim.Kind == model.Tests {
		for _, runs := range runLists(shown) {
			list := &table{Title: runs.title}
			runs.rows(list.add)
			list.Head, list.Rows = list.Rows[0], list.Rows[1:]
			view.Runs = append(view.Runs, list)
		}
		view.Advice = testAdvice(v.Chance.Test)
	}
	return view
}

func distributionPlot(claim *model.Claim, f *chance.Figure) plotView {
	samples := samplesAt(convert(f.Outcomes, func(o markov.Outcome) *term.Term { return o.Value }))
	for i, o := range f.Outcomes {
		samples[i].Y, samples[i].Title = float(o.Probability), samples[i].Label+": "+decimal(o.Probability)
	}
	slices.SortStableFunc(samples, fromLeft)
	return plotView{Plot: figure.Bars(samples), Title: "Distribution of " + show(claim.Image) + atParams(f)}
}

// paramPlot plots a value against one param, with a line for each combination of the others.
func paramPlot(v *settle.Verdict, place int) plotView {
	param := v.Block.Params[place]
	view := plotView{Title: "Probability against " + param.Constant.Name}
	if v.Claim.Kind == model.Expectation {
		view.Title = "Expectation against " + param.Constant.Name
	}
	axis := samplesAt(convert(param.Values, func(value model.ParamValue) *term.Term { return value.Value }))
	var series [][]figure.Sample
	for _, f := range v.Chance.Figures {
		var others []string
		for i, other := range f.Params {
			if i != place && len(other.Values) > 1 {
				others = append(others, other.Constant.Name+" = "+show(f.Values[i].Value))
			}
		}
		name := strings.Join(others, ", ")
		if !slices.Contains(view.Legend, name) && len(series) < maxSeries {
			view.Legend = append(view.Legend, name)
			series = append(series, nil)
		}
		if line := slices.Index(view.Legend, name); line >= 0 {
			s := axis[slices.Index(param.Values, f.Values[place])]
			s.Y, s.Title = float(f.Value), decimal(f.Value)+atParams(f)
			if f.Theorem == nil {
				s.Class = string(settle.Refuted)
			}
			series[line] = append(series[line], s)
		}
	}
	for _, samples := range series {
		slices.SortStableFunc(samples, fromLeft)
	}
	var bound *figure.Sample
	if c := v.Claim.Chance; c.Bound != nil {
		bound = &figure.Sample{Y: float(c.Bound), Label: c.Relation + " " + decimal(c.Bound)}
	}
	view.Plot = figure.Lines(series, bound)
	if len(series) == 1 {
		view.Legend = nil
	}
	return view
}

// samplesAt places values along an axis: by size if they are all distinct numbers, and otherwise evenly.
func samplesAt(values []*term.Term) []figure.Sample {
	samples, taken := make([]figure.Sample, len(values)), map[float64]bool{}
	for i, value := range values {
		samples[i].Label = show(value)
		if q, ok := value.Rat(); ok {
			samples[i].X, taken[float(q)] = float(q), true
		}
	}
	if len(taken) < len(samples) {
		for i := range samples {
			samples[i].X = float64(i)
		}
	}
	return samples
}

func fromLeft(a, b figure.Sample) int { return cmp.Compare(a.X, b.X) }

// float returns the nearest number that sums and differences keep finite.
func float(q *big.Rat) float64 {
	x, _ := q.Float64()
	return max(min(x, math.MaxFloat32), -math.MaxFloat32)
}
