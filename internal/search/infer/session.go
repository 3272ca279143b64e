package infer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reprove/internal/search/explore"
	"reprove/internal/search/prove"
	"reprove/rewrite/term"
)

// A Session is the search for lemmas in one induction. It serves one goroutine, within a prove.Attempt.
type Session struct {
	Task
	*guesser
	ctx      context.Context
	explorer *explore.Explorer
	in       *prove.Induction
	goal     *prove.Conjecture
	round    round
	// patience is how many lemmas one goal gets before those are preferred that ask for no further element. A counterexample
	// lacks many elements by chance, and the solver answers a lemma that asks for one by just adding it.
	patience   int
	isShaken   bool   // see layGroundwork
	hasQuorums bool   // some lemma speaks of a quorum, or of how many processes there are
	onBusy     func() // if it is set, it hears that the claim is no easy one

	lemmas  []*lemma
	byText  map[string]*lemma
	byGuess map[*prove.Conjecture]*lemma
	sifted  int // how many guesses there were at the last sifting
	guesses int // how often a lemma has been put forward

	sample *explore.Sample
	walks  *explore.Walks
	walked int // how many states have come from those
	asked  int // for how many states
	read   int // how many states of the sample are among the snapshots
}

// A lemma is a guess, which is a hypothesis of the induction unless it is withdrawn.
type lemma struct {
	*prove.Conjecture
	cube         *cube
	standing     standing
	checked      int  // how many sampled states are known to meet it
	support      int  // how many guesses were made for its sake
	isGiven      bool // it was proposed before any counterexample asked for it
	isGroundwork bool
	shelved      int // how often it has been of no use
	hunted       explore.Effort
}

type standing uint8

const (
	candidate standing = iota
	setAside           // for this round, since it could not be proved
	refuted
)

// A round is one attempt, with limits on the cost and number of lemmas and on the steps for one goal.
type round struct {
	cost, states, guesses int
	perGoal               int // guesses
	steps                 int64
}

var rounds = []round{
	{cost: 92, states: 500, guesses: 200, perGoal: 20, steps: 600_000},
	{cost: 135, states: 1500, guesses: 250, perGoal: 24, steps: 1_500_000},
	{cost: 180, states: 4000, guesses: 500, perGoal: 40, steps: 4_000_000},
	{cost: 230, states: 12_000, guesses: 1500, perGoal: 80, steps: 12_000_000},
}

const usualPatience = 2

// isForward reports whether it is the rival search, which starts from all the plain lemmas that the sample bears out.
func (r *Session) isForward() bool { return r.patience == 0 }

// NewSession returns nil if no state is found, or if some lack the type that the induction is to show of all.
func NewSession(ctx context.Context, task Task, explorer *explore.Explorer, in *prove.Induction, history *term.Term) *Session {
	sample, _ := explorer.Sample(ctx, rounds[0].states)
	world := explorer.Fork()
	isOther := func(state *term.Term) bool { return !in.Admits(state, world.IsConstructed(state)) }
	if len(sample.States) == 0 || slices.ContainsFunc(sample.States, isOther) {
		return nil
	}
	v := newVocabulary(newValues(ctx, world, explorer.Flow().OfRules), task.Claim, history)
	r := &Session{Task: task, ctx: ctx, patience: usualPatience, explorer: explorer, in: in, sample: sample, walks: explorer.NewWalks(ctx)}
	r.guesser = &guesser{schema: newSchema(v, widestSort(sample.States[0].Sort()), sample.States), signatures: map[string]*signature{}}
	r.steps = r.someSteps
	r.byText, r.byGuess = map[string]*lemma{}, map[*prove.Conjecture]*lemma{}
	return r
}

func widestSort(sort *term.Sort) *term.Sort {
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
		r.suspects = nil
		r.grow(round.states)
		r.setDials(r.states)
		for _, l := range r.lemmas {
			l.shelved = 0
			if l.standing == setAside {
				l.standing = candidate
			}
		}
		goal.Withdrawn = false
		r.proposeObvious()
		if r.isForward() {
			r.survey()
		}
		r.layGroundwork()
		if r.close() {
			return true
		}
		if goal.Shown(prove.Base) == nil && i > 0 {
			break // no lemma helps with the initial states
		}
	}
	return false
}

// close proves the goal and all that it comes to need, and reports whether it could.
func (r *Session) close() bool {
	for limit := r.guesses + r.round.guesses; r.guesses < limit; {
		if !r.isForward() && r.guesses >= r.sifted+r.sifted/3+guessesPerSifting {
			r.sift()
		}
		if r.isShaken {
			r.layGroundwork()
		}
		c, rule := r.next()
		if c == nil {
			return true
		}
		failure := r.show(c, rule)
		if failure == nil {
			continue
		}
		l := r.byGuess[c]
		if l == nil {
			r.tell("gives up", c, rule, failure.Stop)
			return false
		}
		if l.standing == candidate {
			r.tell("sets aside", c, rule, failure.Stop)
			l.standing, l.Withdrawn = setAside, true
			if l.cube.isGenerative() {
				l.cube.signature.cost += costOfTest // the next cheapest with these rows mostly says the same in other words
			}
			r.hunt(l)
		}
	}
	return false
}

// The least number of guesses between two siftings, and the steps that one may take beside a share of all so far.
const guessesPerSifting, stepsToSift = 8, 300_000

// sift withdraws each lemma that fails as things stand, as Houdini does. Later guesses often make an early one needless,
// and no more work should go into that. If the goal does not follow from those that are left, all are back as they were.
func (r *Session) sift() {
	r.sifted, r.in.MaxCost, r.in.Steps = r.guesses, quickCost, rounds[0].steps
	var dropped []*prove.Conjecture
	limit := r.in.Spent() + r.in.Spent()/8 + stepsToSift
	for c, rule := r.next(); c != nil; c, rule = r.next() {
		isSpent := r.in.Spent() > limit
		if !isSpent && r.in.Show(c, rule, nil) == nil {
			continue
		}
		if isSpent || r.byGuess[c] == nil || c == r.goal {
			for _, c := range dropped {
				c.Withdrawn = false
			}
			return
		}
		c.Withdrawn, dropped = true, append(dropped, c)
	}
}

// quickCost is how far the solver looks before its model is taken for a counterexample.
const quickCost = 5

// quorumSteps is what a goal of a lemma about quorums may take in any round. Such goals are large, and all else rests on
// them.
const quorumSteps = 6_000_000

// A claim is no easy one after so many guesses, or steps of the solver, or once a lemma has come to nothing.
const busyGuesses, busySteps = 30, 2_000_000

// show works on one goal, with new lemmas where it needs them.
func (r *Session) show(c *prove.Conjecture, rule int) *prove.Failure {
	r.in.MaxCost, r.in.Steps = quickCost, r.round.steps
	if l := r.byGuess[c]; l != nil && l.isGiven && l.cube.deniesQuorum() || r.hasQuorums && (l == nil || l.isGroundwork) {
		r.in.Steps = max(r.in.Steps, quorumSteps)
	}
	before := r.guesses
	b := &blocking{Session: r, conjecture: c, rule: rule, limit: before + r.round.perGoal}
	failure := r.in.Show(c, rule, b.block)
	// A solver that has gone through many counterexamples is cluttered with their terms, and a new one is much quicker.
	for failure != nil && b.recent > 0 && (b.recent == guessesPerSolver || failure.Stop != nil) && !c.Withdrawn {
		b.recent = 0
		failure = r.in.Show(c, rule, b.block)
	}
	r.noteWork()
	if r.guesses > before {
		r.shelve()
		r.report()
	}
	return failure
}

func (r *Session) noteWork() {
	hasFailed := func(l *lemma) bool { return l.hunted > 0 && l.standing != candidate }
	if r.onBusy != nil && (r.guesses > busyGuesses || r.in.Spent() > busySteps || slices.ContainsFunc(r.lemmas, hasFailed)) {
		r.onBusy()
	}
}

// needed returns the lemmas that the goal rests on so far.
func (r *Session) needed() (needed []*lemma) {
	for _, c := range r.in.Closure(r.goal) {
		if l := r.byGuess[c]; l != nil && c != r.goal {
			needed = append(needed, l)
		}
	}
	return needed
}

// shelve withdraws the lemmas that nothing needs and that make the solver bring in elements or sums.
// A counterexample can call them back.
func (r *Session) shelve() {
	needed := r.needed()
	for _, l := range r.lemmas {
		if !l.isGroundwork && l.cube.isGenerative() && !l.cube.deniesQuorum() && !l.cube.deniesPremise() && !slices.Contains(needed, l) && l.Conjecture != r.goal && !l.Withdrawn {
			l.Withdrawn = true
			l.shelved++
		}
	}
}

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

func (r *Session) report() {
	if r.Progress == nil {
		return
	}
	needed, shown := r.needed(), 0
	for _, l := range needed {
		if r.in.IsComplete(l.Conjecture) {
			shown++
		}
	}
	r.Progress(fmt.Sprintf("%d of %d lemmas proved, %d guesses", shown, len(needed), r.guesses))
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
