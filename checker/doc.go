// Package checker is the only code that can make a Fact, and so the only code that can say "proved".
//
// It reads a flat theory, states its claims as formulas of one first-order logic, and applies the rules of that logic
// one at a time, to the terms and facts that it is handed. It searches for nothing. A fault in a prover can therefore
// lose a proof, but cannot forge one. docs/logic.md says what a formula means, and why each rule is sound.
//
// A request that breaks a condition of a rule panics with a Refusal. Replay turns that into an error.
package checker

import (
	"fmt"
	"slices"
)

// A Refusal says why the checker will not do what it was asked.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func require(condition bool, reason Refusal) {
	if !condition {
		panic(reason)
	}
}

// Guarded runs work, and returns what it refuses. Data from a certificate may be of any shape, so an index that is out
// of range is a refusal too.
func Guarded(work func()) (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case Refusal:
			err = failure
		default:
			err = fmt.Errorf("malformed data: %v", failure)
		}
	}()
	work()
	return nil
}

func every[T any](items []T, test func(T) bool) bool {
	for _, item := range items {
		if !test(item) {
			return false
		}
	}
	return true
}

func filtered[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}

func without[T any](items []T, at int) []T { return slices.Delete(slices.Clone(items), at, at+1) }

func mapped[T, U any](items []T, f func(T) U) []U {
	images := make([]U, len(items))
	for i, item := range items {
		images[i] = f(item)
	}
	return images
}
