package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"reprove/internal/check/markov"
	"reprove/internal/present/report/figure"
	"reprove/internal/read/model"
	"reprove/internal/search/chance"
	"reprove/internal/settle"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// maxSeries is how many lines of one plot a reader can tell apart, by colour and dashes.
const maxSeries = 12

// brief prints the value beside a mark. At that size a ~ would look like a minus.
func brief(q *big.Rat) string { return strings.ReplaceAll(rounded(q, fewDigits), "~", "≈") }

// seriesClass gives line i one of six colours, and dots once those are used up.
func seriesClass(i int) string {
	const colours = 6
	if i >= colours {
		return fmt.Sprintf("series%d dotted", i%colours)
	}
	return fmt.Sprint("series", i)
}

type plotView struct {
	*figure.Plot
	Title, Across, Up string
	Legend            []string // a name for each line, if there are several
	MoreLines         int
	Fails             bool // at one of its marks
}

func distributionPlot(claim *model.Claim, f *chance.Figure) plotView {
	samples := samplesAt(f.Module, convert(f.Outcomes, func(o markov.Outcome) *term.Term { return o.Value }))
	for i, o := range f.Outcomes {
		samples[i].Y = float(o.Probability)
		samples[i].Figure = brief(o.Probability)
		samples[i].Title = samples[i].Label + ": " + decimal(o.Probability)
	}
	slices.SortStableFunc(samples, fromLeft)
	image := showUpTo(claim.Image, 200)
	title := "Distribution of " + image + atParams(f)
	return plotView{Plot: figure.Bars(samples), Title: title, Across: figure.Shorten(image), Up: "probability"}
}

// A series is the figures at which all params but one are the same.
type series struct {
	name    string
	samples []figure.Sample
	fails   bool
}

// paramPlot plots a value against one param, with a line for each combination of the others.
func paramPlot(v *settle.Verdict, place int) plotView {
	name := v.Block.Params[place].Constant.Name
	view := plotView{Title: "Probability against " + name, Across: figure.Shorten(name), Up: "probability"}
	if v.Claim.Kind == model.Expectation {
		view.Title, view.Up = "Expectation against "+name, "expectation"
	}
	all := seriesOf(v, place)
	var lines [][]figure.Sample
	for _, line := range drawable(all) {
		slices.SortStableFunc(line.samples, fromLeft)
		lines = append(lines, line.samples)
		view.Fails = view.Fails || line.fails
		if len(all) > 1 {
			view.Legend = append(view.Legend, line.name)
		}
	}
	var bound *figure.Sample
	if c := v.Claim.Chance; c.Bound != nil {
		bound = &figure.Sample{Y: float(c.Bound), Label: c.Relation + " " + decimal(c.Bound)}
	}
	view.Plot, view.MoreLines = figure.Lines(lines, bound), len(all)-len(lines)
	return view
}

func seriesOf(v *settle.Verdict, place int) (all []*series) {
	values := v.Block.Params[place].Values
	axis := samplesAt(v.Block.Module, convert(values, func(value model.ParamValue) *term.Term { return value.Value }))
	byName := map[string]*series{}
	for _, f := range v.Chance.Figures {
		var others []string
		for i, other := range f.Params {
			if i != place && len(other.Values) > 1 {
				others = append(others, other.Constant.Name+" = "+show(f.Values[i].Value))
			}
		}
		name := strings.Join(others, ", ")
		if byName[name] == nil {
			byName[name] = &series{name: name}
			all = append(all, byName[name])
		}
		line := byName[name]
		s := axis[slices.Index(values, f.Values[place])]
		s.Y = float(f.Value)
		s.Figure = brief(f.Value)
		s.Title = decimal(f.Value) + atParams(f)
		if f.Theorem == nil {
			s.Class, line.fails = string(settle.Refuted), true
		}
		line.samples = append(line.samples, s)
	}
	return all
}

// drawable leaves out the lines that are too many, first those on which the claim holds.
func drawable(all []*series) []*series {
	kept := slices.Clone(all)
	for i := len(kept) - 1; i >= 0 && len(kept) > maxSeries; i-- {
		if !kept[i].fails {
			kept = slices.Delete(kept, i, i+1)
		}
	}
	return kept[:min(len(kept), maxSeries)]
}

// samplesAt places values along an axis: by size if they are all distinct numbers, and otherwise evenly.
func samplesAt(m *term.Module, values []*term.Term) []figure.Sample {
	reducer := reduce.New(m)
	reducer.Limits.Rewrites = 10_000
	samples, taken := make([]figure.Sample, len(values)), map[float64]bool{}
	for i, value := range values {
		samples[i].Label = show(value)
		if x, ok := sizeOf(reducer, value); ok {
			samples[i].X, taken[x] = x, true
		}
	}
	if len(taken) < len(samples) {
		for i := range samples {
			samples[i].X = float64(i)
		}
	}
	return samples
}

// sizeOf returns the number that a term comes to. A param's value is as the user wrote it, such as 2/10.
func sizeOf(reducer *reduce.Reducer, value *term.Term) (float64, bool) {
	normal, err := reducer.Reduce(context.Background(), value)
	if err != nil {
		return 0, false
	}
	if q, ok := normal.Rat(); ok {
		return float(q), true
	}
	x, ok := normal.Float()
	return x, ok && math.Abs(x) <= math.MaxFloat32
}

func fromLeft(a, b figure.Sample) int { return cmp.Compare(a.X, b.X) }

// float returns the nearest number that sums and differences keep finite.
func float(q *big.Rat) float64 {
	x, _ := q.Float64()
	return max(min(x, math.MaxFloat32), -math.MaxFloat32)
}
