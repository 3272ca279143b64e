package conformance

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
)

type tests struct {
	Params          Params
	Likely, Failing []run
	Statistical     *struct {
		Params        Params
		Runs, Allowed int64
	}
}

type run struct {
	Probability *big.Rat
	Decisions   []string
	Fields      []string
}

func (m *Model) tests(name string) (*tests, error) {
	s, err := m.find(name, "tests statement", func(s statement) bool { return s.Tests != nil })
	return s.Tests, err
}

// Replay takes the code through each run that the named `tests` lists, the likeliest first. The code
// must make just those decisions, and return the arguments of the run's end state as the model prints
// them. A difference is reported as a *Mismatch, with the probability of the run.
func (m *Model) Replay(name string, code Code[[]string]) error {
	t, err := m.tests(name)
	if err != nil {
		return err
	}
	for _, r := range slices.Concat(t.Likely, t.Failing) {
		if err := r.replay(t.Params, code); err != nil {
			detail := fmt.Sprintf("on the run [%s], %v", strings.Join(r.Decisions, " "), err)
			return &Mismatch{Params: t.Params, Probability: r.Probability, Detail: detail}
		}
	}
	return nil
}

func (r run) replay(params Params, code Code[[]string]) error {
	left := r.Decisions
	c := &chooser{pick: func(options []Option) (int, error) {
		if len(left) == 0 {
			return 0, fmt.Errorf("the code makes more than the model's %d decisions", len(r.Decisions))
		}
		i := slices.IndexFunc(options, func(o Option) bool { return o.Name == left[0] })
		if i < 0 {
			return 0, fmt.Errorf("the code has no option %s", left[0])
		}
		left = left[1:]
		return i, nil
	}}
	switch fields := code(params, c.decide); {
	case c.fault != nil:
		return c.fault
	case len(left) > 0:
		return fmt.Errorf("the code makes only %d decisions", len(r.Decisions)-len(left))
	case !slices.Equal(fields, r.Fields):
		return fmt.Errorf("the code ends in %v, and the model in %v", fields, r.Fields)
	}
	return nil
}

// Sample runs the statistical test of the named `tests`, with decisions drawn from a seed. The code
// returns whether its run passed. Too many failures are reported as a *Mismatch, with their share.
func (m *Model) Sample(name string, seed uint64, code Code[bool]) (failures int64, err error) {
	t, err := m.tests(name)
	if err != nil {
		return 0, err
	}
	test := t.Statistical
	if test == nil {
		return 0, fmt.Errorf("%s has no statistical test, since its runs nearly all pass or nearly all fail", name)
	}
	c := &chooser{random: rand.New(rand.NewPCG(seed, 0))}
	for range test.Runs {
		if !code(test.Params, c.decide) {
			failures++
		}
		if c.fault != nil {
			return failures, c.fault
		}
	}
	if failures > test.Allowed {
		detail := fmt.Sprintf("%d of %d runs fail, where the model allows %d", failures, test.Runs, test.Allowed)
		return failures, &Mismatch{Params: test.Params, Probability: big.NewRat(failures, test.Runs), Detail: detail}
	}
	return failures, nil
}
