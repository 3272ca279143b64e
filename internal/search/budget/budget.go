// Package budget bounds a search, and says why it stopped.
//
// Work is counted in steps, so that a search which ends within its time gives the same result on every machine.
package budget

import (
	"context"
	"errors"
	"math"
)

// The reasons to stop.
var (
	ErrTime  = errors.New("the time ran out")
	ErrSteps = errors.New("the search grew too large")
)

// A Budget serves one goroutine.
type Budget struct {
	ctx   context.Context
	spent int64
	limit int64
	poll  int64
}

// pollEvery is about a tenth of a millisecond of work.
const pollEvery = 256

// New returns a budget that only the context limits.
func New(ctx context.Context) *Budget { return &Budget{ctx: ctx, limit: math.MaxInt64} }

// Context returns the context that bounds the time.
func (b *Budget) Context() context.Context { return b.ctx }

// SetContext bounds the time by another context.
func (b *Budget) SetContext(ctx context.Context) { b.ctx, b.poll = ctx, 0 }

// Spent returns the steps so far.
func (b *Budget) Spent() int64 { return b.spent }

type stop struct{ reason error }

// Spend counts steps, each about as much work as building a term. It does not return once the budget is used up.
func (b *Budget) Spend(steps int) {
	b.spent += int64(steps)
	if b.spent > b.limit {
		panic(stop{ErrSteps})
	}
	if b.spent >= b.poll {
		b.poll = b.spent + pollEvery
		if b.ctx.Err() != nil {
			b.poll = 0
			panic(stop{ErrTime})
		}
	}
}

// Stop ends the innermost Try with a reason.
func Stop(reason error) { panic(stop{reason}) }

// Try does work in at most so many more steps, and returns why it was stopped, or nil.
// If it is an enclosing Try whose steps run out, or the time, that one is stopped too.
func (b *Budget) Try(steps int64, work func()) error {
	err := b.Run(steps, work)
	if errors.Is(err, ErrTime) || b.spent > b.limit {
		Stop(err)
	}
	return err
}

// Run is Try for the outermost piece of work: it always returns.
func (b *Budget) Run(steps int64, work func()) (err error) {
	outer := b.limit
	if steps < outer-b.spent {
		b.limit = b.spent + steps
	}
	defer func() {
		b.limit = outer
		switch failure := recover().(type) {
		case nil:
		case stop:
			err = failure.reason
		default:
			panic(failure)
		}
	}()
	work()
	return nil
}

// Unlimited is a number of steps that no search reaches.
const Unlimited = math.MaxInt64
