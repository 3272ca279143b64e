package theorem

import (
	"context"
	"errors"

	"reprove/internal/check/finite"
	"reprove/internal/check/ground"
	"reprove/internal/read/model"
)

// Reached proves a Reachable claim by a trace, which it replays.
func (th *Theory) Reached(ctx context.Context, claim *model.Claim, trace model.Trace) (*Theorem, error) {
	if claim.Kind != model.Reachable {
		return nil, errors.New("a trace proves only a reachable claim")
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

// Visited proves a claim that has been tried on all reachable states.
func (th *Theory) Visited(claim *model.Claim, proof *finite.Proof) (*Theorem, error) {
	if claim.Kind != model.Safety && !claim.Kind.IsLiveness() || !proof.Proves(th.System(), claim) {
		return nil, errors.New("it is no visit for this claim")
	}
	theorem := th.theorem(claim)

	theorem.states = proof.States()
	return theorem, nil
}

// States returns how many states were visited to prove t, or 0 if it has another proof.
func (t *Theorem) States() int { return t.states }
