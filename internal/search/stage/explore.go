package stage

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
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

// An explorer looks for a bad bottom component with Tarjan's algorithm. It stops at the first,
// which it often meets long before it has seen all states. It is useless once its budget is spent.
type explorer struct {
	*petri.Net
	*budget
	enabling *petri.Index // the Pre of each transition
	post     presburger.Formula
	shuffle  *rand.Rand // varies the order of steps, or is nil

	numbers map[string]int // each state seen: its place on the stack, or finished
	stack   []petri.Multiset
	path    []int
}

const finished = -1

func key(m petri.Multiset) string {
	var bytes []byte
	for p, n := range m.Runs() {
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

// fail returns a failure from start, or nil if there is none or the budget ran out.
func (e *explorer) fail(start petri.Multiset) *Failure {
	if _, seen := e.numbers[key(start)]; seen {
		return nil
	}
	_, _, bad := e.visit(start)
	if bad == nil {
		return nil
	}
	// The path of a depth-first search wanders, so look for a shortest run too.
	run := e.shortestRun(start, bad)
	if run == nil {
		entry := bad[0]
		e.budget = &budget{ctx: context.Background(), left: math.MaxInt} // the component is known to be within reach
		run = append(e.path, e.shortestRun(entry, bad)...)
	}
	return &Failure{Start: start, Run: run, Component: len(bad)}
}

// visit returns the lowest place on the stack that m leads back to, and whether it leads out of
// its component. If it meets a bad bottom component it returns that, and leaves in path the way there.
func (e *explorer) visit(m petri.Multiset) (low int, leaves bool, bad []petri.Multiset) {
	const stateCost = 16 // also bounds the memory
	low = len(e.stack)
	own, steps := low, e.enabled(m)
	e.numbers[key(m)], e.stack = own, append(e.stack, m)
	e.spend(stateCost + len(steps))
	for _, t := range steps {
		if !e.spend(len(m)) {
			return finished, true, nil
		}
		next := e.Transitions[t].Fire(m)
		back, seen := e.numbers[key(next)]
		if !seen {
			var out bool
			e.path = append(e.path, t)
			if back, out, bad = e.visit(next); bad != nil {
				return finished, true, bad
			}
			e.path, leaves = e.path[:len(e.path)-1], leaves || out
		}
		if back == finished {
			leaves = true
		} else {
			low = min(low, back)
		}
	}
	if low < own {
		return low, leaves, nil
	}
	component := e.stack[own:]
	if !leaves && slices.ContainsFunc(component, e.breaks) {
		return finished, true, component
	}
	for _, member := range component {
		e.numbers[key(member)] = finished
	}
	e.stack = e.stack[:own]
	return finished, true, nil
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
				seen[key(next)], queue = true, append(queue, arrival{next, i, t})
			}
		}
	}
	return nil
}
