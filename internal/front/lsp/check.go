package lsp

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"reprove/internal/diag"
)

// A check is the work on one document in one snapshot.
type check struct {
	path   string
	files  *snapshot
	index  func() *index
	cancel context.CancelFunc
	loaded chan struct{} // closed when the index is built, or never will be

	latest atomic.Pointer[summary]
	news   atomic.Bool // there is something that the client has not seen
}

// startCheck replaces the check of a document. The caller holds the server's lock.
func (s *server) startCheck(d *document) {
	files := &snapshot{watcher: s.watcher, own: d.path, ownURI: d.uri}
	files.buffers = map[string]string{}
	files.files = map[string]*file{}
	for _, open := range s.documents {
		if open.uri.IsFile() {
			files.buffers[open.path] = open.text
		}
	}
	files.buffers[d.path] = d.text

	ctx, cancel := context.WithCancel(s.ctx)
	c := &check{path: d.path, files: files, cancel: cancel, loaded: make(chan struct{})}
	c.index = sync.OnceValue(func() *index { return newIndex(c.path, files) })
	c.latest.Store(&summary{})
	previous := d.check
	d.check = c
	if previous != nil {
		previous.cancel()
	}

	done := make(chan struct{})
	go c.load(ctx, previous)
	s.checks.Go(func() {
		defer close(done)
		c.run(ctx, s.workers)
	})
	s.checks.Go(func() {
		for ticks, running := time.Tick(reportEvery), true; running; {
			select {
			case <-ticks:
			case <-done:
				running = false
			}
			if c.news.Swap(false) && ctx.Err() == nil {
				s.show(ctx, d, c)
			}
		}
	})
}

// load builds the index. That cannot be cancelled, so fast typing in a large file must not start many loads at once.
func (c *check) load(ctx context.Context, previous *check) {
	defer close(c.loaded)
	if previous != nil {
		<-previous.loaded
	}
	if ctx.Err() == nil {
		c.index()
	}
}

func (c *check) run(ctx context.Context, workers *pool) {
	select {
	case <-c.loaded:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return
	}
	x := c.index()
	show := func(s *summary) {
		s.Faults = slices.Concat(x.faults, s.Faults)
		c.latest.Store(s)
		c.news.Store(true)
	}
	show(&summary{Finished: !x.hasProofs})
	if !x.hasProofs {
		return
	}
	if err := workers.check(ctx, c.path, c.files, show); err != nil {
		show(&summary{Faults: diag.From(err), Finished: true})
	}
}

// show sends the client what a check has found, unless it is out of date by now.
func (s *server) show(ctx context.Context, d *document, c *check) {
	diagnostics := c.diagnostics()
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	s.setDiagnostics(d, diagnostics)
	if refresh := s.refresh; refresh != nil {
		s.checks.Go(func() { _ = refresh(s.ctx) }) // a client that fails to ask again loses only its hints
	}
}

// setDiagnostics replaces those that stem from d. A file shows what all documents say of it, once.
func (s *server) setDiagnostics(d *document, diagnostics fileDiagnostics) {
	if !d.uri.IsFile() {
		s.publish(d.uri, d, diagnostics[d.path]) // what it says of other files may be of another time
		return
	}
	touched := slices.AppendSeq(slices.Collect(maps.Keys(d.diagnostics)), maps.Keys(diagnostics))
	slices.Sort(touched)
	d.diagnostics = diagnostics
	for _, path := range slices.Compact(touched) {
		s.publishFile(path)
	}
}
