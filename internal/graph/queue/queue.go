// Package queue is a typed priority queue over container/heap, for best-first searches.
package queue

import "container/heap"

// An Item knows which others it comes before.
type Item[T any] interface{ Before(T) bool }

// A Queue gives its items back in their order. The zero Queue is empty.
type Queue[T Item[T]] struct{ items items[T] }

// Len returns the number of items.
func (q *Queue[T]) Len() int { return len(q.items) }

// Push adds an item.
func (q *Queue[T]) Push(item T) {
	q.items = append(q.items, item)
	heap.Fix(&q.items, len(q.items)-1)
}

// Pop removes the first item, which must exist, and returns it.
func (q *Queue[T]) Pop() T { return heap.Pop(&q.items).(T) }

type items[T Item[T]] []T

func (s items[T]) Len() int           { return len(s) }
func (s items[T]) Less(i, j int) bool { return s[i].Before(s[j]) }
func (s items[T]) Swap(i, j int)      { s[i], s[j] = s[j], s[i] }
func (s *items[T]) Push(item any)     { *s = append(*s, item.(T)) }

func (s *items[T]) Pop() any {
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}
