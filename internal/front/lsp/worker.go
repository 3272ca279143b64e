package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"sync"
	"time"

	"reprove/internal/settle"
)

// Proofs run in a process of their own, a worker. Killing it ends them whatever they are doing,
// and a proof that takes all the memory does not take the server with it.

// reportEvery is how often a check that takes long shows what it has. A quick one shows only its
// end, so that nothing flickers.
const reportEvery = 60 * time.Millisecond

// An order goes to a worker. It starts a check, or else answers the last request for a file.
type order struct {
	Check string

	Content []byte
	Fault   string
	Missing bool
}

// A reply comes from a worker. One of its fields is set.
type reply struct {
	Read    string // asks for a file
	Summary *summary
}

// A worker is the worker's own end of the pipes.
type worker struct {
	options settle.Options
	orders  chan order

	mu      sync.Mutex
	replies *json.Encoder
}

// Work does the checks that a server asks for on in, one after the other. It returns as soon as
// in ends, even in mid-check.
func Work(ctx context.Context, in io.Reader, out io.Writer, options settle.Options) {
	if options.Jobs == 0 {
		// With more jobs than cores, a quick claim shares a core rather than waiting for one.
		options.Jobs = uint(max(16, 2*runtime.GOMAXPROCS(0)))
	}
	w := &worker{options: options, orders: make(chan order, 1), replies: json.NewEncoder(out)}
	go func() {
		for next := range w.orders {
			w.check(ctx, next.Check)
		}
	}()
	for orders := json.NewDecoder(in); ; {
		var next order
		if orders.Decode(&next) != nil {
			return
		}
		w.orders <- next
	}
}

func (w *worker) send(r reply) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_ = w.replies.Encode(r) // a server that is gone has closed the other pipe too
}

// read gets a file as the server's snapshot has it. Calls do not overlap.
func (w *worker) read(path string) ([]byte, error) {
	w.send(reply{Read: path})
	switch answer := <-w.orders; {
	case answer.Missing:
		return nil, &fs.PathError{Op: "open", Path: path, Err: missing(answer.Fault)}
	case answer.Fault != "":
		return nil, errors.New(answer.Fault)
	default:
		return answer.Content, nil
	}
}

// missing is fs.ErrNotExist in the system's own words.
type missing string

func (m missing) Error() string      { return string(m) }
func (missing) Is(target error) bool { return target == fs.ErrNotExist }

func (w *worker) check(ctx context.Context, path string) {
	source, _ := w.read(path) // the check reports any fault
	var mu sync.Mutex
	var settled []*settle.Verdict
	options := w.options
	options.ReadFile = w.read
	options.Settled = func(v settle.Verdict) {
		mu.Lock()
		defer mu.Unlock()
		settled = append(settled, &v)
	}
	finished := make(chan *settle.Report, 1)
	go func() {
		if result, err := settle.Check(ctx, []string{path}, options); err == nil {
			finished <- result
		}
	}()

	sent := 0
	for ticks := time.Tick(reportEvery); ; {
		select {
		case result := <-finished:
			last := summarize(result, path)
			last.Finished = true
			w.send(reply{Summary: last})
			return
		case <-ticks:
		}
		mu.Lock()
		soFar := &settle.Report{Verdicts: slices.Clone(settled), Sources: map[string][]byte{path: source}}
		mu.Unlock()
		if len(soFar.Verdicts) > sent {
			w.send(reply{Summary: summarize(soFar, path)})
			sent = len(soFar.Verdicts)
		}
	}
}
