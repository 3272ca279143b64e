package settle

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"reprove/smt"
)

// A pool lets a fixed number of jobs run at once, lends each a solver, and reports progress.
type pool struct {
	options Options
	slots   chan struct{}
	missing atomic.Pointer[error]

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

	p.update(func(progress *Progress) { progress.Running = append(progress.Running, name) })
	defer p.update(func(progress *Progress) {
		at := slices.Index(progress.Running, name)
		progress.Running = slices.Concat(progress.Running[:at], progress.Running[at+1:])
	})
	solver := p.borrow()
	defer p.giveBack(solver)
	return job(solver)
}

// describe says how far the work on a claim has come, or with no text, that it has ended.
func (p *pool) describe(claim, text string) {
	p.update(func(progress *Progress) {
		isOwn := func(detail string) bool { return strings.HasPrefix(detail, claim+": ") }
		progress.Details = slices.DeleteFunc(slices.Clone(progress.Details), isOwn)
		if text != "" {
			progress.Details = append(progress.Details, claim+": "+text)
		}
	})
}

func (p *pool) borrow() *smt.Solver {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return smt.New(p.options.Solver)
	}
	solver := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return solver
}

func (p *pool) giveBack(solver *smt.Solver) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, solver)
}

// queryPatience is the time for one query about nonlinear arithmetic. Most that are answered take a hundredth of it.
const queryPatience = time.Second

// refutes reports whether a solver finds a query unsatisfiable.
func (p *pool) refutes(ctx context.Context, query string) bool {
	ctx, cancel := context.WithTimeout(ctx, queryPatience)
	defer cancel()
	solver := p.borrow()
	defer p.giveBack(solver)
	answer, err := solver.Check(ctx, query)
	if errors.Is(err, smt.ErrMissing) {
		p.missing.Store(&err)
	}
	return err == nil && answer.Status == smt.Unsat
}

// missingSolver returns an error if a proof has asked for the solver, and that is not installed.
func (p *pool) missingSolver() error {
	if err := p.missing.Load(); err != nil {
		return *err
	}
	return nil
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
