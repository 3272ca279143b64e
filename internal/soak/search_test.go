package soak

import (
	"context"
	"slices"

	"reprove/internal/check/ground"
	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/rewrite/reduce"
	"reprove/rewrite/term"
)

// A search knows concrete states and values of a system. It shares no code with symbolic evaluation.
type search struct {
	*ground.World
	explorer *explore.Explorer
	sample   *explore.Sample
	size     int
}

func newSearch(ctx context.Context, block *model.Block, size int) (*search, error) {
	s := &search{World: ground.New(block.System), explorer: explore.New(block.System, block.Claims), size: size}
	s.Reducer.Limits = reduce.Limits{Rewrites: 100_000, Depth: 1000, Memory: s.Reducer.Limits.Memory}
	var err error
	s.sample, err = s.explorer.Sample(ctx, size)
	return s, err
}

// violates reports whether a state that was reached, or a small choice of values, breaks the claim.
func (s *search) violates(ctx context.Context, claim *model.Claim) bool {
	switch claim.Kind {
	case model.Safety:
		at, _ := s.sample.Find(ctx, claim)
		return at >= 0
	case model.Equation:
		return len(s.witnesses(ctx, claim)) > 0
	}
	found, _ := s.explorer.Refute(ctx, claim, explore.Quick)
	return found != nil
}

// witnesses returns small values that break an equation.
func (s *search) witnesses(ctx context.Context, claim *model.Claim) []term.Subst {
	choices, _ := s.explorer.Instances(ctx, s.Evidence(claim).Further, nil, s.size)
	return slices.DeleteFunc(choices, func(values term.Subst) bool {
		broken, err := s.Shows(ctx, claim, nil, values)
		return !broken || err != nil
	})
}
