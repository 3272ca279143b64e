package lsp

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"reprove/internal/diag"
	"reprove/internal/settle"
)

// reportEvery is how often a check that takes long shows what it has. A quick one shows only its
// end, so that nothing flickers.
const reportEvery = 60 * time.Millisecond

// A check is the work on one document in one snapshot.
type check struct {
	path   string
	files  *snapshot
	index  func() *index
	cancel context.CancelFunc
	loaded chan struct{} // closed when the index is built, or never will be

	mu       sync.Mutex
	verdicts []*settle.Verdict
	faults   diag.List
	finished bool
	news     bool // there is something that the client has not seen
}

// startCheck replaces the check of a document. The caller holds the server's lock.
func (s *server) startCheck(path string, d *document) {
	files := &snapshot{watcher: s.watcher, buffers: map[string]string{}, files: map[string]*file{}}
	for path, open := range s.documents {
		files.buffers[path] = open.text
	}
	ctx, cancel := context.WithCancel(s.ctx)
	c := &check{path: path, files: files, cancel: cancel, loaded: make(chan struct{})}
	c.index = sync.OnceValue(func() *index { return newIndex(path, files) })
	previous := d.check
	d.check = c
	if previous != nil {
		previous.cancel()
	}

	done := make(chan struct{})
	s.checks.Go(func() {
		defer close(done)
		c.run(ctx, previous, s.options)
	})
	s.checks.Go(func() {
		for ticks, running := time.Tick(reportEvery), true; running; {
			select {
			case <-ticks:
			case <-done:
				running = false
			}
			if c.takeNews() && ctx.Err() == nil {
				s.show(ctx, d, c)
			}
		}
	})
}

func (c *check) run(ctx context.Context, previous *check, options settle.Options) {
	// Loading cannot be cancelled, so fast typing in a large file must not start many loads at once.
	if previous != nil {
		<-previous.loaded
	}
	if ctx.Err() != nil {
		close(c.loaded)
		return
	}
	x := c.index()
	close(c.loaded)
	c.update(func() { c.faults, c.finished = x.faults, !x.hasProofs })
	if !x.hasProofs || ctx.Err() != nil {
		return
	}
	options.ReadFile = c.files.read
	options.Settled = func(v settle.Verdict) { c.update(func() { c.verdicts = append(c.verdicts, &v) }) }
	if result, err := settle.Check(ctx, []string{c.path}, options); err == nil {
		c.update(func() {
			c.verdicts, c.faults, c.finished = result.Verdicts, slices.Concat(x.faults, result.Diagnostics), true
		})
	}
}

func (c *check) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	c.news = true
}

func (c *check) takeNews() (news bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	news, c.news = c.news, false
	return news
}

// report returns what the check has found so far.
func (c *check) report() (r *settle.Report, finished bool) {
	source, _ := c.files.read(c.path)
	c.mu.Lock()
	defer c.mu.Unlock()
	return &settle.Report{Verdicts: slices.Clone(c.verdicts), Diagnostics: c.faults, Sources: map[string][]byte{c.path: source}}, c.finished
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
	touched := slices.AppendSeq(slices.Collect(maps.Keys(d.diagnostics)), maps.Keys(diagnostics))
	slices.Sort(touched)
	d.diagnostics = diagnostics
	for _, path := range slices.Compact(touched) {
		s.publish(path)
	}
}
