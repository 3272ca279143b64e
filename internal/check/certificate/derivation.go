package certificate

import (
	"reprove/checker"
)

// firstBound is the number of the first variable with which Lambdas are stored. No prover counts that far.
const firstBound = 1 << 28

// A recorder numbers the terms and steps of some proofs, each once.
type recorder struct {
	*checker.Derivation
	table *checker.Table
	terms map[*checker.Term]int
	steps map[*checker.Fact]int
}

// Record returns the derivation of some facts, of which each proves the claim with its number.
func Record(name string, flat *checker.Flat, th *checker.Theory, claims []int, facts []*checker.Fact) *checker.Derivation {
	d := &checker.Derivation{Format: checker.Format, Version: checker.Version, Name: name, Theory: flat}
	r := recorder{d, th.NewTable(), map[*checker.Term]int{}, map[*checker.Fact]int{}}
	for i, fact := range facts {
		d.Proofs = append(d.Proofs, checker.StoredProof{Claim: claims[i], Step: r.step(fact)})
	}
	return d
}

func (r recorder) step(fact *checker.Fact) int {
	if at, known := r.steps[fact]; known {
		return at
	}
	rule, terms, premises := fact.Derivation()
	if rule == nil {
		return r.step(premises[0])
	}
	stored := checker.StoredStep{Rule: rule.String()}
	for _, t := range terms {
		stored.Terms = append(stored.Terms, r.term(r.table.Import(t)))
	}
	for _, premise := range premises {
		stored.Premises = append(stored.Premises, r.step(premise))
	}
	r.steps[fact], r.Steps = len(r.Steps), append(r.Steps, stored)
	return r.steps[fact]
}

func (r recorder) term(t *checker.Term) int {
	if at, known := r.terms[t]; known {
		return at
	}
	args := t.Args()
	if t.Form() == checker.Lambda {
		args = r.opened(t)
	}
	stored := checker.StoredTerm{Head: t.Head(), Text: t.Text()}
	for _, arg := range args {
		stored.Args = append(stored.Args, r.term(arg))
	}
	r.terms[t], r.Terms = len(r.Terms), append(r.Terms, stored)
	return r.terms[t]
}

// opened returns variables for those of a Lambda, and then its body.
func (r recorder) opened(lambda *checker.Term) (args []*checker.Term) {
	first := firstBound
	for _, outer := range lambda.Variables(nil) {
		first = max(first, int(outer.Head().N)+1)
	}
	for i, typ := range lambda.Binds() {
		args = append(args, r.table.Var(first+i, typ))
	}
	return append(args, r.table.Open(lambda, args...))
}
