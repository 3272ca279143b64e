package term

import "unsafe"

// Unary numbers are chains n(n(...)) of one free operator, which grow a link at a time. Allocating
// each link would take most of the time of computing with them, so a long chain grows by a block of
// links, made ahead of need. The spare links point only into their own block, and keep nothing else alive.

type link struct {
	Term
	operand *Term
}

const (
	shortChain   = 2 // links that are allocated one by one, as blocks of size 1
	largestBlock = 5 // as a power of two
)

// blocks counts the blocks below this link's, up to where they stop growing.
func (t *Term) blocks() int { return int(t.flags / oneBlock) }

func (t *Term) nextLink() *Term { return (*Term)(unsafe.Add(unsafe.Pointer(t), unsafe.Sizeof(link{}))) }

// extend applies the free unary symbol to a term that it heads.
func (f *facts) extend(top *Term) *Term {
	if top.flags&linked != 0 {
		return top.nextLink()
	}
	blocks := min(top.blocks()+1, shortChain+largestBlock)
	block := make([]link, 1<<max(0, blocks-shortChain))
	for i := range block {
		l := &block[i]
		l.symbol, l.data, l.size, l.rank, l.operand = f.symbol, unsafe.Pointer(&l.operand), 1, f.rank, top
		l.digest, l.sort = top.Hash(), f.result(f.accepts[0][top.sort])
		l.flags = top.flags&open | linked | flags(blocks)*oneBlock
		top = &l.Term
	}
	top.flags &^= linked
	return &block[0].Term
}
