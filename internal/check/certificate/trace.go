package certificate

import (
	"context"
	"errors"
	"slices"

	"reprove/internal/check/theorem"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A Trace is the run that proves a `reachable` claim.
type Trace []TraceStep

// A TraceStep mirrors model.Step.
type TraceStep struct {
	Rule    int        `json:"rule,omitempty"` // its place among the rules, from 1; none in the first step
	Init    int        `json:"init,omitempty"`
	State   *Term      `json:"state"`
	Values  [][2]*Term `json:"values,omitempty"`
	Witness [][2]*Term `json:"witness,omitempty"`
}

// A Term is a variable, a literal, or an operator with its arguments.
// Operators and sorts are named by their places in the signature, which a block's fingerprint fixes.
type Term struct {
	Var     string  `json:"var,omitempty"`
	Sort    *[2]int `json:"sort,omitempty"` // the place of a kind, and of a sort in it
	Literal string  `json:"literal,omitempty"`
	Op      int     `json:"op,omitempty"`
	Args    []*Term `json:"args,omitempty"`
}

// NewTrace writes down a run of a system.
func NewTrace(system *model.System, trace model.Trace) (written Trace) {
	for _, step := range trace {
		written = append(written, TraceStep{Rule: slices.Index(system.Rules, step.Rule) + 1, Init: step.Init,
			State: writeTerm(step.State), Values: writeValues(step.Subst), Witness: writeValues(step.Witness)})
	}
	return written
}

func writeValues(values term.Subst) (written [][2]*Term) {
	for _, b := range values {
		written = append(written, [2]*Term{writeTerm(b.Var), writeTerm(b.Value)})
	}
	return written
}

func writeTerm(t *term.Term) *Term {
	switch {
	case t.IsVar():
		return &Term{Var: t.Name(), Sort: &[2]int{t.Kind().Index, t.Sort().Index}}
	case t.IsLiteral():
		return &Term{Literal: t.String()}
	}
	written := &Term{Op: t.Symbol().Index}
	for _, arg := range t.Args() {
		written.Args = append(written.Args, writeTerm(arg))
	}
	return written
}

// check takes the run again, and returns the theorem of a claim.
func (t Trace) check(ctx context.Context, theory *theorem.Theory, claim *model.Claim) (*theorem.Theorem, error) {
	r := &termReader{Module: theory.System().Module}
	rules := append([]*term.Statement{nil}, theory.System().Rules...)
	var trace model.Trace
	for _, step := range t {
		trace = append(trace, model.Step{Rule: at(r, rules, step.Rule), Init: step.Init,
			State: r.term(step.State), Subst: r.values(step.Values), Witness: r.values(step.Witness)})
	}
	if r.malformed {
		return nil, errors.New("the trace names an operator or a sort that the module lacks")
	}
	return theory.Reached(ctx, claim, trace)
}

type termReader struct {
	*term.Module
	malformed bool
}

// at returns an item of a list. Past its ends, it spoils the reading and returns the first.
func at[T any](r *termReader, items []T, i int) T {
	if i < 0 || i >= len(items) {
		r.malformed, i = true, 0
	}
	return items[i]
}

func (r *termReader) values(written [][2]*Term) (values term.Subst) {
	for _, pair := range written {
		values = append(values, term.Binding{Var: r.term(pair[0]), Value: r.term(pair[1])})
	}
	return values
}

// term returns nil for a term that is absent or malformed.
func (r *termReader) term(t *Term) (read *term.Term) {
	switch {
	case t == nil:
	case t.Sort != nil && t.Var != "":
		read = term.Var(t.Var, at(r, at(r, r.Kinds, t.Sort[0]).Sorts, t.Sort[1]))
	case t.Literal == "0" && r.Special(term.Zero) != nil:
		read = r.Int(0)
	case t.Literal != "":
		read = r.Literal(t.Literal)
	default:
		read = r.application(at(r, r.Symbols, t.Op), t.Args)
	}
	r.malformed = r.malformed || read == nil
	return read
}

func (r *termReader) application(f *term.Symbol, written []*Term) *term.Term {
	headsLiterals := f.Special == term.Floats || f.Special == term.Strings || f.Special == term.Qids
	if len(written) != f.Arity() && (!f.Assoc || len(written) < 2) || headsLiterals {
		return nil
	}
	args := make([]*term.Term, len(written))
	for i, arg := range written {
		if args[i] = r.term(arg); args[i] == nil || args[i].Kind() != f.Domain[min(i, f.Arity()-1)] {
			return nil
		}
	}
	return term.App(f, args...)
}
