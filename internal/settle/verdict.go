package settle

import (
	"slices"
	"strings"
	"time"

	"reprove/internal/check/certificate"
	"reprove/internal/diag"
	"reprove/internal/read/model"
	"reprove/internal/search/chance"
	"reprove/internal/search/prove"
	"reprove/internal/search/rank"
	"reprove/internal/search/stage"
	"reprove/rewrite/term"
)

// A Status says how a claim stands.
type Status string

// The statuses.
const (
	Proved   Status = "proved"
	Refuted  Status = "refuted"
	Open     Status = "open"     // neither proved nor refuted
	Assumed  Status = "assumed"  // taken on trust, or proved from claims that are or from Hypotheses
	Computed Status = "computed" // a statement that reports figures and claims nothing
)

// A Verdict is the status of one claim, with the evidence for it.
type Verdict struct {
	Block  *model.Block
	Claim  *model.Claim
	Status Status

	Uses     []string       // the claims that the proof really used
	Unused   []string       // the lemmas after `using` that no claim of its line needed
	RestsOn  []string       // the assumed claims behind it, however indirectly
	Inferred []*model.Claim // the lemmas that were found for it, in order
	Chain    []*model.Group // the prove lines for those and the claim, under `auto`
	Vacuous  bool           // the situation that it speaks of never arises
	Elapsed  time.Duration  // its share of the time that its group took

	Queries int    // how many steps of its derivation rest on the word of the SMT solver
	States  int    // if it is settled by visiting all reachable states, how many there are
	Covers  string // what it holds of, where the initial states or the names are finitely many

	// Hypotheses are the premises behind it that could not be decided, such as that the equations of a function
	// terminate.
	Hypotheses []string

	Reason  string         // why it is open or vacuous, or what refutes it beside a trace
	Params  string         // the values of the block's params at which it fails
	Trace   model.Trace    // to a state that breaks the claim, or that a `reachable` asks for
	Loop    *Loop          // where the Trace breaks a liveness claim
	Witness term.Subst     // values that break an equation
	Failure *model.Failure // what fails at the end of the trace, or with those values
	Chance  *chance.Result // the figures of a statement about chance

	Stages []stage.Graph // of a stabilizes claim: its proof, or how far the search came

	// Argument is the proof of a liveness claim. Of an open one, it is one that small instances bear out.
	Argument *rank.Account

	// What package outline reads. With params, they are of one combination of values.
	Proof  *prove.Theorem // of the claim, or of the opposite of a refuted `reachable`
	Survey *prove.Account // if Options.Survey was set
	Teller *prove.Teller  // set with either

	// Of an open claim.
	CTI        *model.CTI
	Goal       *Goal
	Suggestion *model.Claim // a lemma that would exclude the counterexample
	Awaits     []string     // the open claims of its line, if it fails only for want of those
	TooDeep    bool         // it fails at a rule that applies at any depth of a term

	derived bool     // in the logic, in each instance
	given   []string // the claims behind that which are settled in another way
}

// A Loop says how a Trace goes on for ever.
type Loop struct {
	Start int // the index of the state that it comes back to; at the last index, that state has no step
	From  int // the index at which the left side of a leadsto holds
}

// A Goal is the case at which a proof got stuck.
type Goal struct {
	Base          bool
	Rule          *term.Statement // nil but in a step of a run
	Form          *term.Binding   // in an induction on data, what its variable is
	InHistory     bool            // that data is a history, and the Form is its last step
	Before, After *term.Term      // nil where the case has no such state
	Facts         []string        // all that is known in it, the claim's failure included
	Hypotheses    []string        // in an induction on data, what the claim says of the smaller parts
}

// Holds reports whether the verdict leaves nothing to do.
func (v *Verdict) Holds() bool { return v.Status == Proved || v.Status == Computed }

// under returns v as it stands where its proof needs these hypotheses too. A run that breaks a claim needs none.
func (v Verdict) under(hypotheses []string) Verdict {
	switch {
	case len(hypotheses) == 0:
	case v.Holds() || v.Status == Assumed:
		v.Status, v.Hypotheses = Assumed, union(v.Hypotheses, hypotheses)
	case v.Status == Refuted && v.Claim.Kind == model.Reachable:
		v.Status, v.Reason = Open, "no reachable state matches, if this holds: "+strings.Join(hypotheses, "; ")
	}
	return v
}

// A Report is all that a check found, in the order of the input.
type Report struct {
	Verdicts    []*Verdict
	Assumptions []string  // the Hypotheses of all verdicts
	Diagnostics diag.List // with any error here, the verdicts are incomplete

	AllowAssumed bool // as in the Options

	Sources     map[string][]byte        // the files that were read, as they were then
	Certificate *certificate.Certificate // if Options.Certify was set, and there was no error
}

// Accepts reports whether a verdict holds, or is assumed where that is allowed.
func (r *Report) Accepts(v *Verdict) bool { return v.Holds() || r.AllowAssumed && v.Status == Assumed }

// Holds reports whether there was no error and r accepts every verdict.
func (r *Report) Holds() bool {
	return r.Diagnostics.Err() == nil && !slices.ContainsFunc(r.Verdicts, func(v *Verdict) bool {
		return !r.Accepts(v)
	})
}
