package reduce

import (
	"reprove/rewrite/match"
	"reprove/rewrite/stack"
)

// A frame is the workspace of one call. Frames form a chain that is kept for later calls.
type frame struct {
	match.Frame
	caller         continuation
	previous, next *frame
	depth          int
	entered        bool // by an instruction, so that caller is set
	used           bool // since it was last cleared
	swept          bool // since it was pushed
}

const keptFrames = 64 // from one use of a Reducer to the next

// push starts a nested call, and pop ends it.
func (r *Reducer) push() *match.Frame {
	if r.top.next == nil {
		r.addFrame()
	}
	r.top = r.top.next
	r.top.entered, r.top.used, r.top.swept = false, true, false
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

// sweep clears what would keep dead terms alive: the spent slots of calls that wait, and the frames of those that have returned.
func (r *Reducer) sweep() {
	for fr := r.top; fr != &r.base && !fr.swept; fr = fr.previous {
		if fr.swept = true; fr.entered && fr.caller.call.live != nil {
			fr.caller.trim()
		}
	}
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
