// Package conformance tests real code against a model that reprove has checked, from `go test`.
//
// The code under test leaves each random choice to a Decider, which a test can make take every
// pattern of choices, replay one run, or draw from a seed. Choices are named after the model's rules.
// All that this package knows of a model is in the JSON of `reprove check`.
package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"reprove/internal/present/report"
	"reprove/internal/settle"
)

// Params are the values of a model's params, as it prints them.
type Params map[string]string

// Rat returns the value of a param that is a number, and nil for any other.
func (p Params) Rat(name string) *big.Rat {
	q, _ := new(big.Rat).SetString(p[name])
	return q
}

func (p Params) String() string {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(p)) {
		settings = append(settings, name+" = "+p[name])
	}
	return strings.Join(settings, ", ")
}

// An Option is one way that a choice can go. It is taken in proportion to its weight.
type Option struct {
	Name   string // the label of the model's rule
	Weight *big.Rat
}

// A Decider makes one choice, and returns the name of the option. Calls must not overlap.
type Decider func(options ...Option) string

// Code runs the real code once, from a fresh start, and returns what was seen of it.
// It must do the same whenever its Decider answers the same.
type Code[T any] func(Params, Decider) T

// A Mismatch is behaviour of the code that the model does not have.
type Mismatch struct {
	Params      Params
	Probability *big.Rat // of the behaviour that showed it
	Detail      string
}

func (m *Mismatch) Error() string {
	p, _ := m.Probability.Float64()
	if len(m.Params) == 0 {
		return fmt.Sprintf("%s (probability %.3g)", m.Detail, p)
	}
	return fmt.Sprintf("%s (probability %.3g at %v)", m.Detail, p, m.Params)
}

// A Model is the results of a check in which every claim held.
type Model struct{ statements []statement }

type statement struct {
	Proof, Name, Status string
	Values              []struct {
		Params       Params
		Distribution []outcome
	}
	Tests *tests
}

// Check checks a proof file, and fails unless all its claims are proved.
func Check(ctx context.Context, path string) (*Model, error) {
	r, err := settle.Check(ctx, []string{path}, settle.Options{})
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := report.JSON(&text, r); err != nil {
		return nil, err
	}
	return Parse(text.Bytes())
}

// Parse reads the output of `reprove check --json`, and fails unless all its claims are proved.
func Parse(data []byte) (*Model, error) {
	var r struct {
		Version     int
		Claims      []statement
		Diagnostics []struct {
			Severity, File, Message string
			Line                    int
		}
	}
	if err := json.Unmarshal(data, &r); err != nil {
		return nil, err
	}
	var faults []error
	if r.Version != 1 {
		faults = append(faults, errors.New("this is not a report of version 1"))
	}
	for _, d := range r.Diagnostics {
		if d.Severity == "error" {
			faults = append(faults, fmt.Errorf("%s:%d: %s", d.File, d.Line, d.Message))
		}
	}
	for _, s := range r.Claims {
		if s.Status != "proved" && s.Status != "computed" {
			faults = append(faults, fmt.Errorf("the model's claim %s is %s", s.Name, s.Status))
		}
	}
	if faults != nil {
		return nil, errors.Join(faults...)
	}
	return &Model{r.Claims}, nil
}

// find returns the one statement of a kind that is named NAME or BLOCK.NAME.
func (m *Model) find(name, kind string, isKind func(statement) bool) (statement, error) {
	found := slices.DeleteFunc(slices.Clone(m.statements), func(s statement) bool {
		return s.Name != name && s.Proof+"."+s.Name != name || !isKind(s)
	})
	switch len(found) {
	case 0:
		return statement{}, fmt.Errorf("the model has no %s named %s", kind, name)
	case 1:
		return found[0], nil
	}
	return statement{}, fmt.Errorf("several blocks have a %s named %s: write %s.%[2]s", kind, name, found[0].Proof)
}
