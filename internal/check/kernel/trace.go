package kernel

import (
	"context"
	"errors"

	"reprove/internal/check/ground"
	"reprove/internal/check/logic"
	"reprove/internal/read/model"
)

// Reached proves a Reachable claim by a trace, which it replays.
func (th *Theory) Reached(ctx context.Context, claim *model.Claim, trace model.Trace) (*Theorem, error) {
	if claim.Kind != model.Reachable {
		return nil, errors.New("a trace proves only a reachable claim")
	}
	if logic.Exceeds(th.System(), claim) {
		return nil, ErrExceeds
	}
	world := ground.New(th.System())
	if err := world.Confirm(ctx, claim, trace); err != nil {
		return nil, err
	}
	if err := world.InEveryInstance(claim, trace); err != nil {
		return nil, err
	}
	return th.theorem(claim), nil
}
