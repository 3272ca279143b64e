// Package stack lets a recursion go deeper than the stack of one goroutine may grow.
package stack

import "iter"

// Levels is how many nested calls one stack takes.
const Levels = 1 << 15

// IsFull reports whether a call at this depth, counting from 1, should go on a Fresh stack.
func IsFull(depth int) bool { return depth&(Levels-1) == 0 }

// Fresh runs work on a stack of its own, and hands its result or its panic back.
func Fresh[T any](work func() T) T {
	next, stop := iter.Pull(func(yield func(T) bool) { yield(work()) })
	defer stop()
	result, _ := next()
	return result
}
