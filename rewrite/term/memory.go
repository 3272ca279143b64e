package term

import (
	"slices"
	"sync/atomic"
	"unsafe"
)

// carrier allocates a blank term and its payload as one object.
func carrier[P any]() *Term {
	t := &struct {
		Term
		payload P
	}{}
	t.data = unsafe.Pointer(&t.payload)
	return &t.Term
}

// inline allocates a term and the array A of its operands as one object.
func inline[A any](size int) *Term {
	t := new(struct {
		Term
		operands A
	})
	t.data, t.size = unsafe.Pointer(&t.operands), uint32(size)
	return &t.Term
}

// allocate returns a blank term with room for size operands. The cases fill Go's size classes.
func allocate(size int) *Term {
	switch {
	case size <= 1:
		return inline[[1]*Term](size)
	case size <= 3:
		return inline[[3]*Term](size)
	case size <= 5:
		return inline[[5]*Term](size)
	case size <= 7:
		return inline[[7]*Term](size)
	case size <= 11:
		return inline[[11]*Term](size)
	case size <= 15:
		return inline[[15]*Term](size)
	case size <= 19:
		return inline[[19]*Term](size)
	case size <= 27:
		return inline[[27]*Term](size)
	}
	return over(make([]*Term, size), 0)
}

// over returns a blank term that shares the given operands.
func over(operands []*Term, f flags) *Term {
	return &Term{data: unsafe.Pointer(&operands[0]), size: uint32(len(operands)), flags: f}
}

// roomFrom is the size from which a list has room to grow in place.
const roomFrom = 12

// extended returns a blank term whose operands are before, those of the flat list t, and after.
// It returns nil where t is long and another list has the cells beside it.
//
// Lists lie in buffers with free cells at both ends. Whoever first writes a free cell owns it, and
// no written cell changes, so every term that shares the buffer stays as it was. That makes adding
// at either end take constant time, amortised.
func (t *Term) extended(before, after []*Term) *Term {
	size := len(before) + int(t.size) + len(after)
	if t.flags&roomy != 0 {
		if obstacle := t.claim(before, after); obstacle == nil {
			return over(unsafe.Slice(t.cell(-len(before)), size), roomy)
		} else if size >= longList && !obstacle.isFence() {
			return nil
		}
	}
	var grown *Term
	if size < roomFrom {
		grown = allocate(size)
	} else {
		grown = withRoom(size, len(before) > 0, len(after) > 0)
	}
	operands := grown.stored()
	copy(operands, before)
	copy(operands[len(before):], t.stored())
	copy(operands[size-len(after):], after)
	return grown
}

func withRoom(size int, left, right bool) *Term {
	start, end := 1+size/16, 1+size/16
	if left {
		start += size / 2
	}
	if right {
		end += size / 2
	}
	buffer := make([]*Term, start+size+end)
	grown := over(buffer[start:start+size], roomy)
	fence := new(Term) // equal to no element, so that no claim goes past the buffer
	buffer[0], buffer[len(buffer)-1] = fence, fence
	return grown
}

func (t *Term) isFence() bool { return t.rank == 0 && t.symbol == nil }

// claim makes the cells around t's operands hold before and after, or returns what is in the way.
func (t *Term) claim(before, after []*Term) (obstacle *Term) {
	for i, element := range slices.Backward(before) {
		if held := claimCell(t.cell(i-len(before)), element); held != element {
			return held
		}
	}
	for i, element := range after {
		if held := claimCell(t.cell(int(t.size)+i), element); held != element {
			return held
		}
	}
	return nil
}

func (t *Term) cell(i int) **Term { return (**Term)(unsafe.Add(t.data, i*int(unsafe.Sizeof(t)))) }

// claimCell puts an element in a cell if that is free, and returns what the cell holds.
func claimCell(cell **Term, element *Term) *Term {
	address := (*unsafe.Pointer)(unsafe.Pointer(cell))
	if atomic.LoadPointer(address) == nil {
		atomic.CompareAndSwapPointer(address, nil, unsafe.Pointer(element))
	}
	return (*Term)(atomic.LoadPointer(address))
}

// A Stamp lets its holder remember one fact about terms, such as that they are in normal form.
// A term keeps only its latest stamp, so a missing stamp says nothing.
type Stamp uint32

// NewStamp returns a stamp that no term bears.
func (sig *Signature) NewStamp() Stamp { return Stamp(sig.stamps.Add(1)) }

// Put stamps t.
func (s Stamp) Put(t *Term) {
	if !s.IsOn(t) {
		t.stamp.Store(uint32(s))
	}
}

// IsOn reports whether t bears the stamp.
func (s Stamp) IsOn(t *Term) bool { return t.stamp.Load() == uint32(s) }

// clone copies an application, so that its operands may be replaced by equal ones.
func (t *Term) clone() *Term {
	twin := allocate(t.Len())
	copy(twin.stored(), t.Operands())
	twin.symbol, twin.digest, twin.rank, twin.sort, twin.flags = t.symbol, t.digest, t.rank, t.sort, t.flags&^(roomy|roped|linked)
	return twin
}
