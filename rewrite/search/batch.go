package search

import (
	"context"
	"sync"
	"sync/atomic"

	"reprove/rewrite/term"
)

// A batch finds the steps from some states in a row. Its helpers see the graph as it was at the
// start, so meanwhile the graph may take in the steps of the batch before.
type batch struct {
	states     *States
	first      int
	expansions []expansion
	taken      atomic.Int64
	arcs       [][]arc // storage, by worker
	helpers    sync.WaitGroup
}

// An expansion is the steps from one state.
type expansion struct {
	arcs []arc
	err  error
}

type arc struct {
	rule  *term.Statement
	to    int
	state *term.Term // if it was not in the graph, and to is unknown
}

const chunk = 16 // how many states a worker takes at a time

func (b *batch) end() int { return b.first + len(b.expansions) }

// start sets all steppers but the first to work on the states from first up to end.
func (b *batch) start(ctx context.Context, states *States, first, end int, steppers []*Stepper) {
	b.states, b.first, b.expansions = states, first, append(b.expansions[:0], make([]expansion, end-first)...)
	b.arcs = append(b.arcs, make([][]arc, max(0, len(steppers)-len(b.arcs)))...)
	b.taken.Store(0)
	if len(steppers) > 1 {
		b.states = states.snapshot()
	}
	for i := 1; i < len(steppers); i++ {
		b.helpers.Go(func() { b.work(ctx, steppers[i], i) })
	}
}

// finish does what is left with the first stepper, and waits for the others.
func (b *batch) finish(ctx context.Context, s *Stepper) {
	b.work(ctx, s, 0)
	b.helpers.Wait()
}

func (b *batch) work(ctx context.Context, s *Stepper, worker int) {
	arcs := b.arcs[worker][:0]
	defer func() { b.arcs[worker] = arcs }()
	keep := func(step Step) bool {
		if to, ok := b.states.Find(step.State); ok {
			arcs = append(arcs, arc{rule: step.Rule, to: to})
		} else {
			arcs = append(arcs, arc{rule: step.Rule, state: step.State})
		}
		return true
	}
	for from := int(b.taken.Add(chunk)) - chunk; from < len(b.expansions); from = int(b.taken.Add(chunk)) - chunk {
		for i := from; i < min(from+chunk, len(b.expansions)); i++ {
			first := len(arcs)
			err := s.Successors(ctx, b.states.State(b.first+i), keep)
			if b.expansions[i] = (expansion{arcs[first:], err}); err != nil {
				b.taken.Store(int64(len(b.expansions))) // all earlier states have been taken
				return
			}
		}
	}
}
