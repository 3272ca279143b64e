package match

import (
	"math/big"
	"slices"

	"reprove/rewrite/term"
)

// A fixed goal has an operator that is neither free nor assoc nor iter: a binary one with any of
// comm, id and idem, or one that spells numerals. There are at most five ways to read a subject as
// its application.
type fixed struct {
	pattern *term.Term
	slot    int
}

func (g *fixed) cost(*Compiler) cost { return choice }

func (g *fixed) advance(c *Compiler) bool {
	f, subject, first := g.pattern.Symbol(), g.slot, c.NewSlot()
	arity, lowerable := f.Arity(), c.mayBuildLowerable(f)
	c.size.slots += arity - 1
	c.Then(func(next Step) Step {
		return func(fr *Frame) bool {
			var buffer [5]reading
			for _, args := range readings(buffer[:0], f, fr.Terms[subject]) {
				for i, arg := range args[:arity] {
					if lowerable && arg != f.Identity {
						arg = refined(fr, arg, fr.Terms[subject])
					}
					fr.Terms[first+i] = arg
				}
				if next(fr) {
					return true
				}
			}
			return false
		}
	})
	for i, arg := range g.pattern.Args() {
		c.expect(arg, first+i, loaded())
	}
	return false
}

type reading [2]*term.Term

// readings appends each distinct pair of arguments on which f gives t.
func readings(found []reading, f *term.Symbol, t *term.Term) []reading {
	add := func(x, y *term.Term) {
		if !slices.ContainsFunc(found, func(r reading) bool { return term.Equal(r[0], x) && term.Equal(r[1], y) }) {
			found = append(found, reading{x, y})
		}
	}
	if t.Symbol() == f {
		args := t.Spelling()
		if add(args[0], args[len(args)-1]); f.Comm {
			add(args[1], args[0])
		}
	}
	if f.HasLeftID() && f.Domain[1] == f.Range {
		add(f.Identity, t)
	}
	if f.HasRightID() && f.Domain[0] == f.Range {
		add(t, f.Identity)
	}
	if f.Idem {
		add(t, t)
	}
	return found
}

// A tower goal has an iter operator, which heads the subject.
type tower struct {
	f         *term.Symbol
	pattern   *term.Term
	slot      int
	extension *Extension
}

func (g *tower) cost(*Compiler) cost { return forced }

func (g *tower) advance(c *Compiler) bool {
	height, base := new(big.Int), g.pattern
	if base.Symbol() == g.f {
		height, base = base.Power()
	}
	portion := g.slot
	if g.extension != nil {
		portion = g.choosePortion(c, height, base)
	}
	c.expectBuilt(base, g.f, g.slot, func(fr *Frame) *term.Term { return fr.Terms[portion].Strip(height) })
	return false
}

// choosePortion tries the subject and each lower power in it that f^height(base) may match.
func (g *tower) choosePortion(c *Compiler, height *big.Int, base *term.Term) (portion int) {
	f, subject, portion := g.f, g.slot, c.NewSlot()
	one, lowestOnly := big.NewInt(1), !c.mayHead(base, f)
	c.Then(func(next Step) Step {
		return func(fr *Frame) bool {
			t := fr.Terms[subject]
			if n, below := t.Power(); lowestOnly && n.Cmp(height) > 0 {
				t = term.Iterate(f, height, below)
			}
			for ; t.Symbol() == f; t = t.Strip(one) {
				if fr.Terms[portion] = t; next(fr) {
					return true
				}
				if lowestOnly {
					break
				}
				fr.tick()
			}
			return false
		}
	})
	g.extension.Whole = func(fr *Frame) bool { return fr.Terms[portion] == fr.Terms[subject] }
	g.extension.Replace = func(fr *Frame, t *term.Term) *term.Term {
		all, _ := fr.Terms[subject].Power()
		matched, _ := fr.Terms[portion].Power()
		return term.Iterate(f, new(big.Int).Sub(all, matched), t)
	}
	return portion
}
