package conformance

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
)

// Limits of Enumerate.
const (
	MaxDecisions = 200 // in one run
	MaxPatterns  = 1_000_000
)

// A Pattern is one way that all the decisions of a run can go, and what came of it.
type Pattern[T any] struct {
	Decisions   []string
	Probability *big.Rat
	Result      T
}

// Enumerate runs the code once for every pattern of decisions.
func Enumerate[T any](params Params, code Code[T]) ([]Pattern[T], error) {
	type decision struct{ taken, of int }
	var patterns []Pattern[T]
	var path []decision
	for {
		pattern := Pattern[T]{Probability: big.NewRat(1, 1)}
		c := &chooser{pick: func(options []Option) (int, error) {
			depth := len(pattern.Decisions)
			if depth == MaxDecisions {
				return 0, fmt.Errorf("a run makes over %d decisions, so its patterns cannot all be tried", MaxDecisions)
			}
			if depth == len(path) {
				path = append(path, decision{of: len(options)})
			} else if path[depth].of != len(options) {
				return 0, errUnsteady
			}
			o := options[path[depth].taken]
			pattern.Decisions = append(pattern.Decisions, o.Name)
			pattern.Probability.Mul(pattern.Probability, o.Weight)
			return path[depth].taken, nil
		}}
		pattern.Result = code(params, c.decide)
		switch {
		case c.fault != nil:
			return nil, c.fault
		case len(pattern.Decisions) < len(path):
			return nil, errUnsteady
		case len(patterns) == MaxPatterns:
			return nil, fmt.Errorf("there are over %d patterns of decisions", MaxPatterns)
		}
		patterns = append(patterns, pattern)
		for len(path) > 0 && path[len(path)-1].taken+1 == path[len(path)-1].of {
			path = path[:len(path)-1]
		}
		if len(path) == 0 {
			return patterns, nil
		}
		path[len(path)-1].taken++
	}
}

var errUnsteady = errors.New("the code does not do the same after the same decisions")

type outcome struct {
	Value       string
	Probability *big.Rat
}

// Compare checks that the code's results have exactly the named `distribution`, at every combination
// of params. A result is a value as the model prints it. A difference is reported as a *Mismatch,
// with the probability that the code puts on other results than the model does.
func (m *Model) Compare(name string, code Code[string]) error {
	s, err := m.find(name, "distribution", func(s statement) bool {
		return len(s.Values) > 0 && s.Values[0].Distribution != nil
	})
	if err != nil {
		return err
	}
	for _, figure := range s.Values {
		patterns, err := Enumerate(figure.Params, code)
		if err != nil {
			return err
		}
		got, want := map[string]*big.Rat{}, map[string]*big.Rat{}
		for _, p := range patterns {
			if got[p.Result] == nil {
				got[p.Result], want[p.Result] = new(big.Rat), new(big.Rat)
			}
			got[p.Result].Add(got[p.Result], p.Probability)
		}
		for _, o := range figure.Distribution {
			want[o.Value] = o.Probability
		}
		mismatch := &Mismatch{Params: figure.Params, Probability: new(big.Rat)}
		largest := new(big.Rat)
		for _, result := range slices.Sorted(maps.Keys(got)) {
			excess := new(big.Rat).Sub(got[result], want[result])
			if excess.Sign() > 0 {
				mismatch.Probability.Add(mismatch.Probability, excess)
			}
			if excess.Cmp(largest) > 0 {
				largest = excess
				mismatch.Detail = fmt.Sprintf("%s is %s with chance %s, and in the model with %s",
					name, result, got[result].RatString(), want[result].RatString())
			}
		}
		if largest.Sign() > 0 {
			return mismatch
		}
	}
	return nil
}
