// Package diag describes faults in a user's input: where they are, and what to do about them.
//
// It only describes. Printing is the job of the front ends.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Pos is a place in a file. Line and Column count from 1, columns in characters.
type Pos struct {
	File         string
	Line, Column int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// StartOf returns the first place of a file.
func StartOf(file string) Pos { return Pos{File: file, Line: 1, Column: 1} }

// IsZero reports whether p is no place, as of something that the user did not write.
func (p Pos) IsZero() bool { return p.Line == 0 }

// StartOfLine returns the first place of p's line.
func (p Pos) StartOfLine() Pos { return Pos{File: p.File, Line: p.Line, Column: 1} }

// Compare orders two places of one file.
func (p Pos) Compare(q Pos) int { return cmp.Or(p.Line-q.Line, p.Column-q.Column) }

// Before reports whether p comes before q, in one file.
func (p Pos) Before(q Pos) bool { return p.Compare(q) < 0 }

// Within reports whether p lies from first to last, or is one of them.
func (p Pos) Within(first, last Pos) bool {
	return p.File == first.File && !p.Before(first) && !last.Before(p)
}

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

// Unplacedf returns an error that has no place.
func Unplacedf(format string, args ...any) *Error { return Errorf(Pos{}, format, args...) }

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
	if e.Pos.IsZero() {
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
	if slices.ContainsFunc(l, func(e *Error) bool { return !e.Warning }) {
		return l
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
