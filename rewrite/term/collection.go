package term

import "slices"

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
	elements := t.Operands()
	switch j - i {
	case 0:
		return t.symbol.Identity
	case 1:
		return elements[i]
	case len(elements):
		return t
	}
	f, part := t.symbol.facts(), over(elements[i:j], t.flags&(roomy|repeats))
	if cut := len(elements) - j; j-i <= i+cut {
		part.digest = f.digest(0, elements[i:j])
	} else {
		head := f.shift(f.digest(0, elements[:i]), radix, len(elements)-i)
		part.digest = f.shift(t.digest-head-f.digest(0, elements[j:]), inverseRadix, cut)
	}
	return f.classify(part, t, nil, nil)
}

// Exchange returns a multiset without the elements at the given places, which must ascend, and with
// those of extra, which may be nil. Where nothing is left it returns the identity, or nil.
func (t *Term) Exchange(places []int, extra *Term) *Term {
	f := t.symbol.facts()
	if extra == nil {
		return f.merge(t, places, nil)
	}
	var one [1]*Term
	return f.merge(t, places, f.flatten(one[:0], extra))
}

// join is App for an assoc symbol. It grows the longest collection among the parts.
func (f *facts) join(parts []*Term) *Term {
	g := f.symbol
	if g.HasLeftID() != g.HasRightID() {
		return f.collect(f.absorb(parts))
	}
	longest := -1
	for i, part := range parts {
		if part.symbol == g && (longest < 0 || part.size > parts[longest].size) {
			longest = i
		}
	}
	var buffer [12]*Term
	if longest < 0 {
		return f.collect(f.flatten(buffer[:0], parts...))
	}
	base, others := parts[longest], f.flatten(buffer[:0], parts[:longest]...)
	split := len(others)
	if others = f.flatten(others, parts[longest+1:]...); g.Comm {
		slices.SortFunc(others, Compare)
		return f.merge(base, nil, others)
	}
	return f.surround(others[:split], base, others[split:])
}

// flatten appends the elements of the parts.
func (f *facts) flatten(elements []*Term, parts ...*Term) []*Term {
	for _, part := range parts {
		if part.symbol == f.symbol {
			elements = append(elements, part.Operands()...)
		} else if identity := f.symbol.Identity; identity == nil || !Equal(part, identity) {
			elements = append(elements, part)
		}
	}
	return elements
}

// absorb flattens under a one-sided identity, which stays only at the end that cannot absorb it.
func (f *facts) absorb(parts []*Term) []*Term {
	g := f.symbol
	isIdentity := func(t *Term) bool { return Equal(t, g.Identity) }
	var elements []*Term
	for _, part := range parts {
		if part.symbol == g {
			elements = append(elements, part.Operands()...)
		} else {
			elements = append(elements, part)
		}
	}
	if len(elements) == 0 {
		return nil
	}
	if last := elements[len(elements)-1]; g.LeftID {
		return append(slices.DeleteFunc(elements[:len(elements)-1], isIdentity), last)
	}
	return elements[:1+len(slices.DeleteFunc(elements[1:], isIdentity))]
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
		slices.SortFunc(elements, Compare)
		t.flags = repeated(elements)
	}
	copy(t.Operands(), elements)
	t.digest = f.digest(0, elements)
	return f.classify(t, nil, nil, nil)
}

// surround puts elements on both sides of the collection base.
func (f *facts) surround(before []*Term, base *Term, after []*Term) *Term {
	if len(before)+len(after) == 0 {
		return base
	}
	t := base.extended(before, after)
	t.digest = f.digest(f.shift(f.digest(0, before), radix, int(base.size))+base.digest, after)
	return f.classify(t, base, before, after)
}

// merge takes the elements at some places out of the multiset base, and puts sorted extra ones in.
func (f *facts) merge(base *Term, drop []int, extra []*Term) *Term {
	if t := f.mergeAtEnd(base, drop, extra); t != nil {
		return t
	}
	old := base.Operands()
	size := len(old) - len(drop) + len(extra)
	if size < 2 {
		return f.collect(append(appendKept(make([]*Term, 0, 1), old, 0, drop), extra...))
	}
	t := allocate(size)
	t.digest, t.flags = f.digest(base.digest, extra), repeated(extra)
	for _, place := range drop {
		t.digest -= old[place].Hash()
	}
	merged, from := t.Operands()[:0], 0
	for _, element := range extra {
		skip, found := Search(old[from:], element)
		if found && !slices.Contains(drop, from+skip) {
			t.flags |= repeats
		}
		merged = append(appendKept(merged, old[:from+skip], from, drop), element)
		from += skip
	}
	if merged = appendKept(merged, old, from, drop); base.MayRepeat() {
		t.flags |= repeated(merged)
	}
	return f.classify(t, base, extra, nil)
}

// mergeAtEnd is merge where the result can share the elements of base, and otherwise nil.
func (f *facts) mergeAtEnd(base *Term, drop []int, extra []*Term) *Term {
	old := base.Operands()
	var t *Term
	switch {
	case len(drop)+len(extra) == 0:
		return base
	case len(extra) == 0 && drop[len(drop)-1] == len(drop)-1:
		return base.Slice(len(drop), len(old))
	case len(extra) == 0 && drop[0] == len(old)-len(drop):
		return base.Slice(0, drop[0])
	case len(drop) > 0 || len(old) < 4*longCollection:
		return nil
	case Compare(old[len(old)-1], extra[0]) < 0:
		t = f.surround(nil, base, extra)
	case Compare(extra[len(extra)-1], old[0]) < 0:
		t = f.surround(extra, base, nil)
	default:
		return nil
	}
	t.flags |= base.flags&repeats | repeated(extra)
	return t
}

// appendKept appends old[from:], but for the elements at the places to drop.
func appendKept(kept, old []*Term, from int, drop []int) []*Term {
	for _, place := range drop {
		if from <= place && place < len(old) {
			kept, from = append(kept, old[from:place]...), place+1
		}
	}
	return append(kept, old[from:]...)
}

func repeated(sorted []*Term) flags {
	for i := 1; i < len(sorted); i++ {
		if Equal(sorted[i-1], sorted[i]) {
			return repeats
		}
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
	elements := t.Operands()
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

// shift moves a list's digest by some places: left with radix, and right with inverseRadix.
func (f *facts) shift(digest, factor uint64, places int) uint64 {
	if f.symbol.Comm || digest == 0 {
		return digest
	}
	for ; places > 0; places >>= 1 {
		if places&1 != 0 {
			digest *= factor
		}
		factor *= factor
	}
	return digest
}
