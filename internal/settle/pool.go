package settle

import (
	"slices"
	"sync"

	"reprove/smt"
)

// A pool lets a fixed number of jobs run at once, lends each a solver, and reports progress.
type pool struct {
	options Options
	slots   chan struct{}

	mu       sync.Mutex
	idle     []*smt.Solver // a stack, so that a solver that has started is used before a new one
	progress Progress
}

func newPool(options Options) *pool {
	return &pool{options: options, slots: make(chan struct{}, options.Jobs)}
}

// run waits for a free worker, and then does the job of that name.
func (p *pool) run(name string, job func(*smt.Solver) error) error {
	p.slots <- struct{}{}
	defer func() { <-p.slots }()

	var solver *smt.Solver
	p.update(func(progress *Progress) {
		progress.Running = append(progress.Running, name)
		if last := len(p.idle) - 1; last >= 0 {
			solver, p.idle = p.idle[last], p.idle[:last]
		} else {
			solver = smt.New(p.options.Solver)
		}
	})
	defer p.update(func(progress *Progress) {
		at := slices.Index(progress.Running, name)
		progress.Running = slices.Concat(progress.Running[:at], progress.Running[at+1:])
		p.idle = append(p.idle, solver)
	})
	return job(solver)
}

func (p *pool) update(change func(*Progress)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.progress)
	if p.options.Progress != nil {
		p.options.Progress(p.progress)
	}
}

func (p *pool) close() {
	for _, solver := range p.idle {
		solver.Close()
	}
}
