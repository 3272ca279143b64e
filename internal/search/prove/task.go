package prove

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"reprove/checker"
	"reprove/internal/read/model"
	"reprove/internal/search/budget"
	rewriting "reprove/rewrite/term"
)

// A Task is claims that are to be proved together.
type Task struct {
	Claims []*model.Claim
	Lemmas []*Theorem
	Method model.Method
	On     []*rewriting.Term

	// Seal drops the derivations of the theorems, which take most of the memory. Only a certificate needs them.
	Seal bool
}

// An Outcome is a theorem, or else why there is none.
type Outcome struct {
	Theorem *Theorem
	Reason  string
	Open    *Case
}

// A job is a task under way.
type job struct {
	*Prover
	Task
	ctx      context.Context
	steps    int64 // for one goal of an invariant
	outcomes map[*model.Claim]*Outcome
}

func (p *Prover) newJob(ctx context.Context, task Task) *job {
	j := &job{Prover: p, Task: task, ctx: ctx, steps: goalSteps, outcomes: map[*model.Claim]*Outcome{}}
	j.Lemmas = slices.Clone(task.Lemmas)
	for _, claim := range task.Claims {
		j.outcomes[claim] = &Outcome{}
	}
	return j
}

// Prove returns an outcome for each claim of a task.
func (p *Prover) Prove(ctx context.Context, task Task) []Outcome {
	j := p.newJob(ctx, task)
	stop := Attempt(ctx, j.run)
	outcomes := make([]Outcome, len(task.Claims))
	for i, claim := range task.Claims {
		outcomes[i] = *j.outcomes[claim]
		switch o := &outcomes[i]; {
		case o.Theorem != nil:
			if task.Seal {
				o.Theorem.seal()
			}
		case stop != nil && (o.Reason == "" || errors.Is(stop, budget.ErrTime)):
			o.Reason = stop.Error()
		case o.Reason == "":
			o.Reason = "it could not be shown in every case"
		}
	}
	return outcomes
}

// Attempt does some work, and returns why it stopped before its end, or nil.
func Attempt(ctx context.Context, work func()) (stop error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case checker.Refusal:
			stop = fmt.Errorf("the checker refused a step: %w", failure)

		default:
			panic(failure)
		}
	}()
	return budget.New(ctx).Run(budget.Unlimited, work)
}

func (j *job) run() {
	var invariants, equations []*statement
	for _, claim := range j.Claims {
		s, err := j.state(claim, nil)
		switch {
		case err != nil:
			j.outcomes[claim].Reason = err.Error()
		case s.State != nil:
			invariants = append(invariants, s)
		default:
			equations = append(equations, s)
		}
	}
	j.proveEquations(equations)
	j.proveInvariants(invariants)
}

func (j *job) accept(theorem *Theorem) {
	j.outcomes[theorem.Claim] = &Outcome{Theorem: theorem}
	j.Lemmas = append(j.Lemmas, theorem)
}

func (j *job) isProved(s *statement) bool { return j.outcomes[s.claim].Theorem != nil }

// fail notes the first goal of a claim that is not proved.
func (j *job) fail(claim *model.Claim, open func() *Case) {
	if o := j.outcomes[claim]; o.Open == nil && o.Theorem == nil {
		o.Open = open()
		o.Reason = o.Open.Reason()
	}
}

func (j *job) proveInvariants(statements []*statement) {
	if len(statements) == 0 {
		return
	}
	system := statements[0].system
	for _, typ := range j.stateTypes(system) {
		if statements = slices.DeleteFunc(slices.Clone(statements), j.isProved); len(statements) == 0 {
			return
		}
		if j.proveAtType(stateKey{system, typ}, statements) {
			return
		}
	}
}

// proveAtType reports whether the states have the type, so that no wider one can do better.
func (j *job) proveAtType(key stateKey, statements []*statement) bool {
	in := j.start(j.ctx, key, j.Lemmas)
	in.Steps = j.steps
	isTyped := in.IsComplete(in.Typing)
	for _, s := range statements {
		c := in.add(s)
		if !isTyped || j.Method != model.Simplify && s.claim.Kind != model.Refines {
			continue
		}
		if theorem, failure := in.directly(c); theorem != nil {
			c.Withdrawn = true
			j.accept(theorem)
			in.Know(theorem)
		} else if j.Method == model.Simplify || s.claim.Kind == model.Refines {
			c.Withdrawn = j.Method == model.Simplify
			j.fail(s.claim, func() *Case { return in.caseOf(s.claim, failure) })
		}
	}
	if j.Method == model.Simplify {
		return isTyped
	}
	report := func(c *Conjecture, failure *Failure) {
		if c != in.Typing {
			j.fail(c.Claim, func() *Case { return in.caseOf(c.Claim, failure) })
			return
		}
		for _, s := range statements {
			if o := j.outcomes[s.claim]; o.Open == nil && o.Theorem == nil {
				o.Reason = "it could not be shown that the states keep their sort"
			}
		}
	}
	if !in.settle(report) {
		return false
	}
	holding := slices.DeleteFunc(slices.Clone(in.conjectures), func(c *Conjecture) bool { return c.Withdrawn })
	if len(holding) > 0 {
		theorems := in.Conclude(holding...)
		for _, c := range holding {
			j.accept(theorems[c])
		}
	}
	j.proveCorollaries(in)
	return true
}

// proveCorollaries tries the claims whose steps were too large for the solver once more, from the lemmas alone.
func (j *job) proveCorollaries(in *Induction) {
	for _, c := range in.conjectures {
		if o := j.outcomes[c.Claim]; o.Theorem == nil && o.Open != nil && o.Open.Stop != nil && len(in.lemmas) > 0 {
			if theorem, _ := in.directly(c); theorem != nil {
				j.accept(theorem)
			}
		}
	}
}

// proveEquations proves claims about data.
func (j *job) proveEquations(statements []*statement) {
	open := func() bool {
		statements = slices.DeleteFunc(slices.Clone(statements), j.isProved)
		return len(statements) > 0
	}
	if !open() {
		return
	}
	if j.Method == model.InductionOn {
		j.byHistories(statements, j.On)
		if open() {
			j.bySize(statements, j.On)
		}
		return
	}
	for _, s := range statements {
		j.bySize([]*statement{s}, nil)
	}
	if j.Method == model.Simplify || !open() {
		return
	}
	for _, v := range statements[0].Names {
		if open() {
			j.byHistories(statements, []*rewriting.Term{v})
		}
	}
	for _, s := range statements {
		for _, v := range s.Names {
			if _, isHistory := j.Histories(v.Sort()); !j.isProved(s) && !isHistory {
				j.bySize([]*statement{s}, []*rewriting.Term{v})
			}
		}
		if !j.isProved(s) && len(s.Names) > 1 {
			j.bySize([]*statement{s}, s.Names)
		}
	}
}

// byHistories proves claims as invariants, if a variable that they all have ranges over histories.
func (j *job) byHistories(statements []*statement, on []*rewriting.Term) {
	if len(on) != 1 {
		return
	}
	var invariants []*statement
	for _, s := range statements {
		invariant, _ := j.state(s.claim, on[0])
		if invariant.system < 0 {
			return
		}
		invariants = append(invariants, invariant)
	}
	j.proveInvariants(invariants)
}

// bySize proves claims together by induction on the sizes of some variables, or with none, by no induction at all.
func (j *job) bySize(statements []*statement, on []*rewriting.Term) {
	w := j.newWorker(j.ctx)
	hypotheses, limit := w.axioms(), int64(goalSteps/6)
	if on == nil && j.Method != model.Simplify {
		limit = lemmaSteps // an induction comes next
	}
	for _, lemma := range j.Lemmas {
		if lemma.statement != nil && lemma.statement.State == nil {
			hypotheses = append(hypotheses, w.hypothesis(lemma.Fact, lemma))
		}
	}
	for len(statements) > 0 {
		conjectures := make([]conjecture, len(statements))
		for i, s := range statements {
			conjectures[i] = w.conjectureOf(s, on)
		}
		least, principle := w.leastCounterexamples(conjectures)
		steps := make([]*Step, len(statements))
		var holding []*statement
		for i, s := range statements {
			t := &trial{attempt: attempt{steps: limit, hypotheses: hypotheses}}
			steps[i] = &Step{fact: w.denyLeast(t, conjectures[i], len(least)-i, least[i])}
			if steps[i].fact == nil {
				failure := &Failure{Rule: whole, Model: t.model, Guard: w.True, Broken: t.open}
				j.fail(s.claim, func() *Case { return &Case{Claim: s.claim, Situation: j.Situation(failure), Stop: t.stop} })
				continue
			}
			steps[i].note(t.used)
			holding = append(holding, s)
		}
		if len(holding) == len(statements) {
			j.acceptAll(statements, w.conclude(conjectures, append(factsOf(steps), principle)), steps, on)
			return
		}
		statements = holding
	}
}

func (w *worker) conjectureOf(s *statement, on []*rewriting.Term) conjecture {
	vars, body := w.opened(s)
	c := conjecture{vars: vars, goal: w.Not(body)}
	for _, name := range on {
		size := w.Int(0)
		if at := rewriting.Index(s.Names, name); at >= 0 {
			size = w.Size(vars[at])
			if vars[at].IsOnly(checker.Integers) && !vars[at].IsOnly(checker.Naturals) {
				size = w.If(w.AtLeast(vars[at], w.Int(0)), vars[at], w.Scale(checker.Int(-1), vars[at]))
			}
		}
		c.measure = append(c.measure, size)
	}
	return c
}

func factsOf(steps []*Step) (facts []*fact) {
	for _, step := range steps {
		facts = append(facts, step.fact)
	}
	return facts
}

// acceptAll makes theorems of statements that were proved together. Each is taken to need the others.
func (j *job) acceptAll(statements []*statement, denials []*fact, steps []*Step, on []*rewriting.Term) {
	var theorems []*Theorem
	for i, s := range statements {
		account := &Account{Claim: s.claim, Method: model.InductionOn, On: on}
		if on == nil {
			account.Method = model.Simplify
		}
		account.Goals = []Goal{steps[i].goal(s.claim, Place{})}
		for _, supposed := range statements {
			account.Goals[0].Supposed = append(account.Goals[0].Supposed, supposed.claim)
		}
		theorems = append(theorems, &Theorem{Claim: s.claim, Fact: denials[i], Account: account, statement: s})
	}
	for i, t := range theorems {
		t.Needs = slices.Concat(steps[i].Lemmas, theorems[:i], theorems[i+1:])
		j.accept(t)
	}
}
