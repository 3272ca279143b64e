package infer

import (
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// A gauge gives the value of a term in a row of a table, if that is a small integer.
// The engine would give the same, but a sample has many rows and few different elements.
type gauge func(row []*term.Term) (int64, bool)

func isSmall(n int64) bool { return -1<<31 < n && n < 1<<31 }

func smallValue(t *term.Term) (int64, bool) {
	n, ok := t.Int64()
	return n, ok && isSmall(n)
}

func (s *sample) gauge(t *table, x *term.Term) gauge {
	switch {
	case x.IsLiteral():
		return func([]*term.Term) (int64, bool) { return smallValue(x) }
	case x.IsVar():
		at := t.place(x)
		return func(row []*term.Term) (int64, bool) { return smallValue(row[at]) }
	case isTally(x):
		if items := x.Args()[1]; items.IsVar() && !x.Args()[0].Contains(items) {
			return s.tallyGauge(t, x)
		}
	case s.theory.IsIntegerSort(x.Sort()):
		if sum := s.theory.Simplifier().Linear(x); len(sum.Terms) != 1 || !term.Equal(sum.Terms[0].Atom, x) {
			return s.sumGauge(t, sum)
		}
	}
	return s.engineGauge(t, x)
}

func (s *sample) sumGauge(t *table, sum *logic.Sum) gauge {
	atoms := make([]gauge, len(sum.Terms))
	for i, m := range sum.Terms {
		atoms[i] = s.gauge(t, m.Atom)
	}
	return func(row []*term.Term) (int64, bool) {
		total, small := sum.Constant.Int64(), sum.Constant.BitLen() < 31
		for i, m := range sum.Terms {
			n, ok := atoms[i](row)
			total += n * m.Factor.Int64()
			small = small && ok && m.Factor.BitLen() < 31 && isSmall(total)
		}
		return total, small
	}
}

// tallyGauge adds up a count or sum element by element.
func (s *sample) tallyGauge(t *table, tally *term.Term) gauge {
	at, share := t.place(tally.Args()[1]), s.engineGauge(t, tally)
	single := make([]*term.Term, len(t.vars))
	return func(row []*term.Term) (total int64, ok bool) {
		if s.theory.Collection(row[at]) == nil {
			return share(row)
		}
		copy(single, row)
		for _, single[at] = range row[at].Args() {
			n, ok := share(single)
			if total += n; !ok || !isSmall(total) {
				return 0, false
			}
		}
		return total, true
	}
}

func (s *sample) engineGauge(t *table, x *term.Term) gauge {
	value := remembered(t, x.Contains, func(values term.Subst) *term.Term {
		normal, err := s.reducer.Reduce(s.ctx, values.Apply(x))
		if err != nil {
			return x
		}
		return normal
	})
	return func(row []*term.Term) (int64, bool) { return smallValue(value(row)) }
}

// remembered returns a function of rows that reads some variables only. Rows that agree on them share the work.
func remembered[T any](t *table, reads func(*term.Term) bool, compute func(term.Subst) T) func(row []*term.Term) T {
	var places []int
	for i, v := range t.vars {
		if reads(v) {
			places = append(places, i)
		}
	}
	known := map[uint64]T{}
	return func(row []*term.Term) T {
		var key uint64
		for _, i := range places {
			key = key*0x9e3779b97f4a7c15 + row[i].Hash()
		}
		result, ok := known[key]
		if !ok {
			values := make(term.Subst, len(places))
			for j, i := range places {
				values[j] = term.Binding{Var: t.vars[i], Value: row[i]}
			}
			result = compute(values)
			known[key] = result
		}
		return result
	}
}
