package infer

import (
	"cmp"
	"fmt"
	"slices"

	"reprove/internal/read/model"
	"reprove/internal/search/prove"
	"reprove/rewrite/term"
)

// A blocking is the search for the lemmas that one goal lacks.
type blocking struct {
	*Session
	conjecture *prove.Conjecture
	rule       int
	limit      int // on the guesses of the session
	made       int // how many counterexamples it has tried to exclude
	recent     int // how many lemmas it has given the present solver
	focus      map[*term.Symbol]bool
}

// A lemma that has needed so many guesses may well be false.
const suspectSupport = 5

// guessesPerSolver is how many lemmas a solver gets before a new one takes over.
const guessesPerSolver = 4

// plainCost bounds the lemmas that are guessed from a model which the solver has not looked into as far as it can.
const plainCost = 85

// block adds a lemma that excludes the state before a failed step, or has the solver look further.
// It reports whether it has done either.
func (b *blocking) block(f *prove.Failure) bool {
	canDeepen := !f.Model.Exact && f.Model.MaxCost < prove.MaxCost
	b.noteWork()
	b.keepUp()
	l := b.byGuess[b.conjecture]
	if l != nil && l.support >= suspectSupport {
		b.hunt(l)
	}
	if b.isShaken {
		before := b.guesses
		if b.layGroundwork(); b.guesses > before && !b.conjecture.Withdrawn {
			return true
		}
	}
	if b.conjecture.Withdrawn {
		return false
	}
	if f.Before != nil && b.guesses < b.limit && b.guess(f, canDeepen) {
		if l != nil {
			l.support++
		}
		b.recent++
		return b.recent < guessesPerSolver
	}
	if canDeepen = canDeepen && !b.conjecture.Withdrawn; canDeepen {
		b.tell("deepens", b.conjecture)
		f.Model.MaxCost = min(f.Model.MaxCost+3, prove.MaxCost)
	}
	return canDeepen
}

func (b *blocking) guess(f *prove.Failure, canDeepen bool) bool {
	if b.focus == nil {
		b.focus = b.newFocus()
	}
	situation := b.in.Situation(f)
	whole, bound := b.counterexample(situation), b.round.cost
	whole.isPartial = !f.Model.Exact && slices.ContainsFunc(b.lemmas, func(l *lemma) bool { return !l.Withdrawn && l.cube.meets(whole) })
	b.tell("counterexample", b.conjecture, f.Rule, situation.Before, situation.Calls, f.Model.Exact, whole.isPartial)
	if canDeepen && whole.isPartial && b.isForward() && b.hasQuorums {
		return false // it has not been counted yet
	}
	if canDeepen && f.Model.MaxCost == quickCost {
		bound = min(bound, plainCost)
	}
	var found *cube
	if b.made++; b.made > b.patience {
		whole.isUniversal = true
		found = b.excludeUniversally(whole, situation.Core)
		whole.isUniversal = false
	}
	if found == nil {
		found = b.exclude(whole, situation.Core, min(bound, plainCost))
	}
	if l := b.byGuess[b.conjecture]; found == nil && l != nil {
		b.hunt(l)
	}
	if found == nil && bound > plainCost && !b.conjecture.Withdrawn {
		found = b.exclude(whole, situation.Core, bound)
	}
	if found == nil && !canDeepen && !b.conjecture.Withdrawn {
		found = b.excludeFilled(situation, bound)
	}
	if found == nil {
		if !canDeepen && !whole.isPartial && situation.After != nil && b.conjecture != b.goal && !b.conjecture.Withdrawn {
			b.suspect(whole, situation)
		}
		return false
	}
	if strong := found.strengthen(b.states).widen(b.states); !b.isRefused(strong) {
		found = strong
	}
	b.propose(found).isGiven = false
	return true
}

// excludeUniversally is exclude for a lemma that asks for no further element. The one for the core says just what the
// step needs. To a forward search that is worth a row more than one that the counterexample may meet by chance.
func (b *blocking) excludeUniversally(whole *snapshot, core *prove.Situation) *cube {
	if core == nil || !b.isForward() {
		return b.blocker(whole, rounds[0].cost, b.isRefused)
	}
	best, bound := b.excludeCore(whole, core, rounds[0].cost+costOfAside), rounds[0].cost
	if best != nil {
		bound = min(bound, best.cost-costOfAside)
	}
	return cmp.Or(b.blocker(whole, bound, b.isRefused), best)
}

func (b *blocking) excludeCore(whole *snapshot, core *prove.Situation, bound int) *cube {
	b.tell("  core", b.conjecture, core.Before, core.Calls)
	part := b.counterexample(core)
	part.isPartial, part.isUniversal = whole.isPartial, whole.isUniversal
	return b.blocker(part, bound, func(c *cube) bool { return !c.meets(whole) || b.isRefused(c) })
}

// excludeFilled is exclude, with numbers that nothing else has in place of those that a counterexample leaves open.
func (b *blocking) excludeFilled(s *prove.Situation, bound int) *cube {
	const unused = 1000
	var numbers term.Subst
	for i, x := range s.Before.AppendVars(nil) {
		if isBlank(x) && b.isNumber(x.Sort()) {
			numbers = numbers.Bind(x, b.module.Int(int64(unused*(i+1))))
		}
	}
	if numbers == nil {
		return nil
	}
	filled := *s
	filled.Before = numbers.Apply(s.Before)
	return b.exclude(b.counterexample(&filled), nil, bound)
}

// suspect takes the states before and after a step as reachable, for this round. No lemma excludes the one, so none that
// the other breaks can be proved.
func (b *blocking) suspect(before *snapshot, s *prove.Situation) {
	after := *s
	after.Before = s.After
	next := b.counterexample(&after)
	next.isSuspect = true
	b.suspects = append(b.suspects, before, next)
	for _, l := range b.lemmas {
		if !l.Withdrawn && l.Conjecture != b.conjecture && l.cube.isSuspect() && !b.in.IsComplete(l.Conjecture) {
			b.tell("doubts", l.Conjecture)
			l.standing, l.Withdrawn = setAside, true
		}
	}
}

// exclude returns the cheapest cube for a counterexample. One that its core meets is likelier to be the reason.
func (b *blocking) exclude(whole *snapshot, core *prove.Situation, bound int) *cube {
	var best *cube
	if core != nil {
		best = b.excludeCore(whole, core, bound)
	}
	if best != nil {
		bound = best.cost - costOfTest
	}
	return cmp.Or(b.blocker(whole, bound, b.isRefused), best)
}

// newFocus returns the operators that the conditions of the conjecture and of the rule come to.
func (b *blocking) newFocus() map[*term.Symbol]bool {
	var asked []*term.Term
	if claim := b.conjecture.Claim; claim != nil {
		asked = claim.Given.AppendTerms(claim.Then.AppendTerms(nil))
	}
	if b.history == nil {
		rule := b.world.Rules[b.rule]
		asked = rule.Cond.AppendTerms(asked)
		rule.Right.Any(func(t *term.Term) bool {
			if !t.IsVar() && !t.IsLiteral() && !b.module.IsConstructor(t.Symbol()) {
				asked = append(asked, t)
			}
			return false
		})
	}
	if b.Claim.Kind.IsLiveness() {
		for _, rule := range b.world.Rules {
			asked = append(asked, rule.Left) // the goal is that some rule can fire
		}
	}
	return b.operatorsOf(asked)
}

func (b *blocking) counterexample(s *prove.Situation) *snapshot {
	snap := &snapshot{state: s.Before, observed: map[observation]value{}, witnesses: s.Witnesses, focus: b.focus}
	for _, o := range s.Calls {
		key := observation{op: o.Call.Symbol()}
		for i, arg := range o.Call.Args()[:min(o.Call.Len(), maxParams)] {
			key.args[i] = b.values.of(arg)
		}
		snap.observed[key] = b.values.of(o.Value)
	}
	return b.schema.read(snap)
}

func (r *Session) statement(c *cube) (*model.Claim, string) {
	claim, places := c.claim()
	r.name(claim, places, r.Block.Vars)
	return claim, fmt.Sprint(claim.Pattern, " if ", claim.Given, " then ", claim.Then)
}

// maxShelved is how often a lemma may prove useless in one round.
const maxShelved = 3

// isRefused reports whether a cube is of no use. If it is a hypothesis already, it did not exclude the counterexample.
func (r *Session) isRefused(c *cube) bool {
	_, text := r.statement(c)
	l := r.byText[text]
	if l == nil {
		isSpent := func(l *lemma) bool { return l.shelved > 0 && c.weakens(l.cube) }
		return slices.ContainsFunc(r.lemmas, isSpent) || c.hasIdleRow(r.states)
	}
	return !l.Withdrawn || l.standing != candidate || l.shelved >= maxShelved
}

// propose makes the denial of a cube a hypothesis.
func (r *Session) propose(c *cube) *lemma {
	claim, text := r.statement(c)
	l := r.byText[text]
	switch {
	case l == nil:
		claim.Name = fmt.Sprint("lemma-", len(r.byText)+1)
		l = &lemma{Conjecture: r.in.Add(claim), cube: c, checked: len(r.states), isGiven: true}
		if r.byText[text] = l; l.Conjecture == nil {
			l.Conjecture, l.standing = &prove.Conjecture{Withdrawn: true}, refuted
			return l
		}
		r.lemmas, r.byGuess[l.Conjecture] = append(r.lemmas, l), l
	case l.Withdrawn && l.standing == candidate:
		l.Withdrawn, l.checked = false, len(r.states)
	default:
		return l
	}
	r.guesses++
	r.tell("guesses", l.Conjecture, c.cost, text)
	return l
}
