package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
)

// The measures of a plot.
const (
	plotWidth, plotHeight = 360, 230 // so that its text can be read on a phone
	topRoom, bottomRoom   = 38, 40
	plotLetter            = 6.7
	rightRoom             = 16
	widestBar             = 56
)

// A Sample is one value to plot.
type Sample struct {
	X, Y         float64
	Label, Title string // for the axis, and for the sample itself
	Figure       string // its value in brief
	Class        string
}

// A Plot has axes, and bars or lines.
type Plot struct {
	Width, Height  int
	Area           Rect
	XTicks, YTicks []Tick
	Bars           []Mark
	Lines          []Line
	Figures        []Label // the values of the marks, where there is room
	Bound          *Tick   // a level to compare with

	low, high float64 // of the vertical axis
}

// A Tick is a label at a place along an axis.
type Tick struct {
	At    float64
	Label string
}

// A Mark is a sample in its place.
type Mark struct {
	Sample
	Left, Top, Width, Height float64
}

// A Label is text, centred on a point of its baseline.
type Label struct {
	X, Y float64
	Text string
}

// A Line joins the marks of one series.
type Line struct {
	Points string
	Marks  []Mark
}

// Bars plots samples as bars from 0.
func Bars(samples []Sample) *Plot {
	p := newPlot(samples, 0)
	gap := math.Inf(1)
	for i := 1; i < len(samples); i++ {
		gap = min(gap, samples[i].X-samples[i-1].X)
	}
	if len(samples) == 1 {
		gap = 1
	}
	across := p.horizontal(samples, gap*0.6)
	width := min(max(0.8*(across(gap)-across(0)), 1), widestBar)
	for _, s := range samples {
		height := max(p.up(0)-p.up(s.Y), 1)
		bar := Mark{s, round(across(s.X) - width/2), round(p.up(0) - height), round(width), round(height)}
		p.Bars = append(p.Bars, bar)
		if textWidth(s.Figure) < across(gap)-across(0) {
			p.label(across(s.X), bar.Top-5, s.Figure)
		}
	}
	return p
}

// Lines plots series, whose samples go from left to right. The bound, which may be nil, has only a Y and a Label.
func Lines(series [][]Sample, bound *Sample) *Plot {
	all := slices.Concat(series...)
	p := newPlot(all, all[0].Y)
	if bound != nil {
		p = newPlot(all, bound.Y)
		p.Bound = &Tick{p.up(bound.Y), bound.Label}
	}
	slices.SortStableFunc(all, func(a, b Sample) int { return cmp.Compare(a.X, b.X) })
	across := p.horizontal(all, cmp.Or((all[len(all)-1].X-all[0].X)*0.08, 1))
	for _, samples := range series {
		var line Line
		for _, s := range samples {
			line.Points += fmt.Sprint(across(s.X), ",", p.up(s.Y), " ")
			line.Marks = append(line.Marks, Mark{Sample: s, Left: across(s.X), Top: p.up(s.Y)})
			if len(series) == 1 {
				p.label(across(s.X), p.up(s.Y)-9, s.Figure)
			}
		}
		p.Lines = append(p.Lines, line)
	}
	return p
}

// newPlot returns a plot whose vertical axis has round ticks, and spans the samples and one more level.
func newPlot(samples []Sample, level float64) *Plot {
	low, high := level, level
	for _, s := range samples {
		low, high = min(low, s.Y), max(high, s.Y)
	}
	if high-low <= 1e-12*max(math.Abs(high), 1e-280) {
		low, high = min(low, 0), max(high, 1)
	}
	power := math.Floor(math.Log10((high - low) / 4))
	step := math.Pow(10, power)
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 5 {
			step *= factor
		}
	}
	first, last := math.Floor(low/step+1e-9), math.Ceil(high/step-1e-9)
	p := &Plot{Width: plotWidth, Height: plotHeight, low: first * step, high: last * step}
	p.Area = Rect{Y: topRoom, Height: plotHeight - topRoom - bottomRoom}
	for i := range int(last-first) + 1 {
		y := (first + float64(i)) * step
		p.YTicks = append(p.YTicks, Tick{p.up(y), strconv.FormatFloat(y, 'g', 14, 64)})
		p.Area.X = max(p.Area.X, int(textWidth(p.YTicks[i].Label))+10)
	}
	p.Area.Width = plotWidth - p.Area.X - rightRoom
	return p
}

// Middle returns the middle of the horizontal axis.
func (p *Plot) Middle() int { return p.Area.X + p.Area.Width/2 }

func textWidth(text string) float64 { return plotLetter * float64(utf8.RuneCountInString(text)) }

// within moves the middle of a text so that all of it is in the plot.
func (p *Plot) within(x float64, text string) float64 {
	half := textWidth(text) / 2
	return round(max(half, min(x, float64(p.Width)-half)))
}

// label adds a figure, unless it would lie on the one before.
func (p *Plot) label(x, y float64, text string) {
	const lineHeight = 12
	x = p.within(max(x, float64(p.Area.X)+textWidth(text)/2), text)
	if n := len(p.Figures); n > 0 {
		last := p.Figures[n-1]
		if math.Abs(y-last.Y) < lineHeight && x-last.X < (textWidth(text)+textWidth(last.Text))/2+plotLetter {
			return
		}
	}
	p.Figures = append(p.Figures, Label{x, round(y), text})
}

func (p *Plot) up(y float64) float64 {
	return round(float64(p.Area.Y) + float64(p.Area.Height)*(p.high-y)/(p.high-p.low))
}

// horizontal returns the scale for samples with some room on each side, and labels those that there is space for.
func (p *Plot) horizontal(samples []Sample, room float64) func(float64) float64 {
	left, right := samples[0].X-room, samples[len(samples)-1].X+room
	across := func(x float64) float64 {
		return round(float64(p.Area.X) + float64(p.Area.Width)*(x-left)/(right-left))
	}
	free := math.Inf(-1)
	for _, s := range samples {
		label := Shorten(s.Label)
		at, half := p.within(across(s.X), label), (textWidth(label)+plotLetter)/2
		if at-half >= free {
			p.XTicks = append(p.XTicks, Tick{at, label})
			free = at + half
		}
	}
	return across
}

func round(pixels float64) float64 { return math.Round(pixels*10) / 10 }
