package markov

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
)

// A Record is a Measure as a certificate stores it.
type Record struct {
	Result string `json:"result"`

	// The solution of an `eventually` claim: its distinct values, and which one each unknown has.
	Values   []string `json:"values,omitempty"`
	Unknowns []int    `json:"unknowns,omitempty"`
}

// NewRecord records a measure, and the solution behind it if there is one.
func NewRecord(m Measure, solution []*big.Rat) *Record {
	r := &Record{Result: m.String()}
	places := map[string]int{}
	known := map[*big.Rat]int{}
	for _, value := range solution {
		if _, ok := known[value]; !ok {
			text := value.String()
			if _, ok := places[text]; !ok {
				places[text] = len(r.Values)
				r.Values = append(r.Values, text)
			}
			known[value] = places[text]
		}
		r.Unknowns = append(r.Unknowns, known[value])
	}
	return r
}

// Solve is the Solver that answers with the recorded solution.
func (r *Record) Solve(e *Equations) ([]*big.Rat, error) {
	values := make([]*big.Rat, len(r.Values))
	for i, text := range r.Values {
		above, below, _ := strings.Cut(text, "/")
		num, _ := new(big.Int).SetString(above, 10)
		denom, _ := new(big.Int).SetString(below, 10)
		if num == nil || denom == nil || denom.Sign() <= 0 {
			return nil, fmt.Errorf("%.40q is no fraction", text)
		}
		values[i] = e.chain.Intern(Fraction(num, denom))
	}
	solution := make([]*big.Rat, len(r.Unknowns))
	for i, place := range r.Unknowns {
		if place < 0 || place >= len(values) {
			return nil, errors.New("a state has no value")
		}
		solution[i] = values[place]
	}
	return solution, nil
}

func (m Measure) String() string {
	if m.Value != nil {
		return m.Value.RatString()
	}
	outcomes := make([]string, len(m.Outcomes))
	for i, o := range m.Outcomes {
		outcomes[i] = o.Value.String() + " : " + o.Probability.RatString()
	}
	return "{ " + strings.Join(outcomes, ", ") + " }"
}
