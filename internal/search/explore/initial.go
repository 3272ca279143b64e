package explore

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

const (
	usualSize  = 4 // processes in a short search
	largeSize  = 8 // and in a deep one
	usualWidth = usualSize + 1
)

// Initial returns an instance of init number i, or nil if none is found.
func (e *Explorer) Initial(ctx context.Context, i int) (*term.Term, error) {
	return inTurn(ctx, e, func() *term.Term { return e.smallest(i).state })
}

// A smallest is the first instance that was found of an init.
type smallest struct {
	state *term.Term // nil if there is none
	size  int        // 0 where the search by size found none
}

func (e *Explorer) smallest(i int) smallest {
	found, known := e.firsts[i]
	if known {
		return found
	}
	o := e.opening(i, usualWidth)
	for size := 1; size <= 2*largeSize && len(o.sized) > 0 && found.state == nil; size++ {
		if roots := e.opening(i, size+1).roots(size, 1); len(roots) > 0 {
			found = smallest{roots[0].State, size}
		}
	}
	if found.state == nil {
		if roots := o.unsized(1); len(roots) > 0 {
			found.state = roots[0].State
		}
	}
	e.firsts[i] = found
	return found
}

// A root is an initial state, and how far from the simplest it is.
type root struct {
	model.Step
	cost int
}

// An opening builds the instances of one init.
type opening struct {
	*generator
	index  int
	init   *model.Init
	vars   []*term.Term
	sized  []*extent
	shapes bool // it gives one instance of each shape
}

// An extent is a variable of an init that says how many processes there are: a collection, or
// with no join, a number from which a function builds one.
type extent struct {
	v       *term.Term
	element *term.Sort
	join    *term.Symbol
	empty   *term.Term // nil where there is none
	front   bool       // the element is join's first argument
}

func (e *Explorer) opening(i, width int) *opening {
	init := &e.Inits[i]
	o := &opening{generator: e.generator(max(width, 3)), index: i, init: init, vars: ground.Unbound(nil, init.Cond, init.Term)}
	for _, v := range o.vars {
		if x := o.extent(v); x != nil {
			o.sized = append(o.sized, x)
		}
	}
	return o
}

func (o *opening) extent(v *term.Term) *extent {
	sort := v.Sort()
	if one := o.Module.Int(1); one != nil && one.Sort().Leq(sort) && !slices.ContainsFunc(o.constructors(sort), isCollection) {
		builds := func(t *term.Term) bool {
			f := t.Symbol()
			return f != nil && f.Special == "" && !o.Builds(f) && t.Kind() != v.Kind() && t.Contains(v)
		}
		if o.init.Term.Any(builds) {
			return &extent{v: v}
		}
		return nil
	}
	constructors := o.constructors(sort)
	if i := slices.IndexFunc(constructors, isCollection); i >= 0 {
		return &extent{v: v, element: sort, join: constructors[i].op, empty: constructors[i].op.Identity}
	}
	// A list of nil and cons.
	if len(constructors) == 2 {
		constructors = slices.SortedFunc(slices.Values(constructors), func(a, b *constructor) int { return len(a.args) - len(b.args) })
		if end, cons := constructors[0], constructors[1]; len(end.args) == 0 && len(cons.args) == 2 {
			if i := slices.IndexFunc(cons.args, func(arg *term.Sort) bool { return arg != sort }); i >= 0 && cons.args[1-i] == sort {
				return &extent{v: v, element: cons.args[i], join: cons.op, empty: term.App(end.op), front: i == 0}
			}
		}
	}
	return nil
}

func isCollection(c *constructor) bool { return c.op.Assoc }

// of returns the collection of some elements, or nil if there is none.
func (x *extent) of(elements ...*term.Term) *term.Term {
	if x.join.Assoc && len(elements) > 0 {
		return term.App(x.join, elements...)
	}
	list := x.empty
	for _, element := range elements {
		if x.front {
			list = term.App(x.join, element, list)
		} else {
			list = term.App(x.join, list, element)
		}
	}
	return list
}

// roots returns the n simplest instances whose largest extent has that size. Size 1 includes 0.
func (o *opening) roots(size, n int) []root {
	var roots []root
	for rank, lengths := range lengthChoices(len(o.sized), size) {
		if len(roots) >= n && roots[n-1].cost <= rank {
			break
		}
		found := o.withLengths(lengths, n, true)
		if len(found) == 0 && len(o.init.Cond) > 0 {
			found = o.withLengths(lengths, n, false)
		}
		for _, r := range found {
			r.cost += rank
			roots = append(roots, r)
		}
		slices.SortStableFunc(roots, func(a, b root) int { return a.cost - b.cost })
	}
	return roots[:min(n, len(roots))]
}

// lengthChoices returns ways to give lengths to n extents, the longest of which has that size.
// Those where the others have one element come first, as the cheapest in which all take part.
func lengthChoices(n, size int) [][]int {
	const maxChoices = 16
	others := []int{1, size, 0, 2}[:min(4, size+1)]
	if size == 1 {
		others = []int{1, 0}
	}
	var choices [][]int
	add := func(lengths []int) {
		if len(choices) < maxChoices && !slices.ContainsFunc(choices, func(c []int) bool { return slices.Equal(c, lengths) }) {
			choices = append(choices, lengths)
		}
	}
	for _, other := range others {
		for i := range n {
			lengths := slices.Repeat([]int{other}, n)
			lengths[i] = size
			add(lengths)
		}
	}
	if size == 1 {
		add(make([]int, n))
	}
	return choices
}

// withLengths returns up to n instances whose extents have those lengths. With prune it takes
// what the condition says of a collection to hold of its parts too, as `all idle` and `distinct` do.
func (o *opening) withLengths(lengths []int, n int, prune bool) []root {
	var shape term.Subst
	var elements []unknown
	var partial term.Condition
	for i, x := range o.sized {
		if x.join == nil {
			shape = shape.Bind(x.v, o.Module.Int(int64(lengths[i])))
			continue
		}
		var parts []*term.Term
		var inherited term.Condition
		if prune {
			inherited = o.inherited(x)
		}
		domain, fits := o.elementDomain(x), o.elementTest(x, inherited)
		isSet := o.mergesCopies(x, domain.at(0))
		for j := range lengths[i] {
			v := term.Var(fmt.Sprintf("%s %d", x.v.Name(), j), x.element)
			parts = append(parts, v)
			elements = append(elements, unknown{v: v, domain: domain, fits: fits, follows: j > 0 && x.join.Comm, differs: isSet})
			if j+1 < lengths[i] {
				partial = append(partial, inherited.Map(term.Subst{{Var: x.v, Value: x.of(parts...)}}.Apply)...)
			}
		}
		if x.of(parts...) == nil {
			return nil
		}
		shape = shape.Bind(x.v, x.of(parts...))
	}
	cond := slices.Concat(partial, o.init.Cond).Map(shape.Apply)
	return o.instances(shape, slices.Concat(elements, o.scalars(shape)), cond, n)
}

// unsized returns up to n instances, with no care for the number of processes.
func (o *opening) unsized(n int) []root { return o.instances(nil, o.scalars(nil), o.init.Cond, n) }

func (o *opening) scalars(shape term.Subst) []unknown {
	var unknowns []unknown
	for _, v := range o.vars {
		if shape.Lookup(v) == nil {
			unknowns = append(unknowns, unknown{v: v, domain: o.domain(v.Sort(), o.flow().variable(o.init, v), nil)})
		}
	}
	return unknowns
}

func (o *opening) elementDomain(x *extent) *domain {
	if x.join.Assoc {
		return o.domain(x.element, o.flow().argument(x.join, 0), x.join)
	}
	place := 1
	if x.front {
		place = 0
	}
	return o.domain(x.element, o.flow().argument(x.join, place), nil)
}

func (o *opening) mergesCopies(x *extent, element *term.Term) bool {
	if element == nil {
		return false
	}
	twice := o.normal(x.of(element, element))
	return twice != nil && term.Equal(twice, element)
}

// inherited returns the tests on a collection alone that the empty one passes.
func (o *opening) inherited(x *extent) term.Condition {
	return slices.DeleteFunc(conjuncts(o.init.Cond), func(f term.Fragment) bool {
		test := term.Condition{f}
		vars := test.AppendVars(nil)
		return len(vars) != 1 || !term.Equal(vars[0], x.v) || x.empty != nil && !o.meets(test, term.Subst{{Var: x.v, Value: x.empty}})
	})
}

func (o *opening) elementTest(x *extent, inherited term.Condition) func(*term.Term) bool {
	known := map[*term.Term]bool{}
	return func(element *term.Term) bool {
		if _, ok := known[element]; !ok {
			known[element] = o.meets(inherited, term.Subst{{Var: x.v, Value: x.of(element)}})
		}
		return known[element]
	}
}

func (o *opening) instances(shape term.Subst, unknowns []unknown, cond term.Condition, n int) []root {
	var roots []root
	var seen termSet
	for s, cost := range o.solve(puzzle{unknowns: unknowns, cond: cond, canonical: true, shapes: o.shapes, budget: 3000 + 10*n}) {
		values := slices.Clone(s)
		for _, b := range shape {
			value := s.Apply(b.Value)
			// Equations may merge the elements of a set, which leaves fewer than were asked for.
			if normal := o.normal(value); normal != nil && term.Equal(normal, value) {
				values = append(values, term.Binding{Var: b.Var, Value: value})
			}
		}
		chosen, err := o.Values(unhurried(), o.vars, values)
		if err != nil {
			continue
		}
		if state := o.normal(values.Apply(o.init.Term)); state != nil && seen.add(state) {
			roots = append(roots, root{model.Step{State: state, Init: o.index, Subst: chosen}, cost})
		}
		if len(roots) == n {
			break
		}
	}
	return roots
}

// roots returns the simplest initial states of a size. For an init that needs more than usualSize
// processes, sizes count from its least. One with no size gives its instances at size 1, and again
// at the usual and the large size if rules can add names.
func (e *Explorer) roots(size int, b batch) []root {
	var roots []root
	n := b.roots
	for i := range e.Inits {
		open := func(width int) *opening {
			o := e.opening(i, width)
			o.shapes = b.shapes
			return o
		}
		switch least := e.smallest(i); {
		case least.state == nil:
		case least.size > usualSize:
			roots = append(roots, open(size+least.size).roots(size+least.size-1, n)...)
		case least.size > 0:
			roots = append(roots, open(size+1).roots(size, n)...)
		case size == 1 || size%usualSize == 0 && e.choosesNames():
			roots = append(roots, open(usualWidth).unsized(n)...)
		}
	}
	slices.SortStableFunc(roots, func(a, b root) int { return cmp.Compare(a.cost, b.cost) })
	return roots[:min(n, len(roots))]
}
