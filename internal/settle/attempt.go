package settle

import (
	"context"
	"slices"
	"time"

	"reprove/internal/check/certificate"
	"reprove/internal/check/ground"
	"reprove/internal/check/theorem"
	"reprove/internal/read/model"
	"reprove/internal/search/chance"
	"reprove/internal/search/prove"
	"reprove/smt"
)

// An attempt settles one group in one instance.
type attempt struct {
	*instance
	options Options
	block   *blockCheck
	solver  *smt.Solver
	group   *model.Group
	lemmas  []*lemma // grows as the group's claims are proved

	results map[*model.Claim]*result
	steps   []certificate.Step // kept if options.Certify is set
}

// A result is a verdict in one instance, with what stands behind it.
type result struct {
	Verdict
	lemma  *lemma
	figure *chance.Figure
	stuck  *prove.Case
	world  *ground.World // in which an equation is refuted
}

func (b *blockCheck) newAttempt(j job, in *instance, group *model.Group) *attempt {
	return &attempt{
		instance: in, options: b.options, block: b, solver: j.solver, group: group,
		lemmas: b.theorems(group.Lemmas, in), results: map[*model.Claim]*result{},
	}
}

// aside returns an attempt on a claim that the user did not state. It leaves a as it is.
func (a *attempt) aside(claim *model.Claim, method model.Method) *attempt {
	side := *a
	side.group = &model.Group{Claims: []*model.Claim{claim}, Method: method}
	side.lemmas, side.results = slices.Clip(a.lemmas), map[*model.Claim]*result{}
	side.options.Certify, side.options.Survey = false, false
	return &side
}

// settle gives each claim of the group a result. The error is a fault in the input or the machine.
func (a *attempt) settle(ctx context.Context) error {
	var together []*model.Claim
	for _, claim := range a.group.Claims {
		if a.group.Assume || !isInductive(claim) {
			if err := a.settleAlone(ctx, claim); err != nil {
				return err
			}
		} else {
			together = append(together, claim)
		}
	}
	proving, cancel := context.WithTimeout(ctx, time.Duration(len(together))*a.options.Timeout)
	defer cancel()
	err := a.prove(proving, together)
	if err == nil && a.options.Survey {
		a.survey(ctx, together)
	}
	return err
}

func isInductive(claim *model.Claim) bool { return isLemma(claim) || claim.Kind == model.Refines }

// settleAlone deals with an assumed claim, which may yet be refuted, or one that has a method of its own.
func (a *attempt) settleAlone(ctx context.Context, claim *model.Claim) (err error) {
	ctx, cancel := context.WithTimeout(ctx, a.options.Timeout)
	defer cancel()
	a.results[claim] = &result{Verdict: Verdict{Status: Open, Reason: "this kind of claim is not supported"}}
	switch {
	case claim.Kind.IsLiveness():
		err = a.settleLiveness(ctx, claim)
	case isInductive(claim):
		a.refute(ctx, claim)
	case claim.Kind == model.Stabilizes:
		err = a.stabilize(ctx, claim)
	case claim.Kind == model.Reachable:
		err = a.reach(ctx, claim)
	case claim.Chance != nil:
		err = a.measure(ctx, claim)
	}
	if status := a.results[claim].Status; a.group.Assume && status != Refuted && status != Computed {
		a.accept(certificate.Step{Assume: true}, a.theory.Assume(claim))
	}
	return err
}

// accept records a theorem that has no derivation, and the step that lets a certificate come to it again.
func (a *attempt) accept(step certificate.Step, t *theorem.Theorem) {
	a.acceptLemma(step, a.given(t), statedNames(t.Given()))
}

func (a *attempt) acceptLemma(step certificate.Step, l *lemma, uses []string) {
	a.results[l.Claim()] = &result{Verdict: a.block.verdictOf(l.Theorem, uses), lemma: l}
	a.lemmas = append(a.lemmas, l)
	if a.options.Certify {
		step.Claim, step.Instance = l.Claim().Name, a.index
		a.steps = append(a.steps, step)
	}
}

// mostOf returns a context with most of the time that ctx has left, which keeps some for what comes next.
func mostOf(ctx context.Context) (context.Context, context.CancelFunc) {
	return shareOf(ctx, 0.8)
}

func shareOf(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	deadline, _ := ctx.Deadline()
	return context.WithTimeout(ctx, time.Duration(share*float64(time.Until(deadline))))
}
