package settle

import (
	"context"
	"slices"

	"reprove/internal/check/certificate"
	"reprove/internal/check/markov"
	"reprove/internal/read/model"
	"reprove/internal/search/chance"
)

// measure settles a statement about chance.
func (a *attempt) measure(ctx context.Context, claim *model.Claim) error {
	figure, err := a.calculator.Figure(ctx, claim)
	switch {
	case err != nil && ctx.Err() != nil:
		a.results[claim].Reason = "time ran out before its chain was solved"
		return nil
	case err != nil:
		return err
	case figure.Theorem == nil:
		a.results[claim] = &result{Verdict: Verdict{Status: Refuted}}
	case a.options.Certify:
		step := certificate.Step{Chance: markov.NewRecord(figure.Measure, figure.Solution)}
		for _, run := range slices.Concat(figure.Likely, figure.Failing) {
			step.Runs = append(step.Runs, certificate.NewRun(figure.System, run.Trace, run.Probability, run.Passes))
		}
		a.accept(step, figure.Theorem)
	default:
		a.accept(certificate.Step{}, figure.Theorem)
	}
	figure.Solution = nil // it can be large
	a.results[claim].figure = figure
	return nil
}

// addFigures gives a verdict what its statement came to in each instance, if it is about chance.
func (v *Verdict) addFigures(attempts []*attempt) {
	var figures []*chance.Figure
	for _, a := range attempts {
		figures = append(figures, a.results[v.Claim].figure)
	}
	figures = slices.DeleteFunc(figures, func(f *chance.Figure) bool { return f == nil })
	if len(figures) == 0 || len(figures) < len(attempts) && v.Status != Refuted {
		return
	}
	v.Chance = chance.Gather(v.Claim, figures)
	if v.Status == Refuted {
		v.Params = v.Chance.Shown().Instance.String()
	}
}
