package report

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"reprove/internal/present/report/diff"
	"reprove/internal/read/model"
	"reprove/internal/settle"
)

// noLemmaHelps ends the account of every refuted claim. A student's first thought is to look for one.
const noLemmaHelps = "No lemma will help, since the claim is false. Change the claim or the specification."

// A failureView says what fails in a refuted claim.
type failureView struct {
	Sentence string
	State    *diff.State // the last one with the offending parts marked, if any are known
}

// newFailureView takes the rows in which the verdict's trace is shown. It returns nil if there is nothing to add.
func newFailureView(v *settle.Verdict, run []diff.Row) *failureView {
	switch {
	case v.Status != settle.Refuted:
		return nil
	case v.Chance != nil:
		return &failureView{Sentence: fmt.Sprintf("The probability is %s%s, and the claim needs %s %s.",
			decimal(v.Chance.Shown().Value), atParams(v.Chance.Shown()),
			v.Claim.Chance.Relation, decimal(v.Claim.Chance.Bound))}
	case v.Failure == nil || v.Failure.Text == "":
		return nil
	case v.Failure.History != nil:
		return &failureView{Sentence: "In the last state, " + clip(v.Failure.Text) + "."}
	case len(run) == 0:
		text := strings.TrimPrefix(v.Failure.Text, "for "+bindings(v.Witness)+", ")
		return &failureView{Sentence: "With these values, " + clip(text) + "."}
	}
	sentence := "In the last state, " + clip(v.Failure.Text) + "."
	return &failureView{sentence, blamed(run[len(run)-1].State, v.Failure)}
}

func blamed(state *diff.State, failure *model.Failure) *diff.State {
	if failure.Blamed == nil {
		return nil
	}
	return state.Pointing(failure.Blamed)
}

func (p *Printer) failure(view *failureView) {
	if view == nil {
		return
	}
	p.printf("\n  %s\n", view.Sentence)
	if view.State != nil {
		p.markedState("    ", view.State, color.FgRed)
	}
}

// Breach says how the state at which a user stands breaks a claim.
func (p *Printer) Breach(claim *model.Claim, state *diff.State, failure *model.Failure) {
	p.printf("It breaks %s: %s.\n", claim.Name, clip(failure.Text))
	if offending := blamed(state, failure); offending != nil {
		p.markedState("    ", offending, color.FgRed)
	}
}
