package obligation

import (
	"slices"

	"reprove/rewrite/term"
)

// An index finds the equations that may overlap a term without trying them all (path indexing).
type index map[*term.Symbol]*place

// A place is a position in left sides. Its lists hold ranks in the operator's equations.
type place struct {
	open  []int // the left sides that can have anything here
	heads map[head]*branch
}

type head struct {
	symbol  *term.Symbol
	literal uint64
}

type branch struct {
	ranks []int
	args  []place
}

// headOf returns the top that all instances of t share.
func headOf(t *term.Term) (h head, fixed bool) {
	if t.IsLiteral() {
		return head{t.Symbol(), t.Hash()}, true
	}
	f := t.Symbol()
	spellsNumber := t.Is(term.Successor) || t.Is(term.Minus) || t.Is(term.Division)
	return head{symbol: f}, f != nil && !spellsNumber && f.Identity == nil && !f.Idem
}

func (p *place) insert(t *term.Term, rank int) {
	h, fixed := headOf(t)
	if !fixed {
		p.open = append(p.open, rank)
		return
	}
	if p.heads == nil {
		p.heads = map[head]*branch{}
	}
	if p.heads[h] == nil {
		p.heads[h] = &branch{}
		if !hasAxioms(t) {
			p.heads[h].args = make([]place, len(t.Args()))
		}
	}
	b := p.heads[h]
	b.ranks = append(b.ranks, rank)
	for i := range b.args {
		b.args[i].insert(t.Args()[i], rank)
	}
}

// lookup returns lists that together hold each left side that may unify with t, and their total
// length. It takes them from the most telling path, and reports false if no path tells anything.
func (p *place) lookup(t *term.Term) (lists [][]int, total int, ok bool) {
	h, fixed := headOf(t)
	if !fixed {
		return nil, 0, false
	}
	if b := p.heads[h]; b != nil {
		lists, total = [][]int{b.ranks}, len(b.ranks)
		for i := range b.args {
			if fewer, n, ok := b.args[i].lookup(t.Args()[i]); ok && n < total {
				lists, total = fewer, n
			}
		}
	}
	return append(lists, p.open), total + len(p.open), true
}

// candidates returns, in their order, the equations of t's operator that may unify with t.
func (c *checker) candidates(t *term.Term) []*term.Statement {
	f := t.Symbol()
	if f == nil {
		return nil
	}
	all := c.definitions(f)
	if c.index[f] == nil {
		c.index[f] = &place{}
		for rank, eq := range all {
			c.index[f].insert(eq.Left, rank)
		}
	}
	lists, total, ok := c.index[f].lookup(t)
	if !ok || total == len(all) {
		return all
	}
	found := make([]*term.Statement, 0, total)
	for _, rank := range slices.Sorted(slices.Values(slices.Concat(lists...))) {
		found = append(found, all[rank])
	}
	return found
}
