package smt

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"
)

// A child is a running solver.
//
// It cannot outlive this process by much, however that ends: an idle solver sees the end of its
// input, a busy one has a time limit of its own, and on Linux the system kills it at once.
type child struct {
	program
	process  *os.Process
	commands io.WriteCloser
	output   io.ReadCloser
	replies  *bufio.Reader
	limit    time.Duration // as last set; zero before the first query

	stopped chan struct{}
}

func start(p program) (*child, error) {
	c := &child{program: p, stopped: make(chan struct{})}
	started := make(chan error)
	go c.run(started)
	if err := <-started; err != nil {
		return nil, fmt.Errorf("%w: %w", ErrFailed, err)
	}
	return c, nil
}

// run keeps its thread for as long as the child lives, since Linux ties the child to that thread.
func (c *child) run(started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd := exec.Command(c.path, c.args...)
	cmd.Env = slices.Concat(c.env, os.Environ())
	err := c.launch(cmd)
	if started <- err; err == nil {
		<-c.stopped
		_ = cmd.Wait() // it was killed
	}
}

func (c *child) launch(cmd *exec.Cmd) (err error) {
	prepare(cmd)
	if c.commands, err = cmd.StdinPipe(); err != nil {
		return err
	}
	if c.output, err = cmd.StdoutPipe(); err != nil {
		return err
	}
	c.replies = bufio.NewReader(c.output)
	err = cmd.Start()
	c.process = cmd.Process
	return err
}

// send writes in the background, since a solver that is stuck printing errors reads no more.
func (c *child) send(text string) <-chan error {
	sent := make(chan error, 1)
	go func() {
		_, err := io.WriteString(c.commands, text)
		sent <- err
	}()
	return sent
}

// kill ends the process and any wait for it. Any goroutine may call it, and more than once.
func (c *child) kill() {
	killProcess(c.process)
	_ = c.commands.Close()
	_ = c.output.Close()
}

// stop kills the process, and leaves it to be reaped in the background.
func (c *child) stop() {
	c.kill()
	close(c.stopped)
}
