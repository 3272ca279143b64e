package reduce

import (
	"math/big"
	"math/bits"
	"slices"

	"reprove/rewrite/term"
)

// If spent slots were not cleared, each level of a recursion would keep its old terms alive.

// trim clears the slots that the code from in on does not read.
func (in *instruction) trim(slots []*term.Term) {
	if live := in.liveSlots(); live != nil {
		words := live.Bits()
		for slot := range uint(len(slots)) {
			if word := slot / bits.UintSize; word >= uint(len(words)) || words[word]>>(slot%bits.UintSize)&1 == 0 {
				slots[slot] = nil
			}
		}
	}
}

// trimWaiting is trim for a call that has taken its arguments.
func (in *instruction) trimWaiting(slots []*term.Term) {
	switch {
	case in.next != nil:
		in.next.trim(slots)
	case in.ownsFrame:
		clear(slots)
	}
}

// liveSlots returns the set of slots that are read from in on, or nil if a match may go on in the frame.
func (in *instruction) liveSlots() *big.Int {
	if in.live == nil && in.ownsFrame {
		markLive(in.code)
	}
	return in.live
}

func markLive(code []instruction) {
	for i := range slices.Backward(code) { // all jumps go forward
		in, live := &code[i], new(big.Int)
		for _, next := range in.successors(i) {
			live.Or(live, code[next].live)
		}
		if in.opcode.hasResult() && in.to != returned {
			live.SetBit(live, in.to, 0)
		}
		for _, slot := range in.args {
			live.SetBit(live, slot, 1)
		}
		if in.opcode.isRequirement() {
			for slot := range in.spared { // the next equation needs these, or test does
				live.SetBit(live, slot, 1)
			}
		}
		in.live = live
	}
}

func (in *instruction) successors(place int) []int {
	switch {
	case in.next == nil:
		return nil
	case in.opcode == opJump:
		return []int{in.jump}
	case in.opcode == opIfKnown:
		return []int{place + 1, in.jump}
	case in.opcode == opBranch:
		return []int{place + 1, in.jump, in.to}
	}
	return []int{place + 1}
}
