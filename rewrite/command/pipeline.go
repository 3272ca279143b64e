package command

import (
	"bufio"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"reprove/internal/diag"
	"reprove/rewrite/reduce"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
)

// A pipeline runs reduce commands that stand in a row, several at a time, since none can affect
// another. Each worker has a Session of its own, whose text and faults the main one passes on in order.
type pipeline struct {
	main    *Session
	module  *term.Module
	ctx     context.Context
	cancel  context.CancelFunc
	waiting chan *ticket // for a worker
	queue   []*ticket    // whose output has not all been passed on
	hired   int
	workers sync.WaitGroup
	memory  sync.RWMutex // is held for reading by each reduction, and for writing by one that must be alone
	clock   *time.Ticker

	started, running atomic.Int64 // reductions
}

// A ticket is a command on its way through a pipeline.
type ticket struct {
	command *syntax.Command
	events  chan event // closed after the last
}

// An event is text, a warning of the kind that is given once, or the fault that ends a command.
type event struct {
	text           []byte
	warning, fault error
}

const (
	longestQueue = 64
	flushEvery   = 20 * time.Millisecond // so that a slow command is seen to start
)

func (s *Session) newPipeline(m *term.Module) *pipeline {
	p := &pipeline{main: s, module: m, waiting: make(chan *ticket, longestQueue), clock: time.NewTicker(flushEvery)}
	p.ctx, p.cancel = context.WithCancel(s.ctx)
	return p
}

// submit starts a command. It passes on the output of earlier ones if many are waiting.
func (p *pipeline) submit(c *syntax.Command) error {
	if len(p.queue) == longestQueue {
		if err := p.passOn(longestQueue / 2); err != nil {
			return err
		}
	}
	t := &ticket{c, make(chan event, 4)}
	p.queue = append(p.queue, t)
	p.waiting <- t
	if p.hired < max(p.main.Workers, 1) {
		w := &worker{Session: p.main.deputy(p.hired), line: p}
		p.hired++
		p.workers.Go(w.work)
	}
	return nil
}

// passOn waits for the first n commands of the queue, and passes on their output.
func (p *pipeline) passOn(n int) error {
	s := p.main
	for n > 0 {
		select {
		case e, more := <-p.queue[0].events:
			if !more {
				p.queue, n = slices.Delete(p.queue, 0, 1), n-1
			} else if err := s.relay(e); err != nil {
				return err
			}
		case <-p.clock.C:
			if err := s.flush(); err != nil {
				return err
			}
		}
	}
	return s.ctx.Err()
}

func (s *Session) relay(e event) error {
	if e.text != nil {
		_, err := s.out.Write(e.text)
		return err
	}
	if err := s.flush(); err != nil {
		return err
	}
	if e.fault != nil {
		s.report(e.fault)
	}
	s.warn(e.warning)
	return nil
}

// stop gives up the commands that are left, and waits for the workers.
func (p *pipeline) stop() {
	p.cancel()
	p.clock.Stop()
	close(p.waiting)
	for _, t := range p.queue {
		for range t.events { //nolint:revive // its worker may be waiting to send
		}
	}
	p.workers.Wait()
}

// deputy returns the Session of a worker. It lasts, since it holds what has been compiled.
func (s *Session) deputy(i int) *Session {
	if i == len(s.deputies) {
		s.deputies = append(s.deputies, &Session{out: bufio.NewWriter(nil)})
	}
	d := s.deputies[i]
	d.Limits, d.MaxStates, d.Workers, d.settings = s.Limits, s.MaxStates, s.Workers, s.settings
	return d
}

type worker struct {
	*Session
	line   *pipeline
	ticket *ticket // at work
}

func (w *worker) work() {
	w.ctx = w.line.ctx
	w.out.Reset(w)
	w.passWarning = func(err error) { w.ticket.events <- event{warning: err} }
	for w.ticket = range w.line.waiting {
		c := w.ticket.command
		fault := diag.Recover(func() error { return w.reduce(w.ctx, c, w.line.module, w.evaluate) })
		_ = w.out.Flush() // Write does not fail
		if fault != nil {
			w.ticket.events <- event{fault: placed(fault, c.Pos)}
		}
		close(w.ticket.events)
	}
}

func (w *worker) Write(text []byte) (int, error) {
	w.ticket.events <- event{text: slices.Clone(text)}
	return len(text), nil
}

// evaluate tries a reduction again, by itself, if it has run out of memory that another may have taken.
func (w *worker) evaluate(t *term.Term) (normal *term.Term, rewrites int, err error) {
	attempt := func(turn sync.Locker) {
		turn.Lock()
		defer turn.Unlock()
		w.line.started.Add(1)
		w.line.running.Add(1)
		defer w.line.running.Add(-1)
		r := w.stepper(w.line.module).Reducer()
		r.SpareCores = func() int { return w.Workers - int(w.line.running.Load()) }
		normal, err = r.Reduce(w.ctx, t)
		rewrites = r.Rewrites()
		if err != nil {
			w.compiled = nil // what it has built would count against the next command
		}
	}
	started, wasAlone := w.line.started.Load(), w.line.running.Load() == 0
	attempt(w.line.memory.RLocker())
	wasAlone = wasAlone && w.line.started.Load() == started+1
	if limit, ok := errors.AsType[*reduce.LimitError](err); ok && limit.Unit == reduce.MemoryUnit && !wasAlone {
		attempt(&w.line.memory)
	}
	return normal, rewrites, err
}
