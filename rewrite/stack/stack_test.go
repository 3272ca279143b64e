package stack

import "testing"

func TestAPanicCrossesStacks(t *testing.T) {
	var dive func(depth int) int
	dive = func(depth int) int {
		if depth == 100_000 {
			panic(depth)
		}
		if IsFull(depth) {
			return Fresh(func() int { return dive(depth + 1) })
		}
		return dive(depth + 1)
	}
	defer func() {
		if got := recover(); got != 100_000 {
			t.Errorf("recovered %v", got)
		}
	}()
	dive(1)
}
