package interrupt_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"reprove/rewrite/interrupt"
)

func TestWorkHasItsGraceAndNoMore(t *testing.T) {
	for _, c := range []struct {
		work, waited time.Duration
		result       int
		err          error
	}{
		{time.Second, time.Second, 7, nil},
		{11 * time.Second, 11 * time.Second, 7, nil},
		{time.Hour, 12 * time.Second, 0, context.DeadlineExceeded},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
			defer cancel()
			start := time.Now()
			result, err := interrupt.After(ctx, 2*time.Second, func() (int, error) {
				time.Sleep(c.work)
				return 7, nil
			})
			if result != c.result || !errors.Is(err, c.err) || time.Since(start) != c.waited {
				t.Errorf("work of %v gives %d and %v after %v", c.work, result, err, time.Since(start))
			}
			time.Sleep(c.work)
		})
	}
}
