// Package diag describes faults in a user's input: where they are, and what to do about them.
//
// It only describes. Printing is the job of the front ends.
package diag

import (
	"errors"
	"fmt"
	"strings"
)

// A Pos is a place in a file. Line and Column count from 1, columns in characters.
type Pos struct {
	File         string
	Line, Column int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// An Error is one fault, or with Warning set, one doubt.
type Error struct {
	Pos     Pos // zero where the fault has no place
	Msg     string
	Hint    string
	Warning bool
}

// Errorf returns an error at pos.
func Errorf(pos Pos, format string, args ...any) *Error {
	return &Error{Pos: pos, Msg: fmt.Sprintf(format, args...)}
}

// Warningf returns a warning at pos.
func Warningf(pos Pos, format string, args ...any) *Error {
	return &Error{Pos: pos, Msg: fmt.Sprintf(format, args...), Warning: true}
}

// WithHint sets the way out that is shown under the message.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string {
	if e.Pos.Line == 0 {
		return e.Msg
	}
	return e.Pos.String() + ": " + e.Msg
}

// A List collects errors and warnings in the order they were found.
type List []*Error

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, e := range l {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// Err returns the list if it holds anything worse than a warning, and nil otherwise.
func (l List) Err() error {
	for _, e := range l {
		if !e.Warning {
			return l
		}
	}
	return nil
}

// From turns any error into a List.
func From(err error) List {
	var list List
	var one *Error
	switch {
	case err == nil:
		return nil
	case errors.As(err, &list):
		return list
	case errors.As(err, &one):
		return List{one}
	}
	return List{{Msg: err.Error()}}
}
