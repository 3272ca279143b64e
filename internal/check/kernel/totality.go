package kernel

import (
	"slices"

	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// A Totality is the proof that some functions give values of their declared sorts on all values.
type Totality struct {
	Functions   []*term.Symbol
	Refutations []*Refutation
}

// Totality returns the proof that f is total, or nil.
func (th *Theory) Totality(f *term.Symbol) *Totality { return th.totalities[f.Index].Load() }

// ProveTotal shows that functions which may call each other are total, if refute can refute each goal.
// A constructor is total if its equations give values. From then on th takes their calls for values.
//
// The proof is by induction on evaluation, which terminates: some equation must apply, and its
// right side must be a value, given that the calls in it are.
func (th *Theory) ProveTotal(functions []*term.Symbol, refute func(*Goal) *Refutation) bool {
	totality := &Totality{Functions: slices.Clone(functions)}
	failures, err := th.Failures(totality.Functions)
	if err != nil {
		return false
	}
	for _, failure := range failures {
		o := &obligation{theory: th, presumed: totality.Functions, build: func(*Goal) ([]*logic.Formula, term.Subst) {
			return []*logic.Formula{failure}, nil
		}}
		if g, _ := o.goal(); !o.settle(refute(g)) {
			return false
		}
		totality.Refutations = append(totality.Refutations, o.refutation)
	}
	for _, f := range totality.Functions {
		th.totalities[f.Index].CompareAndSwap(nil, totality)
	}
	return true
}
