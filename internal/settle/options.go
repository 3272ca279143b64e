package settle

import (
	"cmp"
	"fmt"
	"runtime"
	"time"

	"reprove/internal/read/model"
	"reprove/rewrite/module"
)

// DefaultTimeout is the time that a claim gets unless Options say otherwise.
const DefaultTimeout = 20 * time.Second

// Options adjust a check. The zero value is ready to use.
type Options struct {
	Jobs    uint          // how many groups of claims are worked on at once; by default one for each core
	Timeout time.Duration // for each claim, so a group of n claims gets n times as long
	Solver  string        // "z3", the default, or "cvc5"
	Shard   Shard

	// AllowAssumed makes a report hold although some of its verdicts are assumed.
	AllowAssumed bool
	// Only, if set, keeps the check to the groups of the claims that it picks, and to their lemmas.
	// Vacuity is then not looked for.
	Only func(*model.Block, *model.Claim) bool
	// Survey makes a verdict that is open or refuted say how far each goal of its induction gets.
	Survey bool
	// DropProofs leaves the Proof out of each verdict that holds, so that memory does not grow with the blocks done.
	DropProofs bool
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

func (o Options) withDefaults() Options {
	if o.Jobs == 0 {
		o.Jobs = uint(runtime.GOMAXPROCS(0))
	}
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	o.Solver = cmp.Or(o.Solver, "z3")
	if o.ReadFile == nil {
		o.ReadFile = module.ReadFile
	}
	return o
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

func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Set reads the form I/N.
func (s *Shard) Set(text string) error {
	if _, err := fmt.Sscanf(text+"\n", "%d/%d\n", &s.Index, &s.Count); err != nil || s.Index < 1 || s.Index > s.Count {
		return fmt.Errorf("want I/N with 1 <= I <= N, such as 2/4")
	}
	return nil
}

func (s Shard) pick(files []string) []string {
	if s.Count == 0 {
		return files
	}
	var picked []string
	for i, file := range files {
		if i%s.Count == s.Index-1 {
			picked = append(picked, file)
		}
	}
	return picked
}
