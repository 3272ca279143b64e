package report

import (
	"cmp"
	"fmt"
	"slices"

	"reprove/internal/present/outline"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

const (
	// maxPanels is how many cells of a grid open to their own cases. The most routine are left out.
	maxPanels = 3000
	// roomyColumns is how many columns a grid can have and still name lemmas in its cells.
	roomyColumns = 11
)

// A grid has a row for each induction over runs, and a column for the base case and for each rule.
type grid struct {
	Columns         []string
	Rows            []gridRow
	Dense, Abridged bool
	Panels          []*cell
	Legend          []*mark // those that it has
}

type gridRow struct {
	*card
	Cells []*cell
}

// A cell is what closes one claim under one rule.
type cell struct {
	Card        *card
	Parts       []*outline.Part
	Mark        *mark
	Text, Panel string

	weight outline.Closing
}

// A mark is how a grid shows one way to close a case.
type mark struct{ Class, Sign, Meaning string }

// broken is the place among the marks of the rule at which a trace refutes a claim.
const broken = outline.Open + 1

func marks() []*mark {
	return []*mark{
		outline.Impossible:   {"n", "·", "cannot break it"},
		outline.ByHypothesis: {"h", "H", "induction hypothesis"},
		outline.ByReasoning:  {"r", "=", "equations and arithmetic"},
		outline.BySolver:     {"s", "S", "solver"},
		outline.ByLemma:      {"l", "L", "another claim"},
		outline.Open:         {"o", "?", "open"},
		broken:               {"x", "✕", "breaks it"},
	}
}

func newGrid(s *section) *grid {
	g := &grid{Columns: []string{RuleName(nil)}, Dense: len(s.Rules) >= roomyColumns}
	columns := map[*term.Statement]int{nil: 0}
	for _, rule := range s.Rules {
		columns[rule] = len(g.Columns)
		g.Columns = append(g.Columns, RuleName(rule))
	}
	var cells []*cell
	for _, c := range s.Cards {
		if c.Proof != nil && c.Proof.OverRuns {
			g.Rows = append(g.Rows, newRow(c, columns))
			cells = append(cells, g.Rows[len(g.Rows)-1].Cells...)
		}
	}
	if cells == nil {
		return nil
	}

	g.Abridged = len(cells) > maxPanels
	marks := marks()
	slices.SortStableFunc(cells, func(a, b *cell) int { return cmp.Compare(b.weight, a.weight) })
	for i, c := range cells {
		c.Mark = marks[c.weight]
		if i < maxPanels && c.Parts != nil {
			c.Panel = fmt.Sprint(s.ID, "p", i)
			g.Panels = append(g.Panels, c)
		}
		c.Text = c.Mark.Sign
		if c.weight == outline.ByLemma && !g.Dense {
			c.Text = c.lemmas()
		}
		if i == 0 || c.weight != cells[i-1].weight {
			g.Legend = slices.Insert(g.Legend, 0, c.Mark)
		}
	}
	return g
}

func newRow(c *card, columns map[*term.Statement]int) gridRow {
	row := gridRow{c, make([]*cell, len(columns))}
	for i := range row.Cells {
		row.Cells[i] = &cell{Card: c}
	}
	for _, part := range c.Proof.Parts {
		if part.Base || part.Rule != nil {
			own := row.Cells[columns[part.Rule]]
			own.Parts = append(own.Parts, part)
			own.weight = max(own.weight, part.Closing)
		}
	}
	if v := c.Verdict; c.Status == settle.Refuted && v.Trace != nil {
		if last := row.Cells[columns[v.Trace[len(v.Trace)-1].Rule]]; last.weight == outline.Open {
			last.weight = broken
		}
	}
	return row
}

// lemmas names the first claim that a cell appeals to, and counts the others.
func (c *cell) lemmas() string {
	var names []string
	for _, used := range c.Card.Uses {
		if used.Source != outline.Derived && slices.ContainsFunc(c.Parts, func(part *outline.Part) bool { return slices.Contains(part.Uses, used.Name) }) {
			names = append(names, used.Name)
		}
	}
	if names == nil {
		return c.Mark.Sign
	}
	if len(names) > 1 {
		return fmt.Sprintf("%s +%d", names[0], len(names)-1)
	}
	return names[0]
}
