// Package figure lays out diagrams and plots. It gives coordinates in pixels, and writes no markup.
package figure

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"reprove/internal/graph/scc"
)

// The measures of a diagram.
const (
	letterWidth  = 7.3
	longestLabel = 28
	boxHeight    = 40
	boxGap       = 8
	framePad     = 8
	arcRoom      = 34 // inside a frame, to the left of its boxes
	rowGap       = 14
	columnGap    = 56
	margin       = 4
)

// A Node is a box of a diagram.
type Node struct {
	Label, Note string
	Class, Link string
	From        []int // the nodes whose arrows come to it
}

// A Diagram has its arrows run from left to right, but for those among the boxes of one frame.
type Diagram struct {
	Width, Height int
	Boxes         []*Box
	Frames        []Rect // around nodes that all lead to each other
}

// A Rect is a rectangle.
type Rect struct{ X, Y, Width, Height int }

// A Box is a node in its place.
type Box struct {
	Node
	Rect
	Short  string   // as much of the label as fits
	Arrows []string // the SVG paths of those that leave it

	column, lastColumn int // its own, and the last that it has an arrow to
	exit               point
	pending            string // the path so far of the arrows that go further
}

type point struct{ x, y int }

// A slot is a place in a column: for some boxes, or for the arrows of one that pass through.
type slot struct {
	boxes   []*Box
	passing *Box
	wish    int // for its middle
}

// Layered arranges nodes in columns, after Sugiyama. The arrows from one node share a lane through
// the columns that they skip, so that none crosses a box.
func Layered(nodes []Node) *Diagram {
	d := &Diagram{}
	numbers := make([]int, len(nodes))
	for i, node := range nodes {
		numbers[i] = i
		d.Boxes = append(d.Boxes, &Box{Node: node, Short: Shorten(node.Label)})
	}
	x := margin
	for _, column := range d.columns(scc.Components(numbers, func(i int) []int { return nodes[i].From })) {
		x += d.place(column, x) + columnGap
	}
	d.Width = x - columnGap + margin
	return d
}

// Shorten cuts a label to what a figure has room for.
func Shorten(label string) string {
	if letters := []rune(label); len(letters) > longestLabel {
		return string(letters[:longestLabel-1]) + "…"
	}
	return label
}

// columns puts each component to the right of those that it has arrows from, which come before it.
func (d *Diagram) columns(components [][]int) (columns [][]*slot) {
	for _, component := range components {
		slices.Sort(component)
		own, column := &slot{}, 0
		for _, i := range component {
			own.boxes = append(own.boxes, d.Boxes[i])
			for _, from := range d.Boxes[i].From {
				if !slices.Contains(component, from) {
					column = max(column, d.Boxes[from].column+1)
				}
			}
		}
		if column == len(columns) {
			columns = append(columns, nil)
		}
		columns[column] = append(columns[column], own)
		for _, box := range own.boxes {
			box.column = column
			for _, from := range box.From {
				d.Boxes[from].lastColumn = max(d.Boxes[from].lastColumn, column)
			}
		}
	}
	for _, box := range d.Boxes {
		for column := box.column + 1; column < box.lastColumn; column++ {
			columns[column] = append(columns[column], &slot{passing: box})
		}
	}
	return columns
}

// place stacks the slots of a column, each as near as it can be to where its arrows come from. It returns their width.
func (d *Diagram) place(column []*slot, x int) (width int) {
	for _, s := range column {
		s.wish, width = d.wishOf(s), max(width, s.width())
	}
	slices.SortStableFunc(column, func(a, b *slot) int { return cmp.Compare(a.wish, b.wish) })
	y := margin
	for _, s := range column {
		y = max(y, s.wish-s.height()/2)
		d.fill(s, Rect{x, y, width, s.height()})
		y += s.height() + rowGap
	}
	for _, s := range column {
		for _, box := range s.boxes {
			d.connect(box, x)
		}
	}
	for _, s := range column {
		if box := s.passing; box != nil {
			box.pending += curve(box.exit, point{x, s.wish}) + fmt.Sprintf("h%d", width)
			box.exit = point{x + width, s.wish}
		}
	}
	d.Height = max(d.Height, y-rowGap+margin)
	return width
}

func (d *Diagram) wishOf(s *slot) int {
	if s.passing != nil {
		return s.passing.exit.y
	}
	sum, count := 0, 0
	for _, box := range s.boxes {
		for _, from := range box.From {
			if source := d.Boxes[from]; source.column < box.column {
				sum, count = sum+source.exit.y, count+1
			}
		}
	}
	return sum / max(count, 1)
}

func (s *slot) width() (width int) {
	for _, box := range s.boxes {
		letters := max(utf8.RuneCountInString(box.Short), utf8.RuneCountInString(box.Note)*9/10)
		width = max(width, int(letterWidth*float64(letters))+26)
	}
	if len(s.boxes) > 1 {
		width += arcRoom + 2*framePad
	}
	return width
}

func (s *slot) height() int {
	if n := len(s.boxes); n > 1 {
		return n*(boxHeight+boxGap) - boxGap + 2*framePad
	}
	return len(s.boxes) * boxHeight
}

func (d *Diagram) fill(s *slot, r Rect) {
	s.wish = r.Y + r.Height/2
	if len(s.boxes) > 1 {
		d.Frames = append(d.Frames, r)
		r = Rect{r.X + framePad + arcRoom, r.Y + framePad, r.Width - 2*framePad - arcRoom, 0}
	}
	for i, box := range s.boxes {
		box.Rect = Rect{r.X, r.Y + i*(boxHeight+boxGap), r.Width, boxHeight}
		box.exit = point{r.X + r.Width, box.Y + boxHeight/2}
	}
}

// connect draws the arrows that come to a box, whose column starts at x.
func (d *Diagram) connect(box *Box, x int) {
	entry := point{box.X, box.Y + boxHeight/2}
	for _, from := range box.From {
		source := d.Boxes[from]
		path := source.pending + curve(source.exit, point{x - 6, entry.y})
		if source.column == box.column {
			y := source.Y + boxHeight/2 + 12*cmp.Compare(box.Y, source.Y)
			bulge := min(arcRoom+14, 18+max(y-entry.y, entry.y-y)/6)
			path = fmt.Sprintf("M%d %dC%d %[2]d %[3]d %[4]d %[5]d %[4]d",
				source.X, y, source.X-bulge, entry.y, entry.x-6)
		}
		source.Arrows = append(source.Arrows, path+fmt.Sprintf("H%d", entry.x))
		source.pending = ""
	}
}

func curve(from, to point) string {
	return fmt.Sprintf("M%d %dC%d %[2]d %[3]d %[4]d %[5]d %[4]d", from.x, from.y, (from.x+to.x)/2, to.y, to.x)
}
