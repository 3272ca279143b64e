// Package outline retells a proof as data for people to read: its base case and steps, the cases
// that they split into, and why each is closed, all in the user's syntax.
//
// It takes the kernel's steps again to see their goals, and only when asked. Nothing here is trusted.
package outline

import (
	"fmt"
	"slices"
	"strings"

	"reprove/internal/check/kernel"
	"reprove/internal/read/model"
	"reprove/internal/read/script"
	"reprove/internal/search/tactic"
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

// A Book outlines the proofs of one block. It numbers the derived laws, and tells each only once.
type Book struct {
	block   *model.Block
	scope   *script.Scope
	prover  *tactic.Prover
	laws    map[string]string // names, by statement
	told    map[string]bool
	pending []*kernel.Theorem // appealed to, and not stated by the user
}

// NewBook returns a book with no proofs yet.
func NewBook(block *model.Block) *Book {
	return &Book{block: block, scope: script.NewScope(block), prover: tactic.New(kernel.New(block, block.System)),
		laws: map[string]string{}, told: map[string]bool{}}
}

// Proofs returns the outline for a verdict, or nil if no induction is behind it. It also returns those
// of the inferred lemmas and derived laws that this rests on, but for any that it has returned before.
func (b *Book) Proofs(v *settle.Verdict) (own *Proof, support []*Proof) {
	if v.Survey != nil {
		own = b.proof(v.Survey.Conjecture, v.Survey.Conjecture.Refutation, v.Survey.Open, nil)
	} else if v.Theorem != nil {
		own = b.proofOf(v.Theorem)
	}
	if own != nil {
		own.Source = Stated
	}
	for ; len(b.pending) > 0; b.pending = b.pending[1:] {
		if c, _ := b.pending[0].Proof(); c != nil && !b.told[b.key(b.pending[0])] {
			b.told[b.key(b.pending[0])] = true
			support = append(support, b.proofOf(b.pending[0]))
		}
	}
	return own, support
}

// key is the same for theorems that say the same under one name.
func (b *Book) key(t *kernel.Theorem) string {
	if t.Claim() == nil {
		return b.law(t.Assertion())
	}
	return b.scope.Statement(t.Claim())
}

func (b *Book) proofOf(t *kernel.Theorem) *Proof {
	c, refutations := t.Proof()
	if c == nil {
		return nil
	}
	return b.proof(c, func(i int) *kernel.Refutation { return refutations[i] }, nil, t)
}

// proof outlines a conjecture, whose theorem is nil unless it is proved.
func (b *Book) proof(c *kernel.Conjecture, refutation func(int) *kernel.Refutation, open map[int]*tactic.OpenGoal, theorem *kernel.Theorem) *Proof {
	p := &Proof{Source: Inferred, Proved: theorem != nil, OverRuns: c.Induction().Scheme() != kernel.Structural, Method: b.method(c)}
	if claim := c.Claim(); claim != nil {
		p.Name, p.Statement = claim.Name, b.scope.Statement(claim)
	} else {
		p.Source, p.Statement = Derived, b.law(theorem.Assertion())
		p.Name = b.laws[p.Statement]
	}
	for i := range c.Goals() {
		goal, names := c.Goal(i)
		for j, name := range names {
			names[j].Var = b.stated(c.Assertion(), name.Var)
		}
		t := &teller{Book: b, conjecture: c, part: p.partFor(goal.Origin), budget: casesTold}
		t.part.Cases = append(t.part.Cases, t.tell(goal, names, refutation(i), open[i])...)
	}
	for _, part := range p.Parts {
		part.finish(c.Claim())
		p.Uses = appendNew(p.Uses, part.Uses...)
	}
	if theorem != nil {
		for _, sibling := range theorem.Siblings() {
			if claim := sibling.Claim(); claim != nil && claim.IsInferred() {
				b.pending = append(b.pending, sibling)
			}
		}
	}
	return p
}

func (b *Book) method(c *kernel.Conjecture) string {
	switch {
	case c.Induction().Scheme() != kernel.Structural:
		return "by induction on the length of a run"
	case len(c.On()) > 0:
		var names []string
		for _, v := range c.On() {
			names = append(names, b.variableName(c.Assertion(), v))
		}
		return "by structural induction on " + strings.Join(names, " and then ")
	}
	return "by simplification and cases"
}

// partFor returns the part for goals of that origin. A rule has a goal for each place where it can apply.
func (p *Proof) partFor(origin kernel.Origin) *Part {
	if n := len(p.Parts); n > 0 {
		if last := p.Parts[n-1]; last.Base == (origin.Init != nil) && last.Rule == origin.Rule && last.Purpose == origin.Purpose {
			return last
		}
	}
	part := &Part{Base: origin.Init != nil, Rule: origin.Rule, Purpose: origin.Purpose}
	if origin.Rule != nil {
		part.Text = ruleText(origin.Rule)
	}
	p.Parts = append(p.Parts, part)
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

// finish words a part once it has the cases of all its goals.
func (p *Part) finish(claim *model.Claim) {
	for _, c := range p.Cases {
		c.Lead = p.lead(c)
	}
	switch len(p.Cases) {
	case 0:
		p.Argument = []Sentence{say(p.impossibility(claim))}
	case 1:
		p.Case = *p.Cases[0]
	default:
		p.Argument = []Sentence{say(fmt.Sprintf("It could fail in %d ways.", len(p.Cases)))}
	}
}

// lead introduces the states and facts of an outermost case.
func (p *Part) lead(c *Case) string {
	switch {
	case p.Purpose != "":
		return "Suppose that this fails:"
	case p.Rule != nil:
		return "Suppose that this step breaks it:"
	case p.Base:
		return "Suppose that this initial state breaks it:"
	case c.After != nil:
		return "Suppose that this reachable state breaks it:"
	}
	return "Suppose that it fails:"
}

func (p *Part) impossibility(claim *model.Claim) string {
	onlyPattern := claim != nil && claim.Never && len(claim.Given) == 0
	switch {
	case p.Purpose != "" || !p.Base && p.Rule == nil:
		return "This follows by simplification."
	case p.Base && onlyPattern:
		return "No initial state matches the pattern."
	case p.Base:
		return "By simplification, no initial state breaks it."
	case onlyPattern:
		return "The rule cannot lead to the pattern."
	}
	return "By simplification, the rule cannot lead to a state that breaks it."
}

func (b *Book) wording() *tactic.Wording { return b.prover.Wording(b.block.Vars) }

func appendNew(names []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
