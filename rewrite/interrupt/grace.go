package interrupt

import (
	"context"
	"time"
)

// Brief is time enough for work that does watch its context to stop its solvers.
const Brief = 200 * time.Millisecond

// After is Run for work that should end with ctx, and may be slow to. Once ctx has ended it
// waits for a grace, and then returns the cause of that end.
func After[T any](ctx context.Context, grace time.Duration, work func() (T, error)) (T, error) {
	patience, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, giveUp) })
	defer stop()

	type outcome struct {
		result T
		err    error
	}
	done, late := Run(patience, func() (o outcome) {
		o.result, o.err = work()
		return o
	})
	if late != nil {
		return done.result, context.Cause(ctx)
	}
	return done.result, done.err
}
