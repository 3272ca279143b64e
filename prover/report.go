package prover

import (
	"errors"
	"slices"

	"reprove/internal/diag"
)

// A Report is all that a check found, in the order of the input.
type Report struct {
	Verdicts    []*Verdict
	Assumptions []string    // the Hypotheses of all verdicts
	Diagnostics Diagnostics // with any error here, the verdicts are incomplete

	AllowAssumed bool // as in the Options

	Sources     map[string][]byte // the files that were read, as they were then
	Certificate *Certificate      // if Options.Certify was set, and there was no error
}

// Holds reports whether there was no error, and every verdict holds or is assumed where that is allowed.
func (r *Report) Holds() bool {
	fails := func(v *Verdict) bool { return !v.Holds() && (v.Status != Assumed || !r.AllowAssumed) }
	return r.Diagnostics.Err() == nil && !slices.ContainsFunc(r.Verdicts, fails)
}

// A Certificate is the proofs of a report, in the form that Verify rechecks.
type Certificate struct {
	write func(dir string) error
}

// Write puts the certificate in dir, whole or not at all. It replaces an earlier certificate or
// an empty folder, and refuses a folder that holds anything else.
func (c *Certificate) Write(dir string) error {
	if c == nil || c.write == nil {
		return errors.New("there is no certificate: the check had an error, or Options.Certify was not set")
	}
	return c.write(dir)
}

// A Pos is a place in a file. Line and Column count from 1, columns in characters.
type Pos struct {
	File         string
	Line, Column int
}

func (p Pos) String() string { return diag.Pos(p).String() }

// IsZero reports whether p is no place, as of something that the user did not write.
func (p Pos) IsZero() bool { return diag.Pos(p).IsZero() }

// A Diagnostic is one fault, or with Warning set, one doubt.
type Diagnostic struct {
	Pos     Pos // zero where the fault has no place
	Msg     string
	Hint    string // a way out, where there is an obvious one
	Warning bool
}

func (d *Diagnostic) Error() string { return d.inner().Error() }

func (d *Diagnostic) inner() *diag.Error {
	return &diag.Error{Pos: diag.Pos(d.Pos), Msg: d.Msg, Hint: d.Hint, Warning: d.Warning}
}

// Diagnostics are errors and warnings, in the order in which they were found.
type Diagnostics []*Diagnostic

func (l Diagnostics) Error() string { return diag.List(each(l, (*Diagnostic).inner)).Error() }

// Err returns the list if it holds anything worse than a warning, and nil otherwise.
func (l Diagnostics) Err() error {
	if slices.ContainsFunc(l, func(d *Diagnostic) bool { return !d.Warning }) {
		return l
	}
	return nil
}
