package reduce

import (
	"context"
	"slices"

	"reprove/rewrite/term"
)

// A task is a run of instructions from the code of a frame that waits, for another goroutine to execute.
type task struct {
	first, after *instruction // in the owner's code

	ctx     context.Context
	code    []instruction // a copy
	slots   []*term.Term  // its inputs, and later its outputs
	outputs []int

	done     chan struct{}
	err      error
	rewrites int
}

// offer hands on the code after the call in which a frame waits, as far as that does not need the call's result.
func (r *Reducer) offer(waiting, callee *frame) bool {
	call := callee.call
	after := r.independentUntil(call)
	if after == nil {
		return false
	}
	t := &task{first: call.next, after: after, ctx: r.ctx, done: make(chan struct{})}
	t.slots = make([]*term.Term, len(waiting.Terms))
	for in := t.first; in != after; in = in.next {
		for _, slot := range in.args {
			if !slices.Contains(t.outputs, slot) {
				t.slots[slot] = r.nursery.Keep(waiting.Terms[slot])
			}
		}
		t.code, t.outputs = append(t.code, *in), append(t.outputs, in.to)
	}
	t.outputs = slices.DeleteFunc(t.outputs, func(slot int) bool { return after.liveSlots().Bit(slot) == 0 })
	select {
	case r.crew.offers <- t:
		// The call now returns to an instruction that waits for the task.
		callee.call = &instruction{to: call.to, next: &instruction{opcode: opAwait, task: t, live: t.first.liveSlots()}}
	default: // another has been quicker
	}
	return true
}

const longestTask = 64 // instructions

// independentUntil returns the end of the straight code after a call that does not read the call's
// result. It returns nil unless that code makes a call of its own.
func (r *Reducer) independentUntil(call *instruction) *instruction {
	if !call.ownsFrame || call.next == nil {
		return nil
	}
	var end *instruction
	in := call.next
	for n := 0; n < longestTask && in.next != nil && in.canBeShared() && !slices.Contains(in.args, call.to); n++ {
		if in.opcode == opCall || in.opcode == opCallPair || in.opcode == opGeneralCall {
			end = in.next
		}
		in = in.next
	}
	return end
}

// canBeShared reports whether an instruction needs nothing of its frame but the slots args.
func (in *instruction) canBeShared() bool {
	switch in.opcode {
	case opCall, opCallPair, opGeneralCall, opConstant, opWrap, opPair, opTuple, opConstruct, opJoin:
		return true
	}
	return in.opcode >= firstWordOpcode
}

func (r *Reducer) runTask(t *task) {
	code := append(t.code, instruction{opcode: opMove, to: returned, args: append(t.outputs, t.code[len(t.code)-1].to)})
	for i := range code {
		in := &code[i]
		in.live, in.ownsFrame = nil, true
		if in.callee != nil {
			in.callee = r.operator(in.callee.symbol)
		}
	}
	fr := r.push()
	fr.FitSlots(len(t.slots))
	copy(fr.Terms, t.slots)
	r.run(link(code))
	for _, slot := range t.outputs {
		t.slots[slot] = r.nursery.Keep(fr.Terms[slot])
	}
	r.pop()
}
