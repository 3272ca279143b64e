package conformance_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"reprove/conformance"
)

func coin(decide conformance.Decider, heads, tails int64) string {
	return decide(conformance.Option{Name: "heads", Weight: big.NewRat(heads, 1)},
		conformance.Option{Name: "tails", Weight: big.NewRat(tails, 1)})
}

func ExampleEnumerate() {
	patterns, _ := conformance.Enumerate(nil, func(_ conformance.Params, decide conformance.Decider) (tosses int) {
		for tosses = 1; coin(decide, 1, 2) == "tails" && tosses < 2; {
			tosses++
		}
		return tosses
	})
	for _, p := range patterns {
		fmt.Println(p.Decisions, p.Probability, p.Result)
	}
	// Output:
	// [heads] 1/3 1
	// [tails heads] 2/9 2
	// [tails tails] 4/9 2
}

const report = `{"version": 1, "claims": [
  {"proof": "A", "name": "side", "status": "computed", "values": [{"params": {},
    "distribution": [{"value": "heads", "probability": "1/3"}, {"value": "tails", "probability": "2/3"}]}]},
  {"proof": "A", "name": "runs", "status": "computed", "tests": {"params": {}, "failing": [], "statistical": null,
    "likely": [{"probability": "2/3", "decisions": ["tails"], "fields": ["tails"]}]}},
  {"proof": "B", "name": "runs", "status": "computed", "tests": {}}]}`

func TestFaults(t *testing.T) {
	model, err := conformance.Parse([]byte(report))
	if err != nil {
		t.Fatal(err)
	}
	compare := func(code func(conformance.Decider) string) error {
		return model.Compare("side", func(_ conformance.Params, decide conformance.Decider) string {
			return code(decide)
		})
	}
	replay := func(name string, heads, tails int64) error {
		return model.Replay(name, func(_ conformance.Params, decide conformance.Decider) []string {
			return []string{coin(decide, heads, tails)}
		})
	}
	play := func(offers ...string) error {
		return model.Replay("A.runs", func(_ conformance.Params, decide conformance.Decider) []string {
			for _, name := range offers {
				decide(conformance.Option{Name: "heads", Weight: big.NewRat(1, 1)},
					conformance.Option{Name: name, Weight: big.NewRat(1, 1)})
			}
			return nil
		})
	}
	parse := func(text string) error {
		_, err := conformance.Parse([]byte(text))
		return err
	}
	calls := 0
	for _, test := range []struct {
		err  error
		want string
	}{
		{compare(func(d conformance.Decider) string { return coin(d, 1, 2) }), "<nil>"},
		{compare(func(d conformance.Decider) string { return coin(d, 1, 1) }),
			"side is heads with chance 1/2, and in the model with 1/3 (probability 0.167)"},
		{compare(func(d conformance.Decider) string { return coin(d, -1, 2) }), "missing or negative"},
		{compare(func(d conformance.Decider) string { return coin(d, 0, 0) }), "no option of positive weight"},
		{compare(func(d conformance.Decider) string {
			for coin(d, 1, 1) == "heads" {
				calls++
			}
			return ""
		}), "over 200 decisions"},
		{compare(func(d conformance.Decider) string {
			if calls > 0 {
				calls = 0
				return coin(d, 1, 1)
			}
			return ""
		}), "does not do the same"},
		{replay("A.runs", 1, 2), "<nil>"},
		{replay("A.runs", 0, 2), "makes only 0 decisions"},
		{play("tails", "tails"), "makes more than the model's 1 decisions"},
		{play("edge"), "has no option tails"},
		{play("tails"), "ends in [], and the model in [tails]"},
		{replay("runs", 1, 2), "write A.runs"},
		{replay("side", 1, 2), "no tests statement named side"},
		{parse(`{"version": 1, "diagnostics": [{"severity": "error", "file": "p", "line": 3, "message": "no sort"}]}`),
			"p:3: no sort"},
		{parse(`{}`), "not a report of version 1"},
		{parse(strings.Replace(report, "computed", "refuted", 1)), "the model's claim side is refuted"},
	} {
		if got := fmt.Sprint(test.err); !strings.Contains(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
