package report

import (
	"math/big"

	"reprove/internal/check/markov"
	"reprove/internal/search/chance"
)

// jsonChance holds the fields of a statement about chance, which docs/json.md describes.
type jsonChance struct {
	Values []jsonFigure `json:"values,omitempty"`
	Tests  *jsonTests   `json:"tests,omitempty"`
}

type jsonFigure struct {
	Params       map[string]string `json:"params"`
	Possibility  string            `json:"possibility"`
	Value        string            `json:"value,omitempty"`
	Distribution []jsonOutcome     `json:"distribution,omitempty"`
	Fails        bool              `json:"fails,omitempty"`
	Run          *jsonRun          `json:"run,omitempty"`
}

type jsonOutcome struct {
	Value       string `json:"value"`
	Probability string `json:"probability"`
}

type jsonTests struct {
	Params      map[string]string `json:"params"`
	Likely      []jsonRun         `json:"likely"`
	Failing     []jsonRun         `json:"failing"`
	Statistical *jsonTest         `json:"statistical"`
}

type jsonRun struct {
	Probability string     `json:"probability"`
	Cumulative  string     `json:"cumulative"`
	Passes      bool       `json:"passes"`
	Decisions   []string   `json:"decisions"`
	State       string     `json:"state"`
	Fields      []string   `json:"fields"`
	Trace       []jsonStep `json:"trace"`
}

type jsonTest struct {
	Params     map[string]string `json:"params"`
	Failure    string            `json:"failure"`
	Runs       int64             `json:"runs"`
	Allowed    int64             `json:"allowed"`
	FalseAlarm float64           `json:"false_alarm"`
	Caught     float64           `json:"caught"`
}

func chanceToJSON(r *chance.Result) jsonChance {
	if r == nil {
		return jsonChance{}
	}
	fields := jsonChance{Values: convert(r.Figures, figureToJSON)}
	if t := r.Test; t != nil {
		shown := r.Shown()
		fields.Tests = &jsonTests{
			Params: paramsToJSON(shown), Likely: runsToJSON(shown.Likely...), Failing: runsToJSON(shown.Failing...),
		}
		if t.Runs > 0 {
			fields.Tests.Statistical = &jsonTest{
				Params: paramsToJSON(t.At), Failure: t.Failure.RatString(),
				Runs: t.Runs, Allowed: t.Allowed, FalseAlarm: t.FalseAlarm, Caught: t.Caught,
			}
		}
	}
	return fields
}

func figureToJSON(f *chance.Figure) jsonFigure {
	figure := jsonFigure{
		Params: paramsToJSON(f), Possibility: f.Possibility().RatString(), Fails: f.Theorem == nil,
		Distribution: convert(f.Outcomes, func(o markov.Outcome) jsonOutcome {
			return jsonOutcome{Term(o.Value), o.Probability.RatString()}
		}),
	}
	if f.Value != nil {
		figure.Value = f.Value.RatString()
	}
	if f.Against != nil {
		figure.Run = &runsToJSON(*f.Against)[0]
	}
	return figure
}

func paramsToJSON(f *chance.Figure) map[string]string {
	params := map[string]string{}
	for i, param := range f.Params {
		params[param.Constant.Name] = f.Values[i].Value.String()
	}
	return params
}

func runsToJSON(runs ...chance.Run) []jsonRun {
	cumulative := new(big.Rat)
	return convert(runs, func(run chance.Run) jsonRun {
		end := run.Trace[len(run.Trace)-1].State
		cumulative.Add(cumulative, run.Probability)
		return jsonRun{
			Probability: run.Probability.RatString(), Cumulative: cumulative.RatString(),
			Passes: run.Passes, Decisions: decisions(run), State: Term(end), Fields: convert(end.Args(), Term),
			Trace: convert(run.Trace, stepToJSON),
		}
	})
}
