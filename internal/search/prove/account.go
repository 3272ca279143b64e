package prove

import (
	"context"
	"fmt"
	"slices"

	"reprove/checker"
	"reprove/internal/graph/scc"
	"reprove/internal/read/model"
	rewriting "reprove/rewrite/term"
)

// An Account says how far each goal of a claim has got. By itself it proves nothing.
type Account struct {
	Claim  *model.Claim
	Method model.Method      // Induction, InductionOn or Simplify
	On     []*rewriting.Term // of InductionOn
	Goals  []Goal

	// Kept is the claim's theorem for the system whose rules keep their evidence, if it was really proved for that.
	// There are no goals then.
	Kept *Theorem
}

// A Place is what a goal is about. With no field set, that is the claim as a whole.
type Place struct {
	Base        bool
	Rule        *rewriting.Statement
	Constructor *rewriting.Symbol // the last step of a history
}

// RuleName names the rule of a place in a sentence.
func (p Place) RuleName() string {
	if p.Rule.Label == "" {
		return fmt.Sprintf("the rule on line %d", p.Rule.Pos.Line)
	}
	return "the rule " + p.Rule.Label
}

// A Goal is one part of a proof.
type Goal struct {
	Place
	Evident    bool           // simplification leaves no counterexample
	Hypothesis bool           // it supposes its own claim
	Recursive  bool           // it takes an induction of its own, along a function that it speaks of
	Uses       []*model.Claim // the others that it appeals to
	Supposed   []*model.Claim // those of its own induction that it may suppose, its own claim included
	Open       *Case          // nil if it is proved
}

// A Case is a goal that was not proved.
type Case struct {
	Claim *model.Claim
	Place
	Situation *Situation // nil if the search stopped
	Stop      error

	// TooDeep says that the rule applies at any depth of a term, where the logic knows only that something changes.
	TooDeep bool
}

// Reason says in a clause what could not be shown.
func (c *Case) Reason() string {
	reason := "it could not be shown in every case"
	switch {
	case c.Base:
		reason = "it could not be shown of the initial states"
	case c.Constructor != nil:
		reason = fmt.Sprintf("it could not be shown that %s keeps it", c.Constructor)
	case c.Rule != nil:
		reason = fmt.Sprintf("it could not be shown that %s keeps it", c.RuleName())
	}
	if c.TooDeep {
		reason += "; that rule applies at any depth, which induction cannot follow"
	}
	if c.Stop != nil {
		reason += ": " + c.Stop.Error()
	}
	return reason
}

// IsComplete reports whether no goal is open.
func (a *Account) IsComplete() bool {
	return !slices.ContainsFunc(a.Goals, func(g Goal) bool { return g.Open != nil })
}

// whole is the number that stands for a claim as a whole, beside those of the rules.
const whole = Base - 1

// Place returns what the goal with a number is about.
func (in *Induction) Place(rule int) Place {
	switch {
	case rule < 0:
		return Place{Base: rule == Base}
	case in.prover.Flat.Systems[in.system].Histories != 0:
		return Place{Constructor: in.prover.Symbol(in.HistoryStep(in.system, rule))}
	}
	return Place{Rule: in.prover.System.Rules[rule]}
}

func (in *Induction) caseOf(claim *model.Claim, f *Failure) *Case {
	c := &Case{Claim: claim, Place: in.Place(f.Rule), Situation: in.Situation(f), Stop: f.Stop}
	if c.Rule != nil && f.Guard != nil && isNested(in.prover.System.Module, c.Rule.Left.Kind()) {
		c.TooDeep = anyPart(f.Guard, func(t *term) bool { return t.Form() == checker.Unread })
	}
	return c
}

// isNested reports whether a value of a kind can hold another of that kind, other than as a part of a collection.
func isNested(m *rewriting.Module, kind *rewriting.Kind) bool {
	var inner []*rewriting.Kind
	addParts := func(outer *rewriting.Kind) {
		for _, f := range m.Symbols {
			if f.Range == outer && !f.Assoc && f.Special == "" && m.IsConstructor(f) {
				inner = appendNew(inner, f.Domain...)
			}
		}
	}
	addParts(kind)
	for i := 0; i < len(inner); i++ {
		addParts(inner[i])
	}
	return slices.Contains(inner, kind)
}

func (step *Step) goal(claim *model.Claim, place Place) Goal {
	g := Goal{Place: place, Evident: !step.searched && !step.recursive, Recursive: step.recursive}
	for _, needed := range step.Needs {
		g.Supposed = appendNew(g.Supposed, needed.Claim)
		if needed.Claim == claim {
			g.Hypothesis = true
		} else {
			g.Uses = appendNew(g.Uses, needed.Claim)
		}
	}
	for _, lemma := range step.Lemmas {
		g.Uses = appendNew(g.Uses, lemma.Claim)
	}
	return g
}

// account works on each goal of a conjecture that is left.
func (in *Induction) account(c *Conjecture) *Account {
	a := &Account{Claim: c.Claim, Method: model.Induction}
	if c.statement.history != nil {
		a.Method, a.On = model.InductionOn, []*rewriting.Term{c.statement.history}
	}
	for rule := Base; rule < in.Rules(); rule++ {
		if failure := in.Show(c, rule, nil); failure != nil {
			a.Goals = append(a.Goals, Goal{Place: in.Place(rule), Open: in.caseOf(c.Claim, failure)})
		} else {
			a.Goals = append(a.Goals, c.shown[rule].goal(c.Claim, in.Place(rule)))
		}
	}
	return a
}

// Survey works on every goal of one of a task's claims, with all of them as hypotheses, where a proof would stop at
// the first that fails. It returns nil if the logic cannot state the claim, or the time runs out.
func (p *Prover) Survey(ctx context.Context, task Task, claim *model.Claim) (account *Account) {
	var history *rewriting.Term
	if claim.Kind == model.Equation && len(task.On) == 1 {
		history = task.On[0]
	}
	_ = Attempt(ctx, func() { // what is stopped has no account
		for in := range p.Inductions(ctx, claim, history, task.Lemmas) {
			var own *Conjecture
			for _, member := range task.Claims {
				if c := in.Add(member); member == claim {
					own = c
				}
			}
			if own != nil && task.Method != model.Simplify && in.Complete(in.Typing) == nil {
				account = in.account(own)
				return
			}
		}
	})
	if account != nil {
		return account
	}
	task.Claims = []*model.Claim{claim}
	if open := p.Prove(ctx, task)[0].Open; open != nil {
		account = &Account{Claim: claim, Method: model.Simplify, Goals: []Goal{{Place: open.Place, Open: open}}}
		if task.Method == model.InductionOn {
			account.Method, account.On = task.Method, task.On
		}
	}
	return account
}

// Chain returns prove lines for a theorem and its support. Each has claims that need each other, and uses earlier ones.
func Chain(t *Theorem, together []*model.Claim) (chain []*model.Group) {
	needs := func(t *Theorem) []*Theorem {
		return slices.DeleteFunc(slices.Clone(t.Needs), func(needed *Theorem) bool {
			return needed.Account == nil || !needed.Claim.IsInferred() && !slices.Contains(together, needed.Claim)
		})
	}
	for _, cycle := range scc.Components([]*Theorem{t}, needs) {
		// Lemmas are written above the claim that needs them.
		slices.SortStableFunc(cycle, func(a, b *Theorem) int { return min(a.Claim.Pos.Line, 1) - min(b.Claim.Pos.Line, 1) })
		link := &model.Group{Method: cycle[0].Account.Method, On: cycle[0].Account.On, Explicit: true}
		for _, member := range cycle {
			link.Claims = append(link.Claims, member.Claim)
			for _, needed := range member.Needs {
				if !slices.Contains(cycle, needed) {
					link.Lemmas = appendNew(link.Lemmas, needed.Claim)
				}
			}
		}
		chain = append(chain, link)
	}
	return chain
}
