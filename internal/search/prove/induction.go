package prove

import (
	"context"
	"slices"

	rewriting "reprove/rewrite/term"

	"reprove/checker"
	"reprove/internal/read/model"
	"reprove/internal/search/solve"
)

// goalSteps is what one goal of an induction may take: about a second.
const goalSteps = 6_000_000

// MaxCost is how far the solver looks, unless an Induction says otherwise.
const MaxCost = solve.DefaultMaxCost

// An Induction is invariants that are proved together, over the runs of a system whose states have one type.
// It serves one goroutine, and its methods do not return once its time is up.
type Induction struct {
	*worker
	stateKey
	before, after, any *term
	history            *rewriting.Term // the user's variable for the state, where that is a history

	lemmas      []*Theorem
	hypotheses  []*solve.Hypothesis // the lemmas, before a step
	conjectures []*Conjecture
	Typing      *Conjecture // that the states have the type
	rules       map[int]*rule
	typed       *fact // that reachable terms have the type, once something is concluded

	Steps   int64 // for one goal
	MaxCost int
}

// A Conjecture is an invariant under proof, and a hypothesis for all goals of its induction unless it is withdrawn.
type Conjecture struct {
	Claim     *model.Claim // nil for the type of the states
	Withdrawn bool

	statement  *statement
	normal     *normalForm
	invariant  *term
	hypothesis *solve.Hypothesis
	state      *term // the variable for the state after
	goal       *term // the invariant there
	violations []*violation
	skolem     *fact // that the goal or one of those holds

	shown  map[int]*Step
	demand *demand // where it is an obligation of a liveness argument, and no invariant
}

// A violation is one way for a conjecture to be false after a step.
type violation struct {
	formula   *term   // what its witnesses meet
	unchanged *term   // the same of the state before
	sources   []*term // the existential formulas that the witnesses come from
	frame     *fact   // that the invariant denies that
}

// A Step is the proof that one rule keeps a conjecture, or that the initial states meet it.
type Step struct {
	fact *fact
	// Needs are the conjectures that it supposes, and Lemmas the theorems that it appeals to.
	Needs  []*Conjecture
	Lemmas []*Theorem

	searched  bool // simplification was not enough
	recursive bool // it took an induction along a function
}

// A Failure is a goal that was not proved.
type Failure struct {
	Rule int
	// Model meets the hypotheses and breaks the goal, as far as the solver could tell. It is nil if the search stopped.
	Model         *solve.Model
	Before, After *term
	Guard, Broken *term
	Stop          error
}

// A rule is a transition in the table of an induction.
type rule struct {
	*transition
	moves [2][]*ownMove // with the state after of any type, and of the type of states
	split [2]*fact
}

type ownMove struct {
	move
	equality   *term
	guarded    *fact // that the formula implies the guard
	reached    *fact // and that it implies the equality
	afterwards []*solve.Hypothesis
}

func (p *Prover) newInduction(ctx context.Context, key stateKey, lemmas []*Theorem) *Induction {
	in := &Induction{worker: p.newWorker(ctx), stateKey: key, rules: map[int]*rule{}, Steps: goalSteps, MaxCost: solve.DefaultMaxCost}
	in.before, in.after, in.any = in.states(key)
	in.hypotheses = in.axioms()
	for _, lemma := range lemmas {
		in.Know(lemma)
	}
	in.Typing = &Conjecture{state: in.any, goal: in.Is(key.typ, in.any), shown: map[int]*Step{}}
	in.Typing.violations = []*violation{{formula: in.Not(in.Typing.goal)}}
	return in
}

// Know adds a lemma.
func (in *Induction) Know(lemma *Theorem) {
	switch {
	case lemma.statement == nil:
	case lemma.holds != nil && lemma.statement.system == in.system:
		in.lemmas = append(in.lemmas, lemma)
		normal := in.prover.normalForm(in.Context(), normalKey{in.stateKey, lemma.statement})
		in.hypotheses = append(in.hypotheses, &solve.Hypothesis{
			Formula: in.Not(in.TakeAsNormal(normal.formula)), Label: lemma,
			Proof: func() *fact { return in.lemmaAt(lemma, normal) },
		})
	case lemma.statement.State == nil:
		in.hypotheses = append(in.hypotheses, in.hypothesis(lemma.Fact, lemma))
	}
}

// lemmaAt says that the state before a step is unreachable, or meets a lemma.
func (in *Induction) lemmaAt(lemma *Theorem, normal *normalForm) *fact {
	holds := in.substitute(lemma.holds, in.Read(lemma.statement.state), in.before)
	if normal.equation == nil {
		return holds
	}
	back := in.Derive(checker.Imply, nil, in.Derive(checker.Symmetry, nil, normal.equation))
	return in.resolve([]*term{in.Not(in.Reach(in.system, in.before)), in.Not(in.Import(normal.formula))}, holds, back)
}

// Conjectures returns those that were added, in their order.
func (in *Induction) Conjectures() []*Conjecture { return in.conjectures }

func (in *Induction) add(s *statement) *Conjecture {
	return in.addNormal(s, in.newNormalForm(normalKey{in.stateKey, s}))
}

func (in *Induction) addNormal(s *statement, normal *normalForm) *Conjecture {
	c := &Conjecture{Claim: s.claim, statement: s, normal: normal, state: in.after, shown: map[int]*Step{}}
	c.invariant = in.Not(in.TakeAsNormal(normal.formula))
	c.hypothesis = &solve.Hypothesis{Formula: c.invariant, Label: c, Proof: func() *fact { return in.tautology(c.invariant) }}
	in.conjectures = append(in.conjectures, c)
	return c
}

// prepare finds the witnesses of a conjecture's violation in the state after a step.
func (in *Induction) prepare(c *Conjecture) {
	if c.goal != nil {
		return
	}
	c.goal = in.Replace(c.invariant, []*term{in.before}, []*term{in.after})
	var formulas []*term
	var premises []*fact
	for _, conjunct := range c.goal.Conjuncts() {
		found, skolem := in.cases(in.Not(conjunct), never)
		formulas, premises = append(formulas, found...), append(premises, skolem)
		sources := slices.DeleteFunc(slices.Clone(in.Not(conjunct).Conjuncts()), func(t *term) bool { return t.Form() != checker.Exists })
		for _, formula := range found {
			unchanged := in.ReplaceOutside(formula, []*term{in.after}, []*term{in.before})
			c.violations = append(c.violations, &violation{formula: formula, unchanged: unchanged, sources: sources})
		}
	}
	c.skolem = in.resolve(append(formulas, c.goal), append(premises, in.whole(c.goal))...)
}

// prefer has a solver try a conjecture in the state before at the witnesses of its violation.
func (in *Induction) prefer(solver *solve.Solver, v *violation) {
	for _, source := range v.sources {
		if before := in.Replace(source, []*term{in.after}, []*term{in.before}); before.Form() == checker.Exists {
			solver.Prefer(before, in.Witnesses(source))
		}
	}
}

func (in *Induction) rule(index int) *rule {
	if r := in.rules[index]; r != nil {
		return r
	}
	r := &rule{transition: in.prover.transition(in.Context(), transitionKey{in.stateKey, index})}
	in.rules[index] = r
	return r
}

// movesTo returns the cases of a rule with one variable for the state after, and the fact that there are no others.
func (in *Induction) movesTo(r *rule, state *term) ([]*ownMove, *fact) {
	which := 0
	if state != in.any {
		which = 1
	}
	if r.split[which] != nil {
		return r.moves[which], r.split[which]
	}
	own := func(t *term) *term { return in.Replace(in.Import(t), []*term{in.any}, []*term{state}) }
	var moves []*ownMove
	for _, m := range r.cases {
		o := &ownMove{move: move{formula: own(m.formula), guard: own(m.guard), result: own(m.result)}}
		o.typed, o.equality = o.result, in.Equal(state, o.result)
		if o.formula == in.False {
			continue
		}
		o.guarded, o.reached = in.conjoin(o.guard, o.formula), in.conjoin(o.equality, o.formula)
		if m.retyping != nil && which == 1 {
			o.typed = own(m.typed)
			in.retype(o, in.substitute(m.retyping, in.any, state))
		}
		moves = append(moves, o)
	}
	r.moves[which], r.split[which] = moves, in.substitute(r.transition.split, in.any, state)
	return moves, r.split[which]
}

// retype makes the typed form of a move's result the state after.
func (in *Induction) retype(o *ownMove, retyping *fact) {
	equality := in.Equal(in.after, o.typed)
	shown, _, _ := in.refute(attempt{steps: guessSteps}, func(solver *solve.Solver) {
		solver.Suppose(o.formula)
		solver.Suppose(in.Not(equality))
		solver.Assert(retyping)
	})
	if shown == nil {
		o.typed = o.result
		return
	}
	o.equality, o.reached = equality, shown
}

// Shown returns the proof of one goal, if it has been found and none of its hypotheses has been withdrawn.
func (c *Conjecture) Shown(rule int) *Step {
	step := c.shown[rule]
	if step == nil || slices.ContainsFunc(step.Needs, func(needed *Conjecture) bool { return needed.Withdrawn }) {
		return nil
	}
	return step
}

// Rules returns the number of rules of the system.
func (in *Induction) Rules() int { return in.Table.Rules(in.system) }

// Show tries one goal. If it fails, more is called with the failure. That may add conjectures or lemmas, and return
// true to go on with them.
func (in *Induction) Show(c *Conjecture, index int, more func(*Failure) bool) *Failure {
	if c.Shown(index) != nil {
		return nil
	}
	in.prepare(c)
	r, taken := in.stepOf(c, index)
	moves, split := in.movesTo(r, c.state)
	step := &Step{}
	formulas := []*term{in.Not(taken), c.goal}
	var denials []*fact
	for _, v := range c.violations {
		var premises []*fact
		for _, m := range moves {
			shown, failure := in.showMove(goal{c, v, index, m}, step, more)
			if shown == nil {
				return failure
			}
			premises = append(premises, shown)
			formulas = appendNew(formulas, without(shown, in.Not(m.formula), in.Not(v.formula))...)
		}
		denials = append(denials, in.resolve(append(slices.Clone(formulas), in.Not(v.formula)), append(premises, split)...))
	}
	step.fact = in.resolve(formulas, append(denials, c.skolem)...)
	c.shown[index] = step
	return nil
}

// A goal is that one move of a rule does not end in one violation of a conjecture.
type goal struct {
	conjecture *Conjecture
	violation  *violation
	rule       int
	move       *ownMove
}

func (in *Induction) showMove(g goal, step *Step, more func(*Failure) bool) (*fact, *Failure) {
	c, v, index, m := g.conjecture, g.violation, g.rule, g.move
	broken, rewriting := in.rewritten(v.formula, c.state, m.typed)
	var refutation *fact
	switch normal := in.Normal(broken); {
	case normal == in.False:
		refutation = in.resolve([]*term{in.Not(broken)}, in.toNormal(broken))
	case index != Base && c != in.Typing && !c.Withdrawn && normal == in.Normal(v.unchanged) && in.framed(c, v):
		refutation = in.resolve([]*term{in.Not(broken), in.Not(c.invariant)}, in.toNormal(broken), in.fromNormal(v.unchanged), v.frame)
		step.Needs = appendNew(step.Needs, c)
	default:
		var failure *Failure
		if refutation, failure = in.solveMove(g, broken, step, more); refutation == nil {
			return nil, failure
		}
	}
	formulas := appendNew(without(refutation, in.Not(broken), in.Not(m.guard), in.Not(m.equality)), in.Not(m.formula), in.Not(v.formula))
	return in.resolve(formulas, m.guarded, m.reached, rewriting, refutation), nil
}

// framed reports whether a conjecture is known to deny its own violation in the state before.
func (in *Induction) framed(c *Conjecture, v *violation) bool {
	if v.frame == nil {
		v.frame, _, _ = in.refute(attempt{steps: guessSteps, hypotheses: []*solve.Hypothesis{c.hypothesis}}, func(solver *solve.Solver) {
			solver.Suppose(v.unchanged)
			in.prefer(solver, v)
		})
	}
	return v.frame != nil
}

func (in *Induction) solveMove(g goal, broken *term, step *Step, more func(*Failure) bool) (refutation *fact, _ *Failure) {
	c, index, m := g.conjecture, g.rule, g.move
	failure := &Failure{Rule: index, After: m.typed, Guard: m.guard, Broken: broken}
	if index != Base {
		failure.Before = in.before
	}
	solver := in.NewSolver()
	solver.MaxCost = in.MaxCost
	in.prefer(solver, g.violation)
	offered, known, afterwards := map[*Conjecture]bool{}, 0, false
	offer := func() {
		for _, h := range in.hypotheses[known:] {
			if lemma, _ := h.Label.(*Theorem); index != Base || lemma == nil || lemma.holds == nil {
				solver.Offer(h)
			}
		}
		for _, other := range in.conjectures {
			if index != Base && !other.Withdrawn && !offered[other] {
				offered[other] = true
				solver.Offer(other.hypothesis)
			}
		}
		known = len(in.hypotheses)
	}
	for first := true; refutation == nil; first = false {
		failure.Stop = in.Try(in.Steps, func() {
			if first {
				solver.Suppose(m.guard)
				solver.Suppose(broken)
			}
			offer()
			refutation, failure.Model = solver.Solve()
			if refutation == nil && !afterwards && c != in.Typing && len(in.lemmas) > 0 {
				afterwards = true
				for _, h := range in.lemmasAfter(m) {
					solver.Offer(h)
				}
				refutation, failure.Model = solver.Solve()
			}
		})
		if failure.Stop != nil {
			failure.Model = nil
		}
		if refutation == nil && (failure.Stop != nil || more == nil || !more(failure)) {
			step.recursive = true
			return in.solveByInduction(index, m, broken, failure)
		}
	}
	step.note(solver.Used())
	return refutation, nil
}

func (step *Step) note(used []*solve.Hypothesis) {
	step.searched = true
	for _, h := range used {
		switch source := h.Label.(type) {
		case *Conjecture:
			step.Needs = appendNew(step.Needs, source)
		case *Theorem:
			step.Lemmas = appendNew(step.Lemmas, source)
		}
	}
}

// lemmasAfter returns the lemmas as they hold of the state after a move.
func (in *Induction) lemmasAfter(m *ownMove) []*solve.Hypothesis {
	for _, lemma := range in.lemmas[len(m.afterwards):] {
		normal := in.prover.normalForm(in.Context(), normalKey{in.stateKey, lemma.statement})
		holds := in.Not(in.Replace(in.Import(normal.formula), []*term{in.before}, []*term{in.after}))
		image := in.ReplaceOutside(holds, []*term{in.after}, []*term{m.typed})
		m.afterwards = append(m.afterwards, &solve.Hypothesis{Formula: in.Normal(image), Label: lemma, Proof: func() *fact {
			_, rewriting := in.rewritten(holds, in.after, m.typed)
			formulas := []*term{in.Not(in.Reach(in.system, in.after)), in.Not(m.equality), in.Normal(image)}
			return in.resolve(formulas, in.substitute(in.lemmaAt(lemma, normal), in.before, in.after), rewriting, in.toNormal(image))
		}})
	}
	return m.afterwards
}

// solveByInduction tries a base case once more, by induction along a recursive function that it speaks of.
func (in *Induction) solveByInduction(index int, m *ownMove, broken *term, failure *Failure) (*fact, *Failure) {
	if index != Base {
		return nil, failure
	}
	whole := in.And(m.guard, broken)
	witnesses := witnessesIn(whole)
	types := make([]checker.Type, len(witnesses))
	for i, witness := range witnesses {
		types[i] = witness.Type()
	}
	vars := in.parameters(types...)
	general := in.ReplaceOutside(whole, witnesses, vars)
	a := attempt{steps: lemmaSteps * 4}
	for _, h := range in.hypotheses {
		if lemma, _ := h.Label.(*Theorem); lemma == nil {
			a.hypotheses = append(a.hypotheses, h)
		}
	}
	for _, measure := range in.measuresOfCalls(in.Normal(general)) {
		if shown := in.inductOpen(conjecture{vars: vars, goal: in.Not(general), measure: measure}, a); shown != nil {
			shown = in.Derive(checker.Substitute, []*term{in.Tuple(vars...), in.Tuple(witnesses...)}, shown)
			return in.resolve([]*term{in.Not(m.guard), in.Not(broken)}, in.conjoin(whole, m.guard, broken), shown), nil
		}
	}
	return nil, failure
}

// measuresOfCalls returns the measure of each call of a recursive function in a formula.
func (w *worker) measuresOfCalls(formula *term) (measures [][]*term) {
	var seen []*term
	anyPart(formula, func(t *term) bool {
		if t.Form() != checker.Call || len(t.Op().Cycle()) == 0 {
			return false
		}
		if lambda := w.prover.definition(w.Context(), t.Op()).measures[t.Op()]; lambda != nil && len(lambda.Binds()) == len(t.Args()) {
			if measure := w.Apply(lambda, t.Args()...); !slices.Contains(seen, measure) {
				seen, measures = append(seen, measure), append(measures, measure.Args())
			}
		}
		return false
	})
	return measures
}
