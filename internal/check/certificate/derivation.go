package certificate

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"reprove/checker"
	"reprove/internal/read/flat"
	"reprove/internal/read/model"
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

// addDerivations gives each instance of a block a file with the facts of its steps.
func (c *Certificate) addDerivations(block *model.Block, steps []Step) (added []Derivation) {
	byInstance := map[int][]Step{}
	for _, step := range steps {
		if step.Derived {
			byInstance[step.Instance] = append(byInstance[step.Instance], step)
		}
	}
	for _, instance := range slices.Sorted(maps.Keys(byInstance)) {
		logic := byInstance[instance][0].Logic
		var claims []int
		var facts []*checker.Fact
		for _, step := range byInstance[instance] {
			claims = append(claims, logic.Claims[model.Find(block.AllClaims(), step.Claim)])
			facts = append(facts, step.Fact)
		}
		c.derivations++
		file := fmt.Sprintf("%s/%04d-%s.json", derivationsFolder, c.derivations, plainName(block.Name))
		text, _ := json.Marshal(Record(block.Name, logic, claims, facts)) // plain data, which cannot fail
		c.contents[file] = append(text, '\n')
		added = append(added, Derivation{instance, file, c.addQueries(queriesOf(facts))})
	}
	return added
}

func queriesOf(facts []*checker.Fact) (scripts []string) {
	for _, fact := range facts {
		for _, h := range fact.Hypotheses() {
			if h.Kind == checker.BySolver {
				scripts = append(scripts, h.Name)
			}
		}
	}
	return scripts
}

// Record returns the derivation of some facts, of which each proves the claim with its number.
func Record(name string, logic *flat.Theory, claims []int, facts []*checker.Fact) *checker.Derivation {
	d := &checker.Derivation{Format: checker.Format, Version: checker.Version, Name: name, Theory: logic.Flat}
	r := recorder{d, logic.NewTable(), map[*checker.Term]int{}, map[*checker.Fact]int{}}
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
