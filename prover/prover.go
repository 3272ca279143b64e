// Package prover checks proof files, and returns a verdict on each of their claims.
//
// Its results are plain data: names, places, numbers, and terms as text in the specification's own syntax.
// A verdict is Proved only on the strength of a checked proof or a replayed trace. Nothing here prints.
package prover

import (
	"context"
	"sync"

	"reprove/internal/settle"
	"reprove/rewrite/interrupt"
)

// Check settles the claims in proof files, folders of them, and the files that they load.
// Faults in the input or the machine are in the report. The error is that of ctx, and comes within a second of its end.
func Check(ctx context.Context, paths []string, options Options) (*Report, error) {
	return run(ctx, options, func(inner settle.Options) (*settle.Report, error) {
		return settle.Check(ctx, paths, inner)
	})
}

// Verify rechecks the certificate in dir, with no search for proofs. With paths, the certificate must
// be for those files. Without, it is checked against the sources that it carries.
//
// A claim that it has no proof of is Open. A certificate that is damaged, wrong or for other files
// gives errors in the report, and no verdicts. The error is that of ctx.
func Verify(ctx context.Context, dir string, paths []string, options Options) (*Report, error) {
	return run(ctx, options, func(inner settle.Options) (*settle.Report, error) {
		return settle.Verify(ctx, dir, paths, inner)
	})
}

func run(ctx context.Context, options Options, work func(settle.Options) (*settle.Report, error)) (*Report, error) {
	var calls gate
	defer calls.close()
	return interrupt.After(ctx, interrupt.Brief, func() (*Report, error) {
		result, err := work(options.inner(&calls))
		if err != nil {
			return nil, err
		}
		return reportOf(result), nil
	})
}

// A gate keeps work that was left behind from reporting to a caller who has gone on.
type gate struct {
	mu     sync.RWMutex
	closed bool
}

func (g *gate) pass(call func()) {
	g.mu.RLock()
	defer g.mu.RUnlock()
	if !g.closed {
		call()
	}
}

func (g *gate) close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.closed = true
}
