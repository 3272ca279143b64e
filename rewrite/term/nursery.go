package term

import "unsafe"

// A Nursery makes young terms: applications of free operators in cells that it uses again and again.
// Most terms die within a few rewrites, and these cost neither an allocation nor a collection.
//
// A young term may be read like any other, but it lasts only until the next Reset, and only a
// Nursery may build on it. Keep gives a copy that lasts. The zero Nursery is full.
type Nursery struct {
	cells []cell
	used  int
	wide  []*Term // the operands that do not fit their cells
	kept  int     // cells copied since the last Reset

	pending []*Term // for Keep
}

type cell struct {
	Term
	operands [2]*Term
	copy     *Term // if the flag copied is set
}

func (t *Term) asCell() *cell { return (*cell)(unsafe.Pointer(t)) }

// The sizes of a Nursery, in cells. It starts small, so that a short computation pays little. It soon
// grows to what the processor's cache holds, and beyond that only while many of its terms are kept.
const fewestCells, cachedCells, mostCells = 1 << 5, 1 << 12, 1 << 16

// A Maker is a free operator as a Nursery needs it.
type Maker facts

// Maker returns nil where a Nursery cannot apply f.
func (f *Symbol) Maker() *Maker {
	if facts := f.facts(); facts.free && !facts.overloaded && facts.constant == nil {
		return (*Maker)(facts)
	}
	return nil
}

// IsFull reports whether n must be Reset before it makes another term.
func (n *Nursery) IsFull() bool { return n.used == len(n.cells) }

func (n *Nursery) take(f *Maker, size int, digest uint64, ofOperands flags, decls uint64) *cell {
	c := &n.cells[n.used]
	n.used++
	c.size, c.rank, c.digest = uint32(size), f.rank, digest
	c.sort, c.flags = (*facts)(f).result(decls), ofOperands&open|young
	return c
}

// Wrap applies a unary operator.
func (n *Nursery) Wrap(f *Maker, x *Term) *Term {
	if x.flags&linked != 0 && x.symbol == f.symbol {
		return x.nextLink()
	}
	c := n.take(f, 1, x.Hash(), x.flags, f.accepts[0][x.sort])
	c.symbol, c.data, c.operands[0] = f.symbol, unsafe.Pointer(&c.operands), x
	return &c.Term
}

// Pair applies a binary operator.
func (n *Nursery) Pair(f *Maker, x, y *Term) *Term {
	c := n.take(f, 2, x.Hash()*radix+y.Hash(), x.flags|y.flags, f.accepts[1][y.sort]&f.accepts[0][x.sort])
	c.symbol, c.data, c.operands[0], c.operands[1] = f.symbol, unsafe.Pointer(&c.operands), x, y
	return &c.Term
}

// Tuple applies an operator to the terms at some places of a slice.
func (n *Nursery) Tuple(f *Maker, terms []*Term, places []int) *Term {
	if len(n.wide)+len(places) > cap(n.wide) {
		n.wide = make([]*Term, 0, 2*(cap(n.wide)+len(places)))
	}
	start := len(n.wide)
	n.wide = n.wide[:start+len(places)]
	operands := n.wide[start:]
	for i, place := range places {
		operands[i] = terms[place]
	}
	digest, all, decls := (*facts)(f).summarize(operands)
	c := n.take(f, len(operands), digest, all, decls)
	c.symbol, c.data = f.symbol, unsafe.Pointer(&operands[0])
	return &c.Term
}

// IsYoung reports whether t lies in a Nursery.
func (t *Term) IsYoung() bool { return t.flags&young != 0 }

// Keep returns t, or if t is young, a copy that lasts. No cell is copied twice, so sharing is kept too.
func (n *Nursery) Keep(t *Term) *Term {
	if t.flags&young == 0 {
		return t
	}
	return n.copy(t)
}

func (n *Nursery) copy(root *Term) *Term {
	pending := append(n.pending, root)
	for len(pending) > 0 {
		waiting := len(pending)
		t := pending[waiting-1]
		operands := t.stored()
		for i, operand := range operands {
			if operand.flags&copied != 0 {
				operands[i] = operand.asCell().copy
			} else if operand.flags&young != 0 {
				pending = append(pending, operand)
			}
		}
		if len(pending) > waiting {
			continue
		}
		pending = pending[:waiting-1]
		if t.flags&copied == 0 {
			t.asCell().copy = App(t.symbol, operands...)
			t.flags |= copied
			n.kept++
		}
	}
	n.pending = pending
	return root.asCell().copy
}

// Reset ends the life of all young terms.
func (n *Nursery) Reset() {
	size := len(n.cells)
	if size < cachedCells || size < mostCells && n.kept > size/16 {
		n.cells, n.wide = make([]cell, max(2*size, fewestCells)), nil
	}
	n.used, n.wide, n.kept = 0, n.wide[:0], 0
}
