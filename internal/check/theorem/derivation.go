package theorem

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"reprove/checker"
	"reprove/internal/read/model"
)

// Derived returns the theorem that a fact of the checker states.
// A hypothesis of the fact that is the claim of one of the lemmas, or of what those are given, is met by that.
func (th *Theory) Derived(claim *model.Claim, fact *checker.Fact, lemmas []*Theorem) (*Theorem, error) {
	logic, err := th.Logic()
	if err != nil {
		return nil, err
	}
	formula, err := logic.Formula(claim)
	if err != nil {
		return nil, err
	}
	states := false
	err = checker.Guarded(func() {
		table := logic.NewTable()
		from, _ := fact.Sides()
		isOther := func(t *checker.Term) bool { return t != table.Read(formula) }
		states = from == nil && !slices.ContainsFunc(table.Use(fact).Clause(), isOther) // Use refuses another theory's
	})
	if !states {
		return nil, cmp.Or(err, errors.New("the derivation ends in another formula than the claim"))
	}
	return th.conclude(claim, fact, lemmas), nil
}

// conclude is Derived for a fact that is known to state the claim in this flat theory.
func (th *Theory) conclude(claim *model.Claim, fact *checker.Fact, lemmas []*Theorem) *Theorem {
	t := &Theorem{theory: th, claim: claim, derived: true}
	for _, h := range fact.Hypotheses() {
		switch {
		case h.Kind == checker.Axiom && !th.system.Module.Loose:
		case h.Kind == checker.BySolver:
			t.queries = union(t.queries, h.Name)
		case th.stating(h, lemmas) != nil:
			t.restOn(th.stating(h, lemmas))
		default:
			t.hypotheses = union(t.hypotheses, h.Name)
		}
	}
	return t
}

// stating returns the theorem whose claim a hypothesis names and states, or nil.
func (th *Theory) stating(h *checker.Hypothesis, lemmas []*Theorem) *Theorem {
	logic, _ := th.Logic()
	for _, lemma := range slices.Backward(lemmas) {
		for _, t := range append([]*Theorem{lemma}, lemma.given...) {
			if i, stated := logic.Claims[t.claim]; stated && t.theory == th && t.claim.Name == h.Name && h.States(i) {
				return t
			}
		}
	}
	return nil
}

// Proofs are the facts of a stored derivation that has been taken again.
type Proofs struct {
	theory *Theory
	facts  map[int]*checker.Fact // by the number of the claim
}

// Replay has the checker take the steps of a derivation, which must be about just this theory.
func (th *Theory) Replay(d *checker.Derivation, solver func(query string) bool) (*Proofs, error) {
	logic, err := th.Logic()
	if err != nil {
		return nil, err
	}
	own, ownErr := json.Marshal(logic.Flat)
	stored, storedErr := json.Marshal(d.Theory)
	if cmp.Or(ownErr, storedErr) != nil || !bytes.Equal(own, stored) {
		return nil, errors.New("its flat theory is not that of the sources")
	}
	// JSON spells some different strings alike, so the steps are taken in the theory as it was read.
	again := *d
	again.Theory = logic.Flat
	facts, err := again.Replay(solver)
	proofs := &Proofs{th, map[int]*checker.Fact{}}
	for i, fact := range facts {
		proofs.facts[d.Proofs[i].Claim] = fact
	}
	return proofs, err
}

// Theorem is Derived for the stored proof of a claim.
func (p *Proofs) Theorem(claim *model.Claim, lemmas []*Theorem) (*Theorem, error) {
	if p != nil && p.theory != nil {
		logic, _ := p.theory.Logic()
		if i, stated := logic.Claims[claim]; stated && p.facts[i] != nil {
			return p.theory.conclude(claim, p.facts[i], lemmas), nil
		}
	}
	return nil, errors.New("no derivation proves it")
}
