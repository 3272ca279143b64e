package prover

import (
	"slices"

	"reprove/diag"
	"reprove/prover/model"
	"reprove/rewrite/term"
)

// A Status says how a claim stands.
type Status string

// The statuses.
const (
	Proved   Status = "proved"
	Refuted  Status = "refuted"
	Open     Status = "open"     // neither proved nor refuted
	Assumed  Status = "assumed"  // taken on trust, or proved from claims that are
	Computed Status = "computed" // a statement that reports figures and claims nothing
)

// A Verdict is the status of one claim, with the evidence for it.
type Verdict struct {
	Block  *model.Block
	Claim  *model.Claim
	Status Status

	Uses    []string    // the lemmas that the proof really used
	Vacuous bool        // proved, but the situation that it speaks of never arises
	Reason  string      // why it is open or vacuous, or why no state is reachable
	Trace   model.Trace // to a state that breaks the claim, or that a `reachable` asks for
	Witness term.Subst  // values that break an equation
	CTI     *model.CTI  // of an open claim
}

// Holds reports whether the verdict leaves nothing to do.
func (v *Verdict) Holds() bool { return v.Status == Proved || v.Status == Computed }

// A Report is all that a check found, in the order of the input.
type Report struct {
	Verdicts    []*Verdict
	Assumptions []string  // what the verdicts rest on, and could not be decided
	Diagnostics diag.List // with any error here, the verdicts are incomplete
}

// Holds reports whether there was no error and every verdict holds.
func (r *Report) Holds() bool {
	return r.Diagnostics.Err() == nil && !slices.ContainsFunc(r.Verdicts, func(v *Verdict) bool { return !v.Holds() })
}
