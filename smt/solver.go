// Package smt holds one SMT-LIB 2 conversation with z3 or cvc5, run as a child process.
//
// An answer counts only if the solver said exactly that and nothing else. Anything unexpected, an
// error above all, ends the child, and the next query starts a new one. So a fault in the solver
// or in a script can lose an answer, but cannot turn into Unsat.
package smt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Status is a solver's verdict on a script.
type Status uint8

// The statuses. The zero Status claims nothing.
const (
	Unknown Status = iota
	Sat
	Unsat
)

var statusNames = [...]string{Unknown: "unknown", Sat: "sat", Unsat: "unsat"}

func (s Status) String() string { return statusNames[s] }

// An Answer is the outcome of one query.
type Answer struct {
	Status Status
	Values []Value // under Sat, one for each wanted term
}

// ErrFailed marks a solver that died, reported an error or said something unexpected.
var ErrFailed = errors.New("solver failed")

// A Solver answers queries, which do not see each other. It serves one goroutine at a time.
type Solver struct {
	// Record, if set, sees each script that is found Unsat: those on which a proof can rest.
	Record func(script string)

	name  string
	child *child
}

// New returns the solver of that name, "z3" or "cvc5". Its process starts on first need.
func New(name string) *Solver { return &Solver{name: name} }

// Name returns the name that New was given.
func (s *Solver) Name() string { return s.name }

// Start lets the solver load in the background, ahead of a query that is likely to come.
func (s *Solver) Start() error {
	if s.child != nil {
		return nil
	}
	p, err := findProgram(s.name)
	if err == nil {
		s.child, err = start(p)
	}
	return err
}

// Close ends the solver's process. A later query starts another.
func (s *Solver) Close() {
	if s.child != nil {
		s.child.stop()
		s.child = nil
	}
}

// Check decides a script of declarations and assertions. Where it is Sat, the answer holds a
// model's value for each wanted term. The error is that of ctx, or wraps ErrMissing or ErrFailed.
func (s *Solver) Check(ctx context.Context, script string, want ...string) (Answer, error) {
	if err := ctx.Err(); err != nil {
		return Answer{}, err
	}
	if err := s.Start(); err != nil {
		return Answer{}, err
	}
	disarm := context.AfterFunc(ctx, s.child.kill)
	answer, err := s.child.query(script, want, timeLeft(ctx))
	killed := !disarm()
	if killed || err != nil {
		s.Close()
	}
	switch {
	case err == nil:
		if s.Record != nil && answer.Status == Unsat {
			s.Record(script)
		}
		return answer, nil
	case killed:
		return Answer{}, ctx.Err()
	}
	return Answer{}, fmt.Errorf("%w: %s: %w", ErrFailed, s.name, err)
}

// Standalone returns a script for Check as an SMT-LIB file of its own.
func Standalone(script string) string { return setLogic + script + "\n(check-sat)\n" }

// timeLeft is the limit that the solver sets itself, so that it stops even if this process is gone.
// It lies past the deadline of ctx, which thus comes first.
func timeLeft(ctx context.Context) time.Duration {
	const longest = 24 * time.Hour
	if deadline, ok := ctx.Deadline(); ok {
		return min(max(time.Until(deadline), 0).Truncate(time.Second)+2*time.Second, longest)
	}
	return longest
}

const (
	setLogic = "(set-logic ALL)\n"
	// endMark is echoed after each reply, to show that nothing else was said.
	endMark = "end-of-reply"
)

func (c *child) query(script string, want []string, limit time.Duration) (Answer, error) {
	// The last query's scope is closed only now, so that its caller did not wait for that.
	opening := "(pop 1)\n"
	if c.limit == 0 {
		opening = setLogic
	}
	if limit != c.limit {
		c.limit = limit
		opening += fmt.Sprintf("(set-option %s %d)\n", c.limitOption, limit.Milliseconds())
	}
	reply, err := c.ask(opening + "(push 1)\n" + script + "\n(check-sat)")
	if err != nil {
		return Answer{}, err
	}
	switch reply.atom {
	case "unsat":
		return Answer{Status: Unsat}, nil
	case "unknown":
		return Answer{}, nil
	case "sat":
		values, err := c.values(want)
		return Answer{Status: Sat, Values: values}, err
	}
	return Answer{}, unexpected(reply)
}

func (c *child) values(want []string) ([]Value, error) {
	if len(want) == 0 {
		return nil, nil
	}
	reply, err := c.ask("(get-value (" + strings.Join(want, " ") + "))")
	if err != nil {
		return nil, err
	}
	if len(reply.list) != len(want) {
		return nil, unexpected(reply)
	}
	values := make([]Value, len(want))
	for i, pair := range reply.list {
		if len(pair.list) != 2 {
			return nil, unexpected(reply)
		}
		values[i] = pair.list[1]
	}
	return values, nil
}

// ask sends commands of which only the last has a reply, and returns that reply.
func (c *child) ask(commands string) (Value, error) {
	sent := c.send(commands + "\n(echo \"" + endMark + "\")\n")
	reply, err := readValue(c.replies)
	if err != nil {
		return Value{}, err
	}
	if len(reply.list) > 0 && reply.list[0].atom == "error" || reply.atom != "" && !isStatus(reply.atom) {
		return Value{}, unexpected(reply)
	}
	mark, err := readValue(c.replies)
	if err != nil {
		return Value{}, err
	}
	// cvc5 echoes the quotes, and z3 does not.
	if strings.Trim(mark.atom, `"`) != endMark {
		return Value{}, unexpected(mark)
	}
	return reply, <-sent
}

func isStatus(word string) bool { return slices.Contains(statusNames[:], word) }

func unexpected(reply Value) error { return fmt.Errorf("unexpected reply %.200q", reply.String()) }
