package module

import (
	"runtime"

	"golang.org/x/sync/errgroup"

	"reprove/internal/diag"
)

// leastShare is the fewest statements that are worth a goroutine, with a grammar or a translator of its own.
const leastShare = 1024

// inShares cuts the places below n into runs, and works on them side by side.
func inShares(n int, work func(from, to int)) {
	shares := max(1, min(n/leastShare, runtime.GOMAXPROCS(0)))
	var others errgroup.Group
	for i := 1; i < shares; i++ {
		others.Go(func() error {
			return diag.Recover(func() error {
				work(n*i/shares, n*(i+1)/shares)
				return nil
			})
		})
	}
	work(0, n/shares)
	if err := others.Wait(); err != nil {
		panic(err)
	}
}
