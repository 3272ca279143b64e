package rank

import (
	"iter"
	"math/bits"
)

// A set holds the numbers of some nodes, or of some edges. Those that are combined have the same size.
type set []uint64

func newSet(size int) set { return make(set, (size+63)/64) }

func setOf(size int, has func(i int) bool) set {
	s := newSet(size)
	for i := range size {
		if has(i) {
			s.add(i)
		}
	}
	return s
}

func (s set) add(i int)        { s[i/64] |= 1 << (i % 64) }
func (s set) has(i int) bool   { return s.bit(i) != 0 }
func (s set) bit(i int) uint64 { return s[uint(i)/64] >> (uint(i) % 64) & 1 }

func (s set) complement(size int) set {
	result := s.combine(s, func(a, _ uint64) uint64 { return ^a })
	if size%64 != 0 {
		result[size/64] &= 1<<(size%64) - 1
	}
	return result
}

func (s set) combine(t set, op func(a, b uint64) uint64) set {
	result := make(set, len(s))
	for i := range s {
		result[i] = op(s[i], t[i])
	}
	return result
}

func (s set) and(t set) set     { return s.combine(t, func(a, b uint64) uint64 { return a & b }) }
func (s set) or(t set) set      { return s.combine(t, func(a, b uint64) uint64 { return a | b }) }
func (s set) without(t set) set { return s.combine(t, func(a, b uint64) uint64 { return a &^ b }) }

func (s set) meets(t set) bool {
	for i := range s {
		if s[i]&t[i] != 0 {
			return true
		}
	}
	return false
}

func (s set) isWithin(t set) bool {
	for i := range s {
		if s[i]&^t[i] != 0 {
			return false
		}
	}
	return true
}

func (s set) isEmpty() bool { return !s.meets(s) }

// common counts the members that two sets share.
func (s set) common(t set) (count int) {
	for i := range s {
		count += bits.OnesCount64(s[i] & t[i])
	}
	return count
}

// among yields the members that two sets share.
func (s set) among(t set) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range s {
			for word := s[i] & t[i]; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

func (s set) all() iter.Seq[int] { return s.among(s) }

// hashAmong is a hash of the members that two sets share.
func (s set) hashAmong(t set) (hash uint64) {
	for i := range s {
		hash = mix(hash, s[i]&t[i])
	}
	return hash
}

func mix(hash, next uint64) uint64 {
	hash = (hash ^ next + 1) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}
