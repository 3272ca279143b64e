package reduce

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"reprove/internal/diag"
	"reprove/rewrite/term"
)

// In f(g(X), h(Y)), the call of h needs nothing from that of g. So while a long reduction has cores to
// spare, it now and then looks for the oldest call that waits with such work after it, and offers that
// work to another goroutine. Work that is never offered costs nothing extra.
//
// The result and the count of rewrites are those of one goroutine. A helper gives up at whatever depends
// on the order of evaluation, and at any error. The owner of the work then does it itself.

// A crew is the goroutines that work on one reduction.
type crew struct {
	offers  chan *task
	idle    atomic.Int32 // how many are ready for an offer
	pause   atomic.Int64 // how many looks to leave out; it doubles when a task fails
	cancel  context.CancelFunc
	helpers sync.WaitGroup
}

// A member is the part of a Reducer that works in a crew.
type member struct {
	crew     *crew
	mayShare bool       // the call in progress may start a crew
	floor    *frame     // below the frames of the task at hand, if that is another's
	looks    int64      // since the last offer
	forks    []*Reducer // of the helpers, which are kept for what they have compiled
}

const (
	shareFrom      = 1 << 16 // rewrites
	burstsPerLook  = 4
	framesLookedAt = 128
	forever        = 1 << 40 // as a pause
)

// errNotShared ends a task that has come to work which only its first owner may do.
var errNotShared = errors.New("this work depends on the order of evaluation")

// requireOwnWork must come before each use of what a Reducer remembers.
func (r *Reducer) requireOwnWork() {
	if r.floor != nil {
		panic(abort{errNotShared})
	}
}

// lookForHelp offers work to the crew, if some of that is idle.
func (r *Reducer) lookForHelp() {
	if r.crew == nil {
		if !r.mayShare || r.rewrites < shareFrom || r.SpareCores() < 1 {
			return
		}
		r.startCrew()
	}
	if r.looks++; r.looks <= r.crew.pause.Load() || r.crew.idle.Load() == 0 {
		return
	}
	waiting := r.floor
	if waiting == nil {
		waiting = &r.base
	}
	for range framesLookedAt {
		if waiting == r.top {
			return
		}
		callee := waiting.next
		if callee.call != nil && callee.sweep > unswept && r.offer(waiting, callee) {
			r.looks = 0
			return
		}
		waiting = callee
	}
}

func (r *Reducer) startCrew() {
	c := &crew{offers: make(chan *task)}
	r.crew = c
	r.ctx, c.cancel = context.WithCancel(r.ctx)
	for i := range r.SpareCores() {
		if i == len(r.forks) {
			r.forks = append(r.forks, r.Fork())
		}
		helper, done := r.forks[i], r.ctx.Done()
		helper.Forget()
		helper.crew, helper.Limits, helper.normal, helper.values = c, r.Limits, r.normal, r.values
		c.helpers.Go(func() { helper.helpUntil(done) })
	}
}

func (r *Reducer) dismissCrew() {
	if r.crew != nil {
		r.crew.cancel()
		r.crew.helpers.Wait()
	}
	r.crew, r.mayShare = nil, false
}

// helpUntil takes offers until a channel is closed.
func (r *Reducer) helpUntil(done <-chan struct{}) {
	for {
		r.crew.idle.Add(1)
		select {
		case t := <-r.crew.offers:
			r.crew.idle.Add(-1)
			r.perform(t)
		case <-done:
			r.crew.idle.Add(-1)
			return
		}
	}
}

// perform does another's task, above whatever r is waiting with.
func (r *Reducer) perform(t *task) {
	floor, before := r.floor, r.rewrites
	ctx, cancel := context.WithCancel(t.ctx) // to end the tasks that this one offers, should it fail
	t.err = diag.Recover(func() error {
		return r.guard(ctx, func() {
			r.floor = r.top
			r.runTask(t)
		})
	})
	cancel()
	t.rewrites = r.rewrites - before
	r.floor, r.rewrites = floor, before
	close(t.done)
}

// await returns the instruction after a task's code, or the first of it if the task has failed.
func (r *Reducer) await(t *task, slots []*term.Term) *instruction {
	r.helpUntil(t.done)
	if t.err == nil && r.rewrites+t.rewrites > r.budget {
		t.err = &LimitError{}
	}
	switch {
	case t.err == nil:
		r.rewrites += t.rewrites
		r.rest(r.quiet)
		for _, slot := range t.outputs {
			slots[slot] = t.slots[slot]
		}
		return t.after
	case r.floor != nil:
		panic(abort{t.err})
	case errors.Is(t.err, errNotShared):
		r.crew.pause.Store(min(2*r.crew.pause.Load()+1, forever))
	default:
		r.crew.pause.Store(forever)
	}
	return t.first
}
