package stage

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"reprove/internal/check/petri"
)

// maximize returns weights y >= 0 that none of the transitions raises, and that make y.gain as
// large as it can be for the size of y. It returns nil if it finds none.
//
// It runs the revised simplex method in floating point on the dual problem, which has a row for
// each place only, however many transitions there are. Then it solves the final basis exactly.
func maximize(ctx context.Context, net *petri.Net, transitions []petri.Transition, gain []float64) petri.Weights {
	n := len(gain)
	s := newSimplex(effects(transitions), gain)
	for range 100 * (n + 10) {
		if ctx.Err() != nil || !s.improve() {
			break
		}
	}
	// Coordinate n is the scale: each column of the basis has just its cost as its product with y.
	tight := make([]vector, n)
	for row, column := range s.basis {
		tight[row] = append(slices.Clip(s.columns[column]), entry{n, -s.cost(column)})
	}
	solutions := orthogonal(ctx, n+1, tight, 0)
	if ctx.Err() != nil {
		return nil
	}
	y := solutions.basis[0]
	if y[n] < 0 {
		solutions.scale(y, -1)
	}
	y = y[:n]
	if !net.Fits(y) || slices.ContainsFunc(transitions, func(t petri.Transition) bool { return y.Change(t) > 0 }) {
		return nil
	}
	return y
}

// A simplex minimises the sum of z, where D x + z - s = gain and x, z, s >= 0. Its prices are the weights.
type simplex struct {
	columns []vector // z, then s, then x
	basis   []int    // the column of each row
	inverse [][]float64
	values  []float64
	prices  []float64
}

const tolerance = 1e-11

func newSimplex(effects []vector, gain []float64) *simplex {
	n := len(gain)
	s := &simplex{columns: append(make([]vector, 2*n), effects...), prices: make([]float64, n)}
	// A slight and uneven loss on each place keeps the method from cycling.
	noise := rand.New(rand.NewPCG(1, 1))
	for p, g := range gain {
		s.columns[p], s.columns[n+p] = vector{{p, 1}}, vector{{p, -1}}
		g -= 1e-7 * (1 + noise.Float64())
		column, row := p, make([]float64, n)
		if g < 0 {
			column += n
		}
		row[p], s.prices[p] = math.Copysign(1, g), float64(s.cost(column))
		s.basis = append(s.basis, column)
		s.inverse = append(s.inverse, row)
		s.values = append(s.values, math.Abs(g))
	}
	return s
}

func (s *simplex) cost(column int) int64 {
	if column < len(s.prices) {
		return 1
	}
	return 0
}

func dot(v vector, dense []float64) (sum float64) {
	for _, e := range v {
		sum += float64(float64(e.value) * dense[e.at]) // the conversion forbids fusing, so all machines agree
	}
	return sum
}

// addMultiple adds factor times from to each entry of to.
func addMultiple(to []float64, factor float64, from []float64) {
	for i, x := range from {
		to[i] += float64(factor * x)
	}
}

// improve takes one step, and reports whether there was one.
func (s *simplex) improve() bool {
	entering, saving := -1, tolerance
	for column, v := range s.columns {
		if d := dot(v, s.prices) - float64(s.cost(column)); d > saving {
			entering, saving = column, d
		}
	}
	if entering < 0 {
		return false
	}
	direction, leaving := make([]float64, len(s.basis)), -1
	for row := range direction {
		d := dot(s.columns[entering], s.inverse[row])
		if math.Abs(d) < tolerance {
			continue
		}
		direction[row] = d
		if d > 0 && (leaving < 0 || s.values[row]/d < s.values[leaving]/direction[leaving]) {
			leaving = row
		}
	}
	if leaving < 0 {
		return false
	}
	pivot, step := s.inverse[leaving], s.values[leaving]/direction[leaving]
	for i := range pivot {
		pivot[i] /= direction[leaving]
	}
	for row, d := range direction {
		if d != 0 && row != leaving {
			addMultiple(s.inverse[row], -d, pivot)
		}
	}
	addMultiple(s.values, -step, direction)
	addMultiple(s.prices, -saving, pivot)
	s.basis[leaving], s.values[leaving] = entering, step
	return true
}
