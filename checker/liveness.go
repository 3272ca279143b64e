package checker

import "slices"

// A Starvation is the argument that no fair run waits for ever. It supposes such a run, and gathers what holds of all
// its steps from some point on, one stage at a time, until nothing can.
type Starvation struct {
	*Table
	Before, After *Term // variables for the two states of a step
	claim         *Term

	// Avoided holds of no state since the wait began. States and Steps hold of each state and step from some point on.
	Avoided, States, Steps *Term
}

// An Obligation is a formula about reachable states. It must hold for each step of one kind, or always if Step is true.
type Obligation struct{ Step, Goal *Term }

// The kinds of stage. A stage is a tuple of its kind, some new variables, a formula about the state before, and more.
const (
	// StageRank has an integer that never rises. From some point on it does not fall either, unless it is negative.
	StageRank = iota
	// StageLeast has a natural number, and a variable for its least value where the formula holds. That never rises.
	StageLeast
	// StageJustice has a fairness. The formula lasts, and under it that can fire but does not. So it never holds.
	StageJustice
	// StageCompassion has a strong fairness. The formula lasts, and under it that never fires. So at last it cannot.
	// It may take longer for each value of the variables, so they keep just one that meets the formula, if any does.
	StageCompassion
	// StageLemma has a LeadsTo. The formula lasts, and under it that never comes to its goal. So it is never awaited.
	StageLemma
)

// NewStarvation starts the argument for a formula LeadsTo.
func (tb *Table) NewStarvation(before, after, claim *Term) *Starvation {
	requireVariables([]*Term{before, after})
	require(before.typ == after.typ, "the states of a liveness argument differ in type")
	s := &Starvation{Table: tb, Before: before, After: after, claim: claim, States: tb.True, Steps: tb.True}
	_, s.Avoided = s.Sides(claim)
	return s
}

// Sides returns what the sides of a LeadsTo say of the state before. It must need no more fairness than the claim.
func (s *Starvation) Sides(leads *Term) (left, right *Term) {
	require(leads.head.Form == LeadsTo && !leads.Mentions(s.Before, s.After), "a formula is no LeadsTo of its own")
	require(leads.args[2].head.Form == Tuple && every(leads.args[2].args, s.isFair), "a lemma needs more fairness")
	for _, side := range leads.args[:2] {
		require(s.HasType(s.Before, side.Binds()[0]), "a side of a LeadsTo speaks of only some states")
	}
	return s.formula(s.Open(leads.args[0], s.Before)), s.formula(s.Open(leads.args[1], s.Before))
}

func (s *Starvation) isFair(number *Term) bool {
	return small(number) >= 0 && slices.Contains(s.claim.Arg(2).Args(), number)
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

// Known says what is known so far of a late step.
func (s *Starvation) Known() *Term { return s.And(s.States, s.Next(s.States), s.Steps) }

func (s *Starvation) requireNew(vars []*Term) {
	requireVariables(vars)
	old := s.Tuple(s.claim, s.Before, s.After, s.Avoided, s.States, s.Steps)
	require(!old.Mentions(vars...), "a variable of a liveness argument is not new")
}

// Detour takes a tuple of new variables and a LeadsTo whose goal is avoided. Then so is its left side.
func (s *Starvation) Detour(detour *Term) []Obligation {
	vars, lemma := detour.Arg(0).Args(), detour.Arg(1)
	s.requireNew(vars)
	left, right := s.Sides(lemma)
	obligations := []Obligation{{s.True, lemma}, {s.True, s.Implies(right, s.Avoided)}}
	s.Avoided = s.Or(s.Avoided, s.Exists(vars, left))
	return obligations
}

// Pending takes a tuple of new variables and a formula. With some values of them, that holds for as long as the run
// waits, and of no deadlock. So each later state has a step.
func (s *Starvation) Pending(wait *Term) []Obligation {
	vars, pending := wait.Arg(0).Args(), s.formula(wait.Arg(1))
	s.requireNew(vars)
	require(!pending.Mentions(s.After), "what is pending speaks of the state after")
	s.States = s.And(pending, s.Not(s.Avoided))
	left, _ := s.Sides(s.claim)
	begins := s.Implies(left, s.Or(s.Exists(vars, pending), s.Avoided))
	enabled := mapped(s.eachStep(s.True), func(o Obligation) *Term { return s.Enabled(o.Step) })
	return append(s.eachStep(s.Implies(s.States, s.Next(s.Or(pending, s.Avoided)))),
		Obligation{s.True, begins}, Obligation{s.True, s.Implies(s.States, s.Or(enabled...))})
}

// Stage returns what a stage needs, and adds what it shows.
func (s *Starvation) Stage(stage *Term) (obligations []Obligation) {
	kind, vars, about, more := small(stage.Arg(0)), stage.Arg(1).Args(), s.formula(stage.Arg(2)), stage.Arg(3)
	s.requireNew(vars)
	require(!about.Mentions(s.After), "a stage speaks of the state after")
	known := s.Known()
	under := s.And(known, about)
	lasts := s.eachStep(s.Implies(under, s.Next(about)))
	switch kind {
	case StageRank:
		require(more.IsOnly(Integers) && !more.Mentions(s.After), "a rank is no integer of the state before")
		keeps := s.AtLeast(more, s.Next(more))
		s.Steps = s.And(s.Steps, keeps, s.Or(s.AtLeast(s.Next(more), more), s.Less(more, s.Int(0))))
		return s.eachStep(s.Implies(known, keeps))
	case StageLeast:
		return s.least(vars, about, more, stage.Arg(4))
	case StageJustice:
		s.requireFairness(more, false)
		obligations = []Obligation{{s.True, s.Implies(s.And(s.States, about), s.Enabled(more))}, {more, s.Not(under)}}
		s.States = s.And(s.States, s.Not(s.Exists(vars, about)))
	case StageCompassion:
		s.requireFairness(more, true)
		obligations = []Obligation{{more, s.Not(under)}}
		s.States = s.And(s.States, s.Implies(s.Exists(vars, about), s.And(about, s.Not(s.Enabled(more)))))
	default:
		left, right := s.Sides(more)
		obligations = append(s.eachStep(s.Not(s.And(under, right))), Obligation{s.True, more})
		s.States = s.And(s.States, s.Not(s.Exists(vars, s.And(about, left))))
	}
	return append(obligations, lasts...)
}

// least takes the least rank to be infinite where nothing meets the formula.
func (s *Starvation) least(vars []*Term, about, rank, n *Term) []Obligation {
	s.requireNew(append(slices.Clip(vars), n))
	require(rank.IsOnly(Naturals) && n.typ == s.Canonical(LiteralType(Naturals)), "a rank is no natural number")
	require(!s.Tuple(about, rank).Mentions(n, s.After), "a rank speaks of its least value, or of the state after")
	within := s.Exists(vars, s.And(about, s.AtLeast(n, rank)))
	noLess := s.Not(s.Exists(vars, s.And(about, s.Less(rank, n))))
	obligations := s.eachStep(s.Implies(s.And(s.Known(), within, noLess), s.Next(within)))
	s.States = s.And(s.States, noLess, s.Implies(s.Exists(vars, about), within))
	return obligations
}

func (s *Starvation) requireFairness(fires *Term, strong bool) {
	require(fires.head.Form == Fires && s.isFair(s.Int(int(fires.head.N))), "a stage needs a fairness that is lacking")
	require(!strong || s.fairness[fires.head.N].Strong, "a fairness is not strong")
	require(fires.args[0] == s.Before && fires.args[1] == s.After, "a fairness is about other states")
	require(!s.Tuple(fires.args[2:]...).Mentions(s.Before, s.After), "the values of a fairness change with the state")
}

// End returns the last obligations: no step is left.
func (s *Starvation) End() []Obligation { return s.eachStep(s.Not(s.Known())) }

// Narrows says that some variables have the types of others, wherever they meet the left side of a LeadsTo.
func (s *Starvation) Narrows(leads *Term, vars, narrow []*Term) Obligation {
	requireVariables(append([]*Term{s.Before, s.After}, narrow...))
	require(len(vars) == len(narrow) && !s.Forall(vars, leads).Mentions(narrow...), "a narrow variable is not new")
	left, _ := s.Sides(leads)
	s.requireNew(filtered(vars, func(v *Term) bool { return !slices.Contains(narrow, v) }))
	typed := make([]*Term, len(vars))
	for i, v := range vars {
		typed[i] = s.Is(narrow[i].typ, v)
	}
	return Obligation{s.True, s.Not(s.Exists(vars, s.And(left, s.Not(s.And(typed...)))))}
}

// Live (state before, state after, variable for any term, LeadsTo, its variables, narrower ones, detours, what is
// pending, stages...) concludes the LeadsTo for all values of its variables, by an argument about the narrower ones.
// Its first fact says that each reachable term has the type of the states. The others meet the obligations.
var Live = newRule("live", func(tb *Table, terms []*Term, premises []*Fact) *Fact {
	before, after, any, claim, vars, narrow := terms[0], terms[1], terms[2], terms[3], terms[4].Args(), terms[5].Args()
	require(any.head.Form == Variable && any.typ == Type{}, "a variable for any term has a narrower type")
	require(premises[0].establishes(tb.Not(tb.Reach(0, any)), tb.Is(before.typ, any)), "the states may lack their type")
	requireVariables(vars)
	s := tb.NewStarvation(before, after, tb.Replace(claim, vars, narrow))
	obligations := []Obligation{s.Narrows(claim, vars, narrow)}
	for _, detour := range terms[6].Args() {
		obligations = append(obligations, s.Detour(detour)...)
	}
	obligations = append(obligations, s.Pending(terms[7])...)
	for _, stage := range terms[8:] {
		obligations = append(obligations, s.Stage(stage)...)
	}
	for i, o := range slices.Concat(obligations, s.End()) {
		allowed := []*Term{tb.Not(tb.Reach(0, before)), tb.Not(tb.Reach(0, after)), tb.Not(o.Step), o.Goal}
		require(premises[1+i].establishes(allowed...), "an obligation of a liveness argument is not shown")
	}
	return clause(tb.Forall(vars, claim))
})
