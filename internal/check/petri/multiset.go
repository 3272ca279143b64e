package petri

import (
	"iter"
	"slices"
)

// A Multiset lists places in ascending order, each as often as it holds an agent.
type Multiset []int

// Plus returns the agents of both.
func (m Multiset) Plus(other Multiset) Multiset {
	sum := make(Multiset, 0, len(m)+len(other))
	for _, p := range other {
		i, _ := slices.BinarySearch(m, p)
		sum = append(append(sum, m[:i]...), p)
		m = m[i:]
	}
	return append(sum, m...)
}

// Minus returns m without those agents of other that it has.
func (m Multiset) Minus(other Multiset) Multiset {
	rest := make(Multiset, 0, len(m))
	for _, p := range other {
		if i, found := slices.BinarySearch(m, p); found {
			rest = append(rest, m[:i]...)
			m = m[i+1:]
		}
	}
	return append(rest, m...)
}

// Covers reports whether m has all the agents of other.
func (m Multiset) Covers(other Multiset) bool { return len(other.Minus(m)) == 0 }

// Multiplicities yields each place of m with its number of agents.
func (m Multiset) Multiplicities() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for rest := m; len(rest) > 0; {
			n, _ := slices.BinarySearch(rest, rest[0]+1)
			if !yield(rest[0], n) {
				return
			}
			rest = rest[n:]
		}
	}
}

// Counts returns the number of agents in each of n places.
func (m Multiset) Counts(n int) []int {
	counts := make([]int, n)
	for _, p := range m {
		counts[p]++
	}
	return counts
}

// An Index is a trie of numbered multisets, which finds those that another one covers.
type Index struct {
	numbers  []int
	children map[int]*Index
}

// Add stores m under a number.
func (x *Index) Add(m Multiset, number int) {
	for _, p := range m {
		if x.children == nil {
			x.children = map[int]*Index{}
		}
		if x.children[p] == nil {
			x.children[p] = &Index{}
		}
		x = x.children[p]
	}
	x.numbers = append(x.numbers, number)
}

// Find reports whether m covers a stored multiset whose number passes the test. A nil test passes all.
func (x *Index) Find(m Multiset, test func(number int) bool) bool {
	for _, number := range x.numbers {
		if test == nil || test(number) {
			return true
		}
	}
	for i := 0; i < len(m) && x.children != nil; i++ {
		if i > 0 && m[i] == m[i-1] {
			continue
		}
		if child := x.children[m[i]]; child != nil && child.Find(m[i+1:], test) {
			return true
		}
	}
	return false
}
