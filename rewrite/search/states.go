package search

import (
	"encoding/binary"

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
	codes  []byte
	starts []uint32
}

const (
	pageStates = 1 << 12
	spineDepth = 3 // how far below the top a state is spelt out, if no collection comes first
)

// Len returns the number of states.
func (s *States) Len() int {
	if len(s.pages) == 0 {
		return 0
	}
	return (len(s.pages)-1)*pageStates + len(s.pages[len(s.pages)-1].starts)
}

func (s *States) code(id int) []byte {
	p := &s.pages[id/pageStates]
	return p.codes[p.starts[id%pageStates]:]
}

// Find returns the number of t, if it is in the set.
func (s *States) Find(t *term.Term) (int, bool) {
	return s.index.Find(t.Hash(), func(id int) bool {
		_, same := s.spells(s.code(id), t)
		return same
	})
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
		next = page{make([]byte, 0, size+size/8), make([]uint32, 0, pageStates)}
	}
	s.pages = append(s.pages, next)
}

// State returns the term of that number.
func (s *States) State(id int) *term.Term {
	_, t := s.decode(s.code(id))
	return t
}

// A code is a sequence of varints. An even one is twice the number of a piece. An odd one gives an
// operator, and is followed by the sort, the number of operands, and the code of each.
func (s *States) encode(code []byte, t *term.Term, depth int) []byte {
	f := t.Symbol()
	if depth == 0 || t.Len() == 0 || f.IsIter() || !s.enrol(f) {
		return binary.AppendUvarint(code, uint64(s.pieces.Add(t))<<1)
	}
	for _, n := range [...]int{f.Index<<1 | 1, t.SortIndex(), t.Len()} {
		code = binary.AppendUvarint(code, uint64(n))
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

// next is binary.Uvarint in a form that the compiler inlines.
func next(code []byte) (rest []byte, n int) {
	for i := 0; ; i++ {
		if n |= int(code[i]&0x7f) << (7 * i); code[i] < 0x80 {
			return code[i+1:], n
		}
	}
}

func (s *States) decode(code []byte) ([]byte, *term.Term) {
	code, head := next(code)
	if head&1 == 0 {
		return code, s.pieces.Term(head >> 1)
	}
	code, sort := next(code)
	code, size := next(code)
	var buffer [32]*term.Term
	operands := buffer[:0]
	for range size {
		var operand *term.Term
		code, operand = s.decode(code)
		operands = append(operands, operand)
	}
	f := s.symbols[head>>1]
	return code, term.App(f, operands...).WithSort(f.Range.Sorts[sort])
}

// spells reports whether the start of code is that of t, and returns the rest.
func (s *States) spells(code []byte, t *term.Term) ([]byte, bool) {
	code, head := next(code)
	if head&1 == 0 {
		return code, term.Equal(s.pieces.Term(head>>1), t)
	}
	code, _ = next(code)
	code, size := next(code)
	same := t.Symbol() == s.symbols[head>>1] && t.Len() == size
	if !same {
		return nil, false
	}
	for _, operand := range t.Operands() {
		if rest, head := next(code); head&1 == 0 {
			code, same = rest, term.Equal(s.pieces.Term(head>>1), operand)
		} else {
			code, same = s.spells(code, operand)
		}
		if !same {
			return nil, false
		}
	}
	return code, true
}
