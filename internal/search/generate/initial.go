package generate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// MaxSize is the most processes that an initial state is given, but for Large ones.
const MaxSize = 8

// usualSize is how many processes most conditions on them admit, and usualWidth how many names most searches need.
const usualSize, usualWidth = 4, 5

// Initial returns an instance of init number i. Its State is nil if none is found.
func (g *Generator) Initial(ctx context.Context, i int) model.Step { return g.smallest(ctx, i).Step }

// A smallest is the first instance that was found of an init.
type smallest struct {
	model.Step
	size int // 0 where the search by size found none
}

func (g *Generator) smallest(ctx context.Context, i int) smallest {
	found, known := g.firsts[i]
	if known {
		return found
	}
	o := g.initBuilder(ctx, i, usualWidth)
	for size := 1; size <= 2*MaxSize && len(o.sized) > 0 && found.State == nil; size++ {
		if roots := g.initBuilder(ctx, i, size+1).roots(size, 1); len(roots) > 0 {
			found = smallest{roots[0].Step, size}
		}
	}
	if found.State == nil {
		for _, r := range o.unsized(1) {
			found.Step = r.Step
		}
	}
	if ctx.Err() == nil {
		g.firsts[i] = found
	}
	return found
}

// A root is an initial state, and how far from the simplest it is.
type root struct {
	model.Step
	cost int
}

// An initBuilder builds the instances of one init.
type initBuilder struct {
	*universe
	ctx      context.Context
	index    int
	init     model.Init // with variables for the fixed constants
	vars     []*term.Term
	sized    []*extent
	shapes   bool // it gives one instance of each shape
	distinct bool // no collection has an element twice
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

func (g *Generator) initBuilder(ctx context.Context, i, width int) *initBuilder {
	init := model.Init{Term: g.Lift(g.Inits[i].Term), Cond: g.Inits[i].Cond.Map(g.Lift)}
	o := &initBuilder{universe: g.universe(max(width, 3)), ctx: ctx, index: i, init: init,
		vars: g.InitQuery(i).Further}
	for _, v := range o.vars {
		if x := o.extent(v); x != nil {
			o.sized = append(o.sized, x)
		}
	}
	return o
}

func (o *initBuilder) extent(v *term.Term) *extent {
	sort := v.Sort()
	if one := o.Module.Int(1); one != nil && one.Sort().Leq(sort) &&
		!slices.ContainsFunc(o.constructors(sort), isCollection) {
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
		constructors = slices.SortedFunc(slices.Values(constructors), func(a, b *constructor) int {
			return len(a.args) - len(b.args)
		})
		if end, cons := constructors[0], constructors[1]; len(end.args) == 0 && len(cons.args) == 2 {
			i := slices.IndexFunc(cons.args, func(arg *term.Sort) bool { return arg != sort })
			if i >= 0 && cons.args[1-i] == sort {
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
func (o *initBuilder) roots(size, n int) []root {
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

// unlike returns the simplest instance in which each collection has that many different elements, or all that
// there are.
func (o *initBuilder) unlike(size int) []root {
	if !slices.ContainsFunc(o.sized, func(x *extent) bool { return x.join != nil && x.join.Comm }) {
		return nil
	}
	o.distinct = true
	defer func() { o.distinct = false }()
	lengths := slices.Repeat([]int{size}, len(o.sized))
	for i, x := range o.sized {
		for x.join != nil && lengths[i] > 0 && o.elementDomain(x).at(lengths[i]-1) == nil {
			lengths[i]--
		}
	}
	return o.withLengths(lengths, 1, true)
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
		known := slices.ContainsFunc(choices, func(c []int) bool { return slices.Equal(c, lengths) })
		if len(choices) < maxChoices && !known {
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
func (o *initBuilder) withLengths(lengths []int, n int, prune bool) []root {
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
		isSet := o.distinct || o.mergesCopies(x, domain.at(0))
		for j := range lengths[i] {
			v := term.Var(fmt.Sprintf("%s %d", x.v.Name(), j), x.element)
			parts = append(parts, v)
			elements = append(elements, unknown{v: v, domain: domain, fits: fits,
				follows: j > 0 && x.join.Comm, differs: isSet})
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
func (o *initBuilder) unsized(n int) []root { return o.instances(nil, o.scalars(nil), o.init.Cond, n) }

func (o *initBuilder) scalars(shape term.Subst) []unknown {
	var unknowns []unknown
	for _, v := range o.vars {
		if shape.Lookup(v) == nil {
			unknowns = append(unknowns, unknown{v: v,
				domain: o.domain(v.Sort(), o.Flow().Variable(&o.Inits[o.index], v), nil)})
		}
	}
	return unknowns
}

func (o *initBuilder) elementDomain(x *extent) *domain {
	if x.join.Assoc {
		return o.domain(x.element, o.Flow().Argument(x.join, 0), x.join)
	}
	place := 1
	if x.front {
		place = 0
	}
	return o.domain(x.element, o.Flow().Argument(x.join, place), nil)
}

func (o *initBuilder) mergesCopies(x *extent, element *term.Term) bool {
	if element == nil {
		return false
	}
	twice := o.normal(x.of(element, element))
	return twice != nil && term.Equal(twice, element)
}

// inherited returns the tests on a collection alone that the empty one passes.
func (o *initBuilder) inherited(x *extent) term.Condition {
	return slices.DeleteFunc(Conjuncts(o.init.Cond), func(f term.Fragment) bool {
		test := term.Condition{f}
		vars := test.Free(nil)
		return len(vars) != 1 || !term.Equal(vars[0], x.v) ||
			x.empty != nil && !o.meets(o.ctx, test, term.Subst{{Var: x.v, Value: x.empty}})
	})
}

func (o *initBuilder) elementTest(x *extent, inherited term.Condition) func(*term.Term) bool {
	known := map[*term.Term]bool{}
	return func(element *term.Term) bool {
		if _, ok := known[element]; !ok {
			known[element] = o.meets(o.ctx, inherited, term.Subst{{Var: x.v, Value: x.of(element)}})
		}
		return known[element]
	}
}

func (o *initBuilder) instances(shape term.Subst, unknowns []unknown, cond term.Condition, n int) []root {
	var roots []root
	var seen TermSet
	p := problem{unknowns: unknowns, cond: cond, canonical: true, shapes: o.shapes, budget: 3000 + 10*n}
	for s, cost := range o.solve(o.ctx, p) {
		values := slices.Clone(s)
		for _, b := range shape {
			value := s.Apply(b.Value)
			// Equations may merge the elements of a set, which leaves fewer than were asked for.
			if normal := o.normal(value); normal != nil && term.Equal(normal, value) {
				values = append(values, term.Binding{Var: b.Var, Value: value})
			}
		}
		if first, ok := o.instance(o.ctx, o.index, values); ok && seen.AddWith(first.State, o.Fixed(first.Subst)) {
			roots = append(roots, root{first, cost})
		}
		if len(roots) == n {
			break
		}
	}
	return roots
}

// instance returns the first step of a trace, where s gives values to all variables of init number i.
func (g *Generator) instance(ctx context.Context, i int, s term.Subst) (first model.Step, ok bool) {
	chosen, err := g.Values(ctx, g.InitQuery(i).Further, s)
	if err != nil {
		return first, false
	}
	state, err := g.Reduce(ctx, g.Inits[i].Term, s)
	return model.Step{State: state, Init: i, Subst: chosen}, err == nil
}

// Sized reports whether the initial states differ with the size that is asked for.
func (g *Generator) Sized(ctx context.Context) bool {
	for i := range g.Inits {
		if g.smallest(ctx, i).size > 0 {
			return true
		}
	}
	return false
}

// Roots returns the n simplest initial states of a size, or with shapes, the n simplest of which no two differ
// in their atoms alone. The simplest processes are all alike, so one state more has different ones. For an init
// that needs many processes, sizes count from its least. One with no processes to count has the same instances
// at each size.
func (g *Generator) Roots(ctx context.Context, size, n int, shapes bool) (steps []model.Step) {
	var roots, unlike []root
	for i := range g.Inits {
		least, wanted := g.smallest(ctx, i), size
		if least.size >= usualSize {
			wanted += least.size - 1
		}
		o := g.initBuilder(ctx, i, max(wanted+1, min(n, usualWidth)))
		o.shapes = shapes
		switch {
		case least.State == nil:
		case least.size > 0:
			roots = append(roots, o.roots(wanted, n)...)
			if !shapes {
				unlike = append(unlike, o.unlike(wanted)...)
			}
		default:
			roots = append(roots, o.unsized(n)...)
		}
	}
	slices.SortStableFunc(roots, func(a, b root) int { return cmp.Compare(a.cost, b.cost) })
	var seen TermSet
	for _, r := range append(roots[:min(n*len(g.Inits), len(roots))], unlike...) {
		if seen.AddWith(r.State, g.Fixed(r.Subst)) {
			steps = append(steps, r.Step)
		}
	}
	return steps
}

// AsInitial returns a state as the first step of a trace, if it is found to be initial.
func (g *Generator) AsInitial(ctx context.Context, state *term.Term) (first model.Step, found bool) {
	for i := range g.Inits {
		o, holes := g.initBuilder(ctx, i, usualWidth), 0
		if o.init.Term.Kind() != state.Kind() {
			continue
		}
		// A match that runs away is no match.
		_ = g.Reducer.Match(ctx, g.Outline(o.init.Term, &holes), nil, state, func(match term.Subst) bool {
			first, found = o.giving(state, ground.Only(match, o.vars))
			return !found
		})
		if found {
			break
		}
	}
	return first, found
}

// giving looks for the values of the other variables with which the init gives a state. What a function builds
// cannot be matched, so the parts of the state are tried first, then its collections of atoms, then small values.
func (o *initBuilder) giving(state *term.Term, match term.Subst) (model.Step, bool) {
	unknowns, parts := o.scalars(match), Parts(state)
	for i, u := range unknowns {
		unknowns[i].first = slices.Clone(parts)
		if x := o.extent(u.v); x != nil && x.join != nil && x.join.Comm {
			unknowns[i].first = append(unknowns[i].first, o.unions(x.join, state)...)
		}
	}
	for s := range o.solve(o.ctx, problem{unknowns: unknowns, cond: o.init.Cond, given: match, budget: 1000}) {
		if first, ok := o.instance(o.ctx, o.index, s); ok && term.Equal(first.State, state) {
			return first, true
		}
	}
	return model.Step{}, false
}

// unions returns the collection of all atoms in a state that could be elements of join, if there are any.
func (g *Generator) unions(join *term.Symbol, state *term.Term) []*term.Term {
	atoms := g.Flow().Atoms(state, g.Flow().State, g.Flow().Result(join), nil)
	atoms = slices.DeleteFunc(atoms, func(t *term.Term) bool {
		return t.Kind() != join.Range || t.Elements(join) == nil
	})
	if len(atoms) == 0 {
		return nil
	}
	return []*term.Term{term.App(join, atoms...)}
}

// Limits on the numbers of a specification that initial states are made to exceed.
const (
	largestCount = 100_000
	largestCrowd = 300 // of processes
)

// Large returns initial states whose bounds and numbers of processes are past the largest few numbers
// that the system and the claims mention, where small instances do not reach those.
func (g *Generator) Large(ctx context.Context) (steps []model.Step) {
	numbers := g.largeNumbers()
	for i := range g.Inits {
		o := g.initBuilder(ctx, i, usualWidth)
		for _, n := range numbers[max(0, len(numbers)-3):] {
			var shape term.Subst
			for _, v := range o.vars {
				if value := o.largeValue(v, n+2); value != nil {
					shape = shape.Bind(v, value)
				}
			}
			if shape == nil {
				continue
			}
			for _, r := range o.instances(shape, o.scalars(shape), o.init.Cond.Map(shape.Apply), 1) {
				steps = append(steps, r.Step)
			}
		}
	}
	return steps
}

func (g *Generator) largeNumbers() (numbers []int64) {
	terms := g.Terms()
	for _, c := range g.claims {
		terms = append(terms, c.Terms()...)
	}
	for _, eq := range g.Module.Equations {
		if !eq.Predefined {
			terms = eq.Cond.AppendTerms(append(terms, eq.Left, eq.Right))
		}
	}
	for _, t := range terms {
		for _, part := range Parts(t) {
			if n, ok := part.Int64(); ok && n > usualSize && n <= largestCount {
				numbers = append(numbers, n)
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// largeValue returns n, or for a collection that many copies of an element that it may start with, or nil.
func (o *initBuilder) largeValue(v *term.Term, n int64) *term.Term {
	x := o.extent(v)
	if x != nil && n > largestCrowd {
		return nil
	}
	if x == nil || x.join == nil {
		if number := o.Module.Int(n); number != nil && number.Sort().Leq(v.Sort()) {
			return number
		}
		return nil
	}
	for _, r := range o.roots(2, 1) {
		if items := r.Subst.Lookup(v).Elements(x.join); x.join.Assoc && len(items) > 0 {
			return o.normal(x.of(slices.Repeat(items[:1], int(n))...))
		}
	}
	return nil
}
