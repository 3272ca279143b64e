// Package command runs the commands of Maude's top level, and prints their results in Maude's form.
//
// As in Maude, a fault costs only its own statement or command, and the rest of the input still runs.
// The same input always prints the same text.
package command

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"strings"

	"reprove/internal/diag"
	"reprove/rewrite/ltl"
	"reprove/rewrite/mixfix"
	"reprove/rewrite/module"
	"reprove/rewrite/reduce"
	"reprove/rewrite/search"
	"reprove/rewrite/syntax"
	"reprove/rewrite/term"
	"reprove/rewrite/token"
)

// ErrQuit is returned for input that ends in a quit command.
var ErrQuit = errors.New("quit")

// A Session holds what lasts from one command to the next: modules, settings and the last search.
// It is for one goroutine.
type Session struct {
	Limits    reduce.Limits // for each command
	MaxStates int           // of a search
	Workers   int           // how many goroutines may search or reduce

	// Loader reads the input, and its database holds the modules defined so far.
	Loader *module.Loader

	ctx      context.Context // of the input that is being run
	out      *bufio.Writer
	report   func(error)
	reported map[diag.Error]bool // a module's faults come again with each module that imports it

	current  string // the module of a command that names none
	settings settings
	counter  int64 // of COUNTER
	paused   *job
	searched *searched

	parsed   *term.Module    // the module of the last command
	syntax   *mixfix.Grammar // and its grammar
	compiled *search.Stepper // of the last command that had one

	pipeline    *pipeline // while reduce commands are under way
	deputies    []*Session
	passWarning func(error) // in a deputy
}

// NewSession returns a session that writes results to out and hands each fault to report.
// A fault is a warning where it is part of a definition or out of scope, and an error where
// some input could not be read or run.
func NewSession(out io.Writer, report func(error)) *Session {
	return &Session{
		Limits:    reduce.DefaultLimits(),
		MaxStates: search.DefaultMaxStates,
		Workers:   runtime.GOMAXPROCS(0),
		Loader:    &module.Loader{DB: module.NewDatabase(), MaudeOnly: true},
		out:       bufio.NewWriterSize(out, 1<<15),
		report:    report,
		reported:  map[diag.Error]bool{},
		current:   "CONVERSION",
		settings:  settings{echo: true, stats: true, mixfix: true, format: true, aliases: true, clearRules: true},
	}
}

// File runs a file. It fails only with ErrQuit, or the error of ctx or of a write.
func (s *Session) File(ctx context.Context, path string) error {
	return s.run(ctx, s.Loader.File(path))
}

// Text is File for text in memory. Its name places its faults and the files that it loads.
func (s *Session) Text(ctx context.Context, name string, src []byte) error {
	return s.run(ctx, s.Loader.Text(name, src))
}

// Current returns the name of the module that a command runs in, unless it names another.
func (s *Session) Current() string { return s.current }

// Close gives up the command that could still be continued.
func (s *Session) Close() {
	if s.paused != nil && s.paused.close != nil {
		s.paused.close()
	}
	s.paused, s.searched = nil, nil
}

func (s *Session) run(ctx context.Context, items iter.Seq[syntax.Item]) error {
	s.ctx = ctx
	s.Loader.DB.Under(ctx)
	defer s.Loader.DB.Under(context.Background())
	defer s.stopPipeline()
	for item := range items {
		if err := s.take(item); err != nil {
			return err
		}
	}
	return s.drain()
}

func (s *Session) take(item syntax.Item) error {
	if c, ok := item.(*syntax.Command); ok && s.joinsPipeline(c) {
		return s.pipeline.submit(c)
	}
	if err := s.drain(); err != nil {
		return err
	}
	var fault error
	switch item := item.(type) {
	case *syntax.Module:
		s.current = item.Name.Text
		s.warn(s.Loader.DB.Check(s.current))
	case *syntax.View:
		s.warn(s.Loader.DB.CheckView(item.Name.Text))
	case *syntax.Command:
		if item.Name == "quit" {
			return ErrQuit
		}
		fault = placed(s.execute(s.ctx, item), item.Pos)
	case *syntax.Fault:
		fault = item.Err
	}
	if err := s.flush(); err != nil {
		return err
	}
	if fault != nil {
		s.report(fault)
	}
	return nil
}

func (s *Session) flush() error { return errors.Join(s.out.Flush(), s.ctx.Err()) }

// joinsPipeline reports whether c is one more reduce command in the module of those before it.
func (s *Session) joinsPipeline(c *syntax.Command) bool {
	return s.pipeline != nil && c.Name == "reduce" && c.Expression == nil &&
		(c.Module.Text == "" || c.Module.Text == s.current)
}

// drain waits for the commands that are under way.
func (s *Session) drain() error {
	if s.pipeline == nil {
		return nil
	}
	defer s.stopPipeline()
	if err := s.pipeline.passOn(len(s.pipeline.queue)); err != nil {
		return err
	}
	return s.flush()
}

func (s *Session) stopPipeline() {
	if s.pipeline != nil {
		s.pipeline.stop()
		s.pipeline = nil
	}
}

func (s *Session) execute(ctx context.Context, c *syntax.Command) error {
	if c.Expression != nil {
		c.Module = s.Loader.DB.Name(c.Expression)
	}
	switch c.Name {
	case "reduce":
		m, err := s.module(c.Module)
		if err != nil {
			return err
		}
		s.pipeline = s.newPipeline(m)
		return s.pipeline.submit(c)
	case "rewrite", "frewrite", "erewrite":
		return s.rewrite(ctx, c)
	case "search":
		return s.search(ctx, c)
	case "match", "xmatch":
		return s.match(ctx, c)
	case "continue":
		return s.resume(ctx, c)
	case "parse":
		return s.parse(ctx, c)
	case "select":
		if token.Join(c.Body) == "FULL-MAUDE" {
			return nil
		}
		_, err := s.moduleNamed(c, c.Body)
		return err
	case "loop":
		if token.Join(c.Body) == "init" { // which starts Full Maude again
			return nil
		}
	case "show":
		return s.show(ctx, c)
	case "set":
		return s.settings.set(c)
	case "do":
		if strings.HasPrefix(token.Join(c.Body), "clear memo") {
			return nil // each command starts with an empty table
		}
	}
	return unsupported(c, c.Name)
}

func unsupported(c *syntax.Command, what string) error {
	return diag.Warningf(c.Pos, "the command `%s` is not supported, and is skipped", what)
}

// placed gives a fault with no place that of its command.
func placed(err error, pos diag.Pos) error {
	if fault, ok := err.(*diag.Error); ok && fault.Pos.IsZero() { //nolint:errorlint // a wrapped one is a copy
		fault.Pos = pos
	}
	return err
}

// warn reports, once each, faults that Maude would warn of and pass over.
func (s *Session) warn(err error) {
	if err == nil || s.ctx.Err() != nil {
		return
	}
	if s.passWarning != nil {
		s.passWarning(err)
		return
	}
	for _, fault := range diag.From(err) {
		warning := *fault
		warning.Warning = true
		if !s.reported[warning] {
			s.reported[warning] = true
			s.report(&warning)
		}
	}
}

// stepper returns a Stepper that is as good as new. It is the last one again, if that is for the same module.
func (s *Session) stepper(m *term.Module) *search.Stepper {
	if s.compiled == nil || s.compiled.Reducer().Module() != m {
		s.compiled = s.newStepper(m)
	}
	s.compiled.Forget()
	s.compiled.Reducer().Limits = s.Limits
	return s.compiled
}

func (s *Session) newStepper(m *term.Module) *search.Stepper {
	r := reduce.New(m)
	r.Limits, r.Approximate = s.Limits, true
	r.Extension = ltl.Options{Steps: search.Options{LeftmostGround: true}, MaxStates: s.MaxStates}.Builtin
	return search.NewStepper(r, m.Rules, search.Options{LeftmostGround: true, Counter: &s.counter})
}

// printf leaves a failed write for the next Flush to find.
func (s *Session) printf(format string, args ...any) { _, _ = fmt.Fprintf(s.out, format, args...) }
