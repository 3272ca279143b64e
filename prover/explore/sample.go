package explore

import (
	"context"
	"slices"

	"reprove/prover/model"
	"reprove/rewrite/term"
)

// A Sample is some reachable states, against which to test guesses.
type Sample struct {
	States []*term.Term
	e      *Explorer
}

// Sample returns up to limit reachable states. Small instances get the most room, since
// a few processes show most of what can happen.
func (e *Explorer) Sample(ctx context.Context, limit int) (*Sample, error) {
	states, err := inTurn(ctx, e, func() (states []*term.Term) {
		var seen termSet
		plan := []round{{1, 0}, {1, 1}, {2, 0}, {2, 1}, {3, 0}, {3, 1}, {4, 0}, {2, wideBatch}, {1, wideBatch}}
		for pass, share := range []int{3, 1} {
			for _, r := range plan {
				room := (limit - len(states)) / (share << r.batch)
				if pass > 0 {
					room = limit - len(states)
				}
				if room == 0 {
					continue
				}
				for _, state := range e.pool(r).states(ctx, anyDepth(32*limit)) {
					if seen.add(state) {
						if states, room = append(states, state), room-1; room == 0 {
							break
						}
					}
				}
			}
		}
		return states
	})
	return &Sample{states, e}, err
}

// Violates reports whether a state of the sample breaks a Safety claim.
func (s *Sample) Violates(ctx context.Context, c *model.Claim) (bool, error) {
	return inTurn(ctx, s.e, func() bool {
		return slices.ContainsFunc(s.States, func(state *term.Term) bool { return s.e.isShown(c, state) || ctx.Err() != nil })
	})
}
