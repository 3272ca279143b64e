package explore

import (
	"fmt"
	"math/big"
	"strings"

	"reprove/rewrite/term"
)

// An atom is a value with no parts: a literal or a stand-in.
type atom struct {
	value *term.Term
	size  int
}

// atoms returns the literals and stand-ins of a sort to try in a class, simplest first.
func (g *generator) atoms(sort *term.Sort, c *class) []atom {
	var atoms []atom
	var seen []*term.Term
	add := func(t *term.Term, size int) bool {
		if t == nil || t.Kind() != sort.Kind || !g.exists(t) || term.Index(seen, t) >= 0 {
			return false
		}
		if t = g.normal(t); t == nil || !t.Sort().Leq(sort) {
			return false
		}
		seen, atoms = append(seen, t), append(atoms, atom{t, size})
		return true
	}
	if !c.arithmetic && !g.hasMemberships(sort) {
		for _, t := range c.constants {
			add(t, 1)
		}
		for _, t := range g.names(sort.Kind, c) {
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
func (g *generator) names(kind *term.Kind, c *class) []*term.Term {
	key := nameKey{kind, c}
	if names, ok := g.named[key]; ok {
		return names
	}
	var names []*term.Term
	for _, series := range g.series(kind) {
		for i, n := 0, 0; n < g.width; i++ {
			if t := series(i); !t.Is(term.Zero) && term.Index(c.constants, t) < 0 {
				names, n = append(names, t), n+1
			}
		}
	}
	g.named[key] = names
	return names
}

type nameKey struct {
	kind  *term.Kind
	class *class
}

// series returns the endless sequences of distinct atoms that a kind has.
func (g *generator) series(kind *term.Kind) []func(int) *term.Term {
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
func (g *generator) data(kind *term.Kind, c *class) []*term.Term {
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
	data = append(data, c.constants...)
	data = append(data, m.Int(-1), m.Text(""), m.Float(-1))
	run(2, 3)
	for _, t := range c.constants {
		if q, ok := t.Rat(); ok {
			data = append(data, around(m, q)...)
		}
	}
	run(3, 5)
	data = append(data, m.Int(-2), m.Rat(big.NewRat(1, 2)), m.Rat(big.NewRat(-1, 2)), m.Float(0.5), m.Text("ab"), m.Int(-3))
	run(5, 13)
	return data
}

// around returns q and the integers on either side of it, as far as the module has such numbers.
func around(m *term.Module, q *big.Rat) []*term.Term {
	one := big.NewInt(1)
	floor := new(big.Int).Div(q.Num(), q.Denom())
	var near []*term.Term
	for _, t := range []*term.Term{m.Rat(q), m.BigInt(floor), m.BigInt(new(big.Int).Add(floor, one)), m.BigInt(new(big.Int).Sub(floor, one))} {
		if t != nil && term.Index(near, t) < 0 {
			near = append(near, t)
		}
	}
	return near
}

// pivots returns the numbers near which a comparison in cond changes its answer as v grows,
// given values for the other variables. It takes each comparison to be linear in v.
func (e *Explorer) pivots(cond term.Condition, v *term.Term, bound term.Subst) []*term.Term {
	m := e.Module
	if zero := m.Int(0); zero == nil || zero.Kind() != v.Kind() {
		return nil
	}
	var pivots []*term.Term
	compare := func(left, right *term.Term) {
		if left.Kind() != v.Kind() || right.Kind() != v.Kind() || !left.Contains(v) && !right.Contains(v) {
			return
		}
		gap := func(at int64) *big.Rat {
			s := bound.Bind(v, m.Int(at))
			if x, y := e.number(left, s), e.number(right, s); x != nil && y != nil {
				return new(big.Rat).Sub(x, y)
			}
			return nil
		}
		if first, second := gap(1), gap(2); first != nil && second != nil && first.Cmp(second) != 0 {
			root := first.Quo(first, second.Sub(first, second))
			pivots = append(pivots, around(m, root.Add(root, big.NewRat(1, 1)))...)
		}
	}
	inside := func(t *term.Term) bool {
		if args := t.Args(); len(args) == 2 && t.Symbol().Special != "" && t.Kind() != v.Kind() {
			compare(args[0], args[1])
		}
		return false
	}
	for _, fragment := range cond {
		if fragment.Form == term.Equals {
			compare(fragment.Left, fragment.Right)
			fragment.Left.Any(inside)
		}
	}
	return pivots
}

// number returns the value of t under s, or nil if that is not a number.
func (e *Explorer) number(t *term.Term, s term.Subst) *big.Rat {
	if !binds(s, t.AppendVars(nil)) {
		return nil
	}
	if t = e.normal(s.Apply(t)); t == nil {
		return nil
	}
	q, _ := t.Rat()
	return q
}
