package generate

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"reprove/internal/check/ground"
	"reprove/rewrite/term"
)

// An atom is a value with no parts: a literal or a stand-in.
type atom struct {
	value *term.Term
	size  int
}

// atoms returns the literals and stand-ins of a sort to try in a class, simplest first.
func (g *universe) atoms(sort *term.Sort, c *Class) []atom {
	var atoms []atom
	var seen []*term.Term
	add := func(t *term.Term, size int) bool {
		if t == nil || t.Kind() != sort.Kind || !g.exists(t) || term.Index(seen, t) >= 0 {
			return false
		}
		t = g.normal(t)
		if t == nil || !t.Sort().Leq(sort) {
			return false
		}
		seen, atoms = append(seen, t), append(atoms, atom{t, size})
		return true
	}
	if !c.Arithmetic && !g.hasMemberships(sort) {
		// A constant often means "none", so the simplest atom is a name.
		names := g.names(sort.Kind, c)
		for _, t := range slices.Concat(names[:min(1, len(names))], c.Constants, names) {
			add(t, 1)
		}
		return atoms
	}
	// A second value counts for more than a second constructor, so that shapes vary before data.
	size := 1
	for _, t := range g.data(sort.Kind, c) {
		if add(t, size) {
			size = 2 + len(atoms)
		}
	}
	return atoms
}

// names returns, in order, the interchangeable atoms of a class: those that are not its constants.
// 0 is not one, since NzNat tells it from the others.
func (g *universe) names(kind *term.Kind, c *Class) []*term.Term {
	key := nameKey{kind, c}
	if names, ok := g.named[key]; ok {
		return names
	}
	var names []*term.Term
	for _, series := range g.series(kind) {
		for i, n := 0, 0; n < g.width; i++ {
			if t := series(i); !t.Is(term.Zero) && term.Index(c.Constants, t) < 0 {
				names, n = append(names, t), n+1
			}
		}
	}
	g.named[key] = names
	return names
}

type nameKey struct {
	kind  *term.Kind
	class *Class
}

// series returns the endless sequences of distinct atoms that a kind has.
func (g *universe) series(kind *term.Kind) []func(int) *term.Term {
	m := g.Module
	var found []func(int) *term.Term
	for _, series := range []func(int) *term.Term{
		func(i int) *term.Term { return m.Int(int64(i)) },
		func(i int) *term.Term { return m.Float(float64(i)) },
		func(i int) *term.Term { return m.Text(string(rune('a' + i))) },
		func(i int) *term.Term { return m.Qid(string(rune('a' + i))) },
	} {
		if t := series(0); t != nil && t.Kind() == kind {
			found = append(found, series)
		}
	}
	for _, sort := range kind.Sorts {
		if g.HasStandIns(sort) {
			found = append(found, func(i int) *term.Term { return standIn(sort, i) })
		}
	}
	return found
}

// standIn returns an element of a sort that has no terms of its own: pid#1, pid#2, and so on.
func standIn(sort *term.Sort, i int) *term.Term {
	name := sort.Name[strings.LastIndex(sort.Name, "$")+1:]
	name, _, _ = strings.Cut(name, "{")
	return term.Var(fmt.Sprintf("%s#%d", strings.ToLower(name), i+1), sort)
}

// data returns the atoms worth computing with, the likeliest to matter first. Some may be nil.
func (g *universe) data(kind *term.Kind, c *Class) []*term.Term {
	m := g.Module
	series := g.series(kind)
	var data []*term.Term
	run := func(from, to int) {
		for i := from; i < to; i++ {
			for _, s := range series {
				if t := s(i); !t.IsVar() || i < g.width {
					data = append(data, t)
				}
			}
		}
	}
	run(0, 2)
	data = append(data, c.Constants...)
	data = append(data, m.Int(-1), m.Text(""), m.Float(-1))
	run(2, 3)
	for _, t := range c.Constants {
		if q, ok := t.Rat(); ok {
			data = append(data, ground.Around(m, q)...)
		}
	}
	run(3, 5)
	data = append(data, m.Int(-2), m.Rat(big.NewRat(1, 2)), m.Rat(big.NewRat(-1, 2)), m.Float(0.5), m.Text("ab"),
		m.Int(-3))
	run(5, 13)
	return data
}
