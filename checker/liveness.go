package checker

import "slices"

// A Starvation is the argument that no fair run stays for ever among some pending states. It supposes such a run, and
// gathers what holds of all its steps from some point on, one stage at a time, until nothing can.
type Starvation struct {
	*Table
	Before, After *Term // variables for the two states of a step
	claim         *Term

	// What holds from some point on: of each state, written in Before, and of each step.
	States, Steps *Term
}

// An Obligation is a formula about reachable states. It must hold for each step of one kind, or always if Step is true.
type Obligation struct{ Step, Goal *Term }

// The kinds of stage. A stage is a tuple of its kind, some new variables, a term about the state before, and a formula.
const (
	// StageRank has a number that never rises. From some point on it does not fall either, unless it is negative.
	StageRank = iota
	// StageLeast has a formula that some natural number meets. The least one never rises, and so comes to rest.
	StageLeast
	// StageJustice has a formula that lasts, and under which a fairness can fire but does not. So it never holds.
	StageJustice
	// StageCompassion has a strong fairness that never fires. From some point on, it cannot.
	StageCompassion
	// StageLemma has a formula that lasts, and under which a LeadsTo never comes to its goal. So that is never awaited.
	StageLemma
)

// NewStarvation starts the argument for a formula LeadsTo. The obligations say that what is awaited stays pending
// until it comes, and that no pending state is a deadlock.
func (tb *Table) NewStarvation(before, after, claim, pending *Term) (*Starvation, []Obligation) {
	requireVariables([]*Term{before, after})
	require(claim.head.Form == LeadsTo && before.typ == after.typ, "a liveness argument starts from the wrong terms")
	require(!claim.Mentions(before, after) && !pending.Mentions(after), "a claim speaks of the states of its argument")
	s := &Starvation{Table: tb, Before: before, After: after, claim: claim, Steps: tb.True}
	goal := s.at(claim.args[1])
	s.States = tb.And(pending, tb.Not(goal))
	var enabled []*Term
	for _, step := range s.eachStep(tb.True) {
		enabled = append(enabled, s.Enabled(step.Step))
	}
	return s, append(s.eachStep(tb.Implies(s.States, s.Next(tb.Or(pending, goal)))),
		Obligation{tb.True, tb.Implies(s.at(claim.args[0]), tb.Or(pending, goal))},
		Obligation{tb.True, tb.Implies(s.States, tb.Or(enabled...))})
}

func (s *Starvation) at(lambda *Term) *Term {
	require(s.HasType(s.Before, lambda.Binds()[0]), "a side of a LeadsTo speaks of only some states")
	return s.Open(lambda, s.Before)
}

// Next returns what a term about the state before a step says of the state after.
func (s *Starvation) Next(t *Term) *Term { return s.Replace(t, []*Term{s.Before}, []*Term{s.After}) }

// Enabled says that a formula Step or Fires holds with some state after.
func (s *Starvation) Enabled(step *Term) *Term {
	next := s.fresh(Type{})
	return s.Exists([]*Term{next}, s.Replace(step, []*Term{s.After}, []*Term{next}))
}

func (s *Starvation) eachStep(goal *Term) (obligations []Obligation) {
	for rule := range s.Rules(0) {
		obligations = append(obligations, Obligation{s.Step(0, rule, s.Before, s.After), goal})
	}
	return obligations
}

func (s *Starvation) known() *Term { return s.And(s.States, s.Next(s.States), s.Steps) }

// Stage returns what a stage needs, and adds what it shows.
func (s *Starvation) Stage(stage *Term) (obligations []Obligation) {
	kind, vars, about, formula := small(stage.Arg(0)), stage.Arg(1).Args(), stage.Arg(2), stage.Arg(3)
	requireVariables(vars)
	require(!s.Tuple(s.claim, s.Before, s.After, s.States, s.Steps).Mentions(vars...), "a stage's variable is not new")
	require(!about.Mentions(s.After), "a stage speaks of the state after")
	known := s.known()
	lasts := func() []Obligation { return s.eachStep(s.Implies(s.And(known, about), s.Next(about))) }
	switch kind {
	case StageRank:
		obligations = s.eachStep(s.Implies(known, s.AtLeast(s.Floor(about), s.Floor(s.Next(about)))))
		s.Steps = s.And(s.Steps, s.Not(s.Below([]*Term{s.Next(about)}, []*Term{about})))
	case StageLeast:
		require(len(vars) == 1 && vars[0].IsOnly(Naturals), "a least witness is no natural number")
		n, other := vars[0], s.fresh(vars[0].typ)
		within := func(bound *Term) *Term {
			return s.Exists([]*Term{other}, s.And(s.Replace(about, vars, []*Term{other}), s.Less(other, bound)))
		}
		obligations = s.eachStep(s.Implies(s.And(known, about), s.Next(within(s.Add(n, s.Int(1))))))
		obligations = append(obligations, Obligation{s.True, s.Implies(s.States, s.Exists(vars, about))})
		s.States = s.And(s.States, about, s.Not(within(n)))
	case StageJustice:
		s.requireFairness(formula, false)
		obligations = append(lasts(), Obligation{formula, s.Not(s.And(known, about))},
			Obligation{s.True, s.Implies(s.And(s.States, about), s.Enabled(formula))})
		s.States = s.And(s.States, s.Not(s.Exists(vars, about)))
	case StageCompassion:
		s.requireFairness(formula, true)
		obligations = []Obligation{{formula, s.Not(known)}}
		s.States = s.And(s.States, s.Not(s.Enabled(formula)))
	default:
		require(formula.head.Form == LeadsTo && formula.head.N <= s.claim.head.N, "a lemma needs more fairness")
		require(!formula.Mentions(s.Before, s.After), "a lemma speaks of the states of an argument")
		obligations = append(lasts(), Obligation{s.True, formula},
			Obligation{s.True, s.Not(s.And(s.States, about, s.at(formula.args[1])))})
		s.States = s.And(s.States, s.Not(s.Exists(vars, s.And(about, s.at(formula.args[0])))))
	}
	return obligations
}

func (s *Starvation) requireFairness(fires *Term, strong bool) {
	require(fires.head.Form == Fires && fires.head.N < s.claim.head.N, "a stage needs a fairness that its claim lacks")
	require(!strong || s.fairness[fires.head.N].Strong, "a fairness is not strong")
	require(fires.args[0] == s.Before && fires.args[1] == s.After, "a fairness is about other states")
	require(!s.Tuple(fires.args[2:]...).Mentions(s.Before, s.After), "the values of a fairness change with the state")
}

// End returns the last obligations: no step is left.
func (s *Starvation) End() []Obligation { return s.eachStep(s.Not(s.known())) }

// Live (state before, state after, variable for any term, formula LeadsTo, what is pending, stages...) concludes the
// formula. Its first fact says that each reachable term has the type of the states. The others meet the obligations.
var Live = newRule("live", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	before, after, any, claim := terms[0], terms[1], terms[2], terms[3]
	require(any.head.Form == Variable && any.typ == Type{}, "a variable for any term has a narrower type")
	require(premises[0].establishes(tb.Not(tb.Reach(0, any)), tb.Is(before.typ, any)), "the states may lack their type")
	s, obligations := tb.NewStarvation(before, after, claim, terms[4])
	for _, stage := range terms[5:] {
		obligations = append(obligations, s.Stage(stage)...)
	}
	for i, o := range slices.Concat(obligations, s.End()) {
		allowed := []*Term{tb.Not(tb.Reach(0, before)), tb.Not(tb.Reach(0, after)), tb.Not(o.Step), o.Goal}
		require(premises[1+i].establishes(allowed...), "an obligation of a liveness argument is not shown")
	}
	return clause(claim)
})
