package report

import (
	"fmt"

	"reprove/internal/present/report/diff"
	"reprove/internal/present/report/figure"
	"reprove/internal/read/model"
	"reprove/internal/search/stage"
	"reprove/internal/settle"
)

// A page shows this much of the figures of one claim. JSON has them all.
const (
	maxPlots     = 12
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
	head := []string{"stage", "dead transitions", "deserted states", "then"}
	view := stageView{Title: graphTitle(g), Table: &table{Head: head}}
	nodes := make([]figure.Node, min(len(g.Stages), maxTableRows))
	for i, s := range g.Stages {
		view.Table.add(stageName(i), deadNames(s), someNames(s.Deserted), (&Printer{}).step(g, s))
		if i >= len(nodes) {
			continue
		}
		node := &nodes[i]
		node.Label = stageName(i)
		node.Note = fmt.Sprintf("%s, %v", s.Step, s.Speed)
		node.Class = "plain"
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
	MorePlots    int
	HasParams    bool
	Values       *table
	Runs         []*table
	AgainstTitle string
	Against      []diff.Row
	Advice       string
}

func newChanceView(v *settle.Verdict) *chanceView {
	if v.Chance == nil {
		return nil
	}
	view := &chanceView{HasParams: len(v.Block.Params) > 0}
	values := &table{Head: []string{"value", "exactly", ""}}
	if v.Claim.Kind == model.Distribution {
		values.Head = []string{show(v.Claim.Image), "probability", "exactly"}
	}
	if view.HasParams {
		values.Head = append([]string{"params", ""}, values.Head...)
	}
	for _, f := range v.Chance.Figures {
		figureRows(f, values.add)
		switch {
		case f.Outcomes == nil:
		case len(view.Plots) < maxPlots:
			view.Plots = append(view.Plots, distributionPlot(v.Claim, f))
		default:
			view.MorePlots++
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
		view.AgainstTitle = againstTitle(shown)
		view.Against = diff.Rows(shown.Against.Trace, pageTraceEnds)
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
