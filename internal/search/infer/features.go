package infer

import (
	"slices"

	"reprove/rewrite/term"
)

const (
	maxFeatures = 40  // of each kind
	maxPoints   = 600 // rows that relations are fitted to; all rows then test them
)

// A feature is a number that can be read off a state: a counter, a count, a sum, or 1 for one value of a flag.
type feature struct {
	term    *term.Term
	counter bool       // the rules compute it
	wider   *term.Term // set for a count of the elements that have the value of some slot: the count without that
}

// A fit is the values of the features of an outline in some of its rows.
type fit struct {
	*sample
	*outline
	wanted   breadth
	features []feature
	known    [][]int64 // the factors of sums that are at least 0 in all rows
	rows     []int
	points   [][]int64 // for each row: 1, then the features
	found    []*guess
}

// newFit picks the features, and evaluates them in rows from all over the table.
func (s *sample) newFit(o *outline, wanted breadth) *fit {
	f, t := &fit{sample: s, outline: o, wanted: wanted}, s.table(o, len(s.States))
	for row := 0; row < len(t.origins); row += 1 + row/(maxPoints/3) {
		f.rows = append(f.rows, row)
	}
	var numbers, named []feature
	for i, slot := range o.slots {
		switch x := slot.variable; {
		case slot.collection != nil:
			f.addMeasures(x)
			named = append(named, f.addTallies(t, i)...)
		case s.theory.IsIntegerSort(x.Sort()):
			numbers = append(numbers, feature{term: x, counter: !f.isPartial() || slot.inPart})
		case len(f.rows) > 0:
			f.addFlags(x, t.row(0)[i])
		}
	}
	if f.isPartial() {
		for i := range f.features {
			f.features[i].counter = false // what is not about the part has been found without it
		}
	}
	f.features = slices.Concat(f.features[:min(len(f.features), maxFeatures)], numbers, named[:min(len(named), maxFeatures)])
	f.evaluate(t)
	f.dropRepeats()
	return f
}

func (f *fit) isPartial() bool {
	return slices.ContainsFunc(f.slots, func(s slot) bool { return s.inPart })
}

// evaluate finds the points. It leaves out each row in which a feature is not a small integer.
func (f *fit) evaluate(t *table) {
	var gauges []gauge
	for _, feature := range f.features {
		gauges = append(gauges, f.gauge(t, feature.term))
	}
	f.rows = slices.DeleteFunc(f.rows, func(row int) bool {
		point := []int64{1}
		for _, gauge := range gauges {
			n, ok := gauge(t.row(row))
			if !ok || n > 1<<20 || n < -1<<20 {
				return true
			}
			point = append(point, n)
		}
		f.points = append(f.points, point)
		return false
	})
}

// dropRepeats leaves out each count that only repeats a wider one, or one of the user's own functions.
func (f *fit) dropRepeats() {
	for j := len(f.features) - 1; j > 0; j-- {
		for i, earlier := range f.features[:j] {
			own := f.features[j]
			if (f.isUserCall(earlier.term) && !own.term.IsVar() || own.wider != nil && term.Equal(own.wider, earlier.term)) &&
				!slices.ContainsFunc(f.points, func(point []int64) bool { return point[1+i] != point[1+j] }) {
				f.features = slices.Delete(f.features, j, j+1)
				for k, point := range f.points {
					f.points[k] = slices.Delete(point, 1+j, 2+j)
				}
				break
			}
		}
	}
}

// addFlags adds a test of a slot for each constant but one.
func (f *fit) addFlags(x, usual *term.Term) {
	for _, c := range f.constants(x.Sort()) {
		if !term.Equal(c, usual) && f.module.Special(term.Branch) != nil {
			test := term.App(f.module.Instance(term.Equality, x.Kind()), x, c)
			f.add(feature{term: term.App(f.module.Instance(term.Branch, f.module.Int(0).Kind()), test, f.module.Int(1), f.module.Int(0))})
		}
	}
}

// addMeasures adds the user's functions of a collection, with each choice of constants for their other arguments.
func (f *fit) addMeasures(collection *term.Term) {
	for _, measure := range f.measures {
		calls := [][]*term.Term{nil}
		for i := range measure.Arity() {
			values := f.constants(argumentSort(measure, i))
			if collection.Sort().Leq(argumentSort(measure, i)) {
				values = []*term.Term{collection}
			}
			var longer [][]*term.Term
			for _, args := range calls {
				for _, value := range values {
					longer = append(longer, append(slices.Clip(args), value))
				}
			}
			calls = longer[:min(len(longer), maxFeatures)]
		}
		for _, args := range calls {
			if slices.Contains(args, collection) {
				f.add(feature{term: term.App(measure, args...), counter: true})
			}
		}
	}
}

func (f *fit) add(more feature) {
	f.features = withFeature(f.features, more)
}

func withFeature(features []feature, more feature) []feature {
	if slices.ContainsFunc(features, func(old feature) bool { return term.Equal(old.term, more.term) }) {
		return features
	}
	return append(features, more)
}
