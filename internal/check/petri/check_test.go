package petri_test

import (
	"encoding/json"
	"strings"
	"testing"

	"reprove/internal/check/petri"
	"reprove/internal/check/presburger"
	"reprove/smt"
)

// election has leaders (0) who duel and leave a follower (2), and who nap (1) and wake.
func election(post presburger.Formula) *petri.Problem {
	return &petri.Problem{
		Net: &petri.Net{Places: []string{"leader", "napping", "follower"}, Transitions: []petri.Transition{
			{Name: "duel", Pre: petri.Multiset{0, 0}, Post: petri.Multiset{0, 2}},
			{Name: "nap", Pre: petri.Multiset{0}, Post: petri.Multiset{1}},
			{Name: "wake", Pre: petri.Multiset{1}, Post: petri.Multiset{0}},
		}},
		Goals: []petri.Goal{{Pre: presburger.Positive(presburger.Var(0)), Post: post}},
	}
}

func check(t *testing.T, solver *smt.Solver, problem *petri.Problem, text string) error {
	t.Helper()
	var proof *petri.Proof
	if err := json.Unmarshal([]byte(text), &proof); err != nil {
		t.Fatal(err)
	}
	return problem.Check(t.Context(), solver, proof)
}

func TestEachPartOfAProofIsChecked(t *testing.T) {
	solver := smt.New("z3")
	defer solver.Close()
	oneLeader := election(presburger.Equal(presburger.Sum(presburger.Var(0), presburger.Var(1)), presburger.Int(1)))
	const proof = `{"bound": [1,1,1], "graphs": [{"flow": {"barriers": [{"bars": [[0],[1]], "backward": true}]},
		"root": {"rankings": [[1,1,0]], "next": [{"implied": [[0,1],[1,1]]}]}}]}`
	if err := check(t, solver, oneLeader, proof); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, new, why string }{
		{`[1,1,1]`, `[1,1,0]`, "do not bound"},
		{`[1,1,1]`, `[1,2,1]`, "do not bound"},
		{`[1,1,1]`, `[1,1]`, "do not bound"},
		{`"backward": true`, `"backward": false`, "does not confirm"},
		{`[[0],[1]]`, `[[0]]`, "does not confirm"},
		{`[[0],[1]]`, `[[0],[3]]`, "malformed"},
		{`[[1,1,0]]`, `[[1,0,0]]`, "raises a ranking"},
		{`[[1,1,0]]`, `[[9223372036854775807,9223372036854775807,0]]`, "malformed"},
		{`[[0,1],[1,1]]`, `[[1,1],[0,1]]`, "not implied"},
		{`[[0,1],[1,1]]`, `[[1,0]]`, "malformed"},
		{`[[0,1],[1,1]]`, `[]`, "does not confirm"},
		{`"implied"`, `"bars"`, "just one stage"},
		{`"next"`, `"none"`, "just one stage"},
		{`"rankings"`, `"bars": [[]], "rankings"`, "malformed"},
		{`"root"`, `"none"`, "malformed"},
		{`"graphs"`, `"none"`, "one stage graph for each goal"},
	} {
		err := check(t, solver, oneLeader, strings.Replace(proof, c.old, c.new, 1))
		if err == nil || !strings.Contains(err.Error(), c.why) {
			t.Errorf("with %s for %s: got %v, want %q", c.new, c.old, err, c.why)
		}
	}
}

// The last leader naps again and again, so none of these may show that it stays awake.
func TestAStageThatRunsLeaveIsRejected(t *testing.T) {
	solver := smt.New("z3")
	defer solver.Close()
	awake := election(presburger.AtMost(presburger.Var(1), presburger.Int(0)))
	for root, why := range map[string]string{
		`{"layer": {"weights": [0,1,0], "runs": [[2]]}, "next": [{"bars": [[1]]}]}`: "nap leaves a stage",
		`{"layer": {"weights": [0,1,0], "runs": [[1],[2]]}}`:                        "malformed",
		`{"layer": {"weights": [0,1,0], "runs": [[2]]}}`:                            "does not confirm",
		`{"layer": {"weights": [0,1,0], "runs": [[2,1]]}}`:                          "malformed",
		`{"layer": {"weights": [0,1,0], "runs": [[2,3]]}}`:                          "malformed",
		`{"layer": {"weights": [0,1,0], "runs": [[]]}}`:                             "malformed",
		`{"layer": {"weights": [1,1,0], "runs": [[2,0]]}}`:                          "does not confirm",
		`{"next": [{"bars": [[1]]}]}`:                                               "does not confirm",
		`{"next": [{"bars": [[1]]}, {"bars": [[0]]}]}`:                              "leaves a stage",
		`{"next": [{"bars": [[]]}]}`:                                                "does not confirm",
	} {
		err := check(t, solver, awake, `{"bound": [1,1,1], "graphs": [{"root": `+root+`}]}`)
		if err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: got %v, want %q", root, err, why)
		}
	}
}
