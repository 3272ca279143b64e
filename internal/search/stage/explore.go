package stage

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
	"reprove/internal/graph/scc"
)

// A Failure is a run from a start into a bottom component, up to a state there that breaks the goal.
type Failure struct {
	Goal      int
	Start     petri.Multiset
	Run       []int // transitions
	Component int   // the number of states in the bottom component
	Smallest  bool  // no start with fewer agents fails
}

// Describe says in words how the goal fails.
func (f *Failure) Describe(problem *petri.Problem) string {
	input := "an input of %d %s fails"
	if f.Smallest {
		input = "the smallest input that fails has %d %s"
	}
	agents := "agents"
	if len(f.Start) == 1 {
		agents = "agent"
	}
	text := fmt.Sprintf(input, len(f.Start), agents)
	if answer := problem.Goals[f.Goal].Consensus; answer != nil {
		text += fmt.Sprintf(", and should get the answer %v", *answer)
	}
	return text + "; " + Ending(f.Component)
}

// Ending says in words that a run ends in a bottom component of that many states.
func Ending(component int) string {
	if component > 1 {
		return fmt.Sprintf("a fair run can end in %d states that it passes through for ever", component)
	}
	return "a fair run can end in a state that has no step to another"
}

// A budget is the work that a search may still do, in agents looked at.
type budget struct {
	ctx  context.Context
	left int
}

func (b *budget) spend(work int) bool {
	const stride = 1 << 14
	if before := b.left; (before-work)/stride != before/stride && b.ctx.Err() != nil {
		b.left = 0
	}
	b.left -= work
	return !b.spent()
}

func (b *budget) spent() bool { return b.left < 0 }

// An explorer looks for a bad bottom component. It stops at the first, which it often meets long
// before it has seen all states. It is useless once its budget is spent, or it has found one.
type explorer struct {
	*petri.Net
	*budget
	enabling *petri.Index // the Pre of each transition
	post     presburger.Formula
	shuffle  *rand.Rand // varies the order of steps, or is nil

	search  scc.Search
	numbers map[string]int
	nodes   []node // by number; those of complete components are cleared
}

// A node is a state and the transitions that it enables.
type node struct {
	state petri.Multiset
	steps []int
}

var errSpent = errors.New("the budget is spent")

func key(m petri.Multiset) string {
	var bytes []byte
	for p, n := range m.Multiplicities() {
		bytes = binary.AppendUvarint(binary.AppendUvarint(bytes, uint64(p)), uint64(n))
	}
	return string(bytes)
}

func (e *explorer) enabled(m petri.Multiset) []int {
	var found []int
	e.enabling.Find(m, func(t int) bool {
		found = append(found, t)
		return false
	})
	if e.shuffle != nil {
		e.shuffle.Shuffle(len(found), func(i, j int) { found[i], found[j] = found[j], found[i] })
	}
	return found
}

func (e *explorer) number(m petri.Multiset) int {
	const stateCost = 16 // also bounds the memory
	k := key(m)
	n, seen := e.numbers[k]
	if !seen {
		steps := e.enabled(m)
		e.spend(stateCost + len(steps))
		n = len(e.nodes)
		e.numbers[k] = n
		e.nodes = append(e.nodes, node{m, steps})
	}
	return n
}

func (e *explorer) arc(from, i int) (int, error) {
	n := e.nodes[from]
	if i == len(n.steps) {
		return scc.End, nil
	}
	if !e.spend(len(n.state)) {
		return 0, errSpent
	}
	return e.number(e.Transitions[n.steps[i]].Fire(n.state)), nil
}

// badComponent returns the states of a bottom component that breaks the goal, if it finds one from start.
func (e *explorer) badComponent(start petri.Multiset) (bad []petri.Multiset) {
	breaks := func(n int) bool { return e.breaks(e.nodes[n].state) }
	e.search.Graph = e.arc
	e.search.Complete = func(c scc.Component) bool {
		isBad := c.Bottom && slices.ContainsFunc(c.Nodes, breaks)
		for _, n := range c.Nodes {
			if isBad {
				bad = append(bad, e.nodes[n].state)
			}
			e.nodes[n] = node{}
		}
		return !isBad
	}
	if _, err := e.search.From(e.number(start)); err != nil {
		return nil
	}
	return bad
}

// fail returns a failure from start, or nil if there is none or the budget ran out.
func (e *explorer) fail(start petri.Multiset) *Failure {
	bad := e.badComponent(start)
	if bad == nil {
		return nil
	}
	// The path of a depth-first search wanders, so look for a shortest run too.
	run := e.shortestRun(start, bad)
	if run == nil {
		for _, arc := range e.search.Path() {
			run = append(run, e.nodes[arc.From].steps[arc.Index])
		}
		e.budget = &budget{ctx: context.Background(), left: math.MaxInt} // the component is known to be within reach
		run = append(run, e.shortestRun(bad[0], bad)...)
	}
	return &Failure{Start: start, Run: run, Component: len(bad)}
}

func (e *explorer) breaks(m petri.Multiset) bool { return !e.post.Holds(m.Counts(len(e.Places))) }

// shortestRun returns the transitions to the nearest state of a component that breaks the goal,
// or nil if the budget runs out.
func (e *explorer) shortestRun(start petri.Multiset, component []petri.Multiset) []int {
	targets := map[string]bool{}
	for _, m := range component {
		targets[key(m)] = e.breaks(m)
	}
	type arrival struct {
		state     petri.Multiset
		from, via int
	}
	queue, seen := []arrival{{state: start}}, map[string]bool{key(start): true}
	for i := 0; i < len(queue); i++ {
		m := queue[i].state
		if targets[key(m)] {
			run := []int{}
			for ; i > 0; i = queue[i].from {
				run = append(run, queue[i].via)
			}
			slices.Reverse(run)
			return run
		}
		for _, t := range e.enabled(m) {
			if !e.spend(len(m)) {
				return nil
			}
			if next := e.Transitions[t].Fire(m); !seen[key(next)] {
				seen[key(next)] = true
				queue = append(queue, arrival{next, i, t})
			}
		}
	}
	return nil
}
