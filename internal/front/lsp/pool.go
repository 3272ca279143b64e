package lsp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"strings"
)

// A pool starts workers, and keeps one that has finished its check for the next.
type pool struct {
	command []string
	spare   chan *process
}

// A process is the server's end of a worker.
type process struct {
	cmd       *exec.Cmd
	orders    *json.Encoder
	replies   *json.Decoder
	lastWords bytes.Buffer
}

func newPool(command []string) *pool { return &pool{command: command, spare: make(chan *process, 1)} }

// check has a worker check a file of a snapshot, and shows each summary. It kills the worker when ctx ends.
func (p *pool) check(ctx context.Context, path string, files *snapshot, show func(*summary)) error {
	worker, err := p.take()
	if err != nil {
		return fmt.Errorf("the check cannot start: %w", err)
	}
	spareLife := context.AfterFunc(ctx, worker.kill)
	err = worker.check(path, files, show)
	if spareLife() && err == nil {
		p.put(worker)
		return nil
	}
	worker.stop()
	if err != nil {
		cause, _, _ := strings.Cut(worker.lastWords.String(), "\n")
		return fmt.Errorf("the check ended early: %s", cmp.Or(cause, worker.cmd.ProcessState.String()))
	}
	return nil
}

func (p *pool) take() (*process, error) {
	select {
	case worker := <-p.spare:
		return worker, nil
	default:
	}
	worker := &process{cmd: exec.Command(p.command[0], p.command[1:]...)}
	worker.cmd.Stderr = &worker.lastWords
	in, errIn := worker.cmd.StdinPipe()
	out, errOut := worker.cmd.StdoutPipe()
	if err := cmp.Or(errIn, errOut); err != nil {
		return nil, err
	}
	worker.orders, worker.replies = json.NewEncoder(in), json.NewDecoder(out)
	return worker, worker.cmd.Start()
}

func (p *pool) put(worker *process) {
	select {
	case p.spare <- worker:
	default:
		worker.stop()
	}
}

// close may be called once no check is running.
func (p *pool) close() {
	close(p.spare)
	for worker := range p.spare {
		worker.stop()
	}
}

func (w *process) check(path string, files *snapshot, show func(*summary)) error {
	err := w.orders.Encode(order{Check: path})
	for err == nil {
		var next reply
		if err := w.replies.Decode(&next); err != nil {
			return err
		}
		if next.Summary == nil {
			err = w.orders.Encode(answerWith(files.read(next.Read)))
			continue
		}
		show(next.Summary)
		if next.Summary.Finished {
			break
		}
	}
	return err
}

func answerWith(content []byte, err error) order {
	if err == nil {
		return order{Content: content}
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return order{Fault: err.Error(), Missing: errors.Is(err, fs.ErrNotExist)}
}

func (w *process) kill() { _ = w.cmd.Process.Kill() }

func (w *process) stop() {
	w.kill()
	_ = w.cmd.Wait() // it was killed
}
