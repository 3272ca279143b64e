package prover

import (
	"time"

	"reprove/internal/read/model"
	"reprove/internal/settle"
)

// DefaultTimeout is the time that a claim gets unless Options say otherwise.
const DefaultTimeout time.Duration = settle.DefaultTimeout

// Options adjust a check. The zero value is ready to use.
type Options struct {
	Jobs    uint          // how many groups of claims are worked on at once; by default one for each core
	Timeout time.Duration // for each claim, so a group of n claims gets n times as long
	Solver  string        // "z3", the default, or "cvc5"
	Shard   Shard

	// Only, if set, keeps the check to the groups of the claims that it picks, and to their lemmas.
	// Vacuity is then not looked for.
	Only func(*Block, *Claim) bool
	// AllowAssumed makes a report hold although some of its verdicts are assumed.
	AllowAssumed bool
	// Survey makes a verdict that is open or refuted list its OpenRules.
	Survey bool
	// PreferLemmas makes auto look for lemmas even where it can visit every state, which is then its last resort.
	PreferLemmas bool
	// Certify makes the report carry a certificate.
	Certify bool
	// ReadFile reads the inputs and what they load. An editor can supply unsaved text here.
	ReadFile func(path string) ([]byte, error)
	// Progress, if set, is called whenever work starts or ends. Calls do not overlap.
	Progress func(Progress)
	// Settled, if set, gets each verdict as soon as it is known, with all but its vacuity. Calls may overlap.
	Settled func(Verdict)
}

// Progress says how far a check has come.
type Progress struct {
	Settled, Total int      // claims
	Running        []string // what the workers are at
	Details        []string // how far each search for lemmas has come
}

// A Shard picks every Count-th input file, starting with file number Index, from 1.
// The zero Shard picks them all. It serves as a command-line flag of the form I/N.
type Shard struct{ Index, Count int }

func (s Shard) String() string { return settle.Shard(s).String() }

// Set reads the form I/N.
func (s *Shard) Set(text string) error { return (*settle.Shard)(s).Set(text) }

func (o Options) inner(calls *gate) settle.Options {
	inner := settle.Options{
		Jobs: o.Jobs, Timeout: o.Timeout, Solver: o.Solver, Shard: settle.Shard(o.Shard),
		AllowAssumed: o.AllowAssumed, Survey: o.Survey, PreferLemmas: o.PreferLemmas, Certify: o.Certify,
		ReadFile: o.ReadFile, DropProofs: true,
	}
	if o.Only != nil {
		inner.Only = func(block *model.Block, claim *model.Claim) (picked bool) {
			calls.pass(func() { picked = o.Only(blockOf(block), claimOf(block, claim)) })
			return picked
		}
	}
	if o.Progress != nil {
		inner.Progress = func(p settle.Progress) { calls.pass(func() { o.Progress(Progress(p)) }) }
	}
	if o.Settled != nil {
		inner.Settled = func(v settle.Verdict) {
			plain := verdictOf(&v, blockOf(v.Block))
			calls.pass(func() { o.Settled(*plain) })
		}
	}
	return inner
}
