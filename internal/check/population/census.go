package population

import (
	"slices"

	"reprove/internal/check/presburger"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
	"reprove/smt"
)

// A census evaluates terms on a state of which only the number of each kind of agent is known.
//
// An agent with variables stands for all its instances at once. What would depend on the instance
// is refused, and so is any call that might stay stuck.
type census struct {
	*space
	agents []*term.Term
	whole  crowd // variable p for each place p

	// What the variables that the census made stand for, by name. Those of agents are in neither.
	crowds  map[string]crowd
	scalars map[string]presburger.Term

	variables int                  // of presburger, so far
	path      []presburger.Formula // what is known where evaluation stands
	constants termSet              // a value that is neither a number nor a Bool is known by its number here
	normal    termSet              // the agents with variables that patterns were matched against, and their parts
	surpluses []string             // the functions that the variables after those of whole belong to
	functions
}

// A crowd is a multiset, as the number of agents in each place.
type crowd []presburger.Term

func (c crowd) size() presburger.Term { return presburger.Sum(c...) }

func (s *space) census(agents []*term.Term) *census {
	c := &census{space: s, agents: agents, crowds: map[string]crowd{}, scalars: map[string]presburger.Term{}}
	c.whole, c.folds = c.unknownCrowd(), map[string]closedForm{}
	c.path, c.variables = c.anyState(), c.variables+maxSurpluses
	return c
}

// anyState returns what is true of whole in any case.
func (c *census) anyState() []presburger.Formula {
	return []presburger.Formula{presburger.Or(presburger.Bool(c.join.Identity != nil), presburger.Positive(c.whole.size()))}
}

func (c *census) unknown() presburger.Term {
	c.variables++
	return presburger.Var(c.variables - 1)
}

func (c *census) unknownCrowd() crowd {
	counts := make(crowd, len(c.agents))
	for p := range counts {
		counts[p] = c.unknown()
	}
	return counts
}

// nameCrowd returns a variable that stands for counts.
func (c *census) nameCrowd(sort *term.Sort, counts crowd) *term.Term {
	v := c.fresh(sort)
	c.crowds[v.Name()] = counts
	return v
}

// nameScalar returns a variable that stands for value.
func (c *census) nameScalar(sort *term.Sort, value presburger.Term) *term.Term {
	v := c.fresh(sort)
	c.scalars[v.Name()] = value
	return v
}

// under runs f where guard is known to hold.
func (c *census) under(guard presburger.Formula, f func()) {
	before := c.path
	defer func() { c.path = before }()
	c.path = append(slices.Clip(before), guard)
	f()
}

// proves reports whether f holds wherever the path does.
func (c *census) proves(f presburger.Formula) bool {
	counterexample := presburger.And(append(slices.Clip(c.path), presburger.Not(f))...)
	if counterexample.IsFalse() {
		return true
	}
	const prefix = "n"
	answer, err := c.solver.Check(c.ctx, presburger.Declare(prefix, c.variables)+counterexample.Assert(prefix))
	must(err)
	return answer.Status == smt.Unsat
}

// holds says that a condition is met, where the variable state is the whole state. The agents must be ground.
func (c *census) holds(state *term.Term, cond term.Condition) presburger.Formula {
	return anyOf(c.solve(cond, c.naming(state)...))
}

// naming returns the one way in which a variable is the whole state.
func (c *census) naming(state *term.Term) []way { return []way{c.bindCrowd(state, c.whole, way{})} }

// definite refuses ways whose guards tell the instances of an agent apart, by a variable past those known.
func definite(ways []way, known int) []way {
	for _, w := range ways {
		checkDefinite(presburger.Indicator(w.guard), known)
	}
	return ways
}

const notFinite = "the condition before ~> is not seen to limit a start to finitely many kinds of agent"

func checkDefinite(value presburger.Term, known int) {
	if !value.Below(known) {
		refuse(notFinite)
	}
}

// matches returns the ways in which the whole state matches a pattern and meets a condition.
func (c *census) matches(pattern *term.Term, cond term.Condition) []way {
	if pattern.Kind() != c.join.Range {
		refuse("%s is not a multiset of agents", show(pattern))
	}
	return c.solve(cond, c.fit(pattern, c.nameCrowd(pattern.Sort(), c.whole), way{})...)
}

// allInitial reports whether each state that meets pre, a formula on that many places, is an initial one.
func (c *census) allInitial(pre presburger.Formula, places int) bool {
	var ways []way
	for _, init := range c.system.Inits {
		// An init that cannot be read is left out, which makes fewer states initial.
		_ = attempt(func() { ways = append(ways, c.matches(init.Term, init.Cond)...) })
	}
	c.variables = max(c.variables, places)
	return c.proves(presburger.Or(presburger.Not(pre), anyOf(ways)))
}

// invariant returns the conjunction of those safety claims that can be read, and lists them.
func (c *census) invariant(claims []*model.Claim) (all presburger.Formula, read []*model.Claim) {
	for _, claim := range claims {
		if claim.Kind != model.Safety {
			continue
		}
		_ = attempt(func() {
			parts := []presburger.Formula{all}
			for _, w := range c.matches(claim.Pattern, claim.Given) {
				then := presburger.Bool(false)
				if !claim.Never {
					then = anyOf(c.solve(claim.Then, w))
				}
				parts = append(parts, presburger.Or(presburger.Not(w.guard), then))
			}
			all, read = presburger.And(parts...), append(read, claim)
		})
	}
	return all, read
}
