package ltl

import (
	"context"
	"math"
)

// A guard is a condition on the atoms, as a node of a reduced ordered decision diagram (Bryant, 1986).
// Equal conditions are one guard.
type guard int32

const (
	never guard = iota
	always
)

// A test asks about an atom. Its guards ask only about later ones.
type test struct {
	atom    int32
	no, yes guard
}

type guards struct {
	ctx   context.Context // once it has ended, results are wrong
	tests []test          // by guard
	known map[test]guard
	ites  map[[3]guard]guard
}

func newGuards(ctx context.Context) *guards {
	last := test{atom: math.MaxInt32}
	return &guards{
		ctx: ctx, tests: []test{never: last, always: last}, known: map[test]guard{}, ites: map[[3]guard]guard{},
	}
}

func (g *guards) of(t test) guard {
	if t.no == t.yes {
		return t.no
	}
	if g.known[t] == never {
		g.known[t], g.tests = guard(len(g.tests)), append(g.tests, t)
	}
	return g.known[t]
}

func (g *guards) literal(atom int, wanted bool) guard {
	if wanted {
		return g.of(test{int32(atom), never, always})
	}
	return g.of(test{int32(atom), always, never})
}

func (g *guards) and(x, y guard) guard    { return g.ite(x, y, never) }
func (g *guards) or(x, y guard) guard     { return g.ite(x, always, y) }
func (g *guards) andNot(x, y guard) guard { return g.ite(y, never, x) }

// ite is if c then x else y.
func (g *guards) ite(c, x, y guard) guard {
	switch {
	case c == always || x == y:
		return x
	case c == never:
		return y
	case x == always && y == never || g.ctx.Err() != nil:
		return c
	}
	result, known := g.ites[[3]guard{c, x, y}]
	if !known {
		atom := min(g.tests[c].atom, g.tests[x].atom, g.tests[y].atom)
		tc, tx, ty := g.split(c, atom), g.split(x, atom), g.split(y, atom)
		result = g.of(test{atom, g.ite(tc.no, tx.no, ty.no), g.ite(tc.yes, tx.yes, ty.yes)})
		g.ites[[3]guard{c, x, y}] = result
	}
	return result
}

// split returns x as a test of an atom that does not come after its own.
func (g *guards) split(x guard, atom int32) test {
	if g.tests[x].atom == atom {
		return g.tests[x]
	}
	return test{atom, x, x}
}
