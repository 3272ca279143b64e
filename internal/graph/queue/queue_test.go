package queue_test

import (
	"fmt"

	"reprove/internal/graph/queue"
)

type word string

func (w word) Before(other word) bool { return len(w) < len(other) }

func ExampleQueue() {
	var q queue.Queue[word]
	for _, w := range []word{"three", "a", "longest", "to"} {
		q.Push(w)
	}
	for q.Len() > 0 {
		fmt.Print(q.Pop(), " ")
	}
	// Output: a to three longest
}
