package main

import (
	"errors"
	"fmt"
	"slices"

	"reprove/checker"
)

// A status says how a claim stands. A later one is worse.
type status int

const (
	proved status = iota
	assumed
	notJudged
	open
	statuses
)

// A result is what became of a claim.
type result struct {
	name    string
	status  status
	formula string // that the checker accepted
	notes   []string
}

func (r *result) note(at status, format string, args ...any) {
	r.status = max(r.status, at)
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

// A section is the results of one instance of a block.
type section struct {
	heading string
	theory  []string
	results []*result
}

type judge struct {
	folder
	showTheory bool
}

// maxResults bounds the claims of a certificate, each counted once for each instance of its block.
const maxResults = 1 << 20

func judgeFolder(dir string, showTheory bool) (sections []section, err error) {
	files, err := readFolder(dir)
	if err != nil {
		return nil, err
	}
	m, err := files.manifest()
	if err != nil {
		return nil, err
	}
	j, results := &judge{files, showTheory}, 0
	for _, b := range m.Blocks {
		results += min(b.Instances, maxResults) * (1 + len(b.Claims))
		if b.Instances < 1 || results > maxResults {
			return nil, fmt.Errorf("%s has no instance, or there are more than %d results", b.Name, maxResults)
		}
		own, err := j.block(b)
		if err != nil {
			return nil, err
		}
		sections = append(sections, own...)
	}
	return sections, nil
}

func (j *judge) block(b block) ([]section, error) {
	sections, derived := make([]section, b.Instances), map[int]bool{}
	for i := range sections {
		sections[i].heading = "proof " + b.Name
		if b.Instances > 1 {
			sections[i].heading += fmt.Sprintf(", instance %d", i+1)
		}
	}
	for _, stored := range b.Derivations {
		if stored.Instance < 0 || stored.Instance >= b.Instances || derived[stored.Instance] {
			return nil, fmt.Errorf("%s is for no further instance of %s", stored.File, b.Name)
		}
		if err := j.derivation(&sections[stored.Instance], stored); err != nil {
			return nil, fmt.Errorf("%s: %w", stored.File, err)
		}
		derived[stored.Instance] = true
	}
	steps := map[place]step{}
	for _, s := range b.Steps {
		steps[s.place] = s // the last counts
	}
	for i := range sections {
		sections[i].addUnshown(b, i, steps)
	}
	return sections, nil
}

// derivation adds to a section what the checker accepts of a file.
func (j *judge) derivation(s *section, stored derivationFile) error {
	text, err := j.file(stored.File)
	if err != nil {
		return err
	}
	d, err := checker.ReadDerivation(text)
	if err != nil {
		return err
	}
	// A leaf passes for now if its query is a file, and then stays with its claim as a hypothesis.
	facts, err := d.Replay(func(query string) bool { return j.queryFile(stored.Queries, query) != "" })
	if err != nil {
		return err
	}
	if len(facts) == 0 {
		return errors.New("it proves nothing")
	}
	s.heading += " (" + stored.File + ")"
	p := printer{facts[0].Theory().NewTable()}
	return checker.Guarded(func() {
		if j.showTheory {
			s.theory = p.theory(d.Theory)
		}
		for i, fact := range facts {
			claim := d.Proofs[i].Claim
			r := &result{name: d.Theory.Claims[claim].Name, formula: p.spell(p.Claim(claim))}
			j.addHypotheses(r, p, fact, stored.Queries)
			s.results = append(s.results, r)
		}
	})
}

// addHypotheses notes all that a fact rests on.
func (j *judge) addHypotheses(r *result, p printer, fact *checker.Fact, queries []string) {
	if p.IsLoose() {
		r.note(proved, "in each model of the equations")
	}
	for _, h := range fact.Hypotheses() {
		switch h.Kind {
		case checker.BySolver:
			r.note(notJudged, "if %s is unsatisfiable, which takes a solver", j.queryFile(queries, h.Name))
		case checker.Axiom:
			r.note(proved, "in each instance that meets %s: %s", h.Name, p.spell(h.Formula))
		default:
			r.note(assumed, "assuming %s: %s", h.Name, p.spell(h.Formula))
		}
	}
}

// addUnshown adds the manifest's word on the claims of an instance that are not proved.
func (s *section) addUnshown(b block, instance int, steps map[place]step) {
	shown := map[string]*result{}
	for _, r := range s.results {
		shown[r.name] = r
	}
	for _, claim := range b.Claims {
		if shown[claim.Name] == nil {
			r := &result{name: claim.Name}
			r.explain(steps[place{claim.Name, instance}])
			s.results = append(s.results, r)
			continue
		}
		for _, doubt := range claim.Doubts {
			shown[claim.Name].note(assumed, "`reprove check` left this in doubt: %s", doubt)
		}
	}
}

// explain says why a claim has no derivation.
func (r *result) explain(s step) {
	const elsewhere = "it rests on %s, which only `reprove verify` checks"
	switch {
	case s.Assume:
		r.note(assumed, "it is taken on trust")
	case s.Visit:
		r.note(notJudged, elsewhere, "a visit to all states")
	case s.Trace != nil:
		r.note(notJudged, elsewhere, "a run")
	case s.Chance != nil:
		r.note(notJudged, elsewhere, "a Markov chain")
	case s.Stages != nil:
		r.note(notJudged, elsewhere, "stage graphs")
	default:
		r.note(open, "the certificate has no proof of it")
	}
}
