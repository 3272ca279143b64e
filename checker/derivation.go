package checker

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// The format of a stored Derivation. The version changes whenever a rule does.
const (
	Format  = "reprove derivation"
	Version = 2
)

// A replay may do this much work, in steps and words of memory, and this much more for each term and step that it has.
const (
	baseWork = 1 << 25
	itemWork = 1 << 9
)

// A Derivation is a flat theory with proofs of some of its claims, as plain data. Nothing in it is trusted.
type Derivation struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Name    string `json:"name"`

	Theory *Flat         `json:"theory"`
	Terms  []StoredTerm  `json:"terms"`
	Steps  []StoredStep  `json:"steps"`
	Proofs []StoredProof `json:"proofs"`
}

// A StoredTerm has earlier terms as its arguments. A Lambda has its variables and then its body.
type StoredTerm struct {
	Head
	Text string `json:"text,omitzero"`
	Args []int  `json:"args,omitzero"`
}

// A StoredStep applies a rule to some terms, and to the facts of earlier steps.
type StoredStep struct {
	Rule     string `json:"rule"`
	Terms    []int  `json:"terms,omitzero"`
	Premises []int  `json:"premises,omitzero"`
}

// A StoredProof says which step ends the proof of a claim.
type StoredProof struct {
	Claim int `json:"claim"`
	Step  int `json:"step"`
}

// ReadDerivation reads the JSON of a derivation.
func ReadDerivation(text []byte) (*Derivation, error) {
	d, decoder := &Derivation{}, json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(d); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("there is more text after the derivation")
	}
	if d.Format != Format || d.Version != Version || d.Theory == nil {
		return nil, fmt.Errorf("it is no %s of version %d", Format, Version)
	}
	return d, nil
}

// Replay takes each step again, and returns a fact for each of the proofs. The solver is as in a Table.
func (d *Derivation) Replay(solver func(query string) bool) (proofs []*Fact, err error) {
	th, err := NewTheory(d.Theory)
	if err != nil {
		return nil, err
	}
	tb := th.NewTable()
	tb.Solver, tb.maxWork = solver, baseWork+itemWork*int64(len(d.Terms)+len(d.Steps))
	var terms []*Term
	var facts []*Fact
	termsAt := func(places []int) []*Term { return mapped(places, func(at int) *Term { return terms[at] }) }
	err = Guarded(func() {
		for _, stored := range d.Terms {
			terms = append(terms, tb.restore(stored, termsAt(stored.Args)))
		}
		for _, step := range d.Steps {
			require(rules[step.Rule] != nil, "a step names no rule")
			premises := mapped(step.Premises, func(at int) *Fact { return facts[at] })
			fact := tb.Derive(rules[step.Rule], termsAt(step.Terms), premises...)
			require(fact != nil, "a rule does not apply")
			facts = append(facts, fact)
		}
		for _, proof := range d.Proofs {
			name := th.claims[proof.Claim].name
			require(facts[proof.Step].Proves(proof.Claim), Refusal(fmt.Sprintf("the proof of %q ends elsewhere", name)))
			proofs = append(proofs, facts[proof.Step])
		}
	})
	tb.maxWork = 0
	if err != nil {
		return nil, fmt.Errorf("after %d terms and %d steps: %w", len(terms), len(facts), err)
	}
	return proofs, nil
}

func (tb *Table) restore(stored StoredTerm, args []*Term) *Term {
	switch stored.Form {
	case Literal:
		return tb.Literal(stored.Type.Literals, stored.Text)
	case Lambda:
		return tb.Lambda(args[:len(args)-1], args[len(args)-1])
	}
	return tb.Make(stored.Head, args...)
}
