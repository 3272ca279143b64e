// Package infer finds the lemmas that make an invariant inductive.
//
// Where a step of the induction fails, the solver gives a state before that step. If the invariant is true, no run
// comes to that state, and the cheapest formula that holds of it but of no sampled state says why. Its negation is the
// next lemma. The formulas come from the user's own vocabulary: the elements of a state and how their fields compare,
// whether another element is there or missing, the user's functions and guards, linear relations among counters and
// counts, and whether a quorum can still form.
//
// This is Cubicle's BRAB, with DuoAI's ordered space of formulas in place of subsets of one case. It is not trusted.
package infer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"reprove/internal/read/model"
	"reprove/internal/search/explore"
	"reprove/internal/search/prove"
	"reprove/rewrite/term"
)

// A Task is a claim to find lemmas for.
type Task struct {
	Prover   *prove.Prover
	Explorer *explore.Explorer
	Block    *model.Block
	Claim    *model.Claim
	Lemmas   []*prove.Theorem

	// Brief gives up after the first, small round.
	Brief bool

	// Log, if it is set, is told of each counterexample to induction and each guess.
	Log func(string)
}

// A Result is the claim's theorem if one was found, and the lemmas that were proved.
type Result struct {
	Theorem *prove.Theorem
	Lemmas  []*prove.Theorem // each comes after those that it needs, but for those that need each other

	// Stuck is the simplest goal that no lemma was found for.
	Stuck *prove.Case
	// Hint is a lemma that would close a step of the claim, and that no sampled state breaks.
	Hint *model.Claim
}

// A Session is the search for lemmas in one induction. It serves one goroutine, within a prove.Attempt.
type Session struct {
	Task
	*guesser
	ctx      context.Context
	explorer *explore.Explorer
	in       *prove.Induction
	goal     *prove.Conjecture
	lemmas   map[string]*lemma // by their statements
	byGuess  map[*prove.Conjecture]*lemma
	sample   *explore.Sample
	read     int // how many states of the sample are among the snapshots
	round    round
	stuck    *prove.Case

	asked int // for how many
}

type lemma struct {
	*prove.Conjecture
	cube    *cube
	checked int  // how many sampled states are known to meet it
	isFalse bool // otherwise, a lemma that is withdrawn is only set aside for one round
}

// A round is one attempt with a limit on the cost of lemmas, and a least number of sampled states.
type round struct {
	cost, states, lemmas int
	steps                int64
}

var rounds = []round{
	{cost: 110, states: 300, lemmas: 40, steps: 200_000},
	{cost: 160, states: 1200, lemmas: 150, steps: 1_000_000},
	{cost: 180, states: 6000, lemmas: 400, steps: 3_000_000},
	{cost: 230, states: 30_000, lemmas: 1500, steps: 10_000_000},
}

// The sample grows with the work that has been done, so that it takes about a third of the time, up to a limit.
const (
	stepsPerState = 250
	maxStates     = 40_000
)

// Prove looks for lemmas until it has a proof, or has tried all that it knows, or the time is up.
func Prove(ctx context.Context, task Task) (result Result, stop error) {
	stop = prove.Attempt(ctx, func() {
		if task.Claim.Kind != model.Equation {
			result.prove(ctx, task, task.Explorer, nil)
			return
		}
		for _, v := range task.Claim.Vars() {
			if _, ok := task.Prover.Histories(v.Sort()); ok && result.Theorem == nil {
				if histories := task.Explorer.Histories(ctx, v.Sort()); histories != nil {
					result.prove(ctx, task, histories, v)
				}
			}
		}
	})
	return result, stop
}

func (result *Result) prove(ctx context.Context, task Task, explorer *explore.Explorer, history *term.Term) {
	for in := range task.Prover.Inductions(ctx, task.Claim, history, task.Lemmas) {
		r := NewSession(ctx, task, explorer, in, history)
		if r == nil {
			continue
		}
		goal := in.Add(task.Claim)
		defer func() { result.Stuck, result.Hint = r.stuck, r.hint() }()
		effort := len(rounds)
		if task.Brief {
			effort = 1
		}
		if goal != nil && r.Prove(goal, effort) {
			r.conclude(result)
		}
		if result.Theorem != nil || in.IsComplete(in.Typing) {
			return
		}
	}
}

// NewSession returns nil if no state is found, or if some lack the type that the induction is to show of all.
func NewSession(ctx context.Context, task Task, explorer *explore.Explorer, in *prove.Induction, history *term.Term) *Session {
	sample, _ := explorer.Sample(ctx, rounds[0].states)
	world := explorer.Fork()
	isOther := func(state *term.Term) bool { return !in.Admits(state, world.IsConstructed(state)) }
	if len(sample.States) == 0 || slices.ContainsFunc(sample.States, isOther) {
		return nil
	}
	v := newVocabulary(newValues(ctx, world), explorer.Flow(), task.Claim, history)
	r := &Session{Task: task, ctx: ctx, explorer: explorer, in: in, sample: sample}
	r.guesser = &guesser{schema: newSchema(v, stateSort(sample.States, v), sample.States), signatures: map[string]*signature{}}
	r.steps = r.someSteps
	r.lemmas, r.byGuess = map[string]*lemma{}, map[*prove.Conjecture]*lemma{}
	return r
}

// stateSort returns the widest sort above those of some states.
func stateSort(states []*term.Term, v *vocabulary) *term.Sort {
	sort := states[0].Sort()
	for _, wider := range sort.Kind.Sorts[1:] {
		if sort.Leq(wider) {
			sort = wider
		}
	}
	return sort
}

// Prove reports whether it has shown all goals of a conjecture, and of the lemmas that it has added for them.
// It gives up after so many rounds, each of which tries harder. Lemmas stay for the next conjecture.
func (r *Session) Prove(goal *prove.Conjecture, effort int) bool {
	r.goal = goal
	for i, round := range rounds[:min(effort, len(rounds))] {
		r.round, r.in.Steps = round, round.steps
		r.grow(round.states)
		for _, l := range r.lemmas {
			l.Withdrawn = l.isFalse
		}
		if i < 2 {
			for _, c := range r.shapes(i == 1) {
				r.propose(c)
			}
		}
		if r.close() {
			return true
		}
	}
	return false
}

// grow makes the sample larger, and withdraws the lemmas that it then breaks.
func (r *Session) grow(states int) {
	if r.asked < states {
		r.asked = states

		r.sample, _ = r.explorer.Sample(r.ctx, states)
	}
	for ; r.read < len(r.sample.States); r.read++ {
		r.observe(r.sample.States[r.read], r.sample.Fixed(r.read))
	}
	r.recheck()
}

func (r *Session) observe(state *term.Term, fixed term.Subst) {
	r.in.Spend(1)

	r.states = append(r.states, r.schema.read(&snapshot{state: state, fixed: fixed}))
}

func (r *Session) someSteps() (steps [][2]*snapshot) {
	const states, stepsEach = 150, 12
	for i := 0; i < len(r.states); i += 1 + len(r.states)/states {
		from := r.states[i]
		next, _ := r.explorer.Successors(r.ctx, from.state, stepsEach)
		for _, step := range next {
			steps = append(steps, [2]*snapshot{from, r.schema.read(&snapshot{state: step.State, fixed: from.fixed})})
		}
	}
	return steps
}

func (r *Session) recheck() {
	for _, c := range r.in.Conjectures() {
		if l := r.byGuess[c]; l != nil && !l.isFalse {
			l.isFalse, l.checked = l.cube.find(r.states[l.checked:]) != nil, len(r.states)
			l.Withdrawn = l.Withdrawn || l.isFalse
		}
	}
}

// close proves the goal and all that it comes to need, and reports whether it could.
func (r *Session) close() bool {
	for guessed := len(r.lemmas); len(r.lemmas) < guessed+r.round.lemmas; {
		c, rule := r.next()
		if c == nil {
			return true
		}
		r.in.MaxCost = quickCost
		failure := r.in.Show(c, rule, func(f *prove.Failure) bool { return r.block(c, f) })
		if failure == nil {
			continue
		}
		l := r.byGuess[c]
		if l == nil {
			return false
		}
		if !l.Withdrawn {
			r.tell("sets aside", c, rule, failure.Stop)
			l.Withdrawn = true
			r.refute(l, failure)
		}
	}
	return false
}

// quickCost is how far the solver looks before its model is taken for a counterexample.
const quickCost = 5

// next returns an open goal that the claim rests on. Base cases come first, since they are quick to fail.
func (r *Session) next() (*prove.Conjecture, int) {
	needed := r.in.Closure(r.goal)
	for _, c := range needed {
		if c.Shown(prove.Base) == nil {
			return c, prove.Base
		}
	}
	for _, c := range needed {
		for rule := range r.in.Rules() {
			if c.Shown(rule) == nil {
				return c, rule
			}
		}
	}
	return nil, 0
}

// block adds a lemma that excludes the state before a failed step, or has the solver look further.
func (r *Session) block(c *prove.Conjecture, f *prove.Failure) bool {
	situation := r.in.Situation(f)
	if wanted := min(int((r.in.Spent()+r.values.work)/stepsPerState), maxStates); wanted > 2*r.asked {
		r.grow(wanted)
	}
	if c.Withdrawn {
		return false
	}

	if situation.Before != nil {
		r.tell("counterexample", c, f.Rule, situation.Before, situation.Calls, f.Model.Exact)
		if found := r.exclude(situation, r.focus(c, f.Rule)); found != nil {
			wide := found.widen(r.states)
			if r.isRefused(wide) {
				wide = found
			}
			r.propose(wide)
			return true
		}
	}
	if !f.Model.Exact && f.Model.MaxCost < prove.MaxCost {
		f.Model.MaxCost = prove.MaxCost
		return true
	}
	if c.Claim != nil && (r.stuck == nil || c == r.goal) {
		r.stuck = &prove.Case{Claim: c.Claim, Place: r.in.Place(f.Rule), Situation: situation}
	}
	return false
}

// exclude returns the cheapest cube for a counterexample. One that its core meets is likelier to be the reason.
func (r *Session) exclude(s *prove.Situation, focus map[*term.Symbol]bool) *cube {
	whole, bound := r.counterexample(s, focus), r.round.cost
	var best *cube
	if s.Core != nil {
		r.tell("  core", r.goal, s.Core.Before, s.Core.Calls)
		best = r.blocker(r.counterexample(s.Core, focus), bound, func(c *cube) bool { return c.find([]*snapshot{whole}) == nil || r.isRefused(c) })
	}
	if best != nil {
		bound = best.cost - costOfAside
	}
	return cmp.Or(r.blocker(whole, bound, r.isRefused), best)
}

// focus returns the operators that the conditions of a conjecture and of a rule come to.
func (r *Session) focus(c *prove.Conjecture, rule int) map[*term.Symbol]bool {
	var asked []*model.Claim
	if c.Claim != nil {
		asked = append(asked, &model.Claim{Given: c.Claim.Given, Then: c.Claim.Then})
	}
	if r.history == nil {
		asked = append(asked, &model.Claim{Given: r.world.Rules[rule].Cond})
	}
	focus := map[*term.Symbol]bool{}
	for _, op := range model.Reached(&model.System{Module: r.module}, asked) {
		focus[op] = true
	}
	return focus
}

func (r *Session) counterexample(s *prove.Situation, focus map[*term.Symbol]bool) *snapshot {
	snap := &snapshot{state: s.Before, observed: map[observation]value{}, witnesses: s.Witnesses, focus: focus}
	for _, o := range s.Calls {
		key := observation{op: o.Call.Symbol()}
		for i, arg := range o.Call.Args()[:min(o.Call.Len(), maxParams)] {
			key.args[i] = r.values.of(arg)
		}
		snap.observed[key] = r.values.of(o.Value)
	}
	return r.schema.read(snap)
}

func (r *Session) statement(c *cube) (*model.Claim, string) {
	claim, places := c.claim()
	r.name(claim, places, r.Block.Vars)
	return claim, fmt.Sprint(claim.Pattern, " if ", claim.Given, " then ", claim.Then)
}

// isRefused reports whether a cube has been tried. If it is still a hypothesis, it did not exclude the counterexample.
func (r *Session) isRefused(c *cube) bool {
	_, text := r.statement(c)
	return r.lemmas[text] != nil
}

func (r *Session) propose(c *cube) {
	claim, text := r.statement(c)
	if r.lemmas[text] != nil {
		return
	}
	claim.Name = fmt.Sprint("lemma-", len(r.lemmas)+1)
	l := &lemma{Conjecture: r.in.Add(claim), cube: c, checked: len(r.states)}
	if l.Conjecture == nil {
		l.Conjecture, l.isFalse = &prove.Conjecture{Withdrawn: true}, true
	}
	r.lemmas[text], r.byGuess[l.Conjecture] = l, l
	r.tell("guesses", l.Conjecture, c.cost, text)
}

// refute looks for a run that breaks a lemma which could not be proved, and adds what follows to the sample.
func (r *Session) refute(l *lemma, f *prove.Failure) {
	claim := l.Claim
	if r.history != nil {
		claim = explore.AboutStates(claim, r.history)
	}
	effort := explore.Quick
	if r.round != rounds[0] {
		effort *= 4
	}
	found, _ := r.explorer.Refute(r.ctx, claim, effort)
	if found == nil || found.Trace == nil {
		return
	}
	r.tell("refutes", l.Conjecture, len(found.Trace))
	l.isFalse = true
	more := &explore.Sample{}
	more, _ = r.explorer.Sample(r.ctx, 0)
	if more.Extend(r.ctx, found.Trace, r.round.states/8) != nil {
		return
	}
	for i, state := range more.States {
		r.observe(state, more.Fixed(i))
	}
	r.recheck()
}

func (r *Session) tell(what string, c *prove.Conjecture, more ...any) {
	if r.Log == nil {
		return
	}
	name := "the type of the states"
	if c.Claim != nil {
		name = c.Claim.Name
	}
	r.Log(strings.TrimSpace(fmt.Sprintln(append([]any{what, name}, more...)...)))
}

func (r *Session) conclude(result *Result) {
	theorems := r.in.Conclude(r.goal)
	result.Theorem = theorems[r.goal]
	for _, c := range r.in.Closure(r.goal)[1:] {
		if c != r.in.Typing {
			result.Lemmas = append(result.Lemmas, theorems[c])
		}
	}
}
