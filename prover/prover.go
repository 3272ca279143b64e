// Package prover checks proof files, and returns a verdict on each of their claims.
package prover

import (
	"context"

	"reprove/internal/settle"
)

type (
	// Options adjust a check.
	Options = settle.Options
	// A Report is all that a check found.
	Report = settle.Report
)

// Check settles the claims in proof files, folders of them, and the files that they load.
func Check(ctx context.Context, paths []string, options Options) (*Report, error) {
	return settle.Check(ctx, paths, options)
}

// Verify rechecks the certificate in dir.
func Verify(ctx context.Context, dir string, paths []string, options Options) (*Report, error) {
	return settle.Verify(ctx, dir, paths, options)
}
