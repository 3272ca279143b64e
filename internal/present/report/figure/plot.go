package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
)

// The measures of a plot.
const (
	plotWidth, plotHeight = 520, 210
	topRoom, bottomRoom   = 18, 26
	rightRoom             = 16
	widestBar             = 56
)

// A Sample is one value to plot.
type Sample struct {
	X, Y         float64
	Label, Title string // for the axis, and for the sample itself
	Class        string
}

// A Plot has axes, and bars or lines.
type Plot struct {
	Width, Height  int
	Area           Rect
	XTicks, YTicks []Tick
	Bars           []Mark
	Lines          []Line
	Bound          *Tick // a level to compare with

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
	Middle                   float64
	Figure                   string // its value in brief, if there is room above it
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
		bar := Mark{s, round(across(s.X) - width/2), round(p.up(0) - height), round(width), round(height), across(s.X), ""}
		if figure := strconv.FormatFloat(s.Y, 'g', 5, 64); letterWidth*float64(len(figure)) < across(gap)-across(0) {
			bar.Figure = figure
		}
		p.Bars = append(p.Bars, bar)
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
	first := series[0]
	across := p.horizontal(first, (first[len(first)-1].X-first[0].X)*0.06)
	for _, samples := range series {
		var line Line
		for _, s := range samples {
			line.Points += fmt.Sprint(across(s.X), ",", p.up(s.Y), " ")
			line.Marks = append(line.Marks, Mark{Sample: s, Left: across(s.X), Top: p.up(s.Y)})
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
		p.Area.X = max(p.Area.X, int(letterWidth*float64(len(p.YTicks[i].Label)))+12)
	}
	p.Area.Width = plotWidth - p.Area.X - rightRoom
	return p
}

func (p *Plot) up(y float64) float64 {
	return round(float64(p.Area.Y) + float64(p.Area.Height)*(p.high-y)/(p.high-p.low))
}

// horizontal returns the scale for samples with some room on each side, and labels those that there is space for.
func (p *Plot) horizontal(samples []Sample, room float64) func(float64) float64 {
	left, right := samples[0].X-room, samples[len(samples)-1].X+room
	across := func(x float64) float64 { return round(float64(p.Area.X) + float64(p.Area.Width)*(x-left)/(right-left)) }
	free := math.Inf(-1)
	for _, s := range samples {
		label := shorten(s.Label)
		if half := letterWidth * float64(utf8.RuneCountInString(label)+1) / 2; across(s.X)-half >= free {
			p.XTicks, free = append(p.XTicks, Tick{across(s.X), label}), across(s.X)+half
		}
	}
	return across
}

func round(pixels float64) float64 { return math.Round(pixels*10) / 10 }
