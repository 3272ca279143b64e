package reduce

import (
	"math/big"
	"slices"
)

// markLive gives each instruction of an equation's code the slots that are read after it.
// If the others were not cleared, each level of a recursion would keep its old terms alive.
func markLive(code []instruction) {
	for i, in := range slices.Backward(code) { // all jumps go forward
		live := new(big.Int)
		for _, next := range in.successors(i) {
			live.Or(live, code[next].live)
			for _, slot := range code[next].args {
				live.SetBit(live, slot, 1)
			}
		}
		code[i].live = live
	}
}

// trim clears the slots that the code has no more use for.
func (c continuation) trim() {
	for slot := range c.frame.Terms {
		if c.call.live.Bit(slot) == 0 {
			c.frame.Terms[slot] = nil
		}
	}
}

func (in *instruction) successors(place int) []int {
	switch in.opcode {
	case opReturn, opTailCall:
		return nil
	case opJump:
		return []int{in.jump}
	case opBranch:
		return []int{place + 1, in.jump, in.to}
	}
	return []int{place + 1}
}
