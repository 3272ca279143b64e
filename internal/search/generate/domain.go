package generate

import (
	"slices"

	"reprove/rewrite/term"
)

const (
	maxPerSize = 1500 // values of one sort and size
	maxValues  = 4000 // values of one sort
	maxSize    = 48
)

// A universe lists the values of sorts by increasing size, as far as it is asked to.
type universe struct {
	*Generator
	width int // how many different names a class has

	domains map[domainKey]*domain
	tuples  map[tupleKey][][]*term.Term
	named   map[nameKey][]*term.Term
}

type domainKey struct {
	sort      *term.Sort
	class     *Class
	elementOf *term.Symbol // where set, only single elements of this assoc operator's collections
}

// A domain is the values of a sort for one class of places.
type domain struct {
	domainKey
	g      *universe
	atoms  []atom
	values []*term.Term
	ends   []int // values[ends[n-1]:ends[n]] are those of size n
	seen   TermSet
}

func (g *Generator) universe(width int) *universe {
	if g.universes[width] == nil {
		g.universes[width] = &universe{Generator: g, width: width, domains: map[domainKey]*domain{},
			tuples: map[tupleKey][][]*term.Term{}, named: map[nameKey][]*term.Term{}}
	}
	return g.universes[width]
}

func (g *universe) domain(sort *term.Sort, c *Class, elementOf *term.Symbol) *domain {
	key := domainKey{sort, c, elementOf}
	if g.domains[key] == nil {
		g.domains[key] = &domain{domainKey: key, g: g, atoms: g.atoms(sort, c), ends: []int{0}}
	}
	return g.domains[key]
}

// at returns value number i, or nil past the last.
func (d *domain) at(i int) *term.Term {
	for i >= len(d.values) && len(d.ends) <= maxSize && len(d.values) < maxValues {
		d.grow()
	}
	if i >= len(d.values) {
		return nil
	}
	return d.values[i]
}

func (d *domain) ofSize(size int) []*term.Term {
	for size >= len(d.ends) {
		d.grow()
	}
	return d.values[d.ends[size-1]:d.ends[size]]
}

// grow adds the values of the next size. Their parts are smaller, so the recursion ends.
func (d *domain) grow() {
	size, limit := len(d.ends), min(len(d.values)+maxPerSize, maxValues)
	for _, a := range d.atoms {
		if a.size == size {
			d.values = append(d.values, a.value)
		}
	}
	constructors := d.g.constructors(d.sort)
	for i, c := range constructors {
		if c.op == d.elementOf || len(d.values) >= limit {
			continue
		}
		// The first constructor and those that the inits mention come before the others.
		own := 2
		if i == 0 || d.g.Flow().initial[c.op] || len(c.args) > 0 {
			own = 1
		}
		for _, args := range d.g.arguments(c, 0, size-own) {
			if len(d.values) >= limit {
				break
			}
			if t := d.g.normal(term.App(c.op, slices.Clone(args)...)); d.admits(t) && d.seen.Add(t) {
				d.values = append(d.values, t)
			}
		}
	}
	d.ends = append(d.ends, len(d.values))
}

func (d *domain) admits(t *term.Term) bool {
	return t != nil && t.Sort().Leq(d.sort) && d.g.IsConstructed(t) &&
		!slices.ContainsFunc(d.atoms, func(a atom) bool { return term.Equal(a.value, t) }) &&
		(d.elementOf == nil || len(t.Elements(d.elementOf)) == 1)
}

type tupleKey struct {
	constructor *constructor
	from, size  int
}

// arguments returns the ways to fill a constructor's arguments from one on, with that total size.
func (g *universe) arguments(c *constructor, from, size int) [][]*term.Term {
	left := len(c.args) - from
	if left == 0 && size == 0 {
		return [][]*term.Term{nil}
	}
	if left == 0 || size < left {
		return nil
	}
	key := tupleKey{c, from, size}
	if tuples, ok := g.tuples[key]; ok {
		return tuples
	}
	var elementOf *term.Symbol
	if c.op.Assoc && from == 0 {
		elementOf = c.op
	}
	d := g.domain(c.args[from], g.Flow().Argument(c.op, from), elementOf)
	var tuples [][]*term.Term
	for first := 1; first <= size-left+1 && len(tuples) < maxPerSize; first++ {
		rests := g.arguments(c, from+1, size-first)
		if len(rests) == 0 {
			continue
		}
		for _, value := range d.ofSize(first) {
			for _, rest := range rests[:min(len(rests), maxPerSize-len(tuples))] {
				tuples = append(tuples, append([]*term.Term{value}, rest...))
			}
		}
	}
	g.tuples[key] = tuples
	return tuples
}

// A constructor is one declaration that builds values.
type constructor struct {
	op   *term.Symbol
	args []*term.Sort
}

// constructors returns the declarations that may build a value of the sort, literals aside.
// Those that the inits mention come first, since a search for initial states needs them.
func (g *Generator) constructors(sort *term.Sort) []*constructor {
	if found, ok := g.builders[sort]; ok {
		return found
	}
	var likely, others []*constructor
	for _, op := range g.Module.Symbols {
		if op.Range != sort.Kind || !g.Builds(op) || headsLiterals(op) {
			continue
		}
		for _, decl := range op.Decls {
			if !decl.Result.Leq(sort) && !g.hasMemberships(sort) {
				continue
			}
			if c := (&constructor{op, decl.Args}); g.Flow().initial[op] || op.Special == term.False {
				likely = append(likely, c)
			} else {
				others = append(others, c)
			}
		}
	}
	g.builders[sort] = append(likely, others...)
	return g.builders[sort]
}

// headsLiterals reports whether a constructor is one of those that numbers and strings are made of.
func headsLiterals(op *term.Symbol) bool {
	return op.Special != "" && op.Special != term.True && op.Special != term.False
}

func (g *Generator) hasMemberships(sort *term.Sort) bool {
	return slices.ContainsFunc(g.Module.Memberships, func(mb *term.Statement) bool { return mb.Sort.Leq(sort) })
}

// A TermSet remembers terms by their hash alone: a collision can only lose a candidate.
type TermSet map[uint64]struct{}

// Add reports whether t is new.
func (s *TermSet) Add(t *term.Term) bool { return s.AddWith(t, nil) }

// AddWith is Add for a term together with the values of some variables.
func (s *TermSet) AddWith(t *term.Term, values term.Subst) bool {
	if *s == nil {
		*s = TermSet{}
	}
	n, hash := len(*s), t.Hash()
	for _, b := range values {
		hash = Combine(hash, b.Value.Hash())
	}
	(*s)[hash] = struct{}{}
	return len(*s) > n
}

// Combine extends the hash of a sequence.
func Combine(hash, next uint64) uint64 {
	hash = (hash + next + 1) * 0x9e3779b97f4a7c15
	return hash ^ hash>>31
}
