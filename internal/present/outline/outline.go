// Package outline retells a proof as data for people to read: its base case and steps, the cases
// that they split into, and why each is closed, all in the user's syntax.
//
// Nothing here is trusted.
package outline

import (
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
	Derived  Source = "derived law"
)

// A Part is what is shown of the initial states, of one rule, or with neither, of the statement as a whole.
type Part struct {
	Base    bool
	Rule    *term.Statement
	Text    string // the rule as the module has it
	Purpose string // what is to be shown, where that is not simply the claim
	Case           // a supposed counterexample

	Closing Closing  // the weightiest among its cases
	Uses    []string // the other statements that it appeals to
}

// A Case is a supposed counterexample, and the argument that there is none.
type Case struct {
	// An outermost case has a Lead, such as "Suppose that this step breaks it:", to its states and facts.
	Lead          string
	Before, After *term.Term // nil where there is no such state
	Facts         []string
	// An inner one has what it adds to those around it.
	Given Sentence

	// The Argument is sentences. It ends in a contradiction, or else says how Cases come about.
	Argument []Sentence
	Cases    []*Case
	Open     bool
}

// A Sentence is prose with pieces of the user's syntax in it.
type Sentence []Phrase

// A Phrase is words, or with Code set, the user's syntax.
type Phrase struct {
	Text string
	Code bool
}

// A Closing is what it takes to close a case. Later ones are weightier.
type Closing int

// The closings.
const (
	Impossible Closing = iota // simplification leaves no counterexample
	ByHypothesis
	ByReasoning // arithmetic, the equations, or a derived law
	BySolver
	ByLemma // or by the hypothesis for another claim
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
	if v.Survey != nil {
		return b.proof(v.Survey, Stated, false), nil
	}
	if v.Proof == nil {
		return nil, nil
	}
	for _, lemma := range v.Proof.Support() {
		if statement := b.scope.Statement(lemma.Claim); !b.told[statement] {
			b.told[statement] = true
			support = append(support, b.proof(lemma.Account, Inferred, true))
		}
	}
	return b.proof(v.Proof.Account, Stated, true), support
}

func (b *Book) proof(a *prove.Account, source Source, proved bool) *Proof {
	p := &Proof{Name: a.Claim.Name, Statement: b.scope.Statement(a.Claim), Source: source, Proved: proved,
		OverRuns: a.Method == model.Induction, Method: method(a)}
	for _, g := range a.Goals {
		part := newPart(g)
		p.Parts = append(p.Parts, part)
		for _, name := range part.Uses {
			if !slices.Contains(p.Uses, name) {
				p.Uses = append(p.Uses, name)
			}
		}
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

func newPart(g prove.Goal) *Part {
	part := &Part{Base: g.Base, Rule: g.Rule, Uses: model.Names(g.Uses)}
	if g.Rule != nil {
		part.Text = ruleText(g.Rule)
	} else if g.Constructor != nil {
		part.Purpose = "that " + g.Constructor.Name + " keeps it"
	}
	argument := "By simplification, it cannot fail here."
	switch {
	case g.Open != nil:
		part.Closing, part.Open = Open, true
		if s := g.Open.Situation; s != nil {
			part.Before, part.After, part.Facts = s.Before, s.After, s.Facts()
		}
		return part
	case g.Uses != nil:
		part.Closing, argument = ByLemma, "It follows from "+strings.Join(part.Uses, " and ")+"."
	case g.Hypothesis:
		part.Closing, argument = ByHypothesis, "It follows from the induction hypothesis."
	case !g.Evident:
		part.Closing, argument = ByReasoning, "It follows from the equations and arithmetic."
	}
	part.Argument = []Sentence{{{Text: argument}}}
	return part
}

// ruleText returns a rule without its label and attributes.
func ruleText(rule *term.Statement) string {
	printer := term.Printer{Bare: true}
	text := printer.Pair(rule.Left, "=>", rule.Right)
	if len(rule.Cond) > 0 {
		text += " if " + printer.Condition(rule.Cond)
	}
	return text
}
