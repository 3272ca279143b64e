package explore

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"reprove/internal/diag"
	"reprove/internal/read/model"
)

// A portfolio runs the searches of several instances in rounds. In a round each gets a slice of work by its weight,
// and they share the cores. So what each has found by the end of a round does not depend on timing.
type portfolio struct {
	members []*member
	slice   int // of the next round, for a weight of 1
	rounds  int
	work    int
	spare   int // cores that it leaves to others
}

// A member is an instance, with its search once that has begun.
type member struct {
	instance
	space  *space
	joins  int // the round in which it begins; making its initial states takes work too
	search *search
	begin  func(context.Context, *member) *search
	over   bool
}

// The slices of the first and of the largest rounds, and the least that is worth a second goroutine.
const firstSlice, lastSlice, parallelSlice = 32, 2048, 256

func newPortfolio(spaces []*space, begin func(context.Context, *member) *search) *portfolio {
	p := &portfolio{slice: firstSlice}
	for i, sp := range spaces {
		for j, in := range instances {
			if i == 0 || in.size <= 3 && !in.large {
				p.members = append(p.members,
					&member{instance: in, space: sp, joins: min(i, 1) + min(j, 2+j/2), begin: begin})
			}
		}
	}
	return p
}

// round runs one, and reports whether any search could go on. Once a member is done, as the test says, the
// later ones have nothing to add, and are stopped.
func (p *portfolio) round(ctx context.Context, done func(*member) bool) (more bool) {
	contexts, stops := make([]context.Context, len(p.members)), make([]context.CancelFunc, len(p.members))
	for i := range p.members {
		contexts[i], stops[i] = context.WithCancel(ctx)
		ctx = contexts[i]
		defer stops[i]()
	}
	var taken atomic.Int32
	work := func() {
		for i := int(taken.Add(1)) - 1; i < len(p.members); i = int(taken.Add(1)) - 1 {
			m := p.members[i]
			if m.over || m.joins > p.rounds {
				continue
			}
			// The first states are to be diverse.
			m.advance(contexts[i], p.slice*min(m.weight, 1<<min(p.rounds-m.joins, 8)))
			if done != nil && done(m) && i+1 < len(stops) {
				stops[i+1]()
			}
		}
	}
	workers := 1
	if p.slice >= parallelSlice {
		workers = max(1, runtime.GOMAXPROCS(0)-p.spare)
	}
	inParallel(workers, work)

	p.rounds, p.slice, p.work = p.rounds+1, min(2*p.slice, lastSlice), 0
	for _, m := range p.members {
		more = more || !m.over
		if m.search != nil {
			p.work += m.search.work
		}
	}
	return more
}

// inParallel runs copies of some work, and passes a panic on to the caller.
func inParallel(workers int, work func()) {
	var running sync.WaitGroup
	faults := make([]error, workers)
	for i := 1; i < workers; i++ {
		running.Go(func() { faults[i] = diag.Recover(func() error { work(); return nil }) })
	}
	defer func() {
		running.Wait()
		for _, fault := range faults {
			if fault != nil {
				panic(fault)
			}
		}
	}()
	work()
}

func (m *member) advance(ctx context.Context, work int) {
	if m.search == nil {
		var runs []model.Trace
		for _, root := range m.space.rootsOf(ctx, m.instance) {
			runs = append(runs, model.Trace{root})
		}
		if runs == nil || ctx.Err() != nil {
			m.over = ctx.Err() == nil
			return
		}
		s := m.begin(ctx, m)
		if ctx.Err() != nil {
			return
		}
		m.search, m.over = s, !s.start(ctx, runs...)
	}
	m.over = m.over || !m.search.run(ctx, m.search.work+work) && ctx.Err() == nil
}
