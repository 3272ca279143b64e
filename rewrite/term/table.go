package term

// A HashIndex finds numbered things by their hashes. It holds no pointers, and neither the things nor
// whole hashes: the caller confirms each candidate. The zero HashIndex is empty.
type HashIndex struct {
	cells []indexCell // open addressing, at most three quarters full
	count int
}

type indexCell struct {
	hash   uint32
	number uint32 // plus one; zero in a free cell
}

// Find returns the number that was added with this hash and passes the test.
func (x *HashIndex) Find(hash uint64, test func(number int) bool) (int, bool) {
	if x.count == 0 {
		return 0, false
	}
	short, mask := uint32(hash>>32), uint32(len(x.cells)-1)
	for i := short & mask; x.cells[i].number != 0; i = (i + 1) & mask {
		if cell := x.cells[i]; cell.hash == short && test(int(cell.number-1)) {
			return int(cell.number - 1), true
		}
	}
	return 0, false
}

// Add gives the next number, counting from 0, to a thing with this hash.
func (x *HashIndex) Add(hash uint64) int {
	if x.count++; 4*x.count > 3*len(x.cells) {
		old := x.cells
		x.cells = make([]indexCell, max(16, 2*len(old)))
		for _, cell := range old {
			if cell.number != 0 {
				x.place(cell)
			}
		}
	}
	x.place(indexCell{uint32(hash >> 32), uint32(x.count)})
	return x.count - 1
}

func (x *HashIndex) place(cell indexCell) {
	mask := uint32(len(x.cells) - 1)
	i := cell.hash & mask
	for x.cells[i].number != 0 {
		i = (i + 1) & mask
	}
	x.cells[i] = cell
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
func (table *Table) Add(t *Term) int {
	if number, ok := table.Find(t); ok {
		return number
	}
	table.terms = append(table.terms, table.share(t))
	return table.index.Add(t.Hash())
}

// share returns t with its operands interned.
func (table *Table) share(t *Term) *Term {
	var shared *Term
	for i, operand := range t.Operands() {
		if own := table.Intern(operand); own != operand {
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
