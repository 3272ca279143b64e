// Package theorem is the only code that can say that a claim holds.
//
// It has no rules of its own. Each Theorem comes from a checker: that of the logic for an inductive proof, or the one
// for traces, finite systems, Markov chains or stage graphs. docs/trust.md says what else is trusted.
package theorem

import (
	"slices"
	"sync"

	"reprove/internal/read/flat"
	"reprove/internal/read/model"
)

// A Theory is one instance of a block. Goroutines may share it.
type Theory struct {
	system  *model.System
	logic   func() (*flat.Theory, error)
	extends sync.Map // by extension
}

// New returns the theory of a system, which is an instance of the block's.
func New(block *model.Block, system *model.System) *Theory {
	logic := func() (*flat.Theory, error) { return flat.New(system, block.AllClaims()) }
	return &Theory{system: system, logic: sync.OnceValues(logic)}
}

// System returns what the theory is about.
func (th *Theory) System() *model.System { return th.system }

// Logic returns the theory as the checker sees it. The error says why no inductive proof can speak of it.
func (th *Theory) Logic() (*flat.Theory, error) { return th.logic() }

// A Theorem is a claim that holds in one Theory, given what it lists as assumed and its hypotheses.
// Any package can write the zero Theorem, so all that takes one rejects it.
type Theorem struct {
	theory     *Theory
	claim      *model.Claim
	given      []*Theorem // that it rests on, and that have no derivation in this theory
	assumed    []*model.Claim
	hypotheses []string
	queries    []string
	derived    bool
	states     int
}

// Claim returns what the user stated.
func (t *Theorem) Claim() *model.Claim { return t.claim }

// IsDerived reports whether t has a derivation in the logic.
func (t *Theorem) IsDerived() bool { return t.derived }

// Given returns the claims that t rests on, however indirectly, and that are settled in some other way.
func (t *Theorem) Given() (claims []*model.Claim) {
	for _, lemma := range t.given {
		claims = append(claims, lemma.claim)
	}
	return claims
}

// Assumed returns the claims taken on trust that t rests on, however indirectly.
func (t *Theorem) Assumed() []*model.Claim { return slices.Clone(t.assumed) }

// Hypotheses returns the premises about the specification that t rests on, such as that a function terminates.
func (t *Theorem) Hypotheses() []string { return slices.Clone(t.hypotheses) }

// Queries returns the arithmetic in a derivation for which there is only the solver's word.
func (t *Theorem) Queries() []string { return slices.Clone(t.queries) }

// theorem records that a claim was proved from some lemmas.
func (th *Theory) theorem(claim *model.Claim, lemmas ...*Theorem) *Theorem {
	t := &Theorem{theory: th, claim: claim}
	for _, lemma := range lemmas {
		t.restOn(lemma)
	}
	return t
}

func (t *Theorem) restOn(lemma *Theorem) {
	t.given, t.assumed = union(t.given, lemma), union(t.assumed, lemma.assumed...)
	t.hypotheses, t.queries = union(t.hypotheses, lemma.hypotheses...), union(t.queries, lemma.queries...)
}

// Assume takes a claim on trust. Whatever is proved from the result lists the claim as assumed.
func (th *Theory) Assume(claim *model.Claim) *Theorem {
	return &Theorem{theory: th, claim: claim, assumed: []*model.Claim{claim}}
}

// union adds to a set each item that it lacks.
func union[T comparable](set []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(set, item) {
			set = append(slices.Clip(set), item)
		}
	}
	return set
}
