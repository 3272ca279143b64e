package outline

import (
	"math/big"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/check/logic"
)

// largestPruned is the most steps below one that are taken anew to see whether it is needed.
const largestPruned = 60

// A tree is a refutation with its goals.
type tree struct {
	goal  *kernel.Goal
	step  kernel.Step // the zero Step where it could not be taken again
	cases []*tree
	size  int
}

// grow takes the steps of a refutation again. It leaves out those that the search took for nothing.
func grow(goal *kernel.Goal, r *kernel.Refutation) *tree {
	if rule := r.Step().Rule; rule == kernel.Evident || rule == kernel.Solver {
		return &tree{goal: goal, step: r.Step(), size: 1}
	}
	below := r.Cases()
	t := take(goal, r.Step(), len(below), func(i int, g *kernel.Goal) *tree { return grow(g, below[i]) })
	if t == nil {
		return &tree{goal: goal, size: 1}
	}
	for _, c := range t.cases {
		if t.step.Rule != kernel.Pair && c.size <= largestPruned {
			if shorter := c.graft(goal); shorter != nil {
				return shorter
			}
		}
	}
	return t
}

// take returns the tree of a step that leaves no case, or so many, if each has a tree. Otherwise it returns nil.
func take(goal *kernel.Goal, step kernel.Step, count int, below func(int, *kernel.Goal) *tree) *tree {
	inference, err := goal.Take(step)
	if err != nil {
		return nil
	}
	t, cases := &tree{goal: goal, step: step, size: 1}, inference.Cases()
	if len(cases) > 0 && len(cases) != count {
		return nil
	}
	for i, g := range cases {
		c := below(i, g)
		if c == nil {
			return nil
		}
		t.cases = append(t.cases, c)
		t.size += c.size
	}
	return t
}

// graft refutes another goal by the same steps, or returns nil.
func (t *tree) graft(goal *kernel.Goal) *tree {
	step, old, facts := t.step, t.goal.Facts(), goal.Facts()
	moved := func(i int) int { return slices.IndexFunc(facts, old[i].Same) }
	switch {
	case step.Rule == kernel.Combine:
		step.Factors = make([]*big.Int, len(facts))
		for i, factor := range t.step.Factors {
			if factor != nil && moved(i) >= 0 {
				step.Factors[moved(i)] = factor
			}
		}
	case t.fact() != nil:
		step.Fact = moved(step.Fact)
	}
	return take(goal, step, len(t.cases), func(i int, g *kernel.Goal) *tree { return t.cases[i].graft(g) })
}

// fact returns the one fact that the step works on, or nil.
func (t *tree) fact() *logic.Formula {
	s := t.step
	if s.Rule == kernel.Split || s.Rule == kernel.Pair || s.Rule == kernel.Instantiate && s.Lemma == nil && s.Hypothesis == nil {
		return t.goal.Facts()[s.Fact]
	}
	return nil
}

// addedInstance returns the fact that an Instantiate step adds to its one case, if that has it as it is, or nil.
func (t *tree) addedInstance() *logic.Formula {
	if t.step.Rule != kernel.Instantiate {
		return nil
	}
	instance, err := t.goal.Instance(t.goal.Simplifier(), t.step)
	if err != nil {
		return nil
	}
	facts := t.cases[0].goal.Facts()
	if i := slices.IndexFunc(facts, instance.Same); i >= 0 {
		return facts[i]
	}
	return nil
}

// placements returns the cases that are left once the elements of collections have all been paired.
func (t *tree) placements() (cases []*tree) {
	if t.step.Rule != kernel.Pair {
		return []*tree{t}
	}
	for _, c := range t.cases {
		cases = append(cases, c.placements()...)
	}
	return cases
}
