package infer

import (
	"slices"

	"reprove/internal/search/prove"
)

// Some lemmas are proposed before any counterexample asks for them.

// proposeObvious proposes what users take for granted.
func (r *Session) proposeObvious() {
	r.proposeBorneOut(r.shapes(false), r.keys(r.states), r.premises(), r.dialBounds())
	for _, c := range r.shapes(true) {
		r.propose(c)
	}
}

// survey proposes all plain lemmas that the sample bears out, and keeps those that are inductive together.
func (r *Session) survey() {
	r.proposeGroundwork(r.countedPremises(), r.provenance())
	var surveyed []*lemma
	for _, c := range r.pairs() {
		// One that stands already, as a key does, may rest on more than plain lemmas.
		before := r.guesses
		if l := r.propose(c); r.guesses > before {
			surveyed = append(surveyed, l)
		}
	}
	r.in.MaxCost, r.in.Steps = quickCost, surveySteps
	for isSettled := false; !isSettled; {
		isSettled = true
		for _, l := range surveyed {
			for rule := prove.Base; rule < r.in.Rules() && !l.Withdrawn; rule++ {
				if r.in.Show(l.Conjecture, rule, nil) != nil {
					r.tell("withdraws", l.Conjecture, rule)
					l.Withdrawn, isSettled = true, false
				}
			}
		}
	}
}

// surveySteps is what one goal of a plain lemma may take.
const surveySteps = 60_000

// layGroundwork proposes the lemmas that no one counterexample would single out. It is done again when one of them has
// turned out false, since that may have stood in for a weaker one.
func (r *Session) layGroundwork() {
	r.isShaken = false
	cubes := r.outvoted()
	if r.isForward() {
		cubes = append(cubes, r.countedPremises()...)
	}
	r.hasQuorums = len(cubes) > 0
	if r.isForward() {
		cubes = slices.Concat(cubes, r.provenance(), r.paths(), r.reports())
	}
	r.proposeGroundwork(cubes)
}

func (r *Session) proposeGroundwork(cubes ...[]*cube) {
	for _, l := range r.proposeBorneOut(cubes...) {
		l.isGroundwork = true
	}
}

// proposeBorneOut proposes to deny each cube that no sampled state meets.
func (r *Session) proposeBorneOut(cubes ...[]*cube) (lemmas []*lemma) {
	for _, c := range slices.Concat(cubes...) {
		if c.find(r.states) == nil {
			lemmas = append(lemmas, r.propose(c))
		}
	}
	return lemmas
}
