package term

// A Sequence reads the elements of a collection in place. The zero Sequence is empty.
type Sequence struct {
	flat []*Term
	rope *Term
}

// Sequence returns the Operands of t without flattening a rope.
func (t *Term) Sequence() Sequence {
	if t.flags&roped != 0 {
		return Sequence{rope: t}
	}
	return Sequence{flat: t.stored()}
}

// SequenceOf returns a Sequence of the given elements.
func SequenceOf(elements []*Term) Sequence { return Sequence{flat: elements} }

// Len returns the number of elements.
func (s Sequence) Len() int {
	if s.rope != nil {
		return s.rope.rope().length
	}
	return len(s.flat)
}

// At returns element i.
func (s Sequence) At(i int) *Term {
	if s.rope == nil {
		return s.flat[i]
	}
	return s.From(i)[0]
}

// From returns element i, and those after it as far as they lie together in memory.
func (s Sequence) From(i int) []*Term {
	if s.rope == nil {
		return s.flat[i:]
	}
	f, part := s.rope.symbol.facts(), s.rope
	for f.isRope(part) {
		halves := part.stored()
		if left := f.length(halves[0]); i >= left {
			halves, i = halves[1:], i-left
		}
		if part = halves[0]; part.symbol != f.symbol {
			return halves[:1]
		}
	}
	return part.stored()[i:]
}

// A Key tells a run of a sorted sequence: the copies of an Element, or else the terms with the top
// operator Head. If First is set too, Head must be free, and they must have that first argument.
type Key struct {
	Element *Term
	Head    *Symbol
	First   *Term
	Past    bool // with Head alone: Search finds the end of the run
}

// Covers reports whether t belongs in the key's run.
func (k Key) Covers(t *Term) bool {
	if k.Element != nil {
		return Equal(t, k.Element)
	}
	return t.symbol == k.Head && (k.First == nil || Equal(t.stored()[0], k.First))
}

// Search returns the place in a sorted sequence where the key's run starts, or would.
func (s Sequence) Search(k Key) (place int) {
	if s.rope == nil {
		return k.search(s.flat)
	}
	f, part := s.rope.symbol.facts(), s.rope
	for f.isRope(part) {
		halves := part.stored()
		if part = halves[0]; k.search([]*Term{f.first(halves[1])}) == 1 {
			part, place = halves[1], place+f.length(halves[0])
		}
	}
	if part.symbol != f.symbol {
		return place + k.search([]*Term{part})
	}
	return place + k.search(part.stored())
}

func (k Key) search(sorted []*Term) (start int) {
	if k.Element != nil {
		return search(sorted, k.Element)
	}
	rank := k.Head.facts().rank
	if k.Past {
		rank++
	}
	for end := len(sorted); start < end; {
		middle := int(uint(start+end) >> 1)
		if t := sorted[middle]; t.rank < rank || t.rank == rank && k.First != nil && precedes(*t.cell(0), k.First) {
			start = middle + 1
		} else {
			end = middle
		}
	}
	return start
}

// precedes is Compare(s, t) < 0, with no call for the commonest keys.
func precedes(s, t *Term) bool {
	if s.flags&t.flags&small != 0 && s.rank == t.rank {
		return int64(s.digest) < int64(t.digest)
	}
	return s != t && Compare(s, t) < 0
}

func search(sorted []*Term, element *Term) (start int) {
	for end := len(sorted); start < end; {
		middle := int(uint(start+end) >> 1)
		if t := sorted[middle]; t.rank < element.rank || t.rank == element.rank && precedes(t, element) {
			start = middle + 1
		} else {
			end = middle
		}
	}
	return start
}

// NextRepeat returns the first place from i on of a multiset whose element equals the next, or else the length.
func (s Sequence) NextRepeat(i int) int {
	if s.rope == nil {
		return nextRepeat(s.flat, i)
	}
	f, left, right := s.rope.symbol.facts(), s.rope.stored()[0], s.rope.stored()[1]
	within := func(half *Term, i int) int {
		if half.symbol != f.symbol || !half.MayRepeat() || i >= half.Len() {
			return f.length(half)
		}
		return half.Sequence().NextRepeat(max(i, 0))
	}
	middle := f.length(left)
	if place := within(left, i); place < middle {
		return place
	}
	if i < middle && Equal(s.At(middle-1), f.first(right)) {
		return middle - 1
	}
	return middle + within(right, i-middle)
}

func nextRepeat(sorted []*Term, i int) int {
	for ; i+1 < len(sorted); i++ {
		if Equal(sorted[i], sorted[i+1]) {
			return i
		}
	}
	return len(sorted)
}
