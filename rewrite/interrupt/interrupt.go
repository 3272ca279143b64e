// Package interrupt lets a context end the wait for work that cannot look at one, as in math/big.
package interrupt

import "context"

// Run returns the result of work, or the error of ctx as soon as that ends. The work then goes on
// unseen until it is done, so it must change nothing that others read.
func Run[T any](ctx context.Context, work func() T) (result T, err error) {
	if err := ctx.Err(); err != nil {
		return result, err
	}
	results, panics := make(chan T, 1), make(chan any, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				panics <- cause
			}
		}()
		results <- work()
	}()
	select {
	case result = <-results:
	case cause := <-panics:
		panic(cause)
	case <-ctx.Done():
	}
	return result, ctx.Err()
}
