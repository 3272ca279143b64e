package population

import (
	"slices"

	"reprove/internal/check/presburger"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
	"reprove/smt"
)

// An evaluator evaluates terms on a state of which only the number of each kind of agent is known.
//
// An agent with variables stands for all its instances at once. What would depend on the instance
// is refused, and so is any call that might stay stuck.
type evaluator struct {
	*space
	agents []*term.Term
	whole  marking // variable p for each place p

	// What the variables that the evaluator made stand for, by name. Those of agents are in neither.
	markings map[string]marking
	scalars  map[string]presburger.Term

	variables int                  // of presburger, so far
	path      []presburger.Formula // what is known where evaluation stands
	constants termSet              // a value that is neither a number nor a Bool is known by its number here
	normal    termSet              // the agents with variables that patterns were matched against, and their parts
	slacks    []string             // the functions that the variables after those of whole belong to
	functions
}

// A marking is a multiset, as the number of agents in each place.
type marking []presburger.Term

func (m marking) size() presburger.Term { return presburger.Sum(m...) }

func (s *space) evaluator(agents []*term.Term) *evaluator {
	e := &evaluator{space: s, agents: agents, markings: map[string]marking{}, scalars: map[string]presburger.Term{}}
	e.whole, e.folds = e.unknownMarking(), map[string]closedForm{}
	e.path, e.variables = e.anyState(), e.variables+maxSlacks
	return e
}

// anyState returns what is true of whole in any case.
func (e *evaluator) anyState() []presburger.Formula {
	mayBeEmpty := presburger.Bool(e.join.Identity != nil)
	return []presburger.Formula{presburger.Or(mayBeEmpty, presburger.Positive(e.whole.size()))}
}

func (e *evaluator) unknown() presburger.Term {
	e.variables++
	return presburger.Var(e.variables - 1)
}

func (e *evaluator) unknownMarking() marking {
	counts := make(marking, len(e.agents))
	for p := range counts {
		counts[p] = e.unknown()
	}
	return counts
}

// nameMarking returns a variable that stands for counts.
func (e *evaluator) nameMarking(sort *term.Sort, counts marking) *term.Term {
	v := e.fresh(sort)
	e.markings[v.Name()] = counts
	return v
}

// nameScalar returns a variable that stands for value.
func (e *evaluator) nameScalar(sort *term.Sort, value presburger.Term) *term.Term {
	v := e.fresh(sort)
	e.scalars[v.Name()] = value
	return v
}

// under runs f where guard is known to hold.
func (e *evaluator) under(guard presburger.Formula, f func()) {
	before := e.path
	defer func() { e.path = before }()
	e.path = append(slices.Clip(before), guard)
	f()
}

// proves reports whether f holds wherever the path does.
func (e *evaluator) proves(f presburger.Formula) bool {
	counterexample := presburger.And(append(slices.Clip(e.path), presburger.Not(f))...)
	if counterexample.IsFalse() {
		return true
	}
	const prefix = "n"
	answer, err := e.solver.Check(e.ctx, presburger.Declare(prefix, e.variables)+counterexample.Assert(prefix))
	must(err)
	return answer.Status == smt.Unsat
}

// holds says that a condition is met, where the variable state is the whole state. The agents must be ground.
func (e *evaluator) holds(state *term.Term, cond term.Condition) presburger.Formula {
	return anyOf(e.solve(cond, e.bindState(state)...))
}

// bindState returns the one way in which a variable is the whole state.
func (e *evaluator) bindState(state *term.Term) []solution {
	return []solution{e.bindMarking(state, e.whole, solution{})}
}

// definite refuses solutions whose guards tell the instances of an agent apart, by a variable past those known.
func definite(solutions []solution, known int) []solution {
	for _, w := range solutions {
		checkDefinite(presburger.Indicator(w.guard), known)
	}
	return solutions
}

const notFinite = "the condition before ~> is not seen to limit a start to finitely many kinds of agent"

func checkDefinite(value presburger.Term, known int) {
	if !value.Below(known) {
		refuse(notFinite)
	}
}

// matches returns the ways in which the whole state matches a pattern and meets a condition.
func (e *evaluator) matches(pattern *term.Term, cond term.Condition) []solution {
	if pattern.Kind() != e.join.Range {
		refuse("%s is not a multiset of agents", show(pattern))
	}
	return e.solve(cond, e.matchTerm(pattern, e.nameMarking(pattern.Sort(), e.whole), solution{})...)
}

// allInitial reports whether each state that meets pre, a formula on that many places, is an initial one.
func (e *evaluator) allInitial(pre presburger.Formula, places int) bool {
	var solutions []solution
	for _, init := range e.system.Inits {
		// An init that cannot be read is left out, which makes fewer states initial.
		_ = attempt(func() { solutions = append(solutions, e.matches(init.Term, init.Cond)...) })
	}
	e.variables = max(e.variables, places)
	return e.proves(presburger.Or(presburger.Not(pre), anyOf(solutions)))
}

// invariant returns the conjunction of those safety claims that can be read, and lists them.
func (e *evaluator) invariant(claims []*model.Claim) (all presburger.Formula, read []*model.Claim) {
	for _, claim := range claims {
		if claim.Kind != model.Safety {
			continue
		}
		_ = attempt(func() {
			parts := []presburger.Formula{all}
			for _, w := range e.matches(claim.Pattern, claim.Given) {
				then := presburger.Bool(false)
				if !claim.Never {
					then = anyOf(e.solve(claim.Then, w))
				}
				parts = append(parts, presburger.Or(presburger.Not(w.guard), then))
			}
			all = presburger.And(parts...)
			read = append(read, claim)
		})
	}
	return all, read
}
