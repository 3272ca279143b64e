package search

import (
	"slices"

	"reprove/rewrite/term"
)

// States is a compact set of terms, numbered from 0. The zero States is empty.
// Goroutines may share one only to read it.
//
// States differ mostly in which pieces they put together: the elements of a multiset, the fields of
// a tuple. So each piece is interned once, and a state is a few bytes that give the operators near
// its top and the numbers of the pieces below them.
type States struct {
	index   term.HashIndex
	pieces  term.Table
	symbols []*term.Symbol // by Index
	pages   []page
}

// A page holds the codes of some states in a row. Pages spare the copying of one large array.
type page struct {
	codes  []uint16
	starts []uint32
}

const (
	pageStates = 1 << 12
	spineDepth = 3 // how far below the top a state is spelt out, if no collection comes first
)

// snapshot returns the set as it is now, which other goroutines may read while s grows.
func (s *States) snapshot() *States {
	frozen := *s
	frozen.pages = slices.Clone(s.pages)
	return &frozen
}

// Len returns the number of states.
func (s *States) Len() int {
	if len(s.pages) == 0 {
		return 0
	}
	return (len(s.pages)-1)*pageStates + len(s.pages[len(s.pages)-1].starts)
}

func (s *States) read(id int) *reader {
	p := &s.pages[id/pageStates]
	return &reader{p.codes, int(p.starts[id%pageStates])}
}

// Find returns the number of t, if it is in the set.
func (s *States) Find(t *term.Term) (int, bool) {
	return s.index.Find(t.Hash(), func(id int) bool { return s.spells(s.read(id), t) })
}

// Add returns the number of t, and whether it is new.
func (s *States) Add(t *term.Term) (id int, fresh bool) {
	if id, ok := s.Find(t); ok {
		return id, false
	}
	if id = s.index.Add(t.Hash()); id%pageStates == 0 {
		s.addPage()
	}
	p := &s.pages[len(s.pages)-1]
	p.starts = append(p.starts, uint32(len(p.codes)))
	p.codes = s.encode(p.codes, t, spineDepth)
	return id, true
}

func (s *States) addPage() {
	var next page
	if n := len(s.pages); n > 0 {
		size := len(s.pages[n-1].codes)
		next = page{make([]uint16, 0, size+size/8), make([]uint32, 0, pageStates)}
	}
	s.pages = append(s.pages, next)
}

// State returns the term of that number.
func (s *States) State(id int) *term.Term { return s.decode(s.read(id)) }

// A code is a sequence of numbers. An even one is twice the number of a piece. An odd one gives an
// operator, and is followed by the sort, the number of operands, and the code of each.
func (s *States) encode(code []uint16, t *term.Term, depth int) []uint16 {
	f := t.Symbol()
	if depth == 0 || t.Len() == 0 || f.IsIter() || !s.enrol(f) {
		return appendNumber(code, s.pieces.Add(t)<<1)
	}
	for _, n := range [...]int{f.Index<<1 | 1, t.SortIndex(), t.Len()} {
		code = appendNumber(code, n)
	}
	if depth--; f.Assoc {
		depth = 0
	}
	for _, operand := range t.Operands() {
		code = s.encode(code, operand, depth)
	}
	return code
}

// enrol reports whether f can be told by its index.
func (s *States) enrol(f *term.Symbol) bool {
	if f.Index >= len(s.symbols) {
		s.symbols = append(s.symbols, make([]*term.Symbol, f.Index+1-len(s.symbols))...)
	}
	if s.symbols[f.Index] == nil {
		s.symbols[f.Index] = f
	}
	return s.symbols[f.Index] == f
}

// A number takes one word if it is below long, and otherwise two.
const long = 1 << 15

func appendNumber(code []uint16, n int) []uint16 {
	if n < long {
		return append(code, uint16(n))
	}
	return append(code, long|uint16(n>>16), uint16(n))
}

// A reader reads a code.
type reader struct {
	code  []uint16
	place int
}

func (r *reader) next() int {
	n := int(r.code[r.place])
	if r.place++; n >= long {
		n = (n-long)<<16 | int(r.code[r.place])
		r.place++
	}
	return n
}

func (s *States) decode(r *reader) *term.Term {
	head := r.next()
	if head&1 == 0 {
		return s.pieces.Term(head >> 1)
	}
	f, sort, size := s.symbols[head>>1], r.next(), r.next()
	var buffer [24]*term.Term
	operands := buffer[:0]
	for range size {
		if n := r.code[r.place]; isShortPiece(n) {
			operands = append(operands, s.pieces.Term(r.next()>>1))
		} else {
			operands = append(operands, s.decode(r))
		}
	}
	return term.App(f, operands...).WithSort(f.Range.Sorts[sort])
}

func isShortPiece(word uint16) bool { return word&(long|1) == 0 }

// spells reports whether the next code is that of t.
func (s *States) spells(r *reader, t *term.Term) bool {
	head := r.next()
	if head&1 == 0 {
		return term.Equal(s.pieces.Term(head>>1), t)
	}
	if _, size := r.next(), r.next(); t.Symbol() != s.symbols[head>>1] || t.Len() != size {
		return false
	}
	for _, operand := range t.Operands() {
		if n := r.code[r.place]; isShortPiece(n) && s.pieces.Term(int(n>>1)) == operand {
			r.place++
		} else if !s.spells(r, operand) {
			return false
		}
	}
	return true
}
