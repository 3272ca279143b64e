// Package explore holds the place of the search for counterexamples, and finds none.
package explore

import (
	"context"

	"reprove/prover/model"
	"reprove/rewrite/term"
)

type (
	Explorer       struct{ system *model.System }
	Effort         int
	Counterexample struct {
		Trace   model.Trace
		Witness term.Subst
		Reason  string
	}
	Unfired struct {
		Rule  *term.Statement
		Never *model.Claim
	}
	Goal struct {
		Claim      *model.Claim
		Rule       *term.Statement
		Before     *term.Term
		Cond       term.Condition
		Hypotheses []*model.Claim
	}
)

const (
	Short Effort = iota
	Deep
)

func New(s *model.System, _ []*model.Claim) *Explorer { return &Explorer{s} }
func (*Explorer) Refute(context.Context, *model.Claim, Effort) (*Counterexample, error) {
	return nil, nil
}
func (*Explorer) Reach(context.Context, *model.Claim, Effort) (model.Trace, error) { return nil, nil }
func (e *Explorer) Initial(_ context.Context, i int) (*term.Term, error) {
	return e.system.Inits[i].Term, nil
}
func (*Explorer) Unseen(context.Context, *model.Claim) ([]*model.Claim, error) { return nil, nil }
func (*Explorer) Unfired(context.Context) ([]Unfired, error)                   { return nil, nil }
func (*Explorer) Concretize(context.Context, Goal) (*model.CTI, error)         { return nil, nil }
