package term

import "sync/atomic"

// A rope is the payload of a collection that is kept as a balanced tree, so that a change in the
// middle copies one path and one leaf. Each half is a rope, a flat collection or a lone element.
//
// Every multiset longer than a leaf is a rope. A list becomes one only where it cannot grow in place.
type rope struct {
	halves [2]*Term
	first  *Term
	ends
	length, height int
	flat           atomic.Pointer[[]*Term] // the elements, once Operands has been asked for them
}

// ends are short hashes of the first and the last element, by which a join sees a repeat.
type ends struct{ left, right uint32 }

func endsOf(first, last *Term) ends { return ends{uint32(first.Hash()), uint32(last.Hash())} }

const (
	leafSize = 64  // the most elements in a flat multiset
	longList = 256 // the size from which a list is not copied to change it
)

func (t *Term) rope() *rope { return (*rope)(t.data) }

func (t *Term) flattened() []*Term {
	if flat := t.rope().flat.Load(); flat != nil {
		return *flat
	}
	flat := t.symbol.facts().appendElements(make([]*Term, 0, t.Len()), t)
	t.rope().flat.Store(&flat)
	return flat
}

func (f *facts) appendElements(elements []*Term, part *Term) []*Term {
	switch {
	case part.symbol != f.symbol:
		return append(elements, part)
	case part.flags&roped == 0:
		return append(elements, part.stored()...)
	}
	return f.appendElements(f.appendElements(elements, part.stored()[0]), part.stored()[1])
}

// An outline is what a rope needs to know of a half.
type outline struct {
	first *Term
	ends
	length, height int
	digest         uint64
	family         uint16
	flags          flags
}

func (f *facts) outline(part *Term) outline {
	if part.symbol != f.symbol {
		return outline{part, endsOf(part, part), 1, 0, part.Hash(), f.family[part.sort], part.flags & open}
	}
	o := outline{digest: part.digest, family: noFamily, flags: part.flags & (open | repeats)}
	if part.flags&uniform != 0 {
		o.family = part.sort
	}
	if elements := part.stored(); part.flags&roped == 0 {
		o.first, o.ends, o.length = elements[0], endsOf(elements[0], elements[len(elements)-1]), len(elements)
	} else {
		r := part.rope()
		o.first, o.ends, o.length, o.height = r.first, r.ends, r.length, r.height
	}
	return o
}

func (f *facts) isRope(part *Term) bool { return part.flags&roped != 0 && part.symbol == f.symbol }

func (f *facts) height(part *Term) int {
	if f.isRope(part) {
		return part.rope().height
	}
	return 0
}

func (f *facts) length(part *Term) int {
	if part.symbol == f.symbol {
		return part.Len()
	}
	return 1
}

func (f *facts) first(part *Term) *Term {
	switch {
	case part.symbol != f.symbol:
		return part
	case part.flags&roped != 0:
		return part.rope().first
	}
	return part.stored()[0]
}

// branch makes a rope of two halves.
func (f *facts) branch(left, right *Term) *Term {
	l, r := f.outline(left), f.outline(right)
	t := carrier[rope]()
	tree := t.rope()
	tree.halves, tree.first, tree.ends = [2]*Term{left, right}, l.first, ends{l.left, r.right}
	tree.length, tree.height = l.length+r.length, 1+max(l.height, r.height)
	t.symbol, t.rank, t.size, t.flags = f.symbol, f.rank, 2, roped|l.flags|r.flags
	t.digest = f.raise.times(l.digest, r.length) + r.digest
	if f.symbol.Comm && l.right == r.left {
		t.flags |= repeats
	}
	if l.family == r.family && l.family != noFamily {
		t.sort, t.flags = l.family, t.flags|uniform
	} else {
		t.sort = f.resultOn(left.sort, right.sort)
	}
	return t
}

// concat joins two parts that are in order, as one joins AVL trees. Either may be nil.
func (f *facts) concat(left, right *Term) *Term {
	switch {
	case left == nil:
		return right
	case right == nil:
		return left
	}
	switch l, r := f.height(left), f.height(right); {
	case l > r+1 || l > 0 && f.length(right) < leafSize/4:
		return f.balance(left.stored()[0], f.concat(left.stored()[1], right))
	case r > l+1 || r > 0 && f.length(left) < leafSize/4:
		return f.balance(f.concat(left, right.stored()[0]), right.stored()[1])
	case l+r == 0 && f.length(left)+f.length(right) <= leafSize/2:
		var buffer [leafSize / 2]*Term
		return f.collect(f.appendElements(f.appendElements(buffer[:0], left), right))
	}
	return f.branch(left, right)
}

// balance is branch for halves whose heights may differ by two.
func (f *facts) balance(left, right *Term) *Term {
	switch l, r := f.height(left), f.height(right); {
	case l > r+1:
		outer, inner := left.stored()[0], left.stored()[1]
		if f.height(inner) > f.height(outer) {
			return f.branch(f.branch(outer, inner.stored()[0]), f.branch(inner.stored()[1], right))
		}
		return f.branch(outer, f.branch(inner, right))
	case r > l+1:
		inner, outer := right.stored()[0], right.stored()[1]
		if f.height(inner) > f.height(outer) {
			return f.branch(f.branch(left, inner.stored()[0]), f.branch(inner.stored()[1], outer))
		}
		return f.branch(f.branch(left, inner), outer)
	}
	return f.branch(left, right)
}

// chop makes a rope of a flat multiset that is longer than a leaf.
func (f *facts) chop(t *Term) *Term {
	n := t.Len()
	if n <= leafSize {
		return t
	}
	half := func(i, j int) *Term {
		part := f.sliceFlat(t, i, j)
		if part.MayRepeat() && j-i <= leafSize {
			part.flags = part.flags&^repeats | repeated(part.stored())
		}
		return f.chop(part)
	}
	return f.branch(half(0, n/2), half(n/2, n))
}

// slice returns the elements of a part from i up to j, clipped to the part, or nil for none.
func (f *facts) slice(part *Term, i, j int) *Term {
	length := f.length(part)
	switch i, j = max(i, 0), min(j, length); {
	case i >= j:
		return nil
	case j-i == length:
		return part
	case part.flags&roped == 0:
		return f.sliceFlat(part, i, j)
	}
	left, right := part.stored()[0], part.stored()[1]
	middle := f.length(left)
	return f.concat(f.slice(left, i, j), f.slice(right, i-middle, j-middle))
}
