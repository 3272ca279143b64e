// Package outline retells a proof as data for people to read: its base case and steps, the cases
// that they split into, and why each is closed, all in the user's syntax.
//
// Nothing here is trusted.
package outline

import (
	"fmt"
	"slices"
	"strings"

	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/search/prove"
	"reprove/internal/settle"
	"reprove/rewrite/term"
)

// A Proof is the induction for one statement. It has open cases if the statement is not proved.
type Proof struct {
	Name, Statement  string
	Source           Source
	Proved, OverRuns bool
	Conjectured      bool   // it is an argument that a sample suggests, and has no cases
	Method           string // such as "by structural induction on L"
	Parts            []*Part
	Uses             []string // the names of the other statements that it appeals to
}

// OpenParts returns the parts that have an open case.
func (p *Proof) OpenParts() []*Part {
	return slices.DeleteFunc(slices.Clone(p.Parts), func(part *Part) bool { return part.Closing != Open })
}

// A Source says where a statement comes from.
type Source string

// The sources.
const (
	Stated   Source = "claim"
	Inferred Source = "inferred lemma"
)

// A Part is what is shown of the initial states, of one rule, or with neither, of the statement as a whole.
type Part struct {
	Base        bool
	Rule        *term.Statement
	Text        string       // the rule as the module has it
	Constructor *term.Symbol // the last step of a history

	// Case works out the cases when it is first called, since that takes a search.
	Case func() *Case

	Closing Closing  // the weightiest among its cases
	Uses    []string // the other statements that it appeals to
}

// A Case is a supposed counterexample, and the argument that there is none.
type Case struct {
	// The Lead, such as "Suppose that this step breaks it:", goes before the states and facts.
	Lead          Sentence
	Before, After *term.Term // nil where there is no such state
	Facts         []string

	// The Argument is sentences. It ends in a contradiction, or else says how Cases come about.
	Argument []Sentence
	Cases    []*Case
	Open     bool
}

// A Closing is what it takes to close a case. Later ones are weightier.
type Closing int

// The closings.
const (
	Impossible Closing = iota // simplification leaves no counterexample
	ByHypothesis
	ByReasoning // arithmetic, or the equations
	ByLemma     // or by the hypothesis for another claim
	Open
)

// A Book outlines the proofs of one block. It tells each inferred lemma only once.
type Book struct {
	scope *script.Scope
	told  map[string]bool // by statement
}

// NewBook returns a book with no proofs yet.
func NewBook(block *model.Block) *Book {
	return &Book{scope: script.NewScope(block), told: map[string]bool{}}
}

// Proofs returns the outline for a verdict, or nil if no induction is behind it. It also returns those
// of the inferred lemmas that this rests on, but for any that it has returned before.
func (b *Book) Proofs(v *settle.Verdict) (own *Proof, support []*Proof) {
	switch {
	case v.Argument != nil:
		own = b.ranking(v)
	case v.Survey != nil:
		return b.proof(v.Teller, v.Survey, Stated, false), nil
	case v.Proof != nil && v.Proof.Account.Kept != nil:
		return b.keeping(v.Teller, v.Proof.Account.Kept)
	case v.Proof != nil:
		own = b.proof(v.Teller, v.Proof.Account, Stated, true)
	}
	if v.Proof == nil {
		return own, nil
	}
	for _, lemma := range v.Proof.Support() {
		if statement := b.scope.Statement(lemma.Claim); !b.told[statement] {
			b.told[statement] = true
			support = append(support, b.proof(v.Teller, lemma.Account, Inferred, true))
		}
	}
	return own, support
}

// keeping outlines a proof about the system that keeps its evidence. Its lemmas need not hold of the user's system.
func (b *Book) keeping(teller *prove.Teller, kept *prove.Theorem) (own *Proof, support []*Proof) {
	var rules []string
	for i, rule := range teller.Prover.System.Rules {
		if teller.Prover.Keeping.Kept[i] != nil {
			rules = append(rules, prove.Place{Rule: rule}.RuleName())
		}
	}
	changed := ", in the system that keeps what is dropped by " + strings.Join(rules, " and ")
	teller = &prove.Teller{Prover: teller.Prover.ForKeeping(), Declared: teller.Declared}
	for _, lemma := range kept.Support() {
		support = append(support, b.proof(teller, lemma.Account, Inferred, true))
		support[len(support)-1].Method += changed
	}
	own = b.proof(teller, kept.Account, Stated, true)
	own.Method += changed + ". That system can follow each run of yours, so the claim holds of yours too"
	return own, support
}

func (b *Book) proof(teller *prove.Teller, a *prove.Account, source Source, proved bool) *Proof {
	p := &Proof{Name: a.Claim.Name, Statement: b.scope.Statement(a.Claim), Source: source, Proved: proved,
		OverRuns: len(a.Goals) > 0 && a.Goals[0].Base, Method: method(a)}
	for _, g := range a.Goals {
		part := newPart(teller, a, g)
		p.Parts = append(p.Parts, part)
		for _, name := range part.Uses {
			if !slices.Contains(p.Uses, name) {
				p.Uses = append(p.Uses, name)
			}
		}
	}
	if a.Claim.Kind == model.Refines && proved {
		p.Method, p.OverRuns = "rule by rule", false
		p.Parts = append(imageParts(teller.Prover.System, a.Claim), groundsPart(p.Uses))
	}
	return p
}

func method(a *prove.Account) string {
	switch a.Method {
	case model.Induction:
		return "by induction on the length of a run"
	case model.InductionOn:
		var names []string
		for _, v := range a.On {
			names = append(names, v.Name())
		}
		return "by structural induction on " + strings.Join(names, " and then ")
	}
	return "by simplification and cases"
}

// ruleText returns a rule without its label and attributes.
func ruleText(rule *term.Statement) string {
	text := printer.Pair(rule.Left, "=>", rule.Right)
	if len(rule.Cond) > 0 {
		text += " if " + printer.Condition(rule.Cond)
	}
	return text
}

// RuleName names the rule of a step: by its label, else by its line, and "init" where there is none.
func RuleName(rule *term.Statement) string {
	switch {
	case rule == nil:
		return "init"
	case rule.Label == "":
		return fmt.Sprintf("line %d", rule.Pos.Line)
	}
	return rule.Label
}
