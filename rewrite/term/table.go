package term

import (
	"sync/atomic"

	"reprove/rewrite/stack"
)

// A HashIndex finds numbered things by their hashes. It holds no pointers, and neither the things nor
// whole hashes: the caller confirms each candidate. The zero HashIndex is empty.
//
// A copy finds just what had been added by then, and may be read while the original grows.
type HashIndex struct {
	// Open addressing, at most three quarters full. A cell has the upper half of a hash, and in its
	// lower half the number plus one.
	cells []atomic.Uint64
	count int
}

// Find returns the number that was added with this hash and passes the test.
func (x *HashIndex) Find(hash uint64, test func(number int) bool) (int, bool) {
	mask := uint64(len(x.cells) - 1)
	for i := hash >> 32; x.count > 0; i++ {
		cell := x.cells[i&mask].Load()
		if cell == 0 {
			break
		}
		if number := int(uint32(cell)) - 1; cell>>32 == hash>>32 && number < x.count && test(number) {
			return number, true
		}
	}
	return 0, false
}

// Add gives the next number, counting from 0, to a thing with this hash.
func (x *HashIndex) Add(hash uint64) int {
	if x.count++; 4*x.count > 3*len(x.cells) {
		old := x.cells
		x.cells = make([]atomic.Uint64, max(16, 2*len(old)))
		for i := range old {
			if cell := old[i].Load(); cell != 0 {
				x.place(cell)
			}
		}
	}
	x.place(hash>>32<<32 | uint64(x.count))
	return x.count - 1
}

func (x *HashIndex) place(cell uint64) {
	i, mask := cell>>32, uint64(len(x.cells)-1)
	for x.cells[i&mask].Load() != 0 {
		i++
	}
	x.cells[i&mask].Store(cell)
}

// A Table hash-conses terms: equal terms from one Table are ==, and share their operands.
// It numbers them from 0. The zero Table is ready to use. Goroutines may share one only to read it.
type Table struct {
	index HashIndex
	terms []*Term
}

// Intern returns the table's copy of t.
func (table *Table) Intern(t *Term) *Term { return table.Term(table.Add(t)) }

// Term returns the term of that number.
func (table *Table) Term(number int) *Term { return table.terms[number] }

// Len returns how many terms the table holds, subterms included.
func (table *Table) Len() int { return len(table.terms) }

// Find returns the number of t, if the table holds it.
func (table *Table) Find(t *Term) (int, bool) {
	return table.index.Find(t.Hash(), func(number int) bool { return Equal(table.terms[number], t) })
}

// Add returns the number of t, which it interns if need be.
func (table *Table) Add(t *Term) int { return table.add(t, 1) }

func (table *Table) add(t *Term, depth int) int {
	if number, ok := table.Find(t); ok {
		return number
	}
	var shared *Term
	if stack.IsFull(depth) {
		shared = stack.Fresh(func() *Term { return table.share(t, depth) })
	} else {
		shared = table.share(t, depth)
	}
	table.terms = append(table.terms, shared)
	return table.index.Add(t.Hash())
}

// share returns t with its operands interned.
func (table *Table) share(t *Term, depth int) *Term {
	var shared *Term
	for i, operand := range t.Operands() {
		if own := table.Term(table.add(operand, depth+1)); own != operand {
			if t.flags&iterated != 0 {
				return t.WithOperands(own).WithSort(t.Sort())
			}
			if shared == nil {
				shared = t.clone()
			}
			shared.Operands()[i] = own
		}
	}
	if shared == nil {
		return t
	}
	return shared
}
