package reduce

import (
	"math/big"
	"slices"
)

// markSpent gives each call in an equation's code the slots that nothing reads after it, out of its
// own arguments and the equation's. Otherwise each level of a recursion would keep its terms alive.
func markSpent(code []instruction, head *operator) {
	var arguments []int
	for slot := 0; head.unbuilt && slot < head.symbol.Arity(); slot++ {
		arguments = append(arguments, slot)
	}
	read := make([]big.Int, len(code)) // sets of slots, from each instruction on; all jumps go forward
	for i, in := range slices.Backward(code) {
		for _, next := range in.successors(i) {
			read[i].Or(&read[i], &read[next])
		}
		for _, slot := range slices.Concat(in.args, arguments) {
			if in.opcode == opCall && read[i].Bit(slot) == 0 && !slices.Contains(code[i].spent, slot) {
				code[i].spent = append(code[i].spent, slot)
			}
		}
		for _, slot := range in.args {
			read[i].SetBit(&read[i], slot, 1)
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
