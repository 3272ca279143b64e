// Package abandon stops waiting for work that is slow to notice that its context has ended.
package abandon

import (
	"context"
	"time"

	"reprove/internal/diag"
)

// After returns what work returns. If ctx ends and work then takes longer than grace, it returns the
// cause of that end, and leaves work to finish unheard. So work must change nothing that the caller goes on to use.
func After[T any](ctx context.Context, grace time.Duration, work func() (T, error)) (T, error) {
	var result T
	done := make(chan error, 1)
	go func() {
		done <- diag.Recover(func() (err error) {
			result, err = work()
			return err
		})
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return result, err
	case <-time.After(grace):
		var none T
		return none, context.Cause(ctx)
	}
}

// Soon is After with time enough for work that does watch its context to stop its solvers.
func Soon[T any](ctx context.Context, work func() (T, error)) (T, error) {
	return After(ctx, 200*time.Millisecond, work)
}
