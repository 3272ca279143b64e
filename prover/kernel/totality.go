package kernel

import (
	"slices"

	"reprove/prover/logic"
	"reprove/rewrite/term"
)

// A Totality is the proof that some functions give values of their declared sorts on all values.
type Totality struct {
	Functions   []*term.Symbol
	Refutations []*Refutation
}

// Totality returns the proof that f is total, or nil.
func (th *Theory) Totality(f *term.Symbol) *Totality { return th.operators[f.Index].total.Load() }

// ProveTotal shows that functions which may call each other are total, if refute can refute each goal.
// A constructor is total if its equations give values. From then on th takes their calls for values.
//
// The proof is by induction on evaluation, which terminates: some equation must apply, and its
// right side must be a value, given that the calls in it are.
func (th *Theory) ProveTotal(functions []*term.Symbol, refute func(*Goal) *Refutation) bool {
	totality := &Totality{Functions: slices.Clone(functions)}
	s := &Simplifier{Theory: th, presumed: totality.Functions}
	for _, f := range functions {
		if th.unsupported != nil || f.Signature != th.module.Signature || f.Special != "" {
			return false
		}
		for _, d := range f.Decls {
			args := make([]*term.Term, len(d.Args))
			for i, sort := range d.Args {
				args[i] = logic.NewVar(logic.Free, i, "", sort)
			}
			call := term.App(f, args...)
			outcomes, err := s.outcomes(call)
			if err != nil {
				return false
			}
			for _, o := range outcomes {
				failure := logic.Truth(!th.constructs(call))
				if o.result != nil {
					failure = logic.Value(o.result, d.Result).Not()
				}
				goal := &obligation{theory: th, presumed: s.presumed, build: func(g *Goal) ([]*logic.Formula, term.Subst) {
					g.next = len(args)
					return []*logic.Formula{o.with(failure)}, nil
				}}
				if g, _ := goal.goal(); !goal.settle(refute(g)) {
					return false
				}
				totality.Refutations = append(totality.Refutations, goal.refutation)
			}
		}
	}
	for _, f := range functions {
		th.operators[f.Index].total.CompareAndSwap(nil, totality)
	}
	return true
}
