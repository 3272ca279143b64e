package obligation

import (
	"slices"

	"reprove/rewrite/term"
)

const (
	maxMeasures = 16   // of one operator
	maxGraphs   = 5000 // in the closure of one component's size-change graphs
)

// A measure gives each call of an operator a number: the size of a part, how often it holds a
// constant, or the gap between two terms over its arguments, such as N - I where a guard has I < N.
type measure struct {
	part      int
	counted   *term.Symbol
	left      *term.Term // of a gap: the call whose variables high and low use
	high, low *term.Term
}

func (m *measure) of(a *arithmetic, call *term.Term) sum {
	switch {
	case m.counted != nil:
		return a.occurrences(m.counted, call.Args())
	case m.left == nil:
		return a.partSize(call, m.part)
	}
	var arguments term.Subst
	for i, parameter := range m.left.Args() {
		if parameter.IsVar() && arguments.Lookup(parameter) == nil {
			arguments = arguments.Bind(parameter, call.Args()[i])
		}
	}
	return a.value(arguments.Apply(m.high)).minus(a.value(arguments.Apply(m.low)))
}

// fits reports whether the call has integers where a gap needs them.
func (m *measure) fits(c *checker, call *term.Term) bool {
	return m.left == nil || slices.EqualFunc(m.left.Args(), call.Args(), func(parameter, arg *term.Term) bool {
		return !c.isInteger(parameter) || c.isInteger(arg)
	})
}

// A change is what a call does to a measure.
type change byte

const (
	mayGrow change = iota
	neverGrows
	falls // by at least 1, from a value that is not negative
)

// A descent looks for measures that fall along the cycles of one component of the call graph.
type descent struct {
	*checker
	measures map[*term.Symbol][]*measure
}

func (c *checker) newDescent(edges []edge) *descent {
	d := &descent{c, map[*term.Symbol][]*measure{}}
	for _, e := range edges {
		f := e.left.Symbol()
		if d.measures[f] == nil {
			for part := 0; part < f.Arity() && hasPlaces(f); part++ {
				d.measures[f] = append(d.measures[f], &measure{part: part})
			}
			d.measures[f] = append(d.measures[f], &measure{part: whole})
		}
		if hasPlaces(f) {
			d.addGaps(e.call)
		}
		d.addCounts(e.call)
	}
	return d
}

// addCounts adds a measure for each constant that the call replaces.
func (d *descent) addCounts(k *call) {
	f := k.left.Symbol()
	for t := range subterms(k.left) {
		known := slices.ContainsFunc(d.measures[f], func(m *measure) bool { return m.counted == t.Symbol() })
		if !known && len(d.measures[f]) < maxMeasures && isConstant(t) && !k.callee.Contains(t) && term.Index(d.identities(t.Kind()), t) < 0 {
			d.measures[f] = append(d.measures[f], &measure{counted: t.Symbol()})
		}
	}
}

// addGaps adds a measure for each way round that the guard compares integers from the arguments.
func (d *descent) addGaps(k *call) {
	f := k.left.Symbol()
	usable := func(t *term.Term) bool {
		return d.isInteger(t) && !t.Any(func(v *term.Term) bool { return v.IsVar() && term.Index(k.left.Args(), v) < 0 })
	}
	for _, side := range termsOf(k.guard) {
		for t := range subterms(side) {
			if args := t.Args(); len(args) == 2 && t.Kind() != args[0].Kind() && usable(args[0]) && usable(args[1]) && len(d.measures[f]) < maxMeasures {
				d.measures[f] = append(d.measures[f], &measure{left: k.left, high: args[0], low: args[1]}, &measure{left: k.left, high: args[1], low: args[0]})
			}
		}
	}
}

func (d *descent) change(k *call, from, to *measure) change {
	if known, ok := k.changes[[2]*measure{from, to}]; ok {
		return known
	}
	if k.facts == nil {
		k.facts, k.changes = d.under(k.left, k.guard), map[[2]*measure]change{}
	}
	result := mayGrow
	if a := k.facts; from.fits(d.checker, k.left) && to.fits(d.checker, k.callee) {
		switch before, after := from.of(a, k.left), to.of(a, k.callee); {
		case a.entails(before, after.plus(constant(1))) && (from.left == nil || a.entails(before, nil)):
			result = falls
		case a.entails(before, after):
			result = neverGrows
		}
	}
	k.changes[[2]*measure{from, to}] = result
	return result
}

// endless returns the edges of a component that may be followed for ever, or nil.
func (d *descent) endless(edges []edge) []edge {
	for _, cycle := range cycles(edges) {
		if level := d.dropFalling(cycle); len(level) < len(cycle) {
			if left := d.endless(level); left != nil {
				return left
			}
		} else if !d.sizeChange(cycle) {
			return cycle
		}
	}
	return nil
}

// dropFalling looks for one rank among the measures that never grows, and drops the edges on which
// it falls. That settles most components in linear time.
func (d *descent) dropFalling(edges []edge) []edge {
	for rank := range d.measures[edges[0].left.Symbol()] {
		pick := func(call *term.Term) *measure {
			measures := d.measures[call.Symbol()]
			return measures[min(rank, len(measures)-1)]
		}
		has := func(c change) func(edge) bool {
			return func(e edge) bool { return d.change(e.call, pick(e.left), pick(e.callee)) == c }
		}
		if !slices.ContainsFunc(edges, has(mayGrow)) && slices.ContainsFunc(edges, has(falls)) {
			return slices.DeleteFunc(slices.Clone(edges), has(falls))
		}
	}
	return edges
}

// A graph holds the change, along some path, from each measure of its start to each of its end.
type graph struct {
	from, to any
	columns  int
	changes  string // row by row
}

func (g graph) at(row, column int) change { return change(g.changes[row*g.columns+column]) }

func (g graph) then(h graph) graph {
	changes := make([]byte, len(g.changes)/g.columns*h.columns)
	for i := range changes {
		for via := range g.columns {
			if first, second := g.at(i/h.columns, via), h.at(via, i%h.columns); first != mayGrow && second != mayGrow {
				changes[i] = max(changes[i], byte(first), byte(second))
			}
		}
	}
	return graph{g.from, h.to, h.columns, string(changes)}
}

// repeatsFreely reports whether g is a loop that can be repeated with no measure falling.
func (g graph) repeatsFreely() bool {
	if g.from != g.to || g.then(g) != g {
		return false
	}
	for i := range g.columns {
		if g.at(i, i) == falls {
			return false
		}
	}
	return true
}

// sizeChange applies the size-change principle (Lee, Jones and Ben-Amram, 2001).
func (d *descent) sizeChange(edges []edge) bool {
	var closure []graph
	steps, seen := map[any][]graph{}, map[graph]bool{}
	for _, e := range edges {
		columns := d.measures[e.callee.Symbol()]
		var changes []byte
		for _, from := range d.measures[e.left.Symbol()] {
			for _, to := range columns {
				changes = append(changes, byte(d.change(e.call, from, to)))
			}
		}
		if g := (graph{e.from, e.to, len(columns), string(changes)}); !seen[g] {
			seen[g], closure, steps[g.from] = true, append(closure, g), append(steps[g.from], g)
		}
	}
	for i := 0; i < len(closure); i++ {
		if closure[i].repeatsFreely() || len(closure) > maxGraphs {
			return false
		}
		for _, step := range steps[closure[i].to] {
			if g := closure[i].then(step); !seen[g] {
				seen[g], closure = true, append(closure, g)
			}
		}
	}
	return true
}
