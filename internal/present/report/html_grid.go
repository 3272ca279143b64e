package report

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"reprove/internal/present/outline"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

const (
	// maxPanels is how many cells of a grid open to their own cases. The most routine are left out.
	maxPanels = 3000
	// roomyColumns is how many columns a grid can have and still name lemmas in its cells.
	roomyColumns = 11
	// headEvery is how many rows go under one heading, so that one is always near.
	headEvery = 25
)

// A grid has a row for each induction over runs or histories, and a column for the base case and for each step.
type grid struct {
	Columns          []string
	Rows             []gridRow
	Dense, Abridged  bool
	NameWidth, Width int // in pixels
	Panels           []*cell
	Legend           []*mark // those that it has
}

type gridRow struct {
	*card
	Cells  []*cell
	Headed bool
}

// A cell is what closes one claim under one rule.
type cell struct {
	ID, Column, Text string
	Link             string // the id of its panel, or of the run that it ends
	Card             *card
	Parts            []*outline.Part
	Cited            []*card
	Mark             *mark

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
		outline.ByLemma:      {"l", "L", "another claim"},
		outline.Open:         {"o", "?", "open"},
		broken:               {"x", "✕", "breaks it, and leads to the run"},
	}
}

func newGrid(s *section, ids anchors) *grid {
	columns := columnsOf(s)
	g := &grid{Columns: convert(columns, column.name), Dense: len(columns) > roomyColumns}
	var cells []*cell
	for _, c := range s.Cards {
		if c.Proof != nil && c.Proof.OverRuns {
			row := gridRow{card: c, Cells: cellsOf(c, columns, ids), Headed: len(g.Rows)%headEvery == 0}
			c.InGrid = true
			g.Rows = append(g.Rows, row)
			cells = append(cells, row.Cells...)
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
		if c.weight == broken {
			c.Link = c.Card.ID + "._run"
		} else if i < maxPanels && c.Parts != nil {
			c.Link = c.ID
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
	g.measure(cells)
	return g
}

// A column is a rule, or the last step of a history, or with neither, the base case.
type column struct {
	rule *term.Statement
	step *term.Symbol
}

func columnsOf(s *section) []column {
	columns := []column{{}}
	for _, c := range s.Cards {
		if c.Proof == nil || !c.Proof.OverRuns {
			continue
		}
		for _, part := range c.Proof.Parts {
			if own := (column{part.Rule, part.Constructor}); !slices.Contains(columns, own) {
				columns = append(columns, own)
			}
		}
	}
	return columns
}

func (c column) name() string {
	if c.step != nil {
		return c.step.Name
	}
	return outline.RuleName(c.rule)
}

func (c column) anchor() string {
	if c.step != nil {
		return anchorName(c.step.Name)
	}
	return anchorOfRule(c.rule)
}

func cellsOf(c *card, columns []column, ids anchors) []*cell {
	byColumn := map[column]*cell{}
	cells := convert(columns, func(col column) *cell {
		byColumn[col] = &cell{ID: ids.fresh(c.ID + "." + col.anchor()), Column: col.name(), Card: c}
		return byColumn[col]
	})
	for _, part := range c.Proof.Parts {
		byColumn[column{part.Rule, part.Constructor}].add(part)
	}
	if v := c.Verdict; c.Status == settle.Refuted && v.Trace != nil {
		if last := byColumn[column{rule: v.Trace[len(v.Trace)-1].Rule}]; last != nil {
			last.weight = broken
		}
	}
	return cells
}

func (c *cell) add(part *outline.Part) {
	c.Parts = append(c.Parts, part)
	c.weight = max(c.weight, part.Closing)
	for _, used := range c.Card.Uses {
		if slices.Contains(part.Uses, used.Name) && !slices.Contains(c.Cited, used) {
			c.Cited = append(c.Cited, used)
		}
	}
}

// lemmas names the first claim that a cell appeals to, and counts the others.
func (c *cell) lemmas() string {
	switch len(c.Cited) {
	case 0:
		return c.Mark.Sign
	case 1:
		return c.Cited[0].Name
	}
	return fmt.Sprintf("%s +%d", c.Cited[0].Name, len(c.Cited)-1)
}

// measure fixes the grid's width, so that the page can tell with no script whether it fits. Longer names wrap.
func (g *grid) measure(cells []*cell) {
	const denseCell, longestName, longestCell = 24, 24, 14
	width := func(text string, most int) int { return 15*min(utf8.RuneCountInString(text), most)/2 + 16 }
	cellWidth := denseCell
	for _, c := range cells {
		g.NameWidth = max(g.NameWidth, width(c.Card.Name, longestName))
		if !g.Dense {
			cellWidth = max(cellWidth, width(c.Text, longestCell), width(c.Column, longestCell))
		}
	}
	g.Width = g.NameWidth + cellWidth*len(g.Columns)
}
