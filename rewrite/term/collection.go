package term

import (
	"cmp"
	"slices"
)

// A collection is a term whose top operator is assoc: a list or, with comm, a multiset.
// Its digest, sort and flags follow from those of its parts, so that taking a collection apart
// and putting one together cost no more than moving the elements, and often less.

// Elements returns t as a sequence of arguments of the assoc operator f.
func (t *Term) Elements(f *Symbol) []*Term {
	switch {
	case t.symbol == f:
		return t.Operands()
	case f.Identity != nil && Equal(t, f.Identity):
		return nil
	}
	return []*Term{t}
}

// MayRepeat is false only for a multiset whose elements all differ.
func (t *Term) MayRepeat() bool { return t.flags&repeats != 0 }

// PartsHave reports that, whichever two or more of t's elements are put together, they have sort s.
// False says nothing.
func (t *Term) PartsHave(s *Sort) bool { return t.flags&uniform != 0 && t.HasSort(s) }

// Slice returns the elements of a collection from i up to j. With none, that is the identity, or nil.
func (t *Term) Slice(i, j int) *Term {
	return cmp.Or(t.symbol.facts().slice(t, i, j), t.symbol.Identity)
}

func (f *facts) sliceFlat(t *Term, i, j int) *Term {
	elements := t.stored()
	if j-i == 1 {
		return elements[i]
	}
	part := over(elements[i:j], t.flags&(roomy|repeats))
	if cut := len(elements) - j; j-i <= i+cut {
		part.digest = f.digest(0, elements[i:j])
	} else {
		head := f.raise.times(f.digest(0, elements[:i]), len(elements)-i)
		part.digest = f.lower.times(t.digest-head-f.digest(0, elements[j:]), cut)
	}
	return f.classify(part, t, nil, nil)
}

// Exchange returns a multiset without the elements at the given places, which must ascend, and with
// those of the extra terms. Where nothing is left it returns the identity, or nil.
func (t *Term) Exchange(places []int, extra ...*Term) *Term {
	f := t.symbol.facts()
	var buffer [8]*Term
	elements := f.flatten(buffer[:0], extra...)
	sortTerms(elements)
	return cmp.Or(f.merge(t, 0, places, elements), t.symbol.Identity)
}

// join is App for an assoc symbol. It grows the longest collection among the parts.
func (f *facts) join(parts []*Term) *Term {
	g := f.symbol
	if g.HasLeftID() != g.HasRightID() {
		return f.collect(f.absorb(parts))
	}
	longest := -1
	for i, part := range parts {
		if part.symbol == g && (longest < 0 || part.Len() > parts[longest].Len()) {
			longest = i
		}
	}
	var buffer [12]*Term
	if longest < 0 {
		return f.collect(f.flatten(buffer[:0], parts...))
	}
	base := parts[longest]
	if g.Comm || base.flags&roped == 0 {
		others := f.flatten(buffer[:0], parts[:longest]...)
		split := len(others)
		if others = f.flatten(others, parts[longest+1:]...); g.Comm {
			sortTerms(others)
			return f.merge(base, 0, nil, others)
		}
		if t := f.surround(others[:split], base, others[split:]); t != nil {
			return t
		}
	}
	var t *Term
	for _, part := range parts {
		if !f.isIdentity(part) {
			t = f.concat(t, part)
		}
	}
	return t
}

func (f *facts) isIdentity(t *Term) bool {
	return f.symbol.Identity != nil && Equal(t, f.symbol.Identity)
}

func sortTerms(terms []*Term) {
	for i := 1; i < len(terms); i++ {
		if s, t := terms[i-1], terms[i]; s.rank >= t.rank && Compare(s, t) > 0 {
			slices.SortFunc(terms, Compare)
			return
		}
	}
}

// flatten appends the elements of the parts.
func (f *facts) flatten(elements []*Term, parts ...*Term) []*Term {
	for _, part := range parts {
		if part.symbol == f.symbol {
			elements = f.appendElements(elements, part)
		} else if identity := f.symbol.Identity; identity == nil || !Equal(part, identity) {
			elements = append(elements, part)
		}
	}
	return elements
}

// absorb flattens under a one-sided identity, which stays only at the end that cannot absorb it.
func (f *facts) absorb(parts []*Term) (elements []*Term) {
	for _, part := range parts {
		elements = f.appendElements(elements, part)
	}
	if len(elements) == 0 {
		return nil
	}
	if last := elements[len(elements)-1]; f.symbol.LeftID {
		return append(slices.DeleteFunc(elements[:len(elements)-1], f.isIdentity), last)
	}
	return elements[:1+len(slices.DeleteFunc(elements[1:], f.isIdentity))]
}

// collect makes a collection of loose elements, which it may reorder.
func (f *facts) collect(elements []*Term) *Term {
	switch len(elements) {
	case 0:
		return f.symbol.Identity
	case 1:
		return elements[0]
	}
	t := allocate(len(elements))
	if f.symbol.Comm {
		sortTerms(elements)
		t.flags = repeated(elements)
	}
	copy(t.stored(), elements)
	t.digest = f.digest(0, elements)
	if f.classify(t, nil, nil, nil); f.symbol.Comm {
		return f.chop(t)
	}
	return t
}

// surround puts elements on both sides of the flat list base. It is nil where a rope should do that.
func (f *facts) surround(before []*Term, base *Term, after []*Term) *Term {
	if len(before)+len(after) == 0 {
		return base
	}
	t := base.extended(before, after)
	if t == nil {
		return nil
	}
	t.digest = f.digest(f.raise.times(f.digest(0, before), int(base.size))+base.digest, after)
	return f.classify(t, base, before, after)
}

// merge takes elements out of a part of a multiset, and puts sorted extra ones in. The places to
// drop count from the start of the whole, where the part has the given offset. Nil stands for empty.
func (f *facts) merge(part *Term, offset int, drop []int, extra []*Term) *Term {
	switch {
	case len(drop)+len(extra) == 0:
		return part
	case len(drop) == f.length(part) && len(extra) == 0:
		return nil
	case f.isRope(part):
		left, right := part.stored()[0], part.stored()[1]
		middle := offset + f.length(left)
		d, _ := slices.BinarySearch(drop, middle)
		e := search(extra, f.first(right))
		return f.concat(f.merge(left, offset, drop[:d], extra[:e]), f.merge(right, middle, drop[d:], extra[e:]))
	case len(drop) == f.length(part):
		return f.collect(extra)
	case part.symbol != f.symbol:
		return f.collect(append(slices.Clip(extra), part))
	case len(extra) > 0:
	case drop[len(drop)-1]-offset == len(drop)-1:
		return f.sliceFlat(part, len(drop), part.Len())
	case drop[0]-offset == part.Len()-len(drop):
		return f.sliceFlat(part, 0, drop[0]-offset)
	}
	return f.mergeFlat(part, offset, drop, extra)
}

func (f *facts) mergeFlat(base *Term, offset int, drop []int, extra []*Term) *Term {
	old := base.stored()
	t := allocate(len(old) - len(drop) + len(extra))
	merged, digest := t.stored(), base.digest
	// First the kept elements go to the left, and then they make way for the extra ones, from the right.
	kept, from := 0, 0
	for _, place := range drop {
		place -= offset
		kept, from = move(merged, kept, old[from:place]), place+1
		digest -= old[place].Hash()
	}
	kept = move(merged, kept, old[from:])
	for i, element := range slices.Backward(extra) {
		place := search(merged[:kept], element)
		for ; kept > place; kept-- {
			merged[kept+i] = merged[kept-1]
		}
		merged[place+i], digest = element, digest+element.Hash()
		if next := place + i + 1; next < len(merged) && Equal(element, merged[next]) {
			t.flags = repeats
		}
	}
	if len(merged) == 1 {
		return merged[0]
	}
	if t.digest = digest; base.MayRepeat() {
		t.flags = repeated(merged)
	}
	return f.chop(f.classify(t, base, extra, nil))
}

// move is copy to a place, and returns the place after. For a few pointers a loop is faster.
func move(to []*Term, place int, from []*Term) int {
	if len(from) > 8 {
		return place + copy(to[place:], from)
	}
	for i, t := range from {
		to[place+i] = t
	}
	return place + len(from)
}

func repeated(sorted []*Term) flags {
	if nextRepeat(sorted, 0) < len(sorted) {
		return repeats
	}
	return 0
}

// classify completes the collection t, whose elements are some of base's and those of more and yet more.
func (f *facts) classify(t, base *Term, more, yetMore []*Term) *Term {
	t.symbol, t.rank = f.symbol, f.rank
	if base != nil && base.flags&(uniform|open) == uniform && f.areGround(base.sort, more) && f.areGround(base.sort, yetMore) {
		t.sort, t.flags = base.sort, t.flags|uniform
		return t
	}
	elements := t.stored()
	family := f.family[elements[0].sort]
	for _, element := range elements {
		if t.flags |= element.flags & open; f.family[element.sort] != family {
			family = noFamily
		}
	}
	if family != noFamily {
		t.sort, t.flags = family, t.flags|uniform
		return t
	}
	t.sort = elements[0].sort
	for _, element := range elements[1:] {
		t.sort = f.resultOn(t.sort, element.sort)
	}
	if t.sort == 0 && !f.symbol.Comm { // a list declared as Elt List -> List has a sort only from the right
		t.sort = elements[len(elements)-1].sort
		for i := len(elements) - 2; i >= 0; i-- {
			t.sort = f.resultOn(elements[i].sort, t.sort)
		}
	}
	return t
}

// areGround reports whether the elements are ground members of a family.
func (f *facts) areGround(family uint16, elements []*Term) bool {
	for _, element := range elements {
		if f.family[element.sort] != family || !element.IsGround() {
			return false
		}
	}
	return true
}

// digest extends a collection's digest by more elements. A multiset's has radix 1, so order is no matter.
func (f *facts) digest(digest uint64, elements []*Term) uint64 {
	factor := uint64(radix)
	if f.symbol.Comm {
		factor = 1
	}
	for _, element := range elements {
		digest = digest*factor + element.Hash()
	}
	return digest
}

// powers holds, for each hexadecimal digit of an exponent, the powers of a factor. Nil stands for the factor 1.
type powers [8][16]uint64

func newPowers(factor uint64) *powers {
	var table powers
	for digit := range table {
		power := uint64(1)
		for i := range table[digit] {
			table[digit][i], power = power, power*factor
		}
		factor = power
	}
	return &table
}

// times multiplies x by a power of the factor.
func (table *powers) times(x uint64, exponent int) uint64 {
	for digit := 0; table != nil && exponent > 0 && digit < len(table); digit++ {
		x, exponent = x*table[digit][exponent%16], exponent/16
	}
	return x
}
