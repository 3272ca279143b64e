package prove

import (
	"slices"

	"reprove/checker"
	"reprove/internal/read/model"
	"reprove/internal/search/solve"
)

// This file proves the obligations of a liveness argument as goals of an induction, so that they can lean on
// invariants that are still being guessed.

// A demand is what makes a Conjecture an obligation. It has one goal, and is no hypothesis.
type demand struct {
	checker.Obligation
	index int   // of its goal
	rule  *rule // of a step that is no rule of the system
	taken *term // the formula of the step
}

// States returns the variables for the states before and after a step.
func (in *Induction) States() (before, after *term) { return in.before, in.after }

// stepOf returns the step that one goal of a conjecture is about, and its formula.
func (in *Induction) stepOf(c *Conjecture, index int) (*rule, *term) {
	if c.demand != nil && c.demand.rule != nil {
		return c.demand.rule, c.demand.taken
	}
	return in.rule(index), in.stepFormula(transitionKey{in.stateKey, index}, c.state)
}

// Demand makes a conjecture of an obligation of a claim.
func (in *Induction) Demand(claim *model.Claim, o checker.Obligation) *Conjecture {
	c := in.Together()
	c.Claim, c.goal, c.demand = claim, o.Goal, &demand{Obligation: o, taken: o.Step}
	c.violations = []*violation{{formula: in.Not(o.Goal), unchanged: in.False}}
	switch o.Step.Form() {
	case checker.Step:
		c.demand.index = int(o.Step.Head().Into)
	case checker.Fires:
		c.demand.index = in.prover.Flat.Fairness[o.Step.Head().N].Rules[0]
		c.demand.rule = in.ruleOf(o.Step)
	default:
		c.demand.taken = in.Equal(in.after, in.before)
		c.demand.rule = in.standstill()
	}
	delete(c.shown, c.demand.index)
	return c
}

// Together returns a conjecture that says nothing, but needs some others.
func (in *Induction) Together(needs ...*Conjecture) *Conjecture {
	c := &Conjecture{state: in.after, goal: in.True, invariant: in.True, shown: map[int]*Step{}, demand: &demand{}}
	c.hypothesis = &solve.Hypothesis{Formula: in.True}
	for rule := Base; rule < in.Rules(); rule++ {
		c.shown[rule] = &Step{}
	}
	c.shown[Base].Needs = needs
	return c
}

// ruleOf writes out a formula Fires as cases.
func (in *Induction) ruleOf(fires *term) *rule {
	t := &transition{step: in.Replace(fires, []*term{in.after}, []*term{in.any})}
	formulas, split := in.cases(in.Normal(t.step), func(f *term) bool { return mentionsOutside(f, in.any) })
	t.split = in.resolve(append(slices.Clone(formulas), in.Not(t.step)), in.toNormal(t.step), split)
	for _, formula := range formulas {
		t.cases = append(t.cases, in.moveOf(formula, in.any, in.typ))
	}
	return &rule{transition: t}
}

// standstill returns the step that leaves the state as it is.
func (in *Induction) standstill() *rule {
	same := in.Equal(in.any, in.before)
	stay := &move{formula: same, guard: in.True, result: in.before, typed: in.before}
	return &rule{transition: &transition{step: same, cases: []*move{stay}, split: in.tautology(same)}}
}

// Covers reports whether one obligation follows from another by its form: it supposes all that the other does.
func (in *Induction) Covers(strong, weak checker.Obligation) bool {
	supposed := in.Not(weak.Goal).Conjuncts()
	isMissing := func(conjunct *term) bool { return !slices.Contains(supposed, conjunct) }
	return strong.Step == weak.Step && !slices.ContainsFunc(in.Not(strong.Goal).Conjuncts(), isMissing)
}

// A Starvation is a liveness argument whose obligations have been shown.
type Starvation struct {
	Claim *model.Claim
	// Terms are those of the rule Live, from the claim on.
	Terms       []*term
	Obligations []checker.Obligation
	// Each obligation is true, or one of the Demands covers it, or it is an instance of one of the Lemmas.
	Demands []*Conjecture
	Lemmas  []LemmaInstance
}

// A LemmaInstance is a liveness theorem with values for its shared variables.
type LemmaInstance struct {
	*Theorem
	Values []*term
}

// LeadsTo returns the formula of a liveness claim, and the variables that it holds for all values of.
func (in *Induction) LeadsTo(claim *model.Claim) (shared []*term, leads *term, err error) {
	vars, formula, err := in.prover.Liveness(claim)
	if err != nil {
		return nil, nil, err
	}
	for _, v := range vars {
		shared = append(shared, in.Read(v))
	}
	return shared, in.Read(formula), nil
}

// Live returns the theorem of a liveness argument.
func (in *Induction) Live(s Starvation) *Theorem {
	isDemand := func(c *Conjecture) bool { return c.demand != nil }
	theorems := in.Conclude(slices.DeleteFunc(in.Closure(s.Demands...), isDemand)...)
	invariants := map[*Conjecture]*fact{}
	for c, t := range theorems {
		invariants[c] = in.lemmaAt(t, c.normal)
	}
	t := &Theorem{Claim: s.Claim, Account: &Account{Claim: s.Claim}}
	instances := map[*term]*fact{}
	for _, lemma := range s.Lemmas {
		instance := in.instanceOf(lemma)
		instances[instance.Clause()[0]], t.Needs = instance, appendNew(t.Needs, lemma.Theorem)
	}
	premises := []*fact{in.typed}
	for _, o := range s.Obligations {
		switch at := slices.IndexFunc(s.Demands, func(c *Conjecture) bool { return in.Covers(c.demand.Obligation, o) }); {
		case o.Goal == in.True:
			premises = append(premises, in.resolve([]*term{in.True}))
		case instances[o.Goal] != nil:
			premises = append(premises, instances[o.Goal])
		default:
			premises = append(premises, in.meet(o, s.Demands[at], invariants))
		}
	}
	for _, c := range append(slices.Clip(s.Demands), in.Typing) {
		for rule := Base; rule < in.Rules(); rule++ {
			t.Needs = appendNew(t.Needs, c.shown[rule].Lemmas...)
			for _, needed := range c.shown[rule].Needs {
				t.Needs = appendNew(t.Needs, theorems[needed])
			}
		}
	}
	t.Fact = in.Derive(checker.Live, append([]*term{in.before, in.after, in.any}, s.Terms...), premises...)
	return t
}

func (in *Induction) instanceOf(lemma LemmaInstance) *fact {
	shared, leads, _ := in.LeadsTo(lemma.Claim) // a theorem's claim can be stated
	general := in.open(in.Use(lemma.Fact), shared, in.Not(leads))
	return in.Derive(checker.Substitute, []*term{in.Tuple(shared...), in.Tuple(lemma.Values...)}, general)
}

// meet derives an obligation from the demand that covers it.
func (in *Induction) meet(o checker.Obligation, c *Conjecture, invariants map[*Conjecture]*fact) *fact {
	shown := in.discharge(c.shown[c.demand.index], invariants)
	if o.Step == in.True {
		shown = in.substitute(shown, in.after, in.before)
	}
	if c.goal == o.Goal {
		return shown
	}
	return in.resolve(append(without(shown, c.goal), o.Goal), shown, in.conjoin(in.Not(c.goal), in.Not(o.Goal)))
}
