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
	return s.rope.element(i)
}

func (t *Term) element(i int) *Term {
	f := t.symbol.facts()
	for f.isRope(t) {
		halves := t.stored()
		if t = halves[0]; i >= f.length(t) {
			t, i = halves[1], i-f.length(t)
		}
	}
	if t.symbol != f.symbol {
		return t
	}
	return t.stored()[i]
}

// A Key tells a run of a sorted sequence: the copies of an Element, or else the terms with the top
// operator Head. If First is set too, Head must be free, and they must have that first argument.
type Key struct {
	Element *Term
	Head    *Symbol
	First   *Term
}

// Covers reports whether t belongs in the key's run.
func (k Key) Covers(t *Term) bool {
	if k.Element != nil {
		return Equal(t, k.Element)
	}
	return t.symbol == k.Head && (k.First == nil || Equal(t.stored()[0], k.First))
}

// follows reports whether t comes before the key's run, given the rank of its terms.
func (k *Key) follows(t *Term, rank uint32) bool {
	switch {
	case t.rank != rank:
		return t.rank < rank
	case k.Element != nil:
		return less(t, k.Element)
	}
	return k.First != nil && less(t.stored()[0], k.First)
}

// Search returns the place in a sorted sequence where the key's run starts, or would.
func (s Sequence) Search(k Key) (place int) {
	var rank uint32
	if k.Element != nil {
		rank = k.Element.rank
	} else {
		rank = k.Head.facts().rank
	}
	sorted, lone := s.flat, [1]*Term{s.rope}
	if s.rope != nil {
		f := s.rope.symbol.facts()
		for f.isRope(lone[0]) {
			halves := lone[0].stored()
			if lone[0] = halves[0]; k.follows(f.first(halves[1]), rank) {
				lone[0], place = halves[1], place+f.length(halves[0])
			}
		}
		if sorted = lone[:]; lone[0].symbol == f.symbol {
			sorted = lone[0].stored()
		}
	}
	start, end := 0, len(sorted)
	for start < end {
		if middle := int(uint(start+end) >> 1); k.follows(sorted[middle], rank) {
			start = middle + 1
		} else {
			end = middle
		}
	}
	return place + start
}

// NextRepeat returns the first place from i on of a multiset whose element equals the next, or else the length.
func (s Sequence) NextRepeat(i int) int {
	if s.rope == nil {
		for ; i+1 < len(s.flat); i++ {
			if Equal(s.flat[i], s.flat[i+1]) {
				return i
			}
		}
		return len(s.flat)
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
