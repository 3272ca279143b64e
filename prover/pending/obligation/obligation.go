// Package obligation holds the place of the checks of a specification, and makes none.
package obligation

import (
	"context"

	"reprove/diag"
	"reprove/prover/model"
)

type Report struct {
	Errors      diag.List
	Assumptions []string
}

func Check(context.Context, *model.Block, func(context.Context, *model.Claim) bool) Report {
	return Report{}
}
