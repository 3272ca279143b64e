// Package replay writes proofs down as plain data, and has the kernel take their steps again.
//
// It searches for nothing, and is not trusted: whatever a Proof holds, only the kernel makes theorems.
package replay

import (
	"math/big"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
	"reprove/rewrite/term"
)

// A Proof is the proofs of some claims, with those of all that was derived for them.
type Proof struct {
	Totalities []Totality  `json:"totalities,omitempty"`
	Inductions []Induction `json:"inductions"`

	// Queries are the SMT-LIB scripts that the solver found unsatisfiable, in the order of the steps.
	Queries []string `json:"-"`
}

// A Totality shows that functions give values. They are named by their places in the signature.
type Totality struct {
	Functions []int   `json:"functions"`
	Goals     []*Step `json:"goals"`
}

// An Induction is conjectures that are proved together. It may use those of earlier ones.
type Induction struct {
	Scheme      kernel.Scheme `json:"scheme"`
	Conjectures []Conjecture  `json:"conjectures"`
}

// A Conjecture is a claim of the user's, or a formula of the prover's own, with a refutation of each goal.
// With neither, it is the conjecture that its scheme brings along.
type Conjecture struct {
	Claim     string   `json:"claim,omitempty"`
	Pattern   *Term    `json:"pattern,omitempty"`
	Violation *Formula `json:"violation,omitempty"`
	On        []*Term  `json:"on,omitempty"`
	Goals     []*Step  `json:"goals"` // null where simplification refutes the goal
}

// A Step is a step of the kernel, and the refutations of the cases that it leaves.
type Step struct {
	Rule    kernel.Rule `json:"rule"`
	Fact    int         `json:"fact,omitempty"`
	Item    int         `json:"item,omitempty"`
	Formula *Formula    `json:"formula,omitempty"`
	Term    *Term       `json:"term,omitempty"`
	Source  *Source     `json:"source,omitempty"`
	State   int         `json:"state,omitempty"`
	Values  [][2]*Term  `json:"values,omitempty"`
	Factors []*big.Int  `json:"factors,omitempty"`
	Cases   []*Step     `json:"cases,omitempty"`
}

// A Source is what a step instantiates: a lemma by its name, an axiom of a parameter theory,
// or a conjecture of this or an earlier induction. Places count from 1.
type Source struct {
	Lemma      string `json:"lemma,omitempty"`
	Axiom      int    `json:"axiom,omitempty"`
	Induction  int    `json:"induction,omitempty"`
	Conjecture int    `json:"conjecture,omitempty"`
}

// Record writes down the proofs of theorems from one theory. A lemma that the user stated is
// referred to by name, and any other comes with its own proof.
func Record(theorems ...*kernel.Theorem) *Proof {
	r := &recorder{Proof: &Proof{}, wanted: theorems, places: map[*kernel.Conjecture]Source{}}
	for _, t := range theorems {
		r.theory = t.Theory()
		r.record(t)
	}
	if r.theory != nil {
		r.recordTotalities()
	}
	return r.Proof
}

type recorder struct {
	*Proof
	theory *kernel.Theory
	wanted []*kernel.Theorem
	places map[*kernel.Conjecture]Source
	terms  []*term.Term // all that the proofs speak of
}

// isStated reports whether a theorem is of a claim in the user's file.
func isStated(t *kernel.Theorem) bool { return t.Claim() != nil && !t.Claim().IsInferred() }

// record adds the induction that proves t, after those that it rests on.
func (r *recorder) record(t *kernel.Theorem) {
	c, _ := t.Proof()
	if _, recorded := r.places[c]; recorded || c == nil {
		return
	}
	members := []*kernel.Theorem{t}
	for _, other := range r.wanted {
		if d, _ := other.Proof(); d != nil && d.Induction() == c.Induction() && other != t {
			members = append(members, other)
		}
	}
	for i := 0; i < len(members); i++ {
		for _, sibling := range members[i].Siblings() {
			if !slices.Contains(members, sibling) {
				members = append(members, sibling)
			}
		}
		_, refutations := members[i].Proof()
		for _, refutation := range refutations {
			refutation.Walk(func(step *kernel.Refutation) {
				if lemma := step.Step().Lemma; lemma != nil && (!isStated(lemma) || slices.Contains(r.wanted, lemma)) {
					r.record(lemma)
				}
			})
		}
	}
	order := c.Induction().Conjectures()
	place := func(t *kernel.Theorem) int { c, _ := t.Proof(); return slices.Index(order, c) }
	slices.SortFunc(members, func(a, b *kernel.Theorem) int { return place(a) - place(b) })
	for i, member := range members {
		r.places[order[place(member)]] = Source{Induction: len(r.Inductions) + 1, Conjecture: i + 1}
	}
	induction := Induction{Scheme: c.Induction().Scheme()}
	for _, member := range members {
		induction.Conjectures = append(induction.Conjectures, r.conjecture(member))
	}
	r.Inductions = append(r.Inductions, induction)
}

func (r *recorder) conjecture(t *kernel.Theorem) (written Conjecture) {
	c, refutations := t.Proof()
	if t.Claim() != nil {
		r.terms = append(r.terms, logic.ClaimTerms(t.Claim())...)
	}
	if a := t.Assertion(); isStated(t) {
		written.Claim = t.Claim().Name
	} else if a != nil {
		written.Pattern, written.Violation = r.term(a.Pattern()), r.formula(a.Violation())
	}
	for _, v := range c.On() {
		written.On = append(written.On, r.term(v))
	}
	written.Goals = r.steps(refutations)
	return written
}

func (r *recorder) steps(refutations []*kernel.Refutation) []*Step {
	steps := make([]*Step, len(refutations))
	for i, refutation := range refutations {
		step := refutation.Step()
		if step.Rule == kernel.Evident {
			continue
		}
		if step.Rule == kernel.Solver {
			r.Queries = append(r.Queries, refutation.Query())
		}
		steps[i] = &Step{Rule: step.Rule, Fact: step.Fact, Item: step.Item, Formula: r.formula(step.Formula),
			Term: r.term(step.Term), Source: r.source(step), State: step.State, Values: r.values(step.Values), Factors: step.Factors}
		steps[i].Cases = r.steps(refutation.Cases())
	}
	return steps
}

func (r *recorder) source(step kernel.Step) *Source {
	c := step.Hypothesis
	if step.Lemma != nil {
		r.terms = append(r.terms, step.Lemma.Assertion().Violation().Terms()...)
		c, _ = step.Lemma.Proof()
	}
	switch place, ok := r.places[c]; {
	case ok:
		return &place
	case step.Lemma == nil:
		return nil
	case step.Lemma.Claim() != nil:
		return &Source{Lemma: step.Lemma.Claim().Name}
	}
	return &Source{Axiom: slices.Index(r.theory.Axioms(), step.Lemma) + 1}
}

// recordTotalities adds the proofs about all functions that the other proofs may meet.
func (r *recorder) recordTotalities() {
	system := r.theory.System()
	for _, group := range logic.Calls(system.Module, append(logic.SystemTerms(system), r.terms...)...) {
		if totality := r.theory.Totality(group[0]); totality != nil {
			written := Totality{Goals: r.steps(totality.Refutations)}
			for _, f := range totality.Functions {
				written.Functions = append(written.Functions, f.Index)
			}
			r.Totalities = append(r.Totalities, written)
		}
	}
}
