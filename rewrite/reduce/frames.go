package reduce

import (
	"reprove/rewrite/match"
	"reprove/rewrite/stack"
	"reprove/rewrite/term"
)

// A frame is the workspace of one call. Frames form a chain that is kept for later calls.
// Only the top frame is at work, and only the slots of frames hold young terms for any time.
type frame struct {
	previous, next *frame
	call           *instruction     // that waits in the previous frame, if the machine pushed this one
	candidate      *match.Candidate // the equation whose condition is being tried
	sweep          sweep
	depth          int32
	match.Frame
}

// A sweep says what has been done, since a frame was pushed, to the frames below it.
type sweep uint8

const (
	cleared   sweep = iota // the frame is not in use, and holds no terms
	unswept                // nothing
	trimmed                // their spent slots are empty
	evacuated              // and their terms are not young
)

const (
	keptFrames        = 64 // from one use of a Reducer to the next
	leastSlots        = 6
	framesPerWeighing = 1 << 15
)

// reserveFrame makes sure that there is a frame to enter.
func (r *Reducer) reserveFrame() {
	if r.top.next == nil {
		r.addFrames()
	}
}

// enter pushes a frame for a call of the machine.
func (r *Reducer) enter(call *instruction) *frame {
	fr := r.top.next
	fr.call, fr.sweep, r.top = call, unswept, fr
	return fr
}

// push starts a call that is nested in Go's stack too, and pop ends it.
func (r *Reducer) push() *match.Frame {
	r.nesting++
	r.reserveFrame()
	return &r.enter(nil).Frame
}

func (r *Reducer) pop() {
	r.nesting--
	r.top = r.top.previous
}

// stackIsFull must be asked on every path of recursion in Go.
func (r *Reducer) stackIsFull() bool { return r.nesting >= stack.Levels }

func onFreshStack[T any](r *Reducer, work func() T) T {
	nesting := r.nesting
	r.nesting = 0
	result := stack.Fresh(work)
	r.nesting = nesting
	return result
}

// addFrames lengthens the chain. A deep recursion gets many frames at once, with room like the top one's.
func (r *Reducer) addFrames() {
	depth := int(r.top.depth)
	if limit := min(r.Limits.Depth, 1<<30); depth >= limit {
		r.exceed("nested calls", limit)
	}
	count, room := 2, leastSlots
	if depth >= keptFrames {
		count, room = min(depth, 1024), max(room, min(len(r.top.Terms), 16))
	}
	if depth%framesPerWeighing+count >= framesPerWeighing {
		r.checkMemory()
	}
	frames := make([]frame, min(count, r.Limits.Depth-depth))
	slots, last := make([]*term.Term, len(frames)*room), r.top
	for i := range frames {
		fr := &frames[i]
		fr.Host, fr.Terms = (*host)(r), slots[i*room:][:room:room]
		fr.previous, fr.depth, last.next = last, last.depth+1, fr
		if last = fr; fr.depth == keptFrames {
			r.lastKept = fr
		}
	}
}

// makeRoom makes sure that an instruction, which is about to run, can make a young term.
func (r *Reducer) makeRoom(in *instruction) {
	if r.nursery.IsFull() {
		r.evacuate(in)
	}
}

// evacuate keeps the young terms that are still needed, and empties the nursery.
func (r *Reducer) evacuate(in *instruction) {
	in.trim(r.top.Terms)
	r.keepAll(r.top.Terms)
	r.sweepTo(evacuated)
	r.nursery.Reset()
}

func (r *Reducer) keepAll(slots []*term.Term) {
	for i, t := range slots {
		if t != nil && t.IsYoung() {
			slots[i] = r.nursery.Keep(t)
		}
	}
}

// sweepTo clears what would keep dead terms alive: the spent slots of calls that wait, and the
// frames of those that have returned. It passes over the frames that have not run since the last time.
func (r *Reducer) sweepTo(wanted sweep) {
	for fr := r.top; fr != &r.base && fr.sweep < wanted; fr = fr.previous {
		if fr.call != nil && fr.sweep == unswept {
			fr.call.trimWaiting(fr.previous.Terms)
		}
		if wanted == evacuated {
			r.keepAll(fr.previous.Terms)
		}
		fr.sweep = wanted
	}
	for fr := r.top.next; fr != nil && fr.sweep != cleared; fr = fr.next {
		clear(fr.Terms)
		fr.sweep = cleared
	}
}
