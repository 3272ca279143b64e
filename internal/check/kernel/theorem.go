// Package kernel is the only code that can make a Theorem.
//
// A claim is proved by refuting goals, each a set of facts that a counterexample would meet.
// Tactics choose steps, and the kernel takes them: a step turns a goal into cases such that any
// counterexample is in one of them. So a fault in a tactic can lose a proof, but cannot forge one.
//
// The kernel takes for granted that the equations terminate and are confluent.
// docs/trust.md says what else is trusted.
package kernel

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"reprove/internal/check/kernel/symbolic"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A Theory is a transition system, and what has been proved of its functions. Goroutines may share it.
type Theory struct {
	*evaluator
	totalities []atomic.Pointer[Totality] // by Symbol.Index
	axioms     func() []*Theorem
}

// evaluator lends a Theory its methods, under a name that no other package can assign to.
type evaluator = symbolic.Theory

// New returns the theory of a system, which is an instance of the block's.
func New(block *model.Block, system *model.System) *Theory {
	th := &Theory{totalities: make([]atomic.Pointer[Totality], 2*len(system.Module.Symbols))}
	th.evaluator = symbolic.New(block, system, func(f *term.Symbol) bool { return th.Totality(f) != nil })
	th.axioms = sync.OnceValue(th.findAxioms)
	return th
}

// A Theorem is a statement that holds in one Theory, given the claims that it lists as assumed.
// Any package can write the zero Theorem, so every rule rejects it.
type Theorem struct {
	theory    *Theory
	claim     *model.Claim // nil for a fact that a tactic derived
	assertion *Assertion   // nil where it cannot serve as a lemma
	uses      []*model.Claim
	assumed   []*model.Claim
	states    int // of a theorem from Visited

	// Of a theorem from Induction.Conclude.
	conjecture  *Conjecture
	refutations []*Refutation
	siblings    []*Theorem
}

// Theory returns the theory in which t holds.
func (t *Theorem) Theory() *Theory { return t.theory }

// Claim returns what the user stated, or nil for a derived fact.
func (t *Theorem) Claim() *model.Claim { return t.claim }

// Assertion returns the theorem as a formula, or nil where it cannot serve as a lemma.
func (t *Theorem) Assertion() *Assertion { return t.assertion }

// Uses returns the other claims that the proof itself appeals to.
func (t *Theorem) Uses() []*model.Claim { return slices.Clone(t.uses) }

// Assumed returns the claims taken on trust that t rests on, however indirectly.
func (t *Theorem) Assumed() []*model.Claim { return slices.Clone(t.assumed) }

// Proof returns the conjecture that t settles and the refutations of its goals, or nil.
func (t *Theorem) Proof() (*Conjecture, []*Refutation) { return t.conjecture, t.refutations }

// Siblings returns the theorems of the same induction that the proof uses as hypotheses.
func (t *Theorem) Siblings() []*Theorem { return slices.Clone(t.siblings) }

// theorem records that claim was proved from the lemmas.
func (th *Theory) theorem(claim *model.Claim, lemmas ...*Theorem) *Theorem {
	t := &Theorem{theory: th, claim: claim}
	for _, lemma := range lemmas {
		t.uses, t.assumed = union(t.uses, lemma.claim), union(t.assumed, lemma.assumed...)
	}
	return t
}

// Assume takes a claim on trust. Whatever is proved from the result lists the claim as assumed.
func (th *Theory) Assume(claim *model.Claim) *Theorem {
	assertion, _ := th.Assert(claim) // a claim with no formula is still assumed, but is no lemma
	return &Theorem{theory: th, claim: claim, assertion: assertion, assumed: []*model.Claim{claim}}
}

// Axioms returns the equations that the module's parameter theories demand of every instance.
func (th *Theory) Axioms() []*Theorem { return slices.Clone(th.axioms()) }

func (th *Theory) findAxioms() []*Theorem {
	var axioms []*Theorem
	for _, eq := range th.System().Module.Equations {
		if !eq.Axiom || !eq.Nonexec && eq.Cond == nil { // evaluation applies the latter by itself
			continue
		}
		then := term.Condition{{Left: eq.Left, Right: eq.Right}}
		if assertion, err := th.Assert(&model.Claim{Kind: model.Equation, Given: eq.Cond, Then: then}); err == nil {
			assertion.claim = nil
			axioms = append(axioms, &Theorem{theory: th, assertion: assertion})
		}
	}
	return axioms
}

// Adopt restates another block's theorem in this theory. The claim must be the same statement,
// and this theory may add only new sorts and helper functions to the other.
func (th *Theory) Adopt(claim *model.Claim, from *Theorem) (*Theorem, error) {
	if from.theory == nil || from.claim == nil || from.claim.Pos != claim.Pos || from.claim.Text != claim.Text {
		return nil, errors.New("it is not the statement that was proved")
	}
	if !th.Extends(from.theory.evaluator, claim.Kind != model.Equation) {
		return nil, errors.New("this block changes the system that it was proved for")
	}
	assertion, _ := th.Assert(claim)
	return &Theorem{theory: th, claim: claim, assertion: assertion, assumed: from.assumed}, nil
}

// union adds to set each item that it lacks, but for the zero value.
func union[T comparable](set []T, items ...T) []T {
	var zero T
	for _, item := range items {
		if item != zero && !slices.Contains(set, item) {
			set = append(slices.Clip(set), item)
		}
	}
	return set
}
