package reduce

import (
	"reprove/rewrite/match"
	"reprove/rewrite/stack"
)

// A frame is the workspace of one call. Frames form a chain that is kept for later calls.
type frame struct {
	match.Frame
	caller         continuation // where run has pushed it
	previous, next *frame
	depth          int
	used           bool // since the last sweep
}

const keptFrames = 64 // from one use of a Reducer to the next

// push starts a nested call, and pop ends it.
func (r *Reducer) push() *match.Frame {
	if r.top.next == nil {
		r.addFrame()
	}
	r.top = r.top.next
	r.top.used = true
	return &r.top.Frame
}

func (r *Reducer) pop() { r.top = r.top.previous }

// stackIsFull must be asked on every path of recursion, before push.
func (r *Reducer) stackIsFull() bool { return stack.IsFull(r.top.depth + 1) }

func onFreshStack[T any](r *Reducer, work func() T) T {
	r.push()
	result := stack.Fresh(work)
	r.pop()
	return result
}

// sweep clears the frames of calls that have returned, which would keep dead terms alive.
func (r *Reducer) sweep() {
	for fr := r.top.next; fr != nil && fr.used; fr = fr.next {
		clear(fr.Terms)
		fr.used = false
	}
}

func (r *Reducer) addFrame() {
	depth := r.top.depth + 1
	if depth > r.Limits.Depth {
		r.exceed("nested calls", r.Limits.Depth)
	}
	if stack.IsFull(depth) {
		r.checkMemory()
	}
	r.top.next = &frame{Frame: match.Frame{Host: (*host)(r)}, previous: r.top, depth: depth}
	if depth == keptFrames {
		r.lastKept = r.top.next
	}
}
