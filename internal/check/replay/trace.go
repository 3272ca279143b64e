package replay

import (
	"context"
	"slices"

	"reprove/internal/check/kernel"
	"reprove/internal/read/model"
	"reprove/rewrite/term"
)

// A Trace is the run that proves a `reachable` claim.
type Trace []Move

// A Move mirrors model.Step.
type Move struct {
	Rule    int        `json:"rule,omitempty"` // its place among the rules, from 1; none in the first move
	Init    int        `json:"init,omitempty"`
	State   *Term      `json:"state"`
	Values  [][2]*Term `json:"values,omitempty"`
	Witness [][2]*Term `json:"witness,omitempty"`
}

// RecordTrace writes down a run of the theory's system.
func RecordTrace(theory *kernel.Theory, trace model.Trace) Trace {
	r := &recorder{theory: theory}
	var written Trace
	for _, step := range trace {
		written = append(written, Move{Rule: slices.Index(theory.System().Rules, step.Rule) + 1, Init: step.Init,
			State: r.term(step.State), Values: r.values(step.Subst), Witness: r.values(step.Witness)})
	}
	return written
}

// Check has the kernel take the run again, and returns the theorem of claim.
func (t Trace) Check(ctx context.Context, theory *kernel.Theory, claim *model.Claim) (*kernel.Theorem, error) {
	c := &checker{theory: theory, module: theory.System().Module}
	rules := append([]*term.Statement{nil}, theory.System().Rules...)
	var trace model.Trace
	for _, move := range t {
		trace = append(trace, model.Step{Rule: at(c, rules, move.Rule), Init: move.Init,
			State: c.present(c.term(move.State)), Subst: c.values(move.Values), Witness: c.values(move.Witness)})
	}
	if c.err != nil {
		return nil, c.err
	}
	return theory.Reached(ctx, claim, trace)
}

func (r *recorder) values(values term.Subst) [][2]*Term {
	var written [][2]*Term
	for _, b := range values {
		written = append(written, [2]*Term{r.term(b.Var), r.term(b.Value)})
	}
	return written
}

func (c *checker) values(written [][2]*Term) term.Subst {
	var values term.Subst
	for _, pair := range written {
		values = append(values, term.Binding{Var: c.present(c.term(pair[0])), Value: c.present(c.term(pair[1]))})
	}
	return values
}
