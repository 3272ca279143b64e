package figure

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func (r Rect) overlaps(other Rect) bool {
	return r.X < other.X+other.Width && other.X < r.X+r.Width && r.Y < other.Y+other.Height && other.Y < r.Y+r.Height
}

func TestEachNodeHasRoomAndEachEdgeAnArrow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes, edges := make([]Node, rapid.IntRange(1, 12).Draw(t, "nodes")), 0
		for i := range nodes {
			sources := rapid.SliceOfNDistinct(rapid.IntRange(0, len(nodes)-1), 0, min(2, len(nodes)), rapid.ID)
			from := sources.Draw(t, "from")
			label := strings.Repeat("é", rapid.IntRange(0, 40).Draw(t, "letters"))
			nodes[i] = Node{Label: label, From: slices.DeleteFunc(from, func(j int) bool { return j == i })}
			edges += len(nodes[i].From)
		}
		d := Layered(nodes)
		for i, box := range d.Boxes {
			edges -= len(box.Arrows)
			if box.X < 0 || box.Y < 0 || box.X+box.Width > d.Width || box.Y+box.Height > d.Height {
				t.Fatalf("box %v is outside %d by %d", box.Rect, d.Width, d.Height)
			}
			if slices.ContainsFunc(d.Boxes[:i], func(other *Box) bool { return box.overlaps(other.Rect) }) {
				t.Fatalf("box %d lies on another", i)
			}
			if slices.ContainsFunc(box.From, func(from int) bool { return d.Boxes[from].X > box.X }) {
				t.Fatalf("an arrow runs back to box %d", i)
			}
		}
		if edges != 0 {
			t.Fatalf("%d edges have no arrow", edges)
		}
	})
}

func TestPlotsKeepTheirMarksInsideTheAxes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var samples []Sample
		for i, y := range rapid.SliceOfN(rapid.Float64Range(0, 1e6), 2, 20).Draw(t, "values") {
			samples = append(samples, Sample{X: float64(i * i), Y: y})
		}
		bars, lines := Bars(samples), Lines([][]Sample{samples}, &Sample{Y: samples[0].Y / 2})
		for p, marks := range map[*Plot][]Mark{bars: bars.Bars, lines: lines.Lines[0].Marks} {
			if n := len(p.YTicks); n < 2 || n > 8 {
				t.Fatalf("%d ticks", n)
			}
			for _, m := range marks {
				inside := m.Left >= float64(p.Area.X) && m.Left+m.Width <= float64(p.Width) &&
					m.Top >= float64(p.Area.Y)-1 && m.Top <= float64(p.Area.Y+p.Area.Height)+1
				if !inside {
					t.Fatalf("%+v is outside %+v", m, p.Area)
				}
			}
		}
	})
}
