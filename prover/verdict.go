package prover

import (
	"math/big"
	"time"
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
	Block  *Block
	Claim  *Claim
	Status Status

	Uses       []string      // the claims that the proof really used
	Unused     []string      // the lemmas after `using` that no claim of its line used directly
	RestsOn    []string      // the assumed claims behind it, however indirectly
	Hypotheses []string      // the premises behind it that could not be decided
	Inferred   []*Claim      // the lemmas that `auto` found for it, in order
	Vacuous    bool          // the situation that it speaks of never arises
	States     int           // if it is settled by visiting all reachable states, how many there are
	Queries    int           // how many steps of its proof rest on the word of the SMT solver
	Covers     string        // what it holds of, where the initial states or the names are finitely many
	Elapsed    time.Duration // its share of the time that its group took

	Reason  string       // why it is open or vacuous, or what refutes it beside a trace
	Params  string       // the values of the block's params at which it fails
	Trace   []Step       // to a state that breaks the claim, or that a `reachable` asks for
	Loop    *Loop        // where the Trace breaks a liveness claim
	Failure string       // what fails at the end of the trace, such as "CV = PV fails: CV = 1 but PV = 0"
	Witness []Binding    // values that break it, of the variables that no pattern binds
	Chance  *Chance      // the figures of a statement about chance
	Stages  []StageGraph // of a stabilizes claim: its proof, or how far the search came

	// Argument is the paragraphs of the proof of a liveness claim. If that is open, only small instances bear it out.
	Argument []string

	// Of a claim that is not proved.
	CTI        *CTI
	Goal       *Goal
	Suggestion *Claim  // a lemma that would exclude the counterexample
	OpenRules  []*Rule // under Options.Survey, each rule with a case that is left; nil stands for a base case
}

// Holds reports whether the verdict leaves nothing to do.
func (v *Verdict) Holds() bool { return v.Status == Proved || v.Status == Computed }

// A Loop says how a Trace goes on for ever.
type Loop struct {
	Start int // the index of the state that it comes back to; at the last index, that state has no step
	From  int // the index at which the left side of a leadsto holds
}

// A Block is one `proof ... endp`.
type Block struct {
	Name     string
	Pos, End Pos

	// Of CafeOBJ.
	Origin    string   // where its claims came from, if they were found in the files and not stated
	OpenSorts []string // the names of the open sorts
}

// A Claim is a named statement of a block.
type Claim struct {
	Name     string
	Pos, End Pos    // of its first token and of its period; zero if the prover made it up
	Text     string // as the user typed it, or else as it could be pasted into the block
}

// A Term is text in the specification's own syntax. Past 200,000 bytes it is cut, and ends in "...".
type Term string

func (t Term) String() string { return string(t) }

// A Rule is a transition of the system.
type Rule struct {
	Label string // empty if it has none
	Pos   Pos
}

// A Step is a state and the rule that led to it, which is nil for the first of a trace.
type Step struct {
	Rule  *Rule
	State Term
}

// A Binding gives a variable or a param a value.
type Binding struct {
	Var   string
	Value Term
}

// A CTI is a counterexample to induction: a real step from a state that meets every
// hypothesis, but need not be reachable, to one that breaks the claim.
type CTI struct {
	Rule          *Rule
	Before, After Term
}

// A Goal is the case at which a proof got stuck.
type Goal struct {
	Rule          *Rule    // nil in the base case
	Before, After Term     // empty where the case has no such state
	Facts         []string // all that is known in it, the claim's failure included
}

// Chance is the figures of one statement, one for each combination of params.
// Package conformance takes real code through the runs of a `tests` statement.
type Chance struct {
	Figures []*Figure
}

// A Figure is what a statement comes to at one combination of params, exactly.
type Figure struct {
	Params      []Binding
	Possibility *big.Rat  // how plausible the params are together
	Value       *big.Rat  // a probability or an expectation
	Outcomes    []Outcome // of a distribution, which has no Value
	Fails       bool      // the claim is false here
}

// An Outcome is one value of a distribution.
type Outcome struct {
	Value       Term
	Probability *big.Rat
}

// A StageGraph shows how the fair runs of a population settle. Stage 0 holds the starts.
type StageGraph struct {
	Consensus *bool // the answer that its goal stands for, if it is one
	Stages    []Stage
}

// A Stage is a set of states that no run leaves.
type Stage struct {
	Dead     []string // the transitions that never fire again
	AllDead  bool
	Deserted []string // the kinds of agent that never occur again
	Step     string   // why runs go on: "ranking", "layer" or "split"; or else "terminal" or "stuck"
	Speed    string   // a bound on the expected interactions until one of Next
	Next     []int
}
